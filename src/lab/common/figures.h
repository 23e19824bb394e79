/* What a run's --gc-log says, in a space that does not grow with the log. */
#ifndef USCHEME_MEASURE_FIGURES_H
#define USCHEME_MEASURE_FIGURES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The percentiles are 50, 90, 99 and 100. */
enum { PERCENTILE_COUNT = 4, HISTORY_SPANS = 128 };

/* Sizes and work are in cells. Heap and live data are summed over the collections. */
struct counts {
    uint64_t collections, allocated, work, swept, heap_sum, live_sum;
};

struct survival {
    uint64_t allocated, live;
};

/* The collections in one stretch of allocation. Its heap is their largest, or 0 if there are none.
 */
struct span {
    uint64_t heap;
    struct survival least, most;
};

struct figures {
    bool is_complete;      /* the log had its last record */
    bool is_past_start_up; /* after some collection, the heap did not have to grow */
    bool has_counts;       /* false if a steady state was wanted, and there was none */
    struct counts counts, whole_run;
    uint64_t peak_heap, peak_live, last_heap;
    uint64_t unreclaimed; /* cells in use at exit; 0 if the counts end at a collection */
    double gc_ms, pause_ms[PERCENTILE_COUNT];
    struct span history[HISTORY_SPANS]; /* equal stretches of the whole run */
};

/* If `is_steady`, `counts` and the pauses cover the whole cycles since the heap last grew. */
struct figures figures_read(FILE *log, bool is_steady);

#endif
