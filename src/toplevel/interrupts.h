/* Ctrl-C and the time limit. Signals belong to the process, so they reach one session at a time. */
#ifndef TOPLEVEL_INTERRUPTS_H
#define TOPLEVEL_INTERRUPTS_H

#include "toplevel/session.h"

/* From now on Ctrl-C interrupts the session, and no longer ends the process. */
void catch_ctrl_c(struct session *session);

/* A signal ends the wait too. One that comes just before it does not, hence a bounded wait. */
enum { PATIENCE_MS = 250 };
/* Whether standard input has something to read within this time. */
bool wait_for_key(int milliseconds);

/* The time limit runs between these two, if the session has one. */
void start_clock(struct session *session);
void stop_clock(struct session *session);

#endif
