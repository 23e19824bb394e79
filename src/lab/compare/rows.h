/* A row is what compare knows of one program on one collector, at one gamma or heap size. */
#ifndef USCHEME_COMPARE_ROWS_H
#define USCHEME_COMPARE_ROWS_H

#include "lab/common/figures.h"
#include "lab/common/run.h"
#include "lab/compare/samples.h"

/* What differs between runs. The percentiles are of pauses, and the last is the longest pause. */
enum cost { CPU_MS, PEAK_RSS_KB, GC_MS, PAUSE_MS, COST_COUNT = PAUSE_MS + PERCENTILE_COUNT };
enum { MAX_PAUSE_MS = COST_COUNT - 1 };

struct row {
    struct run_request request;
    enum run_verdict verdict; /* the worst of its runs */
    char *problem;            /* to follow its name in a note; or NULL */
    struct figures figures;
    struct samples costs[COST_COUNT];
};

/* It ran to the end. */
bool row_is_measured(const struct row *row);
bool row_has_collected(const struct row *row);
/* It collected, but its heap grew after every collection. */
bool row_is_start_up(const struct row *row);

/* Its program's place on the command line, from 1. */
size_t program_number(const struct row *row);

/* Each is NAN where it has no value. */
typedef double row_figure(const struct row *row);
row_figure row_measured_gamma, row_work_per_allocation, row_predicted, row_peak_heap_kib;
/* Cells copied, marked or swept. Counting references is none of those. */
row_figure row_touched_per_allocation;
/* The median CPU time, and the bounds on it. */
row_figure row_cpu_ms, row_cpu_low, row_cpu_high;
/* These two have no value at a start-up row, which is no point of its collector's curve. The
 * error is that of the work against the formula, in percent. */
row_figure row_curve_gamma, row_formula_error;

/* Why the formula s / (gamma - s) is not for this collector; NULL if it is. */
const char *formula_obstacle(const struct collector *collector);
/* The s in its formula; 0 if it has none. */
double formula_spaces(const struct collector *collector);

/* Consecutive rows. They are ordered by program, and then by collector. */
struct rows {
    const struct row *start, *end;
};

/* A series is the rows of one program on one collector. Each of these gives the group that begins
 * at `start`, which is empty at the end of `rows`. */
struct rows program_at(struct rows rows, const struct row *start);
struct rows series_at(struct rows rows, const struct row *start);
/* Passes over the programs that never collected. */
struct rows collected_program_at(struct rows rows, const struct row *start);

static inline bool has_rows(struct rows rows) {
    return rows.start < rows.end;
}

size_t rows_count(struct rows rows, bool (*test)(const struct row *row));
/* NULL if no row has the figure. */
const struct row *rows_least(struct rows rows, row_figure *figure);
const struct row *rows_greatest(struct rows rows, row_figure *figure);
/* The row that stands for a series where there is room for only one; NULL if none collected. */
const struct row *typical_row(struct rows series);

typedef bool row_likeness(const struct row *row, const struct row *model);

/* Names the rows of a program that are like the model, as in "copy with --gamma=3, 4; ms with
 * --gamma=3". NULL if there are none. The caller frees the text. */
char *rows_name(struct rows program, row_likeness *is_like, const struct row *model);
char *row_name(const struct row *row);

#endif
