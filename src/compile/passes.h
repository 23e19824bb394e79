/* What the passes share. Only compile/ includes this. */
#ifndef COMPILE_PASSES_H
#define COMPILE_PASSES_H

#include "compile/bytecode.h"

/* A term is a tree made ready for one compilation: boxes and captures are explicit, assumed globals
 * are constants, and small functions are in line. */

enum { NO_REGISTER = -1 };

/* What the passes over one specialisation share. */
struct compilation {
    struct runtime *runtime;
    struct code_cache *cache;
    struct specialisation *spec;
    struct arena arena;  /* for terms, which do not outlast the compilation */
    struct map captures; /* the function's own: where each variable is in its array of them */
    int fuel;            /* nodes that may still be put in line */
};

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
    TERM_LOAD,
    TERM_FIELD,      /* object */
    TERM_SET_LOCAL,  /* value */
    TERM_STORE,      /* value */
    TERM_SET_FIELD,  /* object, value */
    TERM_BIND,       /* value; the local lasts to the end of the enclosing begin */
    TERM_BOX,        /* value */
    TERM_CLOSURE,    /* capture ... */
    TERM_PRIMITIVE,  /* argument ... */
    TERM_NOT,        /* value */
    TERM_IS_SAME,    /* x, y: the predefined equal? */
    TERM_IS_RECORD,  /* value */
    TERM_SELECT,     /* record */
    TERM_CALL,       /* function, argument ... */
    TERM_KNOWN_CALL, /* what the specialisation wants passed: argument ..., then any closure */
    /* The rest have the children of the nodes that they come from. */
    TERM_IF,
    TERM_AND,
    TERM_OR,
    TERM_BEGIN,
    TERM_WHILE,
    TERM_BREAK,
    TERM_CONTINUE,
    TERM_RETURN,
    TERM_CATCH,
    TERM_THROW,
    TERM_FAIL
};

struct term {
    enum term_kind kind;
    int count;
    int height;   /* the most levels below it */
    bool is_pure; /* it has no effect, and one value; it can fail only for want of room */
    bool assigns; /* it may assign a local */
    struct site site;
    const struct fact *known;       /* about its value */
    const struct local *stands_for; /* the local whose one use it has replaced */
    union {
        value constant;
        value *slot;
        struct local *local;
        int index;
        enum primitive primitive;
        struct function *function; /* of a closure */
        struct {
            const struct function *predicate;
            int field;
        } record;
        struct specialisation *callee;
    };
    struct term *children[];
};

/* Makes a term that serves the same source as `like`. */
struct term *new_term(struct arena *arena, enum term_kind kind, const struct term *like, int count);
/* Brings the flags and the height up to date with one child. */
void account_for_child(struct term *term, const struct term *child);
/* Works those out afresh, once all the children are in place. */
struct term *finish_term(struct term *term);
struct term *unary_term(struct arena *arena, enum term_kind kind, struct term *child);
struct term *constant_term(struct arena *arena, const struct term *like, value constant);
struct term *local_term(struct arena *arena, const struct term *like, struct local *local);
/* Another use of a constant or a local. */
struct term *copy_term(struct arena *arena, const struct term *term);
/* Takes back the uses in a pure term that is left out. */
void drop_term(const struct term *term);

static inline bool is_primitive(const struct term *term, enum primitive primitive) {
    return term->kind == TERM_PRIMITIVE && term->primitive == primitive;
}

/* Whether it is a constant, or a local that is never assigned. */
bool is_trivial(const struct term *term);
/* Whether it is an operation that gives a boolean for any operands. */
bool is_predicate(const struct term *term);

/* The statements of a begin, as they are gathered. */
struct sequence {
    struct arena *arena;
    struct term **terms;
    size_t count, capacity;
};

void add_statement(struct sequence *sequence, struct term *statement);
/* Binds a new local. Returns a term to copy for each use, which is itself no use. */
struct term *bind_local(struct sequence *sequence, struct term *initial, bool is_assigned);
/* The same for a value that will not change, which may need no new local. */
struct term *make_trivial(struct sequence *sequence, struct term *initial);
/* Returns the begin, with each local that has one use replaced there where that is safe. */
struct term *finish_sequence(struct sequence *sequence, struct term *result);

/* A specialisation made ready for the generator. Its inputs are the locals that arrive in the first
 * registers: the arguments that are passed, and then any closure. */
struct lowered {
    struct term *body;
    struct term **inputs;
    int input_count;
    bool is_debugging;
};

struct lowered lower_function(struct compilation *compilation);

/* What the parts of the lowering from trees to terms share. */

/* The body of the function being compiled, or one copy of a body in line. */
struct body {
    struct compilation *compilation;
    struct arena *arena;
    struct function *function;
    const struct activation *activation;
    struct term **bindings; /* by variable index: a constant or a local, to copy for each use */
    struct term *closure;   /* the same, for the function's own closure */
    const struct body *caller;
};

