#include "common/common.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BEGINNING_BYTES = 512 };

static bool is_same_file(const char *path, const struct stat *other) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_dev == other->st_dev &&
           file.st_ino == other->st_ino;
}

bool is_open_as(const char *path, int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) == 0 && is_same_file(path, &file);
}

static bool is_input(const char *path, char *const *inputs) {
    for (; inputs != NULL && *inputs != NULL; inputs++) {
        struct stat input;
        if (stat(*inputs, &input) == 0 && is_same_file(path, &input)) {
            return true;
        }
    }
    return is_open_as(path, STDIN_FILENO);
}

static bool begins_as(const char *path, const char *pattern) {
    char start[BEGINNING_BYTES + 1] = "";
    FILE *file = fopen(path, "r");
    require_memory(file != NULL || errno != ENOMEM);
    if (file != NULL) {
        start[fread(start, 1, BEGINNING_BYTES, file)] = '\0';
        fclose(file);
    }
    regex_t regex;
    require_memory(regcomp(&regex, pattern, REG_EXTENDED) == 0);
    regmatch_t match;
    errno = 0;
    bool is_match = regexec(&regex, start, 1, &match, 0) == 0 && match.rm_so == 0;
    require_memory(is_match || errno != ENOMEM); /* glibc calls that no match */
    regfree(&regex);
    return is_match;
}

const char *output_refusal(struct output_kind kind, const char *path, char *const *inputs) {
    static char message[2 * PATH_MAX];
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return NULL;
    }
    bool is_read = is_input(path, inputs);
    if (!is_read && (file.st_size == 0 || begins_as(path, kind.beginning))) {
        return NULL;
    }
    snprintf(
        message, sizeof message,
        "%s would overwrite %s%s%s; did you forget to give it a name of its own, as in %s=NAME?",
        kind.option, is_read ? "the program " : "", path,
        is_read ? "" : ", which holds something else", kind.option);
    return message;
}

/* open takes the lowest free number, so this goes upwards. */
void reserve_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

FILE *open_value_stream(void) {
    FILE *values = getenv(VALUES_ONLY_VARIABLE) != NULL ? fdopen(dup(STDOUT_FILENO), "w") : NULL;
    if (values == NULL || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        return stdout;
    }
    setvbuf(stdout, NULL, _IONBF, 0); /* so that it keeps its order with stderr */
    return values;
}
