/* Source, as it is read and as it is resolved. */
#ifndef SYNTAX_TREE_H
#define SYNTAX_TREE_H

#include "runtime/runtime.h"

/* S-expressions as read, with their places. They are not in the collected heap. */

enum { ATOM = -1 };

struct sexp {
    const char *file; /* NULL in predefined code */
    uint32_t line;
    int32_t count; /* of items, or ATOM */
    union {
        value atom; /* an integer, a boolean or a symbol */
        const struct sexp *items;
    };
};

/* A top-level form owns its source and its trees. */
struct form {
    const struct sexp *source;
    struct arena arena;
    struct arena quoted; /* lists after a quote mark, which are needed only until they are built */
    struct definition *definition; /* once a part has been resolved */
    /* While a part is resolved. They are here so that an error needs no handler to undo them. */
    struct variable *scope; /* the newest variable in scope */
    struct arena scratch;   /* for bindings and captures */
};

static inline bool is_list(const struct sexp *sexp) {
    return sexp->count != ATOM;
}

static inline bool is_name(const struct sexp *sexp) {
    return sexp->count == ATOM && is_symbol(sexp->atom);
}

static inline struct place place_of(const struct sexp *sexp) {
    return (struct place){sexp->file, sexp->line};
}

/* Whether it is a list whose first item is this name. */
bool starts_with(const struct sexp *sexp, const char *name);

/* Syntax errors show (quote x); other messages show an expression, with 'x. */
struct brief brief_sexp(const struct sexp *sexp);
struct brief brief_expression(const struct sexp *sexp);

/* Trees, in which every name is tied to a variable or a global, and the shape is checked. */

enum primitive {
    NO_PRIMITIVE,
#define IN_LINE(name, ...) PRIMITIVE_##name,
#define IN_C IN_LINE
#include "syntax/primitives.def"
    PRIMITIVE_END
};

enum primitive_kind { KIND_VALUE, KIND_TEST, KIND_PREDICATE };

extern const struct primitive_row {
    const char *name;
    int arity;
    enum primitive_kind kind;
} primitives[PRIMITIVE_END];

/* Whoever defines a function may tag it as doing the work of one instruction. Its body must name no
 * global but pair?, =, car, cdr, error and the `callee`. */
struct intrinsic {
    enum { INTRINSIC_EQUAL, INTRINSIC_PREDICATE, INTRINSIC_ACCESSOR } kind;
    const struct function *callee; /* may be NULL */
    value tag;                     /* what such a record starts with */
    int field_count, field;
    const value *complaint; /* an accessor's error, for what is no such record */
};

struct variable {
    struct symbol *name; /* NULL if no name refers to it */
    struct function *owner;
    struct variable *previous; /* the variable that came into scope before this one */
    struct function *function; /* if it starts out as a lambda */
    int index;                 /* among its owner's variables; formals come first */
    bool is_assigned, is_captured;
};

static inline bool is_boxed(const struct variable *variable) {
    return variable->is_assigned && variable->is_captured;
}

/* The source and the trees of one top-level form. They are freed together, and with them the
 * bytecode and the quoted lists, once none of its functions can be reached. */
struct definition {
    struct arena arena;    /* takes over the form's, when that is finished */
    bool is_open;          /* until then */
    bool may_outlive_form; /* it has a function, or some code mentions it */
    bool is_dead;
    uint64_t reached_in; /* the last search that reached one of its functions */
    uint64_t running_in; /* the last that found one running, and so keeps them all */
    struct definition *next;
};

/* One for each lambda and each primitive. It never moves, and it outlives its bytecode. No pass
 * keeps its working state here. */
struct function {
    value unused_header, as_value; /* laid out like a closure's first cell; see function_of */
    struct instruction *code;      /* of its generic specialisation, or NULL */
    int arity;
    enum primitive primitive;

    const struct symbol *name;     /* may be NULL */
    struct function *parent;       /* the function around it */
    struct definition *definition; /* NULL for a primitive */
    uint64_t mark;                 /* like an object's, for vm/lifetime.c */

    struct node *body;
    struct place place; /* of its define or lambda */
    struct variable **formals, **captures;
    struct variable *self; /* the letrec variable that always holds this very closure */
    int variable_count, capture_count;
    int size; /* nodes in the body, leaving out inner lambdas */
    bool is_predefined, is_top_level, has_return;
    const struct intrinsic *intrinsic; /* may be NULL */
};

/* The comments give each kind's children. */
enum node_kind {
    NODE_CONSTANT,
    NODE_QUOTED,
    NODE_VARIABLE,
    NODE_GLOBAL,
    NODE_SET_VARIABLE, /* value */
    NODE_SET_GLOBAL,   /* value */
    NODE_BIND,         /* value; only in a let or a letrec */
    NODE_LET,          /* bind ... body */
    NODE_LETREC,       /* bind ... body */
    NODE_LAMBDA,
    NODE_CALL,  /* function, argument ... */
    NODE_IF,    /* question, answer, question, answer ... otherwise */
    NODE_AND,   /* one or more */
    NODE_OR,    /* one or more */
    NODE_BEGIN, /* one or more */
    NODE_WHILE, /* condition, body */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, /* value */
    NODE_CATCH,  /* body, the variable for a thrown value, the result after a throw */
    NODE_THROW,  /* value */
    /* These are errors, if they are reached. */
    NODE_UNBOUND,
    NODE_SET_UNBOUND, /* its value is resolved, but is no child: it never runs */
    NODE_NO_ANSWER
};

struct node {
    enum node_kind kind : 8;
    bool is_tail; /* its value is its function's result */
    int count;
    const struct sexp *source;
    union {
        value constant; /* also the label of a catch or a throw */
        value *quoted;
        struct variable *variable; /* for an unbound name, what a hint starts from */
        struct global *global;
        struct function *function;
    };
    struct node *children[];
};

/* The value of a function that captures nothing, and the second word of any closure. */
static inline value function_value(const struct function *function) {
    return (uintptr_t)function + FUNCTION_TAG;
}

/* The name of a closure's capture: "" for the padding of its last cell, and NULL past that. */
static inline const char *capture_name(const struct function *function, size_t index) {
    size_t count = (size_t)function->capture_count;
    if (index < count) {
        return function->captures[index]->name->name;
    }
    return index < 2 || (index == count && count % 2 == 1) ? "" : NULL;
}

#endif
