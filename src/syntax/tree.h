/* A resolved expression: every name is tied to a variable or a global, and the shape is checked. */
#ifndef SYNTAX_TREE_H
#define SYNTAX_TREE_H

#include "runtime/primitives.h"
#include "syntax/sexp.h"

struct variable {
    struct symbol *name;
    struct function *owner;
    struct variable *previous;     /* the variable that came into scope before this one */
    struct variable *shadowed;     /* what its name meant until then */
    struct variable *next_awaited; /* in the resolver's list */
    int index;                     /* among its owner's variables; formals come first */
    struct function *function;     /* if it starts out as a lambda */
    bool is_assigned, is_captured;
    struct function *reach; /* while resolving: the innermost open function that has it */
    int capture_index;      /* while compiling a function that captures it */
    const char *title;      /* such as "keep in inner", once a root has needed it */
};

static inline bool is_boxed(const struct variable *variable) {
    return variable->is_assigned && variable->is_captured;
}

struct capture {
    struct variable *variable;
    struct capture *next;
};

/* One for each lambda and each primitive. It never moves, and it outlives its bytecode. */
struct function {
    value unused_header, as_value; /* laid out like a closure's first cell; see function_of */
    int ready_arity; /* the arity once there is code, else NOT_READY: one test serves a call */
    int arity;
    struct instruction *code; /* of its plain version */

    const struct symbol *name; /* may be NULL */
    enum primitive primitive;
    struct node *body;
    bool is_predefined, is_top_level, has_return;
    int size; /* nodes in the body, leaving out inner lambdas */
    struct variable **formals;
    int variable_count;
    struct capture *captures;
    int capture_count;
    struct variable *self; /* the letrec variable that always holds this very closure */
    struct function *parent;
    value record_tag; /* if it is a record's predicate: what such a record starts with, else 0 */
    int record_fields;
    const char *closure_title, *temporary_title; /* like a variable's */
    uint64_t searched_in; /* the last search for reachable functions that judged this one */
    bool is_reachable;    /* that search's verdict */
};

enum { NOT_READY = -1 };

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
    NODE_SET_UNBOUND,
    NODE_NO_ANSWER
};

struct node {
    enum node_kind kind : 8;
    bool is_tail; /* its value is its function's result; set when that is compiled */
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

struct function *new_function(struct arena *arena, int arity);

/* The value of a function that captures nothing, and the second word of any closure. */
static inline value function_value(const struct function *function) {
    return (uintptr_t)function + FUNCTION_TAG;
}

/* The variable that a closure keeps at this index among its captures, or NULL past its end. */
static inline const char *capture_name(const struct function *function, size_t index) {
    const struct capture *capture = function->captures;
    bool is_padding = index == (size_t)function->capture_count && index % 2 == 1;
    for (index -= is_padding; capture != NULL && index > 0; index--) {
        capture = capture->next;
    }
    return capture != NULL ? capture->variable->name->name : NULL;
}

#endif
