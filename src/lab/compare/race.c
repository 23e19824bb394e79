#include "lab/compare/race.h"

#include <assert.h>
#include <math.h>

enum { RACE_STEPS = 2000 };
/* Starting a process takes a few milliseconds, and varies by as much. */
enum { SHORTEST_SOUND_MS = 10 };

const struct measure cells_touched = {"cells touched", row_touched_per_allocation,
                                      row_touched_per_allocation, 1, true};
/* The margin is for what repeating cannot show, such as a load that lasts through all the runs. */
const struct measure cpu_time = {"CPU time", row_cpu_low, row_cpu_high, 1.1, false};

bool is_clearly_ahead(const struct measure *measure, const struct row *row,
                      const struct row *other) {
    return measure->high(row) * measure->margin < measure->low(other);
}

static bool has_few_samples(const struct row *row) {
    return row_is_measured(row) && row->costs[CPU_MS].count < ENOUGH_SAMPLES;
}

enum timing timing_of(struct rows program) {
    const struct row *fastest = rows_least(program, row_cpu_ms);
    if (fastest == NULL || row_cpu_ms(fastest) < SHORTEST_SOUND_MS) {
        return TIMING_TOO_SHORT;
    }
    return rows_count(program, has_few_samples) > 0 ? TIMING_TOO_FEW : TIMING_SOUND;
}

bool are_rivals(const struct collector *copying, const struct collector *sweeping) {
    return formula_spaces(copying) > 0 && copying->descriptor->work_verb == GC_COPIED &&
           formula_spaces(sweeping) > 0 && sweeping->descriptor->work_verb == GC_MARKED &&
           sweeping->descriptor->swept != NULL;
}

/* Work, sweeping and so time all go as a + b / (gamma - s). A full heap must not divide by 0. */
static double pressure(struct rows series, double gamma) {
    return 1 / fmax(gamma - formula_spaces(series.start->request.collector), 1e-6);
}

/* Between the nearest rows on each side. A straight line in gamma would put a crossing too late. */
static double figure_at(struct rows series, row_figure *figure, double gamma) {
    const struct row *below = rows_least(series, row_curve_gamma);
    const struct row *above = rows_greatest(series, row_curve_gamma);
    assert(below != NULL && above != NULL);
    for (const struct row *row = series.start; row < series.end; row++) {
        double here = row_is_measured(row) ? row_curve_gamma(row) : NAN;
        below = here <= gamma && here > row_curve_gamma(below) ? row : below;
        above = here > gamma && here < row_curve_gamma(above) ? row : above;
    }
    double start = pressure(series, row_curve_gamma(below));
    double span = start - pressure(series, row_curve_gamma(above));
    double share = span > 0 ? (start - pressure(series, gamma)) / span : 0;
    return figure(below) + share * (figure(above) - figure(below));
}

static bool leads_at(struct rows series, struct rows other, const struct measure *measure,
                     double gamma) {
    return figure_at(series, measure->high, gamma) * measure->margin <
           figure_at(other, measure->low, gamma);
}

static struct race common_range(struct rows first, struct rows second) {
    if (rows_least(first, row_curve_gamma) == NULL || rows_least(second, row_curve_gamma) == NULL) {
        return (struct race){0};
    }
    double low = fmax(row_curve_gamma(rows_least(first, row_curve_gamma)),
                      row_curve_gamma(rows_least(second, row_curve_gamma)));
    double high = fmin(row_curve_gamma(rows_greatest(first, row_curve_gamma)),
                       row_curve_gamma(rows_greatest(second, row_curve_gamma)));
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
        const struct collector *leader = (first_leads ? first : second).start->request.collector;
        if (leader != race.leader) {
            race.crossings += race.leader != NULL;
            race.leader = leader;
            race.trailer = (first_leads ? second : first).start->request.collector;
            race.last_trailed = last_clear;
            race.from = race.to = gamma;
        } else if (race.to == gamma_at(&race, step - 1)) {
            race.to = gamma;
        }
        last_clear = gamma;
    }
    return race;
}
