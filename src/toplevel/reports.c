#include "toplevel/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const struct stat *target, FILE *stream) {
    struct stat file;
    return stream != NULL && fstat(fileno(stream), &file) == 0 && is_same_file(target, &file);
}

static bool is_program(const struct options *options, const struct stat *target) {
    struct stat file;
    for (char **path = options->files; *path != NULL; path++) {
        if (stat(*path, &file) == 0 && is_same_file(target, &file)) {
            return true;
        }
    }
    return is_open_as(target, stdin);
}

static FILE *open_report(const struct options *options, const char *flag, const char *path) {
    if (path == NULL) {
        return NULL;
    }
    struct stat target = {0};
    stat(path, &target);
    if (strcmp(path, "-") == 0 || is_open_as(&target, stdout)) {
        return stdout;
    }
    if (is_open_as(&target, stderr)) {
        return stderr;
    }
    if (is_program(options, &target)) {
        reject_usage("%s would overwrite the program %s", flag, path);
    }
    if (is_open_as(&target, options->heap.stats) || is_open_as(&target, options->heap.log)) {
        reject_usage("%s names %s, which another option already writes", flag, path);
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    FILE *report = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (report == NULL) {
        reject_usage("%s cannot write %s: %s", flag, path, strerror(errno));
    }
    return report;
}

void open_reports(struct options *options) {
    if (options->prints_stats) {
        FILE *file = open_report(options, "--stats-file", options->stats_file);
        options->heap.stats = file != NULL ? file : stderr;
    }
    options->heap.log = open_report(options, "--gc-log", options->log_file);
    options->heap.snapshots = open_report(options, "--gc-snapshots", options->snapshot_file);
}

static bool is_own_file(const FILE *report) {
    return report != NULL && report != stdout && report != stderr;
}

/* The heap may have written its first record already. A pipe or a device has nothing to cut. */
void drop_old_reports(const struct options *options) {
    FILE *reports[] = {options->heap.stats, options->heap.log, options->heap.snapshots};
    for (size_t i = 0; i < sizeof reports / sizeof(FILE *); i++) {
        int descriptor = is_own_file(reports[i]) ? fileno(reports[i]) : -1;
        struct stat file;
        if (descriptor >= 0 && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
            ftruncate(descriptor, lseek(descriptor, 0, SEEK_CUR)) != 0) {
            reject_usage("cannot empty an old report: %s", strerror(errno));
        }
    }
}

static bool close_report(FILE *report, const char *path) {
    if (!is_own_file(report)) {
        return true;
    }
    bool is_whole = !ferror(report);
    if (fclose(report) == 0 && is_whole) {
        return true;
    }
    fprintf(stderr, "uscheme: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

bool close_reports(const struct options *options) {
    bool is_whole = close_report(options->heap.stats, options->stats_file);
    is_whole &= close_report(options->heap.log, options->log_file);
    is_whole &= close_report(options->heap.snapshots, options->snapshot_file);
    return is_whole;
}
