/* Putting a finding of the verifier into words. Nothing here allocates, so that it also works after
 * a crash. */
#ifndef USCHEME_VERIFY_REPORT_H
#define USCHEME_VERIFY_REPORT_H

#include "verify/verifier.h"

struct gc_finding {
    const char *title;
    const struct gc_slot *slot; /* where the path from a root ends; may be NULL */
    const char *mistake;
};

/* Prints the finding, with what was found as the format says, and exits with status 1. */
_Noreturn void gc_fail(struct gc_verifier *verifier, struct gc_finding finding, const char *format,
                       ...) __attribute__((format(printf, 3, 4)));

/* One item of a finding, with its text wrapped. */
void gc_print_labelled(FILE *file, const char *label, const char *text);

/* A phrase, returned by value so that several can stand in one message. */
struct gc_phrase {
    char text[400];
};

struct gc_phrase gc_phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* "@12", for the cell that has twelve cells of the heap below it. */
struct gc_phrase gc_name_address(const struct gc_verifier *verifier, const void *address);
/* A value as the program shows it, a reference as an address, and others by their tag. */
struct gc_phrase gc_name_word(const struct gc_verifier *verifier, gc_word word);
/* "the pair at @3", by its address in the snapshot. */
struct gc_phrase gc_name_object(const struct gc_verifier *verifier, size_t object);
/* "car", "cdr" or "word 3"; for a root, its name or its kind. */
struct gc_phrase gc_name_slot(const struct gc_snapshot *snapshot, struct gc_slot slot);
const char *gc_name_root_kind(const struct gc_snapshot_root *root);
bool gc_snapshot_is_pair(const struct gc_snapshot *snapshot, size_t object);

/* Draws a small heap, as it was and as it is. */
void gc_draw_heap(const struct gc_verifier *verifier);

#endif
