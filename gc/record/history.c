#include "record/record.h"

void gc_remember_run(struct gc_history *history, struct gc_run used) {
    size_t count = history->run_count;
    history->allocated += gc_run_size(used);
    history->occupied += gc_run_size(used);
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

gc_word gc_digest(const gc_word *words) {
    static const gc_word odd_multiplier = UINT64_C(0x9e3779b97f4a7c15);
    gc_word digest = 0;
    for (size_t i = 0; i < 2 * gc_cells_in((const gc_cell *)words); i++) {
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

static int compare_glimpses(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const struct gc_glimpse *)left)->address;
    uintptr_t b = (uintptr_t)((const struct gc_glimpse *)right)->address;
    return (a > b) - (a < b);
}

/* The moments have no gaps: once one is missed, so are all that follow. */
static bool is_wanted(const struct gc_history *history, enum gc_when when, size_t objects) {
    if (history->moment_count == 0) {
        return history->steps == 0 && when == GC_PAUSE_ENDS;
    }
    const struct gc_moment *last = &history->moments[history->moment_count - 1];
    return last->pause + (last->when == GC_PAUSE_ENDS) == history->steps + 1 &&
           (last->when == GC_PAUSE_BEGINS) == (when == GC_PAUSE_ENDS) &&
           history->moment_count < GC_MOST_MOMENTS && objects <= GC_SMALL_HEAP;
}

static void add_moment(struct gc_history *history, const struct gc_sight *sight, enum gc_when when,
                       struct gc_glimpse *objects, size_t count) {
    for (struct gc_glimpse *glimpse = objects; glimpse < objects + count; glimpse++) {
        glimpse->colour = colour_of(sight, glimpse->address);
        glimpse->digest = gc_digest((const gc_word *)glimpse->address);
    }
    history->moments[history->moment_count++] =
        (struct gc_moment){.when = when,
                           .pause = history->steps + 1,
                           .allocated = history->allocated,
                           .work = when == GC_PAUSE_ENDS ? sight->report.work : 0,
                           .objects = objects,
                           .object_count = count};
}

void gc_remember_pause(struct gc_history *history, const struct gc_sight *sight,
                       enum gc_when when) {
    size_t count = sight->before->object_count;
    struct gc_glimpse *objects =
        is_wanted(history, when, count) ? calloc(count + 1, sizeof *objects) : NULL;
    if (objects == NULL) {
        return;
    }
    /* This tells all that the end of the program's last run does. */
    if (history->moment_count > 0 &&
        history->moments[history->moment_count - 1].when == GC_PROGRAM_RUNS) {
        free(history->moments[--history->moment_count].objects);
    }
    for (size_t i = 0; i < count; i++) {
        objects[i].address = sight->before->objects[i].address;
        objects[i].is_reachable = sight->before->objects[i].is_reachable;
    }
    add_moment(history, sight, when, objects, count);
}

/* Nothing is traced between pauses, so an object counts as reachable until it is known not to be.
 */
void gc_remember_progress(struct gc_history *history, const struct gc_sight *sight,
                          struct gc_run used) {
    const struct gc_moment *last = &history->moments[gc_max(history->moment_count, 1) - 1];
    size_t room = last->object_count + gc_run_size(used);
    struct gc_glimpse *objects =
        is_wanted(history, GC_PROGRAM_RUNS, room) ? calloc(room, sizeof *objects) : NULL;
    if (objects == NULL) {
        return;
    }
    size_t count = last->object_count;
    memcpy(objects, last->objects, count * sizeof *objects);
    for (const gc_cell *object = used.start; object < used.end; object += gc_cells_in(object)) {
        objects[count++] = (struct gc_glimpse){.address = object, .is_reachable = true};
    }
    qsort(objects, count, sizeof *objects, compare_glimpses);
    add_moment(history, sight, GC_PROGRAM_RUNS, objects, count);
}

const struct gc_glimpse *gc_glimpse_at(const struct gc_moment *moment, const gc_cell *address) {
    return bsearch(&(struct gc_glimpse){.address = address}, moment->objects, moment->object_count,
                   sizeof *moment->objects, compare_glimpses);
}

void gc_forget_collection(struct gc_history *history) {
    gc_forget_notes(history);
    while (history->moment_count > 0) {
        free(history->moments[--history->moment_count].objects);
    }
    history->steps = 0;
    history->run_count = 0;
}

void gc_forget_remains(struct gc_history *history) {
    while (history->remains_count > 0) {
        json_decref(history->remains[--history->remains_count].json);
    }
}
