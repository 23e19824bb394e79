/* Turns a collector's regions into a map of bounded size: cells used and live in each block. */
#ifndef USCHEME_RECORD_MAP_H
#define USCHEME_RECORD_MAP_H

#include "record/history.h"
#include "record/json.h"

/* Past these numbers of spaces and kinds, the rest are counted with the last. */
enum { GC_MAP_SPACES = 8, GC_MAP_KINDS = 8 };
enum { GC_MAP_BLOCKS = GC_SMALL_HEAP + GC_MAP_SPACES };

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
    bool has_object[GC_MAP_BLOCKS]; /* a live one starts in the block */
};

/* The cells in a block: 1 unless the heap is large. */
size_t gc_map_block_size(const struct gc_layout *layout);
/* The map starts zeroed. The caller frees `starts`, even after a failure. */
bool gc_map_draw(struct gc_map *map, const struct gc_layout *layout, size_t block);
size_t gc_map_position(const struct gc_map *map, const gc_cell *address);
/* Counts an object as used, if it was allocated after the layout was read. */
void gc_map_add_object(struct gc_map *map, const gc_cell *address, size_t cells);
/* True for the first live object to start in its block. */
bool gc_map_add_live(struct gc_map *map, const gc_cell *address, size_t cells, size_t kind);
json_t *gc_map_json(const struct gc_map *map, size_t kind_count);

#endif
