/* What keeps the verifier itself safe: from cells that cannot be read, from running out of memory,
 * and from failing twice at once. */
#include "verify/verifier.h"

#include <pthread.h>

_Thread_local struct gc_verifier *gc_watched;
_Thread_local sigjmp_buf *volatile gc_after_peek;

/* The handler blocks no signal, so there is no mask to restore. */
__attribute__((no_sanitize_address)) bool gc_peek(const volatile gc_cell *cell,
                                                  volatile gc_cell *copy) {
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

/* The first thread to come here ends the process, and any other waits for that. The first may come
 * again, if the program's exit handlers use the broken heap. */
struct gc_finding *gc_last_finding(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct gc_finding finding;
    static _Thread_local bool is_ending;
    if (is_ending) {
        _Exit(EXIT_FAILURE);
    }
    is_ending = true;
    gc_watched = NULL;
    pthread_mutex_lock(&lock);
    return &finding;
}

void gc_fail_plainly(enum gc_finding_kind kind, const char *title, const char *found,
                     const char *place) {
    struct gc_finding *finding = gc_last_finding();
    finding->kind = kind;
    finding->title = gc_phrase("%s", title);
    finding->found = gc_phrase("%s", found);
    finding->place = gc_phrase("%s", place);
    gc_deliver_finding(finding);
    exit(EXIT_FAILURE);
}
