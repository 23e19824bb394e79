/* The report's sentences about one program. */
#include "lab/compare/findings.h"

#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/race.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A miss that deserves an explanation; and the allocation that makes a sort long enough to time. */
enum { NOTABLE_PERCENT = 3, CELLS_TO_TIME = 5 * 1000 * 1000 };

__attribute__((format(printf, 2, 3))) static void say(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sentence = lab_vformat(format, arguments);
    va_end(arguments);
    fputs("<li>", file);
    text_write_html(file, sentence);
    fputs("</li>\n", file);
    free(sentence);
}

static const char *label_of(struct rows series) {
    return series.start->request.collector->label;
}

static void for_each_series(FILE *file, struct rows program, findings *tell) {
    for (struct rows series = series_at(program, program.start); has_rows(series);
         series = series_at(program, series.end)) {
        tell(file, series);
    }
}

/* Work against the formulas */

char *format_error(double percent) {
    return fabs(percent) < 0.05 ? lab_format("0.0%%") : lab_format("%+.1f%%", percent);
}

static void tell_errors(FILE *file, const struct row *low, const struct row *high) {
    const char *label = low->request.collector->label;
    double spaces = formula_spaces(low->request.collector);
    char *least = format_error(row_formula_error(low));
    char *most = format_error(row_formula_error(high));
    if (strcmp(least, most) != 0) {
        say(file, "%s differs from %g/(γ−%g) by between %s (at γ = %.2f) and %s (at γ = %.2f).",
            label, spaces, spaces, least, row_measured_gamma(low), most, row_measured_gamma(high));
    } else if (strcmp(least, "0.0%") != 0) {
        say(file, "%s differs from %g/(γ−%g) by %s.", label, spaces, spaces, least);
    } else {
        say(file, "%s matches %g/(γ−%g).", label, spaces, spaces);
    }
    free(least);
    free(most);
}

/* The formula charges for every cell allocated, but a collector works only for those it reclaims.
 */
static void explain_shortfall(FILE *file, const struct row *row) {
    double share = 100 * (double)row->figures.unreclaimed / (double)row->figures.counts.allocated;
    if (share >= NOTABLE_PERCENT) {
        say(file,
            "At γ = %.2f, %s had not yet reclaimed %.1f%% of all allocation when the run ended.",
            row_measured_gamma(row), row->request.collector->label, share);
    }
}

static void compare_with_formula(FILE *file, struct rows series) {
    const char *obstacle = formula_obstacle(series.start->request.collector);
    const struct row *low = rows_least(series, row_formula_error);
    if (obstacle != NULL) {
        say(file, "%s has no formula: %s.", label_of(series), obstacle);
    } else if (low == NULL) {
        say(file, "%s has no run at which its formula applies.", label_of(series));
    } else {
        tell_errors(file, low, rows_greatest(series, row_formula_error));
        explain_shortfall(file, low);
    }
}

static bool is_start_up(const struct row *row, const struct row *model) {
    (void)model;
    return row_is_start_up(row);
}

void findings_on_work(FILE *file, struct rows program) {
    for_each_series(file, program, compare_with_formula);
    char *names = rows_name(program, is_start_up, NULL);
    if (names != NULL) {
        say(file, "* Start-up only, and so left out of the curves, errors and crossings: %s.",
            names);
    }
    free(names);
}

/* CPU time */

/* Rounded up to one significant digit. It follows from counts, so the advice is always the same. */
static double repeats_to_time(const struct row *row) {
    double more = fmax(2, CELLS_TO_TIME / (double)row->figures.whole_run.allocated);
    double repeats = more * (double)row->request.program->sort.repeats;
    double unit = pow(10, floor(log10(repeats)));
    return unit * ceil(repeats / unit);
}

/* Otherwise says why not, and what to do. */
static bool has_sound_times(FILE *file, struct rows program) {
    const struct sort *sort = &program.start->request.program->sort;
    enum timing timing = timing_of(program);
    if (timing == TIMING_TOO_FEW) {
        say(file, "There are too few runs to tell CPU times from noise. Use --runs=%d or more.",
            ENOUGH_SAMPLES);
    } else if (timing == TIMING_TOO_SHORT && sort->generator != NULL) {
        say(file, "The runs are too short to compare CPU times. Use %s:%" PRId64 "x%.0f.",
            sort->generator, sort->size, repeats_to_time(rows_least(program, row_cpu_ms)));
    } else if (timing == TIMING_TOO_SHORT) {
        say(file, "The runs are too short to compare CPU times. Use a program that repeats its "
                  "work for 50 ms or more.");
    }
    return timing == TIMING_SOUND;
}

static bool is_as_fast(const struct row *row, const struct row *fastest) {
    return row_is_measured(row) && !is_clearly_ahead(&cpu_time, fastest, row);
}

static void tell_fastest(FILE *file, struct rows program) {
    const struct row *fastest = rows_least(program, row_cpu_ms);
    char *name = row_name(fastest);
    char *names = rows_name(program, is_as_fast, fastest);
    if (strcmp(name, names) == 0) {
        say(file, "Fastest: %s, with %.0f ms in a heap of %.1f KiB.", name, row_cpu_ms(fastest),
            row_peak_heap_kib(fastest));
    } else {
        say(file, "The least time is %.0f ms. Too close to it to be ranked: %s.",
            row_cpu_ms(fastest), names);
    }
    free(name);
    free(names);
}

