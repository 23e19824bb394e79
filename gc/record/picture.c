/* Chooses the objects to list, and says what holds for the heap as a whole. */
#include "record/record.h"

enum { MOST_ROOTS = 256 };

static void list(struct gc_picture *picture, size_t object) {
    if (object != GC_NONE && picture->notes[object].listed_as == 0) {
        picture->listed[picture->listed_count++] = object;
        picture->notes[object].listed_as = picture->listed_count;
    }
}

/* Lists one object for each block on each side. When a block is a cell, that is all of them. */
static void place_live_object(struct gc_picture *picture, size_t index) {
    const struct gc_snapshot_object *object = &picture->snapshot->objects[index];
    size_t kind = gc_kind_of(picture, index);
    bool is_first = gc_map_add_live(&picture->before, object->address, object->cells, kind);
    if (picture->has_after) {
        is_first |= gc_map_add_live(&picture->after, object->new_address, object->cells, kind);
    }
    if (is_first) {
        list(picture, index);
    }
}

static void draw(struct gc_picture *picture) {
    const struct gc_snapshot *snapshot = picture->snapshot;
    const struct gc_layout *now = &picture->recorder->verifier->layout;
    size_t block = gc_map_block_size(&snapshot->layout);
    if (picture->has_after) {
        block = gc_max(block, gc_map_block_size(now));
        gc_map_draw(&picture->after, now, &snapshot->layout, block);
    }
    gc_map_draw(&picture->before, &snapshot->layout, now, block);
    for (size_t i = 0; i < snapshot->object_count; i++) {
        const struct gc_snapshot_object *object = &snapshot->objects[i];
        gc_map_add_object(&picture->before, object->address, object->cells);
    }
    for (size_t i = 0; i < snapshot->reached_count; i++) {
        place_live_object(picture, snapshot->reached[i]);
    }
}

/* The heap before */

static void put_objects(json_t *record, struct gc_picture *picture) {
    json_t *objects = json_array();
    for (size_t i = 0; i < picture->listed_count; i++) {
        gc_json_append(objects, gc_object_json(picture, picture->listed[i]));
    }
    gc_json_put(record, "objects", objects);
    json_t *garbage = json_array();
    for (size_t i = 0; picture->before.block == 1 && i < picture->snapshot->object_count; i++) {
        if (!picture->snapshot->objects[i].is_reachable) {
            gc_json_append(garbage, gc_object_json(picture, i));
        }
    }
    gc_json_put(record, "garbage", garbage);
}

/* Most raw stack words repeat an exact root, and those are left out. */
static void put_roots(json_t *record, const struct gc_picture *picture) {
    json_t *roots = json_array();
    size_t more = 0;
    for (size_t i = 0; i < picture->snapshot->root_count; i++) {
        const struct gc_snapshot_root *root = &picture->snapshot->roots[i];
        json_int_t object = gc_index_in_list(picture, root->target);
        if (root->is_ambiguous && !gc_is_kept_by_ambiguity(picture->snapshot, root->target)) {
            continue;
        }
        if (object < 0 || json_array_size(roots) == MOST_ROOTS) {
            more++;
            continue;
        }
        struct gc_phrase name = gc_name_slot(picture->snapshot, (struct gc_slot){GC_NONE, i});
        gc_json_append(roots,
                       json_pack("{so sI}", "name", gc_json_text(name.text), "object", object));
    }
    gc_json_put(record, "roots", roots);
    gc_json_put_count(record, "more_roots", more);
}

void gc_put_runs(json_t *record, const struct gc_map *map, const struct gc_recorder *recorder) {
    if (map->block > 1 || recorder->run_count > GC_MOST_RUNS) {
        return;
    }
    json_t *runs = json_array();
    for (const struct gc_run *run = recorder->runs; run < recorder->runs + recorder->run_count;
         run++) {
        gc_json_append(runs, json_pack("[II]", (json_int_t)gc_map_position(map, run->start),
                                       (json_int_t)gc_run_size(*run)));
    }
    gc_json_put(record, "filled", runs);
}

