/* The marking loops of the toolkit. ms.c has a plainer one. */
#include "marker.h"

#include <assert.h>

static size_t stack_cells_for(size_t cells) {
    return cells / (sizeof(gc_cell) / sizeof(gc_cell *)) + 1;
}

bool gc_marker_create(struct gc_marker *marker, gc_cell *base, size_t max_cells) {
    *marker = (struct gc_marker){0};
    return gc_bitmap_create(&marker->marks, base, max_cells) &&
           gc_space_create(&marker->stack, stack_cells_for(max_cells));
}

void gc_marker_destroy(struct gc_marker *marker) {
    gc_bitmap_destroy(&marker->marks);
    gc_space_destroy(&marker->stack);
}

bool gc_marker_resize(struct gc_marker *marker, size_t cells) {
    return gc_bitmap_resize(&marker->marks, cells) &&
           gc_space_resize(&marker->stack, stack_cells_for(cells));
}

void gc_clear_marks(struct gc_marker *marker) {
    gc_clear_bitmap(&marker->marks);
    marker->greys = 0;
    marker->marked = 0;
}

void gc_swap_marks(struct gc_marker *marker, struct gc_bitmap *bitmap) {
    assert(bitmap->base == marker->marks.base);
    struct gc_bitmap spare = *bitmap;
    *bitmap = marker->marks;
    marker->marks = spare;
    marker->marked = 0;
}

/* Marks the first cell of a white object, and returns the object; or else NULL. */
static inline gc_cell *claim(const struct gc_marker *marker, gc_word word) {
    gc_cell *object = gc_address(word);
    if (!gc_is_reference(word) || gc_is_set(&marker->marks, object)) {
        return NULL;
    }
    gc_set_bit(&marker->marks, object);
    return object;
}

static inline void shade_word(struct gc_marker *marker, gc_word word) {
    gc_cell *object = claim(marker, word);
    if (object != NULL) {
        __builtin_prefetch(object);
        gc_grey_objects(marker)[marker->greys++] = object;
    }
}

void gc_shade_root(void *marker, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    shade_word(marker, *slot);
}

/* Blackens all but the first cell, and returns the object's size. */
static inline size_t blacken_tail(struct gc_marker *marker, gc_cell *object) {
    size_t cells = gc_cells_in(object);
    for (size_t i = 1; i < cells; i++) {
        gc_set_bit(&marker->marks, &object[i]);
        shade_word(marker, object[i].word[0]);
        shade_word(marker, object[i].word[1]);
    }
    return cells;
}

/* The order decides where each step ends, so it must not depend on addresses. The car is pushed
 * last and so marked first, which keeps the stack short on a list of lists. Passing the marker by
 * value lets the compiler keep it in registers. */
static struct gc_marker mark_one_step(struct gc_marker marker, size_t cells) {
    size_t done = 0;
    while (marker.greys > 0 && done < cells) {
        gc_cell *object = gc_grey_objects(&marker)[--marker.greys];
        shade_word(&marker, object->word[1]);
        shade_word(&marker, object->word[0]);
        done += blacken_tail(&marker, object);
    }
    marker.marked += done;
    return marker;
}

/* An object is mostly made just after what it refers to, so going on to the higher address runs
 * down through memory, which caches like. That object need not visit the stack. */
static struct gc_marker mark_to_the_end(struct gc_marker marker) {
    while (marker.greys > 0) {
        gc_cell *object = gc_grey_objects(&marker)[--marker.greys];
        while (object != NULL) {
            gc_cell first = *object;
            bool is_car_higher = first.word[0] > first.word[1];
            marker.marked += blacken_tail(&marker, object);
            shade_word(&marker, is_car_higher ? first.word[1] : first.word[0]);
            object = claim(&marker, is_car_higher ? first.word[0] : first.word[1]);
        }
    }
    return marker;
}

void gc_mark_some(struct gc_marker *marker, size_t cells) {
    *marker = cells == SIZE_MAX ? mark_to_the_end(*marker) : mark_one_step(*marker, cells);
}
