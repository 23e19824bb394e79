/* Chooses the objects to list, and says what holds for the heap as a whole. */
#include "record/picture.h"

#include "verify/names.h"

#include <stdlib.h>

enum { MOST_ROOTS = 256 };

static void list(struct gc_picture *picture, size_t object) {
    if (object != GC_NONE && picture->listed_as[object] == 0) {
        picture->listed[picture->listed_count++] = object;
        picture->listed_as[object] = picture->listed_count;
    }
}

/* Lists one object for each block on each side. When a block is a cell, that is all of them. */
static void place_live_object(struct gc_picture *picture, size_t index) {
    const struct gc_snapshot_object *object = &picture->snapshot->objects[index];
    size_t kind = gc_kind_of(picture, index);
    bool is_first = gc_map_add_live(&picture->before, object->address, object->cells, kind);
    if (picture->has_after) {
        is_first |= gc_map_add_live(&picture->after, object->new_address, object->cells, kind);
        picture->moved += object->new_address != object->address ? object->cells : 0;
    }
    if (is_first) {
        list(picture, index);
    }
}

static void free_picture(struct gc_picture *picture) {
    if (picture != NULL) {
        free(picture->before.starts);
        free(picture->after.starts);
        free(picture->listed_as);
        free(picture);
    }
}

/* A collector's regions may show freed cells as in use. Then more seems held than it says it kept.
 */
static bool is_held_garbage_kept(const struct gc_picture *picture) {
    const struct gc_snapshot *snapshot = picture->snapshot;
    size_t cells = snapshot->reachable_cells;
    for (size_t i = 0; i < snapshot->object_count; i++) {
        if (!snapshot->objects[i].is_reachable && gc_seems_held(picture, i)) {
            cells += snapshot->objects[i].cells;
        }
    }
    return cells <= picture->sight->report.live;
}

/* NULL if memory runs out. */
static struct gc_picture *draw(const struct gc_sight *sight, const struct gc_history *history,
                               bool has_after) {
    const struct gc_snapshot *snapshot = sight->before;
    size_t block = gc_map_block_size(&snapshot->layout);
    block = has_after ? gc_max(block, gc_map_block_size(sight->layout)) : block;
    struct gc_picture *picture = calloc(1, sizeof *picture);
    if (picture == NULL) {
        return NULL;
    }
    picture->sight = sight;
    picture->snapshot = snapshot;
    picture->history = history;
    picture->has_after = has_after;
    picture->listed_as = calloc(snapshot->object_count + 1, sizeof *picture->listed_as);
    if (picture->listed_as == NULL || !gc_map_draw(&picture->before, &snapshot->layout, block) ||
        (has_after && !gc_map_draw(&picture->after, sight->layout, block))) {
        free_picture(picture);
        return NULL;
    }
    for (size_t i = 0; i < snapshot->object_count; i++) {
        const struct gc_snapshot_object *object = &snapshot->objects[i];
        gc_map_add_object(&picture->before, object->address, object->cells);
    }
    for (size_t i = 0; i < snapshot->reached_count; i++) {
        place_live_object(picture, snapshot->reached[i]);
    }
    picture->shows_held = has_after && is_held_garbage_kept(picture);
    return picture;
}

/* The heap before */

static void put_objects(json_t **record, struct gc_picture *picture) {
    json_t *objects = json_array();
    for (size_t i = 0; i < picture->listed_count; i++) {
        gc_json_append(&objects, gc_live_object_json(picture, picture->listed[i]));
    }
    gc_json_put(record, "objects", objects);
    json_t *garbage = json_array();
    for (size_t i = 0; picture->before.block == 1 && i < picture->snapshot->object_count; i++) {
        if (!picture->snapshot->objects[i].is_reachable) {
            gc_json_append(&garbage, gc_dead_object_json(picture, i));
        }
    }
    gc_json_put(record, "garbage", garbage);
}

/* Most raw stack words repeat an exact root, and those are left out. */
static void put_roots(json_t **record, const struct gc_picture *picture) {
    json_t *roots = json_array();
    size_t more = 0;
    for (size_t i = 0; i < picture->snapshot->root_count; i++) {
        const struct gc_snapshot_root *root = &picture->snapshot->roots[i];
        json_int_t object = gc_index_in_list(picture, root->target);
        if (root->is_ambiguous && !gc_is_kept_by_ambiguity(picture, root->target)) {
            continue;
        }
        if (object < 0 || json_array_size(roots) == MOST_ROOTS) {
            more++;
            continue;
        }
        struct gc_phrase name = gc_name_slot(picture->snapshot, (struct gc_slot){GC_NONE, i});
        gc_json_append(&roots,
                       json_pack("{so sI}", "name", gc_json_text(name.text), "object", object));
    }
    gc_json_put(record, "roots", roots);
    gc_json_put_count(record, "more_roots", more);
}

static void put_runs(json_t **record, const struct gc_map *map, const struct gc_history *history) {
    if (map->block > 1 || history->run_count > GC_MOST_RUNS) {
        return;
    }
    json_t *runs = json_array();
    for (const struct gc_run *run = history->runs; run < history->runs + history->run_count;
         run++) {
        gc_json_append(&runs, json_pack("[II]", (json_int_t)gc_map_position(map, run->start),
                                        (json_int_t)gc_run_size(*run)));
    }
    gc_json_put(record, "filled", runs);
}

