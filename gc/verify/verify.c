/* The verifier: a collector that wraps another, and holds it to the promises of collector.h.
 *
 * Around each pause and each resize it takes a snapshot, lets the real collector work, and
 * compares. It passes every call on unchanged, so the statistics are the same with it as without.
 */
#include "support/system.h"
#include "verify/verifier.h"

/* Up to this many objects, every step of an incremental collection is checked. */
enum { SMALL_HEAP_OBJECTS = 1024 };

static struct gc_verifier *enter(void *state, const char *hook) {
    struct gc_verifier *verifier = state;
    gc_add_signal_stack();
    gc_watched = verifier;
    verifier->stack_at_hook = (uintptr_t)__builtin_frame_address(0);
    verifier->hook = hook;
    return verifier;
}

static void leave(struct gc_verifier *verifier) {
    verifier->hook = NULL;
    verifier->phase = GC_BETWEEN_PAUSES;
    verifier->has_snapshot = false;
    gc_watched = NULL;
}

static void show(const struct gc_verifier *verifier, void (*callback)(void *context)) {
    if (callback != NULL) {
        callback(verifier->observer.context);
    }
}

/* Allocation */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct gc_verifier *verifier = enter(state, "take_run");
    *run = (struct gc_run){0};
    bool has_run = verifier->collector.take_run(verifier->state, cells, run);
    verifier->hook = NULL;
    if (has_run) {
        gc_check_run(verifier, *run, cells);
        verifier->steps_in_a_row = 0;
    }
    leave(verifier);
    return has_run;
}

static void return_run(void *state, struct gc_run used) {
    struct gc_verifier *verifier = enter(state, NULL);
    gc_note_filled_run(verifier, used);
    if (verifier->observer.filled != NULL) {
        verifier->observer.filled(verifier->observer.context, used);
    }
    verifier->hook = "return_run";
    verifier->collector.return_run(verifier->state, used);
    leave(verifier);
}

/* Pauses */

/* A check costs as much as the whole heap, so on a large one the steps must earn it. A snapshot can
 * be put off until the pause proves to be the last, provided that the collector moves nothing:
 * so it must be one that sweeps. */
static bool may_skip_step(const struct gc_verifier *verifier) {
    size_t objects = verifier->kept.count + verifier->fresh.count;
    return verifier->is_between_steps && !verifier->is_full && !verifier->profile.moves &&
           verifier->profile.sweeps && objects > SMALL_HEAP_OBJECTS &&
           verifier->unchecked_work < objects / 2;
}

static void check_before_pause(struct gc_verifier *verifier) {
    gc_layout_read(verifier);
    gc_snapshot_take(verifier);
    gc_check_remembered(verifier);
    if (verifier->is_between_steps) {
        gc_check_colours(verifier);
    }
    gc_lay_bait(verifier);
}

static void check_graph(struct gc_verifier *verifier, bool is_collection) {
    gc_layout_read(verifier);
    gc_compare_graphs(verifier);
    gc_note_survivors(verifier, !is_collection);
}

static void check_after_pause(struct gc_verifier *verifier) {
    bool is_step = verifier->report.kind == GC_STEP;
    gc_check_kind(verifier);
    check_graph(verifier, !is_step);
    if (is_step) {
        gc_check_colours(verifier);
    } else {
        gc_check_sliding(verifier);
        gc_check_counts(verifier);
    }
    show(verifier, verifier->observer.after_pause);
    if (!is_step) {
        gc_poison_dead_cells(verifier);
    }
    gc_allow_free_cells(verifier, false);
    verifier->unchecked_work = 0;
    verifier->is_between_steps = is_step;
    verifier->collections += !is_step;
}

/* Addresses that the verifier left on the C stack would keep objects for a conservative collector,
 * and so hide a pointer that it misses. */
__attribute__((noinline, no_sanitize_address)) static void wipe_unused_stack(void) {
    char unused[1 << 14];
    gc_wipe(unused, sizeof unused);
}

