/* The main stack cannot be trusted to grow: a system may accept a higher limit and keep the old
 * one, or the heap may take the room. A thread's stack is reserved at once, and may have any size.
 * It also ends a collector's endless recursion, which could otherwise take all of the memory. */
#include "common/platform.h"
#include "runtime/runtime.h"

#include <pthread.h>

enum { MOST_NESTING = 50000 };

/* GCC's address sanitizer makes frames about three times as large. */
#ifdef __SANITIZE_ADDRESS__
enum { BYTES_PER_LEVEL = 6144 };
#else
enum { BYTES_PER_LEVEL = 2048 };
#endif

/* On macOS, a thread's stack must be whole pages. */
enum { LARGEST_PAGE = 1 << 16 };

static size_t nesting = MOST_NESTING;

size_t most_nesting(void) {
    return nesting;
}

/* Lowers the nesting until its stack is at most one of `shares` equal parts of the resource. */
static void fit_into(int resource, rlim_t shares) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur / shares / BYTES_PER_LEVEL < nesting) {
        nesting = limit.rlim_cur / shares / BYTES_PER_LEVEL;
    }
}

void run_on_deep_stack(void *(*action)(void *), void *argument) {
    /* The heap and the machine's own stack need most of what is limited. */
    fit_into(RLIMIT_AS, 8);
    fit_into(RLIMIT_DATA, 8);
    size_t bytes = nesting * BYTES_PER_LEVEL;
    share_malloc_arena();
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes + LARGEST_PAGE - bytes % LARGEST_PAGE);
    int error = pthread_create(&thread, &attributes, action, argument);
    pthread_attr_destroy(&attributes);
    if (error != 0) { /* as after `ulimit -u` */
        fit_into(RLIMIT_STACK, 1);
        action(argument);
        return;
    }
    sigset_t all;
    sigset_t old;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old); /* so that signals reach the thread that works */
    pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}
