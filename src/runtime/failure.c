#include "runtime/runtime.h"

struct place_text place_text(struct place place) {
    struct place_text result;
    snprintf(result.text, sizeof result.text, "at %s line %u", place.file, place.line);
    return result;
}

bool attempt(struct failure *failure, void (*action)(void *), void *argument) {
    jmp_buf here;
    jmp_buf *outer = failure->attempt;
    failure->attempt = &here;
    failure->place = failure->test = (struct place){0};
    failure->call.text[0] = '\0';
    failure->callers[0] = '\0';
    failure->detail.text[0] = '\0';
    failure->hint[0] = '\0';
    if (setjmp(here) != 0) {
        failure->attempt = outer;
        return false;
    }
    action(argument);
    failure->attempt = outer;
    return true;
}

void raise_failure(struct failure *failure) {
    assert(failure->attempt != NULL);
    longjmp(*failure->attempt, 1);
}

void fail(struct failure *failure, enum failure_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->kind = kind;
    raise_failure(failure);
}

void set_hint(struct failure *failure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->hint, sizeof failure->hint, format, arguments);
    va_end(arguments);
}

void add_caller(struct failure *failure, const char *format, ...) {
    char line[sizeof failure->callers / MOST_CALLERS - sizeof "  \n"];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t used = strlen(failure->callers);
    snprintf(failure->callers + used, sizeof failure->callers - used, "  %s\n", line);
}

bool shows_places(void) {
    return getenv("NOERRORLOC") == NULL;
}

static bool has_place_to_show(const struct failure *failure) {
    return failure->place.file != NULL && shows_places();
}

/* A syntax error's first line has its place, but in the book's form, which no editor follows. */
static bool needs_place_line(const struct failure *failure) {
    return has_place_to_show(failure) &&
           (failure->kind != FAILURE_SYNTAX || strcmp(failure->place.file, STANDARD_INPUT) != 0);
}

void report_test_place(struct place test) {
    if (test.file != NULL && shows_places()) {
        fprintf(stderr, "  test %s\n", place_text(test).text);
    }
}

void report_details(const struct failure *failure) {
    report_test_place(failure->test);
    if (needs_place_line(failure)) {
        const char *call = failure->call.text;
        fprintf(stderr, "  %s%s%s\n", place_text(failure->place).text,
                call[0] != '\0' ? ", in " : "", call);
    }
    if (shows_places()) {
        fputs(failure->callers, stderr);
    }
    if (failure->detail.text[0] != '\0') {
        fprintf(stderr, "  %s\n", failure->detail.text);
    }
    if (failure->hint[0] != '\0') {
        fprintf(stderr, "  hint: %s\n", failure->hint);
    }
}

void report_failure(const struct failure *failure) {
    fflush(stdout);
    if (failure->kind != FAILURE_SYNTAX) {
        const char *prefix = failure->kind == FAILURE_LOWERING ? "" : "Run-time error: ";
        fprintf(stderr, "%s%s\n", prefix, failure->message);
    } else if (has_place_to_show(failure)) {
        fprintf(stderr, "syntax error in %s, line %u: %s\n", failure->place.file,
                failure->place.line, failure->message);
    } else {
        fprintf(stderr, "syntax error: %s\n", failure->message);
    }
    report_details(failure);
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
