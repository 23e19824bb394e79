/* Answers each question of the report, in a sentence or two and a table. */
#include "lab/compare/compare.h"

#include <inttypes.h>

/* A miss that deserves an explanation; and the allocation that makes a sort long enough to time. */
enum { NOTABLE_PERCENT = 3, CELLS_TO_TIME = 3 * 1000 * 1000 };

static const char *label_of(const struct row *row) {
    return row->request.collector->label;
}

/* The range of a figure, which falls if the figure falls as the first one rises. */
static struct phrase format_cell(struct rows series, enum figure first, enum figure figure) {
    const struct row *start = rows_least(series, first);
    double low = least_value(series, figure);
    double high = greatest_value(series, figure);
    bool falls = start != NULL && start->value[figure] > (low + high) / 2;
    return falls ? format_range(figure, high, low) : format_range(figure, low, high);
}

static bool read_alike(struct rows a, struct rows b, const enum figure *columns) {
    bool is_alike = are_grouped(a.start, b.start, BY_PROGRAM);
    for (; is_alike && *columns != NO_FIGURE; columns++) {
        is_alike = strcmp(format_rows(*columns, a).text, format_rows(*columns, b).text) == 0;
    }
    return is_alike;
}

/* A line for each series that has the first figure, with the range of each figure over its rows.
 * Series that read alike share a line, and a figure that no row has gets no column. */
static struct table tabulate(struct rows all, const enum figure *wanted) {
    enum figure columns[FIGURE_COUNT] = {wanted[0]};
    for (size_t i = 1, count = 1; wanted[i] != NO_FIGURE; i++) {
        if (rows_least(all, wanted[i]) != NULL) {
            columns[count++] = wanted[i];
        }
    }
    struct table table = table_of_figures("", "collector", columns);
    FOR_EACH_GROUP(series, all, BY_COLLECTOR) {
        collector_set alike = {0};
        FOR_EACH_GROUP(other, all, BY_COLLECTOR) {
            if (read_alike(series, other, columns)) {
                set_add(&alike, collector_of(other));
            }
        }
        if (set_add(&alike, collector_of(series)) > 0 || rows_least(series, columns[0]) == NULL) {
            free(alike.items);
            continue;
        }
        const char *program = has_several_programs(all) ? series.start->request.program->label : "";
        table_add(&table, lab_format("%s", program));
        table_add(&table, set_names(&alike));
        for (size_t i = 0; columns[i] != NO_FIGURE; i++) {
            table_add(&table, lab_format("%s", format_cell(series, columns[0], columns[i]).text));
        }
    }
    return table;
}

/* Appends `before`, the names and `after`, unless the set is empty; and returns whether it did. */
static bool tell_of(char **text, const char *before, collector_set *set, const char *after) {
    scoped char *names = set_names(set);
    if (set->count > 0) {
        lab_append(text, "%s%s%s", before, names, after);
    }
    return set->count > 0;
}

static bool has_twin(enum figure figure, struct rows all, const struct row *row,
                     const struct collector *collector) {
    FOR_EACH_ROW(other, all) {
        if (other->request.collector == collector && are_grouped(row, other, BY_PROGRAM) &&
            fabs(other->value[MEASURED_GAMMA] / row->value[MEASURED_GAMMA] - 1) < 0.01 &&
            fabs(other->value[figure] / row->value[figure] - 1) < 0.01) {
            return true;
        }
    }
    return false;
}

/* Each collector is compared with those before it, until one has most of its points. */
char *tell_coincidences(enum figure figure, struct rows rows) {
    const struct setup *setup = rows.start->request.setup;
    char *text = NULL;
    for (const struct collector *a = setup->collectors.items;
         a < setup->collectors.items + setup->collectors.count; a++) {
        size_t points = 0;
        size_t twins = 0;
        for (const struct collector *b = setup->collectors.items; b < a && 2 * twins <= points;
             b++) {
            points = twins = 0;
            FOR_EACH_ROW(row, rows) {
                points += row->request.collector == a && row->value[figure] > 0;
                twins += row->request.collector == a && has_twin(figure, rows, row, b);
            }
            if (2 * twins > points) {
                lab_append(&text, "%s %scoincides with %s. ", a->label,
                           twins < points ? "mostly " : "", b->label);
            }
        }
    }
    return text;
}

/* Work against the formulas */

/* If a collector's work is its live data, the error is the free cells that it skipped, less the
 * cells in use at exit, as a share of the allocation. docs/analysis.md derives that. */
