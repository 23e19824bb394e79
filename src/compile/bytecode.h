/* What the compiler makes: register bytecode, with debug information beside each instruction. */
#ifndef COMPILE_BYTECODE_H
#define COMPILE_BYTECODE_H

#include "syntax/tree.h"

#include <stdint.h>

/* A mask is a set of registers. In a frame of up to 64 it is one word of bits. In a larger frame it
 * is a tree of such words that is never changed, so that one instruction's mask shares nearly all
 * of its memory with the next one's. */

enum { MASK_WORD_BITS = 64 };

/* Zero is the empty set, at any depth. */
union mask {
    uint64_t bits;            /* at depth 0 */
    const union mask *halves; /* above that: the low registers, then the high ones */
};

/* The depth of every mask in a frame of this size. */
int mask_depth(int registers);

/* These return `mask` itself if it would not change. */
union mask mask_with(struct arena *arena, union mask mask, int depth, int reg, bool is_member);
union mask mask_union(struct arena *arena, union mask mask, union mask other, int depth);

/* Whether every register in the mask is lower than `end`. */
bool mask_is_below(union mask mask, int depth, int end);

/* The bits of the 64 registers that include `reg`. */
static inline uint64_t mask_word(union mask mask, int depth, int reg) {
    while (depth-- > 0 && mask.bits != 0) {
        mask = mask.halves[reg / MASK_WORD_BITS >> depth & 1];
    }
    return mask.bits;
}

/* What ties code to its source, so that messages read the same whatever was put in line. */

/* One running of a function's body: that of the function being compiled, or a copy in line. */
struct activation {
    struct function *function;
    const struct activation *caller;   /* NULL for the function being compiled */
    const struct node *call;           /* in the caller */
    const struct sexp *user_call;      /* the user's call that a predefined function serves */
    bool is_tail;                      /* it has nothing but tail calls between it and the frame */
    const struct specialisation *spec; /* whose code it is in */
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

/* What the compiler knows about a value: that it is a certain immediate, or a closure of a certain
 * function. In memory, the fact about a closure may be followed by one about each of its captures.
 * So a whole fact is one short array, which can be copied and compared. NULL means "unknown". */

struct fact {
    value word;    /* the immediate, or the closure's function */
    size_t length; /* of this fact and those that belong to it */
};

/* No fact is longer. What does not fit is forgotten. */
enum { LONGEST_FACT = 256 };

/* Stands for NULL in a row of facts. */
extern const struct fact no_fact;

const struct fact *simple_fact(struct arena *arena, value word);
/* Reads a value that will not change. Nothing is known of a pair, or of what a box holds. */
const struct fact *fact_about_value(struct arena *arena, value v);

/* The fact about a closure starts with no captures, and then gains one for each, in order. */
void start_closure_fact(struct fact closure[LONGEST_FACT], const struct function *function);
void add_capture_fact(struct fact closure[LONGEST_FACT], int index, const struct fact *capture);
const struct fact *copy_fact(struct arena *arena, const struct fact *fact);

/* The fact at this index in a row of them. */
const struct fact *nth_fact(const struct fact *row, int index);
const struct fact *fact_about_capture(const struct fact *closure, int index);

/* The function that a call of the value would enter, or NULL. */
struct function *function_in(const struct fact *fact);
/* Whether the fact's word is the value itself. */
bool is_exact(const struct fact *fact);
/* Whether anything is known of a capture of the closure. */
bool says_more_than_function(const struct fact *closure);
bool is_same_fact(const struct fact *a, const struct fact *b);
/* Whether `inner` is the fact about something that the closure holds, at any depth. */
bool holds_fact(const struct fact *closure, const struct fact *inner);

/* A function may be compiled more than once. Its generic specialisation serves any call. Another
 * specialisation serves only the calls that were compiled with the same facts about its arguments:
 * `map` has one for each known function that it is given, with that function in line. */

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
    struct instruction *code;               /* NULL until its first call */
    int code_length;
    struct arena arena; /* the facts, and all that the code's debug information point to */
    struct specialisation *next;
};

