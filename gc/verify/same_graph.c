/* Walks the heap after a pause in step with the snapshot, to see that the same graph is there.
 *
 * The first reference to an object says where it now is, and what is there must look like it. Every
 * later reference must agree. An address is read only if it lies in a region that is not free.
 */
#include "verify/verifier.h"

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
        gc_diagnose_slot(verifier, slot);
    }
    object->new_address = address;
    if (address != object->address && !verifier->copies && !verifier->profile.slides) {
        verifier->profile.moves = true;
        verifier->copies = !gc_layout_keeps(&snapshot->layout, address, 1);
    }
}

void gc_compare_graphs(struct gc_verifier *verifier) {
    const struct gc_snapshot *snapshot = &verifier->before;
    verifier->is_probing = true;
    for (size_t i = 0; i < snapshot->root_count; i++) {
        compare_slot(verifier, (struct gc_slot){GC_NONE, i}, snapshot->roots[i].is_ambiguous);
    }
    for (size_t i = 0; i < snapshot->reached_count; i++) {
        size_t object = snapshot->reached[i];
        for (size_t word = 0; word < 2 * snapshot->objects[object].cells; word++) {
            compare_slot(verifier, (struct gc_slot){object, word}, false);
        }
    }
    verifier->is_probing = false;
}
