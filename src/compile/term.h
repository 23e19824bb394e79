/* A term is a tree made ready for one compilation: boxes and captures are explicit, assumed globals
 * are constants, and small functions are in line. */
#ifndef COMPILE_TERM_H
#define COMPILE_TERM_H

#include "compile/bytecode.h"

enum { NO_REGISTER = -1 };

struct local {
    int home; /* its register, once its binding has been generated */
    int uses; /* never too low */
    bool is_assigned;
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
    TERM_MODULO,     /* m, n: m - n * (m / n) */
    TERM_NOT,        /* value */
    TERM_CALL,       /* function, argument ... */
    TERM_KNOWN_CALL, /* argument ..., then the closure if the callee needs one */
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
    bool is_pure; /* it cannot fail, has no effect, and has one value whenever it is evaluated */
    bool assigns; /* it may assign a local */
    const struct node *origin;
    const struct sexp *blame;
    struct function *known; /* its value is a closure of this, and evaluating it has no effect */
    union {
        value constant;
        value *slot;
        struct local *local;
        int index;
        enum primitive primitive;
        struct function *callee;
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

/* Whether it is a primitive that gives a boolean for any arguments. */
bool is_predicate(const struct term *term);

/* The steps of a begin, as they are gathered. */
struct steps {
    struct arena *arena;
    struct term **terms;
    size_t count, capacity;
};

void add_step(struct steps *steps, struct term *step);
/* Binds a new local. Returns a term to copy for each use, which is itself no use. */
struct term *bind_local(struct steps *steps, struct term *initial, bool is_assigned);
/* Binds what is impure in a test, and returns the rest, which may then become a branch. */
struct term *hoist_impurities(struct steps *steps, struct term *term);
/* Returns the begin, with each local that has one use replaced there where that is safe. */
struct term *finish_steps(struct steps *steps, struct term *result);

/* Formals are in the first registers, and a closure is in the one after them. */
struct term *lower_function(struct runtime *runtime, struct arena *arena,
                            struct function *function);

#endif
