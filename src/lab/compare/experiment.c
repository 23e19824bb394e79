/* Runs every row, and works out the figures that follow from the counts. */
#include "lab/compare/experiment.h"

#include "lab/common/lab.h"

#include <math.h>
#include <stdlib.h>

static void add_note(struct experiment *experiment, const struct run_request *request,
                     const char *problem) {
    experiment->notes =
        lab_reallocate(experiment->notes, experiment->note_count + 1, sizeof *experiment->notes);
    experiment->notes[experiment->note_count++] = run_complain(request, problem);
}

void experiment_add_row(struct experiment *experiment, struct program *program,
                        const struct collector *collector, unsigned gamma) {
    struct row row = {.request = {program, collector, gamma, .setup = &experiment->setup}};
    unsigned least = collector->descriptor->least_gamma;
    if (gamma != 0 && gamma <= least) {
        char *reason = lab_format("is skipped: this collector needs gamma above %g", least / 100.0);
        add_note(experiment, &row.request, reason);
        free(reason);
        return;
    }
    for (size_t cost = 0; cost < COST_COUNT; cost++) {
        row.samples[cost] = lab_allocate(experiment->runs, sizeof(double));
    }
    experiment->rows = lab_reallocate(experiment->rows, experiment->row_count + 1, sizeof row);
    experiment->rows[experiment->row_count++] = row;
}

static void keep_samples(struct row *row, size_t round, const struct run *run,
                         const struct figures *figures) {
    row->samples[CPU_MS][round] = run->cpu_ms;
    row->samples[PEAK_RSS_KB][round] = run->peak_rss_kb;
    row->samples[GC_MS][round] = figures->gc_ms;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        row->samples[PAUSE_MS + i][round] = figures->pause_ms[i];
    }
    if (round == 0) {
        row->figures = *figures;
    }
}

static void run_row(struct experiment *experiment, struct row *row, size_t round) {
    struct run run = run_program(&row->request);
    struct figures figures = figures_read(run.log, experiment->is_steady);
    if (run.verdict <= RUN_DISAGREED && !figures.is_complete) {
        row->verdict = RUN_FAILED;
        add_note(experiment, &row->request, "failed: it ended without finishing its log");
    } else if (run.verdict > row->verdict) {
        row->verdict = run.verdict;
        add_note(experiment, &row->request, run.problem);
    }
    keep_samples(row, round, &run, &figures);
    if (round == 0 && row_is_measured(row) && experiment->is_steady &&
        figures.counts.collections == 0) {
        add_note(experiment, &row->request,
                 "has no steady state: no collection followed the "
                 "heap's last growth; run the program for longer");
    }
    run_free(&run);
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void summarise(struct row *row, size_t runs) {
    for (size_t cost = 0; cost < COST_COUNT; cost++) {
        double *samples = row->samples[cost];
        qsort(samples, runs, sizeof *samples, compare_numbers);
        double median = (samples[(runs - 1) / 2] + samples[runs / 2]) / 2;
        row->median[cost] = median;
        row->spread[cost] = median > 0 ? (samples[runs - 1] - samples[0]) / 2 / median : 0;
    }
}

/* Each round runs every row once, so that a slow spell of the machine falls on all alike. */
bool experiment_run(struct experiment *experiment) {
    size_t count = experiment->row_count;
    for (size_t i = 0; i < experiment->runs * count; i++) {
        struct row *row = &experiment->rows[i % count];
        if (row_is_measured(row)) {
            progress_show(&row->request, i + 1, experiment->runs * count);
            run_row(experiment, row, i / count);
        }
    }
    progress_clear();
    bool is_clean = true;
    for (size_t i = 0; i < count; i++) {
        summarise(&experiment->rows[i], experiment->runs);
        is_clean = is_clean && experiment->rows[i].verdict == RUN_SUCCEEDED;
    }
    return is_clean;
}

void experiment_free(struct experiment *experiment) {
    for (size_t i = 0; i < experiment->row_count * COST_COUNT; i++) {
        free(experiment->rows[i / COST_COUNT].samples[i % COST_COUNT]);
    }
    for (size_t i = 0; i < experiment->note_count; i++) {
        free(experiment->notes[i]);
    }
    free(experiment->rows);
    free(experiment->notes);
    setup_free(&experiment->setup);
}

bool row_is_measured(const struct row *row) {
    return row->verdict <= RUN_DISAGREED;
}

static double ratio(uint64_t numerator, uint64_t denominator) {
    return denominator > 0 ? (double)numerator / (double)denominator : NAN;
}

double row_measured_gamma(const struct row *row) {
    return ratio(row->figures.counts.heap_sum, row->figures.counts.live_sum);
}

double row_work_per_allocation(const struct row *row) {
    return ratio(row->figures.counts.work, row->figures.counts.allocated);
}

double row_touched_per_allocation(const struct row *row) {
    return ratio(row->figures.counts.work + row->figures.counts.swept,
                 row->figures.counts.allocated);
}

double row_peak_heap_kib(const struct row *row) {
    return (double)(row->figures.peak_heap * sizeof(gc_cell)) / 1024;
}

double row_cpu_ms(const struct row *row) {
    return row->median[CPU_MS];
}

/* A collector that traces just the live data L, all at once, in a heap H of s equal spaces does L
 * work for every H / s - L cells allocated. Its least gamma is s. */
double formula_spaces(const struct collector *collector) {
    const struct gc_collector *descriptor = collector->descriptor;
    bool is_exact = (descriptor->traits & (GC_FLOATING_GARBAGE | GC_CONSERVATIVE)) == 0;
    return is_exact && descriptor->barrier == NULL ? descriptor->least_gamma / 100.0 : 0;
}

double row_predicted(const struct row *row) {
    double spaces = formula_spaces(row->request.collector);
    double gamma = row_measured_gamma(row);
    return spaces > 0 && gamma > spaces ? spaces / (gamma - spaces) : NAN;
}
