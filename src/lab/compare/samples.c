#include "lab/compare/compare.h"

void samples_add(samples *all, double value) {
    array_push(all, value);
    size_t place = all->count - 1;
    for (; place > 0 && all->items[place - 1] > value; place--) {
        all->items[place] = all->items[place - 1];
    }
    all->items[place] = value;
}

static double from_bottom(const samples *all, size_t skipped) {
    return all->count > 0 ? all->items[skipped] : NAN;
}

static double from_top(const samples *all, size_t skipped) {
    return from_bottom(all, all->count - 1 - skipped);
}

double samples_median(const samples *all) {
    return (from_bottom(all, all->count / 2) + from_top(all, all->count / 2)) / 2;
}

double samples_spread(const samples *all) {
    double range = from_top(all, 0) - from_bottom(all, 0);
    return range == 0 ? 0 : range / 2 / samples_median(all);
}

/* Each value falls below the true median by the toss of a coin. So of n values, the number that do
 * is seldom further from n/2 than the square root of n, which is two standard deviations. */
static size_t values_to_skip(const samples *all) {
    double count = (double)all->count;
    return (size_t)fmax(0, count / 2 - sqrt(count));
}

double samples_low(const samples *all) {
    return from_bottom(all, values_to_skip(all));
}

double samples_high(const samples *all) {
    return from_top(all, values_to_skip(all));
}
