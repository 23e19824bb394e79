/* A slot no longer leads to its object: works out what the collector probably did.
 *
 * The evidence is what the slot holds now, what lies where it points, what lies where the object
 * was, and whether a copy of the object can be found anywhere else.
 */
#include "verify/fail.h"

struct evidence {
    struct gc_verifier *verifier;
    const struct gc_snapshot *snapshot;
    struct gc_slot slot;
    size_t target;
    const struct gc_snapshot_object *object;
    gc_word was, now;
    const gc_cell *address; /* where the slot points now */
    bool is_ambiguous;
    struct gc_phrase name, place; /* of the object, and of that address */
};

static struct gc_finding finding(const struct evidence *e, const char *title, const char *mistake) {
    return (struct gc_finding){title, &e->slot, mistake};
}

static bool slides(const struct evidence *e) {
    return gc_slides(e->verifier);
}

static bool moves_objects(const struct evidence *e) {
    return gc_moves_objects(e->verifier);
}

/* If so, the object was probably found, and went astray afterwards. */
static bool is_count_right(const struct evidence *e) {
    return e->verifier->report.live == e->snapshot->reachable_cells;
}

static bool is_readable(const struct evidence *e, const gc_cell *address) {
    return gc_layout_covers(&e->verifier->layout, address, e->object->cells);
}

static bool is_intact_at(const struct evidence *e, const gc_cell *address) {
    return is_readable(e, address) &&
           gc_first_difference(e->snapshot, e->target, address) == GC_NONE;
}

/* A pair of two references has nothing to be recognised by. */
static bool is_recognisable(const struct evidence *e) {
    const gc_word *words = &e->snapshot->words[e->object->first_word];
    return !gc_is_reference(words[0]) || !gc_is_reference(words[1]);
}

