/* Walks the heap after a pause in step with the snapshot, to see that the same graph is there.
 * Where a slot no longer leads to its object, it works out what the collector probably did.
 *
 * The evidence is what the slot holds now, what lies where it points, what lies where the object
 * was, and whether a copy of the object can be found anywhere else.
 */
#include "verify/verifier.h"

struct evidence {
    struct gc_verifier *verifier;
    const struct gc_snapshot *snapshot;
    struct gc_profile profile;
    struct gc_slot slot;
    size_t target;
    const struct gc_snapshot_object *object;
    gc_word was, now;
    const gc_cell *address;       /* where the slot points now */
    struct gc_phrase name, place; /* of the object, and of that address */
};

/* What the contract needs of the textbook's copier, which breaks it as it stands. */
#define ADVICE_ON_GROWTH                                                                           \
    "To grow without copying again, reserve each space at its greatest size in create, with "      \
    "gc_space_create or mmap, and have resize move only its end (gc_space_resize). Or add a new "  \
    "chunk to allocate from, and let the next collection copy into a larger to-space."

static const char wrong_address[] = "a pointer has the wrong new address";

static bool is_intact_at(const struct evidence *e, const gc_cell *address) {
    return gc_layout_covers(&e->verifier->layout, address, e->object->cells) &&
           gc_first_difference(e->snapshot, e->target, address) == GC_NONE;
}

/* Where the object went, if not to where it was or where the slot points. A pair of two references
 * has nothing to be recognised by. */
static const gc_cell *find_copy(const struct evidence *e) {
    const struct gc_layout *layout = &e->verifier->layout;
    const gc_word *words = gc_snapshot_words(e->snapshot, e->target);
    bool is_recognisable = !gc_is_reference(words[0]) || !gc_is_reference(words[1]);
    if (gc_layout_covers(layout, e->object->address, 1) && gc_is_forwarded(e->object->address)) {
        const gc_cell *copy = gc_forwarding_address(e->object->address);
        return copy == e->address ? NULL : copy;
    }
    for (size_t i = 0; i < layout->count && is_recognisable && e->profile.moves; i++) {
        const struct gc_region *region = &layout->regions[i];
        for (gc_cell *cell = region->run.start; !region->is_free && cell < region->run.end;
             cell++) {
            if (cell != e->object->address && cell != e->address && is_intact_at(e, cell)) {
                return cell;
            }
        }
    }
    return NULL;
}

static const char *tail_mistake(const struct evidence *e) {
    if (e->profile.slides) {
        return "The tail of a large object was lost. Each survivor takes up gc_cells_in(object) "
               "cells: advance the next new address by that size, and move as many. If addresses "
               "come from counting marks, mark every cell.";
    }
    return e->profile.moves
               ? "The tail of a large object was lost. Copy all gc_cells_in(object) cells, and "
                 "advance the free pointer by as many. Read that size before the header is "
                 "overwritten by the forwarding word: afterwards it reads as one cell."
               : "Only the start of a large object is marked. Mark, or have the sweep skip, all "
                 "gc_cells_in(object) cells.";
}

/* The findings */

static _Noreturn void fail_not_a_reference(const struct evidence *e) {
    const char *mistake = NULL;
    if (gc_layout_covers(&e->verifier->layout, e->address, 1)) {
        mistake = "The tag was lost or changed. An updated reference is the new address plus the "
                  "old reference's tag, which is reference & GC_TAG_MASK.";
    } else if (e->slot.object != GC_NONE && e->slot.index >= 2 && e->profile.moves) {
        mistake = tail_mistake(e);
    } else if (e->slot.object != GC_NONE) {
        mistake = "Something was written over this word of a live object, or it was never copied.";
    }
    gc_fail(e->verifier, &e->slot, GC_CORRUPTION, "a reference was destroyed", mistake,
            "%s, in place of a reference to %s", gc_name_word(e->verifier, e->now).text,
            e->name.text);
}

static _Noreturn void fail_not_updated(const struct evidence *e, const gc_cell *copy) {
    struct gc_phrase mistake =
        e->profile.slides ? gc_why_skipped(e->verifier, e->slot, true)
                          : gc_phrase("The slot was not updated. Store the new reference back "
                                      "through the pointer to the slot, both when the object is "
                                      "copied and when it had been forwarded already.");
    gc_fail(e->verifier, &e->slot, GC_CORRUPTION, "a pointer was not updated", mistake.text,
            "%s moved to %s, but this slot still points to %s", e->name.text,
            gc_name_address(e->verifier, copy).text, e->place.text);
}

