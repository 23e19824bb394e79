/* Reads a file of test cases, by cutting its text into strings in place. */
#include "cases.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *read_text(FILE *file) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0) {
        err(2, "fstat");
    }
    size_t size = status.st_size;
    char *text = calloc(size + 1, 1);
    if (text == NULL || pread(fileno(file), text, size, 0) != status.st_size) {
        err(2, "cannot read a file");
    }
    /* A NUL would hide what follows it from the comparison. */
    for (char *nul = text; (nul = memchr(nul, '\0', text + size - nul)) != NULL;) {
        *nul = '?';
    }
    return text;
}

/* Ends `text` before its first line that starts with `marker`, and returns what follows the
 * marker. NULL when there is no such line. */
static char *cut_at_line(char *text, const char *marker) {
    for (char *found = text; (found = strstr(found, marker)) != NULL; found++) {
        if (found == text || found[-1] == '\n') {
            *found = '\0';
            return found + strlen(marker);
        }
    }
    return NULL;
}

/* Ends `text` at its first separator, and returns the rest, which may be empty. */
static char *cut_at(char *text, const char *separators) {
    char *end = text + strcspn(text, separators);
    if (*end != '\0') {
        *end++ = '\0';
    }
    return end;
}

static char **part_named(struct test_case *test, const char *name) {
    const char *names[] = {"out", "err", "messages", "status", "except"};
    char **parts[] = {&test->out, &test->err, &test->messages, &test->status, &test->except};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(name, names[i]) == 0 && *parts[i] == NULL) {
            return parts[i];
        }
    }
    errx(2, "%s: the part '%s' is unknown or repeated", test->title, name);
}

bool next_case(char **text, struct test_case *test) {
    if (*text == NULL) {
        return false;
    }
    *test = (struct test_case){.title = *text};
    *text = cut_at_line(*text, "=== ");
    test->program = cut_at(test->title, "\n");
    for (char *part = cut_at_line(test->program, "--- "), *next; part != NULL; part = next) {
        next = cut_at_line(part, "--- ");
        char *contents = cut_at(part, " \n");
        *part_named(test, part) = contents;
    }
    return true;
}

char *first_case(char *text) {
    return cut_at_line(text, "=== ");
}
