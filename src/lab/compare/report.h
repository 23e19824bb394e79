/* compare --report: a page of charts, and of sentences that are computed from the results. */
#ifndef USCHEME_MEASURE_REPORT_H
#define USCHEME_MEASURE_REPORT_H

#include "lab/compare/experiment.h"

/* The command as it could be typed again. The caller frees it. */
char *report_quote_command(char **argv);
/* Makes the folder before the runs, so that a bad name fails at once. */
void report_prepare(const struct setup *setup, const char *folder);
void report_write(const struct experiment *experiment, const char *folder, const char *command);

/* Between the report's own files */

/* Consecutive rows: those of a program, or of a program on one collector. */
struct rows {
    const struct row *start, *end;
};

struct rows rows_of_program(const struct experiment *experiment, size_t program);
/* The rows from `start` on that share its collector. There are none at the program's end. */
struct rows rows_of_collector(struct rows program, const struct row *start);
/* The row that stands for a collector where there is room for one; NULL if none collected. */
const struct row *typical_row(struct rows collector);

struct chart {
    const char *name, *description;
    const char *script;
    /* Writes a collector's points, one on a line, and returns their number. `file` may be NULL. */
    size_t (*write_points)(FILE *file, struct rows collector);
    bool shows_typical_row;
    /* Writes list items that say what the chart shows. */
    void (*write_findings)(FILE *file, struct rows program);
};

extern const struct chart work_chart, touched_chart, time_chart, pauses_chart, heap_chart;

/* False if there is nothing to draw. */
bool chart_has_points(const struct chart *chart, struct rows program);
/* The script draws NAME.svg. */
void chart_write_script(FILE *file, const struct chart *chart, struct rows program,
                        const char *name);

void findings_on_work(FILE *file, struct rows program);
void findings_on_crossing(FILE *file, struct rows program);
void findings_on_time(FILE *file, struct rows program);
void findings_on_pauses(FILE *file, struct rows program);
void findings_on_heap(FILE *file, struct rows program);

#endif
