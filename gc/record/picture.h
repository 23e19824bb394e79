/* The part of a record that shows the heap. picture.c has the whole, and objects.c each object. */
#ifndef USCHEME_RECORD_PICTURE_H
#define USCHEME_RECORD_PICTURE_H

#include "record/map.h"

/* Each adds its keys to a record. */
void gc_put_collection(json_t **record, const struct gc_sight *sight,
                       const struct gc_history *history);
/* `slot` is where the finding's path ends, or NULL. */
void gc_put_failure(json_t **record, const struct gc_sight *sight, const struct gc_history *history,
                    const struct gc_slot *slot);
void gc_put_end(json_t **record, const struct gc_sight *sight, const struct gc_history *history);

/* Objects are named by their indexes in the snapshot. A large heap lists only some of them. */
struct gc_picture {
    const struct gc_sight *sight;
    const struct gc_snapshot *snapshot;
    const struct gc_history *history;
    bool has_after;  /* false if the collection failed */
    bool shows_held; /* the regions tell kept garbage from freed garbage */
    size_t moved;    /* reachable cells */
    struct gc_map before, after;
    size_t *listed_as; /* for each object, 1 + its index in `listed`, or 0 */
    /* One for each block on each side, and the two ends of a finding's last pointer. */
    size_t listed[2 * GC_MAP_BLOCKS + 2], listed_count;
    size_t kind_examples[GC_MAP_KINDS], kind_count;
};

/* -1 for an object that is not listed, or GC_NONE. */
json_int_t gc_index_in_list(const struct gc_picture *picture, size_t object);
/* The index of the object's kind in `kind_examples`, to which a new kind is added. */
size_t gc_kind_of(struct gc_picture *picture, size_t object);
/* The object that a slot referred to, or GC_NONE. */
size_t gc_target_of(const struct gc_snapshot *snapshot, struct gc_slot slot);

/* What can be said of an object's fate. */
bool gc_is_kept_by_ambiguity(const struct gc_picture *picture, size_t object);
bool gc_is_promoted(const struct gc_picture *picture, size_t object);
/* A dead object's cells are still in use, by that object. Believe it only under `shows_held`. */
bool gc_seems_held(const struct gc_picture *picture, size_t object);

json_t *gc_kind_json(const struct gc_picture *picture, size_t object);
json_t *gc_live_object_json(struct gc_picture *picture, size_t object);
json_t *gc_dead_object_json(const struct gc_picture *picture, size_t object);

#endif
