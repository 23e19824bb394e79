/* What the compiler makes: register bytecode, with debug information beside each instruction. */
#ifndef COMPILE_BYTECODE_H
#define COMPILE_BYTECODE_H

#include "syntax/tree.h"

/* Instructions */

enum opcode {
#define INSTRUCTION(name, ...) OP_##name,
#include "compile/instructions.def"
    OPCODE_COUNT
};

enum role {
    ROLE_UNUSED,
    ROLE_READ,   /* a register */
    ROLE_WRITE,  /* a register, written after everything else has succeeded */
    ROLE_FRAME,  /* a register where arguments, raw words or another frame start */
    ROLE_TARGET, /* an instruction, as a distance in bytes */
    ROLE_NUMBER,
    ROLE_VALUE, /* never a reference */
    ROLE_SLOT,  /* the address of a root */
    ROLE_FUNCTION,
    ROLE_CODE, /* NULL until the callee has been compiled */
    ROLE_CACHE /* the code that a call entered last time */
};

enum trait {
    STOPS = 1, /* it never goes on to the next instruction */
    ALLOCATES = 2,
    CALLS = 4,
    PURE = 8 /* it changes nothing but `a`, and given the same operands it does the same again */
};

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
    struct specialisation *spec;
    struct instruction *code;
};

struct instruction {
    const void *handler; /* filled in by the machine */
    int32_t a, b, c, d;
    union operand k;
    const struct debug_info *info;
};

/* No frame is larger, so one compare at a call can protect the stack. */
enum { MOST_REGISTERS = 1 << 17 };

/* Debug information ties code to its source, so that messages read the same whatever was put in
 * line. */

/* One running of a function's body: that of the function being compiled, or a copy in line. */
struct activation {
    struct function *function;
    const struct specialisation *spec; /* whose code it is in */
    const struct activation *caller;   /* NULL for the function being compiled */
    const struct node *call;           /* in the caller */
    const struct sexp *user_call;      /* that a predefined function serves */
    bool is_tail;                      /* it has nothing but tail calls between it and the frame */
};

/* A place in the source, in one activation. */
struct site {
    const struct node *node; /* NULL in a primitive's own code */
    const struct activation *activation;
};

/* The user's expression that the site serves, or NULL if only a caller's frame can say. */
static inline const struct sexp *user_call_of(struct site site) {
    bool is_users = site.node != NULL && site.node->source->file != NULL;
    return is_users ? site.node->source : site.activation->user_call;
}

/* The function that holds that expression. */
const struct function *user_function_of(struct site site);

/* Whether a call here may take over the frame. */
static inline bool is_tail_site(struct site site) {
    return site.node->is_tail && site.activation->is_tail;
}

/* One value can go by several names, as when it is passed to a function in line. */
struct alias {
    struct variable *variable;
    const struct activation *activation; /* that uses the value by this name */
    const struct alias *earlier;
};

/* What a register is for. In a list of these, the first about a register is the one that counts. */
struct register_info {
    int reg;
    bool is_closure;                     /* of the running function */
    bool is_pinned;                      /* a root for as long as it is in this list */
    const struct alias *aliases;         /* the last to be used comes first */
    const struct activation *activation; /* that computed the value */
    const struct register_info *next;
};

/* A set of registers. In a frame of up to 64 it is one word of bits. In a larger frame it is a tree
 * of such words that is never changed, so that one instruction's mask shares nearly all of its
 * memory with the next one's. Zero is the empty set, at any depth. */
union mask {
    uint64_t bits;            /* at depth 0 */
    const union mask *halves; /* above that: the low registers, then the high ones */
};

enum { MASK_WORD_BITS = 64 };

/* The bits of the 64 registers that include `reg`. */
static inline uint64_t mask_word(union mask mask, int depth, int reg) {
    while (depth-- > 0 && mask.bits != 0) {
        mask = mask.halves[reg / MASK_WORD_BITS >> depth & 1];
    }
    return mask.bits;
}

