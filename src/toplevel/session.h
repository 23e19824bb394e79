/* One interpreter, from its predefined functions to its closing statistics. */
#ifndef TOPLEVEL_SESSION_H
#define TOPLEVEL_SESSION_H

#include "toplevel/options.h"
#include "vm/machine.h"

struct session {
    struct runtime runtime;
    struct machine machine;
    const struct options *options;
    bool echoes;
    bool has_failed; /* an error or a failed test so far */

    struct source *source;           /* the innermost one being read */
    const struct global *unfinished; /* new, and inside its own val */
    const struct symbol *gamma_name;
    bool has_warned_of_low_gamma, has_warned_of_odd_gamma;
};

/* The session must stay where it is, and the options must outlive it. False fills in `error`. */
bool start_session(struct session *session, const struct options *options, struct gc_error *error);
/* False if any statistics or log records were lost. */
bool end_session(struct session *session);

/* embedding.c */
/* The callbacks through which the heap sees this session. */
struct gc_program program_for_heap(struct session *session);

#endif
