#include "lab/check/replay.h"

#include "lab/common/lab.h"
#include "lab/common/process.h"

#include <inttypes.h>
#include <stdlib.h>

static void append_word(char **command, const char *before, const char *word) {
    char *quoted = lab_shell_word(word);
    lab_append(command, "%s%s", before, quoted);
    free(quoted);
}

static char *start_command(const struct check *check) {
    char *command = NULL;
    append_word(&command, "", check->lab);
    append_word(&command, check->label[0] == '-' ? " check ./" : " check ", check->label);
    if (check->patience != 1) {
        lab_append(&command, " --patience=%g", check->patience);
    }
    return command;
}

char *replay_script_command(const struct check *check, const struct script *script) {
    char *command = start_command(check);
    char *text = script_text(script, "; ");
    append_word(&command, " --replay=", text);
    free(text);
    return command;
}

char *replay_trial_command(const struct check *check, const char *stage, size_t trial) {
    char *command = start_command(check);
    if (check->homework != NO_HOMEWORK) {
        lab_append(&command, " --homework=%s", homework_name(check->homework));
    }
    lab_append(&command, " --stage=%s --trial=%zu", stage, trial);
    if (check->seed != 1) {
        lab_append(&command, " --seed=%" PRIu64, check->seed);
    }
    return command;
}

/* A trial is a copy of the lab, and its malloc hands out whatever the lab left there. So only a
 * fresh program can tell what the user will see. */
bool replay_passes(const struct check *check, const struct script *script) {
    char *lab = lab_program_path("uscheme-lab");
    char *text = script_text(script, "; ");
    const char *words[] = {lab, "check", "--replay", text, "--", check->collector, NULL};
    struct process_result result = process_run(&(struct process_request){.argv = words});
    bool has_passed = result.ending == PROCESS_EXITED && result.code == LAB_SUCCESS;
    process_free(&result);
    free(text);
    free(lab);
    return has_passed;
}
