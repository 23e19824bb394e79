/* Starts uscheme, judges how it ended, and checks its output against a built-in collector's. */
#include "lab/common/run.h"

#include "common/platform.h"
#include "lab/common/lab.h"
#include "lab/common/text.h"

#include <ctype.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 13, LONGEST_MESSAGE = 300 };

static FILE *open_scratch_file(const char *bytes, size_t size) {
    return lab_checked(fdopen(scratch_file(bytes, size), "r"));
}

/* Returns the place for the next argument. */
static char **add_option(char **argv, const char *name, const char *value) {
    if (value != NULL) {
        *argv++ = lab_format("%s=%s", name, value);
    }
    return argv;
}

static char **add_file_option(char **argv, const char *name, FILE *file) {
    if (file != NULL) {
        *argv++ = lab_format("%s=/dev/fd/%d", name, fileno(file));
    }
    return argv;
}

static void make_arguments(char **argv, const struct run_request *request, const struct run *run) {
    const char *path = request->program->path;
    *argv++ = lab_program_path("uscheme");
    *argv++ = lab_format("-q");
    argv = add_option(argv, "--stats", "none");
    argv = add_option(argv, "--gc", request->collector->argument);
    argv = add_option(argv, "--heap", request->heap);
    argv = add_option(argv, "--dialect", request->setup->dialect);
    argv = add_option(argv, "--growth-unit", request->setup->growth_unit);
    argv = add_file_option(argv, "--gc-log", run->log);
    argv = add_file_option(argv, "--gc-snapshots", run->snapshots);
    if (request->setup->is_debug) {
        *argv++ = lab_format("--debug");
    }
    if (request->gamma != 0) {
        *argv++ = lab_format("--gamma=%.2f", request->gamma / 100.0);
    }
    *argv = lab_format("%s", path != NULL ? path : "-");
}

static struct process_result start(const struct run_request *request, const struct run *run) {
    char *argv[MOST_ARGUMENTS] = {NULL};
    make_arguments(argv, request, run);
    struct process_request process = {.argv = (const char *const *)argv,
                                      .input = request->program->text,
                                      .input_size = request->program->size,
                                      .timeout = request->setup->timeout};
    if (request->wants_snapshots) {
        /* At SIGXCPU, unlike SIGKILL, the verifier can record where a collector hangs. On a busy
         * machine, a limit by the clock would come first. */
        process.cpu_seconds = (unsigned)ceil(process.timeout);
        process.sleep_limit = process.timeout;
        process.timeout = 0;
    }
    return_free_memory(); /* the lab's own size at the fork counts in the child's peak */
    struct process_result result =
        request->launch != NULL ? request->launch(&process) : process_run(&process);
    for (size_t i = 0; argv[i] != NULL; i++) {
        free(argv[i]);
    }
    return result;
}

/* Passes over output until all of `line` has come, and returns false if it does not. A collector
 * may print lines of its own in the middle of the program's, or some text in front of one. */
static bool find_line(const char *line, size_t length, const char **output, const char *end) {
    size_t seen = 0; /* at most this much of the line came before the collector's text */
    while (*output < end) {
        const char *start = *output;
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        *output = newline != NULL ? newline + 1 : end;
        size_t size = (size_t)(*output - start);
        if (size <= length && length - size <= seen &&
            memcmp(start, line + length - size, size) == 0) {
            return true;
        }
        if (size > length && memcmp(*output - length, line, length) == 0) {
            unsigned char before = (unsigned char)start[size - length - 1];
            if (!isalnum(before) && before != '-') {
                return true;
            }
        }
        for (size_t i = 0; i < size && seen < length && start[i] == line[seen]; i++) {
            seen++;
        }
    }
    return false;
}

/* The number of the first expected line that the output lacks, or 0. */
static size_t find_missing_line(FILE *expected, const struct process_text *output) {
    const char *rest = output->bytes;
    char *line = NULL;
    size_t capacity = 0;
    size_t number = 1;
    ssize_t length = 0;
    while ((length = getline(&line, &capacity, expected)) > 0 &&
           find_line(line, (size_t)length, &rest, output->bytes + output->size)) {
        number++;
    }
    free(line);
    return length > 0 ? number : 0;
}

static char *run_settings(const struct run_request *request) {
    const char *label = request->collector->label;
    if (request->heap != NULL) {
        return lab_format("%s with --heap=%s", label, request->heap);
    }
    if (request->gamma != 0) {
        return lab_format("%s at gamma %g", label, request->gamma / 100.0);
    }
    return lab_format("%s", label);
}

FILE *run_expected_output(const struct run_request *request) {
    struct program *program = request->program;
    if (program->expected == NULL && !program->has_tried_builtin) {
        program->has_tried_builtin = true;
        struct collector builtin = {.argument = "copy", .label = "copy", .is_builtin = true};
        struct run run = run_program(
            &(struct run_request){program, &builtin, .setup = request->setup, .is_plain = true});
        run_free(&run);
    }
    if (program->expected != NULL) {
        rewind(program->expected);
    }
    return program->expected;
}

