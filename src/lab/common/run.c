/* Starts uscheme, judges how it ended, and checks its output against a built-in collector's. */
#include "lab/common/measure.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 300 };

static FILE *open_scratch_file(const char *bytes, size_t size) {
    return checked(fdopen(scratch_file(bytes, size), "r"));
}

/* Ends with NULL. The caller frees each word. */
static char **make_arguments(const struct run_request *request, const struct run *run) {
    const struct setup *setup = request->setup;
    const char *path = request->program->path;
    char *all[] = {
        lab_program_path("uscheme"),
        lab_format("-q"),
        lab_format("--stats=none"),
        lab_format("--gc=%s", request->collector->argument),
        request->gamma != 0 ? lab_format("--gamma=%.2f", request->gamma / 100.0) : NULL,
        request->heap != NULL ? lab_format("--heap=%s", request->heap) : NULL,
        setup->dialect != NULL ? lab_format("--dialect=%s", setup->dialect) : NULL,
        setup->growth_unit != NULL ? lab_format("--growth-unit=%s", setup->growth_unit) : NULL,
        setup->is_debug ? lab_format("--debug") : NULL,
        run->log != NULL ? lab_format("--gc-log=/dev/fd/%d", fileno(run->log)) : NULL,
        run->snapshots ? lab_format("--gc-snapshots=/dev/fd/%d", fileno(run->snapshots)) : NULL,
        lab_format("%s", path != NULL ? path : "-"),
    };
    char **argv = allocate(sizeof all + sizeof *all);
    for (size_t i = 0, count = 0; i < sizeof all / sizeof *all; i++) {
        argv[count] = all[i];
        count += all[i] != NULL;
    }
    return argv;
}

static struct process_result start(const struct run_request *request, const struct run *run) {
    scoped char **argv = make_arguments(request, run);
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
    setenv(VALUES_ONLY_VARIABLE, "1", true);
    struct process_result result = (request->launch ? request->launch : process_run)(&process);
    unsetenv(VALUES_ONLY_VARIABLE);
    for (size_t i = 0; argv[i] != NULL; i++) {
        free(argv[i]);
    }
    return result;
}

void run_blame(struct run *run, enum run_verdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    run->verdict = verdict;
    run->problem = lab_vformat(format, arguments);
    va_end(arguments);
}

/* The number of the first line that differs, or 0. */
static size_t find_difference(FILE *expected, const struct process_text *output) {
    size_t line = 1;
    for (size_t i = 0; i < output->size; i++) {
        if (getc(expected) != (unsigned char)output->bytes[i]) {
            return line;
        }
        line += output->bytes[i] == '\n';
    }
    return getc(expected) != EOF ? line : 0;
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
                         const struct process_result *result) {
    struct program *program = request->program;
    if (request->collector->is_builtin && program->expected == NULL) {
        program->expected = open_scratch_file(result->output.bytes, result->output.size);
        program->expected_from = run_settings(request);
        program->other_output_size = result->errors.size;
    }
    FILE *expected = run_expected_output(request);
    size_t line = expected != NULL ? find_difference(expected, &result->output) : 0;
    if (line != 0) {
        run_blame(run, RUN_DISAGREED, "disagrees with %s: the output differs at line %zu",
                  program->expected_from, line);
    }
    run->has_extra_output = !request->collector->is_builtin && expected != NULL &&
                            result->errors.size > program->other_output_size &&
                            strstr(result->errors.bytes, "warning: ") == NULL;
}

char *run_first_error(const char *errors) {
    const char *word = strstr(errors, "error");
    size_t length = strcspn(errors, "\n");
    while (errors[length] != '\0' &&
           (word != NULL ? word > errors + length : strncmp(errors, "warning: ", 9) == 0)) {
        errors += length + 1;
        length = strcspn(errors, "\n");
    }
    scoped char *line =
        lab_format("%.*s", length < LONGEST_MESSAGE ? (int)length : LONGEST_MESSAGE, errors);
    return text_printable(line);
}

/* uscheme starts its log only after it has accepted the command line. */
static void explain_status(struct run *run, const struct process_result *result) {
    scoped char *message = run_first_error(result->errors.bytes);
    if (result->code == EXIT_USAGE && run->log != NULL &&
        lseek(fileno(run->log), 0, SEEK_END) == 0) {
        progress_clear();
        fatal("%s", message);
    }
    run_blame(run, RUN_FAILED, "failed with status %d%s%s", result->code,
              message[0] != '\0' ? ": " : "", message);
}

void run_judge(struct run *run, const struct run_request *request,
               const struct process_result *result) {
    run->cpu_ms = 1e3 * result->cpu_seconds;
    run->peak_rss_kb = (double)result->usage.ru_maxrss;
    bool is_out_of_cpu = result->ending == PROCESS_SIGNALLED && result->code == SIGXCPU;
    if (result->ending == PROCESS_NOT_STARTED) {
        fatal("cannot start uscheme: %s", strerror(result->code));
    } else if (result->ending == PROCESS_TIMED_OUT || (request->wants_snapshots && is_out_of_cpu)) {
        run_blame(run, RUN_TIMED_OUT, "timed out at --timeout=%g", request->setup->timeout);
    } else if (result->ending == PROCESS_FLOODED) {
        run_blame(run, RUN_CRASHED, "failed: it printed over %d MiB", PROCESS_OUTPUT_LIMIT >> 20);
    } else if (result->ending == PROCESS_SIGNALLED) {
        run_blame(run, RUN_CRASHED, "crashed: %s", strsignal(result->code));
    } else if (result->code != 0) {
        explain_status(run, result);
    }
}

struct run run_program(const struct run_request *request) {
    struct run run = {.log = request->is_plain ? NULL : open_scratch_file(NULL, 0)};
    run.snapshots = request->wants_snapshots ? open_scratch_file(NULL, 0) : NULL;
    struct process_result result = start(request, &run);
    run_judge(&run, request, &result);
    if (run.log != NULL) {
        rewind(run.log); /* on some systems a child's /dev/fd/N shares our offset */
    }
    if (run.snapshots != NULL) {
        rewind(run.snapshots);
    }
    if (run.verdict == RUN_SUCCEEDED) {
        check_output(&run, request, &result);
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
    scoped char *settings = run_settings(request);
    return lab_format("%s on %s", request->program->label, settings);
}

void run_complain(const struct run_request *request, const char *problem) {
    scoped char *name = run_name(request);
    progress_clear();
    fprintf(stderr, "uscheme-lab: %s %s\n", name, problem);
}

/* The name is cut, since a line that wraps cannot be erased. */
void progress_show(const struct run_request *request, size_t number, size_t total) {
    if (isatty(STDERR_FILENO)) {
        scoped char *name = run_name(request);
        progress_clear();
        fprintf(stderr, total > 0 ? "run %zu of %zu" : "run %zu", number, total);
        fprintf(stderr, ": %.60s", name);
    }
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO)) {
        fputs("\r\033[K", stderr);
    }
}
