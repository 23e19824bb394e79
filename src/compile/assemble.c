/* The passes in order, and the last of them: instructions with labels to a block of code. */
#include "compile/passes.h"

/* A jump finds its target by a distance of 32 bits. */
enum { MOST_INSTRUCTIONS = 1 << 24 };

/* The budget, in terms. Each node of source adds to it, and compiling a function takes from it. One
 * compilation may make a fixed number of terms, and a few more for each of its own nodes, up to a
 * ceiling, since they are all in memory at once. A top-level form is compiled only once, and mostly
 * runs only once, so it gets less but is free. */
enum { FIRST_BUDGET = 1 << 18, BUDGET_PER_NODE = 8 };
enum { FUNCTION_WORK = 2048, FORM_WORK = 768, WORK_PER_NODE = 4, MOST_WORK = FIRST_BUDGET / 4 };

const struct format formats[OPCODE_COUNT] = {
#define INSTRUCTION(name, a, b, c, d, k, traits)                                                   \
    {#name, ROLE_##a, ROLE_##b, ROLE_##c, ROLE_##d, ROLE_##k, traits},
#include "compile/instructions.def"
};

/* Assembly */

/* In bytes. A jump to a jump goes straight to the second one's target. */
static int32_t distance(const struct ir *ir, struct instruction **places, int from, int to) {
    const struct ir_op *op = &ir->ops.items[to];
    int target = op->opcode == OP_jump ? ir->labels.items[op->a].index : to;
    return (int32_t)((const char *)places[target] - (const char *)places[from]);
}

/* An instruction leaves its result in the machine's hands, or else its operand b. */
static enum forwarding forwarding_to(const struct ir *ir, const struct ir_op *op) {
    if (op->previous == NO_INDEX) {
        return FORWARD_NONE;
    }
    const struct ir_op *previous = &ir->ops.items[op->previous];
    int reg = formats[previous->opcode].b == ROLE_READ ? previous->b : NO_REGISTER;
    reg = formats[previous->opcode].a == ROLE_WRITE ? previous->a : reg;
    if (formats[op->opcode].b == ROLE_READ && op->b == reg) {
        return FORWARD_B;
    }
    return formats[op->opcode].c == ROLE_READ && op->c == reg ? FORWARD_C : FORWARD_NONE;
}

/* `places` has the address of each instruction, by its index in the IR. */
static void assemble_op(const struct ir *ir, struct instruction **places, int index,
                        struct debug_info *info) {
    const struct ir_op *op = &ir->ops.items[index];
    struct instruction *instruction = places[index];
    *info = (struct debug_info){op->opcode,
                                op->primitive,
                                forwarding_to(ir, op),
                                op->is_swapped,
                                op->height,
                                .registers = op->registers,
                                .site = op->site,
                                .callee = formats[op->opcode].k == ROLE_CODE ? op->k.spec : NULL};
    *instruction = (struct instruction){NULL, op->a, op->b, op->c, op->d, op->k, info};
    if (info->callee != NULL) {
        instruction->k.code = info->callee->code;
    } else if (op->opcode == OP_loop) {
        instruction->k.code = places[ir->labels.items[op->a].index];
    } else if (is_test(op->opcode) && places[index + 1] != instruction + 1) {
        info->opcode = opposite_test(op->opcode); /* since what it fell into has moved */
        instruction->a = distance(ir, places, index, index + 1);
    } else if (formats[op->opcode].a == ROLE_TARGET) {
        instruction->a = distance(ir, places, index, ir->labels.items[op->a].index);
    } else if (formats[op->opcode].k == ROLE_CACHE) {
        instruction->k.code = instruction; /* anything but NULL will do until the first call */
    }
}

/* Sorts the instructions by section. */
static struct instruction **lay_out(const struct ir *ir, struct instruction *code) {
    struct instruction **places = allocate_items(ir->ops.count, sizeof(struct instruction *));
    size_t *starts = allocate_items((size_t)ir->last_section + 2, sizeof *starts);
    for (size_t i = 0; i < ir->ops.count; i++) {
        starts[ir->ops.items[i].section + 1]++;
    }
    for (int i = 0; i < ir->last_section; i++) {
        starts[i + 1] += starts[i];
    }
    for (size_t i = 0; i < ir->ops.count; i++) {
        places[i] = &code[starts[ir->ops.items[i].section]++];
    }
    free(starts);
    return places;
}

/* One block holds the instructions, and then their debug information. */
static void assemble(const struct ir *ir, struct specialisation *spec) {
    size_t count = ir->ops.count;
    spec->code_length = (int)count;
    spec->code = allocate_items(count, sizeof(struct instruction) + sizeof(struct debug_info));
    struct debug_info *infos = (struct debug_info *)(spec->code + count);
    struct instruction **places = lay_out(ir, spec->code);
    for (size_t i = 0; i < count; i++) {
        assemble_op(ir, places, (int)i, &infos[i]);
    }
    free(places);
    find_live_registers(ir, infos, &spec->arena);
}

/* All the passes */

bool is_within_budget(const struct runtime *runtime, const struct code_cache *cache) {
    return cache->work < FIRST_BUDGET + BUDGET_PER_NODE * runtime->source_size;
}

/* False if the code would be too large. */
static bool run_passes(struct compilation *c, enum listing listing) {
    const struct term *body = lower_function(c);
    struct ir ir = generate(c, body);
    bool fits = ir.frame_size <= MOST_REGISTERS && ir.ops.count <= MOST_INSTRUCTIONS;
    if (fits && listing != NO_LISTING) {
        print_heading(c, listing == LIST_TERMS_AND_CODE ? body : NULL);
    }
    c->cache->work += c->spec->function->is_top_level ? 0 : c->work;
    arena_free(&c->arena);
    free(c->captures.entries);
    free(c->statements.items);
    free(c->inputs.items);
    if (fits) {
        assemble(&ir, c->spec);
    }
    if (fits && listing != NO_LISTING) {
        print_code(c);
    }
    free(ir.ops.items);
    free(ir.labels.items);
    return fits;
}

/* The limits on size are for a function as it is written, so optimising must not break them. */
void compile(struct runtime *runtime, struct code_cache *cache, struct specialisation *spec,
             enum listing listing) {
    const struct function *function = spec->function;
    struct compilation as_written = {runtime, cache, spec, .most_work = 0};
    struct compilation optimised = as_written;
    if (function->is_top_level || is_within_budget(runtime, cache)) {
        uint64_t work = (function->is_top_level ? FORM_WORK : FUNCTION_WORK) +
                        WORK_PER_NODE * (uint64_t)function->size;
        optimised.most_work = work < MOST_WORK ? work : MOST_WORK;
    }
    if (spec->is_too_large ||
        (!run_passes(&optimised, listing) && !run_passes(&as_written, listing))) {
        spec->is_too_large = true;
        fail_at(&runtime->failure, place_of(function->body->source), FAILURE_RUN_TIME,
                "function too large; the limits are %d values at once and %d instructions",
                MOST_REGISTERS, MOST_INSTRUCTIONS);
    }
}