/* Only a built-in collector is trusted to set the standard, so that a wrong one gets the blame. */
static void check_output(struct run *run, const struct run_request *request,
                         const struct process_text *output) {
    struct program *program = request->program;
    if (request->collector->is_builtin && program->expected == NULL) {
        program->expected = open_scratch_file(output->bytes, output->size);
        program->expected_from = run_settings(request);
        return;
    }
    FILE *expected = run_expected_output(request);
    if (expected == NULL) {
        return;
    }
    size_t line = find_missing_line(expected, output);
    bool is_longer = (size_t)ftell(expected) < output->size;
    if (line != 0 || (is_longer && request->collector->is_builtin)) {
        run->verdict = RUN_DISAGREED;
        run->problem = lab_format("disagrees with %s: the output ", program->expected_from);
        lab_append(&run->problem, line != 0 ? "differs at line %zu" : "is longer", line);
    } else {
        run->has_extra_output = is_longer;
    }
}

char *run_first_error(const char *errors) {
    const char *word = strstr(errors, "error");
    size_t length = strcspn(errors, "\n");
    while (errors[length] != '\0' &&
           (word != NULL ? word > errors + length : strncmp(errors, "warning: ", 9) == 0)) {
        errors += length + 1;
        length = strcspn(errors, "\n");
    }
    char *line =
        lab_format("%.*s", length < LONGEST_MESSAGE ? (int)length : LONGEST_MESSAGE, errors);
    char *message = text_printable(line);
    free(line);
    return message;
}

static bool is_empty(FILE *file) {
    return ungetc(getc(file), file) == EOF;
}

/* uscheme starts its log only after it has accepted the command line. */
static char *explain_status(const struct run *run, const struct process_result *result) {
    char *message = run_first_error(result->errors.bytes);
    if (result->code == LAB_BAD_INPUT && run->log != NULL && is_empty(run->log)) {
        progress_clear();
        lab_fail("%s", message);
    }
    char *problem = lab_format("failed with status %d%s%s", result->code,
                               message[0] != '\0' ? ": " : "", message);
    free(message);
    return problem;
}

static void set_problem(struct run *run, enum run_verdict verdict, char *problem) {
    run->verdict = verdict;
    run->problem = problem;
}

static bool is_out_of_time(const struct run_request *request, const struct process_result *result) {
    bool is_out_of_cpu = result->ending == PROCESS_SIGNALLED && result->code == SIGXCPU;
    return result->ending == PROCESS_TIMED_OUT || (request->wants_snapshots && is_out_of_cpu);
}

void run_judge(struct run *run, const struct run_request *request,
               const struct process_result *result) {
    run->cpu_ms = 1e3 * result->cpu_seconds;
    run->peak_rss_kb = (double)result->usage.ru_maxrss;
    if (result->ending == PROCESS_NOT_STARTED) {
        lab_fail("cannot start uscheme: %s", strerror(result->code));
    } else if (is_out_of_time(request, result)) {
        set_problem(run, RUN_TIMED_OUT,
                    lab_format("timed out at --timeout=%g", request->setup->timeout));
    } else if (result->ending == PROCESS_FLOODED) {
        set_problem(run, RUN_CRASHED,
                    lab_format("failed: it printed over %d MiB", PROCESS_OUTPUT_LIMIT >> 20));
    } else if (result->ending == PROCESS_SIGNALLED) {
        set_problem(run, RUN_CRASHED, lab_format("crashed: %s", strsignal(result->code)));
    } else if (result->code != 0) {
        set_problem(run, RUN_FAILED, explain_status(run, result));
    }
}

struct run run_program(const struct run_request *request) {
    struct run run = {.log = request->is_plain ? NULL : open_scratch_file(NULL, 0)};
    run.snapshots = request->wants_snapshots ? open_scratch_file(NULL, 0) : NULL;
    struct process_result result = start(request, &run);
    if (run.log != NULL) {
        rewind(run.log); /* on some systems a child's /dev/fd/N shares our offset */
    }
    if (run.snapshots != NULL) {
        rewind(run.snapshots);
    }
    run_judge(&run, request, &result);
    if (run.verdict == RUN_SUCCEEDED) {
        check_output(&run, request, &result.output);
    }
    process_free(&result);
    return run;
}

void run_free(struct run *run) {
    if (run->log != NULL) {
        fclose(run->log);
    }
    if (run->snapshots != NULL) {
        fclose(run->snapshots);
    }
    free(run->problem);
}

char *run_name(const struct run_request *request) {
    char *settings = run_settings(request);
    char *name = lab_format("%s on %s", request->program->label, settings);
    free(settings);
    return name;
}

void run_tell(const char *sentence) {
    progress_clear();
    fprintf(stderr, "uscheme-lab: %s\n", sentence);
}

void run_complain(const struct run_request *request, const char *problem) {
    char *sentence = run_name(request);
    lab_append(&sentence, " %s", problem);
    run_tell(sentence);
    free(sentence);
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
