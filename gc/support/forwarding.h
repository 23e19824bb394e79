/* Forwarding words: a copied object's first word says where the copy is. */
#ifndef USCHEME_FORWARDING_H
#define USCHEME_FORWARDING_H

#include "../gc.h"

enum { GC_FORWARD_TAG = 7 };

static inline bool gc_is_forwarded(const gc_cell *object) {
    return (object->word[0] & GC_TAG_MASK) == GC_FORWARD_TAG;
}

static inline void gc_forward(gc_cell *object, const gc_cell *copy) {
    object->word[0] = (uintptr_t)copy + GC_FORWARD_TAG;
}

static inline gc_cell *gc_forwarding_address(const gc_cell *object) {
    return gc_address(object->word[0]);
}

/* Copies an object, leaves a forwarding word in it, and returns its size. Forwarding comes between
 * the first two words, or compilers join them in one wide store that is slow to read back. */
static inline size_t gc_evacuate(gc_cell *object, gc_cell *copy) {
    size_t cells = gc_cells_in(object);
    copy->word[0] = object->word[0];
    gc_forward(object, copy);
    copy->word[1] = object->word[1];
    for (size_t i = 1; i < cells; i++) {
        copy[i] = object[i];
    }
    return cells;
}

/* The same kind of reference, to the object's new address. */
static inline gc_word gc_retarget(gc_word reference, const gc_cell *object) {
    return (uintptr_t)object + (reference & GC_TAG_MASK);
}

#endif