static _Noreturn void fail_disagreement(struct evidence *e) {
    const gc_cell *first = e->object->new_address;
    if (e->now == e->was) {
        fail_not_updated(e, first);
    }
    if (first == e->object->address && !e->profile.slides) {
        e->slot = e->object->reached_by;
        e->place = gc_name_address(e->verifier, first);
        fail_not_updated(e, e->address);
    }
    bool is_copy = !e->profile.slides && gc_layout_keeps(&e->verifier->layout, e->address, 1);
    gc_fail(e->verifier, &e->slot, GC_CORRUPTION,
            is_copy ? "a shared object was copied twice" : wrong_address,
            is_copy ? "Before copying an object, test whether it is forwarded already, and if so "
                      "reuse its copy; after copying it, leave a forwarding word in the original."
                    : "Two references to one object were given different addresses. Find the "
                      "address in the same way for both, and update each slot exactly once.",
            "this slot points to %s, but another reference to %s now points to %s", e->place.text,
            e->name.text, gc_name_address(e->verifier, first).text);
}

/* Asks the allocator for all that it has. The process is about to end, so this does no harm. */
static bool is_handed_out(const struct evidence *e) {
    const struct gc_verifier *verifier = e->verifier;
    struct gc_run run = {0};
    for (size_t runs = verifier->layout.cells;
         runs > 0 && verifier->collector.take_run(verifier->state, 1, &run); runs--) {
        if (run.start <= e->address && e->address < run.end) {
            return true;
        }
        verifier->collector.return_run(verifier->state, run);
    }
    return false;
}

static const char *resize_mistake(const struct evidence *e) {
    if (!e->profile.moves && is_intact_at(e, e->address)) {
        return "resize lost the marks. The object is still there, but counts as free: when the "
               "table of marks grows, it must keep its old contents, and clear only the new part.";
    }
    return e->verifier->copies
               ? "resize must leave every object where it is: it may not reallocate a space, reset "
                 "the free pointer, or shrink below the last object. " ADVICE_ON_GROWTH
               : "resize must leave every object where it is: it may not reallocate the space, "
                 "reset the free pointer, or shrink below the last object.";
}

static struct gc_phrase loss_mistake(const struct evidence *e) {
    const struct gc_verifier *verifier = e->verifier;
    bool is_counted = verifier->report.live == e->snapshot->reachable_cells;
    if (verifier->phase == GC_AFTER_RESIZE) {
        return gc_phrase("%s", resize_mistake(e));
    }
    if (e->profile.moves && !gc_layout_keeps(&e->snapshot->layout, e->object->address, 1)) {
        return gc_phrase("Its cells counted as free even before the collection. return_run must "
                         "record that the cells up to used.end now hold objects.");
    }
    if (!is_counted || e->profile.moves || verifier->is_between_steps) {
        return gc_why_skipped(verifier, e->slot, false);
    }
    return gc_phrase(
        is_handed_out(e)
            ? "A live cell was swept. The live count is right, so the object was reached: its mark "
              "was not set, was set on another cell, or was cleared after marking."
            : "The object is marked, and take_run passes over it, but visit_regions ignores the "
              "marks. It must show every survivor as in use, also those past the allocation "
              "pointer.");
}

static _Noreturn void fail_lost(const struct evidence *e) {
    const struct gc_region *region = gc_layout_find(&e->verifier->layout, e->address);
    const char *fate = "whose cells now hold something else";
    if (region == NULL || region->is_free) {
        fate = region == NULL ? "which is no longer in the heap" : "which is now in free space";
    }
    struct gc_phrase found =
        e->now == e->was
            ? gc_phrase("a pointer into dead space: it still points to %s, %s", e->name.text, fate)
            : gc_phrase("%s was not kept, and this slot points to %s", e->name.text, e->place.text);
    gc_fail(e->verifier, &e->slot, GC_CORRUPTION, "a live object was lost", loss_mistake(e).text,
            "%s", found.text);
}

