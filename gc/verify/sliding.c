/* A sliding collector's promise: survivors keep their address order, and leave no gaps. */
#include "verify/fail.h"

/* `kept` is in the order of the new addresses. */
static bool is_ordered_by_size(const struct gc_known_objects *kept) {
    bool grows = false;
    bool shrinks = false;
    for (size_t i = 1; i < kept->count; i++) {
        grows = grows || kept->items[i - 1].cells < kept->items[i].cells;
        shrinks = shrinks || kept->items[i - 1].cells > kept->items[i].cells;
    }
    return grows != shrinks;
}

static const char *order_mistake(const struct gc_verifier *verifier) {
    const struct gc_known_objects *kept = &verifier->kept;
    bool starts_at_a_root =
        verifier->before.objects[kept->items[0].origin].reached_by.object == GC_NONE;
    if (is_ordered_by_size(kept)) {
        return "New addresses seem to be given in order of size. Give them by walking the heap "
               "from its lowest address, so that survivors keep their order.";
    }
    if (starts_at_a_root) {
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
            gc_fail(verifier,
                    (struct gc_finding){"survivors changed their order",
                                        &verifier->before.objects[low->origin].reached_by,
                                        order_mistake(verifier)},
                    "%s is now at %s, below what was %s and is now at %s",
                    gc_name_object(verifier, low->origin).text,
                    gc_name_address(verifier, low->address).text,
                    gc_name_object(verifier, high->origin).text,
                    gc_name_address(verifier, high->address).text);
        }
    }
}

static _Noreturn void fail_gap(struct gc_verifier *verifier, size_t index, const gc_cell *gap) {
    const struct gc_known_object *object = &verifier->kept.items[index];
    bool follows_dead =
        object->origin > 0 && !verifier->before.objects[object->origin - 1].is_reachable;
    gc_fail(verifier,
            (struct gc_finding){
                "compaction left a gap", &verifier->before.objects[object->origin].reached_by,
                follows_dead ? "Dead objects advance the compaction pointer. Only a marked "
                               "object may move it on, and marks must be fresh."
                             : "The compaction pointer must start at the bottom of the "
                               "heap, and advance by exactly the size of each survivor."},
            "%s is now at %s, but there was room for it at %s",
            gc_name_object(verifier, object->origin).text,
            gc_name_address(verifier, object->address).text, gc_name_address(verifier, gap).text);
}

/* The lowest cell from which a space runs unbroken up to `address`. */
static const gc_cell *start_of_block(const struct gc_layout *layout, const gc_cell *address) {
    const struct gc_region *region = gc_layout_find(layout, address);
    while (region > layout->regions && region[-1].run.end == region->run.start &&
           strcmp(region[-1].space, region->space) == 0) {
        region--;
    }
    return region->run.start;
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
            fail_gap(verifier, i, next);
        }
        next += object->cells;
    }
}

void gc_check_sliding(struct gc_verifier *verifier) {
    if (gc_slides(verifier)) {
        check_order(verifier);
    }
    if (gc_slides(verifier) && !gc_may_keep_dead(verifier)) {
        check_gaps(verifier);
    }
}