static void tell_worst_miss(char **text, struct rows all, const struct row *row) {
    const double *value = row->value;
    double skipped = value[ERROR] + 100 * row->figures.unreclaimed / value[ALLOCATED];
    double excess = 100 * (value[WORK] / row->figures.counts.live_sum - 1);
    bool is_explained = excess == 0;
    lab_append(text, "The largest miss is %+.1f%%, by %s at γ = %.2f", value[ERROR], label_of(row),
               value[MEASURED_GAMMA]);
    if (has_several_programs(all)) {
        lab_append(text, " on %s", row->request.program->label);
    }
    if (is_explained && fabs(skipped) < 1) {
        lab_append(text, ": the run is short, and ends with that share of its cells unreclaimed");
    } else if (is_explained && value[ERROR] > 0 && row_sweeps(row)) {
        lab_append(text, ": it leaves free cells unused, as it must when holes are too small");
    } else if (value[ERROR] > 0 && excess > value[ERROR] / 2) {
        lab_append(text, ": its work is %.0f%% more than the live data that it reports", excess);
    }
    lab_append(text, ".");
}

static void tell_errors(char **text, struct rows all) {
    collector_set close = {0};
    double most = 0.1;
    FOR_EACH_GROUP(series, all, BY_COLLECTOR) {
        double miss = NAN; /* over all programs */
        FOR_EACH_ROW(row, all) {
            miss = row->request.collector == collector_of(series) ? fmax(miss, row->value[MISS])
                                                                  : miss;
        }
        if (miss < NOTABLE_PERCENT) {
            set_add(&close, collector_of(series));
            most = fmax(most, ceil(10 * miss) / 10);
        }
    }
    if (tell_of(text, "The work of ", &close, "")) {
        lab_append(text, " is within %.1f%% of the formula. ", most);
    } else {
        lab_append(text, "The work is off by %s. ", format_rows(ERROR, all).text);
    }
    if (greatest_value(all, MISS) >= NOTABLE_PERCENT) {
        tell_worst_miss(text, all, rows_greatest(all, MISS));
    }
}

void answer_work(struct answer *answer, struct rows rows) {
    answer->table =
        tabulate(rows, (enum figure[]){MEASURED_GAMMA, WORK_PER_CELL, FORMULA, ERROR, 0});
    if (rows_least(rows, MISS) != NULL) {
        tell_errors(&answer->sentences, rows);
    } else if (rows_least(rows, FORMULA) == NULL) {
        lab_append(&answer->sentences, "They do not apply here.");
    } else {
        lab_append(&answer->sentences, "These runs cannot tell: that takes the counts of a run "
                                       "that settles after start-up. Try --sweep and a longer "
                                       "program.");
    }
    collector_set without = {0};
    collector_set counting = {0};
    FOR_EACH_ROW(row, rows) {
        const struct collector *collector = row->request.collector;
        if (collector->spaces == 0 && !row_is_foreign(row)) {
            set_add(collector->profile.counts_references ? &counting : &without, collector);
        }
    }
    tell_of(&answer->remark, "There is no formula for ", &without,
            ": one needs each collection to trace exactly the live data, in one pause. ");
    tell_of(&answer->remark, "The work of ", &counting,
            " is counting references, which has no formula and cannot be ranked with the rest.");
}

/* CPU time */

/* The repeats are rounded up to one digit. They follow from counts, so they are always the same.
 * They suit our interpreter alone: a foreign one could take minutes over as many. */
static void tell_why_untimed(char **text, struct rows group) {
    const struct sort *sort = &group.start->request.program->sort;
    bool has_foreign = array_last(&group.start->request.setup->collectors).descriptor == NULL;
    double more = fmax(2, CELLS_TO_TIME / (group.start->figures.whole_run.allocated + 1));
    double repeats = more * (double)sort->repeats;
    if (timing_of(group) == TIMING_TOO_FEW) {
        lab_append(text, "There are too few runs to tell CPU times from noise; use --runs=%d.",
                   ENOUGH_SAMPLES);
    } else if (sort->generator != NULL && !has_foreign) {
        double unit = pow(10, floor(log10(repeats)));
        lab_append(text, "The runs are too short to time; use %s:%" PRId64 "x%.0f.",
                   sort->generator, sort->size, unit * ceil(repeats / unit));
    } else {
        lab_append(text, "The runs are too short to time; use a program that takes 50 ms or more.");
    }
}

static bool is_faster(const struct row *row, const struct row *other) {
    return row->value[CPU_CLEAR] < other->value[CPU_LOW];
}

