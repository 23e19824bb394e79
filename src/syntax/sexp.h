/* S-expressions as read, with their places. They are not in the collected heap. */
#ifndef SYNTAX_SEXP_H
#define SYNTAX_SEXP_H

#include "runtime/runtime.h"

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

#endif
