#include "toplevel/toplevel.h"

#include <fcntl.h>

enum { STATS, LOG, SNAPSHOTS, STANDARD_OUTPUT, STANDARD_ERROR, OUTPUT_COUNT };

/* A report that goes to standard output or error has no file here. */
static struct output {
    struct output_kind kind;
    const char *name;
    FILE *file;
    bool has_failed; /* and has had its message */
} outputs[OUTPUT_COUNT] = {
    [STATS].kind = {"--stats-file", "\\[(GC|Mem) stats: "},
    [LOG].kind = {"--gc-log", "\\{\"format\":[0-9]+,\"collector\":"},
    [SNAPSHOTS].kind = {"--gc-snapshots", "\\{\"format\":[0-9]+,\"collection\":"},
    [STANDARD_OUTPUT].name = "standard output",
    [STANDARD_ERROR].name = "standard error",
};

static bool is_open_in(const char *path, FILE *stream) {
    return stream != NULL && is_open_as(path, fileno(stream));
}

static FILE *standard_stream(const char *path) {
    if (strcmp(path, "-") == 0 || is_open_in(path, stdout)) {
        return stdout;
    }
    return is_open_in(path, stderr) ? stderr : NULL;
}

static FILE *open_report(const struct options *options, struct output *output) {
    const char *path = output->name;
    if (path == NULL || standard_stream(path) != NULL) {
        return path != NULL ? standard_stream(path) : NULL;
    }
    if (is_open_in(path, options->heap.stats) || is_open_in(path, options->heap.log)) {
        reject_usage("%s names %s, which another option already writes", output->kind.option, path);
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    output->file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (output->file == NULL) {
        reject_usage("%s cannot write %s: %s", output->kind.option, path, strerror(errno));
    }
    return output->file;
}

/* No file is made until every name has been allowed. */
void open_reports(struct options *options) {
    outputs[STATS].name = options->prints_stats ? options->stats_file : NULL;
    outputs[LOG].name = options->log_file;
    outputs[SNAPSHOTS].name = options->snapshot_file;
    for (int i = STATS; i <= SNAPSHOTS; i++) {
        const char *path = outputs[i].name;
        const char *refusal = path != NULL && standard_stream(path) == NULL
                                  ? output_refusal(outputs[i].kind, path, options->files)
                                  : NULL;
        if (refusal != NULL) {
            reject_usage("%s", refusal);
        }
    }
    options->heap.stats = open_report(options, &outputs[STATS]);
    options->heap.log = open_report(options, &outputs[LOG]);
    options->heap.snapshots = open_report(options, &outputs[SNAPSHOTS]);
    if (options->prints_stats && options->heap.stats == NULL) {
        options->heap.stats = stderr;
    }
}

/* After a signal, signals.c closes an output that nobody reads. "Bad file" would then mislead. */
static const char *reason_for(FILE *file, int error) {
    bool is_closed = fcntl(fileno(file), F_GETFD) < 0;
    return is_closed ? "it was still full when the run had to end" : strerror(error);
}

static void tell_of_failure(struct output *output, const char *reason) {
    if (!output->has_failed) {
        fflush(stdout);
        fprintf(stderr, "uscheme: cannot write %s: %s\n", output->name, reason);
    }
    output->has_failed = true;
}

static void notice_failure(void *session, FILE *file, int error) {
    struct output *output = outputs;
    while (output->file != file) {
        output++;
    }
    tell_of_failure(output, reason_for(file, error));
    end_early(session);
}

/* The heap may have written its first record already. A pipe or a device has nothing to cut. */
void start_reports(struct session *session) {
    outputs[STANDARD_OUTPUT].file = stdout;
    outputs[STANDARD_ERROR].file = stderr;
    for (int i = STATS; i <= SNAPSHOTS; i++) {
        int descriptor = outputs[i].file != NULL ? fileno(outputs[i].file) : -1;
        struct stat file;
        if (descriptor >= 0 && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
            ftruncate(descriptor, lseek(descriptor, 0, SEEK_CUR)) != 0) {
            notice_failure(session, outputs[i].file, errno);
        }
    }
    gc_on_write_failure(session->runtime.heap, notice_failure, session);
}

void flush_output(struct session *session) {
    fflush(stdout);
    if (has_lost_output(&session->runtime)) {
        notice_failure(session, stdout, session->runtime.write_error);
    }
}

bool close_reports(void) {
    bool is_whole = true;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        if (i <= SNAPSHOTS && outputs[i].file != NULL && fclose(outputs[i].file) != 0) {
            tell_of_failure(&outputs[i], strerror(errno));
        }
        is_whole &= !outputs[i].has_failed;
    }
    return is_whole;
}
