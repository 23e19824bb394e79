/* Chooses the collections to record, and makes one record of each, of a failure, and of the end. */
#include "record/record.h"

enum { FORMAT = 1, ALWAYS_RECORDED = 64, RECORDED_PER_DOUBLING = 16 };

/* Of the collection that is running. */
static bool is_sampled(const struct gc_verifier *verifier) {
    uint64_t collection = verifier->collections + 1;
    uint64_t stride = 1;
    while (collection > ALWAYS_RECORDED && collection > stride * 2 * RECORDED_PER_DOUBLING) {
        stride *= 2;
    }
    return collection % stride == 0;
}

/* A small heap is followed between samples too, so that no kept garbage is forgotten. */
static bool is_followed(const struct gc_verifier *verifier) {
    return verifier->has_snapshot &&
           (is_sampled(verifier) || gc_map_block_size(&verifier->before.layout) == 1);
}

/* In the format, `copies` says what the collector's work is, however it divides its heap. */
static json_t *traits_json(const struct gc_verifier *verifier) {
    const struct gc_profile *profile = &verifier->profile;
    const struct {
        const char *name;
        bool holds;
    } traits[] = {{"copies", verifier->collector.work_verb == GC_COPIED},
                  {"slides", profile->slides},
                  {"floats", profile->floats},
                  {"conservative", profile->is_conservative},
                  {"counts", profile->counts_references},
                  {"generations", profile->has_generations},
                  {"colours", profile->has_colours}};
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++) {
        if (traits[i].holds) {
            gc_json_append(names, json_string(traits[i].name));
        }
    }
    return names;
}

static json_t *heading(const struct gc_recorder *recorder, const char *kind) {
    return json_pack("{si sI ss sI so}", "format", FORMAT, "collection",
                     (json_int_t)recorder->verifier->collections + 1, "kind", kind, "allocated",
                     (json_int_t)recorder->allocated, "traits", traits_json(recorder->verifier));
}

static json_int_t swept_so_far(const struct gc_verifier *verifier) {
    return verifier->profile.sweeps ? (json_int_t)verifier->collector.swept(verifier->state) : 0;
}

static json_t *collection_json(struct gc_recorder *recorder) {
    const struct gc_verifier *verifier = recorder->verifier;
    const struct gc_extras *extras = &verifier->host->extras;
    json_t *record = heading(recorder, verifier->report.kind == GC_MINOR ? "minor" : "major");
    gc_json_put_flag(record, "full", verifier->is_full);
    if (extras->when_recorded != NULL) {
        gc_json_put(record, "note", gc_json_text(extras->when_recorded));
    }
    gc_json_put_count(record, "occupied", recorder->occupied);
    gc_json_put_count(record, "kept", verifier->report.live);
    if (verifier->profile.sweeps) {
        gc_json_put(record, "swept", json_pack("[II]", recorder->swept, swept_so_far(verifier)));
    }
    if (extras->freed != NULL) {
        struct gc_freed freed = extras->freed(extras->state);
        gc_json_put_count(record, "freed_by_counts", freed.by_counts);
        gc_json_put_count(record, "freed_by_trial_deletion", freed.by_trial_deletion);
    }
    gc_put_picture(record, recorder, true, NULL);
    return record;
}

/* The observer */

static void filled(void *context, struct gc_run used) {
    struct gc_recorder *recorder = context;
    gc_remember_run(recorder, used);
    recorder->notes.count = 0; /* a pause that ran out of memory leaves some */
    if (recorder->verifier->host->extras.when_recorded != NULL && gc_run_size(used) > 0) {
        gc_remember_progress(recorder, used);
    }
}

static void before_pause(void *context) {
    struct gc_recorder *recorder = context;
    recorder->swept = swept_so_far(recorder->verifier);
    recorder->notes.count = 0;
    if (is_followed(recorder->verifier)) {
        gc_take_notes(recorder);
        gc_remember_pause(recorder, GC_PAUSE_BEGINS);
    }
}

static void after_pause(void *context) {
    struct gc_recorder *recorder = context;
    const struct gc_verifier *verifier = recorder->verifier;
    if (verifier->report.kind == GC_STEP) {
        if (verifier->has_snapshot && is_sampled(verifier)) {
            gc_remember_pause(recorder, GC_PAUSE_ENDS);
        }
        recorder->steps++;
    } else {
        if (is_followed(verifier)) {
            gc_find_fates(recorder);
        }
        if (is_sampled(verifier)) {
            recorder->write(recorder->context, collection_json(recorder));
        }
        recorder->occupied = verifier->report.live;
        recorder->tracks.count = recorder->sorted_tracks = recorder->moment_count = 0;
        recorder->steps = recorder->run_count = 0;
    }
    recorder->notes.count = 0;
}

/* The collector may have crashed, so none of its hooks is called. */
static void failed(void *context, const struct gc_finding *finding, const struct gc_slot *slot) {
    struct gc_recorder *recorder = context;
    json_t *record = heading(recorder, "failure");
    gc_json_put(record, "finding",
                json_pack("{so so so so so}", "moment", gc_json_text(finding->moment.text), "title",
                          gc_json_text(finding->title.text), "found",
                          gc_json_text(finding->found.text), "mistake",
                          gc_json_text(finding->mistake.text), "place",
                          gc_json_text(finding->place.text)));
    if (recorder->verifier->has_snapshot && recorder->verifier->before.is_traced) {
        gc_put_picture(record, recorder, false, slot);
    }
    recorder->write(recorder->context, record);
}

/* Where the program allocated after the last collection is of interest only for a lazy sweep. */
static void ended(void *context) {
    struct gc_recorder *recorder = context;
    const struct gc_verifier *verifier = recorder->verifier;
    if (verifier->profile.sweeps && verifier->collections > 0 &&
        gc_map_block_size(&verifier->layout) == 1) {
        json_t *record = heading(recorder, "end");
        json_int_t swept = swept_so_far(verifier);
        gc_json_put(record, "swept", json_pack("[II]", swept, swept));
        struct gc_map *map = calloc(1, sizeof *map);
        gc_require_memory(map != NULL);
        gc_map_draw(map, &verifier->layout, &verifier->layout, 1);
        gc_put_runs(record, map, recorder);
        free(map->starts);
        free(map);
        recorder->write(recorder->context, record);
    }
    free(recorder->notes.items);
    free(recorder->tracks.items);
    free(recorder);
}

bool gc_add_recorder(struct gc_verifier *verifier, gc_record_writer *write, void *context) {
    struct gc_recorder *recorder = calloc(1, sizeof *recorder);
    if (recorder == NULL) {
        return false;
    }
    *recorder = (struct gc_recorder){.verifier = verifier, .write = write, .context = context};
    verifier->observer =
        (struct gc_observer){recorder, filled, before_pause, after_pause, failed, ended};
    return true;
}
