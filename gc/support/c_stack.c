/* The raw words of the calling thread's C stack and registers. */
#include "../collector.h"

#include <pthread.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#endif

/* The stack grows down from here; NULL if the system will not say. Asking is slow, so each thread
 * asks once. */
static const gc_word *stack_base(void) {
    static _Thread_local const gc_word *base;
    pthread_attr_t attributes;
    if (base == NULL && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *lowest = NULL;
        size_t bytes = 0;
        if (pthread_attr_getstack(&attributes, &lowest, &bytes) == 0) {
            base = (const gc_word *)lowest + bytes / sizeof(gc_word);
        }
        pthread_attr_destroy(&attributes);
    }
    return base;
}

/* A stack has padding and unset variables in it, which the memory checkers must let us read. */
__attribute__((noinline, no_sanitize_address)) static void
visit_callers(const gc_word *base, gc_word_visitor *visitor, void *visit) {
    for (const gc_word *slot = __builtin_frame_address(0); slot < base; slot++) {
        gc_word word = *slot;
        (void)VALGRIND_MAKE_MEM_DEFINED(&word, sizeof word);
        visitor(visit, word);
    }
}

bool gc_visit_c_stack(gc_word_visitor *visitor, void *visit) {
    const gc_word *base = stack_base();
    if (base == NULL) {
        return false;
    }
    __builtin_unwind_init(); /* saves in this frame every register that a caller may be using */
    visit_callers(base, visitor, visit);
    return true;
}
