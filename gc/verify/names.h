/* Names for the slots of a snapshot, and for the paths that lead to them. */
#ifndef USCHEME_VERIFY_NAMES_H
#define USCHEME_VERIFY_NAMES_H

#include "verify/snapshot.h"
#include "verify/wording.h"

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
