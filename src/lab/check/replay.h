/* The command that ends a report, and shows its finding again. */
#ifndef USCHEME_LAB_REPLAY_H
#define USCHEME_LAB_REPLAY_H

#include "lab/check/script.h"
#include "lab/check/stages.h"

char *replay_script_command(const struct check *check, const struct script *script);
/* Trials are counted from 1. */
char *replay_trial_command(const struct check *check, const char *stage, size_t trial);

/* Runs the script's command, as the user would. */
bool replay_passes(const struct check *check, const struct script *script);

#endif
