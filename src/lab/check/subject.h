/* The heap under test. These functions hold a collector to what the verifier cannot judge: that it
 * makes the heap, stays under the ceiling, and runs out of memory only when it has to. */
#ifndef USCHEME_LAB_SUBJECT_H
#define USCHEME_LAB_SUBJECT_H

#include "collector.h"

#include <signal.h>

enum { SUBJECT_GROWTH_UNIT = 24 };

/* Once a timer has set this, the next allocation or pause is a finding. */
extern volatile sig_atomic_t subject_is_out_of_time;

struct subject {
    const struct gc_collector *collector;
    struct gc_heap *heap; /* NULL if the collector may refuse so small a heap, and did */
    size_t ceiling;
};

/* The options must give a collector, and either a fixed heap or a ceiling. */
struct subject subject_create(const struct gc_options *options, const struct gc_program *program);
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

/* A collector is not to blame for running out of memory if the system has. */
bool system_can_spare(size_t bytes);

#endif
