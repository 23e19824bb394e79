/* Makes a failing script as small as it will go. */
#ifndef USCHEME_LAB_SHRINK_H
#define USCHEME_LAB_SHRINK_H

#include "lab/check/trial.h"

struct failure {
    struct script script;
    char *finding;
};

/* The trial gives the collector and the patience. */
void shrink(struct failure *failure, struct trial trial);
void failure_free(struct failure *failure);

#endif
