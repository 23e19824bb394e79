/* --profile-allocation: how many cells each line of the user's source allocates. */
#ifndef VM_PROFILE_H
#define VM_PROFILE_H

#include "vm/machine.h"

/* Counts from now on. No function may have been compiled yet. */
void start_profile(struct machine *machine);
/* Prints the lines that allocated most, and stops counting. Without a profile it does nothing. */
void finish_profile(struct machine *machine, FILE *out);

#endif
