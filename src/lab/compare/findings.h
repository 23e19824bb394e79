/* What the report says in words. All of it is computed from the rows. */
#ifndef USCHEME_COMPARE_FINDINGS_H
#define USCHEME_COMPARE_FINDINGS_H

#include "lab/compare/experiment.h"

/* Writes list items that say what a chart shows, of a program that collected. */
typedef void findings(FILE *file, struct rows program);

findings findings_on_work, findings_on_crossing, findings_on_time, findings_on_pauses,
    findings_on_heap;

/* Such as "+1.5%", or "0.0%" with no sign. The caller frees it. */
char *format_error(double percent);

/* A line for each program that collected: the formulas' errors, and the crossings. */
struct table overview_table(const struct experiment *experiment);

#endif
