/* Putting a finding of the verifier into words. Nothing here allocates, so that it also works after
 * a crash. */
#ifndef USCHEME_VERIFY_REPORT_H
#define USCHEME_VERIFY_REPORT_H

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

/* "@12", for the cell that has twelve cells of the heap below it. */
struct gc_phrase gc_name_address(const struct gc_verifier *verifier, const void *address);
/* A value as the program shows it, a reference as an address, and others by their tag. */
struct gc_phrase gc_name_word(const struct gc_verifier *verifier, gc_word word);
/* "the pair at @3", by its address in the snapshot. */
struct gc_phrase gc_name_object(const struct gc_verifier *verifier, size_t object);

/* Draws a small heap, as it was and as it is. */
void gc_draw_heap(const struct gc_verifier *verifier);

#endif
