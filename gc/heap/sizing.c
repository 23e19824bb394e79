/* The heap's size after a collection. Gamma is heap size / live data, in hundredths. */
#include "heap.h"

#include <inttypes.h>

enum {
    /* With no gamma set, the heap doubles up to this size, so that a program with little live data
     * does not collect every few allocations. */
    FLOOR_CELLS = (4 << 20) / sizeof(gc_cell),
    /* Each collection scans the stack, so a deep stack must make collections rarer. */
    SLOTS_PER_FREE_CELL = 32,
    /* So must many other roots. A few are left out, so that small programs follow gamma exactly. */
    ROOTS_PER_FREE_CELL = 8,
    MANY_ROOTS = 2000,
    LEAST_FREE_PERCENT = 2,
};

/* More than any address space holds, and small enough to round up safely. */
#define HUGE_CELLS (SIZE_MAX / 4)

/* Rounds up. */
static size_t times_gamma(size_t cells, unsigned gamma) {
    size_t hundredths = 0;
    if (__builtin_mul_overflow(cells, gamma, &hundredths)) {
        return HUGE_CELLS;
    }
    return hundredths / 100 + (hundredths % 100 != 0);
}

static size_t whole_units(const struct heap *heap, size_t cells) {
    size_t unit = heap->options.growth_unit;
    return cells <= unit ? unit : (cells - 1) / unit * unit + unit;
}

/* 0 when neither the options nor the program set one. */
static unsigned gamma_that_is_set(const struct heap *heap) {
    if (heap->options.gamma != 0 || heap->host.program.desired_gamma == NULL) {
        return heap->options.gamma;
    }
    unsigned least = heap->options.collector->least_gamma;
    unsigned desired = heap->host.program.desired_gamma(heap->host.program.context, least);
    return desired > least ? desired : 0;
}

/* Roots cost a collection as live data does, so they count, at two to a cell. So does the walk over
 * the stack that finds them, at four slots to a cell. */
static size_t default_size(const struct heap *heap, const struct gc_sizing *sizing) {
    size_t root_cells = heap->host.roots / 2 + sizing->stack_slots / 4;
    size_t doubled = gc_min(2 * sizing->heap, FLOOR_CELLS);
    return gc_max(times_gamma(sizing->live + root_cells, sizing->gamma), doubled);
}

static bool should_shrink(const struct heap *heap) {
    unsigned threshold = heap->options.shrink_gamma;
    return threshold != 0 && (unsigned __int128)heap->totals.heap * 100 >
                                 (unsigned __int128)heap->totals.live * threshold;
}

/* Allocating this many cells pays for the next collection's visit to the roots. */
static size_t least_free_cells(const struct heap *heap, const struct gc_sizing *sizing) {
    size_t others = heap->host.roots - heap->host.stack_roots;
    size_t for_others = others >= MANY_ROOTS ? others / ROOTS_PER_FREE_CELL : 0;
    return sizing->stack_slots / SLOTS_PER_FREE_CELL + for_others;
}

/* The size that the heap should have if its objects could be anywhere. */
static size_t ideal_size(const struct heap *heap, const struct gc_sizing *sizing,
                         bool gamma_is_set) {
    size_t by_gamma =
        gamma_is_set ? times_gamma(sizing->live, sizing->gamma) : default_size(heap, sizing);
    size_t by_roots = times_gamma(sizing->live + least_free_cells(heap, sizing),
                                  heap->options.collector->least_gamma);
    return gc_max(by_gamma, by_roots);
}

/* A collector that moves nothing cannot shrink past its last object, and when it runs out of cells
 * the newest objects are the last. So the next collection comes early, while they lie low; but no
 * earlier than it would in a heap of the ideal size. */
static void plan_early_collection(struct heap *heap, size_t ideal) {
    const struct gc_totals *totals = &heap->totals;
    if (heap->instance.collector->size_needed(heap->instance.state, 0) > ideal) {
        heap->early_collection_at =
            totals->allocated + gc_max(ideal - totals->live, (totals->heap - totals->live) / 4);
    }
}

