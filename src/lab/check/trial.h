/* One trial of a collector, in a process of its own, so that a crash or a hang is only a finding.
 * The lab itself never loads the collector. */
#ifndef USCHEME_LAB_TRIAL_H
#define USCHEME_LAB_TRIAL_H

#include "lab/check/script.h"
#include "lab/common/process.h"

struct trial {
    const char *collector; /* a name or a path */
    const struct script *script;
    double patience; /* multiplies the time that the script is allowed */
};

/* Returns NULL if it passed, and else the finding. A collector that does not load ends the lab. */
char *trial_run(struct trial trial);
/* Returns why the collector does not load, or NULL. */
char *trial_load(const char *collector);
/* For a debugger: in this process, with no time limit. A finding ends the lab. */
void trial_run_here(struct trial trial);

/* Seconds by the clock, for a process that may use so many of CPU time on a busy machine. */
double trial_timeout(double cpu_seconds);
/* The finding in a failed process's messages, or else one that says how it ended. */
char *trial_explain(const struct process_result *result);
bool trial_hung(const char *finding);

#endif
