/* Ctrl-C and the time limit. Signals belong to the process, so they reach one session at a time. */
#ifndef TOPLEVEL_INTERRUPTS_H
#define TOPLEVEL_INTERRUPTS_H

#include "toplevel/session.h"

#include <sys/time.h>

/* From now on Ctrl-C interrupts the session, and no longer ends the process. */
void catch_ctrl_c(struct session *session);

/* A signal ends the wait too. One that comes just before it does not, hence a bounded wait. */
enum { PATIENCE_MS = 250 };
/* Whether there is something to read within this time. */
bool wait_for_input(int descriptor, int milliseconds);

/* The CPU time that the process has used. Safe in a signal handler. */
double cpu_seconds(void);
/* Never zero, which would stop a timer. */
struct timeval timer_value(double seconds);

/* A limit on CPU time runs between these two, unless it is 0. */
void start_clock(struct session *session, double seconds);
void stop_clock(struct session *session);

#endif
