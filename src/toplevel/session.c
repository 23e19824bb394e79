#include "toplevel/toplevel.h"

enum { GAMMA_MARGIN = 25 };

/* The answers to what the heap asks of its program. */

/* Only the verifier and the recorder have a use for the names of locals. */
static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    struct session *session = context;
    visit_runtime_roots(&session->runtime, visitor, visit);
    if (is_verified(session->options)) {
        visit_named_frames(&session->machine, frames, visitor, visit);
    } else {
        visit_frames(&session->machine, frames, visitor, visit);
    }
}

static void visit_locals(void *machine, gc_root_visitor *visitor, void *visit) {
    visit_named_frames(machine, GC_ALL_FRAMES, visitor, visit);
}

static void mark_frames_unchanged(void *context) {
    set_watermark(&((struct session *)context)->machine);
}

static struct gc_stack stack(void *context) {
    return stack_in_use(&((struct session *)context)->machine);
}

static unsigned desired_gamma(void *context, unsigned least) {
    struct session *session = context;
    const struct global *global = session->gamma_name->global;
    if (global == NULL || global->is_unfinished) {
        return 0;
    }
    if (!is_integer(global->contents)) {
        if (!session->has_warned_of_odd_gamma) {
            print_warning("&gamma-desired is %s, not an integer, and is ignored",
                          brief_value(&session->runtime, global->contents).text);
        }
        session->has_warned_of_odd_gamma = true;
        return 0;
    }
    int32_t wish = integer_of(global->contents);
    if (wish > (int32_t)least) {
        return (unsigned)wish;
    }
    if (!session->has_warned_of_low_gamma) {
        print_warning("&gamma-desired is 100 times gamma, and must be above %u for this "
                      "collector; %d counts as %u",
                      least, wish, least + GAMMA_MARGIN);
    }
    session->has_warned_of_low_gamma = true;
    return least + GAMMA_MARGIN;
}

/* Starting and ending */

bool start_session(struct session *session, const struct options *options, struct gc_error *error) {
    *session = (struct session){.options = options,
                                .runtime = {.epoch = 1, .values = open_value_stream()}};
    struct runtime *runtime = &session->runtime;
    /* The stack comes first, since the heap takes what address space it can. */
    if (!start_machine(&session->machine, runtime, options->stack_bytes)) {
        *error = (struct gc_error){.message = "out of memory: the system refused room for a stack"};
        return false;
    }
    runtime->visit_locals = visit_locals;
    session->machine.lifetimes.keeps_dead = is_verified(options);
    struct gc_program program = {.context = session,
                                 .visit_roots = visit_roots,
                                 .set_watermark = mark_frames_unchanged,
                                 .stack = stack,
                                 .desired_gamma = desired_gamma,
                                 .describe = describe_word};
    runtime->heap = gc_heap_create(&options->heap, &program, error);
    if (runtime->heap == NULL) {
        stop_machine(&session->machine);
        return false;
    }
    gc_tie_stats(runtime->heap, stdout);
    gc_set_describer(runtime->heap, &scheme_describer);
    session->gamma_name = symbol_named(&runtime->symbols, "&gamma-desired");
    install_expressions(runtime);
    return true;
}

void trace_names(struct session *session, const char *names, bool is_traced) {
    for (const char *name = names; *(name += strspn(name, ",")) != '\0';) {
        size_t length = strcspn(name, ",");
        set_traced(&session->machine, intern(&session->runtime.symbols, name, length), is_traced);
        name += length;
    }
}

/* Whether the run has figures to show that --debug would change. */
static bool is_measured(const struct options *options) {
    return options->prints_stats || options->log_file != NULL || options->snapshot_file != NULL ||
           options->profiles_time || options->profiles_allocation || options->profiles_heap;
}

void apply_options(struct session *session) {
    const struct options *options = session->options;
    struct machine *machine = &session->machine;
    session->runtime.is_classic = options->is_classic;
    session->echoes = options->echoes;
    session->time_limit = options->time_limit;
    machine->listing = options->listing;
    set_debugging(machine, options->debugs);
    for (size_t i = 0; i < options->traced.count; i++) {
        trace_names(session, options->traced.items[i], true);
    }
    if (is_tracing(machine) && !options->debugs && is_measured(options)) {
        print_warning("--trace turns on --debug, so this run's time, allocation and live data are "
                      "not those of a plain one");
    }
    if (options->profiles_allocation) {
        start_allocation_profile(machine);
    }
    if (options->profiles_time) {
        start_time_profile(machine);
    }
}

void end_early(struct session *session) {
    session->runtime.is_ending = true;
    interrupt_machine(&session->machine, INTERRUPTED_BY_USER);
}

/* A misspelt name would otherwise look like a function that is never called. */
static void explain_empty_traces(const struct machine *machine) {
    for (size_t i = 0; i < machine->traced.count; i++) {
        const struct symbol *name = machine->traced.items[i];
        if (!name->was_traced) {
            print_warning("no function named %s was called, so none was traced", name->name);
        }
    }
}

void end_session(struct session *session) {
    struct runtime *runtime = &session->runtime;
    runtime->interrupt = NOT_INTERRUPTED; /* a run that a signal ends has its profile too */
    if (session->options->profiles_heap &&
        !attempt(&runtime->failure, print_heap_profile, runtime)) {
        report_failure(&runtime->failure);
    }
    explain_empty_traces(&session->machine);
    gc_heap_destroy(session->runtime.heap);
    finish_profiles(&session->machine);
    stop_machine(&session->machine);
    free_runtime(&session->runtime);
}

/* Running */

value evaluate(struct session *session, struct form *form, const struct sexp *expression) {
    return run_function(&session->machine, resolve_expression(&session->runtime, form, expression));
}

void echo(struct session *session, value v) {
    if (session->echoes) {
        print_value(&session->runtime, v);
        putc('\n', session->runtime.values);
        check_interrupt(&session->runtime);
    }
}
