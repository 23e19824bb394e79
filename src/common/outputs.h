/* What keeps a program's output from landing in the wrong file. */
#ifndef COMMON_OUTPUTS_H
#define COMMON_OUTPUTS_H

#include <stdbool.h>
#include <stdio.h>

struct output_kind {
    const char *option; /* such as "--csv" */
    /* An extended regular expression for how its text begins, in this release and all before it. */
    const char *beginning;
};

/* The one rule for every output. An existing regular file is replaced only if it is empty or begins
 * as this kind of output does, and is neither standard input nor one of `inputs`.
 *
 * Returns NULL if `path` may be written. Otherwise returns the message to refuse it with, which
 * lasts until the next call. `inputs` ends with NULL, or is NULL. */
const char *output_refusal(struct output_kind kind, const char *path, char *const *inputs);

/* True if `path` leads to the regular file that `descriptor` has open. */
bool is_open_as(const char *path, int descriptor);

/* Call this first in main. If standard input, output or error is closed, the next file opened would
 * take its number. This holds the number with a file on which reading or writing still fails. */
void reserve_standard_descriptors(void);

/* The lab sets this, to tell what a program prints from what its collector does. */
#define VALUES_ONLY_VARIABLE "USCHEME_VALUES_ONLY"
/* The stream for a program's values: stdout, unless that variable is set. Then this stream alone
 * leads to standard output, and stdout leads to standard error. */
FILE *open_value_stream(void);

#endif
