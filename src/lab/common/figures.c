/* Reads a log one record at a time. A collector may pause millions of times, so pauses go into a
 * histogram, and the history joins its spans in pairs whenever it fills. */
#include "lab/common/measure.h"

#include <jansson.h>
#include <math.h>

/* Each bucket is 1% wider than the one before, and the last is past 2^63 nanoseconds. */
enum { BUCKETS_PER_E = 100, BUCKET_COUNT = 44 * BUCKETS_PER_E };
enum { LEAST_STEADY_CYCLES = 3, MOST_DRIFT_PERCENT = 2, COLLECTIONS_PER_MEM_LINE = 10 };

static const struct counts unknown_counts = {NAN, NAN, NAN, NAN, NAN, NAN};

struct tally {
    double first_live; /* what the collection before the tally left */
    struct counts counts;
    struct counts at_last_collection; /* the steps of an unfinished collection come after this */
    double pauses, pause_ns, max_pause_ns;
    uint64_t buckets[BUCKET_COUNT];
};

struct moment {
    double clock, heap, live;
};

struct reader {
    bool is_steady;
    struct figures figures;
    struct tally tally;
    struct moment latest;
    bool is_after_collection; /* the latest record was of one */
    double span_length;
};

/* Collections */

/* Peaks and troughs outlast any amount of joining. */
static struct span join(struct span a, struct span b) {
    if (a.heap == 0 || b.heap == 0) {
        return a.heap == 0 ? b : a;
    }
    return (struct span){b.end, fmax(a.heap, b.heap), fmin(a.least_live, b.least_live),
                         fmax(a.most_live, b.most_live)};
}

static void add_to_history(struct reader *reader) {
    struct span *history = reader->figures.history;
    struct moment now = reader->latest;
    while (now.clock / reader->span_length >= HISTORY_SPANS) {
        for (size_t i = 0; i < HISTORY_SPANS; i++) {
            bool is_kept = i < HISTORY_SPANS / 2;
            history[i] = is_kept ? join(history[2 * i], history[2 * i + 1]) : (struct span){0};
        }
        reader->span_length *= 2;
    }
    struct span *span = &history[(size_t)(now.clock / reader->span_length)];
    *span = join(*span, (struct span){now.clock, now.heap, now.live, now.live});
}

/* Returns how far the clock has moved. The first cycle starts from an empty heap, so it is not
 * steady even if the heap never grows. */
static double advance(struct reader *reader, struct moment now) {
    struct moment before = reader->latest;
    reader->latest = now;
    bool has_grown = now.heap > before.heap;
    bool is_after_first = reader->is_after_collection && reader->figures.whole_run.collections == 1;
    reader->figures.is_past_start_up |= reader->is_after_collection && !has_grown;
    if (reader->is_steady && (has_grown || is_after_first)) {
        reader->tally = (struct tally){.first_live = before.live};
    }
    return now.clock - before.clock;
}

static void count_collection(struct counts *counts, struct moment moment) {
    counts->collections++;
    counts->heap_sum += moment.heap;
    counts->live_sum += moment.live;
}

static void add_collection(struct reader *reader) {
    count_collection(&reader->figures.whole_run, reader->latest);
    count_collection(&reader->tally.counts, reader->latest);
    reader->tally.at_last_collection = reader->tally.counts;
    reader->figures.peak_heap = fmax(reader->figures.peak_heap, reader->latest.heap);
    reader->figures.peak_live = fmax(reader->figures.peak_live, reader->latest.live);
    add_to_history(reader);
}

/* The log */

static double field(const json_t *record, const char *key) {
    return fmax(0, (double)json_integer_value(json_object_get(record, key)));
}

static struct moment moment_of(const json_t *record) {
    return (struct moment){field(record, "allocated"), field(record, "heap"),
                           field(record, "live")};
}

static void read_pause(struct reader *reader, const json_t *record, bool is_collection) {
    double allocated = advance(reader, moment_of(record));
    double ns = field(record, "cpu_ns");
    struct tally *tally = &reader->tally;
    tally->counts.allocated += allocated;
    tally->counts.work += field(record, "work");
    tally->counts.swept += field(record, "swept");
    tally->pauses++;
    tally->pause_ns += ns;
    tally->max_pause_ns = fmax(tally->max_pause_ns, ns);
    tally->buckets[(size_t)(BUCKETS_PER_E * log1p(ns))]++;
    reader->is_after_collection = is_collection;
    if (is_collection) {
        add_collection(reader);
    }
}

