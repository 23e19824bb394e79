/* Takes the snapshot: reads the layout, copies every known object, and traces the copy. */
#include "verify/verifier.h"

/* The regions that a collector says its heap has: sorted, checked for sense, and merged. */

static void add_region(void *visit, struct gc_run run, bool is_free, const char *space) {
    struct gc_layout *layout = visit;
    if (run.start == run.end) {
        return;
    }
    gc_reserve(layout->regions, layout->capacity, layout->count + 1);
    layout->regions[layout->count++] = (struct gc_region){run, is_free, space ? space : "heap"};
    layout->cells += gc_run_size(run);
    layout->kept_cells += is_free ? 0 : gc_run_size(run);
}

static void check_region(struct gc_verifier *verifier, size_t index) {
    const struct gc_region *region = &verifier->layout.regions[index];
    uintptr_t start = (uintptr_t)region->run.start;
    uintptr_t end = (uintptr_t)region->run.end;
    const char *fault = NULL;
    if (start == 0 || (start | end) % sizeof(gc_cell) != 0) {
        fault = "does not lie on cell boundaries";
    } else if (end < start) {
        fault = "ends before it starts";
    } else if (index > 0 && start < (uintptr_t)region[-1].run.end) {
        fault = "overlaps another region";
    }
    if (fault != NULL) {
        const char *mistake = gc_flip_mistake(verifier);
        verifier->layout.count = 0;
        gc_fail(verifier, NULL, GC_BREACH, "the regions make no sense",
                mistake != NULL ? mistake
                                : "An allocation pointer or a cursor lies outside its space, or "
                                  "off a cell's boundary: look at where it was last set.",
                "a %s region of %s, from %s to %s, %s", region->is_free ? "free" : "used",
                region->space, gc_name_address(verifier, region->run.start).text,
                gc_name_address(verifier, region->run.end).text, fault);
    }
}

static void merge_neighbours(struct gc_layout *layout) {
    size_t count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        struct gc_region next = layout->regions[i];
        struct gc_region *last = &layout->regions[count > 0 ? count - 1 : 0];
        if (count > 0 && last->run.end == next.run.start && last->is_free == next.is_free &&
            strcmp(last->space, next.space) == 0) {
            last->run.end = next.run.end;
        } else {
            layout->regions[count++] = next;
        }
    }
    layout->count = count;
}

void gc_layout_read(struct gc_verifier *verifier) {
    struct gc_layout *layout = &verifier->layout;
    layout->count = layout->cells = layout->kept_cells = 0;
    verifier->hook = "visit_regions";
    verifier->collector.visit_regions(verifier->state, add_region, layout);
    verifier->hook = NULL;
    gc_sort_by_address(layout->regions, layout->count, sizeof *layout->regions);
    for (size_t i = 0; i < layout->count; i++) {
        check_region(verifier, i);
    }
    merge_neighbours(layout);
}

/* Copying */

static void copy_layout(struct gc_layout *copy, const struct gc_layout *layout) {
    copy->count = copy->cells = copy->kept_cells = 0;
    for (size_t i = 0; i < layout->count; i++) {
        add_region(copy, layout->regions[i].run, layout->regions[i].is_free,
                   layout->regions[i].space);
    }
}

static void copy_object(struct gc_snapshot *snapshot, const struct gc_known_object *known) {
    size_t first_word = 2 * snapshot->cells;
    size_t end = first_word + 2 * known->cells;
    gc_reserve(snapshot->words, snapshot->word_capacity, end);
    gc_reserve(snapshot->targets, snapshot->target_capacity, end);
    const gc_word *words = gc_words(known->address);
    for (size_t i = 0; i < 2 * known->cells; i++) {
        snapshot->words[first_word + i] = words[i];
        snapshot->targets[first_word + i] = GC_NONE;
    }
    snapshot->objects[snapshot->object_count++] =
        (struct gc_snapshot_object){.address = known->address,
                                    .cells = known->cells,
                                    .first_word = first_word,
                                    .has_survived = known->has_survived,
                                    .is_doubtful = known->is_doubtful};
    snapshot->cells += known->cells;
    snapshot->old_cells += known->has_survived ? known->cells : 0;
}

