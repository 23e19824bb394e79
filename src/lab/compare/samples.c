#include "lab/compare/samples.h"

#include "lab/common/lab.h"

#include <math.h>

void samples_add(struct samples *samples, double value) {
    samples->values = lab_reallocate(samples->values, samples->count + 1, sizeof value);
    size_t place = samples->count++;
    for (; place > 0 && samples->values[place - 1] > value; place--) {
        samples->values[place] = samples->values[place - 1];
    }
    samples->values[place] = value;
}

static double from_bottom(const struct samples *samples, size_t skipped) {
    return samples->count > 0 ? samples->values[skipped] : NAN;
}

static double from_top(const struct samples *samples, size_t skipped) {
    return from_bottom(samples, samples->count - 1 - skipped);
}

double samples_median(const struct samples *samples) {
    return (from_bottom(samples, samples->count / 2) + from_top(samples, samples->count / 2)) / 2;
}

double samples_spread(const struct samples *samples) {
    double range = from_top(samples, 0) - from_bottom(samples, 0);
    return range == 0 ? 0 : range / 2 / samples_median(samples);
}

/* Each value falls below the true median by the toss of a coin. So of n values, the number that do
 * is seldom further from n/2 than the square root of n, which is two standard deviations. */
static size_t values_to_skip(const struct samples *samples) {
    double count = (double)samples->count;
    return (size_t)fmax(0, count / 2 - sqrt(count));
}

double samples_low(const struct samples *samples) {
    return from_bottom(samples, values_to_skip(samples));
}

double samples_high(const struct samples *samples) {
    return from_top(samples, values_to_skip(samples));
}
