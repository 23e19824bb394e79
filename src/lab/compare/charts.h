/* The report's kinds of chart, and their gnuplot scripts. */
#ifndef USCHEME_COMPARE_CHARTS_H
#define USCHEME_COMPARE_CHARTS_H

#include "lab/compare/findings.h"

struct points;

struct chart {
    const char *name, *description;
    const char *script;
    void (*add_points)(struct points *points, struct rows series);
    findings *write_findings;
};

/* Each program has one chart of each kind. The overview is of all programs together. */
enum chart_kind { WORK_CHART, TOUCHED_CHART, TIME_CHART, PAUSES_CHART, HEAP_CHART, CHART_KINDS };

extern const struct chart charts[CHART_KINDS], overview_chart;

/* False if there is nothing true to draw. */
bool chart_has_points(const struct chart *chart, struct rows rows);
/* The script draws NAME.svg. */
void chart_write_script(FILE *file, const struct chart *chart, struct rows rows, const char *name);

#endif
