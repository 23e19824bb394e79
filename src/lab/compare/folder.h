/* The folder of a report: the names of its files, and the drawing of its charts. */
#ifndef USCHEME_COMPARE_FOLDER_H
#define USCHEME_COMPARE_FOLDER_H

#include "lab/compare/charts.h"

#define CSV_BEGINNING "program,collector,gamma,"

struct folder {
    const char *path;
    bool lacks_gnuplot, has_failed_chart;
};

/* Makes the folder, and fails if any file of the report cannot or must not be written. */
void folder_prepare(const struct setup *setup, const char *path);
/* Removes the charts and scripts of an earlier report. */
void folder_clear(const struct folder *folder, const struct setup *setup);

/* Such as "work-1". Charts are numbered, so that no program's name becomes part of a path. */
char *folder_chart_name(const struct chart *chart, size_t program_number);
/* Writes NAME.gp, and returns whether gnuplot drew NAME.svg from it. */
bool folder_draw(struct folder *folder, const struct chart *chart, struct rows rows,
                 const char *name);

#endif
