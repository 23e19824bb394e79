/* Builds quoted data in the heap. */
#ifndef SYNTAX_QUOTE_H
#define SYNTAX_QUOTE_H

#include "syntax/sexp.h"

/* Raises a syntax error unless `datum` can be quoted. */
void check_datum(struct runtime *runtime, const struct sexp *datum);

/* May collect, or run out of memory. */
value build_datum(struct runtime *runtime, const struct sexp *datum);

/* Replaces a list that has been built with one name that spells its start, which is all that a
 * message needs. */
void abridge_datum(struct arena *arena, struct sexp *datum);

#endif
