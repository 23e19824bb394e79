/* The only file of gc/ that differs between systems. */
#include "system.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#ifdef HAVE_PTHREAD_GET_STACKADDR_NP /* macOS */

struct gc_stack gc_thread_stack(void) {
    const gc_word *base = pthread_get_stackaddr_np(pthread_self());
    size_t bytes = pthread_get_stacksize_np(pthread_self());
    return (struct gc_stack){base - bytes / sizeof(gc_word), base};
}

#else /* Linux */

#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* For the main thread, glibc needs /proc. But the kernel leaves some random bytes on that thread's
 * stack, above its first frame, and says where. */
static struct gc_stack main_stack(void) {
    enum { MOST_BYTES = 1 << 30 }; /* nothing else is mapped so near a stack with no limit */
    struct rlimit limit;
    if (syscall(SYS_gettid) != getpid() || getrlimit(RLIMIT_STACK, &limit) != 0) {
        return (struct gc_stack){0};
    }
    const gc_word *base = gc_words(gc_address(getauxval(AT_RANDOM)));
    size_t bytes = limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : MOST_BYTES;
    return (struct gc_stack){base - bytes / sizeof(gc_word), base};
}

struct gc_stack gc_thread_stack(void) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return main_stack();
    }
    void *lowest = NULL;
    size_t bytes = 0;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    return (struct gc_stack){lowest, (const gc_word *)lowest + bytes / sizeof(gc_word)};
}

#endif

#if __has_include(<execinfo.h>)
#include <execinfo.h>
#else
#define backtrace(frames, most) ((void)(frames), (void)(most), 0)
#endif

size_t gc_backtrace(void **frames, int most) {
    return (size_t)backtrace(frames, most);
}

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
