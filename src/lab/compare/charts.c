/* Chooses the points of each chart, and writes them into its gnuplot script. */
#include "lab/common/text.h"
#include "lab/compare/report.h"

#include <math.h>

/* Files that the build embeds. */
extern const char source_work_gp[], source_touched_gp[], source_time_gp[], source_pauses_gp[],
    source_heap_gp[], source_common_gp[];

enum { TYPICAL_GAMMA = 400 };

struct rows rows_of_program(const struct experiment *experiment, size_t program) {
    const struct row *end = experiment->rows + experiment->row_count;
    struct rows rows = {experiment->rows, end};
    while (rows.start < end &&
           rows.start->request.program != &experiment->setup.programs[program]) {
        rows.start++;
    }
    while (rows.end > rows.start && rows.end[-1].request.program != rows.start->request.program) {
        rows.end--;
    }
    return rows;
}

struct rows rows_of_collector(struct rows program, const struct row *start) {
    struct rows rows = {start, start};
    while (rows.end < program.end && rows.end->request.collector == start->request.collector) {
        rows.end++;
    }
    return rows;
}

static double distance_from_typical(const struct row *row) {
    return fabs((double)row->request.gamma - TYPICAL_GAMMA);
}

const struct row *typical_row(struct rows collector) {
    const struct row *best = NULL;
    for (const struct row *row = collector.start; row < collector.end; row++) {
        if (row_is_measured(row) && row->figures.counts.collections > 0 &&
            (best == NULL || distance_from_typical(row) < distance_from_typical(best))) {
            best = row;
        }
    }
    return best;
}

/* Points */

static size_t write_point(FILE *file, double x, double y) {
    bool fits_log_axes = x > 0 && y > 0;
    if (fits_log_axes && file != NULL) {
        fprintf(file, "%g %g\n", x, y);
    }
    return fits_log_axes;
}

static size_t write_rows(FILE *file, struct rows rows, row_figure *x, row_figure *y) {
    size_t count = 0;
    for (const struct row *row = rows.start; row < rows.end; row++) {
        count += row_is_measured(row) ? write_point(file, x(row), y(row)) : 0;
    }
    return count;
}

static size_t write_work(FILE *file, struct rows collector) {
    return write_rows(file, collector, row_measured_gamma, row_work_per_allocation);
}

static size_t write_touched(FILE *file, struct rows collector) {
    return write_rows(file, collector, row_measured_gamma, row_touched_per_allocation);
}

static size_t write_time(FILE *file, struct rows collector) {
    return write_rows(file, collector, row_peak_heap_kib, row_cpu_ms);
}

static size_t write_pauses(FILE *file, struct rows collector) {
    const struct row *row = typical_row(collector);
    size_t count = 0;
    for (size_t i = 0; row != NULL && i < PERCENTILE_COUNT; i++) {
        count += write_point(file, (double)i + 1, row->median[PAUSE_MS + i]);
    }
    return count;
}

static size_t write_history(FILE *file, struct rows collector) {
    const struct row *row = typical_row(collector);
    size_t count = row != NULL ? row->figures.history_count : 0;
    for (size_t i = 0; file != NULL && i < count; i++) {
        const struct moment *moment = &row->figures.history[i];
        fprintf(file, "%g %g %g\n", (double)moment->allocated, (double)moment->heap,
                (double)moment->live);
    }
    return count;
}

const struct chart work_chart = {"work", "Work per allocation against measured gamma",
                                 source_work_gp, write_work, .write_findings = findings_on_work};
const struct chart touched_chart = {
    "touched", "Cells touched per allocation against measured gamma", source_touched_gp,
    write_touched, .write_findings = findings_on_crossing};
const struct chart time_chart = {"time", "CPU time against peak heap size", source_time_gp,
                                 write_time, .write_findings = findings_on_time};
const struct chart pauses_chart = {
    "pauses",     "Percentiles of pause time", source_pauses_gp,
    write_pauses, .shows_typical_row = true,   .write_findings = findings_on_pauses};
const struct chart heap_chart = {
    "heap",        "Heap size and live data over time", source_heap_gp,
    write_history, .shows_typical_row = true,           .write_findings = findings_on_heap};

/* Scripts */

struct script {
    const struct chart *chart;
    struct rows program;
    const char *name;
};

/* The next collector that has points, after `previous`. */
static struct rows next_series(const struct script *script, const struct row *previous) {
    struct rows rows = rows_of_collector(script->program, previous);
    while (rows.start < rows.end && script->chart->write_points(NULL, rows) == 0) {
        rows = rows_of_collector(script->program, rows.end);
    }
    return rows;
}

bool chart_has_points(const struct chart *chart, struct rows program) {
    return next_series(&(struct script){chart, program, NULL}, program.start).start < program.end;
}

static void write_series_name(FILE *file, const struct chart *chart, struct rows rows) {
    text_write_gnuplot(file, rows.start->request.collector->label);
    unsigned gamma = chart->shows_typical_row ? typical_row(rows)->request.gamma : 0;
    if (gamma != 0) {
        fprintf(file, " . ', γ %.1f'", gamma / 100.0);
    }
}

static void write_names(FILE *file, const void *context) {
    const struct script *script = context;
    fprintf(file, "chart = '%s.svg'\nprogram = ", script->name);
    text_write_gnuplot(file, script->program.start->request.program->label);
    size_t most = (size_t)(script->program.end - script->program.start);
    fprintf(file, "\narray name[%zu]\narray style[%zu]\narray spaces[%zu]\n", most, most, most);
    size_t i = 0;
    for (struct rows rows = next_series(script, script->program.start); rows.start < rows.end;
         rows = next_series(script, rows.end)) {
        const struct collector *collector = rows.start->request.collector;
        i++;
        fprintf(file, "style[%zu] = %zu; spaces[%zu] = %g; name[%zu] = ", i, collector->style + 1,
                i, formula_spaces(collector), i);
        write_series_name(file, script->chart, rows);
        fputc('\n', file);
    }
    fprintf(file, "collectors = %zu", i);
}

static void write_data(FILE *file, const void *context) {
    const struct script *script = context;
    for (struct rows rows = next_series(script, script->program.start); rows.start < rows.end;
         rows = next_series(script, rows.end)) {
        script->chart->write_points(file, rows);
        fputs("\n\n", file);
    }
}

void chart_write_script(FILE *file, const struct chart *chart, struct rows program,
                        const char *name) {
    static const struct template_hole holes[] = {
        {"{{names}}", write_names}, {"{{data}}\n", write_data}, {0}};
    template_fill(file, source_common_gp, holes, &(struct script){chart, program, name});
    fprintf(file, "\n%s", chart->script);
}
