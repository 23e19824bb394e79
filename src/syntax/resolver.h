/* What the parts of the resolver share. Only syntax/ includes this. */
#ifndef SYNTAX_RESOLVER_H
#define SYNTAX_RESOLVER_H

#include "syntax/syntax.h"

struct resolver {
    struct runtime *runtime;
    struct form *form;
    struct arena *arena;           /* for the trees */
    struct function *function;     /* the innermost one */
    struct capture *captures;      /* of that function so far, newest first */
    const struct open_let *in_let; /* the innermost let whose bindings are being resolved */
    bool is_in_loop;
    bool is_checking; /* only for syntax: nothing is built, and added keywords are plain names */
};

/* resolve.c */
struct function *new_function(struct arena *arena, int arity);
struct node *new_node(struct resolver *resolver, enum node_kind kind, const struct sexp *source,
                      int count);
struct node *constant_node(struct resolver *resolver, const struct sexp *source, value constant);
struct node *resolve(struct resolver *resolver, const struct sexp *expression);
/* Makes a node whose children are the items of `form` from `first` on. */
struct node *resolve_items(struct resolver *resolver, enum node_kind kind, const struct sexp *form,
                           int first);
/* The same, as a sequence whose value is the last item's, or #f. */
struct node *resolve_body(struct resolver *resolver, const struct sexp *form, int first);
void mark_tail_positions(struct function *function);

/* scope.c */
struct variable *new_variable(struct resolver *resolver, struct symbol *name);
void leave_scope(struct form *form, const struct variable *outer);
struct node *resolve_name(struct resolver *resolver, const struct sexp *name);
struct node *resolve_set(struct resolver *resolver, const struct sexp *form);
struct node *resolve_let(struct resolver *resolver, const struct sexp *form);
struct node *resolve_lambda(struct resolver *resolver, const struct sexp *form);
/* Resolves the formals at item `formals_at` of a lambda or a define, and the body after them. */
struct function *resolve_function(struct resolver *resolver, const struct sexp *form,
                                  int formals_at);

#endif
