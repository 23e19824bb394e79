#include "base/map.h"
#include "record/record.h"

void gc_remember_run(struct gc_recorder *recorder, struct gc_run used) {
    size_t count = recorder->run_count;
    recorder->allocated += gc_run_size(used);
    recorder->occupied += gc_run_size(used);
    if (count > 0 && count <= GC_MOST_RUNS && recorder->runs[count - 1].end == used.start) {
        recorder->runs[count - 1].end = used.end;
    } else if (gc_run_size(used) > 0 && recorder->run_count++ < GC_MOST_RUNS) {
        recorder->runs[count] = used;
    }
}

/* Moments */

gc_word gc_digest(const void *object) {
    return hash_bytes(object, gc_cells_in(object) * sizeof(gc_cell));
}

struct gc_track *gc_track_of(const struct gc_recorder *recorder, const gc_cell *address) {
    struct gc_track *tracks = recorder->tracks.items;
    size_t n = gc_count_up_to(tracks, recorder->sorted_tracks, sizeof *tracks, address);
    return n > 0 && tracks[n - 1].address == address ? &tracks[n - 1] : NULL;
}

/* Makes room for a moment, if it is wanted. Once one is missed, so are all that follow. */
static bool begin_moment(struct gc_recorder *recorder, enum gc_when when, size_t objects) {
    bool is_wanted = recorder->steps == 0 && when == GC_PAUSE_ENDS;
    if (recorder->moment_count > 0) {
        const struct gc_moment *last = &recorder->moments[recorder->moment_count - 1];
        is_wanted = last->pause + (last->when == GC_PAUSE_ENDS) == recorder->steps + 1 &&
                    (last->when == GC_PAUSE_BEGINS) == (when == GC_PAUSE_ENDS) &&
                    recorder->moment_count < GC_MOST_MOMENTS && objects <= GC_SMALL_HEAP;
    }
    size_t room = recorder->tracks.count + objects + 1;
    gc_require_memory(!is_wanted || array_try_reserve(&recorder->tracks, room));
    return is_wanted;
}

static void track(struct gc_recorder *recorder, const gc_cell *address, bool is_reachable) {
    struct gc_track *found = gc_track_of(recorder, address);
    if (found == NULL) {
        found = &recorder->tracks.items[recorder->tracks.count++];
        *found = (struct gc_track){.address = address, .digest = gc_digest(address)};
        memset(found->colours, '-', recorder->moment_count);
    }
    found->is_reachable = is_reachable;
}

static void end_moment(struct gc_recorder *recorder, enum gc_when when) {
    const struct gc_verifier *verifier = recorder->verifier;
    size_t now = recorder->moment_count++;
    uint64_t work = when == GC_PAUSE_ENDS ? verifier->report.work : 0;
    recorder->moments[now] =
        (struct gc_moment){when, recorder->steps + 1, recorder->allocated, work};
    recorder->sorted_tracks = recorder->tracks.count;
    gc_sort_by_address(recorder->tracks.items, recorder->tracks.count, sizeof(struct gc_track));
    for (size_t i = 0; i < recorder->tracks.count; i++) {
        struct gc_track *one = &recorder->tracks.items[i];
        size_t colour = verifier->profile.has_colours
                            ? verifier->collector.colour_of(verifier->state, one->address)
                            : GC_NONE;
        one->colours[now] = (one->is_reachable ? "WGBO" : "wgbo")[gc_min(colour, GC_BLACK + 1)];
        one->same_from = one->digest == gc_digest(one->address) ? one->same_from : (uint8_t)now;
        one->digest = gc_digest(one->address);
    }
}

void gc_remember_pause(struct gc_recorder *recorder, enum gc_when when) {
    const struct gc_snapshot *snapshot = &recorder->verifier->before;
    if (begin_moment(recorder, when, snapshot->object_count)) {
        /* This tells all that the end of the program's last run does, and takes its place. */
        recorder->moment_count -=
            when == GC_PAUSE_BEGINS &&
            recorder->moments[recorder->moment_count - 1].when == GC_PROGRAM_RUNS;
        for (size_t i = 0; i < snapshot->object_count; i++) {
            track(recorder, snapshot->objects[i].address, snapshot->objects[i].is_reachable);
        }
        end_moment(recorder, when);
    }
}

/* Nothing is traced between pauses, so an object counts as reachable until the next. */
void gc_remember_progress(struct gc_recorder *recorder, struct gc_run used) {
    if (begin_moment(recorder, GC_PROGRAM_RUNS, recorder->tracks.count + gc_run_size(used))) {
        for (const gc_cell *object = used.start; object < used.end; object += gc_cells_in(object)) {
            track(recorder, object, true);
        }
        end_moment(recorder, GC_PROGRAM_RUNS);
    }
}