/* lower.c */
struct term *lower(struct body *body, const struct node *node);
/* Starts a term for `node`, with no children in place. */
struct term *term_for(struct body *body, enum term_kind kind, const struct node *node, int count);
struct term *lower_constant(struct body *body, const struct node *node, value constant);
/* Whether the code may count on the global's value. If so, a change will discard the code. */
bool assume_global(struct runtime *runtime, struct global *global);

/* Gives the variable its first value. A local that `is_steady` may stand in for it. */
void bind_variable(struct body *body, struct sequence *sequence, struct variable *variable,
                   struct term *initial, bool is_steady);
struct term *use_variable(struct body *body, const struct node *node, struct variable *variable);
struct term *lower_set_variable(struct body *body, const struct node *node);
struct term *lower_let(struct body *body, const struct node *node);
struct term *lower_letrec(struct body *body, const struct node *node);
struct term *lower_lambda(struct body *body, const struct node *node);

/* Starts a body with no variable bound. The activation is copied. */
struct body open_body(struct compilation *compilation, struct activation activation);
struct term *lower_body(struct body *body);

/* inline.c */
/* Whether the function's whole body comes down to one instruction. */
bool is_intrinsic(struct runtime *runtime, const struct function *function);
struct term *lower_intrinsic(struct body *body);
struct term *lower_call(struct body *body, const struct node *node);

/* Code under construction: instructions whose targets are still labels. */

enum { NO_LABEL = 0 };

struct ir_op {
    enum opcode opcode;
    int a, b, c, d;
    union operand k;
    bool is_swapped;
    const struct term *term;
    int height;
    const struct register_info *registers;
    struct specialisation *callee; /* of a known call; a loop with none goes to the label `a` */
    int argument_count;            /* registers that it passes on, from b up */
    int escape;                    /* another label whose live registers are live here */
};

struct ir {
    struct ir_op *ops;
    size_t count, capacity;
    size_t *labels; /* the index that each label stands before, once it is placed */
    size_t label_count, label_capacity;
    int input_count, frame_size;
    bool is_debugging;
};

/* The descriptions of registers are in the arena. */
struct ir generate(const struct lowered *lowered, const struct function *function,
                   struct arena *arena);

/* Returns where each instruction is to stand in the code, in an array from malloc. */
size_t *lay_out(const struct ir *ir);

/* Fills in the mask of each instruction's debug information. Large masks are in the arena. */
void find_live_registers(const struct ir *ir, struct debug_info *infos, struct arena *arena);

/* What the parts of the code generator share.
 *
 * Registers are handed out like a stack, from `top`. A term writes its destination only as its last
 * act, so the destination may be a variable that the term reads, or `top` itself. */

/* Destinations that are no register. */
enum { DISCARD = -1, RESULT = -2 };

struct catch_region {
    int record; /* the register where its two words start */
    int landing;
    const struct catch_region *outer;
};

struct loop {
    int start, exit;
    const struct catch_region *region;
};

struct generator {
    struct ir ir;
    struct arena *arena;
    int top;
    struct register_info *registers; /* of the registers below `top` */
    bool is_reachable;
    const struct loop *loop;
    const struct catch_region *region;
};

/* generate.c */
void emit(struct generator *g, const struct term *term, struct ir_op op);
void emit_move(struct generator *g, const struct term *term, int to, int from);
void emit_jump(struct generator *g, const struct term *term, int label);
int new_label(struct generator *g);
void place_label(struct generator *g, int label);
/* Takes `count` registers, and returns the first. */
int reserve(struct generator *g, int count);
/* Notes that the register now holds the term's value, and returns the register. */
int hold(struct generator *g, int reg, const struct term *term);
/* Emits an instruction that writes `a`, and sends its value to the destination. */
void emit_value(struct generator *g, const struct term *term, struct ir_op op, int to);
/* Sends the value in a register to the destination. */
void deliver(struct generator *g, const struct term *term, int from, int to);
void deliver_constant(struct generator *g, const struct term *term, value constant, int to);

void generate_term(struct generator *g, const struct term *term, int to);
/* Returns a register that holds the value, even after code that `assigns` locals has run. */
int generate_operand(struct generator *g, const struct term *term, bool assigns);
/* Puts the two children in b and c. */
void generate_operands(struct generator *g, const struct term *term, struct ir_op *op);
/* Generates all but the last statement of a begin, whose registers stay taken. Returns the last. */
const struct term *generate_statements(struct generator *g, const struct term *begin);

/* Jumps to the label if the term's truth is `sense`, and otherwise falls through. */
void generate_branch(struct generator *g, const struct term *term, bool sense, int label);
void generate_control(struct generator *g, const struct term *term, int to);

/* select.c */
void generate_operation(struct generator *g, const struct term *term, int to);
/* False if the term is no comparison or predicate, and nothing was generated. */
bool generate_test(struct generator *g, const struct term *term, bool sense, int label);

void generate_call(struct generator *g, const struct term *term, int to);

#endif
