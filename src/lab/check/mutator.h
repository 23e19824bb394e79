/* Carries out a script on a real heap, and on the model beside it. */
#ifndef USCHEME_LAB_MUTATOR_H
#define USCHEME_LAB_MUTATOR_H

#include "lab/check/model.h"

/* Returns only if nothing is wrong; a finding ends the process. */
void mutator_run(const struct gc_collector *collector, const struct script *script);

#endif
