/* One trial of a collector, in a process of its own, so that a crash or a hang is only a finding.
 * The lab itself never loads the collector. */
#ifndef USCHEME_LAB_TRIAL_H
#define USCHEME_LAB_TRIAL_H

#include "lab/check/programs.h"
#include "lab/check/rig.h"
#include "lab/check/script.h"

struct trial {
    const char *collector; /* a name or a path */
    enum homework homework;
    double patience; /* multiplies the time that is allowed */
    bool is_hasty;   /* the collector has reached a limit before, so the limits are lower */

    /* One of these is set; or none, just to load the collector. */
    const struct script *script;
    const struct experiment *experiment;
    const struct program_trial *program;
};

struct trial_result {
    enum { TRIAL_PASSED, TRIAL_DID_NOT_APPLY, TRIAL_FOUND, TRIAL_DID_NOT_LOAD } ending;
    char *text; /* the finding, or why the collector did not load; otherwise NULL */
};

struct trial_result trial_run(struct trial trial);
/* For a debugger: in this process, with no limits. A finding ends the lab, and a Scheme program
 * takes its place. */
struct trial_result trial_run_here(struct trial trial);

#endif
