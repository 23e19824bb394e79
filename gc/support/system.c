/* The only file of gc/ that differs between systems. */
#include "system.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#ifdef HAVE_PTHREAD_GET_STACKADDR_NP /* macOS */

const gc_word *gc_stack_base(void) {
    return pthread_get_stackaddr_np(pthread_self());
}

#else /* Linux */

#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

/* For the main thread, glibc needs /proc. But the kernel leaves some random bytes on that thread's
 * stack, above its first frame, and says where. */
static const gc_word *main_stack_base(void) {
    bool is_main_thread = syscall(SYS_gettid) == getpid();
    return is_main_thread ? gc_words(gc_address(getauxval(AT_RANDOM))) : NULL;
}

const gc_word *gc_stack_base(void) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return main_stack_base();
    }
    void *lowest = NULL;
    size_t bytes = 0;
    bool is_known = pthread_attr_getstack(&attributes, &lowest, &bytes) == 0;
    pthread_attr_destroy(&attributes);
    return is_known ? (const gc_word *)lowest + bytes / sizeof(gc_word) : NULL;
}

#endif

void gc_prefer_huge_pages(void *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
    madvise(start, bytes, MADV_HUGEPAGE);
#else
    (void)start, (void)bytes;
#endif
}

void gc_wipe(void *start, size_t bytes) {
    static void *(*volatile const fill)(void *, int, size_t) = memset;
    fill(start, 0, bytes);
}

static uint64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t gc_now_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t gc_thread_cpu_ns(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}
