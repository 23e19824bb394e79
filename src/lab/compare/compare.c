/* uscheme-lab compare: reads the options, plans the rows, and sends the results where asked. */
#include "lab/compare/compare.h"

#include <unistd.h>

enum { MOST_RUNS = 1000, SWEEP_GAMMAS = 8, SWEEP_MARGIN = 25, SWEEP_TOP = 1000 };

typedef ARRAY(char *) word_list;

struct comparison {
    struct experiment experiment;
    word_list gammas, heaps, interpreters;
    bool is_sweep;
    const char *csv, *report, *command;
};

static void add_word(void *words, const char *word) {
    array_push((word_list *)words, lab_format("%s", word));
}

static void add_words(void *words, const char *list) {
    for_each_path(list, add_word, words);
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
        {"--interpreter=PATH,...", "these whole interpreters too, by their statistics lines",
         .take = add_words, .context = &comparison->interpreters},
        {"--gamma=2.5,4", "these gammas (each collector's own sizing)", .take = add_words,
         .context = &comparison->gammas},
        {"--sweep", "eight gammas for each collector, from just above its least to 10",
         .flag = &comparison->is_sweep},
        {"--heap=8K,64K", "these fixed heaps, in place of gammas", .take = add_words,
         .context = &comparison->heaps},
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
                 "  uscheme-lab compare --gc=copy,ms --sweep --report=report mergetest:1234x100"},
        {0},
    };
    char **programs = parse_options(rows, argc, argv);
    bool has_heaps = comparison->heaps.count > 0;
    if (comparison->is_sweep && comparison->gammas.count > 0) {
        reject_usage("--sweep chooses the gammas, so it cannot go with --gamma");
    }
    if (has_heaps && (comparison->is_sweep || comparison->gammas.count > 0)) {
        reject_usage("--heap fixes the heap, so it cannot go with --gamma or --sweep");
    }
    if (comparison->interpreters.count > 0 && (has_heaps || experiment->is_steady)) {
        reject_usage("%s needs uscheme's own heap, so it cannot go with --interpreter",
                     has_heaps ? "--heap" : "--steady");
    }
    if (setup->collectors.count + comparison->interpreters.count == 0) {
        setup_add_builtin_collectors(setup);
    }
    setup_add_programs(setup, programs);
    for (size_t i = 0; i < comparison->interpreters.count; i++) {
        interpreter_add(setup, comparison->interpreters.items[i]);
    }
}

static unsigned sweep_gamma(const struct collector *collector, size_t index) {
    double low = collector->least_gamma + SWEEP_MARGIN;
    double high = fmax(SWEEP_TOP, 4 * low);
    return (unsigned)round(low * pow(high / low, (double)index / (SWEEP_GAMMAS - 1)));
}

static void plan_rows(struct comparison *comparison, struct program *program,
                      const struct collector *collector) {
    struct experiment *experiment = &comparison->experiment;
    struct row row = {.request = {program, collector, .setup = &experiment->setup}};
    size_t gammas = comparison->is_sweep ? SWEEP_GAMMAS : comparison->gammas.count;
    if (collector->ignores_gamma) {
        experiment_note(experiment, "%s ignores &gamma-desired, so it has one run and no curve",
                        collector->label);
        gammas = 0;
    }
    if (gammas == 0 && comparison->heaps.count == 0) {
        array_push(&experiment->rows, row);
    }
    for (size_t i = 0; i < gammas; i++) {
        unsigned gamma = comparison->is_sweep ? sweep_gamma(collector, i)
                                              : gamma_value("--gamma", comparison->gammas.items[i]);
        row.request.gamma = gamma;
        if (gamma > collector->least_gamma) {
            array_push(&experiment->rows, row);
        } else {
            experiment_note(experiment, "%s at gamma %g is skipped: it needs gamma above %g",
                            collector->label, gamma / 100.0, collector->least_gamma / 100.0);
        }
    }
    for (size_t i = 0; i < comparison->heaps.count; i++) {
        row.request.heap = comparison->heaps.items[i];
        cells_value("--heap", row.request.heap);
        array_push(&experiment->rows, row);
    }
}

static bool prints_csv(const struct comparison *comparison) {
    return comparison->csv != NULL && strcmp(comparison->csv, "-") == 0;
}

static void plan(struct comparison *comparison) {
    struct setup *setup = &comparison->experiment.setup;
    for (size_t p = 0; p < setup->programs.count; p++) {
        for (size_t c = 0; c < setup->collectors.count; c++) {
            plan_rows(comparison, &setup->programs.items[p], &setup->collectors.items[c]);
        }
    }
    if (comparison->experiment.rows.count == 0) {
        fatal("nothing to run: every gamma is too low");
    }
    if (comparison->interpreters.count > 0 && setup->collectors.count > 1) {
        experiment_note(&comparison->experiment,
                        "each interpreter counts cells in its own way, so none is "
                        "ranked against another");
    }
    if (comparison->report != NULL) {
        folder_prepare(&comparison->experiment, comparison->report);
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
static bool deliver(const struct comparison *comparison) {
    const struct experiment *experiment = &comparison->experiment;
    if (prints_csv(comparison)) {
        results_write_csv(experiment, stdout);
    } else {
        print_table(experiment);
    }
    bool is_drawn = comparison->report == NULL ||
                    page_write(experiment, comparison->report, comparison->command);
    if (comparison->csv != NULL && !prints_csv(comparison)) {
        FILE *file = text_create(comparison->csv, "w");
        results_write_csv(experiment, file);
        close_written(file, comparison->csv);
    }
    return is_drawn;
}

/* The command as it could be typed again. */
static char *quote_command(char **argv) {
    char *command = lab_format("%s", lab_program_name("uscheme-lab"));
    for (; *argv != NULL; argv++) {
        scoped char *word = lab_shell_word(*argv);
        lab_append(&command, " %s", word);
    }
    char *printable = text_printable(command);
    free(command);
    return printable;
}

int lab_compare(int argc, char **argv) {
    static struct comparison comparison = {.experiment.setup.timeout = DEFAULT_TIMEOUT};
    comparison.command = quote_command(argv); /* before the options are reordered */
    read_command(&comparison, argc, argv);
    plan(&comparison);
    int status = experiment_run(&comparison.experiment) ? LAB_SUCCESS : LAB_FINDING;
    return deliver(&comparison) ? status : LAB_BAD_INPUT;
}
