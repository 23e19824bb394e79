/* Values in words, for the verifier's findings and for snapshots. The context is the runtime. */
#ifndef TOPLEVEL_DESCRIBE_H
#define TOPLEVEL_DESCRIBE_H

#include "gc.h"

/* An immediate as it prints, or the kind of object that a header starts. */
void describe_word(void *context, gc_word word, char *text, size_t size);

extern const struct gc_describer scheme_describer;

#endif
