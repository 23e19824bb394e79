/* What is alive in the heap, and which roots keep it so. */
#ifndef RUNTIME_CENSUS_H
#define RUNTIME_CENSUS_H

#include "runtime/runtime.h"

enum { HEAVIEST_GLOBALS = 3 };

/* Prints the live cells by kind, and the roots that keep the most alive. The first few globals
 * among those go into `heaviest`, which comes filled with NULL. */
void print_census(struct runtime *runtime, FILE *out,
                  const struct global *heaviest[HEAVIEST_GLOBALS]);

/* Raises the error for an allocation that has just failed, and names the roots that held most. */
_Noreturn void fail_out_of_memory(struct runtime *runtime);

#endif
