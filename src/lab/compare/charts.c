/* Chooses the points of each chart, and writes them into its gnuplot script. */
#include "lab/compare/charts.h"

#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/race.h"

#include <math.h>
#include <stdlib.h>

/* Files that the build embeds. */
extern const char source_overview_gp[], source_work_gp[], source_touched_gp[], source_time_gp[],
    source_pauses_gp[], source_heap_gp[], source_common_gp[];

/* Points */

struct point {
    double x, y;
    bool is_start_up;
    double more[2]; /* what else the chart's script asks for */
};

/* In the order in which a line joins them. Start-up points, which it does not join, come last. */
struct points {
    struct point *items;
    size_t count;
};

static bool comes_before(const struct point *a, const struct point *b) {
    return a->is_start_up != b->is_start_up ? b->is_start_up : a->x < b->x;
}

/* Leaves out a point that has no value, or none that a logarithmic axis could show. */
static void add_point(struct points *points, struct point point) {
    if (point.x > 0 && point.y > 0) {
        points->items = lab_reallocate(points->items, points->count + 1, sizeof point);
        size_t place = points->count++;
        for (; place > 0 && comes_before(&point, &points->items[place - 1]); place--) {
            points->items[place] = points->items[place - 1];
        }
        points->items[place] = point;
    }
}

static void add_against_gamma(struct points *points, struct rows series, row_figure *figure) {
    for (const struct row *row = series.start; row < series.end; row++) {
        if (row_is_measured(row)) {
            add_point(points, (struct point){row_measured_gamma(row), figure(row),
                                             .is_start_up = row_is_start_up(row)});
        }
    }
}

static void add_work(struct points *points, struct rows series) {
    add_against_gamma(points, series, row_work_per_allocation);
}

static void add_work_with_formula(struct points *points, struct rows series) {
    if (formula_spaces(series.start->request.collector) > 0) {
        add_work(points, series);
    }
}

static void add_touched(struct points *points, struct rows series) {
    add_against_gamma(points, series, row_touched_per_allocation);
}

static void add_time(struct points *points, struct rows series) {
    for (const struct row *row = series.start; row < series.end; row++) {
        if (row_is_measured(row)) {
            add_point(points,
                      (struct point){row_peak_heap_kib(row), row_cpu_ms(row), row_is_start_up(row),
                                     .more = {row_cpu_low(row), row_cpu_high(row)}});
        }
    }
}

static void add_pauses(struct points *points, struct rows series) {
    const struct row *row = typical_row(series);
    for (size_t i = 0; row != NULL && i < PERCENTILE_COUNT; i++) {
        double ms = samples_median(&row->costs[PAUSE_MS + i]);
        add_point(points, (struct point){.x = (double)i + 1, .y = ms});
    }
}

static void add_moment(struct points *points, uint64_t allocated, uint64_t heap, double live) {
    add_point(points, (struct point){(double)allocated, (double)heap, .more = {live}});
}

/* Live data is not known after the last collection. */
static void add_history(struct points *points, struct rows series) {
    const struct row *row = typical_row(series);
    if (row == NULL) {
        return;
    }
    for (size_t i = 0; i < HISTORY_SPANS; i++) {
        const struct span *span = &row->figures.history[i];
        add_moment(points, span->least.allocated, span->heap, (double)span->least.live);
        if (span->most.live != span->least.live) {
            add_moment(points, span->most.allocated, span->heap, (double)span->most.live);
        }
    }
    add_moment(points, row->figures.whole_run.allocated, row->figures.last_heap, NAN);
}

const struct chart overview_chart = {"overview",
                                     "Work per allocation against measured gamma, for all programs",
                                     source_overview_gp, add_work_with_formula, NULL};

const struct chart charts[CHART_KINDS] = {
    [WORK_CHART] = {"work", "Work per allocation against measured gamma", source_work_gp, add_work,
                    findings_on_work},
    [TOUCHED_CHART] = {"touched", "Cells touched per allocation against measured gamma",
                       source_touched_gp, add_touched, findings_on_crossing},
    [TIME_CHART] = {"time", "CPU time against peak heap size", source_time_gp, add_time,
                    findings_on_time},
    [PAUSES_CHART] = {"pauses", "Percentiles of pause time", source_pauses_gp, add_pauses,
                      findings_on_pauses},
    [HEAP_CHART] = {"heap", "Heap size and live data over time", source_heap_gp, add_history,
                    findings_on_heap},
};

/* Scripts */

struct script {
    const struct chart *chart;
    struct rows rows;
    const char *name;
};

/* Calls `write`, if it is not NULL, on each series that has points, and returns their number. */
static size_t write_each(FILE *file, const struct script *script,
                         void (*write)(FILE *file, size_t number, const struct row *first,
                                       const struct points *points)) {
    size_t count = 0;
    for (struct rows series = series_at(script->rows, script->rows.start); has_rows(series);
         series = series_at(script->rows, series.end)) {
        struct points points = {0};
        script->chart->add_points(&points, series);
        count += points.count > 0;
        if (points.count > 0 && write != NULL) {
            write(file, count, series.start, &points);
        }
        free(points.items);
    }
    return count;
}

bool chart_has_points(const struct chart *chart, struct rows rows) {
    return write_each(NULL, &(struct script){chart, rows, NULL}, NULL) > 0;
}

static void write_name(FILE *file, size_t i, const struct row *first, const struct points *points) {
    (void)points;
    const struct collector *collector = first->request.collector;
    fprintf(file, "\nstyle[%zu] = %zu; spaces[%zu] = %g; name[%zu] = ", i, collector->style + 1, i,
            formula_spaces(collector), i);
    text_write_gnuplot(file, collector->label);
    fprintf(file, "; number[%zu] = %zu; program[%zu] = ", i, program_number(first), i);
    text_write_gnuplot(file, first->request.program->label);
}

static void write_names(FILE *file, const void *context) {
    const struct script *script = context;
    fprintf(file, "chart = '%s.svg'\nseries = %zu\n", script->name, write_each(NULL, script, NULL));
    if (script->chart == &charts[TIME_CHART]) {
        fprintf(file, "is_sound = %d\n", timing_of(script->rows) == TIMING_SOUND);
    }
    fputs("array style[series]; array spaces[series]; array name[series]\n"
          "array number[series]; array program[series]",
          file);
    write_each(file, script, write_name);
}

static void write_block(FILE *file, size_t number, const struct row *first,
                        const struct points *points) {
    (void)number;
    (void)first;
    for (const struct point *p = points->items; p < points->items + points->count; p++) {
        fprintf(file, "%.10g %.10g %d %.10g %.10g\n", p->x, p->y, p->is_start_up, p->more[0],
                p->more[1]);
    }
    fputs("\n\n", file);
}

static void write_data(FILE *file, const void *script) {
    write_each(file, script, write_block);
}

void chart_write_script(FILE *file, const struct chart *chart, struct rows rows, const char *name) {
    static const struct template_hole holes[] = {
        {"{{names}}", write_names}, {"{{data}}\n", write_data}, {0}};
    template_fill(file, source_common_gp, holes, &(struct script){chart, rows, name});
    fprintf(file, "\n%s", chart->script);
}