/* Merges the kept objects with the fresh ones. */
static void copy_objects(struct gc_verifier *verifier) {
    const struct gc_known_objects *kept = &verifier->kept;
    const struct gc_known_objects *fresh = &verifier->fresh;
    gc_sort_by_address(fresh->items, fresh->count, sizeof *fresh->items);
    for (size_t k = 0, f = 0; k < kept->count || f < fresh->count;) {
        bool is_kept = f == fresh->count ||
                       (k < kept->count && kept->items[k].address < fresh->items[f].address);
        const struct gc_known_object *next = is_kept ? &kept->items[k++] : &fresh->items[f++];
        struct gc_run cells = {next->address, next->address + next->cells};
        if (!next->is_doubtful || gc_find_filled_run(verifier, cells) == NULL) {
            copy_object(&verifier->before, next);
        }
    }
}

static void add_root(struct gc_snapshot *snapshot, struct gc_snapshot_root root) {
    gc_reserve(snapshot->roots, snapshot->root_capacity, snapshot->root_count + 1);
    snapshot->roots[snapshot->root_count++] = root;
}

static void copy_root(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name) {
    if (gc_is_reference(*slot)) {
        add_root(visit, (struct gc_snapshot_root){kind, name, slot, *slot, GC_NONE, false});
    }
}

/* To a conservative collector, any word on the program's stack may be a pointer. */
static void copy_ambiguous_roots(struct gc_verifier *verifier) {
    struct gc_snapshot *snapshot = &verifier->before;
    struct gc_stack stack = gc_program_stack(&verifier->host->public);
    for (const gc_word *slot = stack.start; slot < stack.end; slot++) {
        size_t target = gc_snapshot_find(snapshot, gc_address(*slot));
        if (target != GC_NONE && !snapshot->objects[target].is_doubtful) {
            add_root(snapshot,
                     (struct gc_snapshot_root){GC_ROOT_STACK, NULL, slot, *slot, target, true});
        }
    }
}

/* Tracing */

static _Noreturn void fail_bad_word(struct gc_verifier *verifier, struct gc_slot slot,
                                    const char *fault) {
    gc_word word = gc_snapshot_word_at(&verifier->before, slot).value;
    gc_fail(verifier, &slot, GC_CORRUPTION, "the heap was already damaged",
            "Either the program kept a reference outside the roots while it allocated, or left a "
            "new object unfilled; or the collector wrote to a live object in take_run, return_run "
            "or its barrier.",
            "%s, %s", gc_name_word(verifier, word).text, fault);
}

/* An object mostly refers to its neighbours, so they are tried first. */
static size_t find_near(const struct gc_snapshot *snapshot, size_t near, const gc_cell *address) {
    enum { REACH = 2 };
    size_t start = near == GC_NONE || near < REACH ? 0 : near - REACH;
    for (size_t i = start; i <= start + 2 * REACH && i < snapshot->object_count; i++) {
        if (snapshot->objects[i].address == address) {
            return i;
        }
    }
    return gc_snapshot_find(snapshot, address);
}

static size_t resolve(struct gc_verifier *verifier, struct gc_slot slot, gc_word reference) {
    const struct gc_snapshot *snapshot = &verifier->before;
    size_t target = find_near(snapshot, slot.object, gc_address(reference));
    if (target == GC_NONE) {
        fail_bad_word(verifier, slot, "a pointer into dead space, where there is no object");
    }
    if (snapshot->objects[target].address != gc_address(reference)) {
        fail_bad_word(verifier, slot, "a pointer into the middle of an object");
    }
    if (reference != gc_snapshot_reference(snapshot, target)) {
        fail_bad_word(verifier, slot, "whose tag does not suit the object that is there");
    }
    return target;
}

