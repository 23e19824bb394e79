/* Putting a finding of the verifier into words. Nothing here allocates, so that it also works after
 * a crash. */
#ifndef USCHEME_VERIFY_FAIL_H
#define USCHEME_VERIFY_FAIL_H

#include "verify/names.h"
#include "verify/verifier.h"

struct gc_finding {
    const char *title;
    const struct gc_slot *slot; /* where the path from a root ends; may be NULL */
    const char *mistake;        /* NULL if the evidence points to none */
};

/* Prints the finding, with what was found as the format says, and exits with status 1. */
_Noreturn void gc_fail(struct gc_verifier *verifier, struct gc_finding finding, const char *format,
                       ...) __attribute__((format(printf, 3, 4)));

/* What the contract needs of two designs from the textbook, which break it as they stand. */
#define GC_ADVICE_ON_MARKS                                                                         \
    "If only the sweep clears marks: a collection can start before the sweep has ended, so "       \
    "collect must first finish the sweep, or clear the marks that it has not reached. And "        \
    "after marking it must restart the sweep, with its cursor at the start."
#define GC_ADVICE_ON_GROWTH                                                                        \
    "To grow without copying again, reserve each space at its greatest size in create, with "      \
    "gc_space_create or mmap, and have resize move only its end (gc_space_resize). Or add a new "  \
    "chunk to allocate from, and let the next collection copy into a larger to-space."

/* "@12", for the cell that has twelve cells of the heap below it. */
struct gc_phrase gc_name_address(const struct gc_verifier *verifier, const void *address);
/* A value as the program shows it, a reference as an address, and others by their tag. */
struct gc_phrase gc_name_word(const struct gc_verifier *verifier, gc_word word);
/* "the pair at @3", by its address in the snapshot. */
struct gc_phrase gc_name_object(const struct gc_verifier *verifier, size_t object);

/* Draws a small heap, as it was and as it is. */
void gc_draw_heap(const struct gc_verifier *verifier);

#endif
