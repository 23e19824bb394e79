/* Measures a foreign interpreter, which tells only what its statistics lines say. */
#include "lab/compare/compare.h"

#include <errno.h>
#include <unistd.h>

/* Live data is constant, and the heap soon has to grow. The book's interpreter is slow at long
 * lists and at long loops, so this has neither. */
static const char probe[] =
    "(define tree (n) (if (= n 0) 0 (cons (tree (- n 1)) (tree (- n 1)))))\n"
    "(define churn (n) (if (= n 0) (car (tree 3)) (begin (churn (- n 1)) (churn (- n 1)))))\n"
    "(val kept (tree 9))\n"
    "(churn 10)\n";

enum { LOW_PROBE_GAMMA = 300, HIGH_PROBE_GAMMA = 10000 };

static struct foreign_run start(const struct setup *setup, const char *path, const char *text,
                                unsigned gamma) {
    struct foreign_run run =
        foreign_run(path, text, gamma, (struct process_request){.timeout = setup->timeout});
    if (run.process.ending == PROCESS_NOT_STARTED) {
        fatal("cannot run %s: %s", path, strerror(run.process.code));
    }
    return run;
}

/* A copier may give one semispace as its heap size. It then allocates far more between collections
 * than half of that heap has room for. */
static bool counts_one_semispace(const struct figures *figures) {
    const struct counts *counts = &figures->counts;
    double room = (counts->heap_sum + figures->peak_heap) / 2 - counts->live_sum;
    return counts->allocated > 1.5 * room;
}

/* Two short runs show what kind of collector it has. If they fail, so will its rows. */
void interpreter_add(struct setup *setup, const char *path) {
    bool is_here = strchr(path, '/') == NULL && access(path, X_OK) == 0;
    struct collector collector = {.argument = lab_format("%s%s", is_here ? "./" : "", path),
                                  .label = text_printable(path)};
    struct foreign_run low = start(setup, collector.argument, probe, LOW_PROBE_GAMMA);
    const struct statistics_line *total = foreign_last(&low, TOTAL_LINE);
    bool copies = total != NULL && strcmp(total->verb, "copied") == 0;
    collector.least_gamma = copies ? 200 : 100;
    if (total != NULL) {
        struct foreign_run high = start(setup, collector.argument, probe, HIGH_PROBE_GAMMA);
        struct figures at_low = figures_of_lines(&low);
        struct figures at_high = figures_of_lines(&high);
        collector.ignores_gamma = at_high.is_past_start_up &&
                                  at_high.peak_heap == at_low.peak_heap &&
                                  100 * at_high.peak_heap < HIGH_PROBE_GAMMA * at_high.peak_live;
        collector.profile.is_plain = copies || strcmp(total->verb, "marked") == 0;
        collector.spaces = collector.profile.is_plain + (copies && !counts_one_semispace(&at_low));
        foreign_run_free(&high);
    }
    foreign_run_free(&low);
    array_push(&setup->collectors, collector);
}

/* The book's interpreter knows no byte order marks. */
static char *read_program(const struct program *program) {
    char *text = program->path != NULL ? text_read(program->path)
                                       : strndup(program->size ? program->text : "", program->size);
    if (text == NULL) {
        fatal("cannot read %s: %s", program->label, strerror(errno));
    }
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        fatal("%s is UTF-16; save it as UTF-8 for --interpreter", program->label);
    }
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) {
        memset(text, ' ', 3);
    }
    return text;
}

/* A student's own text may stand beside a value, but no more digits may. */
static bool has_value(const char *output, const char *value) {
    const char *digits = "-0123456789";
    for (const char *at = output; (at = strstr(at, value)) != NULL; at++) {
        if ((at == output || strspn(at - 1, digits) == 0) &&
            strspn(at + strlen(value), digits) == 0) {
            return true;
        }
    }
    return false;
}

/* Interpreters echo functions in their own ways, but print data alike. So only the program's last
 * line is compared, and only if it is a number or a list of plain data. */
static bool lacks_last_value(const struct run_request *request, const char *output) {
    FILE *expected = run_expected_output(request);
    char *line = NULL;
    size_t capacity = 0;
    bool is_missing = false;
    while (expected != NULL && getline(&line, &capacity, expected) > 0) {
        bool is_last = ungetc(getc(expected), expected) == EOF;
        line[strcspn(line, "\n")] = '\0';
        bool is_data = line[0] != '\0' && strspn(line, "0123456789-() #tf") == strlen(line);
        is_missing = is_last && is_data && !has_value(output, line);
    }
    free(line);
    return is_missing;
}

/* The book's interpreter exits with 0 after an error. */
static void judge_output(struct run *run, const struct run_request *request,
                         const struct process_result *result) {
    const char *errors = result->errors.bytes;
    if (strstr(errors, "Run-time error") != NULL || strstr(errors, "syntax error") != NULL) {
        scoped char *message = run_first_error(errors);
        run_blame(run, RUN_FAILED, "failed: %s", message);
    } else if (lacks_last_value(request, result->output.bytes)) {
        run_blame(run, RUN_DISAGREED, "disagrees with %s: the last value differs",
                  request->program->expected_from);
    }
}

struct run interpreter_run(const struct run_request *request, struct figures *figures) {
    scoped char *text = read_program(request->program);
    struct foreign_run foreign =
        start(request->setup, request->collector->argument, text, request->gamma);
    struct run run = {0};
    run_judge(&run, request, &foreign.process);
    if (run.verdict == RUN_SUCCEEDED) {
        judge_output(&run, request, &foreign.process);
    }
    *figures = figures_of_lines(&foreign);
    foreign_run_free(&foreign);
    return run;
}
