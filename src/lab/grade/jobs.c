/* A job's output is each of its results in turn: the struct, and then its three texts. A job never
 * runs students' code itself, so that output is its own. */
#include "lab/grade/course.h"

#include <signal.h>

enum { LARGEST_FILE = 64 << 20 };

struct job {
    const struct jobs *jobs;
    size_t index;
    struct process *process; /* NULL while this place is free */
};

/* With the signal ignored, a long log of tracing is cut short, and costs its author nothing. */
void job_enter(const char *folder) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    if (chdir(folder) != 0) {
        fatal("cannot enter %s: %s", folder, strerror(errno));
    }
}

void write_printable_lines(FILE *file, const char *bytes) {
    while (*bytes != '\0') {
        size_t length = strcspn(bytes, "\r\n\t");
        scoped char *piece = checked(strndup(bytes, length));
        scoped char *printable = text_printable(piece);
        bytes += length;
        fprintf(file, "%s%.*s", printable, *bytes != '\r', bytes);
        bytes += *bytes != '\0';
    }
}

static void send_text(const char *text) {
    write_printable_lines(stdout, text != NULL ? text : "");
    putchar('\0');
}

static int run_as_child(const void *argument) {
    const struct job *job = argument;
    struct result *row = allocate_items(job->jobs->width, sizeof *row);
    job->jobs->work(job->jobs->course, job->index, row);
    for (size_t i = 0; i < job->jobs->width; i++) {
        fwrite(&row[i], sizeof *row, 1, stdout);
        send_text(row[i].summary);
        send_text(row[i].mistake);
        send_text(row[i].report);
    }
    free(row);
    return LAB_SUCCESS;
}

static char *receive_text(const char **next) {
    char *text = lab_format("%s", *next);
    *next += strlen(text) + 1;
    return text;
}

static struct result *receive_row(const struct process_result *end, size_t width) {
    struct result *row = allocate_items(width, sizeof *row);
    if (end->ending != PROCESS_EXITED || end->code != LAB_SUCCESS) {
        end->errors.bytes[strcspn(end->errors.bytes, "\n")] = '\0';
        char *why = end->ending == PROCESS_SIGNALLED ? strsignal(end->code) : end->errors.bytes;
        for (size_t i = 0; i < width; i++) {
            row[i] = (struct result){UNGRADED, text_printable(why), "", .report = ""};
        }
        return row;
    }
    const char *next = end->output.bytes;
    for (size_t i = 0; i < width; i++) {
        memcpy(&row[i], next, sizeof *row);
        next += sizeof *row;
        row[i].summary = receive_text(&next);
        row[i].summary[strcspn(row[i].summary, "\n")] = '\0';
        row[i].mistake = receive_text(&next);
        row[i].report = receive_text(&next);
    }
    return row;
}

void jobs_run(const struct jobs *jobs) {
    struct job *places = allocate_items(jobs->course->jobs, sizeof *places);
    size_t started = 0;
    for (size_t finished = 0, turn = 0; finished < jobs->count; turn++) {
        struct job *job = &places[turn % jobs->course->jobs];
        if (job->process != NULL && process_poll(job->process)) {
            struct process_result end = process_finish(job->process);
            scoped char *progress =
                jobs->take(jobs->course, job->index, receive_row(&end, jobs->width));
            fprintf(stderr, "[%zu/%zu] %s\n", ++finished, jobs->count, progress);
            process_free(&end);
            job->process = NULL;
        }
        if (job->process == NULL && started < jobs->count) {
            *job = (struct job){.jobs = jobs, .index = started++};
            job->process =
                process_start(&(struct process_request){.function = run_as_child, .argument = job});
        }
    }
    free(places);
}
