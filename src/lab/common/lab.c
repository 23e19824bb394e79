/* Messages, memory and text for the verbs. The lab has nothing to save, so an error ends it. */
#include "lab/common/lab.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static bool is_leaving_early;

/* AddressSanitizer asks this at exit, and would change the status for what it took to be leaks. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) {
    return is_leaving_early;
}

void lab_exit(int status) {
    is_leaving_early = true;
    exit(status);
}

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
    lab_exit(LAB_BAD_INPUT);
}

void lab_fail_usage(const char *verb, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'uscheme-lab %s --help'.\n", verb);
    lab_exit(LAB_BAD_INPUT);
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
    count = count > 0 ? count : 1;
    return lab_checked(count <= SIZE_MAX / size ? realloc(items, count * size) : NULL);
}

char *lab_vformat(const char *format, va_list arguments) {
    char *text = NULL;
    return lab_checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *lab_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = lab_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void lab_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *end = lab_vformat(format, arguments);
    va_end(arguments);
    char *start = *text;
    *text = lab_format("%s%s", start != NULL ? start : "", end);
    free(start);
    free(end);
}

char *lab_replace(const char *text, const char *old, const char *replacement) {
    size_t count = 0;
    for (const char *rest = text; (rest = strstr(rest, old)) != NULL; rest += strlen(old)) {
        count++;
    }
    char *result = lab_allocate(strlen(text) + count * strlen(replacement) + 1, 1);
    char *end = result;
    for (const char *found; (found = strstr(text, old)) != NULL; text = found + strlen(old)) {
        end = stpcpy(stpncpy(end, text, (size_t)(found - text)), replacement);
    }
    stpcpy(end, text);
    return result;
}

bool lab_is_plain(char c) {
    return (isascii(c) && isalnum(c)) || (c != '\0' && strchr("_-+./", c) != NULL);
}

char *lab_shell_word(const char *text) {
    size_t plain = 0;
    while (lab_is_plain(text[plain]) ||
           (plain > 0 && text[plain] != '\0' && strchr("=,:", text[plain]) != NULL)) {
        plain++;
    }
    char *escaped = lab_replace(text, "'", "'\\''");
    char *word = lab_format(plain > 0 && text[plain] == '\0' ? "%s" : "'%s'", escaped);
    free(escaped);
    return word;
}

/* One step of the SplitMix64 generator. */
uint64_t lab_scramble(uint64_t number) {
    number *= 0x9e3779b97f4a7c15;
    number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
    number = (number ^ number >> 27) * 0x94d049bb133111eb;
    return number ^ number >> 31;
}

void lab_close(FILE *file, const char *name) {
    int failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        fprintf(stderr, "uscheme-lab: cannot write %s: %s\n", name, strerror(errno));
        lab_exit(LAB_BAD_INPUT);
    }
}
