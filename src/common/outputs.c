#include "common/outputs.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool has_source_suffix(const char *path) {
    static const char *const suffixes[] = {".scm", ".c", ".h", ".so"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot != NULL && i < sizeof suffixes / sizeof *suffixes; i++) {
        if (strcasecmp(dot, suffixes[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* A link can be read under its own name or under its target's, so both count. */
static bool is_source(const char *path) {
    struct stat file;
    char target[PATH_MAX];
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (has_source_suffix(path) ||
            (realpath(path, target) != NULL && has_source_suffix(target)));
}

const char *output_refusal(const char *option, const char *path, char *const *inputs) {
    static char message[2 * PATH_MAX];
    const char *victim = NULL;
    if (is_input(path, inputs)) {
        victim = "program";
    } else if (is_source(path)) {
        victim = "source file";
    } else {
        return NULL;
    }
    snprintf(message, sizeof message,
             "%s would overwrite the %s %s; did you forget to give it a name of its own, "
             "as in %s%sNAME?",
             option, victim, path, option, strlen(option) == 2 ? " " : "=");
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