static void put_moments(json_t *record, const struct gc_recorder *recorder) {
    json_t *moments = json_array();
    for (size_t i = 0; i < recorder->moment_count; i++) {
        const struct gc_moment *moment = &recorder->moments[i];
        json_t *json = json_pack("{sI sb sI sI}", "pause", (json_int_t)moment->pause, "ended",
                                 moment->when == GC_PAUSE_ENDS, "allocated",
                                 (json_int_t)moment->allocated, "work", (json_int_t)moment->work);
        gc_json_put_flag(json, "running", moment->when == GC_PROGRAM_RUNS);
        gc_json_append(moments, json);
    }
    gc_json_put_count(record, "pauses", recorder->steps + 1);
    gc_json_put(record, "moments", moments);
}

static void put_before(json_t *record, struct gc_picture *picture) {
    gc_json_put_count(record, "block", picture->before.block);
    gc_json_put(record, "kinds", gc_kinds_json(picture));
    gc_json_put(record, "before", gc_map_json(&picture->before, picture->kind_count));
    put_objects(record, picture);
    put_roots(record, picture);
    gc_put_runs(record, &picture->before, picture->recorder);
    put_moments(record, picture->recorder);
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
    size_t moved, promoted, remembered, ambiguous, garbage_moved, held_new, held_reachable;
};

static void add_to_totals(struct totals *totals, const struct gc_picture *picture, size_t index) {
    const struct gc_snapshot_object *object = &picture->snapshot->objects[index];
    const struct gc_recorder *recorder = picture->recorder;
    const gc_cell *after = picture->notes[index].new_address;
    totals->remembered += picture->notes[index].is_remembered;
    if (object->is_reachable) {
        totals->moved += after != object->address ? object->cells : 0;
        totals->promoted += picture->notes[index].is_promoted ? object->cells : 0;
        totals->ambiguous += gc_is_kept_by_ambiguity(picture->snapshot, index) ? object->cells : 0;
    } else if (after != NULL && after != object->address) {
        totals->garbage_moved += object->cells;
    } else if (after != NULL && recorder->moment_count > 0) {
        const struct gc_track *track = gc_track_of(recorder, object->address);
        char at_start = track != NULL ? track->colours[0] : (char)'-';
        totals->held_new += at_start == '-' ? object->cells : 0;
        totals->held_reachable += strchr("WGBO", at_start) != NULL ? object->cells : 0;
    }
}

static void put_after(json_t *record, const struct gc_picture *picture) {
    struct totals totals = {0};
    for (size_t i = 0; i < picture->snapshot->object_count; i++) {
        add_to_totals(&totals, picture, i);
    }
    gc_json_put_count(record, "moved", totals.moved);
    gc_json_put_count(record, "garbage_moved", totals.garbage_moved);
    gc_json_put(record, "ordered", json_boolean(keeps_order(picture->snapshot)));
    gc_json_put_count(record, "promoted", totals.promoted);
    gc_json_put_count(record, "remembered", totals.remembered);
    gc_json_put_count(record, "ambiguous", totals.ambiguous);
    gc_json_put_count(record, "held_new", totals.held_new);
    gc_json_put_count(record, "held_reachable", totals.held_reachable);
    gc_json_put(record, "after", gc_map_json(&picture->after, picture->kind_count));
}

/* The last pointer of a finding's path, with the objects at its two ends. */
static json_t *culprit_json(struct gc_picture *picture, struct gc_slot slot) {
    size_t target = gc_snapshot_word_at(picture->snapshot, slot).target;
    list(picture, slot.object);
    list(picture, target);
    return json_pack("{so sI sI}", "path",
                     gc_json_text(gc_spell_path(picture->snapshot, slot, 1).text), "holder",
                     gc_index_in_list(picture, slot.object), "object",
                     gc_index_in_list(picture, target));
}

void gc_put_picture(json_t *record, struct gc_recorder *recorder, bool has_after,
                    const struct gc_slot *slot) {
    struct gc_picture *picture = calloc(1, sizeof *picture);
    gc_require_memory(picture != NULL);
    gc_require_notes(recorder);
    picture->recorder = recorder;
    picture->snapshot = &recorder->verifier->before;
    picture->notes = recorder->notes.items;
    picture->has_after = has_after;
    draw(picture);
    if (slot != NULL) {
        gc_json_put(record, "pointer", culprit_json(picture, *slot));
    }
    if (has_after) {
        put_after(record, picture);
    }
    put_before(record, picture);
    free(picture->before.starts);
    free(picture->after.starts);
    free(picture);
}
