#include "lab/check/replay.h"

#include "lab/common/lab.h"
#include "lab/common/process.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static void print_word(const char *before, const char *word) {
    char *quoted = lab_shell_word(word);
    printf("%s%s", before, quoted);
    free(quoted);
}

static void start_command(void) {
    print_word("\nTo see it again:\n  ", program_invocation_name);
    fputs(" check", stdout);
}

void replay_print_script(const char *collector, const struct script *script) {
    char *text = script_text(script, "; ");
    start_command();
    print_word(" ", collector);
    print_word(" --replay=", text);
    putchar('\n');
    free(text);
}

void replay_print_stage(const char *collector, const char *stage, uint64_t seed) {
    start_command();
    print_word(" ", collector);
    printf(" --stage=%s --seed=%" PRIu64 "\n", stage, seed);
}

void replay_print_program(const char *collector, const struct program_trial *trial) {
    char *command = program_trial_command(trial, collector);
    start_command();
    printf(" --program=%s | %s\n", trial->name, command);
    free(command);
}

/* A trial is a copy of the lab, and its malloc hands out whatever the lab left there. So only a
 * fresh program can tell what the user will see. */
void replay_warn_if_it_passes(const char *collector, const struct script *script) {
    char *lab = lab_program_path("uscheme-lab");
    char *text = script_text(script, "; ");
    const char *words[] = {lab, "check", "--replay", text, "--", collector, NULL};
    struct process_result result = process_run(&(struct process_request){.argv = words});
    if (result.ending == PROCESS_EXITED && result.code == LAB_SUCCESS) {
        puts("\nThis script passed when it was run again, so the guess above may be wrong. The "
             "collector\n"
             "probably reads memory that it never set: a table or field from malloc or realloc. To "
             "find\n"
             "the line, run the command below under valgrind --track-origins=yes, with "
             "--in-process.");
    }
    process_free(&result);
    free(text);
    free(lab);
}
