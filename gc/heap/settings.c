/* Checking a heap's options. The messages name them as uscheme's command line does. */
#include "heap.h"

#ifndef GROWTH_UNIT
#define GROWTH_UNIT 24
#endif
_Static_assert(GROWTH_UNIT > 0, "GROWTH_UNIT is a positive number of cells");

#define DEFAULT_MAX_HEAP (((size_t)2 << 30) / sizeof(gc_cell))

static bool check_fixed_heap(const struct gc_options *options, struct gc_error *error) {
    const char *rival = NULL;
    if (options->gamma != 0) {
        rival = "--gamma";
    } else if (options->shrink_gamma != 0) {
        rival = "--shrink";
    } else if (options->max_heap != 0) {
        rival = "--max-heap";
    }
    if (options->fixed_heap != 0 && rival != NULL) {
        return gc_refuse(error, true, "--heap fixes the heap's size, so it cannot be used with %s",
                         rival);
    }
    return true;
}

static bool check_gamma(const struct gc_collector *collector, const char *flag, unsigned gamma,
                        struct gc_error *error) {
    unsigned least = collector->least_gamma;
    if (gamma == 0 || gamma > least) {
        return true;
    }
    return gc_refuse(error, true,
                     "%s must be above %u.%02u for the %s collector: gamma is heap size / live "
                     "data, and %s",
                     flag, least / 100, least % 100, collector->name,
                     least == 200 ? "each of two semispaces must hold more than the live data"
                                  : "a smaller heap has no room to allocate");
}

static bool check_shrink(const struct gc_options *options, struct gc_error *error) {
    if (options->shrink_gamma != 0 && options->shrink_gamma <= options->gamma) {
        return gc_refuse(error, true,
                         "--shrink must be above --gamma (%u.%02u): the heap shrinks toward "
                         "gamma when heap size / live data passes it",
                         options->gamma / 100, options->gamma % 100);
    }
    return check_gamma(options->collector, "--shrink", options->shrink_gamma, error);
}

static bool settle_sizes(struct gc_options *options, struct gc_error *error) {
    if (options->max_heap == 0) {
        options->max_heap = options->fixed_heap != 0 ? options->fixed_heap : DEFAULT_MAX_HEAP;
    }
    if (options->fixed_heap == 0 && options->growth_unit > options->max_heap) {
        return gc_refuse(error, true, "--growth-unit (%zu cells) is above --max-heap (%zu cells)",
                         options->growth_unit, options->max_heap);
    }
    if (options->growth_unit == 0) {
        options->growth_unit = GROWTH_UNIT;
    }
    return true;
}

bool gc_settle_options(struct gc_options *options, struct gc_error *error) {
    if (options->collector == NULL) {
        options->collector = gc_builtin_collector(0);
    }
    options->verify = options->verify || options->snapshots != NULL;
    return check_fixed_heap(options, error) &&
           check_gamma(options->collector, "--gamma", options->gamma, error) &&
           check_shrink(options, error) && settle_sizes(options, error);
}
