/* The marking loop that every collector but `copy` shares. */
#include "marker.h"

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
    struct gc_bitmap spare = *bitmap;
    *bitmap = marker->marks;
    marker->marks = spare;
    marker->marked = 0;
}

static inline void shade_word(struct gc_marker *marker, gc_word word) {
    if (gc_is_reference(word)) {
        gc_shade(marker, gc_address(word));
    }
}

void gc_shade_root(void *marker, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    shade_word(marker, *slot);
}

/* The car is pushed last and so marked first, which keeps the stack short on a list of lists. */
static inline size_t blacken(struct gc_marker *marker, gc_cell *object) {
    shade_word(marker, object->word[1]);
    if (!gc_has_header(object)) {
        shade_word(marker, object->word[0]);
        return 1;
    }
    size_t cells = gc_cells_in(object);
    for (gc_cell *cell = object + 1; cell < object + cells; cell++) {
        gc_set_bit(&marker->marks, cell);
        shade_word(marker, cell->word[0]);
        shade_word(marker, cell->word[1]);
    }
    return cells;
}

void gc_mark_some(struct gc_marker *marker, size_t cells) {
    struct gc_marker local = *marker; /* a copy, which the compiler can keep in registers */
    size_t done = 0;
    while (local.greys > 0 && done < cells) {
        done += blacken(&local, gc_grey_objects(&local)[--local.greys]);
    }
    marker->greys = local.greys;
    marker->marked += done;
}
