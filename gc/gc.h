/* A garbage-collected heap: all that a program using it includes.
 *
 * A cell is two 64-bit words, and an object is one or more whole cells. A pair is one cell with no
 * header; every other object starts with a header word. The low bits say what a word is:
 *
 *     ..00  immediate: any raw word, such as a shifted integer or an aligned C pointer
 *     0001  reference to a pair          0011  header
 *     0010  reference to any other object
 *
 * The program keeps three rules:
 *   1. It fills every word of a new object before it allocates again.
 *   2. Objects may move at any allocation, so a reference that outlives one lives in a root.
 *   3. It changes a word of a filled object only through gc_store.
 */
#ifndef USCHEME_GC_H
#define USCHEME_GC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The library exports what the installed headers declare between these, with C's linkage. */
#ifdef __cplusplus
#define GC_BEGIN_EXPORTS _Pragma("GCC visibility push(default)") extern "C" {
#define GC_END_EXPORTS                                                                             \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define GC_BEGIN_EXPORTS _Pragma("GCC visibility push(default)")
#define GC_END_EXPORTS _Pragma("GCC visibility pop")
#endif

GC_BEGIN_EXPORTS

/* Words and objects */

typedef uint64_t gc_word;

typedef struct gc_cell {
    gc_word word[2];
} gc_cell;

enum { GC_PAIR_TAG = 1, GC_OBJECT_TAG = 2, GC_HEADER_TAG = 3, GC_TAG_MASK = 15 };

/* True when the low two bits are 01 or 10. */
static inline bool gc_is_reference(gc_word word) {
    return ((word - 1) & 2) == 0;
}

static inline gc_word gc_pair_reference(const gc_cell *pair) {
    return (uintptr_t)pair + GC_PAIR_TAG;
}

static inline gc_word gc_object_reference(const gc_cell *object) {
    return (uintptr_t)object + GC_OBJECT_TAG;
}

static inline gc_cell *gc_address(gc_word reference) {
    return (gc_cell *)(uintptr_t)(reference & ~(gc_word)GC_TAG_MASK);
}

/* All the words of an object, two for each cell. */
static inline gc_word *gc_words(gc_cell *object) {
    return (gc_word *)object;
}

/* The kind is the program's own; the heap never looks at it. */
static inline gc_word gc_header(size_t cells, uint8_t kind) {
    return (gc_word)cells << 16 | (gc_word)kind << 8 | GC_HEADER_TAG;
}

static inline bool gc_has_header(const gc_cell *object) {
    return (object->word[0] & GC_TAG_MASK) == GC_HEADER_TAG;
}

static inline uint8_t gc_header_kind(gc_word header) {
    return (uint8_t)(header >> 8);
}

static inline size_t gc_cells_in(const gc_cell *object) {
    return gc_has_header(object) ? object->word[0] >> 16 : 1;
}

/* The cells from `start` up to, but not including, `end`. */
struct gc_run {
    gc_cell *start, *end;
};

static inline size_t gc_run_size(struct gc_run run) {
    return (size_t)(run.end - run.start);
}

/* A free region holds nothing that the collector needs: the verifier may poison it.
 * A region may be empty. */
typedef void gc_region_visitor(void *visit, struct gc_run region, bool is_free, const char *space);

/* What the program tells the heap */

enum gc_root_kind { GC_ROOT_GLOBAL, GC_ROOT_CONSTANT, GC_ROOT_STACK, GC_ROOT_TEMPORARY };

/* Which stack frames a visit covers. Roots of the other kinds are always covered. */
enum gc_frames { GC_ALL_FRAMES, GC_CHANGED_FRAMES, GC_NO_FRAMES };

/* The name is for messages. It may be NULL, and lasts until the pause ends. */
typedef void gc_root_visitor(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name);

struct gc_stack {
    const gc_word *start, *end;
};

/* Each callback receives `context`, and each may be NULL. */
struct gc_program {
    void *context;
    /* Shows each root slot once, always in the same order. It may skip a slot that holds no
     * reference, and may treat GC_CHANGED_FRAMES as GC_ALL_FRAMES. */
    void (*visit_roots)(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit);
    /* Makes every frame count as unchanged until it next runs. */
    void (*set_watermark)(void *context);
    /* The words in use on the program's own stack, dead ones included. */
    struct gc_stack (*stack)(void *context);
    /* Read at each collection: a gamma above `least`, or 0 for no wish. */
    unsigned (*desired_gamma)(void *context, unsigned least);
    /* Writes short text for an immediate, or for a header the kind of object that it starts. */
    void (*describe)(void *context, gc_word word, char *text, size_t size);
};

/* Returns a copy of the words of the object that `reference` leads to, or NULL if there is none. */
typedef const gc_word *gc_object_reader(const void *reader, gc_word reference);

/* How the program writes its objects, for the verifier's findings and for snapshots. The heap may
 * be in mid-collection or damaged, so neither callback follows a reference itself. Each receives
 * the context of the gc_program, and each may be NULL. */
struct gc_describer {
    /* Writes short text for the object that `reference` leads to, and what that contains. */
    void (*describe_object)(void *context, gc_word reference, gc_object_reader *read,
                            const void *reader, char *text, size_t size);
    /* The name of `words[index]`, in a copy of an object that has a header; or NULL. */
    const char *(*name_word)(void *context, const gc_word *words, size_t index);
};

