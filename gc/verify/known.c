/* Where the objects are: those that the last pause kept, and those allocated since. A run that the
 * collector hands out must overlap neither. */
#include "verify/report.h"

#include <search.h>

void gc_known_add(struct gc_known_objects *known, struct gc_known_object object) {
    if (known->count == known->capacity) {
        known->items =
            gc_verify_reserve(known->items, &known->capacity, known->count + 1, sizeof object);
    }
    known->items[known->count++] = object;
}

static int compare_objects(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const struct gc_known_object *)left)->address;
    uintptr_t b = (uintptr_t)((const struct gc_known_object *)right)->address;
    return (a > b) - (a < b);
}

void gc_known_sort(struct gc_known_objects *known) {
    for (size_t i = 1; i < known->count; i++) {
        if (known->items[i - 1].address > known->items[i].address) {
            qsort(known->items, known->count, sizeof *known->items, compare_objects);
            return;
        }
    }
}

/* Runs that overlap count as equal, so a search finds an overlap. */
static int compare_runs(const void *left, const void *right) {
    const struct gc_run *a = left;
    const struct gc_run *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

static const struct gc_run *find_filled_run(const struct gc_verifier *verifier, struct gc_run run) {
    struct gc_run *const *node = tfind(&run, &verifier->filled_runs, compare_runs);
    return node == NULL ? NULL : *node;
}

bool gc_was_filled(const struct gc_verifier *verifier, gc_cell *start, size_t cells) {
    return find_filled_run(verifier, (struct gc_run){start, start + cells}) != NULL;
}

static void note_objects(struct gc_verifier *verifier, struct gc_run used) {
    for (gc_cell *object = used.start; object < used.end; object += gc_cells_in(object)) {
        size_t cells = gc_cells_in(object);
        if (cells == 0 || cells > (size_t)(used.end - object)) {
            gc_fail(verifier,
                    (struct gc_finding){"a new object is malformed", NULL,
                                        "The program, not the collector: it must fill each object "
                                        "before it allocates again, and a header must give the "
                                        "size that was allocated."},
                    "the header at %s says %zu cells, but only %td were allocated from there on",
                    gc_name_address(verifier, object).text, cells, used.end - object);
        }
        gc_known_add(&verifier->fresh, (struct gc_known_object){
                                           .address = object, .cells = cells, .origin = GC_NONE});
    }
}

void gc_note_filled_run(struct gc_verifier *verifier, struct gc_run used) {
    if (used.start == used.end) {
        return;
    }
    note_objects(verifier, used);
    struct gc_run *run = malloc(sizeof *run);
    if (run == NULL) {
        gc_verify_out_of_memory();
    }
    *run = used;
    if (tsearch(run, &verifier->filled_runs, compare_runs) == NULL) {
        gc_verify_out_of_memory();
    }
}

static const struct gc_known_object *first_kept_in(const struct gc_known_objects *kept,
                                                   struct gc_run run) {
    size_t low = 0;
    size_t high = kept->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (kept->items[middle].address + kept->items[middle].cells <= run.start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < kept->count && kept->items[low].address < run.end; low++) {
        if (!kept->items[low].is_doubtful) {
            return &kept->items[low];
        }
    }
    return NULL;
}

static struct gc_phrase name_run(const struct gc_verifier *verifier, struct gc_run run) {
    ptrdiff_t cells = run.end - run.start;
    return gc_phrase("take_run handed out %td cell%s from %s", cells, cells == 1 ? "" : "s",
                     gc_name_address(verifier, run.start).text);
}

static const char *overlap_mistake(const struct gc_verifier *verifier, struct gc_run run,
                                   const struct gc_known_object *object) {
    if (gc_moves_objects(verifier)) {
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
    gc_fail(verifier,
            (struct gc_finding){"a live object was handed out as free",
                                victim->is_reachable ? &victim->reached_by : NULL,
                                overlap_mistake(verifier, run, object)},
            "%s, overlapping %s, a survivor of the last collection", name_run(verifier, run).text,
            gc_name_object(verifier, index).text);
}

/* A collector may map memory only when it first hands it out, so a miss earns a second look. */
static bool is_in_heap(struct gc_verifier *verifier, struct gc_run run) {
    if (!gc_layout_covers(&verifier->layout, run.start, gc_run_size(run))) {
        gc_allow_free_cells(verifier);
        gc_layout_read(verifier);
    }
    return gc_layout_covers(&verifier->layout, run.start, gc_run_size(run));
}

static void check_bounds(struct gc_verifier *verifier, struct gc_run run, size_t cells) {
    if (((uintptr_t)run.start | (uintptr_t)run.end) % sizeof(gc_cell) != 0) {
        gc_fail(verifier,
                (struct gc_finding){"a run is misaligned", NULL,
                                    "A size in bytes or words was used as a number of cells."},
                "take_run handed out %p to %p", (void *)run.start, (void *)run.end);
    }
    if (run.end < run.start || (size_t)(run.end - run.start) < cells) {
        gc_fail(verifier,
                (struct gc_finding){"a run is too short", NULL,
                                    "take_run must pass over a gap that is smaller than the "
                                    "request, and return false when no gap is large enough."},
                "%s, when asked for %zu", name_run(verifier, run).text, cells);
    }
    if (!is_in_heap(verifier, run)) {
        gc_fail(verifier,
                (struct gc_finding){"a run leaves the heap", NULL,
                                    "The sweep, or the allocation limit, overruns the end of the "
                                    "space. A run's `end` is one past its last cell, and the limit "
                                    "must follow every resize and flip."},
                "%s, and the last of them is %s", name_run(verifier, run).text,
                gc_name_address(verifier, run.end - 1).text);
    }
}

/* A crash here is the collector's doing; in the program it would be a mystery. */
static void probe(struct gc_verifier *verifier, gc_cell *cell) {
    volatile gc_word *word = &cell->word[0];
    verifier->is_probing = true;
    *word = GC_POISON;
    verifier->is_probing = false;
}

void gc_check_run(struct gc_verifier *verifier, struct gc_run run, size_t cells) {
    check_bounds(verifier, run, cells);
    const struct gc_known_object *object = first_kept_in(&verifier->kept, run);
    if (object != NULL) {
        fail_overlap(verifier, run, object);
    }
    const struct gc_run *filled = find_filled_run(verifier, run);
    if (filled != NULL) {
        gc_snapshot_take(verifier);
        gc_fail(verifier,
                (struct gc_finding){"cells were handed out twice", NULL,
                                    "The allocator forgot what it gave away. After return_run it "
                                    "must go on from used.end, and neither resize nor a step may "
                                    "rewind it: new objects have no marks to protect them."},
                "%s, but the %td cells from %s were filled since the last collection",
                name_run(verifier, run).text, filled->end - filled->start,
                gc_name_address(verifier, filled->start).text);
    }
    gc_allow_run(run);
    if (cells > 0) {
        probe(verifier, run.start);
        probe(verifier, run.start + cells - 1);
    }
}

static void check_survivors_apart(struct gc_verifier *verifier) {
    for (size_t i = 1; i < verifier->kept.count; i++) {
        const struct gc_known_object *low = &verifier->kept.items[i - 1];
        const struct gc_known_object *high = low + 1;
        if (low->address + low->cells > high->address) {
            gc_fail(verifier,
                    (struct gc_finding){"two objects were given the same cells",
                                        &verifier->before.objects[high->origin].reached_by,
                                        "The free pointer must advance by gc_cells_in(object) for "
                                        "each object that is given a new address."},
                    "%s is now at %s, and %s at %s", gc_name_object(verifier, low->origin).text,
                    gc_name_address(verifier, low->address).text,
                    gc_name_object(verifier, high->origin).text,
                    gc_name_address(verifier, high->address).text);
        }
    }
}

/* An object that the roots do not reach may yet be held from the C stack, or by a dead cycle. */
static bool may_be_retained(const struct gc_verifier *verifier,
                            const struct gc_snapshot_object *object) {
    return (verifier->collector.traits & (GC_CONSERVATIVE | GC_COUNTS_REFERENCES)) != 0 &&
           gc_layout_keeps(&verifier->layout, object->address, object->cells);
}

static void note_survivor(struct gc_verifier *verifier, size_t index, bool all) {
    const struct gc_snapshot_object *object = &verifier->before.objects[index];
    struct gc_known_object known = {
        .address = object->address, .cells = object->cells, .origin = index, .has_survived = true};
    if (all) {
        known.has_survived = object->has_survived;
        known.is_doubtful = object->is_doubtful;
    } else if (object->is_reachable) {
        known.address = object->new_address;
    } else if (may_be_retained(verifier, object)) {
        known.is_doubtful = true;
    } else {
        return;
    }
    gc_known_add(&verifier->kept, known);
}

static void forget_filled_runs(struct gc_verifier *verifier) {
    while (verifier->filled_runs != NULL) {
        struct gc_run *run = *(struct gc_run **)verifier->filled_runs;
        tdelete(run, &verifier->filled_runs, compare_runs);
        free(run);
    }
}

void gc_note_survivors(struct gc_verifier *verifier, bool all) {
    forget_filled_runs(verifier);
    verifier->fresh.count = 0;
    verifier->kept.count = 0;
    for (size_t i = 0; i < verifier->before.object_count; i++) {
        note_survivor(verifier, i, all);
    }
    gc_known_sort(&verifier->kept);
    check_survivors_apart(verifier);
}

void gc_known_free(struct gc_verifier *verifier) {
    forget_filled_runs(verifier);
    free(verifier->kept.items);
    free(verifier->fresh.items);
}
