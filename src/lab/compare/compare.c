/* uscheme-lab compare: reads the options, plans the rows, and sends the results where asked. */
#include "common/numbers.h"
#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/folder.h"
#include "lab/compare/page.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RUNS = 1000, SWEEP_GAMMAS = 8, SWEEP_MARGIN = 25, SWEEP_TOP = 1000 };

static const char help[] =
    "Usage: uscheme-lab compare [OPTION...] PROGRAM...\n"
    "Run programs on several collectors, and show the work, memory and time of each.\n"
    "" SETUP_PROGRAM_HELP "\n"
    "  --gc=A,B           these collectors, by name or path (all that are built in)\n"
    "  --gamma=2.5,4      these gammas (each collector's own sizing)\n"
    "  --sweep            eight gammas for each collector, from just above its least to 10\n"
    "  --heap=8K,64K      these fixed heaps, in place of gammas\n"
    "  --steady           leave out the collections before the heap last grew\n"
    "  --runs=N           times are medians of N runs, with their spread (by default 1 to 9)\n"
    "" SETUP_OPTIONS_HELP "  --csv=FILE         write CSV; - prints it in place of the table\n"
    "  --report=DIR       write DIR/index.html, with charts, their scripts and the CSV\n\n"
    "Examples:\n"
    "  uscheme-lab compare mergetest:1234\n"
    "  uscheme-lab compare --sweep --report=report mergetest:500,2000 inserttest:500\n";

static const struct option long_options[] = {
    SETUP_OPTIONS,
    {"gamma", required_argument, NULL, 'g'},
    {"heap", required_argument, NULL, 'p'},
    {"sweep", no_argument, NULL, 'w'},
    {"steady", no_argument, NULL, 's'},
    {"runs", required_argument, NULL, 'n'},
    {"csv", required_argument, NULL, 'v'},
    {"report", required_argument, NULL, 'r'},
    {0},
};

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
    unsigned gamma = setup_parse_gamma(&comparison->experiment.setup, text);
    comparison->gammas =
        lab_reallocate(comparison->gammas, comparison->gamma_count + 1, sizeof gamma);
    comparison->gammas[comparison->gamma_count++] = gamma;
}

static void add_heap(void *context, const char *text) {
    struct comparison *comparison = context;
    size_t cells = 0;
    if (!gc_parse_size(text, &cells)) {
        lab_fail_usage("compare",
                       "--heap needs a number of cells, or of bytes with K, M or G, not '%s'",
                       text);
    }
    comparison->heaps = lab_reallocate(comparison->heaps, comparison->heap_count + 1, sizeof text);
    comparison->heaps[comparison->heap_count++] = lab_format("%s", text);
}

static size_t parse_runs(const char *text) {
    int64_t runs = 0;
    if (!parse_whole(text, 1, MOST_RUNS, &runs)) {
        lab_fail_usage("compare", "--runs needs a number from 1 to %d, not '%s'", MOST_RUNS, text);
    }
    return (size_t)runs;
}

static void take_option(struct comparison *comparison, int option, char **argv) {
    struct experiment *experiment = &comparison->experiment;
    switch (option) {
    case 'g':
        for_each_item(optarg, add_gamma, comparison);
        break;
    case 'p':
        for_each_item(optarg, add_heap, comparison);
        break;
    case 'w':
        comparison->is_sweep = true;
        break;
    case 's':
        experiment->is_steady = true;
        break;
    case 'n':
        experiment->runs = parse_runs(optarg);
        break;
    case 'v':
        comparison->csv = optarg;
        break;
    case 'r':
        comparison->report = optarg;
        break;
    default:
        setup_take_option(&experiment->setup, option, argv, help);
    }
}

static void read_command(struct comparison *comparison, int argc, char **argv) {
    struct setup *setup = &comparison->experiment.setup;
    for (int option = 0; (option = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        take_option(comparison, option, argv);
    }
    if (comparison->is_sweep && comparison->gamma_count > 0) {
        lab_fail_usage("compare", "--sweep chooses the gammas, so it cannot go with --gamma");
    }
    if (comparison->heap_count > 0 && (comparison->is_sweep || comparison->gamma_count > 0)) {
        lab_fail_usage("compare", "--heap fixes the heap, so it cannot go with --gamma or --sweep");
    }
    if (setup->collector_count == 0) {
        setup_add_builtin_collectors(setup);
    }
    setup_add_programs(setup, argv + optind);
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
        setup_require_output(setup, "--csv", comparison->csv);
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
