#include "toplevel/toplevel.h"

struct turn {
    struct source *source;
    struct form form;
    bool has_ended;
};

static void read_and_run(void *argument) {
    struct turn *turn = argument;
    struct source *source = turn->source;
    check_interrupt(&source->session->runtime);
    turn->has_ended = !read_form(&source->reader, &turn->form);
    if (turn->has_ended) {
        return;
    }
    start_clock(source->session, source->session->time_limit);
    if (source->run_typed_form != NULL) {
        source->run_typed_form(source, &turn->form);
    } else {
        run_form(source->session, &turn->form);
    }
}

/* The form; or between forms, the last line of a file that was read. */
static struct place place_reached(const struct turn *turn) {
    const struct source *source = turn->source;
    if (turn->form.source != NULL) {
        return place_of(turn->form.source);
    }
    bool has_line = source->run_typed_form == NULL && source->reader.line > 0;
    return (struct place){has_line ? source->input.name : NULL, source->reader.line};
}

/* False if the form raised an error. */
static bool take_turn(struct turn *turn) {
    struct session *session = turn->source->session;
    struct runtime *runtime = &session->runtime;
    turn->form = (struct form){0};
    bool succeeded = attempt(&runtime->failure, read_and_run, turn);
    stop_clock();
    if (!succeeded && runtime->failure.place.file == NULL) {
        runtime->failure.place = place_reached(turn);
    }
    const struct sexp *form = turn->form.source;
    if (!succeeded && runtime->failure.hint[0] == '\0' && form != NULL &&
        starts_with(form, "define")) {
        hint_for_form(&runtime->failure, form);
    }
    finish_form(&session->machine, &turn->form);
    return succeeded;
}

/* Reports the failure, unless it is an interrupt that must go further out. */
static bool recover(struct source *source) {
    struct runtime *runtime = &source->session->runtime;
    if (runtime->failure.kind == FAILURE_INTERRUPT) {
        if (source->run_typed_form == NULL || must_end(runtime)) {
            return false;
        }
        runtime->interrupt = NOT_INTERRUPTED;
        bool was_being_typed =
            runtime->failure.place.file == NULL && source->input.next == source->input.end;
        skip_buffered_input(&source->reader);
        if (was_being_typed) {
            return true;
        }
        putchar('\n'); /* after the terminal's ^C */
    }
    report_failure(&runtime->failure);
    source->session->has_failed = true;
    return true;
}

bool run_source(struct source *source) {
    struct session *session = source->session;
    struct failure *failure = &session->runtime.failure;
    struct turn turn = {.source = source};
    source->reader = (struct reader){.runtime = &session->runtime, .input = &source->input};
    source->user = session->source;
    session->source = source;

    bool goes_on = true;
    while (goes_on && !turn.has_ended) {
        goes_on = take_turn(&turn) || recover(source);
    }
    goes_on = goes_on && (attempt(failure, run_tests, session) || recover(source));

    free_tests(&session->machine, &source->tests);
    stop_reading(&source->reader);
    session->source = source->user;
    return goes_on;
}

static void tag_equal(struct runtime *runtime) {
    struct function *equal =
        function_of(symbol_named(&runtime->symbols, "equal?")->global->contents);
    struct intrinsic *intrinsic = arena_allocate(&runtime->lasting, sizeof *intrinsic);
    *intrinsic = (struct intrinsic){INTRINSIC_EQUAL, .callee = equal};
    equal->intrinsic = intrinsic;
}

void load_predefined(struct session *session) {
    extern const char predefined_scm[];
    struct runtime *runtime = &session->runtime;
    struct input input = {.next = predefined_scm, .end = predefined_scm + strlen(predefined_scm)};
    install_top_level_keywords(runtime);
    run_source(&(struct source){.input = input, .session = session});
    assert(!session->has_failed);
    tag_equal(runtime);
    for (size_t i = 0; i < runtime->globals.count; i++) {
        runtime->globals.items[i]->is_predefined = true;
    }
    apply_options(session);
}
