/* The report's sentences about one program. Every one is computed from the rows. */
#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

/* The gammas at which two collectors are compared. */
enum { CROSSING_STEPS = 1000 };
/* A miss that deserves an explanation, and a difference in time that may be chance. */
enum { NOTABLE_PERCENT = 3, NOISE_PERCENT = 10 };

__attribute__((format(printf, 2, 3))) static void say(FILE *file, const char *format, ...) {
    char *sentence = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&sentence, format, arguments);
    va_end(arguments);
    fputs("<li>", file);
    text_write_html(file, lab_checked(length < 0 ? NULL : sentence));
    fputs("</li>\n", file);
    free(sentence);
}

static const char *name_of(const struct row *row) {
    return row->request.collector->label;
}

static void for_each_collector(FILE *file, struct rows program,
                               void (*write)(FILE *file, struct rows collector)) {
    for (struct rows rows = rows_of_collector(program, program.start); rows.start < rows.end;
         rows = rows_of_collector(program, rows.end)) {
        write(file, rows);
    }
}

/* The row with the least figure if `sign` is 1, or the greatest if it is -1; NULL if none has one.
 */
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

/* Work against the formulas */

static double percent_off(const struct row *row) {
    return 100 * (row_work_per_allocation(row) / row_predicted(row) - 1);
}

/* The formula charges for every cell allocated, but a collector works only for those it reclaims.
 */
static void explain_miss(FILE *file, const struct row *row) {
    double share = 100 * (double)row->figures.unreclaimed / (double)row->figures.counts.allocated;
    if (share >= NOTABLE_PERCENT) {
        say(file,
            "At γ = %.2f, %s had not yet reclaimed %.1f%% of all allocation when the run ended.",
            row_measured_gamma(row), name_of(row), share);
    }
}

static void compare_with_formula(FILE *file, struct rows collector) {
    double spaces = formula_spaces(collector.start->request.collector);
    const struct row *low = extreme(collector, percent_off, 1);
    const struct row *high = extreme(collector, percent_off, -1);
    if (low == NULL) {
        say(file, spaces > 0 ? "%s has no run at which its formula applies." : "%s has no formula.",
            name_of(collector.start));
    } else if (low == high) {
        say(file, "%s differs from %g/(γ−%g) by %+.1f%%, at γ = %.2f.", name_of(low), spaces,
            spaces, percent_off(low), row_measured_gamma(low));
    } else {
        say(file,
            "%s differs from %g/(γ−%g) by between %+.1f%% (at γ = %.2f) and %+.1f%% (at γ = %.2f).",
            name_of(low), spaces, spaces, percent_off(low), row_measured_gamma(low),
            percent_off(high), row_measured_gamma(high));
    }
    if (low != NULL) {
        explain_miss(file, low);
    }
}

void findings_on_work(FILE *file, struct rows program) {
    for_each_collector(file, program, compare_with_formula);
}

/* Where copying and mark-and-sweep cross */

/* Straight between the nearest rows on each side, on logarithmic axes as in the chart. */
static double figure_at(struct rows rows, row_figure *figure, double gamma) {
    const struct row *below = extreme(rows, row_measured_gamma, 1);
    const struct row *above = extreme(rows, row_measured_gamma, -1);
    for (const struct row *row = rows.start; row < rows.end; row++) {
        double here = row_is_measured(row) ? row_measured_gamma(row) : NAN;
        below = here <= gamma && here > row_measured_gamma(below) ? row : below;
        above = here > gamma && here < row_measured_gamma(above) ? row : above;
    }
    double span = log(row_measured_gamma(above) / row_measured_gamma(below));
    double share = span > 0 ? log(gamma / row_measured_gamma(below)) / span : 0;
    return figure(below) * pow(figure(above) / figure(below), share);
}

struct race {
    struct rows copying, sweeping;
    double low, high; /* the measured gammas that both cover */
};

static double race_gamma(const struct race *race, int step) {
    return race->low * pow(race->high / race->low, (double)step / CROSSING_STEPS);
}

/* Below 1 where copying is ahead. */
static double ratio_at(const struct race *race, row_figure *figure, double gamma) {
    return figure_at(race->copying, figure, gamma) / figure_at(race->sweeping, figure, gamma);
}

struct outcome {
    const char *leader; /* the last to have a clear lead, if any did */
    double last_clear, last_crossing;
    size_t crossings;
};

/* A lead is clear once one figure passes the other times `margin`. The crossing that led to it is
 * where the two were last equal. */
