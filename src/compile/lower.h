/* What the parts of the lowering from trees to terms share. */
#ifndef COMPILE_LOWER_H
#define COMPILE_LOWER_H

#include "compile/term.h"

/* The body of the function being compiled, or one copy of a body in line. */
struct body {
    struct runtime *runtime;
    struct arena *arena;
    const struct function *function;
    struct term **bindings;  /* by variable index: a constant or a local, to copy for each use */
    struct term *closure;    /* the same, for the closure of the function being compiled */
    const struct sexp *call; /* the user's call that this copy serves */
    const struct body *caller;
    int *fuel; /* nodes that may still be put in line */
};

/* lower.c */
struct term *lower(struct body *body, const struct node *node);
/* Starts a term for `node`, with no children in place. */
struct term *term_for(struct body *body, enum term_kind kind, const struct node *node, int count);
/* Gives the variable its first value. A local that `is_steady` may stand in for it. */
void bind_variable(struct body *body, struct steps *steps, const struct variable *variable,
                   struct term *initial, bool is_steady);

/* inline.c */
struct term *lower_call(struct body *body, const struct node *node);

#endif
