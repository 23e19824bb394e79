/* What a run's --gc-log or its statistics lines say, in a space that does not grow with them. */
#ifndef USCHEME_MEASURE_FIGURES_H
#define USCHEME_MEASURE_FIGURES_H

#include "lab/common/foreign.h"

enum { HISTORY_SPANS = 128 };

/* Heap and live data are summed over the collections. */
struct counts {
    double collections, allocated, work, swept, heap_sum, live_sum;
};

/* The collections in one stretch of a run. Its heap is their largest, or 0 if there are none. */
struct span {
    double end, heap, least_live, most_live;
};

/* Sizes and work are in cells. A figure that is not known is NAN. */
struct figures {
    bool is_complete;      /* the log had its last record */
    bool is_past_start_up; /* after some collection, the heap did not have to grow */
    struct counts counts, whole_run;
    double peak_heap, peak_live, last_heap;
    double unreclaimed; /* cells in use at exit; 0 if the counts end at a collection */
    /* In the thread's CPU time. */
    double gc_ms, median_pause_ms, pause_99_ms, longest_pause_ms;
    struct span history[HISTORY_SPANS]; /* equal stretches of allocation */
};

/* If `is_steady`, `counts` and the pauses cover the whole cycles since the heap last grew, and are
 * NAN unless those make a steady state. */
struct figures figures_read(FILE *log, bool is_steady);
/* The lines do not say when a collection came, so the history's clock counts collections. */
struct figures figures_of_lines(const struct foreign_run *run);

#endif
