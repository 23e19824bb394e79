#include "lab/check/programs.h"

#include "lab/check/finding.h"
#include "lab/common/lab.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Files that the build embeds. */
extern const char source_lists_scm[], source_closures_scm[], source_stack_scm[], source_sort_scm[];

enum { COMMON_WORDS = 5, MOST_WORDS = COMMON_WORDS + MOST_PROGRAM_OPTIONS + 1 };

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

struct process_result program_trial_run(const struct program_trial *trial, const char *collector,
                                        const char *last_word, struct process_request request) {
    struct command command = command_for(trial, collector);
    char *text = lab_format("%s(check-assert (begin (println '%s) #t))\n", trial->text, last_word);
    request.argv = command.words;
    request.input = text;
    request.input_size = strlen(text);
    struct process_result result = process_run(&request);
    free(text);
    command_free(&command);
    return result;
}

void program_trial_exec(const struct program_trial *trial, const char *collector) {
    struct command command = command_for(trial, collector);
    fflush(NULL);
    if (dup2(scratch_file(trial->text, strlen(trial->text)), STDIN_FILENO) >= 0) {
        execv(command.program, (char *const *)command.words);
    }
    lab_fail("cannot run %s: %s", command.program, strerror(errno));
}

char *program_trial_finding(const char *messages) {
    bool is_exhausted = strstr(messages, "out of memory") != NULL;
    char *finding = finding_text(
        (struct finding){.title = is_exhausted ? FINDING_EXHAUSTION : "a program went wrong",
                         .mistake = is_exhausted
                                        ? NULL
                                        : "The verifier passed every pause, so the collector "
                                          "probably wrote to a live object between pauses."},
        "the program's own tests, which pass on the built-in collectors, did not pass");
    char *text =
        lab_format("%.2000s%s%s", messages, strlen(messages) > 2000 ? "...\n" : "", finding);
    free(finding);
    return text;
}
