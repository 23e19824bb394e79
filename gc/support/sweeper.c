/* The lazy sweeper. It reads only the mark bits, and never touches a dead cell. */
#include "sweeper.h"

#include <stdlib.h>

/* The next run of unmarked cells, up to `most`; it is empty only at the end of the space. */
static inline struct gc_run next_hole(const struct gc_sweeper *sweeper, gc_cell *from,
                                      size_t most) {
    gc_cell *end = sweeper->space->end;
    gc_cell *start = gc_next_clear(sweeper->marks, from, end);
    gc_cell *limit = most < (size_t)(end - start) ? start + most : end;
    gc_cell *unknown = sweeper->hole_end > start ? sweeper->hole_end : start;
    return (struct gc_run){start, gc_next_set(sweeper->marks, unknown, limit)};
}

bool gc_sweep_up_to(struct gc_sweeper *sweeper, size_t cells, size_t most, struct gc_run *hole) {
    while (sweeper->cursor < sweeper->space->end) {
        *hole = next_hole(sweeper, sweeper->cursor, most > cells ? most : cells);
        sweeper->swept += (size_t)(hole->end - sweeper->cursor);
        sweeper->cursor = sweeper->hole_end = hole->end;
        if (gc_run_size(*hole) >= cells) {
            return true;
        }
        sweeper->passed_over += gc_run_size(*hole);
    }
    return false;
}

bool gc_sweep(struct gc_sweeper *sweeper, size_t cells, struct gc_run *hole) {
    return gc_sweep_up_to(sweeper, cells, SIZE_MAX, hole);
}

/* Just past the last cell that may hold an object. */
static gc_cell *end_of_objects(const struct gc_sweeper *sweeper) {
    gc_cell *last = gc_previous_set(sweeper->marks, sweeper->space->end);
    return last != NULL && last >= sweeper->cursor ? last + 1 : sweeper->cursor;
}

/* Tries the request on a copy, so that the real cursor stays where it is. */
size_t gc_swept_size_needed(const struct gc_sweeper *sweeper, size_t cells) {
    gc_cell *top = end_of_objects(sweeper);
    struct gc_sweeper trial = *sweeper;
    struct gc_run hole;
    bool fits_below = cells > 0 && gc_sweep_up_to(&trial, cells, cells, &hole) && hole.start < top;
    return (size_t)(top - sweeper->space->start) + (fits_below ? 0 : cells);
}

void gc_visit_swept_regions(const struct gc_sweeper *sweeper, gc_region_visitor *visitor,
                            void *visit) {
    struct gc_run hole = {sweeper->space->start, sweeper->cursor};
    for (gc_cell *shown = hole.start; shown < sweeper->space->end; shown = hole.end) {
        hole = next_hole(sweeper, hole.end, SIZE_MAX);
        visitor(visit, (struct gc_run){shown, hole.start}, false, "heap");
        visitor(visit, hole, true, "heap");
    }
}

/* A swept heap */

bool gc_swept_heap_create(struct gc_swept_heap *heap, size_t max_cells,
                          struct gc_side_tables tables) {
    heap->tables = tables;
    bool is_made = gc_space_create(&heap->space, max_cells) &&
                   gc_bitmap_create(&heap->occupied, heap->space.start, max_cells);
    for (size_t i = 0; is_made && i < GC_MOST_SIDE_TABLES; i++) {
        struct gc_bitmap *bitmap = tables.bitmaps[i];
        struct gc_space *words = tables.words[i];
        is_made = (bitmap == NULL || gc_bitmap_create(bitmap, heap->space.start, max_cells)) &&
                  (words == NULL || gc_space_create(words, gc_word_table_cells(max_cells)));
    }
    heap->sweeper = gc_sweeper_for(&heap->space, &heap->occupied);
    if (!is_made) {
        gc_swept_heap_destroy(heap);
    }
    return is_made;
}

void gc_swept_heap_destroy(void *state) {
    struct gc_swept_heap *heap = state;
    for (size_t i = 0; i < GC_MOST_SIDE_TABLES; i++) {
        if (heap->tables.bitmaps[i] != NULL) {
            gc_bitmap_destroy(heap->tables.bitmaps[i]);
        }
        if (heap->tables.words[i] != NULL) {
            gc_space_destroy(heap->tables.words[i]);
        }
    }
    gc_bitmap_destroy(&heap->occupied);
    gc_space_destroy(&heap->space);
    free(state);
}

/* The space comes last, so it never outgrows a table. */
size_t gc_swept_heap_resize(void *state, size_t cells) {
    struct gc_swept_heap *heap = state;
    bool has_room = gc_bitmap_resize(&heap->occupied, cells);
    for (size_t i = 0; has_room && i < GC_MOST_SIDE_TABLES; i++) {
        struct gc_bitmap *bitmap = heap->tables.bitmaps[i];
        struct gc_space *words = heap->tables.words[i];
        has_room = (bitmap == NULL || gc_bitmap_resize(bitmap, cells)) &&
                   (words == NULL || gc_space_resize(words, gc_word_table_cells(cells)));
    }
    if (has_room) {
        gc_space_resize(&heap->space, cells);
    }
    return gc_space_size(&heap->space);
}

size_t gc_swept_heap_size_needed(void *state, size_t cells) {
    struct gc_swept_heap *heap = state;
    return gc_swept_size_needed(&heap->sweeper, cells);
}

void gc_swept_heap_visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct gc_swept_heap *heap = state;
    gc_visit_swept_regions(&heap->sweeper, visitor, visit);
}

uint64_t gc_swept_heap_swept(void *state) {
    struct gc_swept_heap *heap = state;
    return heap->sweeper.swept;
}
