/* Bytecode as text. */
#include "compile/passes.h"

struct listing {
    const struct runtime *runtime;
    const struct specialisation *spec;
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
    const struct debug_info *info = info_of(instruction);
    union operand k = instruction->k;
    switch (formats[info->opcode].k) {
    case ROLE_VALUE:
        return print_value_operand(listing, k.value);
    case ROLE_NUMBER:
        return fprintf(listing->out, " %lld", (long long)k.number);
    case ROLE_SLOT:
        return fprintf(listing->out, " %s",
                       info->site.node->kind == NODE_QUOTED ? "(quoted)"
                                                            : info->site.node->global->name->name);
    case ROLE_FUNCTION:
        return fprintf(listing->out, " %s", name_of(k.function));
    case ROLE_CALLEE:
        return fprintf(listing->out, " %s", name_of(k.spec->function));
    case ROLE_CODE:
        if (info->callee != NULL) {
            return fprintf(listing->out, " %s", name_of(info->callee->function));
        }
        return fprintf(listing->out, " @%td", k.code - listing->spec->code);
    default:
        return 0;
    }
}

static void print_live_registers(const struct debug_info *info, int column, FILE *out) {
    enum { COMMENT_COLUMN = 44 };
    fprintf(out, "%*s ; live:", column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 0, "");
    for (int i = 0; i < info->height; i++) {
        if (is_live(info, i)) {
            fprintf(out, " r%d", i);
        }
    }
}

static void print_instruction(const struct listing *listing, int index) {
    const struct instruction *instruction = &listing->spec->code[index];
    const struct format *format = &formats[info_of(instruction)->opcode];
    int column = fprintf(listing->out, "%5d  %-14s", index, format->name);
    column += print_small_operand(listing, format->a, instruction->a, index);
    column += print_small_operand(listing, format->b, instruction->b, index);
    column += print_small_operand(listing, format->c, instruction->c, index);
    column += print_small_operand(listing, format->d, instruction->d, index);
    column += print_wide_operand(listing, instruction);
    if (format->traits & (ALLOCATES | CALLS)) {
        print_live_registers(info_of(instruction), column, listing->out);
    }
    fputc('\n', listing->out);
}

/* A closure is its function and then its captures, in brackets. What is not known is _. */
static void print_facts(const struct listing *listing, const struct fact *row, size_t length) {
    for (const struct fact *fact = row; fact < row + length; fact += fact->length) {
        if (fact->word == no_fact.word) {
            fputs(" _", listing->out);
        } else {
            print_value_operand(listing, fact->word);
        }
        if (fact->length > 1) {
            fputs(" [", listing->out);
            print_facts(listing, fact + 1, fact->length - 1);
            fputs(" ]", listing->out);
        }
    }
}

void disassemble(const struct runtime *runtime, const struct specialisation *spec, FILE *out) {
    struct listing listing = {runtime, spec, out};
    const struct function *function = spec->function;
    fprintf(out, "%s, arity %d, captures %d", name_of(function), function->arity,
            function->capture_count);
    if (spec->facts != NULL) {
        fputs(", given", out);
        print_facts(&listing, spec->facts, spec->fact_length);
    }
    if (spec->user_call != NULL) {
        fprintf(out, ", for line %u", spec->user_call->line);
    }
    fputc('\n', out);
    for (int i = 0; i < spec->code_length; i++) {
        print_instruction(&listing, i);
    }
}
