#include "record/history.h"

#include <stdlib.h>

void gc_remember_run(struct gc_history *history, struct gc_run used) {
    size_t count = history->run_count;
    history->allocated += gc_run_size(used);
    if (count > 0 && count <= GC_MOST_RUNS && history->runs[count - 1].end == used.start) {
        history->runs[count - 1].end = used.end;
    } else if (gc_run_size(used) > 0 && history->run_count++ < GC_MOST_RUNS) {
        history->runs[count] = used;
    }
}

/* Notes */

static bool is_remembered(const struct gc_sight *sight, const struct gc_snapshot_object *object) {
    for (size_t i = 0; sight->collector->is_remembered != NULL && i < 2 * object->cells; i++) {
        const gc_word *slot = &gc_words(object->address)[i];
        if (sight->collector->is_remembered(sight->state, object->address, slot)) {
            return true;
        }
    }
    return false;
}

static struct gc_note take_note(const struct gc_history *history, const struct gc_sight *sight,
                                const struct gc_snapshot_object *object) {
    struct gc_note note = {0};
    if (sight->collector->is_young != NULL) {
        note.is_young = sight->collector->is_young(sight->state, object->address);
        note.is_remembered = !note.is_young && is_remembered(sight, object);
    }
    if (history->extras->count_of != NULL) {
        note.count = history->extras->count_of(sight->state, object->address);
    }
    return note;
}

void gc_remember_notes(struct gc_history *history, const struct gc_sight *sight) {
    const struct gc_snapshot *snapshot = sight->before;
    history->notes = calloc(snapshot->object_count + 1, sizeof *history->notes);
    for (size_t i = 0; history->notes != NULL && i < snapshot->object_count; i++) {
        history->notes[i] = take_note(history, sight, &snapshot->objects[i]);
    }
}

void gc_forget_notes(struct gc_history *history) {
    free(history->notes);
    history->notes = NULL;
}

/* Moments */

gc_word gc_digest(const struct gc_snapshot *snapshot, size_t object) {
    static const gc_word odd_multiplier = UINT64_C(0x9e3779b97f4a7c15);
    const gc_word *words = &snapshot->words[snapshot->objects[object].first_word];
    gc_word digest = 0;
    for (size_t i = 0; i < 2 * snapshot->objects[object].cells; i++) {
        digest = (digest + words[i]) * odd_multiplier;
    }
    return digest;
}

static char colour_of(const struct gc_sight *sight, const gc_cell *object) {
    if (sight->collector->colour_of == NULL) {
        return 'o';
    }
    enum gc_colour colour = sight->collector->colour_of(sight->state, object);
    return colour <= GC_BLACK ? "wgb"[colour] : (char)'o';
}

/* The moments have no gaps: once one is missed, so are all that follow. */
static bool is_wanted(const struct gc_history *history, const struct gc_snapshot *snapshot,
                      bool has_ended) {
    size_t earlier = 2 * history->steps + has_ended - 1;
    return history->moment_count == earlier && earlier < GC_MOST_MOMENTS &&
           (earlier == 0 || snapshot->object_count <= GC_SMALL_HEAP);
}

void gc_remember_moment(struct gc_history *history, const struct gc_sight *sight, bool has_ended) {
    const struct gc_snapshot *snapshot = sight->before;
    if (!is_wanted(history, snapshot, has_ended)) {
        return;
    }
    struct gc_glimpse *objects = calloc(snapshot->object_count + 1, sizeof *objects);
    if (objects == NULL) {
        return;
    }
    for (size_t i = 0; i < snapshot->object_count; i++) {
        const struct gc_snapshot_object *object = &snapshot->objects[i];
        objects[i] = (struct gc_glimpse){object->address, gc_digest(snapshot, i),
                                         colour_of(sight, object->address), object->is_reachable};
    }
    history->moments[history->moment_count++] =
        (struct gc_moment){.pause = history->steps + 1,
                           .has_ended = has_ended,
                           .allocated = history->allocated,
                           .work = has_ended ? sight->report.work : 0,
                           .objects = objects,
                           .object_count = snapshot->object_count};
}

static int compare_with_glimpse(const void *address, const void *glimpse) {
    uintptr_t other = (uintptr_t)((const struct gc_glimpse *)glimpse)->address;
    return ((uintptr_t)address > other) - ((uintptr_t)address < other);
}

const struct gc_glimpse *gc_glimpse_at(const struct gc_moment *moment, const gc_cell *address) {
    return bsearch(address, moment->objects, moment->object_count, sizeof *moment->objects,
                   compare_with_glimpse);
}

void gc_forget_collection(struct gc_history *history) {
    gc_forget_notes(history);
    while (history->moment_count > 0) {
        free(history->moments[--history->moment_count].objects);
    }
    history->steps = 0;
    history->run_count = 0;
}
