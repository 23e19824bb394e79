/* Chooses the collections and the objects to record, and writes each collection as one line. */
#include "record_parts.h"

#include <stdlib.h>

enum { FORMAT = 1, ALWAYS_RECORDED = 64, RECORDED_PER_DOUBLING = 16, MOST_POINTERS = 16 };

struct side {
    struct gc_map map;
    bool has_object[GC_MAP_BLOCKS];
};

struct record {
    const struct gc_checked_pause *pause;
    const struct gc_snapshot *snapshot;
    struct side before, after;
    struct gc_trail *trails;
    size_t *listed_as; /* for each object, 1 + its index in `listed`, or 0 */
    size_t listed[2 * GC_MAP_BLOCKS], listed_count;
    size_t kind_examples[GC_MAP_KINDS], kind_count;
};

static bool is_sampled(uint64_t collection) {
    uint64_t stride = 1;
    while (collection > ALWAYS_RECORDED && collection > stride * 2 * RECORDED_PER_DOUBLING) {
        stride *= 2;
    }
    return collection % stride == 0;
}

/* The header without its size, so 0 for a pair. */
static uint16_t kind_bits(const struct record *record, size_t object) {
    return (uint16_t)gc_saved_header(record->snapshot, object);
}

static size_t kind_of(struct record *record, size_t object) {
    for (size_t kind = 0; kind < record->kind_count; kind++) {
        if (kind_bits(record, record->kind_examples[kind]) == kind_bits(record, object)) {
            return kind;
        }
    }
    if (record->kind_count < GC_MAP_KINDS) {
        record->kind_examples[record->kind_count++] = object;
    }
    return record->kind_count - 1;
}

/* True for the first object to start in its block. */
static bool place(struct side *side, const gc_cell *address, size_t cells, size_t kind) {
    size_t position = gc_map_position(&side->map, address);
    gc_map_add_live(&side->map, position, cells, kind);
    bool is_first = !side->has_object[position / side->map.block];
    side->has_object[position / side->map.block] = true;
    return is_first;
}

/* Lists one object for each block on each side. When a block is a cell, that is all of them. */
static void place_objects(struct record *record) {
    for (size_t i = 0; i < record->snapshot->reached_count; i++) {
        size_t index = record->snapshot->reached[i];
        const struct gc_snapshot_object *object = &record->snapshot->objects[index];
        size_t kind = kind_of(record, index);
        bool is_first_before = place(&record->before, object->address, object->cells, kind);
        bool is_first_after = place(&record->after, object->new_address, object->cells, kind);
        if (is_first_before || is_first_after) {
            record->listed[record->listed_count++] = index;
            record->listed_as[index] = record->listed_count;
        }
    }
}

static json_int_t index_in_list(const struct record *record, size_t object) {
    return object == GC_NONE ? -1 : (json_int_t)record->listed_as[object] - 1;
}

static json_t *pointers_json(const struct record *record, const struct gc_snapshot_object *object) {
    json_t *pointers = json_array();
    const struct gc_snapshot_word *words = &record->snapshot->words[object->first_word];
    for (size_t i = 0; i < 2 * object->cells && json_array_size(pointers) < MOST_POINTERS; i++) {
        if (gc_is_reference(words[i].value) && index_in_list(record, words[i].target) >= 0) {
            gc_json_append(&pointers, json_integer(index_in_list(record, words[i].target)));
        }
    }
    return pointers;
}

