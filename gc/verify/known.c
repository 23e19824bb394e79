/* Where the objects are: those that the last pause kept, and those allocated since. */
#include "verify/verifier.h"

#include <search.h>

static void add_known(struct gc_known_objects *known, struct gc_known_object object) {
    gc_require_memory(array_try_push(known, object));
}

const struct gc_known_object *gc_first_kept_in(const struct gc_known_objects *kept,
                                               struct gc_run run) {
    size_t below = gc_count_up_to(kept->items, kept->count, sizeof *kept->items, run.start);
    for (size_t i = gc_max(below, 1) - 1; i < kept->count && kept->items[i].address < run.end;
         i++) {
        const struct gc_known_object *object = &kept->items[i];
        if (object->address + object->cells > run.start && !object->is_doubtful) {
            return object;
        }
    }
    return NULL;
}

/* Runs that overlap count as equal, so a search finds an overlap. A tree keeps that quick in
 * whatever order a free list hands out its holes. */
static int compare_runs(const void *left, const void *right) {
    const struct gc_run *a = left;
    const struct gc_run *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

const struct gc_run *gc_find_filled_run(const struct gc_verifier *verifier, struct gc_run run) {
    struct gc_run *const *node = tfind(&run, &verifier->filled_runs, compare_runs);
    return node == NULL ? NULL : *node;
}

void gc_note_filled_run(struct gc_verifier *verifier, struct gc_run used) {
    if (used.start == used.end) {
        return;
    }
    for (gc_cell *object = used.start; object < used.end; object += gc_cells_in(object)) {
        size_t cells = gc_cells_in(object);
        if (cells == 0 || cells > (size_t)(used.end - object)) {
            gc_fail(verifier, NULL, GC_CORRUPTION, "a new object is malformed",
                    "The program, not the collector: it must fill each object before it allocates "
                    "again, and a header must give the size that was allocated.",
                    "the header at %s says %zu cells, but only %td were allocated from there on",
                    gc_name_address(verifier, object).text, cells, used.end - object);
        }
        add_known(&verifier->fresh,
                  (struct gc_known_object){.address = object, .cells = cells, .origin = GC_NONE});
    }
    struct gc_run *run = malloc(sizeof *run);
    gc_require_memory(run != NULL);
    *run = used;
    gc_require_memory(tsearch(run, &verifier->filled_runs, compare_runs) != NULL);
}

static void check_survivors_apart(struct gc_verifier *verifier) {
    for (size_t i = 1; i < verifier->kept.count; i++) {
        const struct gc_known_object *low = &verifier->kept.items[i - 1];
        const struct gc_known_object *high = low + 1;
        if (low->address + low->cells > high->address) {
            gc_fail(verifier, &verifier->before.objects[high->origin].reached_by, GC_CORRUPTION,
                    "two objects were given the same cells",
                    "The free pointer must advance by gc_cells_in(object) for each object that is "
                    "given a new address.",
                    "%s, and %s", gc_name_move(verifier, low->origin).text,
                    gc_name_move(verifier, high->origin).text);
        }
    }
}

/* An object that the roots do not reach may yet be held from the C stack, or by a dead cycle. */
static bool may_be_retained(const struct gc_verifier *verifier,
                            const struct gc_snapshot_object *object) {
    return (verifier->profile.is_conservative || verifier->profile.counts_references) &&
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
    add_known(&verifier->kept, known);
}

void gc_forget_filled_runs(struct gc_verifier *verifier) {
    while (verifier->filled_runs != NULL) {
        struct gc_run *run = *(struct gc_run **)verifier->filled_runs;
        tdelete(run, &verifier->filled_runs, compare_runs);
        free(run);
    }
}

void gc_note_survivors(struct gc_verifier *verifier, bool all) {
    gc_forget_filled_runs(verifier);
    verifier->fresh.count = 0;
    verifier->kept.count = 0;
    /* A Cheney scan lays its copies out in the order of our own trace, which saves the sort. */
    const struct gc_snapshot *snapshot = &verifier->before;
    bool is_by_trace = !all && verifier->profile.copies && verifier->profile.is_plain;
    for (size_t i = 0; i < (is_by_trace ? snapshot->reached_count : snapshot->object_count); i++) {
        note_survivor(verifier, is_by_trace ? snapshot->reached[i] : i, all);
    }
    gc_sort_by_address(verifier->kept.items, verifier->kept.count, sizeof *verifier->kept.items);
    check_survivors_apart(verifier);
}

void gc_note_kept_garbage(struct gc_verifier *verifier, size_t object, gc_cell *address) {
    const struct gc_snapshot_object *dead = &verifier->before.objects[object];
    struct gc_run run = {address, address + dead->cells};
    if (!may_be_retained(verifier, dead) && gc_first_kept_in(&verifier->kept, run) == NULL) {
        add_known(&verifier->fresh,
                  (struct gc_known_object){address, dead->cells, object, .has_survived = true,
                                           .is_doubtful = true});
    }
}
