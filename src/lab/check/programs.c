#include "lab/check/programs.h"

#include "lab/check/finding.h"
#include "lab/check/trial.h"
#include "lab/common/lab.h"

#include <stdlib.h>
#include <string.h>

/* Files that the build embeds. */
extern const char source_lists_scm[], source_closures_scm[], source_stack_scm[], source_sort_scm[];

enum { CPU_SECONDS = 20, COMMON_WORDS = 5, MOST_WORDS = COMMON_WORDS + MOST_PROGRAM_OPTIONS + 1 };

static const struct program_trial trials[] = {
    {"lists", source_lists_scm, {"--gc-stress"}},
    {"closures", source_closures_scm, {"--gc-stress"}},
    {"closures", source_closures_scm, {"--gc-stress=7", "--growth-unit=1"}},
    {"stack", source_stack_scm, {"--gc-stress=97"}},
    {"sort", source_sort_scm, {"--gc-stress=997"}},
    {"sort", source_sort_scm, {NULL}},
};

const struct program_trial *program_trial_at(size_t index) {
    return index < sizeof trials / sizeof *trials ? &trials[index] : NULL;
}

struct command {
    const char *words[MOST_WORDS];
    char *program, *collector_option;
};

static struct command command_for(const struct program_trial *trial, const char *collector) {
    char *program = lab_program_path("uscheme");
    char *option = lab_format("--gc=%s", collector);
    struct command command = {
        {program, "-qq", option, "--gc-verify", "--max-heap=64M"}, program, option};
    memcpy(&command.words[COMMON_WORDS], trial->options, sizeof trial->options);
    return command;
}

static void command_free(struct command *command) {
    free(command->program);
    free(command->collector_option);
}

char *program_trial_command(const struct program_trial *trial, const char *collector) {
    struct command command = command_for(trial, collector);
    char *text = lab_shell_word(command.program);
    for (size_t i = 1; command.words[i] != NULL; i++) {
        char *start = text;
        char *word = lab_shell_word(command.words[i]);
        text = lab_format("%s %s", start, word);
        free(start);
        free(word);
    }
    command_free(&command);
    return text;
}

static char *explain_failed_tests(const struct process_result *result) {
    char *finding = finding_text(
        (struct finding){.title = "a program went wrong",
                         .mistake = "The verifier passed every pause, so the collector either "
                                    "wrote to a live object between pauses, or ran out of memory "
                                    "when there was room."},
        "the program's own tests, which pass on the built-in collectors, did not pass");
    char *text = lab_format("%.2000s%s", result->errors.bytes, finding);
    free(finding);
    return text;
}

/* Whatever else is in the output may be the author's own tracing. */
static char *judge(const struct process_result *result) {
    if (result->ending == PROCESS_NOT_STARTED) {
        lab_fail("cannot run uscheme: %s", strerror(result->code));
    }
    if (result->ending != PROCESS_EXITED || finding_in(result->errors.bytes) != NULL) {
        return trial_explain(result);
    }
    bool has_passed = result->code == 0 && strstr(result->output.bytes, "tests passed.") != NULL;
    return has_passed ? NULL : explain_failed_tests(result);
}

char *program_trial_run(const struct program_trial *trial, const char *collector, double patience) {
    struct command command = command_for(trial, collector);
    struct process_result result = process_run(&(struct process_request){
        .argv = command.words,
        .input = trial->text,
        .input_size = strlen(trial->text),
        .timeout = trial_timeout(patience * CPU_SECONDS),
        .cpu_seconds = 1 + (unsigned)(patience * CPU_SECONDS),
    });
    char *finding = judge(&result);
    process_free(&result);
    command_free(&command);
    return finding;
}