static bool run_pause(struct gc_verifier *verifier) {
    if (verifier->profile.is_conservative) {
        wipe_unused_stack();
    }
    verifier->phase = GC_IN_PAUSE;
    verifier->report = (struct gc_report){0};
    verifier->hook = "collect";
    bool is_done =
        verifier->collector.collect(verifier->state, verifier->is_full, &verifier->report);
    verifier->hook = NULL;
    verifier->has_bait = false;
    verifier->phase = GC_AFTER_PAUSE;
    return is_done;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct gc_verifier *verifier = enter(state, NULL);
    verifier->is_full = full;
    gc_allow_free_cells(verifier, true);
    if (!may_skip_step(verifier)) {
        check_before_pause(verifier);
    }
    show(verifier, verifier->observer.before_pause);
    bool is_done = run_pause(verifier);
    if (!verifier->has_snapshot && verifier->report.kind != GC_STEP) {
        gc_snapshot_take(verifier);
    }
    if (!verifier->has_snapshot) {
        verifier->unchecked_work += verifier->report.work;
        show(verifier, is_done ? verifier->observer.after_pause : NULL);
    } else if (is_done) {
        check_after_pause(verifier);
    } else {
        check_graph(verifier, true); /* it ran out of memory, but the heap must still be valid */
    }
    gc_check_progress(verifier);
    *report = verifier->report;
    leave(verifier);
    return is_done;
}

static size_t resize(void *state, size_t cells) {
    struct gc_verifier *verifier = enter(state, NULL);
    gc_allow_free_cells(verifier, true);
    gc_snapshot_take(verifier);
    verifier->phase = GC_IN_RESIZE;
    verifier->size_wanted = cells;
    verifier->hook = "resize";
    verifier->size = verifier->collector.resize(verifier->state, cells);
    verifier->phase = GC_AFTER_RESIZE;
    check_graph(verifier, false);
    gc_check_size(verifier);
    gc_allow_free_cells(verifier, false);
    leave(verifier);
    return verifier->size;
}

/* The rest are passed on, and only watched for a crash. */

static size_t size_needed(void *state, size_t cells) {
    struct gc_verifier *verifier = enter(state, "size_needed");
    size_t size = verifier->collector.size_needed(verifier->state, cells);
    leave(verifier);
    return size;
}

static size_t choose_size(void *state, const struct gc_sizing *sizing) {
    struct gc_verifier *verifier = enter(state, "choose_size");
    size_t size = verifier->collector.choose_size(verifier->state, sizing);
    leave(verifier);
    return size;
}

static void barrier(void *state, gc_cell *object, gc_word *slot, gc_word value) {
    struct gc_verifier *verifier = enter(state, "barrier");
    verifier->collector.barrier(verifier->state, object, slot, value);
    leave(verifier);
}

static uint64_t swept(void *state) {
    struct gc_verifier *verifier = enter(state, "swept");
    uint64_t cells = verifier->collector.swept(verifier->state);
    leave(verifier);
    return cells;
}

static _Thread_local struct gc_finding *last_heap;

void gc_draw_last_heap(struct gc_finding *finding) {
    last_heap = finding;
}

static void destroy(void *state) {
    struct gc_verifier *verifier = enter(state, NULL);
    gc_allow_free_cells(verifier, true);
    if (last_heap != NULL) {
        gc_layout_read(verifier);
        gc_snapshot_take(verifier);
        gc_draw_snapshot(verifier, last_heap, "heap at the end");
        last_heap = NULL;
    }
    show(verifier, verifier->observer.ended);
    verifier->hook = "destroy";
    verifier->collector.destroy(verifier->state);
    leave(verifier);
    gc_stop_catching_crashes();
    gc_forget_filled_runs(verifier);
    free(verifier->before.layout.regions);
    free(verifier->before.objects);
    free(verifier->before.words);
    free(verifier->before.targets);
    free(verifier->before.roots);
    free(verifier->before.reached);
    free(verifier->kept.items);
    free(verifier->fresh.items);
    free(verifier->layout.regions);
    free(verifier);
}

/* Only what a heap asks of its instance. */
static struct gc_collector wrapper_for(const struct gc_collector *inner) {
    return (struct gc_collector){
        .least_gamma = inner->least_gamma,
        .default_gamma = inner->default_gamma,
        .destroy = destroy,
        .take_run = take_run,
        .return_run = return_run,
        .collect = collect,
        .size_needed = size_needed,
        .resize = resize,
        .choose_size = inner->choose_size != NULL ? choose_size : NULL,
        .barrier = inner->barrier != NULL ? barrier : NULL,
        .swept = inner->swept != NULL ? swept : NULL,
    };
}

bool gc_add_verifier(struct gc_instance *instance, struct gc_host *host) {
    struct gc_verifier *verifier = malloc(sizeof *verifier);
    if (verifier == NULL) {
        return false;
    }
    *verifier = (struct gc_verifier){
        .wrapper = wrapper_for(instance->collector),
        .collector = *instance->collector,
        .state = instance->state,
        .profile = gc_profile_of(instance->collector),
        .host = host,
        .before = {.describer = &host->describer, .context = host->program.context}};
    verifier->copies = verifier->profile.copies;
    instance->collector = &verifier->wrapper;
    instance->state = verifier;
    gc_catch_crashes();
    return true;
}
