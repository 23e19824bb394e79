/* The log, in JSON Lines: the options, a record for each pause, and the totals. */
#include "heap.h"

#include "support/system.h"

#include <errno.h>

enum { LOG_FORMAT = 1 };

struct count {
    const char *key; /* NULL ends a list */
    uint64_t value;
};

/* Takes over the value. Jansson lets it, or the record, be NULL. */
static void add(struct heap *heap, json_t *record, const char *key, json_t *value) {
    if (json_object_set_new(record, key, value) != 0) {
        gc_fail_output(&heap->log, ENOMEM);
    }
}

/* Adds the counts to the record, writes it, and frees it. */
static void write_record(struct heap *heap, json_t *record, const struct count *counts) {
    for (; counts->key != NULL; counts++) {
        add(heap, record, counts->key, json_integer((json_int_t)gc_min(counts->value, INT64_MAX)));
    }
    gc_write_json(&heap->log, record);
}

static json_t *gamma_or_null(unsigned hundredths) {
    return hundredths != 0 ? json_real(hundredths / 100.0) : json_null();
}

void gc_log_options(struct heap *heap) {
    const struct gc_options *options = &heap->options;
    if (options->log == NULL) {
        return;
    }
    off_t position = ftello(options->log);
    heap->log.keeps_to_pages = position >= 0;
    heap->log.position = (uint64_t)position;
    const struct gc_collector *collector = options->collector;
    json_t *record =
        json_pack("{si ss ss so so so so sb}", "format", LOG_FORMAT, "collector", collector->name,
                  "work_verb", collector->work_verb == GC_COPIED ? "copied" : "marked",
                  "least_gamma", gamma_or_null(collector->least_gamma), "default_gamma",
                  gamma_or_null(collector->default_gamma), "gamma", gamma_or_null(options->gamma),
                  "shrink", gamma_or_null(options->shrink_gamma), "verify", options->verify);
    if (heap->profile.counts_references) {
        add(heap, record, "counts_references", json_true());
    }
    const struct count counts[] = {
        {"growth_unit", options->growth_unit},
        {"fixed_heap", options->fixed_heap},
        {"max_heap", options->max_heap},
        {"stress", options->stress},
        {NULL, 0},
    };
    write_record(heap, record, counts);
}

void gc_log_pause(struct heap *heap, const struct pause *pause) {
    if (heap->options.log == NULL) {
        return;
    }
    enum gc_pause_kind kind = pause->report.kind;
    const char *collection = kind == GC_MINOR ? "minor" : "major";
    bool has_freed = heap->host.extras.freed != NULL;
    struct gc_freed freed =
        has_freed ? heap->host.extras.freed(heap->host.extras.state) : (struct gc_freed){0};
    const struct count counts[] = {
        {"heap", pause->heap},
        {"live", heap->totals.live},
        {"allocated", heap->totals.allocated},
        {"work", pause->report.work},
        {"swept", pause->swept},
        {"roots", pause->roots},
        {"start_ns", pause->start_ns},
        {"pause_ns", pause->pause_ns},
        {"cpu_ns", pause->cpu_ns},
        {has_freed ? "freed_by_counts" : NULL, freed.by_counts},
        {"freed_by_trial_deletion", freed.by_trial_deletion},
        {NULL, 0},
    };
    write_record(heap, json_pack("{ss}", "kind", kind == GC_STEP ? "step" : collection), counts);
}

void gc_log_totals(struct heap *heap, struct gc_totals totals) {
    if (heap->options.log == NULL) {
        return;
    }
    const struct count counts[] = {
        {"collections", totals.collections},
        {"allocated", totals.allocated},
        {"work", totals.work},
        {"swept", totals.swept},
        {"heap", totals.heap},
        {"live", totals.live},
        {"peak_heap", totals.peak_heap},
        {"peak_live", totals.peak_live},
        {"pause_ns", totals.pause_ns},
        {"max_pause_ns", totals.max_pause_ns},
        {"elapsed_ns", gc_now_ns() - heap->created_ns},
        {NULL, 0},
    };
    write_record(heap, json_object(), counts);
    gc_flush_output(&heap->log);
}
