/* Reads a log one record at a time. A collector may pause millions of times, so pauses go into a
 * histogram, and the history joins its spans in pairs whenever it fills. */
#include "lab/common/figures.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each bucket is 1% wider than the one before, and the last is past 2^63 nanoseconds. */
enum { BUCKETS_PER_E = 100, BUCKET_COUNT = 44 * BUCKETS_PER_E };

struct tally {
    struct counts counts;
    struct counts at_last_collection; /* the steps of an unfinished collection come after this */
    uint64_t pauses, pause_ns, max_pause_ns;
    uint64_t buckets[BUCKET_COUNT];
};

struct moment {
    uint64_t allocated, heap, live;
};

struct reader {
    bool is_steady;
    struct figures figures;
    struct tally tally;
    struct moment latest;
    bool is_after_collection; /* the latest record was of one */
    uint64_t span_cells;
};

static uint64_t field(const json_t *record, const char *key) {
    json_int_t value = json_integer_value(json_object_get(record, key));
    return value > 0 ? (uint64_t)value : 0;
}

static struct moment moment_of(const json_t *record) {
    return (struct moment){field(record, "allocated"), field(record, "heap"),
                           field(record, "live")};
}

/* Peaks and troughs outlast any amount of joining. */
static struct span join(struct span a, struct span b) {
    if (a.heap == 0 || b.heap == 0) {
        return a.heap == 0 ? b : a;
    }
    return (struct span){a.heap > b.heap ? a.heap : b.heap,
                         a.least.live < b.least.live ? a.least : b.least,
                         a.most.live > b.most.live ? a.most : b.most};
}

static void add_to_history(struct reader *reader) {
    struct span *history = reader->figures.history;
    struct survival survival = {reader->latest.allocated, reader->latest.live};
    while (survival.allocated / reader->span_cells >= HISTORY_SPANS) {
        for (size_t i = 0; i < HISTORY_SPANS; i++) {
            bool is_kept = i < HISTORY_SPANS / 2;
            history[i] = is_kept ? join(history[2 * i], history[2 * i + 1]) : (struct span){0};
        }
        reader->span_cells *= 2;
    }
    struct span *span = &history[survival.allocated / reader->span_cells];
    *span = join(*span, (struct span){reader->latest.heap, survival, survival});
}

static void add_pause_time(struct tally *tally, uint64_t ns) {
    tally->pauses++;
    tally->pause_ns += ns;
    tally->max_pause_ns = ns > tally->max_pause_ns ? ns : tally->max_pause_ns;
    tally->buckets[(size_t)(BUCKETS_PER_E * log1p((double)ns))]++;
}

/* Returns the cells allocated since the last record. The first cycle starts from an empty heap, so
 * it is not steady even if the heap never grows. */
static uint64_t advance(struct reader *reader, const json_t *record) {
    struct moment before = reader->latest;
    reader->latest = moment_of(record);
    bool has_grown = reader->latest.heap > before.heap;
    bool is_after_first = reader->is_after_collection && reader->figures.whole_run.collections == 1;
    reader->figures.is_past_start_up |= reader->is_after_collection && !has_grown;
    if (reader->is_steady && (has_grown || is_after_first)) {
        reader->tally = (struct tally){0};
    }
    return reader->latest.allocated - before.allocated;
}

static void count_pause(struct counts *counts, const json_t *record, uint64_t allocated,
                        bool is_collection) {
    counts->allocated += allocated;
    counts->work += field(record, "work");
    counts->swept += field(record, "swept");
    if (is_collection) {
        counts->collections++;
        counts->heap_sum += field(record, "heap");
        counts->live_sum += field(record, "live");
    }
}

static void read_pause(struct reader *reader, const json_t *record, bool is_collection) {
    uint64_t allocated = advance(reader, record);
    count_pause(&reader->figures.whole_run, record, allocated, is_collection);
    count_pause(&reader->tally.counts, record, allocated, is_collection);
    add_pause_time(&reader->tally, field(record, "pause_ns"));
    reader->is_after_collection = is_collection;
    if (is_collection) {
        reader->tally.at_last_collection = reader->tally.counts;
        add_to_history(reader);
    }
}

static void read_totals(struct reader *reader, const json_t *record) {
    uint64_t allocated = advance(reader, record);
    struct figures *figures = &reader->figures;
    figures->is_complete = true;
    figures->unreclaimed = reader->is_steady ? 0 : reader->latest.live + allocated;
    figures->peak_heap = field(record, "peak_heap");
    figures->peak_live = field(record, "peak_live");
    figures->last_heap = reader->latest.heap;
    figures->whole_run.allocated = field(record, "allocated");
    figures->whole_run.work = field(record, "work");
    figures->whole_run.swept = field(record, "swept");
}

static void read_line(struct reader *reader, const char *line) {
    json_t *record = json_loads(line, 0, NULL);
    const char *kind = json_string_value(json_object_get(record, "kind"));
    if (kind != NULL) {
        read_pause(reader, record, strcmp(kind, "step") != 0);
    } else if (json_object_get(record, "collections") != NULL) {
        read_totals(reader, record);
    }
    json_decref(record);
}

/* The top of the bucket that holds the pause of that rank. */
static double percentile_ms(const struct tally *tally, uint64_t percent) {
    uint64_t rank = (tally->pauses * percent + 99) / 100;
    size_t bucket = 0;
    for (uint64_t seen = 0; seen < rank; bucket++) {
        seen += tally->buckets[bucket];
    }
    return fmin(expm1((double)bucket / BUCKETS_PER_E), (double)tally->max_pause_ns) / 1e6;
}

struct figures figures_read(FILE *log, bool is_steady) {
    static const uint64_t percents[PERCENTILE_COUNT] = {50, 90, 99, 100};
    struct reader reader = {.is_steady = is_steady, .span_cells = 1};
    char *line = NULL;
    size_t capacity = 0;
    while (!reader.figures.is_complete && getline(&line, &capacity, log) > 0) {
        read_line(&reader, line);
    }
    free(line);
    reader.figures.counts = is_steady ? reader.tally.at_last_collection : reader.figures.whole_run;
    reader.figures.has_counts = !is_steady || reader.figures.counts.collections > 0;
    reader.figures.gc_ms = (double)reader.tally.pause_ns / 1e6;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        reader.figures.pause_ms[i] = percentile_ms(&reader.tally, percents[i]);
    }
    return reader.figures;
}
