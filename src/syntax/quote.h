/* Quoted data in the heap: building it, and letting it go when its function can no longer run. */
#ifndef SYNTAX_QUOTE_H
#define SYNTAX_QUOTE_H

#include "syntax/tree.h"

/* Raises a syntax error unless `datum` can be quoted. */
void check_datum(struct runtime *runtime, const struct sexp *datum);

/* Builds a list that `owner`, which is being resolved, quotes. Returns its root, or raises "out of
 * memory". The datum becomes one name that spells its start, which is all that a message needs. */
value *quote_list(struct runtime *runtime, struct arena *arena, struct function *owner,
                  struct sexp *datum);

/* Drops the roots of the lists that unreachable functions quote. No frame may be active. */
void release_quoted(struct runtime *runtime);
/* The same, after each form, but only as often as keeps the time linear. */
void release_quoted_if_due(struct runtime *runtime);

#endif
