/* One pause: timing it, and adding it to the totals. */
#include "heap.h"

#include "support/system.h"

uint64_t gc_swept_so_far(const struct heap *heap) {
    const struct gc_collector *collector = heap->instance.collector;
    return collector->swept != NULL ? collector->swept(heap->instance.state) : 0;
}

/* Earlier calls leave addresses in the C stack, where the collector's frames are about to go. In a
 * frame's unset words, a conservative collector would find them again at every collection. */
__attribute__((noinline, no_sanitize_address)) static void wipe_stack_below(void) {
    char frames[1024];
    gc_wipe(frames, sizeof frames);
}

/* A conservative collector looks at every word of the stack, and not just at the roots there. */
static size_t roots_seen(const struct heap *heap) {
    const struct gc_host *host = &heap->host;
    if (heap->profile.is_conservative) {
        return host->roots - host->stack_roots + gc_stack_slots(host);
    }
    return host->roots;
}

/* This clock costs a system call, so it is read only for the log. */
static uint64_t logged_cpu_ns(const struct heap *heap) {
    return heap->options.log != NULL ? gc_thread_cpu_ns() : 0;
}

bool gc_run_pause(struct heap *heap, bool full, struct pause *pause) {
    assert(heap->run.start == NULL);
    struct gc_totals *totals = &heap->totals;
    *pause = (struct pause){.heap = totals->heap, .start_cpu_ns = logged_cpu_ns(heap)};
    pause->start_ns = gc_now_ns() - heap->created_ns;
    heap->host.roots_are_fresh = false;
    heap->host.reason = "out of memory: the system refused the collector room to work";
    heap->early_collection_at = GC_NEVER;
    wipe_stack_below();
    if (!heap->instance.collector->collect(heap->instance.state, full, &pause->report)) {
        (void)snprintf(heap->failure, sizeof heap->failure, "%s", heap->host.reason);
        return false;
    }
    pause->roots = heap->host.roots_are_fresh ? roots_seen(heap) : 0;
    pause->swept = gc_swept_so_far(heap) - totals->swept;
    totals->swept += pause->swept;
    totals->work += pause->report.work;
    if (pause->report.kind != GC_STEP) {
        totals->collections++;
        totals->live = pause->report.live;
        totals->peak_live = gc_max(totals->peak_live, totals->live);
        heap->at_collection = *totals;
    }
    if (pause->report.kind == GC_MAJOR) {
        heap->at_major = *totals;
    }
    return true;
}

void gc_end_pause(struct heap *heap, struct pause *pause) {
    pause->pause_ns = gc_now_ns() - heap->created_ns - pause->start_ns;
    /* The bound leaves out the cost of reading the dearer clock. */
    pause->cpu_ns = gc_min(logged_cpu_ns(heap) - pause->start_cpu_ns, pause->pause_ns);
    heap->totals.pause_ns += pause->pause_ns;
    heap->totals.max_pause_ns = gc_max(heap->totals.max_pause_ns, pause->pause_ns);
    gc_log_pause(heap, pause);
    if (pause->report.kind != GC_STEP) {
        gc_print_collection(heap, pause);
    }
}