static void tell_gains(char **text, struct rows group) {
    collector_set gaining = {0};
    bool has_choice = false;
    double most = 0;
    FOR_EACH_GROUP(series, group, BY_COLLECTOR) {
        const struct row *small = rows_least(series, PEAK_HEAP);
        const struct row *large = rows_greatest(series, PEAK_HEAP);
        has_choice |= small != large;
        if (small != large && is_faster(large, small)) {
            set_add(&gaining, collector_of(series));
            most = fmax(most, 1 - large->value[CPU_MS] / small->value[CPU_MS]);
        }
    }
    if (tell_of(text, "It speeds up ", &gaining, "")) {
        lab_append(text, ": the largest heap takes %s%.0f%% less time than the smallest. ",
                   gaining.count > 1 ? "up to " : "", 100 * most);
    } else {
        lab_append(text, has_choice ? "It buys no clear gain in these runs. "
                                    : "Each collector had only one size of heap. ");
    }
}

static void tell_fastest(char **text, struct rows group) {
    const struct row *fastest = rows_least(group, CPU_MS);
    collector_set level = {0};
    bool has_slower = false;
    FOR_EACH_GROUP(series, group, BY_COLLECTOR) {
        if (is_faster(fastest, rows_least(series, CPU_LOW))) {
            has_slower = true;
        } else {
            set_add(&level, collector_of(series));
        }
    }
    const char *verdict = level.count > 1 ? " are fastest, and too close to rank." : " is fastest.";
    if (has_slower) {
        tell_of(text, "With each at its best, ", &level, verdict);
    } else {
        lab_append(text, "With each at its best, they are too close to rank.");
        free(level.items);
    }
}

void answer_time(struct answer *answer, struct rows rows) {
    if (timing_of(rows) != TIMING_TOO_SHORT) {
        answer->table = tabulate(rows, (enum figure[]){PEAK_HEAP, CPU_MS, GC_MS, 0});
    }
    if (timing_of(rows) != TIMING_SOUND) {
        tell_why_untimed(&answer->sentences, rows);
        return;
    }
    tell_gains(&answer->sentences, rows);
    if (group_of(rows, rows.start, BY_COLLECTOR).end < rows.end) {
        tell_fastest(&answer->sentences, rows);
    }
}

/* Pauses and memory */

/* One slow moment of the machine makes a longest pause, so only a wide gap in every run counts. */
static bool pauses_less(const struct row *row, const struct row *other) {
    const samples *ours = &row->samples[LONGEST_PAUSE];
    return ours->count >= 3 && 2 * samples_high(ours) < samples_low(&other->samples[LONGEST_PAUSE]);
}

void answer_pauses(struct answer *answer, struct rows rows) {
    answer->table = tabulate(rows, (enum figure[]){MEDIAN_PAUSE, PAUSE_99, LONGEST_PAUSE, 0});
    const struct row *best = rows_least(rows, LONGEST_PAUSE);
    const struct row *worst = rows_greatest(rows, LONGEST_PAUSE);
    if (best == NULL) {
        return;
    }
    bool is_one =
        best == worst && rows_least(rows, MEDIAN_PAUSE) == rows_greatest(rows, MEDIAN_PAUSE);
    lab_append(&answer->sentences, is_one ? "With %s" : "Depending on the collector",
               label_of(best));
    lab_append(&answer->sentences, ", the median pause takes %s ms, and the longest %s ms. ",
               format_rows(MEDIAN_PAUSE, rows).text, format_rows(LONGEST_PAUSE, rows).text);
    if (pauses_less(best, worst)) {
        lab_append(&answer->sentences, "The longest is clearly shorter with %s than with %s.",
                   label_of(best), label_of(worst));
    }
}

void answer_heap(struct answer *answer, struct rows rows) {
    answer->table = tabulate(rows, (enum figure[]){PEAK_LIVE, PEAK_HEAP, GAMMA, 0});
    double most = greatest_value(rows, EXACT_LIVE);
    collector_set missed = {0};
    collector_set inexact = {0};
    FOR_EACH_ROW(row, rows) {
        if (100 * row->value[EXACT_LIVE] < (100 - NOTABLE_PERCENT) * most) {
            set_add(&missed, row->request.collector);
        } else if (isnan(row->value[EXACT_LIVE])) {
            set_add(&inexact, row->request.collector);
        }
    }
    lab_append(&answer->sentences, "The heap reaches %s cells", format_rows(PEAK_HEAP, rows).text);
    lab_append(&answer->sentences, most > 0 ? ", and live data at least %.0f. " : ". ", most);
    tell_of(&answer->sentences, "No collection of ", &missed, " came when that much was live.");
    tell_of(&answer->remark, "The live data of ", &inexact, " may include dead objects.");
}
