/* Reading a snapshot, and a layout. */
#include "verify/verifier.h"

static uintptr_t start_of(const void *item) {
    return (uintptr_t) * (gc_cell *const *)item;
}

static int compare_starts(const void *a, const void *b) {
    return (start_of(a) > start_of(b)) - (start_of(a) < start_of(b));
}

/* Most collectors give them in order. */
void gc_sort_by_address(void *items, size_t count, size_t size) {
    for (size_t i = 1; i < count; i++) {
        if (compare_starts((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
            qsort(items, count, size, compare_starts);
            return;
        }
    }
}

size_t gc_count_up_to(const void *items, size_t count, size_t size, const void *address) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if ((uintptr_t)address < start_of((const char *)items + middle * size)) {
            count = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

const struct gc_region *gc_layout_find(const struct gc_layout *layout, const void *address) {
    const struct gc_region *regions = layout->regions;
    size_t n = gc_count_up_to(regions, layout->count, sizeof *regions, address);
    return n > 0 && (uintptr_t)address < (uintptr_t)regions[n - 1].run.end ? &regions[n - 1] : NULL;
}

static bool spans(const struct gc_layout *layout, const gc_cell *start, size_t cells,
                  bool allows_free) {
    const struct gc_region *region = gc_layout_find(layout, start);
    while (region != NULL && (allows_free || !region->is_free)) {
        if (cells <= (size_t)(region->run.end - start)) {
            return true;
        }
        region = gc_layout_find(layout, region->run.end);
    }
    return false;
}

bool gc_layout_covers(const struct gc_layout *layout, const gc_cell *start, size_t cells) {
    return spans(layout, start, cells, true);
}

bool gc_layout_keeps(const struct gc_layout *layout, const gc_cell *start, size_t cells) {
    return spans(layout, start, cells, false);
}

size_t gc_snapshot_find(const struct gc_snapshot *snapshot, const void *address) {
    const struct gc_snapshot_object *objects = snapshot->objects;
    size_t n = gc_count_up_to(objects, snapshot->object_count, sizeof *objects, address);
    uintptr_t end = n > 0 ? (uintptr_t)(objects[n - 1].address + objects[n - 1].cells) : 0;
    return (uintptr_t)address < end ? n - 1 : GC_NONE;
}

struct gc_snapshot_word gc_snapshot_word_at(const struct gc_snapshot *snapshot,
                                            struct gc_slot slot) {
    if (slot.object == GC_NONE) {
        const struct gc_snapshot_root *root = &snapshot->roots[slot.index];
        return (struct gc_snapshot_word){root->value, root->target};
    }
    size_t word = snapshot->objects[slot.object].first_word + slot.index;
    struct gc_snapshot_word was = {snapshot->words[word], snapshot->targets[word]};
    if (was.target == GC_NONE && gc_is_reference(was.value)) {
        was.target = gc_snapshot_find(snapshot, gc_address(was.value)); /* its holder is dead */
    }
    return was;
}

const gc_word *gc_snapshot_read(const void *snapshot, gc_word reference) {
    const struct gc_snapshot *self = snapshot;
    size_t index = gc_snapshot_find(self, gc_address(reference));
    bool is_valid = index != GC_NONE && reference == gc_snapshot_reference(self, index);
    return is_valid ? gc_snapshot_words(self, index) : NULL;
}

const gc_word *gc_snapshot_words(const struct gc_snapshot *snapshot, size_t object) {
    return &snapshot->words[snapshot->objects[object].first_word];
}

bool gc_snapshot_is_pair(const struct gc_snapshot *snapshot, size_t object) {
    return (gc_snapshot_words(snapshot, object)[0] & GC_TAG_MASK) != GC_HEADER_TAG;
}

gc_word gc_snapshot_reference(const struct gc_snapshot *snapshot, size_t object) {
    const gc_cell *address = snapshot->objects[object].address;
    return gc_snapshot_is_pair(snapshot, object) ? gc_pair_reference(address)
                                                 : gc_object_reference(address);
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
    const gc_word *was = gc_snapshot_words(snapshot, object);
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
