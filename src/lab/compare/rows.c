/* The figures that follow from a row's counts, and ways to group, pick and name rows. */
#include "lab/compare/rows.h"

#include "lab/common/lab.h"

#include <math.h>

enum { TYPICAL_GAMMA = 4 };

bool row_is_measured(const struct row *row) {
    return row->verdict <= RUN_DISAGREED;
}

bool row_has_collected(const struct row *row) {
    return row_is_measured(row) && row->figures.whole_run.collections > 0;
}

bool row_is_start_up(const struct row *row) {
    return row_has_collected(row) && !row->figures.is_past_start_up;
}

size_t program_number(const struct row *row) {
    return (size_t)(row->request.program - row->request.setup->programs) + 1;
}

/* Figures */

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
    const struct counts *counts = &row->figures.counts;
    bool traces = (row->request.collector->descriptor->traits & GC_COUNTS_REFERENCES) == 0;
    return traces ? ratio(counts->work + counts->swept, counts->allocated) : NAN;
}

double row_peak_heap_kib(const struct row *row) {
    return (double)(row->figures.peak_heap * sizeof(gc_cell)) / 1024;
}

double row_cpu_ms(const struct row *row) {
    return samples_median(&row->costs[CPU_MS]);
}

double row_cpu_low(const struct row *row) {
    return samples_low(&row->costs[CPU_MS]);
}

double row_cpu_high(const struct row *row) {
    return samples_high(&row->costs[CPU_MS]);
}

double row_curve_gamma(const struct row *row) {
    return row->figures.is_past_start_up ? row_measured_gamma(row) : NAN;
}

/* The formula */

const char *formula_obstacle(const struct collector *collector) {
    const struct gc_collector *descriptor = collector->descriptor;
    if (descriptor->traits & GC_COUNTS_REFERENCES) {
        return "it counts references, so its work cannot be ranked with cells copied or marked";
    }
    if (descriptor->traits & (GC_FLOATING_GARBAGE | GC_CONSERVATIVE)) {
        return "what it counts as live data may include dead objects";
    }
    return descriptor->barrier != NULL ? "it has a barrier, so it need not trace all at once"
                                       : NULL;
}

/* A collector that traces just the live data L, all at once, in a heap H of s equal spaces does L
 * work for every H / s - L cells allocated. Its least gamma is s. */
double formula_spaces(const struct collector *collector) {
    return formula_obstacle(collector) == NULL ? collector->descriptor->least_gamma / 100.0 : 0;
}

double row_predicted(const struct row *row) {
    double spaces = formula_spaces(row->request.collector);
    double gamma = row_measured_gamma(row);
    return spaces > 0 && gamma > spaces ? spaces / (gamma - spaces) : NAN;
}

double row_formula_error(const struct row *row) {
    double error = 100 * (row_work_per_allocation(row) / row_predicted(row) - 1);
    return row->figures.is_past_start_up ? error : NAN;
}

/* Groups */

struct rows program_at(struct rows rows, const struct row *start) {
    const struct row *end = start;
    while (end < rows.end && end->request.program == start->request.program) {
        end++;
    }
    return (struct rows){start, end};
}

struct rows series_at(struct rows rows, const struct row *start) {
    const struct row *end = start;
    while (end < rows.end && end->request.program == start->request.program &&
           end->request.collector == start->request.collector) {
        end++;
    }
    return (struct rows){start, end};
}

struct rows collected_program_at(struct rows rows, const struct row *start) {
    struct rows program = program_at(rows, start);
    while (has_rows(program) && rows_count(program, row_has_collected) == 0) {
        program = program_at(rows, program.end);
    }
    return program;
}

size_t rows_count(struct rows rows, bool (*test)(const struct row *row)) {
    size_t count = 0;
    for (const struct row *row = rows.start; row < rows.end; row++) {
        count += test(row);
    }
    return count;
}

static const struct row *extreme(struct rows rows, row_figure *figure, int sign) {
    const struct row *best = NULL;
    for (const struct row *row = rows.start; row < rows.end; row++) {
        if (row_is_measured(row) && !isnan(figure(row)) &&
            (best == NULL || sign * figure(row) < sign * figure(best))) {
            best = row;
        }
    }
    return best;
}

const struct row *rows_least(struct rows rows, row_figure *figure) {
    return extreme(rows, figure, 1);
}

const struct row *rows_greatest(struct rows rows, row_figure *figure) {
    return extreme(rows, figure, -1);
}

/* A fixed heap is judged by the gamma that it has at the peak of live data. */
static double distance_from_typical(const struct row *row) {
    double at_peak = ratio(row->figures.peak_heap, row->figures.peak_live + 1);
    double gamma = row->request.gamma != 0 ? row->request.gamma / 100.0 : at_peak;
    return row_has_collected(row) ? fabs(gamma - TYPICAL_GAMMA) : NAN;
}

const struct row *typical_row(struct rows series) {
    return rows_least(series, distance_from_typical);
}

/* Names */

static void append_setting(char **text, const struct run_request *request, bool is_first) {
    if (request->heap != NULL) {
        lab_append(text, "%s%s", is_first ? " with --heap=" : ", ", request->heap);
    } else if (request->gamma != 0) {
        lab_append(text, "%s%g", is_first ? " with --gamma=" : ", ", request->gamma / 100.0);
    }
}

char *row_name(const struct row *row) {
    char *text = lab_format("%s", row->request.collector->label);
    append_setting(&text, &row->request, true);
    return text;
}

char *rows_name(struct rows program, row_likeness *is_like, const struct row *model) {
    char *text = NULL;
    const struct collector *named = NULL;
    for (const struct row *row = program.start; row < program.end; row++) {
        if (is_like(row, model)) {
            bool is_first = row->request.collector != named;
            named = row->request.collector;
            if (is_first) {
                lab_append(&text, "%s%s", text != NULL ? "; " : "", named->label);
            }
            append_setting(&text, &row->request, is_first);
        }
    }
    return text;
}
