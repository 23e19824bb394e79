/* One interpreter: its heap and its machine, and what all top-level forms share. */
#ifndef TOPLEVEL_SESSION_H
#define TOPLEVEL_SESSION_H

#include "syntax/resolve.h"
#include "toplevel/command_line.h"
#include "vm/machine.h"

struct session {
    struct runtime runtime; /* first, so that describe.c can take the session for it */
    struct machine machine;
    const struct options *options;
    bool echoes;
    double time_limit; /* in seconds; 0 for none */
    bool has_failed;   /* an error or a failed test so far */

    struct source *source;           /* the innermost one being read */
    struct tests *tests;             /* that wait for its end */
    const struct global *unfinished; /* new, and inside its own val */
    const struct symbol *gamma_name;
    bool has_warned_of_low_gamma, has_warned_of_odd_gamma;
};

/* The session must stay where it is, and the options must outlive it. It starts with expressions
 * and primitives; load_predefined adds the rest. False fills in `error`. */
bool start_session(struct session *session, const struct options *options, struct gc_error *error);
/* Stops the running form, and lets no other start. Safe in a signal handler. */
void end_early(struct session *session);
/* Writes the closing statistics and log record. */
void end_session(struct session *session);

/* Resolves and runs a part of the form. The value is no root. */
value evaluate(struct session *session, struct form *form, const struct sexp *expression);
/* Prints a form's result, if the session echoes. */
void echo(struct session *session, value v);

#endif