static bool is_same_step(const struct gc_snapshot *snapshot, struct gc_slot a, struct gc_slot b) {
    if (b.object == GC_NONE || a.index != b.index ||
        gc_snapshot_is_pair(snapshot, a.object) != gc_snapshot_is_pair(snapshot, b.object)) {
        return false;
    }
    return gc_snapshot_is_pair(snapshot, a.object) || snapshot->describer->name_word == NULL ||
           strcmp(gc_name_slot(snapshot, a).text, gc_name_slot(snapshot, b).text) == 0;
}

static void reach(struct gc_snapshot *snapshot, struct gc_slot slot, size_t target) {
    struct gc_snapshot_object *object = &snapshot->objects[target];
    snapshot->cells_referred_to += object->cells;
    if (object->is_reachable) {
        return;
    }
    object->is_reachable = true;
    object->reached_by = slot;
    object->root = slot.index;
    if (slot.object != GC_NONE) {
        const struct gc_snapshot_object *holder = &snapshot->objects[slot.object];
        object->root = holder->root;
        object->depth = holder->depth + 1;
        object->stretch_start =
            is_same_step(snapshot, slot, holder->reached_by) ? holder->stretch_start : slot.object;
    }
    snapshot->reached[snapshot->reached_count++] = target;
    snapshot->reachable_cells += object->cells;
    snapshot->old_reachable_cells += object->has_survived ? object->cells : 0;
}

static void trace_object(struct gc_verifier *verifier, size_t index) {
    struct gc_snapshot *snapshot = &verifier->before;
    const struct gc_snapshot_object *object = &snapshot->objects[index];
    for (size_t i = 0; i < 2 * object->cells; i++) {
        gc_word word = snapshot->words[object->first_word + i];
        struct gc_slot slot = {index, i};
        if (gc_is_poison(word)) {
            fail_bad_word(verifier, slot, "which comes from a dead or unfilled cell");
        }
        if (gc_is_reference(word)) {
            size_t target = resolve(verifier, slot, word);
            snapshot->targets[object->first_word + i] = target;
            reach(snapshot, slot, target);
        }
    }
}

/* Follows the roots from `first` on. */
static void trace(struct gc_verifier *verifier, size_t first) {
    struct gc_snapshot *snapshot = &verifier->before;
    size_t next = snapshot->reached_count;
    for (size_t i = first; i < snapshot->root_count; i++) {
        struct gc_snapshot_root *root = &snapshot->roots[i];
        struct gc_slot slot = {GC_NONE, i};
        if (!root->is_ambiguous) {
            root->target = resolve(verifier, slot, root->value);
        }
        reach(snapshot, slot, root->target);
    }
    for (; next < snapshot->reached_count; next++) {
        trace_object(verifier, snapshot->reached[next]);
    }
}

static void empty(struct gc_snapshot *snapshot, size_t most_objects) {
    gc_reserve(snapshot->objects, snapshot->object_capacity, most_objects);
    gc_reserve(snapshot->reached, snapshot->reached_capacity, most_objects);
    snapshot->object_count = snapshot->root_count = snapshot->reached_count = 0;
    snapshot->cells = snapshot->reachable_cells = snapshot->cells_referred_to = 0;
    snapshot->old_cells = snapshot->old_reachable_cells = 0;
    snapshot->is_traced = false;
}

void gc_snapshot_take(struct gc_verifier *verifier) {
    struct gc_snapshot *snapshot = &verifier->before;
    empty(snapshot, verifier->kept.count + verifier->fresh.count);
    copy_layout(&snapshot->layout, &verifier->layout);
    verifier->has_snapshot = false;
    copy_objects(verifier);
    verifier->has_snapshot = true;
    const struct gc_program *program = &verifier->host->program;
    if (program->visit_roots != NULL) {
        program->visit_roots(program->context, GC_ALL_FRAMES, copy_root, snapshot);
    }
    trace(verifier, 0);
    /* These come second, so a path starts at a raw word only if nothing else keeps its object. */
    if (verifier->profile.is_conservative) {
        size_t exact_roots = snapshot->root_count;
        copy_ambiguous_roots(verifier);
        trace(verifier, exact_roots);
    }
    snapshot->is_traced = true;
}