/* Where the object went, if not to where it was or where the slot points. */
static const gc_cell *find_copy(const struct evidence *e) {
    const struct gc_layout *layout = &e->verifier->layout;
    if (gc_layout_covers(layout, e->object->address, 1) && gc_is_forwarded(e->object->address)) {
        const gc_cell *copy = gc_forwarding_address(e->object->address);
        return copy == e->address ? NULL : copy;
    }
    for (size_t i = 0; i < layout->count && is_recognisable(e) && moves_objects(e); i++) {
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

/* Why a slot might have been passed over */

static struct gc_phrase skipped_root(const struct evidence *e) {
    const struct gc_snapshot_root *root = &e->snapshot->roots[e->slot.index];
    if (e->is_ambiguous && gc_address(e->was) != e->object->address) {
        return gc_phrase(
            "An interior pointer was missed. A stack word that points anywhere inside "
            "an object, whatever its tag, keeps all of it: find the object's start from there.");
    }
    if (e->is_ambiguous) {
        return gc_phrase("A word on the program's stack was missed. Every word of gc_program_stack "
                         "may be a pointer, whatever its tag.");
    }
    if (root->kind == GC_ROOT_STACK) {
        return gc_phrase(
            "Stack roots are skipped. A %s, and its visitor must treat every kind of root alike.",
            e->verifier->report.kind == GC_MINOR
                ? "minor collection needs at least GC_CHANGED_FRAMES, or GC_ALL_FRAMES if "
                  "survivors stay young"
                : "major collection must ask gc_visit_roots for GC_ALL_FRAMES");
    }
    return gc_phrase("Roots are skipped, at least those of kind %s. The visitor that is passed to "
                     "gc_visit_roots must treat every kind of root alike.",
                     gc_name_root_kind(root));
}

static struct gc_phrase skipped_field(const struct evidence *e) {
    const char *verb = moves_objects(e) && !slides(e) ? "forwarded" : "traced";
    if (gc_snapshot_is_pair(e->snapshot, e->slot.object)) {
        return gc_phrase("The %s of a pair is not %s. Both words of a pair may be references, and "
                         "the scan must go on until it has reached every live object.",
                         gc_name_slot(e->snapshot, e->slot).text, verb);
    }
    return gc_phrase("Word %zu of an object is not %s. Any of its 2 * gc_cells_in(object) words "
                     "may be a reference, and the scan must reach every live object.",
                     e->slot.index, verb);
}

static struct gc_phrase skipped_slot(const struct evidence *e) {
    const struct gc_verifier *verifier = e->verifier;
    bool is_field = e->slot.object != GC_NONE;
    bool is_in_old = is_field && e->snapshot->objects[e->slot.object].has_survived;
    if (verifier->is_between_steps && !verifier->is_full) {
        return gc_phrase("The write barrier is missing or misses a case, or new objects are not "
                         "protected: the program hid this object from the marker between steps.");
    }
    if (verifier->report.kind == GC_MINOR && is_in_old) {
        return gc_phrase(
            "A minor collection missed a pointer from an old object. The write barrier "
            "must remember the slot, and the collection must treat it as a root.");
    }
    if (is_in_old && !e->object->has_survived && verifier->collector.work_verb == GC_MARKED) {
        return gc_phrase("Marks are not cleared. The holder survived an earlier collection; if it "
                         "is still marked, the marker stops there and never sees this new "
                         "object. " GC_ADVICE_ON_MARKS);
    }
    if (is_field) {
        return skipped_field(e);
    }
    if (e->object->has_survived && !e->is_ambiguous &&
        e->snapshot->roots[e->slot.index].kind != GC_ROOT_STACK) {
        return gc_phrase("This object got through an earlier collection, which may have left stale "
                         "state: marks, or a scan or free pointer that was not reset. Or %s roots "
                         "are skipped.",
                         gc_name_root_kind(&e->snapshot->roots[e->slot.index]));
    }
    return skipped_root(e);
}

/* What else a skipped slot may mean, as a further sentence. */
static const char *other_cause(const struct evidence *e) {
    enum { MANY_OBJECTS = 200 };
    if (e->snapshot->reached_count > MANY_OBJECTS) {
        return " Or, if small heaps work, a stack, queue or table overflows or does not grow with "
               "the heap.";
    }
    if (!gc_snapshot_is_pair(e->snapshot, e->target) && !e->is_ambiguous) {
        return " Or, if pairs work, references to objects with a header are passed over: test "
               "gc_is_reference, not the tag.";
    }
    return "";
}

/* The findings */

static _Noreturn void fail_not_a_reference(const struct evidence *e) {
    const char *mistake = "Something was written over a live word: a forwarding word, a free-list "
                          "link, or another object that was given these cells.";
    if (gc_layout_covers(&e->verifier->layout, e->address, 1)) {
        mistake = "The tag was lost or changed. An updated reference is gc_retarget(old, address): "
                  "neither the bare address nor the forwarding word will do.";
    } else if (e->slot.object != GC_NONE && e->slot.index >= 2 && moves_objects(e)) {
        mistake = "The tail of a large object was lost. Copy all gc_cells_in(object) cells, and "
                  "advance the free pointer by as many.";
    }
    gc_fail(e->verifier, finding(e, "a reference was destroyed", mistake),
            "%s, in place of a reference to %s", gc_name_word(e->verifier, e->now).text,
            e->name.text);
}

static _Noreturn void fail_not_updated(const struct evidence *e, const gc_cell *copy) {
    const char *mistake =
        "The slot was not updated. Store the new reference back through the pointer to the slot, "
        "also when the object had been moved already.";
    struct gc_phrase compacting = gc_phrase(
        "The pass that updates references misses %s%s. It must cover every root, and every word of "
        "every live object.",
        e->slot.object == GC_NONE ? "roots such as " : "the ",
        gc_name_slot(e->snapshot, e->slot).text);
    gc_fail(e->verifier,
            finding(e, "a pointer was not updated", slides(e) ? compacting.text : mistake),
            "%s moved to %s, but this slot still points to %s", e->name.text,
            gc_name_address(e->verifier, copy).text, e->place.text);
}

static _Noreturn void fail_disagreement(struct evidence *e) {
    const gc_cell *first = e->object->new_address;
    if (e->now == e->was) {
        fail_not_updated(e, first);
    }
    if (first == e->object->address && !slides(e)) {
        const gc_cell *copy = e->address;
        e->slot = e->object->reached_by;
        e->place = gc_name_address(e->verifier, first);
        fail_not_updated(e, copy);
    }
    bool is_copy = !slides(e) && gc_layout_keeps(&e->verifier->layout, e->address, 1);
    gc_fail(e->verifier,
            is_copy ? finding(e, "a shared object was copied twice",
                              "Before copying an object, test gc_is_forwarded and reuse the copy; "
                              "after copying it, leave a forwarding word in the original.")
                    : finding(e, "a pointer has the wrong new address",
                              "Two references to one object were given different addresses. Was "
                              "one of them updated twice, or after the object had moved?"),
            "this slot points to %s, but another reference to %s now points to %s", e->place.text,
            e->name.text, gc_name_address(e->verifier, first).text);
}

static _Noreturn void fail_tail_freed(const struct evidence *e) {
    gc_fail(e->verifier,
            finding(e, "the tail of an object was lost",
                    moves_objects(e)
                        ? "A large object is counted as fewer cells than it has. Move all "
                          "gc_cells_in(object) cells, and advance the free pointer by as many."
                        : "Only the start of a large object is marked. Mark, or have the sweep "
                          "skip, all gc_cells_in(object) cells."),
            "%s now starts at %s, but its last cell, %s, is not among the cells in use",
            e->name.text, e->place.text,
            gc_name_address(e->verifier, e->address + e->object->cells - 1).text);
}

static _Noreturn void fail_lost(const struct evidence *e) {
    const struct gc_region *region = gc_layout_find(&e->verifier->layout, e->address);
    const char *fate = "whose cells now hold something else";
    if (region == NULL || region->is_free) {
        fate = region == NULL ? "which is no longer in the heap" : "which is now in free space";
    }
    struct gc_phrase mistake = gc_phrase("%s%s", skipped_slot(e).text, other_cause(e));
    if (e->verifier->phase == GC_AFTER_RESIZE) {
        mistake = gc_phrase("resize must leave every object where it is: it may not reallocate a "
                            "space, reset the free pointer, or shrink below the last object.%s",
                            moves_objects(e) ? " " GC_ADVICE_ON_GROWTH : "");
    } else if (moves_objects(e) && !gc_layout_keeps(&e->snapshot->layout, e->object->address, 1)) {
        mistake = gc_phrase("Its cells counted as free even before the collection. return_run must "
                            "record that the cells up to used.end now hold objects.");
    } else if (is_count_right(e) && !moves_objects(e) && !e->verifier->is_between_steps) {
        mistake =
            gc_phrase("A live cell was swept, or is only shown as free. The live count is right, "
                      "so the object was marked: the marks were then cleared too soon, or are read "
                      "wrongly. Or visit_regions ignores them: it must show every survivor as in "
                      "use, also those past the allocation pointer.");
    }
    gc_fail(e->verifier, finding(e, "a live object was lost", mistake.text),
            "a pointer into dead space: it still points to %s, %s", e->name.text, fate);
}

static const char *change_mistake(const struct evidence *e, size_t index, gc_word word) {
    bool has_moved = e->address != e->object->address;
    if ((word & GC_TAG_MASK) == GC_FORWARD_TAG && index == 0) {
        return has_moved ? "The copy holds a forwarding word. Copy the object first and forward "
                           "the original afterwards, and never forward a slot twice."
                         : "A forwarding word was left in a space that is still in use. Were the "
                           "spaces flipped, and was the slot updated?";
    }
    if (index >= 2 && moves_objects(e)) {
        return "The tail of a large object was lost. Copy all gc_cells_in(object) cells, reading "
               "the size before the header is overwritten, and advance the free pointer by as "
               "many.";
    }
    if (gc_layout_covers(&e->verifier->layout, gc_address(word), 1) && moves_objects(e) &&
        !gc_is_reference(word)) {
        return "A word that is no reference was updated as if it were one. Test gc_is_reference.";
    }
    if (moves_objects(e)) {
        return "The object was not copied whole to its new address, or another was copied on top "
               "of it. Check the size of the copy, how far the free pointer advances, and that "
               "the cells move to the address that references are given.";
    }
    return "The collector wrote into a live object. A mark kept in the object must be gone by the "
           "end of the pause, and a free-list link belongs only in a dead cell.";
}

static _Noreturn void fail_changed(const struct evidence *e) {
    size_t index = gc_first_difference(e->snapshot, e->target, e->address);
    struct gc_slot slot = {e->target, index};
    gc_word word = ((const gc_word *)e->address)[index];
    const char *mistake = change_mistake(e, index, word);
    if (e->verifier->phase == GC_AFTER_RESIZE) {
        mistake = "resize must keep the contents of the heap. Was a space mapped afresh, cleared, "
                  "or given back to the system with objects still in it?";
    }
    gc_fail(e->verifier, (struct gc_finding){"a live object was changed", &slot, mistake},
            "%s, where there was %s; %s is now at %s", gc_name_word(e->verifier, word).text,
            gc_name_word(e->verifier, gc_snapshot_word_at(e->snapshot, slot).value).text,
            e->name.text, e->place.text);
}

static _Noreturn void fail_wrong_address(const struct evidence *e, const gc_cell *copy) {
    if (is_intact_at(e, e->address)) {
        gc_fail(e->verifier,
                finding(e, "a survivor lies in free space",
                        "The object was moved, but its new cells do not count as used. Flip the "
                        "spaces, and leave the allocation pointer after the last survivor."),
                "%s was moved to %s, which visit_regions shows as free", e->name.text,
                e->place.text);
    }
    struct gc_phrase truth = gc_phrase("nowhere to be found");
    if (copy != NULL || is_intact_at(e, e->object->address)) {
        truth =
            gc_phrase("at %s", gc_name_address(e->verifier, copy ? copy : e->object->address).text);
    }
    gc_fail(e->verifier,
            finding(e, "a pointer has the wrong new address",
                    "The address given to references is not where the object was put. Compute both "
                    "in the same way, move every live object, and update each slot exactly once."),
            "this slot points to %s, but what was %s is %s", e->place.text, e->name.text,
            truth.text);
}

/* True if the slot points to the start of its object, whatever has happened to the rest. */
static bool starts_right(const struct evidence *e) {
    const gc_word *words = &e->snapshot->words[e->object->first_word];
    return gc_layout_keeps(&e->verifier->layout, e->address, 1) && e->object->cells > 1 &&
           e->address->word[0] == words[0] &&
           (gc_is_reference(words[1]) || e->address->word[1] == words[1]);
}

/* The slot holds what it held before. */
static _Noreturn void diagnose_unchanged(const struct evidence *e, const gc_cell *copy,
                                         bool is_kept) {
    if (copy != NULL) {
        fail_not_updated(e, copy);
    }
    bool is_slid_over = slides(e) && !is_count_right(e);
    if (is_kept && !is_slid_over) {
        fail_changed(e);
    }
    fail_lost(e);
}

static _Noreturn void diagnose(struct evidence *e) {
    if ((e->now & GC_TAG_MASK) != (e->was & GC_TAG_MASK)) {
        fail_not_a_reference(e);
    }
    if (e->object->new_address != NULL) {
        fail_disagreement(e);
    }
    bool is_kept = gc_layout_keeps(&e->verifier->layout, e->address, e->object->cells);
    if (starts_right(e) && is_kept) {
        fail_changed(e);
    }
    if (starts_right(e)) {
        fail_tail_freed(e);
    }
    const gc_cell *copy = find_copy(e);
    if (e->now == e->was) {
        diagnose_unchanged(e, copy, is_kept);
    }
    if (is_kept && copy == NULL) {
        fail_changed(e);
    }
    fail_wrong_address(e, copy);
}

void gc_diagnose_slot(struct gc_verifier *verifier, struct gc_slot slot) {
    const struct gc_snapshot *snapshot = &verifier->before;
    struct gc_snapshot_word was = gc_snapshot_word_at(snapshot, slot);
    struct evidence e = {.verifier = verifier,
                         .snapshot = snapshot,
                         .slot = slot,
                         .target = was.target,
                         .object = &snapshot->objects[was.target],
                         .was = was.value,
                         .now = gc_slot_now(snapshot, slot),
                         .name = gc_name_object(verifier, was.target)};
    e.is_ambiguous = slot.object == GC_NONE && snapshot->roots[slot.index].is_ambiguous;
    e.address = e.is_ambiguous ? e.object->address : gc_address(e.now);
    e.place = gc_name_address(verifier, e.address);
    diagnose(&e);
}
