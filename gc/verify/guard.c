/* What keeps the verifier itself safe: from cells that cannot be read, from running out of memory,
 * and from failing twice at once. */
#include "verify/verifier.h"

#include <pthread.h>

_Thread_local struct gc_verifier *gc_watched;
_Thread_local sigjmp_buf *volatile gc_after_peek;

/* The handler blocks no signal, so there is no mask to restore. */
bool gc_peek(const volatile gc_cell *cell, volatile gc_cell *copy) {
    sigjmp_buf escape;
    if (sigsetjmp(escape, 0) != 0) {
        gc_after_peek = NULL;
        return false;
    }
    gc_after_peek = &escape;
    copy->word[0] = cell->word[0];
    copy->word[1] = cell->word[1];
    gc_after_peek = NULL;
    return true;
}

/* The first thread to come here ends the process, and any other waits for that. */
struct gc_finding *gc_last_finding(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct gc_finding finding;
    gc_watched = NULL;
    pthread_mutex_lock(&lock);
    return &finding;
}

/* Going on without it would pass a heap that was never checked. */
void gc_verify_out_of_memory(void) {
    struct gc_finding *finding = gc_last_finding();
    finding->kind = GC_TROUBLE;
    finding->title = gc_phrase("out of memory for the verifier's copy of the heap");
    gc_deliver_finding(finding);
    exit(EXIT_FAILURE);
}
