/* The values that a measurement had in repeated runs. */
#ifndef USCHEME_COMPARE_SAMPLES_H
#define USCHEME_COMPARE_SAMPLES_H

#include <stddef.h>

/* With fewer values than this, the bounds below are not to be trusted. */
enum { ENOUGH_SAMPLES = 5 };

struct samples {
    double *values; /* in ascending order */
    size_t count;
};

void samples_add(struct samples *samples, double value);

/* Each is NAN if there are no values. */
double samples_median(const struct samples *samples);
/* Half the range, as a share of the median. */
double samples_spread(const struct samples *samples);
/* Bounds on the median that endless runs would give. They hold about nine times in ten, however the
 * values are distributed, and from eight values on an outlier does not move them. */
double samples_low(const struct samples *samples);
double samples_high(const struct samples *samples);

#endif
