/* The figures that follow from a row's counts, and ways to group, pick and name rows. */
#include "lab/compare/compare.h"

enum { TYPICAL_GAMMA = 4 };
/* Starting a process takes a few milliseconds, and varies by as much. */
enum { SHORTEST_SOUND_MS = 10 };
/* For what repeating cannot show, such as a load that lasts through all the runs. */
static const double cpu_margin = 1.1;

bool row_is_measured(const struct row *row) {
    return row->verdict == RUN_SUCCEEDED;
}

bool row_has_collected(const struct row *row) {
    return row_is_measured(row) && row->figures.whole_run.collections > 0;
}

bool row_is_start_up(const struct row *row) {
    return row->figures.whole_run.heap_sum > 0 && !row->figures.is_past_start_up;
}

bool row_is_foreign(const struct row *row) {
    return row->request.collector->descriptor == NULL;
}

bool row_copies(const struct row *row) {
    return row->request.collector->profile.is_plain && row->request.collector->profile.copies;
}

bool row_sweeps(const struct row *row) {
    return row->request.collector->profile.is_plain && row->request.collector->profile.sweeps;
}

/* Figures */

static double ratio(double numerator, double denominator) {
    return denominator > 0 ? numerator / denominator : NAN;
}

static void summarise_counts(double *value, const struct row *row) {
    const struct collector *collector = row->request.collector;
    const struct counts *counts = &row->figures.counts;
    value[GAMMA] = row->request.gamma != 0 ? row->request.gamma / 100.0 : NAN;
    value[MEASURED_GAMMA] = ratio(counts->heap_sum, counts->live_sum);
    value[COLLECTIONS] = counts->collections;
    value[ALLOCATED] = counts->allocated;
    value[WORK] = counts->work;
    value[SWEPT] = counts->swept;
    value[WORK_PER_CELL] = ratio(counts->work, counts->allocated);
    value[FORMULA] = collector->spaces > 0 ? collector->spaces : NAN;
    value[PREDICTED] = ratio(value[FORMULA], value[MEASURED_GAMMA] - value[FORMULA]);
    value[PEAK_HEAP] = row->figures.peak_heap;
    value[PEAK_LIVE] = row->figures.peak_live;
    value[EXACT_LIVE] = collector->profile.is_plain ? value[PEAK_LIVE] : NAN;
    /* A heap that no gamma sized is judged by its gamma at the peak of live data. */
    double gamma =
        row->request.gamma != 0 ? value[GAMMA] : value[PEAK_HEAP] / (value[PEAK_LIVE] + 1);
    value[FROM_TYPICAL] = row->figures.whole_run.heap_sum > 0 ? fabs(gamma - TYPICAL_GAMMA) : NAN;
    if (row->figures.is_past_start_up) {
        value[CURVE_GAMMA] = value[MEASURED_GAMMA];
        value[TOUCHED] = ratio(counts->work + counts->swept, counts->allocated);
        value[ERROR] = 100 * (value[WORK_PER_CELL] / value[PREDICTED] - 1);
        value[MISS] = fabs(value[ERROR]);
    }
}

void row_summarise(struct row *row) {
    double *value = row->value;
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        value[i] = samples_median(&row->samples[i]);
    }
    summarise_counts(value, row);
    value[CPU_LOW] = samples_low(&row->samples[CPU_MS]);
    value[CPU_HIGH] = samples_high(&row->samples[CPU_MS]);
    value[CPU_CLEAR] = cpu_margin * value[CPU_HIGH];
    value[TIMED_RUNS] = (double)row->samples[CPU_MS].count;
    /* These two come from different runs. If the pauses do not fit, something slowed them. */
    if (value[GC_MS] > value[CPU_MS]) {
        value[GC_MS] = value[LONGEST_PAUSE] = value[MEDIAN_PAUSE] = value[PAUSE_99] = NAN;
    }
}

/* Groups */

bool are_grouped(const struct row *a, const struct row *b, enum grouping grouping) {
    bool are_ours = !row_is_foreign(a) && !row_is_foreign(b);
    return a->request.program == b->request.program &&
           (grouping == BY_PROGRAM || (grouping == BY_INTERPRETER && are_ours) ||
            a->request.collector == b->request.collector);
}

struct rows group_of(struct rows rows, const struct row *row, enum grouping grouping) {
    struct rows group = {row, row};
    while (row < rows.end && group.start > rows.start &&
           are_grouped(row, group.start - 1, grouping)) {
        group.start--;
    }
    while (group.end < rows.end && are_grouped(row, group.end, grouping)) {
        group.end++;
    }
    return group;
}

bool has_several_programs(struct rows rows) {
    return group_of(rows, rows.start, BY_PROGRAM).end < rows.end;
}

size_t rows_count(struct rows rows, row_test *test) {
    size_t count = 0;
    FOR_EACH_ROW(row, rows) {
        count += test(row);
    }
    return count;
}

static const struct row *extreme(struct rows rows, enum figure figure, int sign) {
    const struct row *best = NULL;
    FOR_EACH_ROW(row, rows) {
        if (row_is_measured(row) && !isnan(row->value[figure]) &&
            (best == NULL || sign * row->value[figure] < sign * best->value[figure])) {
            best = row;
        }
    }
    return best;
}

const struct row *rows_least(struct rows rows, enum figure figure) {
    return extreme(rows, figure, 1);
}

const struct row *rows_greatest(struct rows rows, enum figure figure) {
    return extreme(rows, figure, -1);
}

double least_value(struct rows rows, enum figure figure) {
    const struct row *row = rows_least(rows, figure);
    return row != NULL ? row->value[figure] : NAN;
}

double greatest_value(struct rows rows, enum figure figure) {
    const struct row *row = rows_greatest(rows, figure);
    return row != NULL ? row->value[figure] : NAN;
}

enum timing timing_of(struct rows program) {
    if (least_value(program, CPU_MS) < SHORTEST_SOUND_MS) {
        return TIMING_TOO_SHORT;
    }
    return least_value(program, TIMED_RUNS) < ENOUGH_SAMPLES ? TIMING_TOO_FEW : TIMING_SOUND;
}

/* Sets of collectors */

size_t set_add(collector_set *set, const struct collector *collector) {
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i] == collector) {
            return i;
        }
    }
    array_push(set, collector);
    return set->count - 1;
}

char *set_names(collector_set *set) {
    char *text = lab_format("%s", "");
    for (size_t i = 0; i < set->count; i++) {
        const char *separator = i + 1 < set->count ? ", " : " and ";
        lab_append(&text, "%s%s", i > 0 ? separator : "", set->items[i]->label);
    }
    free(set->items);
    return text;
}
