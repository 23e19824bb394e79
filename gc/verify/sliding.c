/* A sliding collector's promise: survivors keep their address order, and leave no gaps. */
#include "verify/verifier.h"

/* `kept` is in the order of the new addresses. */
static const char *order_mistake(const struct gc_verifier *verifier) {
    const struct gc_known_objects *kept = &verifier->kept;
    bool grows = false;
    bool shrinks = false;
    for (size_t i = 1; i < kept->count; i++) {
        grows = grows || kept->items[i - 1].cells < kept->items[i].cells;
        shrinks = shrinks || kept->items[i - 1].cells > kept->items[i].cells;
    }
    if (grows != shrinks) {
        return "New addresses seem to be given in order of size. Give them by walking the heap "
               "from its lowest address, so that survivors keep their order.";
    }
    if (verifier->before.objects[kept->items[0].origin].reached_by.object == GC_NONE) {
        return "New addresses seem to be given in the order that the marker found the objects. "
               "Mark first; then give addresses by walking the heap from its lowest address.";
    }
    return "Give new addresses by walking the heap from its lowest address to its highest.";
}

static void check_order(struct gc_verifier *verifier) {
    for (size_t i = 1; i < verifier->kept.count; i++) {
        const struct gc_known_object *low = &verifier->kept.items[i - 1];
        const struct gc_known_object *high = low + 1;
        if (low->origin > high->origin) {
            gc_fail(verifier, &verifier->before.objects[low->origin].reached_by, GC_BREACH,
                    "survivors changed their order", order_mistake(verifier), "%s, but %s",
                    gc_name_move(verifier, high->origin).text,
                    gc_name_move(verifier, low->origin).text);
        }
    }
}

/* The lowest cell from which a space runs unbroken up to `address`. */
static const gc_cell *start_of_block(const struct gc_layout *layout, const gc_cell *address) {
    const struct gc_region *region = gc_layout_find(layout, address);
    while (region > layout->regions && region[-1].run.end == region->run.start &&
           strcmp(region[-1].space, region->space) == 0) {
        region--;
    }
    return region != NULL ? region->run.start : address;
}

const gc_cell *gc_slid_address(const struct gc_verifier *verifier, size_t index) {
    const struct gc_snapshot_object *objects = verifier->before.objects;
    const gc_cell *start = start_of_block(&verifier->before.layout, objects[index].address);
    size_t below = 0;
    for (size_t i = 0; i < index; i++) {
        below += objects[i].is_reachable && objects[i].address >= start ? objects[i].cells : 0;
    }
    return start + below;
}

const char *gc_sliding_mistake(const struct gc_verifier *verifier, size_t index,
                               const gc_cell *address) {
    const struct gc_snapshot_object *object = &verifier->before.objects[index];
    const gc_cell *right = gc_slid_address(verifier, index);
    size_t live = verifier->layout.kept_cells;
    size_t reachable = verifier->before.reachable_cells;
    if (address == object->address) {
        return live > reachable
                   ? "Dead objects advance the compaction pointer. Only a marked object may move "
                     "it on, and it must start at the bottom of the heap."
                   : "The object was given its old address as its new one, or references to it "
                     "were not updated and it was not moved.";
    }
    if (address == right + object->cells && live == reachable) {
        return "The new address is too high by the object's own size. Record it before advancing "
               "the compaction pointer.";
    }
    if (live != reachable) {
        return "The compaction pointer must start at the bottom of the heap, and advance by "
               "exactly gc_cells_in(object) cells for each survivor.";
    }
    return "The reference was given another address than its object's new one. The table that "
           "gives new addresses must be filled in after marking, and read by the same index; and "
           "update each slot exactly once.";
}

/* A heap that is made of separate blocks is held to this within each one. */
static void check_gaps(struct gc_verifier *verifier) {
    const gc_cell *next = NULL;
    for (size_t i = 0; i < verifier->kept.count; i++) {
        const struct gc_known_object *object = &verifier->kept.items[i];
        if (object->address != next) {
            const gc_cell *start = start_of_block(&verifier->layout, object->address);
            next = (uintptr_t)next > (uintptr_t)start ? next : start;
        }
        if (object->address != next) {
            gc_fail(verifier, &verifier->before.objects[object->origin].reached_by, GC_BREACH,
                    "compaction left a gap",
                    gc_sliding_mistake(verifier, object->origin, object->address),
                    "%s, but there was room for it at %s",
                    gc_name_move(verifier, object->origin).text,
                    gc_name_address(verifier, next).text);
        }
        next += object->cells;
    }
}

bool gc_must_leave_no_gaps(const struct gc_verifier *verifier) {
    return verifier->profile.slides && verifier->phase == GC_AFTER_PAUSE &&
           verifier->report.kind == GC_MAJOR && !gc_may_keep_dead(verifier);
}

void gc_check_sliding(struct gc_verifier *verifier) {
    if (verifier->profile.slides) {
        check_order(verifier);
    }
    if (gc_must_leave_no_gaps(verifier)) {
        check_gaps(verifier);
    }
}
