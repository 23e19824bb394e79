/* Bytecode as text. */
#include "compile/bytecode.h"

struct listing {
    const struct runtime *runtime;
    const struct function *function;
    FILE *out;
};

static const char *name_of(const struct function *function) {
    if (function->name != NULL) {
        return function->name->name;
    }
    return function->is_top_level ? "(top level)" : "(lambda)";
}

static int print_small_operand(const struct listing *listing, enum role role, int operand,
                               int index) {
    switch (role) {
    case ROLE_UNUSED:
        return 0;
    case ROLE_TARGET:
        return fprintf(listing->out, " @%d", index + operand / (int)sizeof(struct instruction));
    case ROLE_NUMBER:
        return fprintf(listing->out, " %d", operand);
    default:
        return fprintf(listing->out, " r%d", operand);
    }
}

static int print_value_operand(const struct listing *listing, value operand) {
    if (is_function(operand)) {
        return fprintf(listing->out, " %s", name_of(function_of(operand)));
    }
    /* A bound for if_less_k that lies just above an integer. */
    if (is_pair(operand)) {
        return fprintf(listing->out, " %lld", integer_of(operand) + 1LL);
    }
    return fprintf(listing->out, " %s", brief_value(listing->runtime, operand).text);
}

static int print_wide_operand(const struct listing *listing,
                              const struct instruction *instruction) {
    const struct note *note = note_of(instruction);
    union operand k = instruction->k;
    switch (formats[note->opcode].k) {
    case ROLE_VALUE:
        return print_value_operand(listing, k.value);
    case ROLE_NUMBER:
        return fprintf(listing->out, " %lld", (long long)k.number);
    case ROLE_SLOT:
        return fprintf(listing->out, " %s",
                       note->origin->kind == NODE_QUOTED ? "(quoted)"
                                                         : note->origin->global->name->name);
    case ROLE_FUNCTION:
        return fprintf(listing->out, " %s", name_of(k.function));
    case ROLE_CODE:
        if (note->callee != NULL) {
            return fprintf(listing->out, " %s", name_of(note->callee));
        }
        return fprintf(listing->out, " @%td", k.code - listing->function->code);
    default:
        return 0;
    }
}

static void print_live_registers(const struct note *note, int column, FILE *out) {
    enum { COMMENT_COLUMN = 44 };
    fprintf(out, "%*s ; live:", column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 0, "");
    for (int i = 0; i < note->height; i++) {
        if (mask_word(note->live, note->depth, i) >> (i % MASK_WORD_BITS) & 1) {
            fprintf(out, " r%d", i);
        }
    }
}

static void print_instruction(const struct listing *listing, int index) {
    const struct instruction *instruction = &listing->function->code[index];
    const struct format *format = &formats[note_of(instruction)->opcode];
    int column = fprintf(listing->out, "%5d  %-14s", index, format->name);
    column += print_small_operand(listing, format->a, instruction->a, index);
    column += print_small_operand(listing, format->b, instruction->b, index);
    column += print_small_operand(listing, format->c, instruction->c, index);
    column += print_wide_operand(listing, instruction);
    if (format->traits & (ALLOCATES | CALLS)) {
        print_live_registers(note_of(instruction), column, listing->out);
    }
    fputc('\n', listing->out);
}

void disassemble(const struct runtime *runtime, const struct function *function, FILE *out) {
    struct listing listing = {runtime, function, out};
    fprintf(out, "%s, arity %d, captures %d\n", name_of(function), function->arity,
            function->capture_count);
    for (int i = 0; i < function->code_length; i++) {
        print_instruction(&listing, i);
    }
}
