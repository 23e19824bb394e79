#include "base/map.h"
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
        note.count = history->extras->count_of(history->extras->state, object->address);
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

gc_word gc_digest(const void *object) {
    return hash_bytes(object, gc_cells_in(object) * sizeof(gc_cell));
}

static int compare_tracks(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const struct gc_track *)left)->address;
    uintptr_t b = (uintptr_t)((const struct gc_track *)right)->address;
    return (a > b) - (a < b);
}

struct gc_track *gc_track_of(const struct gc_history *history, const gc_cell *address) {
    struct gc_track key = {.address = address};
    return bsearch(&key, history->tracks.items, history->sorted_tracks, sizeof key, compare_tracks);
}

/* Makes room for a moment, if it is wanted. Once one is missed, so are all that follow. */
static bool begin_moment(struct gc_history *history, enum gc_when when, size_t objects) {
    bool is_wanted = history->steps == 0 && when == GC_PAUSE_ENDS;
    if (history->moment_count > 0) {
        const struct gc_moment *last = &history->moments[history->moment_count - 1];
        is_wanted = last->pause + (last->when == GC_PAUSE_ENDS) == history->steps + 1 &&
                    (last->when == GC_PAUSE_BEGINS) == (when == GC_PAUSE_ENDS) &&
                    history->moment_count < GC_MOST_MOMENTS && objects <= GC_SMALL_HEAP;
    }
    return is_wanted && array_try_reserve(&history->tracks, history->tracks.count + objects + 1);
}

static void track(struct gc_history *history, const gc_cell *address, bool is_reachable) {
    struct gc_track *found = gc_track_of(history, address);
    if (found == NULL) {
        found = &history->tracks.items[history->tracks.count++];
        *found = (struct gc_track){.address = address, .digest = gc_digest(address)};
        memset(found->colours, '-', history->moment_count);
    }
    found->is_reachable = is_reachable;
}

static void end_moment(struct gc_history *history, const struct gc_sight *sight,
                       enum gc_when when) {
    size_t now = history->moment_count++;
    uint64_t work = when == GC_PAUSE_ENDS ? sight->report.work : 0;
    history->moments[now] = (struct gc_moment){when, history->steps + 1, history->allocated, work};
    history->sorted_tracks = history->tracks.count;
    qsort(history->tracks.items, history->tracks.count, sizeof(struct gc_track), compare_tracks);
    for (size_t i = 0; i < history->tracks.count; i++) {
        struct gc_track *one = &history->tracks.items[i];
        size_t colour = sight->collector->colour_of != NULL
                            ? sight->collector->colour_of(sight->state, one->address)
                            : GC_NONE;
        one->colours[now] = (one->is_reachable ? "WGBO" : "wgbo")[gc_min(colour, GC_BLACK + 1)];
        one->same_from = one->digest == gc_digest(one->address) ? one->same_from : (uint8_t)now;
        one->digest = gc_digest(one->address);
    }
}

void gc_remember_pause(struct gc_history *history, const struct gc_sight *sight,
                       enum gc_when when) {
    const struct gc_snapshot *snapshot = sight->before;
    if (begin_moment(history, when, snapshot->object_count)) {
        /* This tells all that the end of the program's last run does, and takes its place. */
        history->moment_count -=
            when == GC_PAUSE_BEGINS &&
            history->moments[history->moment_count - 1].when == GC_PROGRAM_RUNS;
        for (size_t i = 0; i < snapshot->object_count; i++) {
            track(history, snapshot->objects[i].address, snapshot->objects[i].is_reachable);
        }
        end_moment(history, sight, when);
    }
}

/* Nothing is traced between pauses, so an object counts as reachable until the next. */
void gc_remember_progress(struct gc_history *history, const struct gc_sight *sight,
                          struct gc_run used) {
    if (begin_moment(history, GC_PROGRAM_RUNS, history->tracks.count + gc_run_size(used))) {
        for (const gc_cell *object = used.start; object < used.end; object += gc_cells_in(object)) {
            track(history, object, true);
        }
        end_moment(history, sight, GC_PROGRAM_RUNS);
    }
}

void gc_forget_collection(struct gc_history *history) {
    gc_forget_notes(history);
    history->tracks.count = history->sorted_tracks = history->moment_count = 0;
    history->steps = history->run_count = 0;
}

void gc_forget_remains(struct gc_history *history) {
    while (history->remains_count > 0) {
        json_decref(history->remains[--history->remains_count].json);
    }
}
