/* The calls that an error's message should list. */
#ifndef RANDOM_CALLS_H
#define RANDOM_CALLS_H

#include "data.h"

/* A call of a closure that has not returned. Tail calls are here too. */
struct call {
    const struct datum *expression;
    int line; /* of the closure's body, which is all on one line */
    const struct call *outer;
};

/* Marks the expression, and those parts of it whose value is its own. */
void mark_tail(struct datum *e);

/* Prints what calls.awk makes of the interpreter's list. */
void print_calls(FILE *out, const struct call *innermost);

#endif
