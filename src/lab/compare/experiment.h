/* The results of compare: a row for each program, collector and gamma, in that order. */
#ifndef USCHEME_MEASURE_EXPERIMENT_H
#define USCHEME_MEASURE_EXPERIMENT_H

#include "lab/common/figures.h"
#include "lab/common/run.h"
#include "lab/common/table.h"

/* What differs between runs. The percentiles are of pauses, and the last is the longest pause. */
enum cost { CPU_MS, GC_MS, PEAK_RSS_KB, PAUSE_MS, COST_COUNT = PAUSE_MS + PERCENTILE_COUNT };
enum { MAX_PAUSE_MS = COST_COUNT - 1 };

struct row {
    struct run_request request;
    enum run_verdict verdict;
    struct figures figures;
    double *samples[COST_COUNT]; /* one for each run */
    double median[COST_COUNT];
    double spread[COST_COUNT]; /* half the range, as a share of the median */
};

struct experiment {
    struct setup setup;
    bool is_steady;
    size_t runs;
    struct row *rows;
    size_t row_count;
    char **notes; /* what was said on standard error */
    size_t note_count;
};

/* Leaves a note instead if the gamma is too low for the collector. */
void experiment_add_row(struct experiment *experiment, struct program *program,
                        const struct collector *collector, unsigned gamma);
/* True if every run succeeded, with the same output. */
bool experiment_run(struct experiment *experiment);
void experiment_free(struct experiment *experiment);

/* Whether the row has figures. */
bool row_is_measured(const struct row *row);
/* Each is NAN where it has no value. Cells touched are work and sweeping together. */
typedef double row_figure(const struct row *row);
row_figure row_measured_gamma, row_work_per_allocation, row_touched_per_allocation, row_predicted;
row_figure row_cpu_ms, row_peak_heap_kib;
/* The s in the collector's formula, s / (gamma - s); 0 if it has none. */
double formula_spaces(const struct collector *collector);

struct table results_table(const struct experiment *experiment);
void results_write_csv(const struct experiment *experiment, const char *path);

#endif
