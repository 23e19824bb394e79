/* Makes a failing script as small as it will go. */
#ifndef USCHEME_LAB_SHRINK_H
#define USCHEME_LAB_SHRINK_H

#include "lab/check/trial.h"

struct failure {
    struct script script;
    char *finding;
};

/* The trial gives the collector and the limits. The search stops at about `cpu_seconds`. */
void shrink(struct failure *failure, struct trial trial, double cpu_seconds);
void failure_free(struct failure *failure);

#endif
