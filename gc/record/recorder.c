/* Chooses the collections to record, and makes one record of each, of a failure, and of the end. */
#include "record/recorder.h"

#include "host/profile.h"
#include "record/record.h"

enum { FORMAT = 1, ALWAYS_RECORDED = 64, RECORDED_PER_DOUBLING = 16 };

struct recorder {
    gc_record_writer *write;
    void *context;
    struct gc_sight sight; /* as the last pause began; only its collector is still of use */
    struct gc_history history;
};

static bool is_sampled(uint64_t collection) {
    uint64_t stride = 1;
    while (collection > ALWAYS_RECORDED && collection > stride * 2 * RECORDED_PER_DOUBLING) {
        stride *= 2;
    }
    return collection % stride == 0;
}

static json_t *traits_json(const struct gc_collector *collector) {
    struct gc_profile profile = gc_profile_of(collector);
    const struct {
        const char *name;
        bool holds;
    } traits[] = {{"copies", profile.copies},
                  {"slides", profile.slides},
                  {"floats", profile.floats},
                  {"conservative", profile.is_conservative},
                  {"counts", profile.counts_references},
                  {"generations", profile.has_generations},
                  {"colours", profile.has_colours}};
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++) {
        if (traits[i].holds) {
            gc_json_append(&names, json_string(traits[i].name));
        }
    }
    return names;
}

static json_t *heading(const struct recorder *recorder, const struct gc_sight *sight,
                       const char *kind) {
    return json_pack("{si sI ss sI so}", "format", FORMAT, "collection",
                     (json_int_t)sight->collection, "kind", kind, "allocated",
                     (json_int_t)recorder->history.allocated, "traits",
                     traits_json(sight->collector));
}

static uint64_t swept_so_far(const struct gc_sight *sight) {
    return sight->collector->swept != NULL ? sight->collector->swept(sight->state) : 0;
}

static void put_swept(json_t **record, const struct gc_sight *sight, uint64_t before) {
    if (sight->collector->swept != NULL) {
        gc_json_put(record, "swept",
                    json_pack("[II]", (json_int_t)before, (json_int_t)swept_so_far(sight)));
    }
}

static json_t *collection_json(struct recorder *recorder, const struct gc_sight *sight) {
    struct gc_history *history = &recorder->history;
    json_t *record = heading(recorder, sight, sight->report.kind == GC_MINOR ? "minor" : "major");
    gc_json_put_flag(&record, "full", sight->is_full);
    if (history->extras->when_recorded != NULL) {
        gc_json_put(&record, "note", gc_json_text(history->extras->when_recorded));
    }
    gc_json_put_count(&record, "occupied", history->occupied);
    gc_json_put_count(&record, "kept", sight->report.live);
    put_swept(&record, sight, history->swept);
    if (history->extras->freed != NULL) {
        struct gc_freed freed = history->extras->freed(history->extras->state);
        gc_json_put_count(&record, "freed_by_counts", freed.by_counts);
        gc_json_put_count(&record, "freed_by_trial_deletion", freed.by_trial_deletion);
    }
    gc_put_picture(&record, sight, history, true, NULL);
    return record;
}

/* The observer */

static void filled(void *context, struct gc_run used) {
    struct recorder *recorder = context;
    gc_remember_run(&recorder->history, used);
    if (recorder->history.extras->when_recorded != NULL && gc_run_size(used) > 0) {
        gc_remember_progress(&recorder->history, &recorder->sight, used);
    }
}

static void before_pause(void *context, const struct gc_sight *sight) {
    struct recorder *recorder = context;
    struct gc_history *history = &recorder->history;
    recorder->sight = *sight;
    history->swept = swept_so_far(sight);
    gc_forget_notes(history);
    if (sight->before != NULL && is_sampled(sight->collection)) {
        gc_remember_notes(history, sight);
        gc_remember_pause(history, sight, GC_PAUSE_BEGINS);
    }
}

static void after_pause(void *context, const struct gc_sight *sight) {
    struct recorder *recorder = context;
    struct gc_history *history = &recorder->history;
    bool is_recorded = sight->before != NULL && is_sampled(sight->collection);
    if (sight->report.kind == GC_STEP) {
        if (is_recorded) {
            gc_remember_pause(history, sight, GC_PAUSE_ENDS);
        }
        gc_forget_notes(history);
        history->steps++;
        return;
    }
    if (is_recorded) {
        recorder->write(recorder->context, collection_json(recorder, sight));
    } else {
        gc_forget_remains(history);
    }
    history->occupied = sight->report.live;
    gc_forget_collection(history);
}

/* The collector may have crashed, so none of its hooks is called. */
static void failed(void *context, const struct gc_sight *sight, const struct gc_finding *finding,
                   const struct gc_slot *slot) {
    struct recorder *recorder = context;
    json_t *record = heading(recorder, sight, "failure");
    gc_json_put(&record, "finding",
                json_pack("{so so so so so}", "moment", gc_json_text(finding->moment.text), "title",
                          gc_json_text(finding->title.text), "found",
                          gc_json_text(finding->found.text), "mistake",
                          gc_json_text(finding->mistake.text), "place",
                          gc_json_text(finding->place.text)));
    if (sight->before != NULL) {
        gc_put_picture(&record, sight, &recorder->history, false, slot);
    }
    recorder->write(recorder->context, record);
}

/* Where the program allocated after the last collection is of interest only for a lazy sweep. */
static void ended(void *context, const struct gc_sight *sight) {
    struct recorder *recorder = context;
    if (sight->collector->swept != NULL && sight->collection > 1 &&
        gc_map_block_size(sight->layout) == 1) {
        json_t *record = heading(recorder, sight, "end");
        put_swept(&record, sight, swept_so_far(sight));
        struct gc_map *map = calloc(1, sizeof *map);
        if (map != NULL && gc_map_draw(map, sight->layout, sight->layout, 1)) {
            gc_put_runs(&record, map, &recorder->history);
            free(map->starts);
        }
        free(map);
        recorder->write(recorder->context, record);
    }
    gc_forget_collection(&recorder->history);
    gc_forget_remains(&recorder->history);
    free(recorder->history.tracks.items);
    free(recorder);
}

bool gc_recorder_create(struct gc_observer *observer, const struct gc_extras *extras,
                        gc_record_writer *write, void *context) {
    struct recorder *recorder = calloc(1, sizeof *recorder);
    if (recorder == NULL) {
        return false;
    }
    recorder->write = write;
    recorder->context = context;
    recorder->history.extras = extras;
    *observer = (struct gc_observer){.context = recorder,
                                     .filled = filled,
                                     .before_pause = before_pause,
                                     .after_pause = after_pause,
                                     .failed = failed,
                                     .ended = ended};
    return true;
}
