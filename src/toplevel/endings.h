/* Signals that end the process, as from `timeout`, a hang-up or `ulimit -t`. The run stops as it
 * does after a failed write, its output and closing lines are written, and then it dies by that
 * signal. If it does not get that far in time, it dies without the closing lines. */
#ifndef TOPLEVEL_ENDINGS_H
#define TOPLEVEL_ENDINGS_H

#include "toplevel/session.h"

/* Call this before the session starts, since a verifier passes signals on to earlier handlers. */
void catch_endings(const struct options *options);
/* From now on, such a signal stops the session, which must stay where it is until the end. */
void stop_on_ending(struct session *session);
bool is_signalled(void);
/* Returns only if no such signal has come. */
void die_if_signalled(void);

#endif
