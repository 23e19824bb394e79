/* uscheme-lab minheap: bisects for the smallest fixed heap in which a program finishes. */
#include "lab/common/measure.h"

/* How far above its own choice of heap a collector is given to succeed with a fixed one. */
enum { MOST_DOUBLINGS = 8 };

static const char *const headings[][2] = {
    {"", "program"}, {"", "collector"}, {"least heap", "cells"}, {"", "KiB"}};

/* Doubles the collector's own choice until that is enough, and then bisects. Too small a heap makes
 * errors, or changes what check-error sees; it never excuses a crash. Returns 0 after a message if
 * there is no answer. */
static size_t find_least_heap(struct run_request request) {
    size_t too_small = 0;
    size_t enough = 0;
    size_t cells = 0;
    for (size_t number = 1; enough == 0 || enough - too_small > 1; number++) {
        /* With 0 cells the run sizes its own heap, and logs the size that it chose. */
        char heap[32];
        snprintf(heap, sizeof heap, "%zu", cells);
        request.heap = cells > 0 ? heap : NULL;
        request.is_plain = cells > 0;
        progress_show(&request, number, 0);
        struct run run = run_program(&request);
        bool may_be_small = cells > 0 && (enough > 0 || number <= 1 + MOST_DOUBLINGS);
        if (run.verdict > (may_be_small ? RUN_FAILED : RUN_SUCCEEDED)) {
            run_complain(&request, run.problem);
            run_free(&run);
            return 0;
        }
        if (cells == 0) {
            cells = gc_max(1, (size_t)figures_read(run.log, false).peak_heap);
        } else {
            *(run.verdict == RUN_SUCCEEDED ? &enough : &too_small) = cells;
            cells = enough > 0 ? too_small + (enough - too_small) / 2 : 2 * cells;
        }
        run_free(&run);
    }
    return enough;
}

static bool add_row(struct table *table, struct run_request request) {
    size_t cells = find_least_heap(request);
    double kib = (double)(cells * sizeof(gc_cell)) / 1024;
    table_add(table, lab_format("%s", request.program->label));
    table_add(table, lab_format("%s", request.collector->label));
    table_add(table, cells > 0 ? lab_format("%zu", cells) : lab_format("failed"));
    table_add(table, cells > 0 ? lab_format("%.1f", kib) : lab_format("-"));
    return cells > 0;
}

static bool print_least_heaps(const struct setup *setup) {
    struct table table = table_create(headings, sizeof headings / sizeof *headings);
    bool is_clean = true;
    for (size_t p = 0; p < setup->programs.count; p++) {
        for (size_t c = 0; c < setup->collectors.count; c++) {
            struct run_request request = {&setup->programs.items[p], &setup->collectors.items[c],
                                          .setup = setup};
            is_clean = add_row(&table, request) && is_clean;
        }
    }
    progress_clear();
    table_write_text(&table, stdout);
    table_free(&table);
    return is_clean;
}

int lab_minheap(int argc, char **argv) {
    static struct setup setup = {.timeout = DEFAULT_TIMEOUT};
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab minheap [OPTION...] PROGRAM...\n"
                 "Find the smallest fixed heap (uscheme --heap) in which each collector finishes."},
        {.help = SETUP_PROGRAM_HELP},
        {"--gc=A,B", "these collectors, by name or path (all that are built in)",
         .take = setup_add_collectors, .context = &setup},
        SETUP_OPTIONS(&setup),
        {.help = "\nExample:\n  uscheme-lab minheap --gc=copy,ms,compact mergetest:1234"},
        {0},
    };
    char **programs = parse_options(rows, argc, argv);
    if (setup.collectors.count == 0) {
        setup_add_builtin_collectors(&setup);
    }
    setup_add_programs(&setup, programs);
    return print_least_heaps(&setup) ? LAB_SUCCESS : LAB_FINDING;
}
