#include "lab/common/lab.h"

#include <errno.h>
#include <ftw.h>
#include <unistd.h>

/* Every scratch folder is inside the root. Only the process that made the root removes it; if that
 * process is killed, the guard does. */
static char *root;
static pid_t owner, guard;

static char *name_pattern(void) {
    const char *folder = getenv("TMPDIR");
    bool is_usable = folder != NULL && access(folder, W_OK | X_OK) == 0;
    return lab_format("%s/uscheme-lab-XXXXXX", is_usable ? folder : "/tmp");
}

int scratch_file(const char *bytes, size_t size) {
    scoped char *path = name_pattern();
    int file = mkstemp(path);
    if (file < 0 || unlink(path) != 0) {
        fatal("cannot create %s: %s", path, strerror(errno));
    }
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file, bytes + done, size - done, (off_t)done);
        if (written < 0) {
            fatal("cannot write %s: %s", path, strerror(errno));
        }
        done += (size_t)written;
    }
    return file;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

/* A child that has not yet been killed may add a file meanwhile, so one try is not enough. */
static void remove_root(void) {
    enum { TRIES = 3, OPEN_FOLDERS = 16 };
    for (unsigned tries = 0; tries < TRIES && access(root, F_OK) == 0; tries++) {
        sleep(tries);
        nftw(root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
}

static void clean_up(void) {
    if (getpid() == owner) {
        remove_root();
        guard_dismiss(guard);
    }
}

static char *make_folder(char *pattern) {
    if (mkdtemp(pattern) == NULL) {
        fatal("cannot create %s: %s", pattern, strerror(errno));
    }
    return checked(realpath(pattern, NULL));
}

char *scratch_folder(void) {
    if (root == NULL) {
        scoped char *pattern = name_pattern();
        root = make_folder(pattern);
        owner = getpid();
        guard = guard_start(remove_root);
        atexit(clean_up);
    }
    scoped char *inner = lab_format("%s/XXXXXX", root);
    return make_folder(inner);
}
