/* Finds the other programs and the headers, starting from the running executable, so that a build
 * folder and an install both work wherever they are moved. */
#include "lab/common/lab.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *path_beside_lab(const char *relative) {
    if (relative[0] == '/') {
        return lab_format("%s", relative);
    }
    char *self = realpath("/proc/self/exe", NULL);
    if (self == NULL) {
        lab_fail("cannot find where uscheme-lab is: %s", strerror(errno));
    }
    char *path = lab_format("%.*s/%s", (int)(strrchr(self, '/') - self), self, relative);
    free(self);
    return path;
}

static bool exists_beside_lab(const char *relative) {
    char *path = path_beside_lab(relative);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

char *lab_program_path(const char *name) {
    char *path = path_beside_lab(name);
    if (access(path, X_OK) != 0) {
        lab_fail("cannot run %s: %s", path, strerror(errno));
    }
    return path;
}

static const char *choose_header_folder(void) {
    if (exists_beside_lab("config.status")) {
        return LAB_SOURCE_HEADERS;
    }
    if (exists_beside_lab("../include/uscheme/collector.h")) {
        return "../include/uscheme";
    }
    return LAB_INSTALLED_HEADERS;
}

char *lab_header_folder(void) {
    char *path = path_beside_lab(choose_header_folder());
    char *folder = realpath(path, NULL);
    if (folder == NULL) {
        lab_fail("cannot find collector.h in %s: %s", path, strerror(errno));
    }
    free(path);
    return folder;
}
