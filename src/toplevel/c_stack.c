#include "toplevel/c_stack.h"

#include "runtime/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

/* Linux leaves 128 MiB free below the stack, so it can grow this far after the program starts. */
enum { C_STACK_BYTES = 100 << 20 };

static bool raise_stack_limit(void) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0) {
        return false;
    }
    stack.rlim_cur = stack.rlim_cur < C_STACK_BYTES ? C_STACK_BYTES : stack.rlim_cur;
    return setrlimit(RLIMIT_STACK, &stack) == 0;
}

/* After `ulimit -s` the limit cannot be raised, but it does not bind a new thread. */
void run_on_deep_stack(void *(*action)(void *), void *argument) {
    if (raise_stack_limit()) {
        action(argument);
        return;
    }
    mallopt(M_ARENA_MAX, 1); /* a second arena would take much address space */
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, C_STACK_BYTES);
    if (pthread_create(&thread, &attributes, action, argument) != 0) {
        out_of_system_memory();
    }
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}