static size_t shared_rule(struct heap *heap, size_t ideal, size_t needed) {
    size_t size = heap->totals.heap;
    size_t least = gc_max(ideal, needed);
    if (least > size) {
        return whole_units(heap, least);
    }
    if (!should_shrink(heap)) {
        return size;
    }
    plan_early_collection(heap, whole_units(heap, ideal));
    return gc_min(whole_units(heap, least), size);
}

/* A minor collection counts dead old objects as live. It is believed until the data has doubled
 * since the last major one, which is the time to look again before the heap grows any more. */
static bool is_doubtful(const struct heap *heap, const struct gc_sizing *sizing) {
    size_t believed = 2 * heap->at_major.live + heap->host.roots + sizing->stack_slots;
    return heap->totals.live > believed &&
           sizing->heap > times_gamma(believed, sizing->gamma) + FLOOR_CELLS;
}

static size_t wanted_size(struct heap *heap, size_t waiting, size_t stranded) {
    const struct gc_collector *collector = heap->instance.collector;
    unsigned gamma = gamma_that_is_set(heap);
    struct gc_sizing sizing = {
        .heap = heap->totals.heap,
        .live = gc_min(heap->totals.live + stranded, heap->totals.heap),
        .stack_slots = gc_stack_slots(&heap->host),
        .growth_unit = heap->options.growth_unit,
        .gamma = gamma != 0 ? gamma : collector->default_gamma,
    };
    size_t needed = collector->size_needed(heap->instance.state, waiting);
    if (collector->choose_size != NULL) {
        return gc_max(needed, collector->choose_size(heap->instance.state, &sizing));
    }
    size_t ideal = ideal_size(heap, &sizing, gamma != 0);
    heap->growth_awaits_major = ideal > sizing.heap && is_doubtful(heap, &sizing);
    return shared_rule(heap, heap->growth_awaits_major ? sizing.heap : ideal, needed);
}

bool gc_sizing_needs_major(const struct heap *heap) {
    uint64_t since_major = heap->totals.allocated - heap->at_major.allocated;
    return heap->growth_awaits_major ||
           (heap->options.shrink_gamma != 0 && since_major > 2 * heap->totals.heap);
}

void gc_set_size(struct heap *heap, size_t cells) {
    assert(heap->run.start == NULL);
    heap->totals.heap =
        heap->instance.collector->resize(heap->instance.state, gc_min(cells, heap->ceiling));
    heap->totals.peak_heap = gc_max(heap->totals.peak_heap, heap->totals.heap);
}

/* A collector may stop one cell short, as two equal semispaces must under an odd ceiling. */
static bool is_at_ceiling(const struct heap *heap) {
    return heap->totals.heap + 1 >= heap->ceiling;
}

/* A collector whose least gamma is 2 spends two cells of heap on each live one. */
static bool is_nearly_full(const struct heap *heap) {
    size_t spent = times_gamma(heap->totals.live, heap->options.collector->least_gamma);
    return spent * 100 > heap->totals.heap * (100 - LEAST_FREE_PERCENT);
}

bool gc_adjust_size(struct heap *heap, size_t waiting, size_t stranded) {
    if (heap->options.fixed_heap != 0) {
        return !is_nearly_full(heap);
    }
    size_t before = heap->totals.heap;
    size_t wanted = wanted_size(heap, waiting, stranded);
    if (wanted != before) {
        gc_set_size(heap, wanted);
    }
    bool is_stuck = heap->totals.heap == before && (wanted > before || is_at_ceiling(heap));
    return !(is_stuck && is_nearly_full(heap));
}

static const char *remedy(const struct heap *heap, size_t waiting) {
    if (heap->options.fixed_heap != 0) {
        return "raise --heap";
    }
    if (!is_at_ceiling(heap) && waiting <= heap->ceiling) {
        return "the system refused more, short of --max-heap";
    }
    if (heap->ceiling < heap->options.max_heap) {
        return "address space ran out short of --max-heap; raise ulimit -v";
    }
    return "raise --max-heap";
}

void gc_explain_exhaustion(struct heap *heap, size_t waiting) {
    (void)snprintf(heap->failure, sizeof heap->failure,
                   "out of memory (heap size %" PRIu64 ", live data %" PRIu64
                   ", %zu more wanted); %s",
                   heap->totals.heap, heap->totals.live, waiting, remedy(heap, waiting));
}