static void read_totals(struct reader *reader, const json_t *record) {
    double allocated = advance(reader, moment_of(record));
    struct figures *figures = &reader->figures;
    figures->is_complete = true;
    figures->unreclaimed = reader->is_steady ? 0 : reader->latest.live + allocated;
    figures->peak_heap = field(record, "peak_heap");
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
static double percentile_ms(const struct tally *tally, double percent) {
    uint64_t rank = (uint64_t)ceil(tally->pauses * percent / 100);
    size_t bucket = 0;
    for (uint64_t seen = 0; seen < rank; bucket++) {
        seen += tally->buckets[bucket];
    }
    return fmin(expm1((double)bucket / BUCKETS_PER_E), tally->max_pause_ns) / 1e6;
}

/* Work per allocation is off by the change in live data, as a share of the allocation. */
static bool has_steady_state(const struct reader *reader) {
    const struct counts *counts = &reader->tally.at_last_collection;
    double drift = fabs(reader->latest.live - reader->tally.first_live);
    return counts->collections >= LEAST_STEADY_CYCLES &&
           100 * drift <= MOST_DRIFT_PERCENT * counts->allocated;
}

struct figures figures_read(FILE *log, bool is_steady) {
    struct reader reader = {.is_steady = is_steady, .span_length = 1};
    struct figures *figures = &reader.figures;
    char *line = NULL;
    size_t capacity = 0;
    while (!figures->is_complete && getline(&line, &capacity, log) > 0) {
        read_line(&reader, line);
    }
    free(line);
    figures->counts = is_steady ? reader.tally.at_last_collection : figures->whole_run;
    figures->gc_ms = reader.tally.pause_ns / 1e6;
    figures->median_pause_ms = percentile_ms(&reader.tally, 50);
    figures->pause_99_ms = percentile_ms(&reader.tally, 99);
    figures->longest_pause_ms = reader.tally.max_pause_ns / 1e6;
    if (is_steady && !has_steady_state(&reader)) {
        figures->counts = unknown_counts;
        figures->gc_ms = NAN;
    }
    return *figures;
}

/* The statistics lines */

/* With no Mem line at exit, the last one tells of only a part of the run. */
static const struct statistics_line *mem_line_at_exit(const struct foreign_run *run) {
    const struct statistics_line *mem = foreign_last(run, MEM_LINE);
    const struct statistics_line *total = foreign_last(run, TOTAL_LINE);
    if (mem == NULL || total == NULL) {
        return NULL;
    }
    int64_t periodic = total->collections / COLLECTIONS_PER_MEM_LINE;
    double ratio = (double)total->work / (double)mem->allocated;
    bool fits_total = fabs(ratio - strtod(total->ratio, NULL)) < 0.01;
    return (int64_t)run->lines[MEM_LINE].count > periodic || fits_total ? mem : NULL;
}

struct figures figures_of_lines(const struct foreign_run *run) {
    struct reader reader = {.figures = {.peak_heap = NAN, .peak_live = NAN}, .span_length = 1};
    struct figures *figures = &reader.figures;
    for (size_t i = 0; i < run->lines[GC_LINE].count; i++) {
        const struct statistics_line *line = &run->lines[GC_LINE].items[i];
        if (line->is_readable) {
            advance(&reader,
                    (struct moment){(double)i + 1, (double)line->heap, (double)line->live});
            add_collection(&reader);
            reader.is_after_collection = true;
        }
    }
    const struct statistics_line *mem = mem_line_at_exit(run);
    const struct statistics_line *total = foreign_last(run, TOTAL_LINE);
    figures->is_complete = total != NULL || reader.is_after_collection;
    figures->last_heap = mem != NULL ? (double)mem->heap : NAN;
    figures->peak_heap = fmax(figures->peak_heap, figures->last_heap);
    figures->whole_run.allocated = mem != NULL ? (double)mem->allocated : NAN;
    figures->whole_run.work = total != NULL ? (double)total->work : NAN;
    if (total != NULL) {
        figures->whole_run.collections = (double)total->collections;
    }
    figures->whole_run.swept = figures->unreclaimed = figures->gc_ms = NAN;
    figures->counts = figures->whole_run;
    return *figures;
}
