/* The compiler's passes in order, and the last of them: a draft to a block of code. */
#include "compile/draft.h"

#include <stdlib.h>

/* A jump finds its target by a distance of 32 bits. */
enum { MOST_INSTRUCTIONS = 1 << 24 };

const struct format formats[OPCODE_COUNT] = {
#define INSTRUCTION(name, a, b, c, d, k, traits)                                                   \
    {#name, ROLE_##a, ROLE_##b, ROLE_##c, ROLE_##d, ROLE_##k, traits},
#include "compile/instructions.def"
};

static bool needs_link(const struct sketch *sketch, const struct version *version) {
    return sketch->callee != NULL && sketch->callee != version && sketch->callee->code == NULL;
}

struct assembly {
    const struct draft *draft;
    struct version *version;
    struct note *notes; /* in the draft's order */
    size_t *places;
    size_t next_link; /* links follow the draft's own instructions */
};

static int32_t distance(const void *from, const void *to) {
    return (int32_t)((const char *)to - (const char *)from);
}

static struct instruction *instruction_for(const struct assembly *assembly, size_t index) {
    bool is_link = index >= assembly->draft->count;
    return &assembly->version->code[is_link ? index : assembly->places[index]];
}

static struct instruction *place(struct assembly *assembly, size_t index,
                                 const struct sketch *sketch) {
    struct instruction *instruction = instruction_for(assembly, index);
    struct note *note = &assembly->notes[index];
    *instruction =
        (struct instruction){NULL, sketch->a, sketch->b, sketch->c, sketch->d, sketch->k, note};
    note->opcode = sketch->opcode;
    note->is_swapped = sketch->is_swapped;
    note->site = sketch->term->site;
    note->callee = sketch->callee;
    note->holders = sketch->holders;
    note->height = sketch->height;
    return instruction;
}

static void assemble_sketch(struct assembly *assembly, size_t index) {
    const struct sketch *sketch = &assembly->draft->sketches[index];
    struct instruction *instruction = place(assembly, index, sketch);
    if (needs_link(sketch, assembly->version)) {
        struct sketch link = {OP_link, .k.version = sketch->callee, .term = sketch->term};
        instruction->k.code = place(assembly, assembly->next_link++, &link);
        instruction->k.code->a = distance(instruction->k.code, instruction);
    } else if (sketch->callee != NULL) {
        instruction->k.code = sketch->callee->code;
    } else if (sketch->opcode == OP_loop) {
        instruction->k.code = instruction_for(assembly, assembly->draft->labels[sketch->a]);
    } else if (is_test(sketch->opcode) && instruction_for(assembly, index + 1) != instruction + 1) {
        assembly->notes[index].opcode = opposite_test(sketch->opcode);
        instruction->a = distance(instruction, instruction_for(assembly, index + 1));
    } else if (formats[sketch->opcode].a == ROLE_TARGET) {
        size_t target = assembly->draft->labels[sketch->a];
        instruction->a = distance(instruction, instruction_for(assembly, target));
    } else if (formats[sketch->opcode].k == ROLE_CACHE) {
        instruction->k.code = instruction + 1; /* where no function starts */
    }
}

static void assemble(const struct draft *draft, struct version *version) {
    size_t length = draft->count;
    for (size_t i = 0; i < draft->count; i++) {
        length += needs_link(&draft->sketches[i], version);
    }
    version->code_length = (int)length;
    version->code = allocate(length * (sizeof(struct instruction) + sizeof(struct note)));
    struct note *notes = (struct note *)(version->code + length);
    struct assembly assembly = {draft, version, notes, lay_out(draft), draft->count};
    for (size_t i = 0; i < draft->count; i++) {
        assemble_sketch(&assembly, i);
    }
    free(assembly.places);
    find_live_registers(draft, notes, &version->arena);
}

void compile_version(struct runtime *runtime, struct versions *versions, struct version *version) {
    struct function *function = version->function;
    struct compilation compilation = {runtime, versions, version, .fuel = 0};
    struct lowered lowered = lower_version(&compilation);
    struct draft draft = generate(&lowered, function, &version->arena);
    bool fits = draft.frame_size <= MOST_REGISTERS && draft.count <= MOST_INSTRUCTIONS;
    if (fits) {
        assemble(&draft, version);
        versions->spent += version->facts != NULL ? draft.count : 0;
    }
    free(draft.sketches);
    free(draft.labels);
    arena_free(&compilation.arena);
    if (!fits) {
        runtime->failure.place = place_of(function->body->source);
        fail(&runtime->failure, FAILURE_RUN_TIME,
             "function too large; the limits are %d values at once and %d instructions",
             MOST_REGISTERS, MOST_INSTRUCTIONS);
    }
}
