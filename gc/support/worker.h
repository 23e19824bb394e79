/* A thread that works for a collector, in batches, while the program runs.
 *
 * While the worker is parked, its data is the caller's: the caller sees all that the batches wrote,
 * and the next batch sees all that the caller writes. No signal is delivered to the thread. It may
 * get no time, or never start, so the caller must be able to do the work itself.
 */
#ifndef USCHEME_WORKER_H
#define USCHEME_WORKER_H

#include "../gc.h"

GC_BEGIN_EXPORTS

struct gc_worker;

/* Does a little of the work, and says whether more is left. */
typedef bool gc_batch(void *state);

/* Returns a parked worker, or NULL. Its thread starts when it is first resumed. */
struct gc_worker *gc_worker_create(gc_batch *batch, void *state);
/* Waits for the thread to end. Does nothing to NULL. */
void gc_worker_destroy(struct gc_worker *worker);

/* Runs batches until one returns false or the worker is parked. A fork parks it too, in both
 * processes; the child gets a thread of its own when it resumes. */
void gc_worker_resume(struct gc_worker *worker);
/* Waits for the batch in hand, if there is one. */
void gc_worker_park(struct gc_worker *worker);
/* True if it was parked, or has parked itself for want of work. This never waits. */
bool gc_worker_is_parked(struct gc_worker *worker);

GC_END_EXPORTS

#endif
