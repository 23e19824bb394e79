/* uscheme-lab minheap: bisects for the smallest fixed heap in which a program finishes. */
#include "lab/common/figures.h"
#include "lab/common/lab.h"
#include "lab/common/run.h"
#include "lab/common/table.h"

#include <stdlib.h>

/* How far above its own choice of heap a collector is given to succeed with a fixed one. */
enum { MOST_DOUBLINGS = 8 };

static const char *const headings[][2] = {
    {"", "program"}, {"", "collector"}, {"least heap", "cells"}, {"", "KiB"}};

struct search {
    struct run_request request;
    size_t runs;
    size_t too_small, enough;
    bool is_abandoned;
};

static void abandon(struct search *search, const struct run_request *request, const char *problem) {
    free(run_complain(request, problem));
    search->is_abandoned = true;
}

/* A run that sizes its own heap shows that the program works, and gives the first guess. */
static size_t guess_heap(struct search *search) {
    progress_show(&search->request, ++search->runs, 0);
    struct run run = run_program(&search->request);
    size_t peak = figures_read(run.log, false).peak_heap;
    if (run.verdict != RUN_SUCCEEDED) {
        abandon(search, &search->request, run.problem);
    }
    run_free(&run);
    return peak > 0 ? peak : 1;
}

/* Too small a heap makes errors, or changes what check-error sees. It never excuses a crash. */
static void try_heap(struct search *search, size_t cells) {
    struct run_request request = search->request;
    char *heap = lab_format("%zu", cells);
    request.heap = heap;
    request.is_plain = true;
    progress_show(&request, ++search->runs, 0);
    struct run run = run_program(&request);
    if (run.verdict == RUN_SUCCEEDED) {
        search->enough = cells;
    } else if (run.verdict == RUN_FAILED || run.verdict == RUN_DISAGREED) {
        search->too_small = cells;
    } else {
        abandon(search, &request, run.problem);
    }
    run_free(&run);
    free(heap);
}

/* Returns 0 after a message if there is no answer. */
static size_t find_least_heap(struct search *search) {
    size_t guess = guess_heap(search);
    for (int i = 0; search->enough == 0 && !search->is_abandoned; i++) {
        if (i <= MOST_DOUBLINGS) {
            try_heap(search, guess << i);
        } else {
            abandon(search, &search->request, "failed in every fixed heap that was tried");
        }
    }
    while (!search->is_abandoned && search->enough - search->too_small > 1) {
        try_heap(search, search->too_small + (search->enough - search->too_small) / 2);
    }
    return search->is_abandoned ? 0 : search->enough;
}

static bool add_row(struct table *table, struct run_request request) {
    size_t cells = find_least_heap(&(struct search){.request = request});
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
    for (size_t p = 0; p < setup->program_count; p++) {
        for (size_t c = 0; c < setup->collector_count; c++) {
            struct run_request request = {&setup->programs[p], &setup->collectors[c],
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
    struct setup setup = setup_create(argv[0]);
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
    if (setup.collector_count == 0) {
        setup_add_builtin_collectors(&setup);
    }
    setup_add_programs(&setup, programs);
    bool is_clean = print_least_heaps(&setup);
    setup_free(&setup);
    return is_clean ? LAB_SUCCESS : LAB_FINDING;
}
