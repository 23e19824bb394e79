/* What a run's --gc-log says, in a space that does not grow with the log. */
#ifndef USCHEME_MEASURE_FIGURES_H
#define USCHEME_MEASURE_FIGURES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The percentiles are 50, 90, 99 and 100. */
enum { PERCENTILE_COUNT = 4, HISTORY_SIZE = 256 };

/* Sizes and work are in cells. Heap and live data are summed over the collections. */
struct counts {
    uint64_t collections, allocated, work, swept, heap_sum, live_sum;
};

struct moment {
    uint64_t allocated, heap, live;
};

struct figures {
    bool is_complete; /* the log had its last record */
    struct counts counts;
    uint64_t peak_heap, peak_live;
    uint64_t unreclaimed; /* cells in use at exit; 0 if the counts end at a collection */
    double gc_ms, pause_ms[PERCENTILE_COUNT];
    struct moment history[HISTORY_SIZE]; /* evenly spaced collections, and then the end */
    size_t history_count;
};

/* If `is_steady`, the counts and pauses cover the whole cycles since the heap last grew. */
struct figures figures_read(FILE *log, bool is_steady);

#endif
