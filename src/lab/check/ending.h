/* Puts into words how a trial's process ended, when it did not pass. */
#ifndef USCHEME_LAB_ENDING_H
#define USCHEME_LAB_ENDING_H

#include "lab/common/process.h"

/* The finding in the process's messages, or else one that says how it ended. What the collector
 * printed last comes before it. */
char *explain_ending(const struct process_result *result);
/* If the collector could not load for want of AddressSanitizer, how to run it; or else NULL. */
char *explain_missing_sanitizer(const char *messages);

#endif
