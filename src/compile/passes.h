/* What the passes share, in their order. Only compile/ includes this. */
#ifndef COMPILE_PASSES_H
#define COMPILE_PASSES_H

#include "compile/bytecode.h"

/* The state of lowering one specialisation.
 *
 * Work is counted in the terms and facts that are made; the later passes take a fixed time for each
 * term. Once the work reaches its limit, the rest is lowered as it is written. */
struct compilation {
    struct runtime *runtime;
    struct code_cache *cache;
    struct specialisation *spec;
    uint64_t work, most_work;
    struct arena arena;  /* for terms, which do not outlast the compilation */
    struct map captures; /* the function's own: where each variable is in its array of them */
    ARRAY(struct term *) statements; /* of all the unfinished begins, outermost first */
    ARRAY(struct term *) inputs; /* locals that arrive in the first registers: arguments, closure */
};

static inline bool can_afford(const struct compilation *c, uint64_t work) {
    return c->work + work < c->most_work;
}

/* Whether the source so far has paid for all the work on functions so far. */
bool is_within_budget(const struct runtime *runtime, const struct code_cache *cache);

/* Terms (terms.c). A term is a tree made ready for one compilation: boxes and captures are
 * explicit, assumed globals are constants, and small functions are in line. */

enum { NO_REGISTER = -1 };

struct local {
    int reg;  /* its register, once its binding has been generated */
    int uses; /* never too low */
    bool is_assigned;
    bool is_pinned;             /* under --debug, it stays in its register for all its scope */
    const struct term *closure; /* the term that makes its value, if that is a new closure */
    const struct alias *aliases;
};

/* The comments give each kind's children. */
enum term_kind {
    TERM_CONSTANT,
    TERM_LOCAL,
    TERM_INSTRUCTION, /* its b and c, if any; its value is its result, or else the last child */
    TERM_SET_LOCAL,   /* value */
    TERM_BIND,        /* value; the local lasts to the end of the enclosing begin */
    TERM_CLOSURE,     /* capture ... */
    TERM_PRIMITIVE,   /* argument ... */
    TERM_INTRINSIC,   /* argument ... */
    TERM_NOT,         /* value */
    TERM_CALL,        /* function, argument ... */
    TERM_KNOWN_CALL,  /* what the specialisation wants passed: argument ..., then any closure */
    TERM_QUESTION,    /* an answer of an if, with the value of its question, as in || */
    /* The rest have the children of the nodes that they come from. */
    TERM_IF,
    TERM_BEGIN,
    TERM_WHILE,
    TERM_BREAK,
    TERM_CONTINUE,
    TERM_RETURN,
    TERM_CATCH
};

struct term {
    enum term_kind kind : 8;
    enum opcode opcode : 8; /* of an instruction */
    int count;
    int height;   /* the most levels below it */
    bool is_pure; /* it has no effect, and one value; it can fail only for want of room */
    bool assigns; /* it may assign a local */
    bool calls;   /* it may call or loop */
    struct site site;
    const struct fact *known;       /* about its value */
    const struct local *stands_for; /* the local whose one use it has replaced */
    union {
        value constant;
        union operand k; /* of an instruction */
        struct local *local;
        enum primitive primitive;
        struct function *function; /* of a closure or an intrinsic */
        struct specialisation *callee;
    };
    struct term *children[];
};

struct term *new_term(struct compilation *c, enum term_kind kind, struct site site, int count);
/* Works out the flags and the height, once all the children are in place. */
struct term *finish_term(struct term *term);
struct term *unary_term(struct compilation *c, enum term_kind kind, struct term *child);
struct term *constant_term(struct compilation *c, struct site site, value constant);
/* Makes a new local. Returns a term to copy for each use, which is itself no use. */
struct term *new_local(struct compilation *c, struct site site, bool is_assigned);
/* Another use of a constant or a local. */
struct term *copy_term(struct compilation *c, const struct term *term);
/* Takes back the uses in a pure term that is left out. */
void drop_term(const struct term *term);

/* Whether it is a constant, or a local that is never assigned. */
bool is_trivial(const struct term *term);
/* KIND_VALUE, unless it is a primitive or an intrinsic that gives a boolean. */
enum primitive_kind operation_kind(const struct term *term);

/* Adds a statement that binds a new local, and returns what `new_local` does. */
struct term *bind_local(struct compilation *c, struct term *initial, bool is_assigned);
/* The same for a value that will not change, which may need no new local. */
struct term *make_trivial(struct compilation *c, struct term *initial);
/* Makes a begin of the statements from index `first` on, and the result. Each local that has one
 * use is replaced there by its value, where that is safe. */
struct term *finish_begin(struct compilation *c, size_t first, struct term *result);

/* Facts and specialisation (specialise.c) */

/* Stands for NULL in a row of facts. */
extern const struct fact no_fact;