static const char *change_mistake(const struct evidence *e, size_t index, gc_word word) {
    if (e->verifier->phase == GC_AFTER_RESIZE) {
        return "resize must keep the contents of the heap. Was a space mapped afresh, cleared, or "
               "given back to the system with objects still in it?";
    }
    if ((word & GC_TAG_MASK) == GC_FORWARD_TAG && index == 0 && !e->profile.slides) {
        return e->address != e->object->address
                   ? "The copy holds a forwarding word. Copy the object first and forward the "
                     "original afterwards, and never forward a slot twice."
                   : "A forwarding word was left in a space that is still in use. Were the spaces "
                     "flipped, and was the slot updated?";
    }
    if (!e->profile.moves) {
        return "The collector wrote into a live object. A mark kept in the object must be gone by "
               "the end of the pause, and a free-list link belongs only in a dead cell.";
    }
    if (gc_layout_covers(&e->verifier->layout, gc_address(word), 1) && word % 4 == 0) {
        return "A word that is no reference was updated as if it were one. Test gc_is_reference.";
    }
    if (index >= 2) {
        return tail_mistake(e);
    }
    if (e->profile.slides && index == 0 && e->address != e->object->address) {
        return "The reference is right, but the object was never moved to its new address, or was "
               "overwritten. Move every survivor, and no dead object, in address order, and read "
               "its size before it moves: the move may overwrite its header.";
    }
    return "The object was not copied whole to its new address. Its size is gc_cells_in(object) "
           "cells, each of two words or sizeof(gc_cell) bytes, and nothing else may be put there.";
}

static _Noreturn void fail_changed(const struct evidence *e) {
    struct gc_slot slot = {e->target, gc_first_difference(e->snapshot, e->target, e->address)};
    gc_word word = ((const gc_word *)e->address)[slot.index];
    gc_fail(e->verifier, &slot, GC_CORRUPTION, "a live object was changed",
            change_mistake(e, slot.index, word), "%s, where there was %s; %s is now at %s",
            gc_name_word(e->verifier, word).text,
            gc_name_word(e->verifier, gc_snapshot_word_at(e->snapshot, slot).value).text,
            e->name.text, e->place.text);
}

static _Noreturn void fail_in_free_space(const struct evidence *e) {
    gc_fail(
        e->verifier, &e->slot, GC_CORRUPTION, "a survivor lies in free space",
        e->profile.slides
            ? "The object has the right new address, but the allocation pointer ends up below its "
              "end. That must be just past the last survivor: advance it by each one's size."
            : "The object was moved, but its new cells do not count as used. Advance the free "
              "pointer past each copy, flip the spaces, and leave the allocation pointer after the "
              "last survivor.",
        "%s was moved to %s, which counts as free", e->name.text, e->place.text);
}

/* A slider's survivors have only one right place, so that shows which pass went wrong. */
static _Noreturn void diagnose_sliding(const struct evidence *e) {
    const gc_cell *right = gc_slid_address(e->verifier, e->target);
    bool has_moved = e->address != e->object->address;
    bool is_uncounted = e->verifier->report.live < e->snapshot->reachable_cells;
    if (e->address == right && is_intact_at(e, right) && has_moved) {
        fail_in_free_space(e);
    }
    if (e->address == right && (has_moved || !is_uncounted) &&
        gc_layout_keeps(&e->verifier->layout, right, e->object->cells)) {
        fail_changed(e);
    }
    if (e->address == right || is_uncounted) {
        fail_lost(e);
    }
    if (!has_moved && is_intact_at(e, right)) {
        fail_not_updated(e, right);
    }
    gc_fail(e->verifier, &e->slot, GC_CORRUPTION, wrong_address,
            gc_sliding_mistake(e->verifier, e->target, e->address),
            "this slot points to %s, but %s should have slid to %s, %s", e->place.text,
            e->name.text, gc_name_address(e->verifier, right).text,
            is_intact_at(e, right) ? "where it now lies" : "and is not there");
}

/* True if the slot points to the start of its object, whatever has happened to the rest. */
static bool starts_right(const struct evidence *e) {
    const gc_word *words = gc_snapshot_words(e->snapshot, e->target);
    return gc_layout_keeps(&e->verifier->layout, e->address, 1) && e->object->cells > 1 &&
           e->address->word[0] == words[0] &&
           (gc_is_reference(words[1]) || e->address->word[1] == words[1]);
}

static _Noreturn void diagnose(struct evidence *e) {
    bool is_kept = gc_layout_keeps(&e->verifier->layout, e->address, e->object->cells);
    if ((e->now & GC_TAG_MASK) != (e->was & GC_TAG_MASK)) {
        fail_not_a_reference(e);
    }
    if (e->object->new_address != NULL) {
        fail_disagreement(e);
    }
    if (starts_right(e) && is_kept) {
        fail_changed(e);
    }
    if (starts_right(e)) {
        gc_fail(e->verifier, &e->slot, GC_CORRUPTION, "the tail of an object was lost",
                tail_mistake(e), "%s now starts at %s, but its last cell, %s, counts as free",
                e->name.text, e->place.text,
                gc_name_address(e->verifier, e->address + e->object->cells - 1).text);
    }
    if (gc_must_leave_no_gaps(e->verifier)) {
        diagnose_sliding(e);
    }
    const gc_cell *copy = find_copy(e);
    if (is_kept && copy == NULL) {
        fail_changed(e);
    }
    if (e->now == e->was && copy != NULL) {
        fail_not_updated(e, copy);
    }
    if (e->now == e->was) {
        fail_lost(e);
    }
    if (is_intact_at(e, e->address)) {
        fail_in_free_space(e);
    }
    copy = copy == NULL && is_intact_at(e, e->object->address) ? e->object->address : copy;
    gc_fail(
        e->verifier, &e->slot, GC_CORRUPTION, wrong_address,
        "The address given to references is not where the object was put. It must be the start of "
        "the copy, as it was before the free pointer advanced; and update each slot exactly once.",
        "this slot points to %s, but what was %s is at %s", e->place.text, e->name.text,
        copy != NULL ? gc_name_address(e->verifier, copy).text : "no address of the heap");
}

