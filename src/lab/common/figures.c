/* Reads a log one record at a time. A collector may pause millions of times, so pauses go into a
 * histogram, and the history keeps every second entry whenever it fills. */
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

struct reader {
    bool is_steady;
    struct figures figures;
    struct tally tally;
    struct moment latest;
    uint64_t collections, history_stride;
};

static uint64_t field(const json_t *record, const char *key) {
    json_int_t value = json_integer_value(json_object_get(record, key));
    return value > 0 ? (uint64_t)value : 0;
}

static struct moment moment_of(const json_t *record) {
    return (struct moment){field(record, "allocated"), field(record, "heap"),
                           field(record, "live")};
}

/* Leaves room for the end. */
static void add_to_history(struct reader *reader) {
    struct figures *figures = &reader->figures;
    if (reader->collections++ % reader->history_stride == 0) {
        figures->history[figures->history_count++] = reader->latest;
    }
    if (figures->history_count == HISTORY_SIZE) {
        figures->history_count /= 2;
        reader->history_stride *= 2;
        for (size_t i = 0; i < figures->history_count; i++) {
            figures->history[i] = figures->history[2 * i];
        }
    }
}

static void add_pause_time(struct tally *tally, uint64_t ns) {
    tally->pauses++;
    tally->pause_ns += ns;
    tally->max_pause_ns = ns > tally->max_pause_ns ? ns : tally->max_pause_ns;
    tally->buckets[(size_t)(BUCKETS_PER_E * log1p((double)ns))]++;
}

/* Returns the cells allocated since the last record. */
static uint64_t advance(struct reader *reader, const json_t *record) {
    struct moment before = reader->latest;
    reader->latest = moment_of(record);
    if (reader->is_steady && reader->latest.heap > before.heap) {
        reader->tally = (struct tally){0};
    }
    return reader->latest.allocated - before.allocated;
}

static void read_pause(struct reader *reader, const json_t *record, const char *kind) {
    uint64_t allocated = advance(reader, record);
    struct counts *counts = &reader->tally.counts;
    counts->allocated += allocated;
    counts->work += field(record, "work");
    counts->swept += field(record, "swept");
    add_pause_time(&reader->tally, field(record, "pause_ns"));
    if (strcmp(kind, "step") != 0) {
        counts->collections++;
        counts->heap_sum += reader->latest.heap;
        counts->live_sum += reader->latest.live;
        reader->tally.at_last_collection = *counts;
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
    figures->history[figures->history_count++] = reader->latest;
    reader->tally.counts.allocated = field(record, "allocated");
    reader->tally.counts.work = field(record, "work");
    reader->tally.counts.swept = field(record, "swept");
}

static void read_line(struct reader *reader, const char *line) {
    json_t *record = json_loads(line, 0, NULL);
    const char *kind = json_string_value(json_object_get(record, "kind"));
    if (kind != NULL) {
        read_pause(reader, record, kind);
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
    struct reader reader = {.is_steady = is_steady, .history_stride = 1};
    char *line = NULL;
    size_t capacity = 0;
    while (!reader.figures.is_complete && getline(&line, &capacity, log) > 0) {
        read_line(&reader, line);
    }
    free(line);
    reader.figures.counts = is_steady ? reader.tally.at_last_collection : reader.tally.counts;
    reader.figures.gc_ms = (double)reader.tally.pause_ns / 1e6;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        reader.figures.pause_ms[i] = percentile_ms(&reader.tally, percents[i]);
    }
    return reader.figures;
}
