/* uscheme-lab compare: reads the options, plans the rows, and sends the results where asked. */
#include "common/numbers.h"
#include "lab/common/lab.h"
#include "lab/compare/report.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS = 1000, SWEEP_GAMMAS = 8, SWEEP_MARGIN = 25, SWEEP_TOP = 1000 };

static const char help[] =
    "Usage: uscheme-lab compare [OPTION...] PROGRAM...\n"
    "Run programs on several collectors, and show the work, memory and time of each.\n"
    "" SETUP_PROGRAM_HELP "\n"
    "  --gc=A,B           these collectors, by name or path (all that are built in)\n"
    "  --gamma=2.5,4      these gammas (each collector's own sizing)\n"
    "  --sweep            eight gammas for each collector, from just above its least to 10\n"
    "  --steady           leave out the collections before the heap last grew\n"
    "  --runs=N           times are medians of N runs, shown with their spread (1)\n"
    "" SETUP_OPTIONS_HELP "  --csv=FILE         write CSV; - prints it in place of the table\n"
    "  --report=DIR       write DIR/index.html, with charts, their scripts and the CSV\n\n"
    "Examples:\n"
    "  uscheme-lab compare mergetest:1234\n"
    "  uscheme-lab compare --sweep --report=report mergetest:500,2000 inserttest:500\n";

static const struct option long_options[] = {
    SETUP_OPTIONS,
    {"gamma", required_argument, NULL, 'g'},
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
    size_t count = comparison->is_sweep ? SWEEP_GAMMAS : comparison->gamma_count;
    if (count == 0) {
        experiment_add_row(&comparison->experiment, program, collector, 0);
    }
    for (size_t i = 0; i < count; i++) {
        unsigned gamma = comparison->is_sweep ? sweep_gamma(collector, i) : comparison->gammas[i];
        experiment_add_row(&comparison->experiment, program, collector, gamma);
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
        report_prepare(setup, comparison->report);
    }
    if (comparison->csv != NULL && !prints_csv(comparison)) {
        setup_require_output(setup, "--csv", comparison->csv);
    }
}

static void deliver(const struct comparison *comparison, const char *command) {
    if (!prints_csv(comparison)) {
        struct table table = results_table(&comparison->experiment);
        table_write_text(&table, stdout);
        table_free(&table);
    }
    if (comparison->csv != NULL) {
        results_write_csv(&comparison->experiment, comparison->csv);
    }
    if (comparison->report != NULL) {
        report_write(&comparison->experiment, comparison->report, command);
    }
}

int lab_compare(int argc, char **argv) {
    struct comparison comparison = {.experiment = {.setup = setup_create(argv[0]), .runs = 1}};
    char *command = report_quote_command(argv); /* before getopt_long reorders it */
    read_command(&comparison, argc, argv);
    plan(&comparison);
    bool is_clean = experiment_run(&comparison.experiment);
    deliver(&comparison, command);
    experiment_free(&comparison.experiment);
    free(comparison.gammas);
    free(command);
    return is_clean ? LAB_SUCCESS : LAB_FINDING;
}
