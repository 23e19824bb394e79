/* The marking loop of ms.c, for collectors that mark in steps or want one ready-made. */
#include "marker.h"

#include <assert.h>

bool gc_marker_create(struct gc_marker *marker, gc_cell *base, size_t max_cells) {
    *marker = (struct gc_marker){0};
    return gc_bitmap_create(&marker->marks, base, max_cells) &&
           gc_space_create(&marker->stack, gc_word_table_cells(max_cells));
}

void gc_marker_destroy(struct gc_marker *marker) {
    gc_bitmap_destroy(&marker->marks);
    gc_space_destroy(&marker->stack);
}

bool gc_marker_resize(struct gc_marker *marker, size_t cells) {
    return gc_bitmap_resize(&marker->marks, cells) &&
           gc_space_resize(&marker->stack, gc_word_table_cells(cells));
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

void gc_shade_root(void *marker, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    if (gc_is_reference(*slot)) {
        gc_shade(marker, gc_address(*slot));
    }
}

static inline void shade(const struct gc_bitmap *marks, struct gc_worklist *grey, gc_word word) {
    gc_cell *object = gc_address(word);
    if (gc_is_reference(word) && !gc_is_set(marks, object)) {
        gc_set_bit(marks, object);
        gc_worklist_push(grey, object);
    }
}

static inline void shade_words(const struct gc_bitmap *marks, struct gc_worklist *grey,
                               gc_cell cell) {
    shade(marks, grey, cell.word[0]);
    shade(marks, grey, cell.word[1]);
}

void gc_mark_some(struct gc_marker *marker, size_t most) {
    struct gc_bitmap marks = marker->marks;
    struct gc_worklist grey = {.room = marker->stack, .count = marker->greys};
    size_t done = 0;
    for (gc_cell *object; done < most && (object = gc_worklist_pop(&grey)) != NULL;) {
        size_t cells = gc_cells_in(object);
        shade_words(&marks, &grey, object[0]);
        if (cells > 1) {
            gc_set_remaining_bits(&marks, object);
            for (size_t i = 1; i < cells; i++) {
                shade_words(&marks, &grey, object[i]);
            }
        }
        done += cells;
    }
    marker->greys = grey.count;
    marker->marked += done;
}

enum gc_colour gc_colour_of(const struct gc_marker *marker, struct gc_grey_index *index,
                            const gc_cell *object) {
    if (!index->is_current) {
        gc_clear_bitmap(&index->bits);
        for (size_t i = 0; i < marker->greys; i++) {
            gc_set_bit(&index->bits, gc_grey_objects(marker)[i]);
        }
        index->is_current = true;
    }
    if (gc_is_set(&index->bits, object)) {
        return GC_GREY;
    }
    return gc_is_set(&marker->marks, object) ? GC_BLACK : GC_WHITE;
}
