/* Answers where copying and mark-and-sweep cross. Every gamma here is a measured one. */
#include "lab/compare/compare.h"

#include <assert.h>

enum { RACE_STEPS = 2000 };

/* Two series, over the gammas that they have in common. */
struct race {
    struct rows series[2];
    double low, high;
};

/* The last to take a clear lead, and where it first holds that without a break. */
struct lead {
    size_t leader;
    double from, to;
    double last_trailed; /* it overtook between this and `from` */
    double last_clear;   /* the last gamma at which either led; 0 if neither did */
    size_t crossings;
};

/* Work, sweeping and so time all go as a + b / (gamma - s). A full heap must not divide by 0. */
static double pressure(struct rows series, double gamma) {
    return 1 / fmax(gamma - collector_of(series)->spaces, 1e-6);
}

/* Between the nearest rows on each side. A straight line in gamma would put a crossing too late. */
static double figure_at(struct rows series, enum figure figure, double gamma) {
    const struct row *below = rows_least(series, CURVE_GAMMA);
    const struct row *above = rows_greatest(series, CURVE_GAMMA);
    assert(below != NULL && above != NULL);
    FOR_EACH_ROW(row, series) {
        double here = row->value[CURVE_GAMMA];
        below = here <= gamma && here > below->value[CURVE_GAMMA] ? row : below;
        above = here > gamma && here < above->value[CURVE_GAMMA] ? row : above;
    }
    double start = pressure(series, below->value[CURVE_GAMMA]);
    double span = start - pressure(series, above->value[CURVE_GAMMA]);
    double share = span > 0 ? (start - pressure(series, gamma)) / span : 0;
    return below->value[figure] + share * (above->value[figure] - below->value[figure]);
}

static double gamma_at(const struct race *race, int step) {
    double share = (double)step / RACE_STEPS;
    return step == RACE_STEPS ? race->high : race->low * pow(race->high / race->low, share);
}

/* One series leads where its `upper` figure is under the other's `lower`. */
static struct lead find_lead(const struct race *race, enum figure lower, enum figure upper) {
    struct lead lead = {0};
    for (int step = 0; step <= RACE_STEPS; step++) {
        double gamma = gamma_at(race, step);
        for (size_t i = 0; i < 2; i++) {
            if (figure_at(race->series[i], upper, gamma) <
                figure_at(race->series[1 - i], lower, gamma)) {
                if (lead.last_clear == 0 || lead.leader != i) {
                    lead = (struct lead){i, gamma, gamma, lead.last_clear,
                                         .crossings = lead.crossings + (lead.last_clear > 0)};
                } else if (lead.to == gamma_at(race, step - 1)) {
                    lead.to = gamma;
                }
                lead.last_clear = gamma;
            }
        }
    }
    return lead;
}

/* A figure that is its own bound is exact, and so crosses at one gamma. */
static char *describe(const struct race *race, enum figure lower, enum figure upper) {
    struct lead lead = find_lead(race, lower, upper);
    const char *leader = collector_of(race->series[lead.leader])->label;
    if (lead.last_clear == 0) {
        return lab_format("they are too close to call");
    }
    if (lead.crossings == 0) {
        bool is_partial = lead.from > race->low || lead.to < race->high;
        return lab_format(
            "%s leads at γ = %s%s", leader, format_range(GAMMA, lead.from, lead.to).text,
            is_partial && lead.to == lead.last_clear ? ", and elsewhere they are too close to call"
                                                     : "");
    }
    double start = lower == upper ? lead.from : lead.last_trailed;
    return lab_format("%s%s overtakes %s at γ = %s, and leads up to %.2f%s",
                      lead.crossings > 1 ? "the lead changes more than once; last, " : "", leader,
                      collector_of(race->series[1 - lead.leader])->label,
                      format_range(GAMMA, start, lead.from).text, lead.to,
                      lead.to == race->high ? ", where the runs end" : "");
}

/* Adds a line to the table. The first line is also the answer. */
static void add_race(struct answer *answer, struct rows all, struct race race, bool is_timed) {
    char *names = lab_format("%s and %s", collector_of(race.series[0])->label,
                             collector_of(race.series[1])->label);
    char *in_cells = describe(&race, TOUCHED, TOUCHED);
    char *in_time =
        is_timed ? describe(&race, CPU_LOW, CPU_CLEAR) : lab_format("these runs cannot tell");
    const char *program = race.series[0].start->request.program->label;
    if (answer->sentences == NULL) {
        lab_append(&answer->sentences, has_several_programs(all) ? "For %s, in" : "In", program);
        lab_append(&answer->sentences, " cells touched, %s. In CPU time, %s.", in_cells, in_time);
    }
    table_add(&answer->table, lab_format("%s", has_several_programs(all) ? program : ""));
    table_add(&answer->table, names);
    table_add(&answer->table, in_cells);
    table_add(&answer->table, in_time);
}

void answer_crossing(struct answer *answer, struct rows rows) {
    static const char *const headings[][2] = {
        {"", ""}, {"", "collectors"}, {"", "in cells touched"}, {"", "in CPU time"}};
    answer->table = table_create(headings, sizeof headings / sizeof *headings);
    FOR_EACH_GROUP(program, rows, BY_PROGRAM) {
        FOR_EACH_GROUP(a, program, BY_COLLECTOR) {
            FOR_EACH_GROUP(b, program, BY_COLLECTOR) {
                double lows[] = {least_value(a, CURVE_GAMMA), least_value(b, CURVE_GAMMA)};
                double high = fmin(greatest_value(a, CURVE_GAMMA), greatest_value(b, CURVE_GAMMA));
                if (row_copies(a.start) && row_sweeps(b.start) && lows[0] < high &&
                    lows[1] < high) {
                    add_race(answer, rows, (struct race){{a, b}, fmax(lows[0], lows[1]), high},
                             timing_of(program) == TIMING_SOUND);
                }
            }
        }
    }
    if (answer->sentences == NULL && rows_count(rows, row_copies) > 0 &&
        rows_count(rows, row_sweeps) > 0) {
        lab_append(&answer->sentences, "These runs cannot tell. Measure both kinds over the same "
                                       "gammas, as --sweep does, on a program that settles.");
    }
}
