#include "lab/common/process.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 64 << 20 };

struct job {
    const struct jobs *jobs;
    size_t index;
    struct process *process; /* NULL while this place is free */
};

/* In the child. It never runs students' code itself, so its standard output is its own. */

/* With the signal ignored, a long log of tracing is cut short, and costs its author nothing. */
void job_enter(const char *folder) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    if (chdir(folder) != 0) {
        lab_fail("cannot enter %s: %s", folder, strerror(errno));
    }
}

char *printable_lines(const char *bytes) {
    char *text = lab_allocate(strlen(bytes) + 1, sizeof "\\xNN");
    for (char *end = text; *bytes != '\0';) {
        size_t length = strcspn(bytes, "\r\n\t");
        char *piece = lab_checked(strndup(bytes, length));
        char *printable = text_printable(piece);
        end = stpcpy(end, printable);
        for (bytes += length; *bytes == '\n' || *bytes == '\t'; bytes++) {
            *end++ = *bytes;
        }
        bytes += *bytes == '\r';
        free(printable);
        free(piece);
    }
    return text;
}

void job_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *bytes = lab_vformat(format, arguments);
    va_end(arguments);
    char *text = printable_lines(bytes);
    fwrite(text, 1, strlen(text) + 1, stdout);
    fflush(stdout);
    free(text);
    free(bytes);
}

static int run_as_child(const void *argument) {
    const struct job *job = argument;
    job->jobs->work(job->jobs->course, job->index);
    return LAB_SUCCESS;
}

/* In the lab */

char *answer_take(struct answer *answer) {
    if (answer->next >= answer->end) {
        return lab_format("%s", "");
    }
    char *text = lab_format("%s", answer->next);
    answer->next += strlen(text) + 1;
    return text;
}

static char *explain_trouble(struct process_result *result) {
    if (result->ending == PROCESS_EXITED && result->code == LAB_SUCCESS) {
        return NULL;
    }
    if (result->ending == PROCESS_SIGNALLED) {
        return lab_format("%s", strsignal(result->code));
    }
    result->errors.bytes[strcspn(result->errors.bytes, "\n")] = '\0';
    return text_printable(result->errors.bytes);
}

static void finish(struct job *job, size_t number) {
    const struct jobs *jobs = job->jobs;
    struct process_result result = process_finish(job->process);
    struct answer answer = {result.output.bytes, result.output.bytes + result.output.size,
                            explain_trouble(&result)};
    char *progress = jobs->take(jobs->course, job->index, &answer);
    fprintf(stderr, "[%zu/%zu] %s\n", number, jobs->count, progress);
    free(progress);
    free(answer.trouble);
    process_free(&result);
    job->process = NULL;
}

void jobs_run(const struct jobs *jobs) {
    struct job *places = lab_allocate(jobs->course->jobs, sizeof *places);
    size_t started = 0;
    for (size_t finished = 0, turn = 0; finished < jobs->count; turn++) {
        struct job *job = &places[turn % jobs->course->jobs];
        if (job->process != NULL && process_poll(job->process)) {
            finish(job, ++finished);
        }
        if (job->process == NULL && started < jobs->count) {
            *job = (struct job){.jobs = jobs, .index = started++};
            job->process =
                process_start(&(struct process_request){.function = run_as_child, .argument = job});
        }
    }
    free(places);
}