const struct fact *simple_fact(struct compilation *c, value word);
/* Reads a value that will not change. Nothing is known of a pair, or of what a box holds. */
const struct fact *fact_about_value(struct compilation *c, value v);
const struct fact *fact_about_closure(struct compilation *c, const struct term *closure);
const struct fact *fact_about_capture(const struct fact *closure, int index);
/* The closure comes after the last argument. */
const struct fact *fact_about_argument(const struct specialisation *spec, int index);
/* Whether the fact's word is the value itself. */
bool is_exact(const struct fact *fact);
bool is_same_fact(const struct fact *a, const struct fact *b);

/* Finds or adds the specialisation for a call of a known function. */
struct specialisation *specialise_call(struct compilation *c, const struct term *call);

/* Lowering (lower.c, inline.c) */

/* The body of the function being compiled, or one copy of a body in line. */
struct body {
    struct compilation *c;
    struct function *function;
    const struct activation *activation;
    struct term **bindings; /* by variable index: a constant or a local, to copy for each use */
    struct term *closure;   /* the same, for the function's own closure */
    const struct body *caller;
};

/* Returns the body of the specialisation, and fills in the compilation's inputs. */
struct term *lower_function(struct compilation *c);

/* Starts a body with no variable bound. The activation is copied. */
struct body open_body(struct compilation *c, struct activation activation);
/* Gives the variable its first value. A local that `is_steady` may stand in for it. */
void bind_variable(struct body *body, struct variable *variable, struct term *initial,
                   bool is_steady);
struct term *lower_body(struct body *body);
/* Whether the code may count on the global's value. If so, a change will discard the code. */
bool assume_global(struct compilation *c, struct global *global);

/* Whether the function's whole body comes down to one instruction. */
bool is_intrinsic(struct compilation *c, const struct function *function);
/* Returns the call, or something better that does the same. */
struct term *optimise_call(struct body *body, struct term *call);

/* Code generation (generate.c, select.c). The IR is a list of instructions, with labels for their
 * targets. */

enum { NO_LABEL = 0, NO_INDEX = -1 };

struct ir_op {
    enum opcode opcode;
    int a, b, c, d;
    int argument_count; /* registers that it passes on, from b up */
    union operand k;    /* for a known call, its specialisation; a loop with none goes to `a` */
    bool is_swapped;

    /* `emit` fills in the rest. */
    enum primitive primitive : 8;
    int escape;   /* another label whose live registers are live here */
    int previous; /* the index of the only instruction that leads here, or NO_INDEX */
    int section;  /* the code is laid out in the order of these */
    int height;
    struct site site;
    const struct register_info *registers;
};

struct label {
    int index; /* that it stands before, once it is placed */
    int jumps, last_jump;
};

struct ir {
    ARRAY(struct ir_op) ops;
    ARRAY(struct label) labels;
    int input_count, frame_size, last_section;
    bool is_debugging;
};

/* The tests stand together in the table, and each unless_ follows its if_. */
static inline bool is_test(enum opcode opcode) {
    return opcode >= OP_if_equal && opcode <= OP_unless_record;
}

static inline enum opcode opposite_test(enum opcode opcode) {
    return OP_if_equal + ((opcode - OP_if_equal) ^ 1);
}

/* Registers are handed out like a stack, from `top`. A term writes its destination only as its last
 * act, so the destination may be a variable that the term reads, or `top` itself. */
struct generator {
    struct ir ir;
    struct arena *arena; /* for `registers` */
    int top;
    struct register_info *registers; /* of those below `top` */
    bool is_reachable;
    int previous, section; /* for the next instruction */
    const struct loop *loop;
    ARRAY(struct catch_region) catches; /* that are active, outermost first */
};

/* Destinations that are no register. */
enum { DISCARD = -1, RESULT = -2 };

struct ir generate(const struct compilation *c, const struct term *body);

void generate_term(struct generator *g, const struct term *term, int to);
/* Returns a register that holds the value, even after code that `assigns` locals has run. */
int generate_operand(struct generator *g, const struct term *term, bool assigns);
void emit(struct generator *g, const struct term *term, struct ir_op op);
/* Sends the value in a register to the destination. */
void deliver(struct generator *g, const struct term *term, int from, int to);
/* Takes `count` registers, and returns the first. */
int reserve(struct generator *g, int count);
/* Notes that the register now holds the term's value, and returns the register. */
int hold(struct generator *g, int reg, const struct term *term);

/* Each of these generates the operands, and returns the instruction, all but its `a`. A test jumps
 * if the term is true. */
struct ir_op select_operation(struct generator *g, const struct term *term);
struct ir_op select_operands(struct generator *g, const struct term *term, enum opcode opcode);
struct ir_op select_call(struct generator *g, const struct term *term);
struct ir_op select_tail_call(struct generator *g, const struct term *term);
/* Improves a pure instruction that is about to be emitted. False if nothing is left for it to do.
 */
bool simplify(struct generator *g, struct ir_op *op);

/* Assembly (liveness.c, assemble.c) and listings (disassemble.c) */

/* Fills in the mask of each instruction's debug information. Large masks are in the arena. */
void find_live_registers(const struct ir *ir, struct debug_info *infos, struct arena *arena);

/* Any terms must have been through the generator, which gives each local its register. */
void print_heading(const struct compilation *c, const struct term *body);
void print_code(const struct compilation *c);

#endif
