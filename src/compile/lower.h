/* What the parts of the lowering from trees to terms share. */
#ifndef COMPILE_LOWER_H
#define COMPILE_LOWER_H

#include "compile/term.h"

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

/* variables.c */
/* Gives the variable its first value. A local that `is_steady` may stand in for it. */
void bind_variable(struct body *body, struct steps *steps, const struct variable *variable,
                   struct term *initial, bool is_steady);
struct term *use_variable(struct body *body, const struct node *node, struct variable *variable);
struct term *lower_set_variable(struct body *body, const struct node *node);
struct term *lower_let(struct body *body, const struct node *node);
struct term *lower_letrec(struct body *body, const struct node *node);
struct term *lower_lambda(struct body *body, const struct node *node);

/* bodies.c */
/* Starts a body with no variable bound. The activation is copied. */
struct body open_body(struct compilation *compilation, struct activation activation);
struct term *lower_body(struct body *body);

/* shortcuts.c */
/* Whether the function's whole body comes down to one instruction. */
bool has_shortcut(struct runtime *runtime, const struct function *function);
struct term *lower_shortcut(struct body *body);

/* inline.c */
struct term *lower_call(struct body *body, const struct node *node);

#endif
