#include "toplevel/source.h"

#include "syntax/reader.h"
#include "toplevel/forms.h"
#include "toplevel/interrupts.h"

struct turn {
    struct session *session;
    struct reader *reader;
    struct form form;
    bool has_ended;
};

static void read_and_run(void *argument) {
    struct turn *turn = argument;
    check_interrupt(&turn->session->runtime);
    turn->has_ended = !read_form(turn->reader, &turn->form);
    if (!turn->has_ended) {
        start_clock(turn->session);
        run_form(turn->session, &turn->form);
    }
}

/* False if the form raised an error. */
static bool take_turn(struct turn *turn) {
    struct runtime *runtime = &turn->session->runtime;
    turn->form = (struct form){0};
    bool succeeded = attempt(&runtime->failure, read_and_run, turn);
    stop_clock(turn->session);
    if (!succeeded && runtime->failure.place.file == NULL && turn->form.source != NULL) {
        runtime->failure.place = place_of(turn->form.source);
    }
    finish_form(runtime, &turn->form);
    return succeeded;
}

/* Reports the failure, unless it is an interrupt that must go further out. */
static bool recover(struct source *source) {
    struct session *session = source->session;
    struct runtime *runtime = &session->runtime;
    if (runtime->failure.kind == FAILURE_INTERRUPT) {
        if (!source->is_prompt || has_lost_output(runtime)) {
            return false;
        }
        runtime->interrupt = NOT_INTERRUPTED;
        source->input.next = source->input.end;
    }
    report_failure(&runtime->failure);
    session->has_failed = true;
    return true;
}

static void run_pending_tests(void *argument) {
    struct source *source = argument;
    run_tests(source->session, &source->tests);
}

void run_source(struct source *source) {
    struct session *session = source->session;
    struct failure *failure = &session->runtime.failure;
    struct reader reader = start_reading(&session->runtime, &source->input);
    struct turn turn = {.session = session, .reader = &reader};
    source->user = session->source;
    session->source = source;

    bool goes_on = true;
    while (goes_on && !turn.has_ended) {
        goes_on = take_turn(&turn) || recover(source);
    }
    goes_on = goes_on && (attempt(failure, run_pending_tests, source) || recover(source));

    free_tests(&session->runtime, &source->tests);
    stop_reading(&reader);
    session->source = source->user;
    if (!goes_on) {
        raise_failure(failure);
    }
}

void run_predefined(struct session *session, const char *text, size_t length) {
    struct input input = {.next = text, .end = text + length};
    struct reader reader = start_reading(&session->runtime, &input);
    struct turn turn = {.session = session, .reader = &reader};
    bool succeeded = true;
    while (succeeded && !turn.has_ended) {
        succeeded = take_turn(&turn);
    }
    stop_reading(&reader);
    if (!succeeded) {
        raise_failure(&session->runtime.failure);
    }
}