static bool is_as_small(const struct row *row, const struct row *smallest) {
    return row_is_measured(row) && row->figures.peak_heap == smallest->figures.peak_heap;
}

void findings_on_time(FILE *file, struct rows program) {
    assert(rows_count(program, row_has_collected) > 0);
    if (has_sound_times(file, program)) {
        tell_fastest(file, program);
    }
    const struct row *smallest = rows_least(program, row_peak_heap_kib);
    char *names = rows_name(program, is_as_small, smallest);
    say(file, "Smallest heap, at %.1f KiB: %s.", row_peak_heap_kib(smallest), names);
    free(names);
}

/* Where copying and mark-and-sweep cross */

static char *describe_crossing(const struct race *race, const struct measure *measure) {
    char *text = race->crossings > 1 ? lab_format("cross %zu times, last", race->crossings)
                                     : lab_format("cross");
    if (measure->is_exact) {
        lab_append(&text, " at γ = %.2f", race->from);
    } else {
        lab_append(&text, " somewhere between γ = %.2f and %.2f", race->last_trailed, race->from);
    }
    lab_append(&text, "; above that, %s is ahead up to γ = %.2f", race->leader->label, race->to);
    return text;
}

static char *describe_race(const struct race *race, const struct measure *measure) {
    if (race->leader == NULL) {
        return lab_format("cannot be told apart from γ = %.2f to %.2f", race->low, race->high);
    }
    if (race->crossings > 0) {
        return describe_crossing(race, measure);
    }
    if (race->from == race->low && race->to == race->high) {
        return lab_format("do not cross from γ = %.2f to %.2f: %s is ahead", race->low, race->high,
                          race->leader->label);
    }
    return lab_format("show no crossing beyond the noise: %s is ahead from γ = %.2f to %.2f, and "
                      "%s is nowhere clearly ahead",
                      race->leader->label, race->from, race->to, race->trailer->label);
}

/* Tells of every pair of rivals, and returns the number that had gammas in common. */
static size_t tell_races(FILE *file, struct rows program, const struct measure *measure) {
    size_t count = 0;
    for (struct rows a = series_at(program, program.start); has_rows(a);
         a = series_at(program, a.end)) {
        for (struct rows b = series_at(program, program.start); has_rows(b);
             b = series_at(program, b.end)) {
            bool is_wanted = are_rivals(a.start->request.collector, b.start->request.collector);
            struct race race = is_wanted ? race_run(a, b, measure) : (struct race){0};
            if (race.is_run) {
                char *outcome = describe_race(&race, measure);
                say(file, "In %s, %s and %s %s.", measure->name, label_of(a), label_of(b), outcome);
                free(outcome);
                count++;
            }
        }
    }
    return count;
}

void findings_on_crossing(FILE *file, struct rows program) {
    if (tell_races(file, program, &cells_touched) == 0) {
        say(file, "To find a crossing, measure a copying and a mark-and-sweep collector that have "
                  "formulas, past start-up and over the same gammas, as --sweep does.");
    } else if (has_sound_times(file, program)) {
        tell_races(file, program, &cpu_time);
    }
}

/* Pauses and memory */

/* One slow moment of the machine makes a longest pause, so all that the runs gave is told. */
static void tell_pauses(FILE *file, struct rows series) {
    const struct row *row = typical_row(series);
    if (row == NULL) {
        return;
    }
    char *name = row_name(row);
    const struct samples *longest = &row->costs[MAX_PAUSE_MS];
    double median = samples_median(&row->costs[PAUSE_MS]);
    if (longest->count == 0) {
        say(file, "%s has no steady state.", name);
    } else if (longest->count == 1) {
        say(file, "%s: in one run, the median pause was %.3g ms, and the longest %.3g ms.", name,
            median, longest->values[0]);
    } else {
        say(file, "%s: in %zu runs, the median pause was %.3g ms, and the longest %.3g to %.3g ms.",
            name, longest->count, median, longest->values[0], longest->values[longest->count - 1]);
    }
    free(name);
}

void findings_on_pauses(FILE *file, struct rows program) {
    for_each_series(file, program, tell_pauses);
}

static void tell_heap(FILE *file, struct rows series) {
    const struct row *row = typical_row(series);
    if (row == NULL) {
        return;
    }
    char *name = row_name(row);
    bool is_exact = formula_obstacle(row->request.collector) == NULL;
    say(file, "%s: live data peaks at %" PRIu64 " cells%s, and the heap at %" PRIu64 ".", name,
        row->figures.peak_live, is_exact ? "" : " (some may be dead)", row->figures.peak_heap);
    free(name);
}

static double exact_peak_live(const struct row *row) {
    bool is_exact = row_has_collected(row) && formula_obstacle(row->request.collector) == NULL;
    return is_exact ? (double)row->figures.peak_live : NAN;
}

void findings_on_heap(FILE *file, struct rows program) {
    for_each_series(file, program, tell_heap);
    const struct row *most = rows_greatest(program, exact_peak_live);
    const struct row *least = rows_least(program, exact_peak_live);
    if (most != NULL &&
        exact_peak_live(least) < exact_peak_live(most) * (1 - NOTABLE_PERCENT / 100.0)) {
        char *name = row_name(most);
        say(file, "Some runs did not collect when most data was live: %s found %.0f cells.", name,
            exact_peak_live(most));
        free(name);
    }
}
