/* Finds the other programs and the headers, starting from the running executable, so that a build
 * folder and an install both work wherever they are moved. */
#include "lab/common/lab.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Pairs of a program's name and the name that it is installed under. The build writes them. */
extern const char *const lab_installed_names[];

static char *lab_folder; /* NULL if the lab was not found */

/* A lack of memory must not pass for a missing file. */
static char *real_path(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved == NULL && errno != ENOMEM ? NULL : checked(resolved);
}

static char *resolve_program(const char *path) {
    struct stat status;
    bool is_program =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
    return is_program ? real_path(path) : NULL;
}

char *lab_find_command(const char *command) {
    if (strchr(command, '/') != NULL) {
        return resolve_program(command);
    }
    char *found = NULL;
    for (const char *rest = getenv("PATH"); rest != NULL && found == NULL;) {
        int length = (int)strcspn(rest, ":");
        scoped char *path = lab_format("%.*s%s/%s", length, rest, length ? "" : ".", command);
        found = resolve_program(path);
        rest = rest[length] == ':' ? rest + length + 1 : NULL;
    }
    return found;
}

void lab_locate(const char *command) {
    lab_folder = lab_find_command(command);
    if (lab_folder != NULL) {
        *strrchr(lab_folder, '/') = '\0';
    }
}

static char *path_beside_lab(const char *relative) {
    if (lab_folder == NULL) {
        fatal("cannot find where uscheme-lab is; run it by its full path");
    }
    return relative[0] == '/' ? lab_format("%s", relative)
                              : lab_format("%s/%s", lab_folder, relative);
}

static bool is_in_build_folder(void) {
    scoped char *path = path_beside_lab("config.status");
    return access(path, F_OK) == 0;
}

const char *lab_program_name(const char *name) {
    for (const char *const *pair = lab_installed_names; *pair != NULL; pair += 2) {
        if (strcmp(pair[0], name) == 0 && !is_in_build_folder()) {
            return pair[1];
        }
    }
    return name;
}

char *lab_program_path(const char *name) {
    char *path = path_beside_lab(lab_program_name(name));
    if (access(path, X_OK) != 0) {
        fatal("cannot run %s: %s", path, strerror(errno));
    }
    return path;
}

/* The way from one absolute path to another: "../include" from /usr/bin to /usr/include. */
static char *relative_path(const char *from, const char *to) {
    char *way = lab_format("%s", "");
    bool have_parted = false;
    while (*(from += strspn(from, "/")) != '\0') {
        to += strspn(to, "/");
        size_t length = strcspn(from, "/");
        have_parted = have_parted || strncmp(from, to, length) != 0 || to[length] != '/';
        lab_append(&way, "%s", have_parted ? "../" : "");
        to += have_parted ? 0 : length;
        from += length;
    }
    lab_append(&way, "%s", to + strspn(to, "/"));
    return way;
}

/* NULL unless collector.h is there. */
static char *try_header_folder(const char *relative) {
    scoped char *path = path_beside_lab(relative);
    scoped char *header = lab_format("%s/collector.h", path);
    return access(header, R_OK) == 0 ? real_path(path) : NULL;
}

char *lab_header_folder(void) {
    scoped char *moved = relative_path(LAB_INSTALLED_PROGRAMS, LAB_INSTALLED_HEADERS);
    char *folder = try_header_folder(is_in_build_folder() ? LAB_SOURCE_HEADERS : moved);
    folder = folder != NULL ? folder : try_header_folder(LAB_INSTALLED_HEADERS);
    if (folder == NULL) {
        fatal("cannot find collector.h in %s/%s or in %s", lab_folder, moved,
              LAB_INSTALLED_HEADERS);
    }
    return folder;
}

char *lab_own_command(void) {
    const char *name = lab_program_name("uscheme-lab");
    scoped char *path = lab_program_path("uscheme-lab");
    scoped char *found = lab_find_command(name);
    return lab_format("%s", found != NULL && strcmp(found, path) == 0 ? name : path);
}