static struct outcome run_race(const struct race *race, row_figure *figure, double margin) {
    struct outcome outcome = {0};
    const char *ahead = NULL;
    double ahead_since = 0;
    for (int step = 0; step <= CROSSING_STEPS; step++) {
        double gamma = race_gamma(race, step);
        double ratio = ratio_at(race, figure, gamma);
        const char *name = name_of(ratio < 1 ? race->copying.start : race->sweeping.start);
        ahead_since = name == ahead ? ahead_since : gamma;
        ahead = name;
        if (fmax(ratio, 1 / ratio) > margin) {
            outcome.crossings += outcome.leader != NULL && outcome.leader != ahead;
            outcome.last_crossing = outcome.leader != ahead ? ahead_since : outcome.last_crossing;
            outcome.last_clear = gamma;
            outcome.leader = ahead;
        }
    }
    return outcome;
}

static void tell_race(FILE *file, const struct race *race, row_figure *figure, const char *measure,
                      int noise_percent) {
    struct outcome outcome = run_race(race, figure, 1 + noise_percent / 100.0);
    char *subject = lab_format("In %s, %s and %s", measure, name_of(race->copying.start),
                               name_of(race->sweeping.start));
    if (outcome.leader == NULL) {
        say(file, "%s stay within %d%% of each other from γ = %.2f to %.2f.", subject,
            noise_percent, race->low, race->high);
    } else if (outcome.crossings == 0) {
        say(file, "%s do not cross from γ = %.2f to %.2f: only %s is ever clearly ahead.", subject,
            race->low, race->high, outcome.leader);
    } else if (outcome.crossings == 1) {
        say(file, "%s cross at γ = %.2f; above that, %s is ahead.", subject, outcome.last_crossing,
            outcome.leader);
    } else {
        say(file, "%s cross %zu times; above γ = %.2f, %s is ahead.", subject, outcome.crossings,
            outcome.last_crossing, outcome.leader);
    }
    if (outcome.leader != NULL && outcome.last_clear < race_gamma(race, CROSSING_STEPS)) {
        say(file, "Above γ = %.2f they are within %d%% of each other.", outcome.last_clear,
            noise_percent);
    }
    free(subject);
}

/* The first collector that has a formula, and that copies or else sweeps. */
static struct rows find_contender(struct rows program, bool copies) {
    struct rows rows = rows_of_collector(program, program.start);
    for (; rows.start < rows.end; rows = rows_of_collector(program, rows.end)) {
        const struct collector *collector = rows.start->request.collector;
        const struct gc_collector *descriptor = collector->descriptor;
        bool is_wanted = copies ? descriptor->work_verb == GC_COPIED : descriptor->swept != NULL;
        if (is_wanted && formula_spaces(collector) > 0 && extreme(rows, row_measured_gamma, 1)) {
            break;
        }
    }
    return rows;
}

static double extreme_gamma(struct rows rows, int sign) {
    const struct row *row = extreme(rows, row_measured_gamma, sign);
    return row != NULL ? row_measured_gamma(row) : sign * INFINITY;
}

void findings_on_crossing(FILE *file, struct rows program) {
    struct race race = {find_contender(program, true), find_contender(program, false), 0, 0};
    race.low = fmax(extreme_gamma(race.copying, 1), extreme_gamma(race.sweeping, 1));
    race.high = fmin(extreme_gamma(race.copying, -1), extreme_gamma(race.sweeping, -1));
    if (race.low < race.high) {
        tell_race(file, &race, row_touched_per_allocation, "cells touched", 0);
        tell_race(file, &race, row_cpu_ms, "CPU time", NOISE_PERCENT);
    } else {
        say(file, "To find where they cross, measure a copying and a mark-and-sweep collector over "
                  "the same range of gamma, as --sweep does.");
    }
}

/* Time, pauses and memory */

static void tell_best(FILE *file, const struct row *row, const char *quality) {
    if (row != NULL) {
        char *settings = run_settings(&row->request);
        say(file, "%s: %s, with %.1f ms in a heap of %.0f KiB.", quality, settings, row_cpu_ms(row),
            row_peak_heap_kib(row));
        free(settings);
    }
}

void findings_on_time(FILE *file, struct rows program) {
    tell_best(file, extreme(program, row_cpu_ms, 1), "Fastest");
    tell_best(file, extreme(program, row_peak_heap_kib, 1), "Smallest");
}

static void tell_pauses(FILE *file, struct rows collector) {
    const struct row *row = typical_row(collector);
    if (row != NULL) {
        say(file, "%s: the median pause is %.3g ms, and the longest %.3g ms.", name_of(row),
            row->median[PAUSE_MS], row->median[MAX_PAUSE_MS]);
    }
}

void findings_on_pauses(FILE *file, struct rows program) {
    for_each_collector(file, program, tell_pauses);
}

static void tell_heap(FILE *file, struct rows collector) {
    const struct row *row = typical_row(collector);
    if (row != NULL) {
        say(file, "%s: live data peaks at %" PRIu64 " cells, and the heap at %" PRIu64 ".",
            name_of(row), row->figures.peak_live, row->figures.peak_heap);
    }
}

void findings_on_heap(FILE *file, struct rows program) {
    for_each_collector(file, program, tell_heap);
}
