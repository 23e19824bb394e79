/* The main stack cannot be trusted to grow: a system may accept a higher limit and keep the old
 * one, or the heap may take the room. A thread's stack is reserved at once, and may have any size.
 * It also ends a collector's endless recursion, which could otherwise take all of the memory. */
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

static size_t stack_bytes = (size_t)MOST_NESTING * BYTES_PER_LEVEL;

size_t most_nesting(void) {
    return stack_bytes / BYTES_PER_LEVEL;
}

size_t fair_share(size_t bytes, int resource, unsigned shares) {
    struct rlimit limit;
    bool is_limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur / shares < bytes;
    return is_limited ? limit.rlim_cur / shares : bytes;
}

void run_on_deep_stack(void *(*action)(void *), void *argument) {
    /* The heap and the machine's own stack need most of what is limited. */
    stack_bytes = fair_share(stack_bytes, RLIMIT_AS, 8);
    stack_bytes = fair_share(stack_bytes, RLIMIT_DATA, 8);
    share_malloc_arena();
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes + LARGEST_PAGE - stack_bytes % LARGEST_PAGE);
    int error = pthread_create(&thread, &attributes, action, argument);
    pthread_attr_destroy(&attributes);
    if (error != 0) { /* as after `ulimit -u` */
        stack_bytes = fair_share(stack_bytes, RLIMIT_STACK, 1);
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
