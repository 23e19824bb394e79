/* The GC, Mem and Total lines. Courses grade on them, so their text never changes. */
#include "heap.h"

#include <errno.h>
#include <inttypes.h>

enum { COLLECTIONS_PER_MEM_LINE = 10 };

struct ratio {
    char text[40];
};

/* Rounds as printf does, but writes a point whatever the locale would. */
static struct ratio ratio_of(uint64_t top, uint64_t bottom, const char *if_undefined) {
    struct ratio ratio;
    if (bottom == 0) {
        (void)snprintf(ratio.text, sizeof ratio.text, "%s", if_undefined);
        return ratio;
    }
    int length = snprintf(ratio.text, sizeof ratio.text, "%.2f", (double)top / (double)bottom);
    char *point = ratio.text + strspn(ratio.text, "0123456789");
    *point = '.';
    memmove(point + 1, ratio.text + length - 2, sizeof "00");
    return ratio;
}

/* A failure of the tied file is the program's to find, unless these lines go there too. */
__attribute__((format(printf, 2, 3))) static void print_line(struct heap *heap, const char *format,
                                                             ...) {
    if (heap->tied != NULL && fflush(heap->tied) != 0 && heap->stats.file == heap->tied) {
        gc_fail_output(&heap->stats, errno);
    }
    char line[200];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    gc_write_line(&heap->stats, line, (size_t)length);
}

static void print_memory(struct heap *heap) {
    const struct gc_totals *totals = &heap->totals;
    print_line(heap, "[Mem stats: allocated %" PRIu64 " heap size %" PRIu64 " ratio %s]\n",
               totals->allocated, totals->heap,
               ratio_of(totals->allocated, totals->heap, "0.00").text);
}

void gc_print_collection(struct heap *heap, const struct pause *pause) {
    if (heap->stats.file == NULL || heap->options.summary_only) {
        return;
    }
    print_line(heap, "[GC stats: heap size %" PRIu64 " live data %zu ratio %s]\n", pause->heap,
               pause->report.live, ratio_of(pause->heap, pause->report.live, "infinite").text);
    if (heap->totals.collections % COLLECTIONS_PER_MEM_LINE == 0) {
        print_memory(heap);
    }
}

void gc_print_totals(struct heap *heap) {
    if (heap->stats.file == NULL) {
        return;
    }
    const struct gc_totals *totals = &heap->totals;
    bool copies = heap->options.collector->work_verb == GC_COPIED;
    print_memory(heap);
    print_line(
        heap, "[Total GC work: %" PRIu64 " collections %s %" PRIu64 " objects; %s %s/allocation]\n",
        totals->collections, copies ? "copied" : "marked", totals->work,
        ratio_of(totals->work, totals->allocated, "0.00").text, copies ? "copies" : "marks");
    gc_flush_output(&heap->stats);
}

/* Leaves the old file alone, since its owner may have closed it. */
void gc_set_stats(struct gc_heap *heap, FILE *stats) {
    struct gc_output *output = &private_heap(heap)->stats;
    output->file = stats;
    output->error = 0;
    output->flushed_ns = 0;
}

void gc_tie_stats(struct gc_heap *heap, FILE *output) {
    private_heap(heap)->tied = output;
}
