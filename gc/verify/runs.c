/* A run that the collector hands out must lie in the heap, and overlap no known object. */
#include "verify/verifier.h"

static struct gc_phrase name_run(const struct gc_verifier *verifier, struct gc_run run) {
    ptrdiff_t cells = run.end - run.start;
    return gc_phrase("take_run handed out %td cell%s from %s", cells, cells == 1 ? "" : "s",
                     gc_name_address(verifier, run.start).text);
}

static const char *overlap_mistake(const struct gc_verifier *verifier, struct gc_run run,
                                   const struct gc_known_object *object) {
    if (verifier->profile.moves) {
        return "Allocation does not resume after the survivors. A collection must leave the "
               "allocation pointer just past the last object that it moved, in the space that now "
               "holds them.";
    }
    if (run.start < object->address) {
        return "The sweep overruns. The run starts at a free cell but does not stop at the next "
               "marked one: check the end of the loop that measures it.";
    }
    if (run.start > object->address) {
        return "The sweep steps into the middle of a live object. It must skip, or the marker must "
               "mark, all gc_cells_in(object) cells.";
    }
    return "A live cell was swept. The sweeper must skip marked cells, and a mark must stay until "
           "the sweep has passed it: check the test, and where marks are cleared.";
}

static _Noreturn void fail_overlap(struct gc_verifier *verifier, struct gc_run run,
                                   const struct gc_known_object *object) {
    gc_snapshot_take(verifier);
    size_t index = gc_snapshot_find(&verifier->before, object->address);
    const struct gc_snapshot_object *victim = &verifier->before.objects[index];
    gc_fail(verifier, victim->is_reachable ? &victim->reached_by : NULL, GC_CORRUPTION,
            "a live object was handed out as free", overlap_mistake(verifier, run, object),
            "%s, overlapping %s, a survivor of the last collection", name_run(verifier, run).text,
            gc_name_object(verifier, index).text);
}

static void check_bounds(struct gc_verifier *verifier, struct gc_run run, size_t cells) {
    if (((uintptr_t)run.start | (uintptr_t)run.end) % sizeof(gc_cell) != 0) {
        gc_fail(verifier, NULL, GC_CORRUPTION, "a run is misaligned",
                "A size in bytes or words was used as a number of cells.",
                "take_run handed out %p to %p", (void *)run.start, (void *)run.end);
    }
    if (run.end < run.start || gc_run_size(run) < cells) {
        gc_fail(verifier, NULL, GC_CORRUPTION, "a run is too short",
                "take_run must pass over a gap that is smaller than the request, and return false "
                "when no gap is large enough.",
                "%s, when asked for %zu", name_run(verifier, run).text, cells);
    }
    /* A collector may map memory only when it first hands it out, so a miss earns a second look. */
    if (!gc_layout_covers(&verifier->layout, run.start, gc_run_size(run))) {
        gc_allow_free_cells(verifier, true);
        gc_layout_read(verifier);
    }
    if (!gc_layout_covers(&verifier->layout, run.start, gc_run_size(run))) {
        gc_fail(verifier, NULL, GC_CORRUPTION, "a run leaves the heap",
                "The sweep, or the allocation limit, overruns the end of the space. A run's `end` "
                "is one past its last cell, and the limit must follow every resize and flip.",
                "%s, and the last of them is %s", name_run(verifier, run).text,
                gc_name_address(verifier, run.end - 1).text);
    }
}

void gc_check_run(struct gc_verifier *verifier, struct gc_run run, size_t cells) {
    check_bounds(verifier, run, cells);
    const struct gc_known_object *object = gc_first_kept_in(&verifier->kept, run);
    if (object != NULL) {
        fail_overlap(verifier, run, object);
    }
    const struct gc_run *filled = gc_find_filled_run(verifier, run);
    if (filled != NULL) {
        gc_snapshot_take(verifier);
        gc_fail(verifier, NULL, GC_CORRUPTION, "cells were handed out twice",
                "The allocator forgot what it gave away. After return_run it must go on from "
                "used.end, and neither resize nor a step may rewind it: new objects have no marks "
                "to protect them.",
                "%s, but the %td cells from %s were filled since the last collection",
                name_run(verifier, run).text, filled->end - filled->start,
                gc_name_address(verifier, filled->start).text);
    }
    gc_allow_run(run, true);
    /* A crash here is the collector's doing; in the program it would be a mystery. */
    if (cells > 0) {
        volatile gc_cell *start = run.start;
        start[0].word[0] = start[cells - 1].word[0] = GC_POISON;
    }
}
