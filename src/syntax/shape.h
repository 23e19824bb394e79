/* Checks on the shape of a form. Each raises a syntax error in the book's words. */
#ifndef SYNTAX_SHAPE_H
#define SYNTAX_SHAPE_H

#include "syntax/sexp.h"

#include <limits.h>

enum { ANY_NUMBER = INT_MAX };

struct resolver;

struct keyword {
    const char *name;
    bool is_reserved; /* if not, a variable of that name hides it */
    int least, most;  /* parts after the keyword */
    const char *usage;
    /* NULL for a form that is no expression. */
    struct node *(*resolve)(struct resolver *resolver, const struct sexp *form);
};

_Noreturn void syntax_error(struct runtime *runtime, const struct sexp *culprit, const char *format,
                            ...) __attribute__((format(printf, 3, 4)));

/* The keyword that starts this list, if one does and no variable hides it. */
const struct keyword *keyword_of(const struct sexp *form);

/* Checks that `list`, which is `form` or a part of it, has from `least` to `most` items. */
void expect_items(struct runtime *runtime, const struct sexp *form, const struct sexp *list,
                  int least, int most);
/* Checks the number of parts against the keyword. */
void expect_parts(struct runtime *runtime, const struct sexp *form);

/* Checks that `part` is a name that is not reserved. `expected` describes the right form. */
struct symbol *expect_name(struct runtime *runtime, const struct sexp *form,
                           const struct sexp *part, const char *expected);
struct symbol *expect_unreserved(struct runtime *runtime, const struct sexp *name);

#endif