/* Choosing a collector */

struct gc_collector;

struct gc_error {
    char message[512];
    bool is_usage; /* the request was wrong, as opposed to the system refusing it */
};

/* The first is the default; NULL follows the last. */
const struct gc_collector *gc_builtin_collector(size_t index);
/* Finds a built-in collector by name, or loads one by path; or fills in `error`. */
const struct gc_collector *gc_find_collector(const char *name, struct gc_error *error);
const char *gc_collector_name(const struct gc_collector *collector);
const char *gc_collector_summary(const struct gc_collector *collector);

/* Making a heap */

/* Zero means the default. Sizes are in cells, and gammas in hundredths. */
struct gc_options {
    const struct gc_collector *collector;
    unsigned gamma;        /* heap size / live data; overrides desired_gamma */
    unsigned shrink_gamma; /* shrink when measured gamma passes this */
    size_t growth_unit;
    size_t fixed_heap;
    size_t max_heap;
    size_t stress;     /* collect before every Nth allocation */
    bool verify;       /* check every collection; a failure is reported and ends the process */
    bool summary_only; /* of the statistics, print just the two lines at the end */
    FILE *stats;       /* the GC, Mem and Total lines */
    FILE *log;         /* a JSON record for each pause */
    FILE *snapshots;   /* the heap before and after collections, as JSON; implies `verify` */
};

/* These read an option's text in any locale, and are false if it is no such thing. A size is a
 * positive number of cells, or of bytes with K, M or G: "1000", "64K". A gamma is a positive whole
 * number of hundredths: "3", "2.5". */
bool gc_parse_size(const char *text, size_t *cells);
bool gc_parse_gamma(const char *text, unsigned *hundredths);

/* The part of a heap that the inline functions use; the rest is private. A program may keep
 * `cursor` in a local, if it writes it back before each gc_ call and reads it again after. */
struct gc_heap {
    gc_cell *cursor, *limit;
    bool barrier_on;
};

/* Copies both structs, either of which may be NULL. A result of NULL fills in `error`. */
struct gc_heap *gc_heap_create(const struct gc_options *options, const struct gc_program *program,
                               struct gc_error *error);
/* Prints the closing statistics and log record, and frees the heap. The files stay open.
 * False if any line or record could not be written. */
bool gc_heap_destroy(struct gc_heap *heap);

/* Copies the struct. It matters only to a heap that is verified. */
void gc_set_describer(struct gc_heap *heap, const struct gc_describer *describer);
/* For the handler of a timer or of SIGXCPU. If this thread is inside the collector of a verified
 * heap, it reports that the collector hangs, and ends the process. Otherwise it returns. */
void gc_report_hang(void);

/* Using a heap */

/* The slow paths of gc_allocate and gc_store. */
gc_cell *gc_allocate_slowly(struct gc_heap *heap, size_t cells);
void gc_barrier(struct gc_heap *heap, gc_cell *object, gc_word *slot, gc_word value);

/* Returns one or more unfilled cells, or NULL when memory has run out; the heap stays valid. */
static inline gc_cell *gc_allocate(struct gc_heap *heap, size_t cells) {
    gc_cell *object = heap->cursor;
    if (cells > (size_t)(heap->limit - object)) {
        return gc_allocate_slowly(heap, cells);
    }
    heap->cursor = object + cells;
    return object;
}

/* Never collects, so nothing moves. */
static inline void gc_store(struct gc_heap *heap, gc_cell *object, size_t index, gc_word value) {
    gc_word *slot = &gc_words(object)[index];
    if (heap->barrier_on) {
        gc_barrier(heap, object, slot, value);
    }
    *slot = value;
}

/* Collects the whole heap now. False when memory for the collector's own use ran out. */
bool gc_collect(struct gc_heap *heap);
/* As gc_collect, but the collector chooses the pause: it may be a minor collection, or one step of
 * an incremental one. The heap grows only if it is full. */
bool gc_pause(struct gc_heap *heap);

/* Why the last allocation or collection failed: "out of memory", and what to raise. */
const char *gc_failure(const struct gc_heap *heap);

/* Measuring a heap */

/* Sizes and work are in cells. */
struct gc_totals {
    uint64_t collections, allocated, work, swept;
    uint64_t heap, live; /* the heap now; what survived the last collection */
    uint64_t peak_heap, peak_live;
    uint64_t pause_ns, max_pause_ns;
};

struct gc_totals gc_totals(const struct gc_heap *heap);
/* The size that the heap will never pass: the options', or less if address space is short. */
size_t gc_ceiling(const struct gc_heap *heap);
/* Sends all further statistics lines to `stats`; NULL silences them. */
void gc_set_stats(struct gc_heap *heap, FILE *stats);
/* Flushes `output` before each statistics line, so that the two keep their order in one file. */
void gc_tie_stats(struct gc_heap *heap, FILE *output);

/* `error` is an errno. The handler runs inside a gc_ call, so it must not use the heap. */
typedef void gc_write_failure_handler(void *context, FILE *file, int error);
/* The handler is told once of each of `stats`, `log` and `snapshots` that could not be written:
 * as soon as that happens, or now if it already has. Nothing more is written there. */
void gc_on_write_failure(struct gc_heap *heap, gc_write_failure_handler *handler, void *context);

GC_END_EXPORTS

#endif
