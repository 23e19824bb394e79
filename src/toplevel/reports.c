#include "common/outputs.h"
#include "toplevel/toplevel.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REPORT_COUNT = 3 };

static const struct output_kind stats_kind = {"--stats-file", "\\[(GC|Mem) stats: "};
static const struct output_kind log_kind = {"--gc-log", "\\{\"format\":[0-9]+,\"collector\":"};
static const struct output_kind snapshots_kind = {"--gc-snapshots",
                                                  "\\{\"format\":[0-9]+,\"collection\":"};

/* The files whose failure has had its message: the reports, standard output and standard error. */
static const FILE *failed_files[REPORT_COUNT + 2];
static size_t failed_count;

static bool is_open_in(const char *path, FILE *stream) {
    return stream != NULL && is_open_as(path, fileno(stream));
}

static void spare_inputs(const struct options *options, struct output_kind kind, const char *path) {
    const char *refusal = output_refusal(kind, path, options->files);
    if (refusal == NULL) {
        refusal = output_refusal(kind, path, (char *[]){options->collector_path, NULL});
    }
    if (refusal != NULL) {
        reject_usage("%s", refusal);
    }
}

static FILE *open_report(const struct options *options, struct output_kind kind, const char *path) {
    if (path == NULL) {
        return NULL;
    }
    if (strcmp(path, "-") == 0 || is_open_in(path, stdout)) {
        return stdout;
    }
    if (is_open_in(path, stderr)) {
        return stderr;
    }
    spare_inputs(options, kind, path);
    if (is_open_in(path, options->heap.stats) || is_open_in(path, options->heap.log)) {
        reject_usage("%s names %s, which another option already writes", kind.option, path);
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    FILE *report = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (report == NULL) {
        reject_usage("%s cannot write %s: %s", kind.option, path, strerror(errno));
    }
    return report;
}

void open_reports(struct options *options) {
    if (options->prints_stats) {
        FILE *file = open_report(options, stats_kind, options->stats_file);
        options->heap.stats = file != NULL ? file : stderr;
    }
    options->heap.log = open_report(options, log_kind, options->log_file);
    options->heap.snapshots = open_report(options, snapshots_kind, options->snapshot_file);
}

static bool is_own_file(const FILE *report) {
    return report != NULL && report != stdout && report != stderr;
}

static const char *name_of(const struct options *options, const FILE *file) {
    if (!is_own_file(file)) {
        return file == stdout ? "standard output" : "standard error";
    }
    if (file == options->heap.stats) {
        return options->stats_file;
    }
    return file == options->heap.log ? options->log_file : options->snapshot_file;
}

/* After a signal, signals.c closes an output that nobody reads. "Bad file" would then mislead. */
static const char *reason_for(FILE *file, int error) {
    bool is_closed = fcntl(fileno(file), F_GETFD) < 0;
    return is_closed ? "it was still full when the run had to end" : strerror(error);
}

static void tell_of_failure(const char *name, const char *reason) {
    fflush(stdout);
    fprintf(stderr, "uscheme: cannot write %s: %s\n", name, reason);
}

static bool has_failed(const FILE *file) {
    for (size_t i = 0; i < failed_count; i++) {
        if (failed_files[i] == file) {
            return true;
        }
    }
    return false;
}

static void notice_failure(void *context, FILE *file, int error) {
    struct session *session = context;
    if (!has_failed(file)) {
        failed_files[failed_count++] = file;
        tell_of_failure(name_of(session->options, file), reason_for(file, error));
        end_early(session);
    }
}

/* The heap may have written its first record already. A pipe or a device has nothing to cut. */
static void drop_old_text(struct session *session, FILE *report) {
    int descriptor = is_own_file(report) ? fileno(report) : -1;
    struct stat file;
    if (descriptor >= 0 && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
        ftruncate(descriptor, lseek(descriptor, 0, SEEK_CUR)) != 0) {
        notice_failure(session, report, errno);
    }
}

void start_reports(struct session *session) {
    drop_old_text(session, session->options->heap.stats);
    drop_old_text(session, session->options->heap.log);
    drop_old_text(session, session->options->heap.snapshots);
    gc_on_write_failure(session->runtime.heap, notice_failure, session);
}

void flush_output(struct session *session) {
    fflush(stdout);
    if (has_lost_output(&session->runtime)) {
        notice_failure(session, stdout, session->runtime.write_error);
    }
}

static bool close_report(FILE *report, const char *path) {
    bool is_news = !has_failed(report);
    if (is_own_file(report) && fclose(report) != 0 && is_news) {
        tell_of_failure(path, strerror(errno));
        return false;
    }
    return true;
}

bool close_reports(const struct options *options) {
    bool is_whole = failed_count == 0;
    is_whole &= close_report(options->heap.stats, options->stats_file);
    is_whole &= close_report(options->heap.log, options->log_file);
    is_whole &= close_report(options->heap.snapshots, options->snapshot_file);
    return is_whole;
}