static void put_moments(json_t **record, const struct gc_history *history) {
    json_t *moments = json_array();
    for (size_t i = 0; i < history->moment_count; i++) {
        const struct gc_moment *moment = &history->moments[i];
        gc_json_append(&moments,
                       json_pack("{sI sb sI sI}", "pause", (json_int_t)moment->pause, "ended",
                                 moment->has_ended, "allocated", (json_int_t)moment->allocated,
                                 "work", (json_int_t)moment->work));
    }
    gc_json_put_count(record, "pauses", history->steps + 1);
    gc_json_put(record, "moments", moments);
}

static void put_before(json_t **record, struct gc_picture *picture) {
    json_t *kinds = json_array();
    for (size_t kind = 0; kind < picture->kind_count; kind++) {
        gc_json_append(&kinds, gc_kind_json(picture, picture->kind_examples[kind]));
    }
    gc_json_put_count(record, "block", picture->before.block);
    gc_json_put(record, "kinds", kinds);
    gc_json_put(record, "before", gc_map_json(&picture->before, picture->kind_count));
    put_objects(record, picture);
    put_roots(record, picture);
    put_runs(record, &picture->before, picture->history);
    put_moments(record, picture->history);
}

/* What the collection did */

static bool keeps_order(const struct gc_snapshot *snapshot) {
    uintptr_t last = 0;
    for (size_t i = 0; i < snapshot->object_count; i++) {
        const struct gc_snapshot_object *object = &snapshot->objects[i];
        if (object->is_reachable && object->new_address != object->address) {
            if ((uintptr_t)object->new_address <= last) {
                return false;
            }
            last = (uintptr_t)object->new_address;
        }
    }
    return true;
}

/* They cover every object, listed or not. All count cells, but `remembered` counts objects. */
struct totals {
    size_t promoted, remembered, ambiguous, held_new, held_reachable;
};

static void add_to_totals(struct totals *totals, const struct gc_picture *picture, size_t index) {
    const struct gc_snapshot_object *object = &picture->snapshot->objects[index];
    const struct gc_history *history = picture->history;
    if (history->notes != NULL && history->notes[index].is_remembered) {
        totals->remembered++;
    }
    if (object->is_reachable) {
        totals->promoted += gc_is_promoted(picture, index) ? object->cells : 0;
        totals->ambiguous += gc_is_kept_by_ambiguity(picture, index) ? object->cells : 0;
    } else if (history->moment_count > 0 && picture->shows_held && gc_seems_held(picture, index)) {
        const struct gc_glimpse *at_start = gc_glimpse_at(&history->moments[0], object->address);
        totals->held_new += at_start == NULL ? object->cells : 0;
        totals->held_reachable += at_start != NULL && at_start->is_reachable ? object->cells : 0;
    }
}

static void put_totals(json_t **record, const struct gc_picture *picture) {
    struct totals totals = {0};
    for (size_t i = 0; i < picture->snapshot->object_count; i++) {
        add_to_totals(&totals, picture, i);
    }
    gc_json_put_count(record, "moved", picture->moved);
    gc_json_put(record, "ordered", json_boolean(keeps_order(picture->snapshot)));
    gc_json_put_count(record, "promoted", totals.promoted);
    gc_json_put_count(record, "remembered", totals.remembered);
    gc_json_put_count(record, "ambiguous", totals.ambiguous);
    gc_json_put_count(record, "held_new", totals.held_new);
    gc_json_put_count(record, "held_reachable", totals.held_reachable);
}

void gc_put_collection(json_t **record, const struct gc_sight *sight,
                       const struct gc_history *history) {
    struct gc_picture *picture = draw(sight, history, true);
    if (picture != NULL) {
        put_totals(record, picture);
        put_before(record, picture);
    }
    gc_json_put(record, "after",
                picture != NULL ? gc_map_json(&picture->after, picture->kind_count) : NULL);
    free_picture(picture);
}

/* The last pointer of a finding's path, with the objects at its two ends. */
static json_t *culprit_json(struct gc_picture *picture, struct gc_slot slot) {
    size_t target = gc_target_of(picture->snapshot, slot);
    list(picture, slot.object);
    list(picture, target);
    return json_pack("{so sI sI}", "path", gc_json_text(gc_name_path(picture->snapshot, slot).text),
                     "holder", gc_index_in_list(picture, slot.object), "object",
                     gc_index_in_list(picture, target));
}

void gc_put_failure(json_t **record, const struct gc_sight *sight, const struct gc_history *history,
                    const struct gc_slot *slot) {
    struct gc_picture *picture = draw(sight, history, false);
    if (picture != NULL) {
        if (slot != NULL) {
            gc_json_put(record, "pointer", culprit_json(picture, *slot));
        }
        put_before(record, picture);
    }
    free_picture(picture);
}

void gc_put_end(json_t **record, const struct gc_sight *sight, const struct gc_history *history) {
    struct gc_map *map = calloc(1, sizeof *map);
    if (map != NULL && gc_map_draw(map, sight->layout, 1)) {
        put_runs(record, map, history);
        free(map->starts);
    }
    free(map);
}
