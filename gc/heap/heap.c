/* Making a heap, and ending one. */
#include "heap.h"

#include "record/record.h"
#include "support/system.h"

#include <sys/resource.h>

/* Under a limit on address space, the heap must not take it all. This holds back about a third of
 * what is left, for malloc, while the collector reserves its share. */
static struct gc_space hold_back_address_space(void) {
    struct gc_space held = {0};
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return held;
    }
    size_t left = limit.rlim_cur / sizeof(gc_cell);
    while (left > 0 && !gc_space_create(&held, left)) {
        left = left * 7 / 8;
    }
    gc_space_destroy(&held);
    gc_space_create(&held, left / 3);
    return held;
}

/* Lowers the ceiling until the system grants the reservation. */
static void *create_below_ceiling(struct heap *heap) {
    struct gc_space held = hold_back_address_space();
    void *state = NULL;
    for (size_t cells = heap->options.max_heap; state == NULL && cells > 0; cells = cells / 4 * 3) {
        heap->ceiling = cells;
        state = heap->options.collector->create(&heap->host.public, cells);
    }
    gc_space_destroy(&held);
    return state;
}

/* The ceiling is even, so that a collector with two semispaces can round up. */
static void *create_fixed(struct heap *heap) {
    size_t cells = heap->options.fixed_heap;
    heap->ceiling = cells < SIZE_MAX ? cells + cells % 2 : cells;
    return heap->options.collector->create(&heap->host.public, heap->ceiling);
}

static void write_snapshot(void *output, json_t *record) {
    gc_write_json(output, record);
    gc_flush_output(output); /* so that a run which later crashes can still be watched */
}

static bool start_collector(struct heap *heap) {
    const struct gc_options *options = &heap->options;
    bool is_fixed = options->fixed_heap != 0;
    heap->instance.collector = options->collector;
    heap->instance.state = is_fixed ? create_fixed(heap) : create_below_ceiling(heap);
    if (heap->instance.state == NULL) {
        return false;
    }
    if (heap->host.extras.state == NULL) {
        heap->host.extras.state = heap->instance.state;
    }
    if (options->verify && !gc_add_verifier(&heap->instance, &heap->host)) {
        return false;
    }
    if (options->snapshots != NULL &&
        !gc_add_recorder(heap->instance.state, write_snapshot, &heap->snapshots)) {
        return false;
    }
    size_t cells = is_fixed ? options->fixed_heap : options->growth_unit;
    gc_set_size(heap, cells);
    return heap->totals.heap >= cells || heap->totals.heap + 1 >= heap->ceiling;
}

static void stop_collector(struct heap *heap) {
    if (heap->instance.state != NULL) {
        heap->instance.collector->destroy(heap->instance.state);
    }
}

static void refuse_memory(const struct gc_options *options, struct gc_error *error) {
    bool is_fixed = options->fixed_heap != 0;
    gc_refuse(error, false, "out of memory: the %s collector cannot make a heap of %zu cells (%s)",
              options->collector->name, is_fixed ? options->fixed_heap : options->growth_unit,
              is_fixed ? "--heap" : "--growth-unit");
}

struct gc_heap *gc_heap_create(const struct gc_options *options, const struct gc_program *program,
                               struct gc_error *error) {
    struct gc_options settled = options != NULL ? *options : (struct gc_options){0};
    if (!gc_settle_options(&settled, error)) {
        return NULL;
    }
    struct heap *heap = malloc(sizeof *heap);
    if (heap == NULL) {
        refuse_memory(&settled, error);
        return NULL;
    }
    *heap = (struct heap){
        .host.program = program != NULL ? *program : (struct gc_program){0},
        .host.is_recorded = settled.snapshots != NULL,
        .options = settled,
        .profile = gc_profile_of(settled.collector),
        .until_stress = settled.stress,
        .early_collection_at = GC_NEVER,
        .created_ns = gc_now_ns(),
        .stats.file = settled.stats,
        .log.file = settled.log,
        .snapshots.file = settled.snapshots,
    };
    if (!start_collector(heap)) {
        stop_collector(heap);
        free(heap);
        refuse_memory(&settled, error);
        return NULL;
    }
    gc_log_options(heap);
    return &heap->host.public;
}

bool gc_heap_destroy(struct gc_heap *heap) {
    if (heap == NULL) {
        return true;
    }
    struct heap *self = private_heap(heap);
    gc_retire_run(self);
    gc_print_totals(self);
    gc_log_totals(self, gc_totals(heap));
    stop_collector(self); /* the recorder may write a last snapshot */
    if (self->options.verify) {
        gc_send_finding(
            &(struct gc_finding){GC_HEAP_ENDED, .found = gc_phrase("%s", self->failure)});
    }
    bool all_written = !(self->stats.has_lost || self->log.has_lost || self->snapshots.has_lost);
    free(self);
    return all_written;
}

void gc_set_describer(struct gc_heap *heap, const struct gc_describer *describer) {
    private_heap(heap)->host.describer = *describer;
}

size_t gc_ceiling(const struct gc_heap *heap) {
    return ((const struct heap *)heap)->ceiling;
}

const char *gc_failure(const struct gc_heap *heap) {
    return ((const struct heap *)heap)->failure;
}

struct gc_totals gc_totals(const struct gc_heap *heap) {
    const struct heap *self = (const struct heap *)heap;
    struct gc_totals totals = self->totals;
    totals.allocated += (size_t)(heap->cursor - self->run.start);
    totals.swept = gc_swept_so_far(self);
    return totals;
}
