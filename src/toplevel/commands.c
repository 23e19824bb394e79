#include "toplevel/toplevel.h"

#include <inttypes.h>

static void show_help(struct session *session, struct form *form);

static void collect_now(struct session *session, struct form *form) {
    (void)form;
    struct runtime *runtime = &session->runtime;
    release_quoted(runtime->machine);
    uint64_t paused_before = gc_totals(runtime->heap).pause_ns;
    if (!gc_collect(runtime->heap)) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "%s", gc_failure(runtime->heap));
    }
    struct gc_totals totals = gc_totals(runtime->heap);
    printf("collected in %.3f ms: %" PRIu64 " cells live in a heap of %" PRIu64 "\n",
           (double)(totals.pause_ns - paused_before) / 1e6, totals.live, totals.heap);
}

static void show_heap(struct session *session, struct form *form) {
    struct runtime *runtime = &session->runtime;
    if (form == NULL) {
        release_quoted(runtime->machine);
        print_census(runtime, stdout, (const struct global *[HEAVIEST_GLOBALS]){NULL});
    } else if (is_name(form->source) && symbol_of(form->source->atom)->global != NULL) {
        print_heaviest_path(runtime, symbol_of(form->source->atom)->global);
        check_interrupt(runtime);
    } else {
        printf("There is no global %s.\n", brief_sexp(form->source).text);
    }
}

static void time_form(struct session *session, struct form *form) {
    struct gc_totals before = gc_totals(session->runtime.heap);
    double start = clock_seconds(CLOCK_MONOTONIC);
    run_form(session, form);
    double elapsed = 1e3 * (clock_seconds(CLOCK_MONOTONIC) - start);
    struct gc_totals after = gc_totals(session->runtime.heap);
    uint64_t cells = after.allocated - before.allocated;
    uint64_t collections = after.collections - before.collections;
    printf("time %.3f ms; allocated %" PRIu64 " cell%s; %" PRIu64 " collection%s in %.3f ms\n",
           elapsed, cells, cells == 1 ? "" : "s", collections, collections == 1 ? "" : "s",
           (double)(after.pause_ns - before.pause_ns) / 1e6);
}

static bool is_word(const struct form *form, const char *word) {
    return is_name(form->source) && strcmp(symbol_of(form->source->atom)->name, word) == 0;
}

static void switch_stats(struct session *session, struct form *form) {
    FILE *stats = session->options->heap.stats;
    if (is_word(form, "on")) {
        gc_set_stats(session->runtime.heap, stats != NULL ? stats : stderr);
    } else if (is_word(form, "off")) {
        gc_set_stats(session->runtime.heap, NULL);
    } else {
        printf("usage: ,stats on|off\n");
    }
}

static void switch_debugging(struct session *session, struct form *form) {
    if (form != NULL && !is_word(form, "on") && !is_word(form, "off")) {
        puts("usage: ,debug [on|off]");
        return;
    }
    set_debugging(&session->machine, form == NULL || is_word(form, "on"));
    if (session->machine.wants_debugging) {
        puts("Debugging is on, until ,debug off");
    } else {
        puts(is_tracing(&session->machine) ? "Debugging stays on until ,untrace"
                                           : "Debugging is off.");
    }
}

static bool line_has_more(const struct input *input) {
    return strchr(";\n", input->next[strspn(input->next, " \t")]) == NULL;
}

/* Blanks or commas separate the names. */
static void change_traces(struct session *session, struct form *form, bool is_traced) {
    struct source *source = session->source;
    for (bool has_more = form != NULL; has_more;
         has_more = line_has_more(&source->input) && read_form(&source->reader, form)) {
        if (is_name(form->source)) {
            trace_names(session, symbol_of(form->source->atom)->name, is_traced);
        } else {
            printf("%s is not the name of a function.\n", brief_sexp(form->source).text);
        }
    }
    fputs(is_tracing(&session->machine) ? "Tracing:" : "Nothing is traced.", stdout);
    for (size_t i = 0; i < session->machine.traced.count; i++) {
        const struct symbol *name = session->machine.traced.items[i];
        printf(" %s%s", name->name, name->global == NULL ? " (no such global yet)" : "");
    }
    putchar('\n');
}

static void trace(struct session *session, struct form *form) {
    bool was_debugging = session->runtime.is_debugging;
    change_traces(session, form, true);
    if (session->runtime.is_debugging && !was_debugging) {
        puts("Debugging is on while you trace, which changes time, allocation and live data.");
    }
}

static void untrace(struct session *session, struct form *form) {
    while (form == NULL && is_tracing(&session->machine)) {
        set_traced(&session->machine, array_last(&session->machine.traced), false);
    }
    change_traces(session, form, false);
}

static void run_pending_tests(struct session *session, struct form *form) {
    (void)form;
    if (session->source->tests.started == session->source->tests.forms.count) {
        puts("No tests are pending.");
    }
    run_tests(session);
}

static void quit(struct session *session, struct form *form) {
    (void)form;
    session->source->reader.has_ended = true;
}

static const struct command {
    const char *name, *argument, *summary;
    /* The form is the argument, or NULL. One in square brackets may be left out. */
    void (*run)(struct session *session, struct form *form);
} commands[] = {
    {",help", "", "show this text", show_help},
    {",gc", "", "collect now", collect_now},
    {",heap", "[NAME]", "show the globals that keep the most alive, or where in NAME it is",
     show_heap},
    {",time", "EXPR", "run a form, and show its time, allocation and collections", time_form},
    {",trace", "[NAME ...]", "show each call of these functions, and its result", trace},
    {",untrace", "[NAME ...]", "stop tracing these functions, or all", untrace},
    {",debug", "[on|off]", "keep variables alive, and list calls with their arguments",
     switch_debugging},
    {",stats", "on|off", "show or hide the GC, Mem and Total lines", switch_stats},
    {",test", "", "run the pending tests", run_pending_tests},
    {",quit", "", "run the pending tests and leave", quit},
    {0},
};

static void show_help(struct session *session, struct form *form) {
    (void)session;
    (void)form;
    puts("Type a form, such as (+ 1 2), (define square (n) (* n n)) or (use file.scm).");
    for (const struct command *command = commands; command->name != NULL; command++) {
        printf("  %-8s %-10s %s\n", command->name, command->argument, command->summary);
    }
    fputs(editor_help, stdout);
    puts("  Ctrl-C              stop a running form, or drop a half-typed one\n"
         "  Ctrl-D              the same as ,quit");
}

const char *command_name(size_t index) {
    return commands[index].name;
}

bool is_command(const struct sexp *form) {
    return is_name(form) && symbol_of(form->atom)->name[0] == ',' &&
           symbol_of(form->atom)->global == NULL;
}

static void drop_rest_of_line(struct input *input) {
    input->next += strcspn(input->next, "\n");
}

void run_command(struct source *source, struct form *form) {
    struct input *input = &source->input;
    const char *name = symbol_of(form->source->atom)->name;
    const struct command *command = commands;
    while (command->name != NULL && strcmp(command->name, name) != 0) {
        command++;
    }
    bool has_argument = line_has_more(input);
    if (command->name == NULL) {
        printf("There is no command %s; try ,help\n", brief_text(name).text);
        drop_rest_of_line(input);
    } else if (command->argument[0] != '[' && has_argument != (command->argument[0] != '\0')) {
        printf("usage: %s%s%s\n", name, has_argument ? "" : " ", command->argument);
        drop_rest_of_line(input);
    } else if (!has_argument || read_form(&source->reader, form)) {
        command->run(source->session, has_argument ? form : NULL);
    }
}
