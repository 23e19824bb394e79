/* The two helpers of record.c: a map of the heap, and words for an object. */
#ifndef USCHEME_VERIFY_RECORD_PARTS_H
#define USCHEME_VERIFY_RECORD_PARTS_H

#include "record.h"

#include <jansson.h>

/* Past these numbers of spaces and kinds, the rest are counted with the last. */
enum { GC_MAP_SPACES = 8, GC_MAP_KINDS = 8 };
enum { GC_MAP_BLOCKS = 2048 + GC_MAP_SPACES };

/* Takes over `item`. If either is NULL, or memory runs out, the array becomes NULL. */
static inline void gc_json_append(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

/* A map gives each cell a position. The regions of one space lie end to end in address order, and
 * each space starts on a boundary between blocks. */
struct gc_map {
    const struct gc_layout *layout;
    size_t block, block_count;
    size_t *starts; /* the position of each region */
    struct gc_map_space {
        const char *name;
        size_t start, cells;
    } spaces[GC_MAP_SPACES];
    size_t space_count;
    size_t used[GC_MAP_BLOCKS], live[GC_MAP_KINDS][GC_MAP_BLOCKS];
};

/* The cells in a block, for a pause's two maps: 1 unless the heap is large. */
size_t gc_map_block_size(const struct gc_checked_pause *pause);
/* The map starts zeroed. The caller frees `starts`, even after a failure. */
bool gc_map_draw(struct gc_map *map, const struct gc_layout *layout, size_t block);
size_t gc_map_position(const struct gc_map *map, const gc_cell *address);
void gc_map_add_live(struct gc_map *map, size_t position, size_t cells, size_t kind);
json_t *gc_map_json(const struct gc_map *map, size_t kind_count);

/* How an object is reached. A stretch is a part of the path that repeats one step, as the cdrs of a
 * list do, so a long path can be written without walking it. */
struct gc_trail {
    size_t root, depth;
    size_t stretch_start, stretch_length; /* the object before the last stretch, and its steps */
};

/* One for each object of the snapshot, or NULL. */
struct gc_trail *gc_trails(const struct gc_snapshot *snapshot);

/* Each returns a short JSON string, or NULL. */
json_t *gc_text_of_kind(const struct gc_checked_pause *pause, size_t object);
json_t *gc_text_of_value(const struct gc_checked_pause *pause, size_t object);
json_t *gc_text_of_car(const struct gc_checked_pause *pause, size_t object);
json_t *gc_text_of_path(const struct gc_snapshot *snapshot, const struct gc_trail *trails,
                        size_t object);
json_t *gc_text_of_root(const struct gc_snapshot *snapshot, size_t root);
json_t *gc_text_of_name(const char *name);

/* The object's header, or 0 for a pair. */
static inline gc_word gc_saved_header(const struct gc_snapshot *snapshot, size_t object) {
    gc_word first = snapshot->words[snapshot->objects[object].first_word].value;
    return (first & GC_TAG_MASK) == GC_HEADER_TAG ? first : 0;
}

#endif
