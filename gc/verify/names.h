/* Names for the slots of a snapshot, and for the paths that lead to them. */
#ifndef USCHEME_VERIFY_NAMES_H
#define USCHEME_VERIFY_NAMES_H

#include "verify/finding.h"
#include "verify/snapshot.h"

/* Cells are numbered through the layouts before and after a pause together, so that one address has
 * one name, such as @12. Set `a` and `b`, and leave the rest zero. */
struct gc_numbering {
    const struct gc_layout *a, *b;
    size_t in_a, in_b; /* the regions that are counted whole */
    size_t cells_below;
    uintptr_t covered_to; /* the end of the last cell counted */
};

/* Goes on from the last call, so the cells must come in address order. */
size_t gc_number_cell(struct gc_numbering *numbering, const void *cell);

/* "car", "cdr", the program's name for the word, or "word 3"; for a root, its name or its kind. */
struct gc_phrase gc_name_slot(const struct gc_snapshot *snapshot, struct gc_slot slot);
const char *gc_name_root_kind(const struct gc_snapshot_root *root);
/* The path to a root, or to a word of a reachable object. Its length does not affect the cost. */
struct gc_phrase gc_spell_path(const struct gc_snapshot *snapshot, struct gc_slot end,
                               size_t most_spelled);

/* The same, with every repeated step folded. */
static inline struct gc_phrase gc_name_path(const struct gc_snapshot *snapshot,
                                            struct gc_slot end) {
    return gc_spell_path(snapshot, end, 1);
}

#endif