/* Takes over both. */
static json_t *merge(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *object_json(const struct record *record, size_t index) {
    const struct gc_snapshot_object *object = &record->snapshot->objects[index];
    json_int_t from = (json_int_t)gc_map_position(&record->before.map, object->address);
    return json_pack("{sI sI so so}", "from", from, "cells", (json_int_t)object->cells, "value",
                     gc_text_of_value(record->pause, index), "label",
                     gc_text_of_car(record->pause, index));
}

static json_t *reach_json(const struct record *record, size_t index) {
    const struct gc_trail *trail = &record->trails[index];
    size_t parent = record->snapshot->objects[index].reached_by.object;
    return json_pack("{so so sI sI}", "root", gc_text_of_root(record->snapshot, trail->root),
                     "path", gc_text_of_path(record->snapshot, record->trails, index), "depth",
                     (json_int_t)trail->depth, "parent", index_in_list(record, parent));
}

static json_t *live_objects_json(struct record *record) {
    json_t *objects = json_array();
    for (size_t i = 0; i < record->listed_count; i++) {
        size_t index = record->listed[i];
        const struct gc_snapshot_object *object = &record->snapshot->objects[index];
        json_int_t to = (json_int_t)gc_map_position(&record->after.map, object->new_address);
        json_t *fate = json_pack("{sI si so}", "to", to, "kind", (int)kind_of(record, index),
                                 "pointers", pointers_json(record, object));
        gc_json_append(&objects,
                       merge(merge(object_json(record, index), fate), reach_json(record, index)));
    }
    return objects;
}

static json_t *garbage_json(const struct record *record) {
    json_t *garbage = json_array();
    for (size_t i = 0; record->before.map.block == 1 && i < record->snapshot->object_count; i++) {
        if (!record->snapshot->objects[i].is_reachable) {
            gc_json_append(&garbage, object_json(record, i));
        }
    }
    return garbage;
}

static json_t *kinds_json(const struct record *record) {
    json_t *kinds = json_array();
    for (size_t kind = 0; kind < record->kind_count; kind++) {
        gc_json_append(&kinds, gc_text_of_kind(record->pause, record->kind_examples[kind]));
    }
    return kinds;
}

static json_t *movement_json(const struct gc_snapshot *snapshot) {
    size_t moved = 0;
    bool is_ordered = true;
    uintptr_t last = 0;
    for (size_t i = 0; i < snapshot->object_count; i++) {
        const struct gc_snapshot_object *object = &snapshot->objects[i];
        if (object->is_reachable && object->new_address != object->address) {
            moved += object->cells;
            is_ordered = is_ordered && (uintptr_t)object->new_address > last;
            last = (uintptr_t)object->new_address;
        }
    }
    return json_pack("{sI sb}", "moved", (json_int_t)moved, "ordered", is_ordered);
}

static json_t *record_json(struct record *record) {
    const struct gc_checked_pause *pause = record->pause;
    place_objects(record);
    json_t *heading =
        json_pack("{si sI ss sI sI}", "format", FORMAT, "collection", (json_int_t)pause->collection,
                  "kind", pause->kind == GC_MINOR ? "minor" : "major", "allocated",
                  (json_int_t)pause->allocated, "block", (json_int_t)record->before.map.block);
    json_t *contents = json_pack("{so so so so so}", "kinds", kinds_json(record), "before",
                                 gc_map_json(&record->before.map, record->kind_count), "after",
                                 gc_map_json(&record->after.map, record->kind_count), "objects",
                                 live_objects_json(record), "garbage", garbage_json(record));
    return merge(merge(heading, movement_json(record->snapshot)), contents);
}

static bool prepare(struct record *record, const struct gc_checked_pause *pause) {
    size_t block = gc_map_block_size(pause);
    record->pause = pause;
    record->snapshot = pause->before;
    record->trails = gc_trails(pause->before);
    record->listed_as = calloc(pause->before->object_count + 1, sizeof *record->listed_as);
    return record->trails != NULL && record->listed_as != NULL &&
           gc_map_draw(&record->before.map, &pause->before->layout, block) &&
           gc_map_draw(&record->after.map, pause->after, block);
}

static void release(struct record *record) {
    free(record->before.map.starts);
    free(record->after.map.starts);
    free(record->trails);
    free(record->listed_as);
    free(record);
}

/* Each line is flushed, so that a run which later crashes can still be watched. */
static bool write_line(FILE *file, json_t *json) {
    bool is_made = json != NULL && (json_dumpf(json, file, JSON_COMPACT) == 0 || ferror(file));
    json_decref(json);
    fputc('\n', file);
    fflush(file);
    return is_made;
}

bool gc_record(FILE *file, const struct gc_checked_pause *pause) {
    if (pause->kind == GC_STEP || !is_sampled(pause->collection)) {
        return true;
    }
    struct record *record = calloc(1, sizeof *record);
    if (record == NULL) {
        return false;
    }
    bool is_written = prepare(record, pause) && write_line(file, record_json(record));
    release(record);
    return is_written;
}
