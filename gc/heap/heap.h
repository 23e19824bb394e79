/* The private side of a heap, and the parts that the files of heap/ offer each other. */
#ifndef USCHEME_HEAP_H
#define USCHEME_HEAP_H

#include "verify/verifier.h"

#include <assert.h>
#include <jansson.h>

#define GC_NEVER UINT64_MAX

/* A file of statistics, log records or snapshots. The system is handed whole lines only, so that a
 * run which is killed leaves a file that can be read. */
struct gc_output {
    FILE *file;
    size_t buffered; /* bytes written since the last flush */
    uint64_t flushed_ns;
    bool keeps_to_pages; /* blanks are added so that no short JSON line crosses a page */
    uint64_t position;   /* in the file, if it keeps to pages */
    int error;           /* why this file failed, or 0; nothing is written after that */
    bool has_lost;       /* this file or an earlier one has failed */
    gc_write_failure_handler *handler;
    void *context;
};

struct heap {
    struct gc_host host;
    struct gc_options options; /* with the defaults filled in, except for gamma */
    struct gc_profile profile;
    struct gc_instance instance; /* the collector, or the verifier that wraps it */
    size_t ceiling; /* the size that the options allow, or less if address space is short */

    struct gc_run run;   /* the run that is handed out, or NULLs */
    size_t until_stress; /* allocations before the next forced collection */

    struct gc_totals totals; /* `allocated` as of the last run, `swept` as of the last pause */
    struct gc_totals at_collection, at_major; /* the totals as they were at the latest of each */
    uint64_t early_collection_at; /* a value of `allocated` at which to collect, or GC_NEVER */
    bool growth_awaits_major;

    uint64_t created_ns;
    struct gc_output stats, log, snapshots;
    FILE *tied; /* flushed before each statistics line; may be NULL */
    char failure[200];
};

static inline struct heap *private_heap(struct gc_heap *heap) {
    return (struct heap *)heap;
}

/* What the statistics and the log say of one pause. */
struct pause {
    struct gc_report report;
    uint64_t heap, swept, roots, start_ns, pause_ns;
    uint64_t start_cpu_ns, cpu_ns; /* in the thread's CPU time; 0 without a log */
};

/* registry.c */

/* Fills in `error`, and returns false. */
__attribute__((format(printf, 3, 4))) bool gc_refuse(struct gc_error *error, bool is_usage,
                                                     const char *format, ...);

/* settings.c */

/* Checks the options, and fills in their defaults. */
bool gc_settle_options(struct gc_options *options, struct gc_error *error);

/* sizing.c */

/* Applies the sizing rule after a collection. `stranded` free cells were in holes too small to use.
 * False when the heap is as good as full and can grow no further. */
bool gc_adjust_size(struct heap *heap, size_t waiting, size_t stranded);
/* True when growing or shrinking has waited long enough to learn what is really live. */
bool gc_sizing_needs_major(const struct heap *heap);
void gc_set_size(struct heap *heap, size_t cells);
void gc_explain_exhaustion(struct heap *heap, size_t waiting);

/* output.c */

/* The line includes its newline. */
void gc_write_line(struct gc_output *output, const char *line, size_t length);
/* Writes a JSON object as a line, and frees it. NULL stands for one that memory did not allow. */
void gc_write_json(struct gc_output *output, json_t *record);
void gc_flush_output(struct gc_output *output);
void gc_fail_output(struct gc_output *output, int error);

/* statistics.c */

void gc_print_collection(struct heap *heap, const struct pause *pause);
void gc_print_totals(struct heap *heap);

/* log.c */

void gc_log_options(struct heap *heap);
void gc_log_pause(struct heap *heap, const struct pause *pause);
void gc_log_totals(struct heap *heap, struct gc_totals totals);

/* pause.c */

uint64_t gc_swept_so_far(const struct heap *heap);
/* Runs the collector once, and counts what it did. False when its own memory ran out. */
bool gc_run_pause(struct heap *heap, bool full, struct pause *pause);
/* Ends the pause, which includes any resizing, and reports it. */
void gc_end_pause(struct heap *heap, struct pause *pause);

/* allocate.c */

/* Gives the current run back to the collector, and counts the part that was used. */
void gc_retire_run(struct heap *heap);

#endif
