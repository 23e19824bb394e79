/* The heap under test. These functions hold a collector to what the verifier cannot judge: that it
 * makes the heap, stays under the ceiling, and runs out of memory only when it has to. */
#ifndef USCHEME_LAB_SUBJECT_H
#define USCHEME_LAB_SUBJECT_H

#include "collector.h"
#include "lab/check/script.h"

struct subject {
    const struct gc_collector *collector;
    struct gc_heap *heap; /* NULL if the collector may refuse so small a heap, and did */
    size_t ceiling;
};

/* The options come from the script. */
struct subject subject_create(const struct gc_collector *collector, const struct script *script,
                              const struct gc_program *program);
void subject_destroy(struct subject *subject);

/* NULL when the heap is really full. */
gc_cell *subject_allocate(const struct subject *subject, size_t cells);
/* Makes pairs that are dead at once. False when the heap is really full. */
bool subject_make_garbage(const struct subject *subject, size_t pairs);
/* The same, and then requires ordinary collections to free most of them. */
void subject_churn(const struct subject *subject, size_t pairs);

/* An ordinary pause, such as an allocation may cause: a minor collection, say, or one step. */
void subject_pause(const struct subject *subject);
void subject_collect(const struct subject *subject);

#endif