/* Which operand, if any, the instruction before has just had in its hands; see vm/dispatch.c. */
enum forwarding { FORWARD_NONE, FORWARD_B, FORWARD_C, FORWARDING_COUNT };

/* What the fast path does not need to know about an instruction. */
struct debug_info {
    enum opcode opcode : 8;
    enum primitive primitive : 8; /* that it stands for, if any */
    enum forwarding forwarding : 8;
    bool is_swapped; /* c, or k, comes before b in the source */
    /* Where a collection can happen: the registers in use, and the mask of the live ones. */
    int height : 24, depth : 8;
    union mask live;
    const struct register_info *registers;
    struct site site;
    struct specialisation *callee; /* of a known call */
};

static inline bool is_live(const struct debug_info *info, int reg) {
    return mask_word(info->live, info->depth, reg) >> (reg % MASK_WORD_BITS) & 1;
}

static inline struct instruction *target_of(struct instruction *instruction) {
    return (struct instruction *)((char *)instruction + instruction->a);
}

/* A header and the function, then the captures in pairs: at least one pair. */
static inline size_t closure_cells(const struct function *function) {
    return function->capture_count > 0 ? 1 + ((size_t)function->capture_count + 1) / 2 : 2;
}

static inline size_t cells_allocated_by(const struct instruction *instruction) {
    enum opcode opcode = instruction->info->opcode;
    if (opcode == OP_closure) {
        return closure_cells(instruction->k.function);
    }
    return (formats[opcode].traits & ALLOCATES) != 0;
}

/* Specialisations */

/* What the compiler knows about a value: that it is a certain immediate, or a closure of a certain
 * function. In memory, the fact about a closure may be followed by one about each of its captures.
 * So a whole fact is one short array, which can be copied and compared. NULL means "unknown". */
struct fact {
    value word;    /* the immediate, or the closure's function */
    size_t length; /* of this fact and those that belong to it */
};

/* The function that a call of the value would enter, or NULL. */
static inline struct function *function_in(const struct fact *fact) {
    return fact != NULL && is_function(fact->word) ? function_of(fact->word) : NULL;
}

/* A function may be compiled more than once. Its generic specialisation serves any call. Another
 * serves only the calls that were compiled with the same facts about its arguments: `map` has one
 * for each known function that it is given, with that function in line. */
struct specialisation {
    struct function *function;
    /* A tail call leaves no frame to say who called a predefined function. So each such call by the
     * user has a specialisation of its own, which remembers it here for messages. */
    const struct sexp *user_call;
    const struct function *user; /* that makes that call */
    /* A row: one fact for each argument, then one for the closure. NULL if nothing is known.
     * An argument that is known exactly is not passed. */
    const struct fact *facts;
    size_t fact_length;

    const struct specialisation *requester; /* the first whose code called it */
    struct instruction *code;               /* from malloc; NULL until its first call */
    int code_length;
    bool is_too_large;  /* so no later call tries again */
    struct arena arena; /* the facts, and all that the code's debug information points to */
    struct specialisation *next;
};

static inline bool is_generic(const struct specialisation *spec) {
    return spec->facts == NULL && spec->user_call == NULL;
}

/* Every specialisation of the present epoch. A zeroed cache is empty. */
struct code_cache {
    struct map by_key;
    struct specialisation *all;
    uint64_t work; /* done for it in all epochs; see `struct compilation` */
};

struct specialisation *generic_specialisation(struct code_cache *cache, struct function *function);
void discard_code(struct specialisation *spec);
/* Frees every specialisation, or just those that mention a dead definition. No other can lead to
 * those, since it could know of that definition only by mentioning it. Returns the steps taken. */
uint64_t sweep_cache(struct code_cache *cache, bool frees_all);

/* What the compiler prints on standard output. */
enum listing { NO_LISTING, LIST_CODE, LIST_TERMS_AND_CODE };

/* Sets the specialisation's code, or raises an error if its frame would be too large. */
void compile(struct runtime *runtime, struct code_cache *cache, struct specialisation *spec,
             enum listing listing);

#endif
