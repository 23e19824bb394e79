/* Writes the verifier's snapshots as JSON Lines, for the viewer. The manual gives the format.
 *
 * A record's size does not depend on the heap's, and the number of records grows with the logarithm
 * of the number of collections. */
#ifndef USCHEME_VERIFY_RECORD_H
#define USCHEME_VERIFY_RECORD_H

#include "verify/snapshot.h"

/* A pause that has passed the verifier. */
struct gc_checked_pause {
    const struct gc_program *program;
    const struct gc_snapshot *before;
    const struct gc_layout *after;
    enum gc_pause_kind kind;
    uint64_t collection; /* counted from 1 */
    uint64_t allocated;
};

/* Writes a line if the pause is in the sample. False means that memory ran out; a failed write
 * shows in the file's error flag. */
bool gc_record(FILE *file, const struct gc_checked_pause *pause);

#endif
