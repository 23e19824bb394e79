#include "runtime/failure.h"

#include <stdarg.h>

bool attempt(struct failure *failure, void (*action)(void *), void *argument) {
    jmp_buf here;
    jmp_buf *outer = failure->attempt;
    failure->attempt = &here;
    failure->place = (struct place){0};
    failure->call.text[0] = '\0';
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

void report_details(const struct failure *failure) {
    struct place place = failure->place;
    if (place.file != NULL && failure->kind != FAILURE_SYNTAX) {
        const char *call = failure->call.text;
        fprintf(stderr, "  at %s, line %u%s%s\n", place.file, place.line,
                call[0] != '\0' ? ", in " : "", call);
    }
    if (failure->hint[0] != '\0') {
        fprintf(stderr, "  hint: %s\n", failure->hint);
    }
}

void report_failure(const struct failure *failure) {
    fflush(stdout);
    if (failure->kind == FAILURE_SYNTAX) {
        fprintf(stderr, "syntax error in %s, line %u: %s\n", failure->place.file,
                failure->place.line, failure->message);
    } else {
        const char *prefix = failure->kind == FAILURE_LOWERING ? "" : "Run-time error: ";
        fprintf(stderr, "%s%s\n", prefix, failure->message);
    }
    report_details(failure);
}
