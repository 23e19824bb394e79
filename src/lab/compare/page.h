/* compare --report: a page of charts, and of sentences that are computed from the results. */
#ifndef USCHEME_COMPARE_PAGE_H
#define USCHEME_COMPARE_PAGE_H

#include "lab/compare/experiment.h"

/* Writes the page, and the files beside it, in a folder that folder_prepare has made. False if
 * gnuplot is there but failed. */
bool page_write(const struct experiment *experiment, const char *folder, const char *command);

#endif
