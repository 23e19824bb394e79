/* Messages and memory for the verbs. The lab has nothing to save, so an error ends it. */
#include "lab/lab.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void print_error(const char *format, va_list arguments) {
    fflush(stdout);
    fputs("uscheme-lab: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void lab_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    exit(LAB_BAD_INPUT);
}

void lab_fail_usage(const char *verb, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'uscheme-lab %s --help'.\n", verb);
    exit(LAB_BAD_INPUT);
}

void lab_fail_option(int option, char **argv) {
    const char *word = argv[optind - 1];
    if (option == ':') {
        lab_fail_usage(argv[0], "%s needs a value", word);
    }
    if (optopt != 0 && strncmp(word, "--", 2) != 0) {
        lab_fail_usage(argv[0], "unknown option -%c", optopt);
    }
    lab_fail_usage(argv[0], "unknown option %s", word);
}

void *lab_checked(void *allocated) {
    if (allocated == NULL) {
        lab_fail("out of memory");
    }
    return allocated;
}

void *lab_allocate(size_t count, size_t size) {
    return lab_checked(calloc(count > 0 ? count : 1, size));
}

void *lab_reallocate(void *items, size_t count, size_t size) {
    return lab_checked(reallocarray(items, count > 0 ? count : 1, size));
}

char *lab_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return lab_checked(length < 0 ? NULL : text);
}

void lab_close(FILE *file, const char *name) {
    int failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        fprintf(stderr, "uscheme-lab: cannot write %s: %s\n", name, strerror(errno));
        exit(LAB_BAD_INPUT);
    }
}
