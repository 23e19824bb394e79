#include "lab/compare/compare.h"

#include <assert.h>

enum { RACE_STEPS = 2000 };
/* Starting a process takes a few milliseconds, and varies by as much. */
enum { SHORTEST_SOUND_MS = 10 };

const struct measure cells_touched = {"cells touched", TOUCHED, TOUCHED, 1};
/* The margin is for what repeating cannot show, such as a load that lasts through all the runs. */
const struct measure cpu_time = {"CPU time", CPU_LOW, CPU_HIGH, 1.1};

bool is_clearly_ahead(const struct measure *measure, const struct row *row,
                      const struct row *other) {
    return row->value[measure->high] * measure->margin < other->value[measure->low];
}

enum timing timing_of(struct rows program) {
    if (least_value(program, CPU_MS) < SHORTEST_SOUND_MS) {
        return TIMING_TOO_SHORT;
    }
    return least_value(program, TIMED_RUNS) < ENOUGH_SAMPLES ? TIMING_TOO_FEW : TIMING_SOUND;
}

bool row_copies(const struct row *row) {
    return row->request.collector->profile.is_plain && row->request.collector->profile.copies;
}

bool row_sweeps(const struct row *row) {
    return row->request.collector->profile.is_plain && row->request.collector->profile.sweeps;
}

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

static bool leads_at(struct rows series, struct rows other, const struct measure *measure,
                     double gamma) {
    return figure_at(series, measure->high, gamma) * measure->margin <
           figure_at(other, measure->low, gamma);
}

static struct race common_range(struct rows first, struct rows second) {
    if (rows_least(first, CURVE_GAMMA) == NULL || rows_least(second, CURVE_GAMMA) == NULL) {
        return (struct race){0};
    }
    double low = fmax(least_value(first, CURVE_GAMMA), least_value(second, CURVE_GAMMA));
    double high = fmin(greatest_value(first, CURVE_GAMMA), greatest_value(second, CURVE_GAMMA));
    return (struct race){.is_run = low < high, .low = low, .high = high};
}

static double gamma_at(const struct race *race, int step) {
    double share = (double)step / RACE_STEPS;
    return step == RACE_STEPS ? race->high : race->low * pow(race->high / race->low, share);
}

struct race race_run(struct rows first, struct rows second, const struct measure *measure) {
    struct race race = common_range(first, second);
    double last_clear = 0;
    for (int step = 0; race.is_run && step <= RACE_STEPS; step++) {
        double gamma = gamma_at(&race, step);
        bool first_leads = leads_at(first, second, measure, gamma);
        if (!first_leads && !leads_at(second, first, measure, gamma)) {
            continue;
        }
        const struct collector *leader = collector_of(first_leads ? first : second);
        if (leader != race.leader) {
            race.crossings += race.leader != NULL;
            race.leader = leader;
            race.last_trailed = last_clear;
            race.from = race.to = gamma;
        } else if (race.to == gamma_at(&race, step - 1)) {
            race.to = gamma;
        }
        last_clear = gamma;
    }
    return race;
}
