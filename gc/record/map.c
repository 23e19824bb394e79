#include "record/record.h"

enum { MOST_BLOCKS = 512 };

size_t gc_map_block_size(const struct gc_layout *layout) {
    size_t cells = layout->cells;
    size_t block = 1;
    while (cells > GC_SMALL_HEAP && cells > block * MOST_BLOCKS) {
        block *= 2;
    }
    return block;
}

/* A new space is added. */
static struct gc_map_space *space_of(struct gc_map *map, const struct gc_region *region) {
    size_t i = 0;
    while (i < map->space_count && strcmp(map->spaces[i].name, region->space) != 0) {
        i++;
    }
    if (i == map->space_count && i < GC_MAP_SPACES) {
        map->spaces[map->space_count++].name = region->space;
    }
    return &map->spaces[gc_min(i, GC_MAP_SPACES - 1)];
}

/* Returns the region's offset in its space. A hole is a free stretch with used cells after it. */
static size_t add_region(struct gc_map *map, const struct gc_region *region) {
    struct gc_map_space *space = space_of(map, region);
    if (gc_run_size(region->run) > 0) {
        map->holes += space->ends_free && !region->is_free;
        space->ends_free = region->is_free;
    }
    space->cells += gc_run_size(region->run);
    return space->cells - gc_run_size(region->run);
}

/* A broken collector may have put an object where part of it is outside the heap. */
static void spread(const struct gc_map *map, size_t *blocks, size_t position, size_t cells) {
    size_t end = gc_min(position + cells, map->block_count * map->block);
    while (position < end) {
        size_t share = gc_min(end - position, map->block - position % map->block);
        blocks[position / map->block] += share;
        position += share;
    }
}

void gc_map_draw(struct gc_map *map, const struct gc_layout *layout, const struct gc_layout *other,
                 size_t block) {
    map->layout = layout;
    map->block = block;
    map->starts = calloc(layout->count + 1, sizeof *map->starts);
    gc_require_memory(map->starts != NULL);
    for (size_t i = 0; i < layout->count; i++) {
        map->starts[i] = add_region(map, &layout->regions[i]);
    }
    for (size_t i = 0; i < map->space_count; i++) {
        map->spaces[i].start = map->block_count * block;
        map->block_count += (map->spaces[i].cells + block - 1) / block;
    }
    struct gc_numbering numbering = {.a = layout, .b = other};
    for (size_t i = 0; i < layout->count; i++) {
        const struct gc_region *region = &layout->regions[i];
        map->starts[i] += space_of(map, region)->start;
        size_t cells = gc_run_size(region->run);
        spread(map, map->used, map->starts[i], region->is_free ? 0 : cells);
        for (size_t at = (block - map->starts[i] % block) % block; at < cells; at += block) {
            map->addresses[(map->starts[i] + at) / block] =
                gc_number_cell(&numbering, region->run.start + at);
        }
    }
}

/* The verifier has checked that every reachable object lies in a region. */
size_t gc_map_position(const struct gc_map *map, const gc_cell *address) {
    const struct gc_region *region = gc_layout_find(map->layout, address);
    if (region == NULL) {
        return 0;
    }
    return map->starts[region - map->layout->regions] + (size_t)(address - region->run.start);
}

void gc_map_add_object(struct gc_map *map, const gc_cell *address, size_t cells) {
    const struct gc_region *region = gc_layout_find(map->layout, address);
    if (region != NULL && region->is_free) {
        spread(map, map->used, gc_map_position(map, address), cells);
    }
}

bool gc_map_add_live(struct gc_map *map, const gc_cell *address, size_t cells, size_t kind) {
    size_t position = gc_map_position(map, address);
    spread(map, map->live[kind], position, cells);
    bool is_first = !map->has_object[position / map->block];
    map->has_object[position / map->block] = true;
    return is_first;
}

static json_t *blocks_json(const struct gc_map *map, const size_t *blocks) {
    json_t *array = json_array();
    for (size_t i = 0; i < map->block_count; i++) {
        gc_json_append(array, json_integer((json_int_t)blocks[i]));
    }
    return array;
}

json_t *gc_map_json(const struct gc_map *map, size_t kind_count) {
    json_t *spaces = json_array();
    for (size_t i = 0; i < map->space_count; i++) {
        const struct gc_map_space *space = &map->spaces[i];
        gc_json_append(spaces,
                       json_pack("{so sI sI}", "name", gc_json_text(space->name), "start",
                                 (json_int_t)space->start, "cells", (json_int_t)space->cells));
    }
    json_t *live = json_array();
    for (size_t kind = 0; kind < kind_count; kind++) {
        gc_json_append(live, blocks_json(map, map->live[kind]));
    }
    return json_pack("{so so so sI so}", "spaces", spaces, "used", blocks_json(map, map->used),
                     "live", live, "holes", (json_int_t)map->holes, "addresses",
                     blocks_json(map, map->addresses));
}
