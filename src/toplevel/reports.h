/* The files that take the heap's statistics, log and snapshots. */
#ifndef TOPLEVEL_REPORTS_H
#define TOPLEVEL_REPORTS_H

#include "toplevel/options.h"

/* Fills in the files of `options->heap`. If one cannot be written, says why and exits. */
void open_reports(struct options *options);
/* What the files held stays there until this call, so a refused command line loses nothing. */
void drop_old_reports(const struct options *options);
/* False, after a message, if any of them lost output. */
bool close_reports(const struct options *options);

#endif
