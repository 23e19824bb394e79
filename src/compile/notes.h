/* What ties code to its source, so that messages read the same whatever was put in line. */
#ifndef COMPILE_NOTES_H
#define COMPILE_NOTES_H

#include "syntax/tree.h"

/* One running of a function's body: that of the function being compiled, or a copy in line. */
struct activation {
    struct function *function;
    const struct activation *caller; /* NULL for the function being compiled */
    const struct node *call;         /* in the caller */
    const struct sexp *blame;        /* the user's call that a predefined function serves */
    bool is_tail;                    /* it has nothing but tail calls between it and the frame */
};

/* A place in the source, in one activation. */
struct site {
    const struct node *node; /* NULL in a primitive's own code */
    const struct activation *activation;
};

/* The user's expression that the site serves, or NULL if only a caller's frame can say. */
static inline const struct sexp *blame_of(struct site site) {
    bool is_users = site.node != NULL && site.node->source->file != NULL;
    return is_users ? site.node->source : site.activation->blame;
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
struct holder {
    int home;
    bool is_closure;                     /* of the running function */
    const struct alias *aliases;         /* the last to be used comes first */
    const struct activation *activation; /* that computed the value */
    const struct holder *next;
};

#endif
