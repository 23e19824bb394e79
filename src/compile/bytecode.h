/* Register bytecode. A function's code is one block from malloc: instructions, then notes. */
#ifndef COMPILE_BYTECODE_H
#define COMPILE_BYTECODE_H

#include "compile/mask.h"
#include "compile/notes.h"
#include "compile/versions.h"

enum opcode {
#define INSTRUCTION(name, ...) OP_##name,
#include "compile/instructions.def"
    OPCODE_COUNT
};

/* The tests stand together in the table, and each unless_ follows its if_. */
static inline bool is_test(enum opcode opcode) {
    return opcode >= OP_if_equal && opcode <= OP_unless_record;
}

static inline enum opcode opposite_test(enum opcode opcode) {
    return OP_if_equal + ((opcode - OP_if_equal) ^ 1);
}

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
    ROLE_VERSION,
    ROLE_CODE,
    ROLE_CACHE /* the code that a call entered last time */
};

enum trait { STOPS = 1, ALLOCATES = 2, CALLS = 4 };

struct format {
    const char *name;
    enum role a, b, c, d, k;
    unsigned traits;
};

extern const struct format formats[OPCODE_COUNT];

union operand {
    value value;
    int64_t number;
    value *slot;
    struct function *function;
    struct version *version;
    struct instruction *code;
};

struct instruction {
    const void *handler; /* filled in by the machine */
    int32_t a, b, c, d;
    union operand k;
    const struct note *note;
};

/* What only errors, collections and the disassembler need to know about an instruction. */
struct note {
    enum opcode opcode;
    bool is_swapped; /* c comes before b in the source */
    struct site site;
    const struct version *callee;
    /* Where a collection can happen: the registers in use, and the mask of the live ones. */
    const struct holder *holders;
    int height, depth;
    union mask live;
};

static inline const struct note *note_of(const struct instruction *instruction) {
    return instruction->note;
}

static inline struct instruction *target_of(struct instruction *instruction) {
    return (struct instruction *)((char *)instruction + instruction->a);
}

/* A header and the function, then the captures in pairs. */
static inline size_t closure_cells(const struct function *function) {
    return 1 + ((size_t)function->capture_count + 1) / 2;
}

static inline size_t cells_allocated_by(const struct instruction *instruction) {
    enum opcode opcode = note_of(instruction)->opcode;
    if (opcode == OP_closure) {
        return closure_cells(instruction->k.function);
    }
    return (formats[opcode].traits & ALLOCATES) != 0;
}

/* No frame is larger, so one compare at a call can protect the stack. */
enum { MOST_REGISTERS = 1 << 17 };

/* Sets the version's code, or raises an error if its frame would be too large. */
void compile_version(struct runtime *runtime, struct versions *versions, struct version *version);

void disassemble(const struct runtime *runtime, const struct version *version, FILE *out);

#endif
