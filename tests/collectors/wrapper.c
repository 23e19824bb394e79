/* A collector that passes every call on to the one that BASE names. */
#include "collector.h"

#ifndef BASE
#define BASE gc_ms_collector
#define TRAITS 0
#endif

/* The state is a pointer to that of the other. */
static void *inner(void *state) {
    return *(void **)state;
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    void **state = malloc(sizeof *state);
    if (state == NULL || (*state = BASE.create(heap, max_cells)) == NULL) {
        free(state);
        return NULL;
    }
    return state;
}

static void destroy(void *state) {
    BASE.destroy(inner(state));
    free(state);
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    return BASE.take_run(inner(state), cells, run);
}

static void return_run(void *state, struct gc_run used) {
    BASE.return_run(inner(state), used);
}

static bool collect(void *state, bool full, struct gc_report *report) {
    return BASE.collect(inner(state), full, report);
}

static size_t size_needed(void *state, size_t cells) {
    return BASE.size_needed(inner(state), cells);
}

static size_t resize(void *state, size_t cells) {
    return BASE.resize(inner(state), cells);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    BASE.visit_regions(inner(state), visitor, visit);
}

static void barrier(void *state, gc_cell *object, gc_word *slot, gc_word value) {
    BASE.barrier(inner(state), object, slot, value);
}

static uint64_t swept(void *state) {
    return BASE.swept != NULL ? BASE.swept(inner(state)) : 0;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "wrapper",
    .summary = "another collector, at one remove",
    .least_gamma = 100,
    .default_gamma = 400,
    .traits = TRAITS,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
    .barrier = barrier,
    .swept = swept,
};
