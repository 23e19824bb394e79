/* A term is a tree made ready for one compilation: boxes and captures are explicit, assumed globals
 * are constants, and small functions are in line. */
#ifndef COMPILE_TERM_H
#define COMPILE_TERM_H

#include "compile/bytecode.h"

enum { NO_REGISTER = -1 };

/* What the passes over one version share. */
struct compilation {
    struct runtime *runtime;
    struct versions *versions;
    struct version *version;
    struct arena arena; /* for terms, which do not outlast the compilation */
    int fuel;           /* nodes that may still be put in line */
};

struct local {
    int home; /* its register, once its binding has been generated */
    int uses; /* never too low */
    bool is_assigned;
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
    TERM_KNOWN_CALL, /* what the version wants passed: argument ..., then any closure */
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
        struct version *callee;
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
bool is_settled(const struct term *term);
/* Whether it is an operation that gives a boolean for any operands. */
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
/* The same for a value that will not change, which may need no new local. */
struct term *settle(struct steps *steps, struct term *initial);
/* Returns the begin, with each local that has one use replaced there where that is safe. */
struct term *finish_steps(struct steps *steps, struct term *result);

/* A version made ready for the generator. Its inputs are the locals that arrive in the first
 * registers: the arguments that are passed, and then any closure. */
struct lowered {
    struct term *body;
    struct term **inputs;
    int input_count;
};

struct lowered lower_version(struct compilation *compilation);

#endif
