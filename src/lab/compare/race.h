/* Which of two collectors is ahead at which gammas, and when CPU times can be trusted to say so. */
#ifndef USCHEME_COMPARE_RACE_H
#define USCHEME_COMPARE_RACE_H

#include "lab/compare/rows.h"

/* One row is clearly ahead of another if its `high` times the margin is under the other's `low`. */
struct measure {
    const char *name;
    row_figure *low, *high;
    double margin;
    bool is_exact; /* it is counted, so the two bounds are the same */
};

extern const struct measure cells_touched, cpu_time;

bool is_clearly_ahead(const struct measure *measure, const struct row *row,
                      const struct row *other);

enum timing { TIMING_SOUND, TIMING_TOO_SHORT, TIMING_TOO_FEW };

/* Nothing may be concluded from a program's CPU times unless they are sound. */
enum timing timing_of(struct rows program);

/* The textbook's race: both have a formula, the first copies, and the second marks and sweeps. */
bool are_rivals(const struct collector *copying, const struct collector *sweeping);

/* All of the numbers are measured gammas. */
struct race {
    bool is_run; /* the two series have a range of gamma in common */
    double low, high;
    /* The last to take a clear lead, if either did, and where it first holds it without a break. */
    const struct collector *leader, *trailer;
    double from, to;
    size_t crossings;    /* how often the clear lead changed hands */
    double last_trailed; /* the last crossing lies between this and `from` */
};

struct race race_run(struct rows first, struct rows second, const struct measure *measure);

#endif
