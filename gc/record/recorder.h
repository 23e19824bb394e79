/* Turns what the verifier sees into snapshots, for the viewer. The manual gives the format.
 *
 * A record's size does not depend on the heap's, and the number of records grows with the logarithm
 * of the number of collections. */
#ifndef USCHEME_RECORD_RECORDER_H
#define USCHEME_RECORD_RECORDER_H

#include "verify/observer.h"

#include <jansson.h>

/* Takes over the record, which is NULL if memory ran out. */
typedef void gc_record_writer(void *context, json_t *record);

/* Fills in an observer, which frees itself when it is told that the heap has ended. False means
 * that memory ran out. */
bool gc_recorder_create(struct gc_observer *observer, const struct gc_extras *extras,
                        gc_record_writer *write, void *context);

#endif
