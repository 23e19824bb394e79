/* The files that take the heap's statistics, log and snapshots, and what a failed write does. */
#ifndef TOPLEVEL_REPORTS_H
#define TOPLEVEL_REPORTS_H

#include "toplevel/session.h"

/* Fills in the files of `options->heap`. If one must not or cannot be written, says why and exits.
 * What they hold stays there for now, so a refused command line loses nothing. */
void open_reports(struct options *options);
/* Drops what they held. From now on a failed write gets a message, and ends the run early. */
void start_reports(struct session *session);
/* Gives standard output's message, if it has failed. */
void flush_output(struct session *session);
/* After the session has ended. False if any output was lost, now or earlier. */
bool close_reports(const struct options *options);

#endif
