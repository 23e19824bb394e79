/* Reading a snapshot. */
#include "verify/verifier.h"

size_t gc_snapshot_find(const struct gc_snapshot *snapshot, const void *address) {
    size_t low = 0;
    size_t high = snapshot->object_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct gc_snapshot_object *object = &snapshot->objects[middle];
        if ((uintptr_t)address < (uintptr_t)object->address) {
            high = middle;
        } else if ((uintptr_t)address >= (uintptr_t)(object->address + object->cells)) {
            low = middle + 1;
        } else {
            return middle;
        }
    }
    return GC_NONE;
}

struct gc_snapshot_word gc_snapshot_word_at(const struct gc_snapshot *snapshot,
                                            struct gc_slot slot) {
    if (slot.object == GC_NONE) {
        const struct gc_snapshot_root *root = &snapshot->roots[slot.index];
        return (struct gc_snapshot_word){root->value, root->target};
    }
    size_t word = snapshot->objects[slot.object].first_word + slot.index;
    return (struct gc_snapshot_word){snapshot->words[word], snapshot->targets[word]};
}

const gc_word *gc_snapshot_read(const void *snapshot, gc_word reference) {
    const struct gc_snapshot *self = snapshot;
    size_t index = gc_snapshot_find(self, gc_address(reference));
    bool is_start = index != GC_NONE && self->objects[index].address == gc_address(reference);
    gc_word tag = is_start && gc_snapshot_is_pair(self, index) ? GC_PAIR_TAG : GC_OBJECT_TAG;
    return is_start && (reference & GC_TAG_MASK) == tag
               ? &self->words[self->objects[index].first_word]
               : NULL;
}

bool gc_snapshot_is_pair(const struct gc_snapshot *snapshot, size_t object) {
    return (snapshot->words[snapshot->objects[object].first_word] & GC_TAG_MASK) != GC_HEADER_TAG;
}

gc_word gc_slot_now(const struct gc_snapshot *snapshot, struct gc_slot slot) {
    if (slot.object == GC_NONE) {
        return *snapshot->roots[slot.index].slot;
    }
    return gc_words(snapshot->objects[slot.object].new_address)[slot.index];
}

/* References are left to their own turn, so that a bad one is blamed on the slot that holds it. */
size_t gc_first_difference(const struct gc_snapshot *snapshot, size_t object,
                           const gc_cell *address) {
    const gc_word *was = &snapshot->words[snapshot->objects[object].first_word];
    const gc_word *now = (const gc_word *)address;
    for (size_t i = 0; i < 2 * snapshot->objects[object].cells; i++) {
        if (!gc_is_reference(was[i]) && now[i] != was[i]) {
            return i;
        }
    }
    return GC_NONE;
}

bool gc_is_kept_at(const struct gc_verifier *verifier, size_t object, const gc_cell *address) {
    return gc_layout_keeps(&verifier->layout, address, verifier->before.objects[object].cells) &&
           gc_first_difference(&verifier->before, object, address) == GC_NONE;
}

void gc_snapshot_free(struct gc_snapshot *snapshot) {
    free(snapshot->layout.regions);
    free(snapshot->objects);
    free(snapshot->words);
    free(snapshot->targets);
    free(snapshot->roots);
    free(snapshot->reached);
}
