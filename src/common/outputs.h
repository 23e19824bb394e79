/* What keeps a program's output from landing in the wrong file. */
#ifndef COMMON_OUTPUTS_H
#define COMMON_OUTPUTS_H

#include <stdbool.h>

/* The one rule for every output. An existing regular file is not overwritten if it is standard
 * input or one of `inputs`, or if it is named as source: .scm, .c, .h or .so, in any case.
 *
 * Returns NULL if `option`, such as "--csv", may write `path`. Otherwise returns the message to
 * refuse it with, which lasts until the next call. `inputs` ends with NULL, or is NULL. */
const char *output_refusal(const char *option, const char *path, char *const *inputs);

/* True if `path` leads to the regular file that `descriptor` has open. */
bool is_open_as(const char *path, int descriptor);

/* Call this first in main. If standard input, output or error is closed, the next file opened would
 * take its number. This holds the number with a file on which reading or writing still fails. */
void reserve_standard_descriptors(void);

#endif
