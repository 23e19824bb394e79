#include "runtime/deep_stack.h"

#include "common/platform.h"
#include "runtime/memory.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

/* Linux leaves 128 MiB free below the stack, so it can grow this far after the program starts. */
enum { MOST_NESTING = 50000, BYTES_PER_LEVEL = 2048 };

/* The heap and the machine's own stack need most of a limited address space. */
enum { SHARES_OF_ADDRESS_SPACE = 8 };

/* On macOS, a thread's stack must be whole pages. */
enum { LARGEST_PAGE = 1 << 16 };

static rlim_t address_space(void) {
    struct rlimit space;
    return getrlimit(RLIMIT_AS, &space) == 0 ? space.rlim_cur : RLIM_INFINITY;
}

size_t most_nesting(void) {
    rlim_t affordable = address_space() / SHARES_OF_ADDRESS_SPACE / BYTES_PER_LEVEL;
    return affordable < MOST_NESTING ? affordable : MOST_NESTING;
}

/* An emulator may accept a new limit and keep the old, so the limit is read back. */
static bool raise_stack_limit(size_t bytes) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur == RLIM_INFINITY) {
        return false;
    }
    stack.rlim_cur = stack.rlim_cur < bytes ? bytes : stack.rlim_cur;
    return setrlimit(RLIMIT_STACK, &stack) == 0 && getrlimit(RLIMIT_STACK, &stack) == 0 &&
           stack.rlim_cur >= bytes;
}

/* The main stack will not do where its limit cannot be raised, as on macOS or after `ulimit -s`,
 * nor after `ulimit -v`, when the heap may take the room that it would grow into. A thread's stack
 * is reserved at once, and may have any size. It also ends a collector's endless recursion, which
 * after `ulimit -s unlimited` would take all of the machine's memory. */
void run_on_deep_stack(void *(*action)(void *), void *argument) {
    size_t bytes = most_nesting() * BYTES_PER_LEVEL;
    if (address_space() == RLIM_INFINITY && raise_stack_limit(bytes)) {
        action(argument);
        return;
    }
    share_malloc_arena();
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes + LARGEST_PAGE - bytes % LARGEST_PAGE);
    if (pthread_create(&thread, &attributes, action, argument) != 0) {
        out_of_system_memory();
    }
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL); /* so that signals reach the thread that works */
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}
