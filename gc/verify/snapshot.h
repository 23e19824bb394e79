/* The verifier's picture of a heap, taken just before a pause.
 *
 * It holds every object that survived the last collection or was allocated since, reachable or not,
 * with a copy of its words. Once the pause has been checked, each reachable object also has its new
 * address. Its words are then known to be the same, but for the addresses in references.
 */
#ifndef USCHEME_VERIFY_SNAPSHOT_H
#define USCHEME_VERIFY_SNAPSHOT_H

#include "verify/finding.h"

/* In place of an index: there is no such thing. */
#define GC_NONE SIZE_MAX

struct gc_region {
    struct gc_run run;
    bool is_free;
    const char *space;
};

/* What visit_regions showed, in address order. */
struct gc_layout {
    struct gc_region *regions;
    size_t count, capacity;
};

/* A place that holds a word: a word of an object or, if `object` is GC_NONE, a root. */
struct gc_slot {
    size_t object, index;
};

struct gc_snapshot_object {
    gc_cell *address;
    size_t cells;
    size_t first_word; /* where its words start in the snapshot's `words` and `targets` */
    bool is_reachable;
    bool has_survived;         /* it was there before an earlier collection */
    bool is_doubtful;          /* it was dead then, but the collector kept its cells */
    struct gc_slot reached_by; /* the last step of a shortest path from a root */
    size_t root, depth;        /* where that path starts, and its steps from there */
    size_t stretch_start;      /* the object from which its steps have all been like the last */
    gc_cell *new_address;      /* NULL for an unreachable object */
};

/* Only roots that hold a reference are recorded. */
struct gc_snapshot_root {
    enum gc_root_kind kind;
    const char *name; /* may be NULL */
    const gc_word *slot;
    gc_word value;
    size_t target;
    bool is_ambiguous; /* a raw stack word, which may point anywhere inside its target */
};

struct gc_snapshot_word {
    gc_word value;
    size_t target; /* the object that it refers to; GC_NONE in an unreachable object */
};

struct gc_snapshot {
    const struct gc_describer *describer;
    void *context; /* the program's */
    struct gc_layout layout;
    struct gc_snapshot_object *objects; /* in address order */
    size_t object_count, object_capacity;
    gc_word *words;
    size_t *targets; /* as in gc_snapshot_word */
    size_t word_capacity, target_capacity;
    struct gc_snapshot_root *roots;
    size_t root_count, root_capacity;
    size_t *reached; /* the reachable objects, breadth first from the exact roots, then the rest */
    size_t reached_count, reached_capacity;
    size_t reachable_cells;
    bool is_traced;
};

/* The object that has a cell at `address`, or GC_NONE. */
size_t gc_snapshot_find(const struct gc_snapshot *snapshot, const void *address);

/* A gc_object_reader, whose `reader` is the snapshot. It knows dead objects too. */
const gc_word *gc_snapshot_read(const void *snapshot, gc_word reference);
/* What the slot held when the snapshot was taken. */
struct gc_snapshot_word gc_snapshot_word_at(const struct gc_snapshot *snapshot,
                                            struct gc_slot slot);
bool gc_snapshot_is_pair(const struct gc_snapshot *snapshot, size_t object);

/* The region that has a cell at `address`, or NULL. */
const struct gc_region *gc_layout_find(const struct gc_layout *layout, const void *address);

/* Names for the slots of a snapshot, and for the paths that lead to them */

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
