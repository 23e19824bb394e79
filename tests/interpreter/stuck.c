/* A collector that has no room, and never returns from its first collection. */
#include "collector.h"

static void *create(struct gc_heap *heap, size_t max_cells) {
    (void)max_cells;
    return heap;
}

static void destroy(void *state) {
    (void)state;
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    (void)state, (void)cells, (void)run;
    return false;
}

static void return_run(void *state, struct gc_run used) {
    (void)state, (void)used;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    (void)state, (void)full, (void)report;
    fputs("stuck\n", stderr);
    for (;;) {
    }
}

static size_t as_asked(void *state, size_t cells) {
    (void)state;
    return cells;
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    (void)state, (void)visitor, (void)visit;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "stuck",
    .summary = "never finishes a collection",
    .least_gamma = 100,
    .default_gamma = 200,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = as_asked,
    .resize = as_asked,
    .visit_regions = visit_regions,
};