/* Every specialisation of the present epoch. A zeroed table is empty. */
struct code_cache {
    struct map by_key;
    struct specialisation *all;
    uint64_t spent; /* on copies: their nodes when they are added, their code when it is compiled */
};

static inline bool is_generic(const struct specialisation *spec) {
    return spec->facts == NULL && spec->user_call == NULL;
}

/* What is known of the argument at this index; the closure comes after the last. */
static inline const struct fact *fact_about_argument(const struct specialisation *spec, int index) {
    return spec->facts != NULL ? nth_fact(spec->facts, index) : NULL;
}

/* A function with more arguments, or more nodes, is not copied for the sake of facts. */
enum { MOST_KNOWN_ARGUMENTS = 12, LARGEST_COPIED = 400 };

struct call_facts {
    struct function *callee;
    const struct sexp *user_call;
    const struct function *user;                        /* that makes that call */
    const struct fact *known[MOST_KNOWN_ARGUMENTS + 1]; /* as in a specialisation's row */
};

struct specialisation *generic_specialisation(struct code_cache *cache, struct function *function);
/* Finds or adds the specialisation for a call. It may know less than it was told. */
struct specialisation *specialise_call(const struct runtime *runtime, struct code_cache *cache,
                                       const struct specialisation *requester,
                                       const struct call_facts *call);

void discard_code(struct specialisation *spec);
/* Frees the specialisations that mention a dead definition. No other can lead to them, since it
 * could know of that definition only by mentioning it. Returns the steps that this took. */
uint64_t sweep_cache(struct code_cache *cache);
/* Empties the table, and returns how many instructions it held. */
uint64_t empty_cache(struct code_cache *cache);

/* Register bytecode. A function's code is one block from malloc: instructions, then debug
 * information. */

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
    ROLE_CALLEE,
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
    struct specialisation *spec;
    struct instruction *code;
};

struct instruction {
    const void *handler; /* filled in by the machine */
    int32_t a, b, c, d;
    union operand k;
    const struct debug_info *info;
};

/* What only errors, collections and the disassembler need to know about an instruction. */
struct debug_info {
    enum opcode opcode;
    bool is_swapped;          /* c, or k, comes before b in the source */
    enum primitive primitive; /* that it stands for, if any */
    struct site site;
    const struct specialisation *callee;
    /* Where a collection can happen: the registers in use, and the mask of the live ones. */
    const struct register_info *registers;
    int height, depth;
    union mask live;
};

static inline const struct debug_info *info_of(const struct instruction *instruction) {
    return instruction->info;
}

static inline bool is_live(const struct debug_info *info, int reg) {
    return mask_word(info->live, info->depth, reg) >> (reg % MASK_WORD_BITS) & 1;
}

static inline struct instruction *target_of(struct instruction *instruction) {
    return (struct instruction *)((char *)instruction + instruction->a);
}

/* A header and the function, then the captures in pairs. */
static inline size_t closure_cells(const struct function *function) {
    return 1 + ((size_t)function->capture_count + 1) / 2;
}

static inline size_t cells_allocated_by(const struct instruction *instruction) {
    enum opcode opcode = info_of(instruction)->opcode;
    if (opcode == OP_closure) {
        return closure_cells(instruction->k.function);
    }
    return (formats[opcode].traits & ALLOCATES) != 0;
}

/* No frame is larger, so one compare at a call can protect the stack. */
enum { MOST_REGISTERS = 1 << 17 };

/* Sets the specialisation's code, or raises an error if its frame would be too large. */
void compile(struct runtime *runtime, struct code_cache *cache, struct specialisation *spec);

void disassemble(const struct runtime *runtime, const struct specialisation *spec, FILE *out);

#endif
