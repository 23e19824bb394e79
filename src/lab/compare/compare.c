/* uscheme-lab compare: reads the options, plans the rows, and sends the results where asked. */
#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/folder.h"
#include "lab/compare/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RUNS = 1000, SWEEP_GAMMAS = 8, SWEEP_MARGIN = 25, SWEEP_TOP = 1000 };

struct comparison {
    struct experiment experiment;
    unsigned *gammas;
    size_t gamma_count;
    char **heaps;
    size_t heap_count;
    bool is_sweep;
    const char *csv, *report;
};

static void add_gamma(void *context, const char *text) {
    struct comparison *comparison = context;
    unsigned gamma = gamma_value("--gamma", text);
    comparison->gammas =
        lab_reallocate(comparison->gammas, comparison->gamma_count + 1, sizeof gamma);
    comparison->gammas[comparison->gamma_count++] = gamma;
}

static void add_heap(void *context, const char *text) {
    struct comparison *comparison = context;
    cells_value("--heap", text);
    comparison->heaps = lab_reallocate(comparison->heaps, comparison->heap_count + 1, sizeof text);
    comparison->heaps[comparison->heap_count++] = lab_format("%s", text);
}

static void add_gammas(void *comparison, const char *list) {
    for_each_item(list, add_gamma, comparison);
}

static void add_heaps(void *comparison, const char *list) {
    for_each_item(list, add_heap, comparison);
}

static void read_command(struct comparison *comparison, int argc, char **argv) {
    struct experiment *experiment = &comparison->experiment;
    struct setup *setup = &experiment->setup;
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab compare [OPTION...] PROGRAM...\n"
                 "Run programs on several collectors, and show the work, memory and time of each."},
        {.help = SETUP_PROGRAM_HELP},
        {"--gc=A,B", "these collectors, by name or path (all that are built in)",
         .take = setup_add_collectors, .context = setup},
        {"--gamma=2.5,4", "these gammas (each collector's own sizing)", .take = add_gammas,
         .context = comparison},
        {"--sweep", "eight gammas for each collector, from just above its least to 10",
         .flag = &comparison->is_sweep},
        {"--heap=8K,64K", "these fixed heaps, in place of gammas", .take = add_heaps,
         .context = comparison},
        {"--steady", "leave out the collections before the heap last grew",
         .flag = &experiment->is_steady},
        {"--runs=N", "times are medians of N runs, with their spread (by default 1 to 9)",
         .count = &experiment->runs, .most = MOST_RUNS},
        SETUP_OPTIONS(setup),
        {"--csv=FILE", "write CSV; - prints it in place of the table", .text = &comparison->csv},
        {"--report=DIR", "write DIR/index.html, with charts, their scripts and the CSV",
         .text = &comparison->report},
        {.help = "\nExamples:\n"
                 "  uscheme-lab compare mergetest:1234\n"
                 "  uscheme-lab compare --sweep --report=report mergetest:500,2000 inserttest:500"},
        {0},
    };
    char **programs = parse_options(rows, argc, argv);
    if (comparison->is_sweep && comparison->gamma_count > 0) {
        lab_fail_usage("compare", "--sweep chooses the gammas, so it cannot go with --gamma");
    }
    if (comparison->heap_count > 0 && (comparison->is_sweep || comparison->gamma_count > 0)) {
        lab_fail_usage("compare", "--heap fixes the heap, so it cannot go with --gamma or --sweep");
    }
    if (setup->collector_count == 0) {
        setup_add_builtin_collectors(setup);
    }
    setup_add_programs(setup, programs);
}

static unsigned sweep_gamma(const struct collector *collector, size_t index) {
    double low = collector->descriptor->least_gamma + SWEEP_MARGIN;
    double high = fmax(SWEEP_TOP, 4 * low);
    return (unsigned)round(low * pow(high / low, (double)index / (SWEEP_GAMMAS - 1)));
}

static void plan_rows(struct comparison *comparison, struct program *program,
                      const struct collector *collector) {
    struct experiment *experiment = &comparison->experiment;
    struct run_request request = {program, collector, .setup = &experiment->setup};
    size_t gammas = comparison->is_sweep ? SWEEP_GAMMAS : comparison->gamma_count;
    if (gammas == 0 && comparison->heap_count == 0) {
        experiment_add_row(experiment, request);
    }
    for (size_t i = 0; i < gammas; i++) {
        request.gamma = comparison->is_sweep ? sweep_gamma(collector, i) : comparison->gammas[i];
        experiment_add_row(experiment, request);
    }
    for (size_t i = 0; i < comparison->heap_count; i++) {
        request.heap = comparison->heaps[i];
        experiment_add_row(experiment, request);
    }
}

static bool prints_csv(const struct comparison *comparison) {
    return comparison->csv != NULL && strcmp(comparison->csv, "-") == 0;
}

static void plan(struct comparison *comparison) {
    struct setup *setup = &comparison->experiment.setup;
    for (size_t p = 0; p < setup->program_count; p++) {
        for (size_t c = 0; c < setup->collector_count; c++) {
            plan_rows(comparison, &setup->programs[p], &setup->collectors[c]);
        }
    }
    if (comparison->experiment.row_count == 0) {
        lab_fail("nothing to run: every gamma is too low");
    }
    if (comparison->report != NULL) {
        folder_prepare(setup, comparison->report);
    }
    if (comparison->csv != NULL && !prints_csv(comparison)) {
        setup_require_output(setup, (struct output_kind){"--csv", CSV_BEGINNING}, comparison->csv);
    }
}

static void print_table(const struct experiment *experiment) {
    enum medium medium = isatty(STDOUT_FILENO) ? FOR_TERMINAL : FOR_SCRIPT;
    struct table table = results_table(experiment, medium);
    table_write_text(&table, stdout);
    table_free(&table);
    if (medium == FOR_TERMINAL && rows_count(experiment_rows(experiment), row_is_start_up) > 0) {
        puts("* start-up only: the heap grew after every collection; try a longer program");
    }
}

/* False if a chart could not be drawn. */
static bool deliver(const struct comparison *comparison, const char *command) {
    if (!prints_csv(comparison)) {
        print_table(&comparison->experiment);
    }
    if (comparison->csv != NULL) {
        results_write_csv(&comparison->experiment, comparison->csv);
    }
    return comparison->report == NULL ||
           page_write(&comparison->experiment, comparison->report, command);
}

/* The command as it could be typed again. */
static char *quote_command(char **argv) {
    char *command = lab_format("%s", lab_program_name("uscheme-lab"));
    for (; *argv != NULL; argv++) {
        char *word = lab_shell_word(*argv);
        lab_append(&command, " %s", word);
        free(word);
    }
    char *printable = text_printable(command);
    free(command);
    return printable;
}

static void free_comparison(struct comparison *comparison) {
    experiment_free(&comparison->experiment);
    for (size_t i = 0; i < comparison->heap_count; i++) {
        free(comparison->heaps[i]);
    }
    free(comparison->heaps);
    free(comparison->gammas);
}

int lab_compare(int argc, char **argv) {
    struct comparison comparison = {.experiment = {.setup = setup_create(argv[0])}};
    char *command = quote_command(argv); /* before getopt_long reorders it */
    read_command(&comparison, argc, argv);
    plan(&comparison);
    int status = experiment_run(&comparison.experiment) ? LAB_SUCCESS : LAB_FINDING;
    if (!deliver(&comparison, command)) {
        status = LAB_BAD_INPUT;
    }
    free_comparison(&comparison);
    free(command);
    return status;
}
