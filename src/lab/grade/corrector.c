/* grade builds this with a collector that misreports a figure, so that the other trials can judge
 * the rest of its work. It takes the figures from what visit_regions shows. */
#define gc_loaded_collector gc_wrapped_collector /* as it is for the student's file */
#include "collector.h"
#undef gc_loaded_collector

struct census {
    size_t cells, in_use;
};

static void count_region(void *visit, struct gc_run region, bool is_free, const char *space) {
    struct census *census = visit;
    (void)space;
    census->cells += gc_run_size(region);
    census->in_use += is_free ? 0 : gc_run_size(region);
}

static struct census take_census(void *state) {
    struct census census = {0};
    gc_wrapped_collector.visit_regions(state, count_region, &census);
    return census;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    bool is_done = gc_wrapped_collector.collect(state, full, report);
    size_t live = take_census(state).in_use;
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return is_done;
}

static size_t resize(void *state, size_t cells) {
    gc_wrapped_collector.resize(state, cells);
    return take_census(state).cells;
}

struct gc_collector gc_loaded_collector;

__attribute__((constructor)) static void wrap(void) {
    gc_loaded_collector = gc_wrapped_collector;
    gc_loaded_collector.collect = collect;
    gc_loaded_collector.resize = resize;
}
