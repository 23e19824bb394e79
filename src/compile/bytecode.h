/* Register bytecode. A function's code is one block from malloc: instructions, then notes. */
#ifndef COMPILE_BYTECODE_H
#define COMPILE_BYTECODE_H

#include "compile/mask.h"
#include "syntax/tree.h"

enum opcode {
#define INSTRUCTION(name, a, b, c, k, traits) OP_##name,
#include "compile/instructions.def"
    OPCODE_COUNT
};

enum role {
    ROLE_UNUSED,
    ROLE_READ,   /* a register */
    ROLE_WRITE,  /* a register, written after everything else has succeeded */
    ROLE_FRAME,  /* a register where raw words or another frame start */
    ROLE_TARGET, /* an instruction, as a distance in bytes */
    ROLE_NUMBER,
    ROLE_VALUE, /* never a reference */
    ROLE_SLOT,  /* the address of a root */
    ROLE_FUNCTION,
    ROLE_CODE
};

enum trait { STOPS = 1, ALLOCATES = 2, CALLS = 4 };

struct format {
    const char *name;
    enum role a, b, c, k;
    unsigned traits;
};

extern const struct format formats[OPCODE_COUNT];

union operand {
    value value;
    int64_t number;
    value *slot;
    struct function *function;
    struct instruction *code;
};

struct instruction {
    const void *handler; /* filled in by the machine */
    int32_t a, b, c;
    int32_t note; /* as a distance in bytes */
    union operand k;
};

/* What only errors, collections and the disassembler need to know about an instruction. */
struct note {
    enum opcode opcode;
    bool is_swapped;           /* c comes before b in the source */
    const struct node *origin; /* NULL in a primitive's own code */
    const struct sexp *blame;  /* the user's expression that it serves, or NULL */
    const struct function *callee;
    const char *function_name; /* of the code that it is in; may be NULL */
    /* Where a collection can happen: the registers in use, and the mask of the live ones. */
    int height, depth;
    union mask live;
};

static inline const struct note *note_of(const struct instruction *instruction) {
    return (const struct note *)((const char *)instruction + instruction->note);
}

static inline struct instruction *target_of(struct instruction *instruction) {
    return (struct instruction *)((char *)instruction + instruction->a);
}

/* A header and the function, then the captures in pairs. */
static inline size_t closure_cells(const struct function *function) {
    return 1 + ((size_t)function->capture_count + 1) / 2;
}

/* No frame is larger, so one compare at a call can protect the stack. */
enum { MOST_REGISTERS = 1 << 17 };

/* Sets the function's code, or raises an error if its frame would be too large. */
void compile_function(struct runtime *runtime, struct function *function);

void disassemble(const struct runtime *runtime, const struct function *function, FILE *out);

#endif
