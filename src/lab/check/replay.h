/* The command that ends a failure report, and shows the failure again. */
#ifndef USCHEME_LAB_REPLAY_H
#define USCHEME_LAB_REPLAY_H

#include "lab/check/programs.h"
#include "lab/check/script.h"

void replay_print_script(const char *collector, const struct script *script);
void replay_print_stage(const char *collector, const char *stage, uint64_t seed);
void replay_print_program(const char *collector, const struct program_trial *trial);

/* Runs the script's command, as the user would, and says so if the failure does not come again. */
void replay_warn_if_it_passes(const char *collector, const struct script *script);

#endif
