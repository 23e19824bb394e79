/* The slow path of allocation: take another run; failing that collect, resize, and try again. */
#include "heap.h"

/* Fewer free cells than this are too few to judge fragmentation by. */
enum { LEAST_STRANDED_CELLS = 4096 };

void gc_retire_run(struct heap *heap) {
    if (heap->run.start != NULL) {
        struct gc_run used = {heap->run.start, heap->host.public.cursor};
        assert(used.start <= used.end && used.end <= heap->host.public.limit);
        heap->totals.allocated += gc_run_size(used);
        heap->instance.collector->return_run(heap->instance.state, used);
        heap->run.start = heap->host.public.cursor = heap->host.public.limit = NULL;
    }
}

static bool take_run(struct heap *heap, size_t cells) {
    assert(heap->run.start == NULL);
    bool has_run = heap->instance.collector->take_run(heap->instance.state, cells, &heap->run);
    heap->host.public.cursor = heap->run.start = has_run ? heap->run.start : NULL;
    return has_run;
}

/* The free cells that a sweep has just passed over, if it could use less than a quarter of them.
 * Were they to count as free again, every few allocations might cost a whole collection. */
static size_t stranded_cells(const struct heap *heap, size_t waiting) {
    size_t swept = gc_swept_so_far(heap) - heap->at_collection.swept;
    size_t used = heap->totals.allocated - heap->at_collection.allocated + waiting;
    if (swept < heap->totals.live + 4 * used + LEAST_STRANDED_CELLS) {
        return 0;
    }
    return swept - heap->totals.live - used;
}

/* Applies the sizing rule only if there is no room for `cells`. True if the heap grew. */
static bool grow_if_full(struct heap *heap, size_t cells) {
    size_t before = heap->totals.heap;
    if (heap->instance.collector->size_needed(heap->instance.state, cells) > before) {
        gc_adjust_size(heap, cells, 0);
    }
    return heap->totals.heap > before;
}

enum outcome {
    GOT_RUN,
    STEPPED,    /* the collection is not over yet */
    TRY_HARDER, /* a full collection may free more */
    EXHAUSTED,
    FAILED /* the collector's own memory ran out */
};

static enum outcome pause_for_run(struct heap *heap, size_t cells, bool full) {
    size_t stranded = full ? 0 : stranded_cells(heap, cells);
    struct pause pause;
    if (!gc_run_pause(heap, full, &pause)) {
        return FAILED;
    }
    bool is_step = pause.report.kind == GC_STEP;
    bool has_room = is_step || gc_adjust_size(heap, cells, stranded);
    gc_end_pause(heap, &pause);
    if (has_room && take_run(heap, cells)) {
        return GOT_RUN;
    }
    if (is_step) {
        return STEPPED;
    }
    if (has_room && grow_if_full(heap, cells) && take_run(heap, cells)) {
        return GOT_RUN; /* it took a sweep to learn that no hole fits */
    }
    return !full && gc_defers_garbage(heap->profile, pause.report.kind, full) ? TRY_HARDER
                                                                              : EXHAUSTED;
}

static bool collect_for_run(struct heap *heap, size_t cells) {
    enum outcome outcome = STEPPED;
    while (outcome == STEPPED) {
        outcome = pause_for_run(heap, cells, gc_sizing_needs_major(heap));
    }
    if (outcome == TRY_HARDER) {
        outcome = pause_for_run(heap, cells, true);
    }
    if (outcome == EXHAUSTED) {
        gc_explain_exhaustion(heap, cells);
    }
    return outcome == GOT_RUN;
}

/* A forced collection leaves the heap's size alone, unless it finds the heap full. */
static bool force_pause(struct heap *heap, size_t cells) {
    struct pause pause;
    if (!gc_run_pause(heap, false, &pause)) {
        return false;
    }
    if (pause.report.kind != GC_STEP) {
        grow_if_full(heap, cells);
    }
    gc_end_pause(heap, &pause);
    return true;
}

static bool stress_is_due(struct heap *heap) {
    if (heap->options.stress == 0 || --heap->until_stress > 0) {
        return false;
    }
    heap->until_stress = heap->options.stress;
    return true;
}

static bool find_run(struct heap *heap, size_t cells) {
    if (cells > heap->ceiling) {
        gc_explain_exhaustion(heap, cells);
        return false;
    }
    if (stress_is_due(heap)) {
        return force_pause(heap, cells) && (take_run(heap, cells) || collect_for_run(heap, cells));
    }
    bool may_go_on = heap->totals.allocated < heap->early_collection_at;
    return (may_go_on && take_run(heap, cells)) || collect_for_run(heap, cells);
}

/* How much of a new run the program may use before it comes back. Under stress that is only what it
 * asked for, so that the next allocation is counted too. */
static size_t usable_cells(const struct heap *heap, size_t cells) {
    if (heap->options.stress != 0) {
        return cells;
    }
    size_t allowed = gc_max(cells, heap->early_collection_at - heap->totals.allocated);
    return gc_min(gc_run_size(heap->run), allowed);
}

gc_cell *gc_allocate_slowly(struct gc_heap *heap, size_t cells) {
    struct heap *self = private_heap(heap);
    gc_retire_run(self);
    if (!find_run(self, cells)) {
        return NULL;
    }
    heap->cursor += cells;
    heap->limit = self->run.start + usable_cells(self, cells);
    return self->run.start;
}

bool gc_collect(struct gc_heap *heap) {
    struct heap *self = private_heap(heap);
    struct pause pause;
    gc_retire_run(self);
    if (!gc_run_pause(self, true, &pause)) {
        return false;
    }
    gc_adjust_size(self, 0, 0);
    gc_end_pause(self, &pause);
    return true;
}

bool gc_pause(struct gc_heap *heap) {
    gc_retire_run(private_heap(heap));
    return force_pause(private_heap(heap), 1);
}

void gc_barrier(struct gc_heap *heap, gc_cell *object, gc_word *slot, gc_word value) {
    const struct gc_instance *instance = &private_heap(heap)->instance;
    if (instance->collector->barrier != NULL) {
        instance->collector->barrier(instance->state, object, slot, value);
    }
}
