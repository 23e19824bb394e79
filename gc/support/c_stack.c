/* The raw words of the calling thread's C stack and registers. */
#include "c_stack.h"

#include "system.h"

#include <errno.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#endif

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
    static _Thread_local struct gc_stack known; /* asking is slow, so it is done only when deeper */
    const gc_word *frame = __builtin_frame_address(0);
    if (frame < known.start || frame >= known.end) {
        struct gc_stack stack = gc_thread_stack();
        if (frame < stack.start || frame >= stack.end) {
            errno = stack.end != NULL ? ERANGE : ENOMEM;
            return false;
        }
        known = (struct gc_stack){frame, stack.end};
    }
    __builtin_unwind_init(); /* saves in this frame every register that a caller may be using */
    visit_callers(known.end, visitor, visit);
    return true;
}