/* A wrong address can pass for right until the words there are looked at. Then it is the slot that
 * led to the holder that is at fault. */
static _Noreturn void diagnose_slot(struct gc_verifier *verifier, struct gc_slot slot) {
    struct gc_snapshot *snapshot = &verifier->before;
    if (slot.object != GC_NONE && gc_must_leave_no_gaps(verifier) &&
        verifier->report.live == snapshot->reachable_cells &&
        snapshot->objects[slot.object].new_address != gc_slid_address(verifier, slot.object)) {
        snapshot->objects[slot.object].new_address = NULL;
        slot = snapshot->objects[slot.object].reached_by;
    }
    struct gc_snapshot_word was = gc_snapshot_word_at(snapshot, slot);
    struct evidence e = {.verifier = verifier,
                         .snapshot = snapshot,
                         .profile = verifier->profile,
                         .slot = slot,
                         .target = was.target,
                         .object = &snapshot->objects[was.target],
                         .was = was.value,
                         .now = gc_slot_now(snapshot, slot),
                         .name = gc_name_object(verifier, was.target)};
    bool is_ambiguous = slot.object == GC_NONE && snapshot->roots[slot.index].is_ambiguous;
    e.address = is_ambiguous ? e.object->address : gc_address(e.now);
    e.place = gc_name_address(verifier, e.address);
    diagnose(&e);
}

/* The first reference to an object says where it now is, and what is there must look like it. Every
 * later reference must agree. An address is read only if it lies in a region that is not free. */
static void compare_slot(struct gc_verifier *verifier, struct gc_slot slot, bool is_ambiguous) {
    struct gc_snapshot *snapshot = &verifier->before;
    struct gc_snapshot_word was = gc_snapshot_word_at(snapshot, slot);
    if (was.target == GC_NONE) {
        return;
    }
    struct gc_snapshot_object *object = &snapshot->objects[was.target];
    gc_word now = gc_slot_now(snapshot, slot);
    gc_cell *address = is_ambiguous ? object->address : gc_address(now);
    bool is_there = object->new_address != NULL ? object->new_address == address
                                                : gc_is_kept_at(verifier, was.target, address);
    if ((now & GC_TAG_MASK) != (was.value & GC_TAG_MASK) || !is_there) {
        diagnose_slot(verifier, slot);
    }
    object->new_address = address;
    bool may_move = verifier->phase == GC_AFTER_PAUSE && verifier->report.kind != GC_STEP &&
                    !verifier->profile.is_conservative;
    if (address != object->address && !may_move) {
        gc_fail(verifier, &slot, GC_BREACH, "an object moved when none may",
                verifier->phase == GC_AFTER_RESIZE
                    ? "resize may move no object. " ADVICE_ON_GROWTH
                    : "Objects may move only in a major or minor collection, and never under a "
                      "conservative collector.",
                "%s", gc_name_move(verifier, was.target).text);
    }
    if (address != object->address && !verifier->copies && !verifier->profile.slides) {
        verifier->profile.moves = true;
        verifier->copies = !gc_layout_keeps(&snapshot->layout, address, 1);
    }
}

void gc_compare_graphs(struct gc_verifier *verifier) {
    const struct gc_snapshot *snapshot = &verifier->before;
    for (size_t i = 0; i < snapshot->root_count; i++) {
        compare_slot(verifier, (struct gc_slot){GC_NONE, i}, snapshot->roots[i].is_ambiguous);
    }
    for (size_t i = 0; i < snapshot->reached_count; i++) {
        size_t object = snapshot->reached[i];
        for (size_t word = 0; word < 2 * snapshot->objects[object].cells; word++) {
            compare_slot(verifier, (struct gc_slot){object, word}, false);
        }
    }
}
