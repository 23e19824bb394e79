#include "toplevel/toplevel.h"

/* Course files test that a loop for ever is an error, since the book's interpreter stops one. */
enum { CHECK_ERROR_SECONDS = 5 };

void add_test(struct session *session, struct form *form) {
    for (int i = 1; i < form->source->count; i++) {
        check_syntax(&session->runtime, form, &form->source->items[i]);
    }
    array_push(&session->source->tests.forms, *form);
    *form = (struct form){0};
}

void free_tests(struct machine *machine, struct tests *tests) {
    for (size_t i = 0; i < tests->forms.count; i++) {
        finish_form(machine, &tests->forms.items[i]);
    }
    free(tests->forms.items);
}

/* Evaluating a test */

struct trial {
    struct session *session;
    struct form *form;
    const struct sexp *current; /* the expression being evaluated */
    value actual, expected;
    bool are_equal;
};

/* The pairs of values still to compare wait among the temporaries. */
static bool are_equal(struct runtime *runtime, value a, value b) {
    size_t base = runtime->temporaries.count;
    for (;;) {
        for (; is_pair(a) && is_pair(b); a = car_of(a), b = car_of(b)) {
            push_temporary(runtime, cdr_of(a));
            push_temporary(runtime, cdr_of(b));
        }
        if (!equal_atoms(a, b) || runtime->temporaries.count == base) {
            return equal_atoms(a, b);
        }
        check_interrupt(runtime);
        b = pop_temporary(runtime);
        a = pop_temporary(runtime);
    }
}

static void evaluate_parts(void *argument) {
    struct trial *trial = argument;
    struct runtime *runtime = &trial->session->runtime;
    const struct sexp *test = trial->form->source;
    trial->current = &test->items[1];
    check_interrupt(runtime);
    trial->actual = evaluate(trial->session, trial->form, trial->current);
    if (starts_with(test, "check-expect")) {
        push_temporary(runtime, trial->actual);
        trial->current = &test->items[2];
        trial->expected = evaluate(trial->session, trial->form, trial->current);
        trial->actual = pop_temporary(runtime);
        trial->are_equal = are_equal(runtime, trial->actual, trial->expected);
    }
}

/* Judging it. Each of these returns whether the test passed. */

__attribute__((format(printf, 2, 3))) static bool complain(const struct sexp *test,
                                                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs(".\n", stderr);
    report_test_place(place_of(test));
    return false;
}

static bool complain_of_difference(const struct trial *trial) {
    const struct runtime *runtime = &trial->session->runtime;
    const struct sexp *test = trial->form->source;
    const struct sexp *right = &test->items[2];
    bool is_literal = is_list(right) ? starts_with(right, "quote") : !is_name(right);
    return complain(
        test, "Check-expect failed: expected %s to evaluate to %s%s%s%s, but it's %s",
        brief_expression(&test->items[1]).text, brief_value(runtime, trial->expected).text,
        is_literal ? "" : " (from evaluating ", is_literal ? "" : brief_expression(right).text,
        is_literal ? "" : ")", brief_value(runtime, trial->actual).text);
}

static bool judge_value(const struct trial *trial) {
    const struct sexp *test = trial->form->source;
    if (starts_with(test, "check-expect")) {
        return trial->are_equal || complain_of_difference(trial);
    }
    if (starts_with(test, "check-assert")) {
        return trial->actual != VALUE_FALSE ||
               complain(test, "Check-assert failed: %s evaluates to #f",
                        brief_expression(trial->current).text);
    }
    return complain(test,
                    "Check-error failed: evaluating %s was expected to produce an error, but "
                    "instead it produced the value %s",
                    brief_expression(trial->current).text,
                    brief_value(&trial->session->runtime, trial->actual).text);
}

static bool judge_error(const struct trial *trial, struct failure *failure) {
    const struct sexp *test = trial->form->source;
    if (failure->kind == FAILURE_INTERRUPT) {
        failure->test = place_of(test);
        raise_failure(failure);
    }
    /* A malformed test is no evidence of anything, even if it is a check-error. */
    if (failure->kind == FAILURE_SYNTAX) {
        report_failure(failure);
        return false;
    }
    if (starts_with(test, "check-error")) {
        return true;
    }
    if (starts_with(test, "check-assert")) {
        complain(test, "Check-assert failed: evaluating %s causes an error: %s",
                 brief_expression(trial->current).text, failure->message);
    } else {
        complain(test,
                 "Check-expect failed: expected %s to evaluate to the same value as %s, but "
                 "evaluating %s causes an error: %s",
                 brief_expression(&test->items[1]).text, brief_expression(&test->items[2]).text,
                 brief_expression(trial->current).text, failure->message);
    }
    bool is_on_same_line = failure->place.file == test->file && failure->place.line == test->line;
    if (is_on_same_line && failure->call.text[0] == '\0') {
        failure->place.file = NULL;
    }
    report_details(failure);
    return false;
}

static bool run_test(struct session *session, struct form *form) {
    struct runtime *runtime = &session->runtime;
    struct trial trial = {.session = session, .form = form};
    bool needs_limit = session->time_limit == 0 && starts_with(form->source, "check-error");
    start_clock(session, needs_limit ? CHECK_ERROR_SECONDS : session->time_limit);
    bool has_value = attempt(&runtime->failure, evaluate_parts, &trial);
    stop_clock();
    bool passed = has_value ? judge_value(&trial) : judge_error(&trial, &runtime->failure);
    finish_form(&session->machine, form);
    return passed;
}

static void print_summary(size_t passed, size_t count) {
    const char *verdict = passed > 0 ? "passed" : "failed";
    bool agree = passed == 0 || passed == count;
    if (count == 1) {
        printf("The only test %s.\n", verdict);
    } else if (count == 2) {
        printf("%s tests %s.\n", agree ? "Both" : "One of two", verdict);
    } else if (agree) {
        printf("All %zu tests %s.\n", count, verdict);
    } else {
        printf("%zu of %zu tests passed.\n", passed, count);
    }
}

void run_tests(void *context) {
    struct session *session = context;
    struct tests *tests = &session->source->tests;
    size_t count = tests->forms.count - tests->started;
    size_t passed = 0;
    while (tests->started < tests->forms.count) {
        passed += run_test(session, &tests->forms.items[tests->started++]);
    }
    session->has_failed |= passed < count;
    if (count > 0) {
        print_summary(passed, count);
    }
}
