/* Starts uscheme, judges how it ended, and checks its output against the program's first run. */
#include "lab/common/run.h"

#include "lab/common/lab.h"
#include "lab/common/process.h"
#include "lab/common/text.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 10, LONGEST_MESSAGE = 300 };

static FILE *open_memory_file(const char *bytes, size_t size) {
    return lab_checked(fdopen(process_memory_file(bytes, size), "r"));
}

static void make_arguments(char **argv, const struct run_request *request, const struct run *run) {
    const char *path = request->program->path;
    *argv++ = lab_program_path("uscheme");
    *argv++ = lab_format("-q");
    *argv++ = lab_format("--stats=none");
    *argv++ = lab_format("--gc=%s", request->collector->argument);
    *argv++ = lab_format("--gc-log=/dev/fd/%d", fileno(run->log));
    if (request->gamma != 0) {
        *argv++ = lab_format("--gamma=%.2f", request->gamma / 100.0);
    }
    if (request->heap != NULL) {
        *argv++ = lab_format("--heap=%s", request->heap);
    }
    if (run->snapshots != NULL) {
        *argv++ = lab_format("--gc-snapshots=/dev/fd/%d", fileno(run->snapshots));
    }
    *argv = lab_format("%s", path != NULL ? path : "-");
}

static struct process_result start(const struct run_request *request, const struct run *run) {
    char *argv[MOST_ARGUMENTS] = {NULL};
    make_arguments(argv, request, run);
    malloc_trim(0); /* the lab's own size at the fork counts in the child's peak */
    struct process_result result =
        process_run(&(struct process_request){.argv = (const char *const *)argv,
                                              .input = request->program->text,
                                              .input_size = request->program->size,
                                              .timeout = request->timeout});
    for (size_t i = 0; argv[i] != NULL; i++) {
        free(argv[i]);
    }
    return result;
}

/* The first line that differs, or 0. */
static size_t find_difference(FILE *expected, const struct process_text *output) {
    size_t line = 1;
    rewind(expected);
    for (size_t i = 0; i < output->size; i++) {
        if (getc(expected) != (unsigned char)output->bytes[i]) {
            return line;
        }
        line += output->bytes[i] == '\n';
    }
    return getc(expected) == EOF ? 0 : line;
}

char *run_settings(const struct run_request *request) {
    const char *label = request->collector->label;
    if (request->heap != NULL) {
        return lab_format("%s with --heap=%s", label, request->heap);
    }
    if (request->gamma != 0) {
        return lab_format("%s at gamma %g", label, request->gamma / 100.0);
    }
    return lab_format("%s", label);
}

static void check_output(struct run *run, const struct run_request *request,
                         const struct process_text *output) {
    struct program *program = request->program;
    if (program->expected == NULL) {
        program->expected = open_memory_file(output->bytes, output->size);
        program->expected_from = run_settings(request);
        return;
    }
    size_t line = find_difference(program->expected, output);
    if (line != 0) {
        run->verdict = RUN_DISAGREED;
        run->problem = lab_format("disagrees with %s: the output differs at line %zu",
                                  program->expected_from, line);
    }
}

/* The first message that is not a warning. */
static char *explain_status(const struct process_result *result) {
    const char *errors = result->errors.bytes;
    size_t length = strcspn(errors, "\n");
    while (errors[length] != '\0' && memmem(errors, length, "arning", strlen("arning")) != NULL) {
        errors += length + 1;
        length = strcspn(errors, "\n");
    }
    char *line =
        lab_format("%.*s", length < LONGEST_MESSAGE ? (int)length : LONGEST_MESSAGE, errors);
    char *message = text_printable(line);
    char *problem =
        lab_format("failed with status %d%s%s", result->code, length > 0 ? ": " : "", message);
    free(message);
    free(line);
    return problem;
}

static void set_problem(struct run *run, enum run_verdict verdict, char *problem) {
    run->verdict = verdict;
    run->problem = problem;
}

static void judge(struct run *run, const struct run_request *request,
                  const struct process_result *result) {
    if (result->ending == PROCESS_NOT_STARTED) {
        lab_fail("cannot start uscheme: %s", strerror(result->code));
    } else if (result->ending == PROCESS_TIMED_OUT) {
        set_problem(run, RUN_TIMED_OUT, lab_format("timed out at --timeout=%g", request->timeout));
    } else if (result->ending == PROCESS_FLOODED) {
        set_problem(run, RUN_CRASHED,
                    lab_format("failed: it printed over %d MiB", PROCESS_OUTPUT_LIMIT >> 20));
    } else if (result->ending == PROCESS_SIGNALLED) {
        set_problem(run, RUN_CRASHED, lab_format("crashed: %s", strsignal(result->code)));
    } else if (result->code != 0) {
        run->status = result->code;
        set_problem(run, RUN_FAILED, explain_status(result));
    } else {
        check_output(run, request, &result->output);
    }
}

static double milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

struct run run_program(const struct run_request *request) {
    struct run run = {.log = open_memory_file(NULL, 0)};
    run.snapshots = request->wants_snapshots ? open_memory_file(NULL, 0) : NULL;
    struct process_result result = start(request, &run);
    run.cpu_ms = milliseconds(result.usage.ru_utime) + milliseconds(result.usage.ru_stime);
    run.peak_rss_kb = (double)result.usage.ru_maxrss;
    judge(&run, request, &result);
    process_free(&result);
    return run;
}

void run_free(struct run *run) {
    fclose(run->log);
    if (run->snapshots != NULL) {
        fclose(run->snapshots);
    }
    free(run->problem);
}

static char *run_name(const struct run_request *request) {
    char *settings = run_settings(request);
    char *name = lab_format("%s on %s", request->program->label, settings);
    free(settings);
    return name;
}

char *run_complain(const struct run_request *request, const char *problem) {
    char *name = run_name(request);
    char *sentence = lab_format("%s %s", name, problem);
    progress_clear();
    fprintf(stderr, "uscheme-lab: %s\n", sentence);
    free(name);
    return sentence;
}

/* The name is cut, since a line that wraps cannot be erased. */
void progress_show(const struct run_request *request, size_t number, size_t total) {
    if (isatty(STDERR_FILENO)) {
        char *name = run_name(request);
        progress_clear();
        fprintf(stderr, total > 0 ? "run %zu of %zu" : "run %zu", number, total);
        fprintf(stderr, ": %.60s", name);
        free(name);
    }
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO)) {
        fputs("\r\033[K", stderr);
    }
}
