/* The passes in order, and the last of them: instructions with labels to a block of code. */
#include "compile/passes.h"

#include <stdlib.h>

/* The order of the instructions. Falling through is cheaper than jumping, and lets instructions
 * share a handler. So the answer that ends a recursion, which is taken once for many rounds, moves
 * out of the way to the end of the code, and the test before it is turned round. */

enum { LONGEST_MOVED = 24 };

static bool goes_on_working(const struct ir_op *op) {
    return (formats[op->opcode].traits & CALLS) || op->opcode == OP_loop ||
           op->opcode == OP_tail_call;
}

/* By index: where the first call or loop from there on is. */
static size_t *find_next_calls(const struct ir *ir) {
    size_t *next_call = allocate((ir->count + 1) * sizeof *next_call);
    next_call[ir->count] = ir->count;
    for (size_t i = ir->count; i-- > 0;) {
        next_call[i] = goes_on_working(&ir->ops[i]) ? i : next_call[i + 1];
    }
    return next_call;
}

/* Whether this is a test that jumps over a short answer with no call, to one that has a call. */
static bool skips_last_round(const struct ir *ir, const size_t *next_call, size_t index) {
    if (!is_test(ir->ops[index].opcode)) {
        return false;
    }
    size_t other = ir->labels[ir->ops[index].a];
    const struct ir_op *last = &ir->ops[other - 1];
    if (other - index > LONGEST_MOVED || next_call[index] < other ||
        !(formats[last->opcode].traits & STOPS)) {
        return false;
    }
    return next_call[other] < (last->opcode == OP_jump ? ir->labels[last->a] : ir->count);
}

size_t *lay_out(const struct ir *ir) {
    size_t *next_call = find_next_calls(ir);
    size_t *places = allocate(ir->count * sizeof *places);
    size_t place = 0;
    for (size_t i = 0; i < ir->count;) {
        places[i] = place++;
        i = skips_last_round(ir, next_call, i) ? ir->labels[ir->ops[i].a] : i + 1;
    }
    for (size_t i = 1; i < ir->count; i++) {
        places[i] = places[i] != 0 ? places[i] : place++;
    }
    free(next_call);
    return places;
}

/* A jump finds its target by a distance of 32 bits. */
enum { MOST_INSTRUCTIONS = 1 << 24 };

const struct format formats[OPCODE_COUNT] = {
#define INSTRUCTION(name, a, b, c, d, k, traits)                                                   \
    {#name, ROLE_##a, ROLE_##b, ROLE_##c, ROLE_##d, ROLE_##k, traits},
#include "compile/instructions.def"
};

static bool needs_link(const struct ir_op *op, const struct specialisation *spec) {
    return op->callee != NULL && op->callee != spec && op->callee->code == NULL;
}

struct assembly {
    const struct ir *ir;
    struct specialisation *spec;
    struct debug_info *infos; /* in the IR's order */
    size_t *places;
    size_t next_link; /* links follow the IR's own instructions */
};

static int32_t distance(const void *from, const void *to) {
    return (int32_t)((const char *)to - (const char *)from);
}

static struct instruction *instruction_for(const struct assembly *assembly, size_t index) {
    bool is_link = index >= assembly->ir->count;
    return &assembly->spec->code[is_link ? index : assembly->places[index]];
}

static struct instruction *place(struct assembly *assembly, size_t index, const struct ir_op *op) {
    struct instruction *instruction = instruction_for(assembly, index);
    struct debug_info *info = &assembly->infos[index];
    *instruction = (struct instruction){NULL, op->a, op->b, op->c, op->d, op->k, info};
    info->opcode = op->opcode;
    info->is_swapped = op->is_swapped;
    info->primitive = op->term->kind == TERM_PRIMITIVE ? op->term->primitive : NO_PRIMITIVE;
    info->site = op->term->site;
    info->callee = op->callee;
    info->registers = op->registers;
    info->height = op->height;
    return instruction;
}

static void assemble_op(struct assembly *assembly, size_t index) {
    const struct ir_op *op = &assembly->ir->ops[index];
    struct instruction *instruction = place(assembly, index, op);
    if (needs_link(op, assembly->spec)) {
        struct ir_op link = {OP_link, .k.spec = op->callee, .term = op->term};
        instruction->k.code = place(assembly, assembly->next_link++, &link);
        instruction->k.code->a = distance(instruction->k.code, instruction);
    } else if (op->callee != NULL) {
        instruction->k.code = op->callee->code;
    } else if (op->opcode == OP_loop) {
        instruction->k.code = instruction_for(assembly, assembly->ir->labels[op->a]);
    } else if (is_test(op->opcode) && instruction_for(assembly, index + 1) != instruction + 1) {
        assembly->infos[index].opcode = opposite_test(op->opcode);
        instruction->a = distance(instruction, instruction_for(assembly, index + 1));
    } else if (formats[op->opcode].a == ROLE_TARGET) {
        size_t target = assembly->ir->labels[op->a];
        instruction->a = distance(instruction, instruction_for(assembly, target));
    } else if (formats[op->opcode].k == ROLE_CACHE) {
        instruction->k.code = instruction + 1; /* where no function starts */
    }
}

static void assemble(const struct ir *ir, struct specialisation *spec) {
    size_t length = ir->count;
    for (size_t i = 0; i < ir->count; i++) {
        length += needs_link(&ir->ops[i], spec);
    }
    spec->code_length = (int)length;
    spec->code = allocate(length * (sizeof(struct instruction) + sizeof(struct debug_info)));
    struct debug_info *infos = (struct debug_info *)(spec->code + length);
    struct assembly assembly = {ir, spec, infos, lay_out(ir), ir->count};
    for (size_t i = 0; i < ir->count; i++) {
        assemble_op(&assembly, i);
    }
    free(assembly.places);
    find_live_registers(ir, infos, &spec->arena);
}

void compile(struct runtime *runtime, struct code_cache *cache, struct specialisation *spec) {
    struct function *function = spec->function;
    struct compilation compilation = {runtime, cache, spec, .fuel = 0};
    struct lowered lowered = lower_function(&compilation);
    struct ir ir = generate(&lowered, function, &spec->arena);
    bool fits = ir.frame_size <= MOST_REGISTERS && ir.count <= MOST_INSTRUCTIONS;
    if (fits) {
        assemble(&ir, spec);
        cache->spent += spec->facts != NULL ? ir.count : 0;
    }
    free(ir.ops);
    free(ir.labels);
    free(compilation.captures.entries);
    arena_free(&compilation.arena);
    if (!fits) {
        runtime->failure.place = place_of(function->body->source);
        fail(&runtime->failure, FAILURE_RUN_TIME,
             "function too large; the limits are %d values at once and %d instructions",
             MOST_REGISTERS, MOST_INSTRUCTIONS);
    }
}
