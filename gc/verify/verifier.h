/* The verifier's state, and what its parts offer each other.
 *
 * The verifier trusts nothing in the heap. It learns where objects are from the runs that the
 * program fills, follows a reference only to an object that it knows, and reads an address only
 * once the collector has shown it to be part of the heap.
 */
#ifndef USCHEME_VERIFY_VERIFIER_H
#define USCHEME_VERIFY_VERIFIER_H

#include "base/array.h"
#include "host/host.h"
#include "host/profile.h"
#include "verify/finding.h"

#include <setjmp.h>
#include <signal.h>

/* Fills dead cells. Its tag is that of no value, header or forwarding word. */
#define GC_POISON UINT64_C(0xdeadbeefdeadbeef)
/* Fills the free cell that a copier's scan would come to next. It looks like a reference into the
 * first page of memory, so a scan that goes too far crashes there. */
#define GC_BAIT UINT64_C(0xde1)

static inline bool gc_is_poison(gc_word word) {
    return word == GC_POISON || word == GC_BAIT;
}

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
    size_t cells, kept_cells; /* in all regions, and in those that are not free */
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
    size_t target; /* the object that it refers to, or GC_NONE */
};

/* The heap just before a pause: every object that survived the last collection or was allocated
 * since, reachable or not, with a copy of its words. Once the pause has been checked, each
 * reachable object also has its new address. */
struct gc_snapshot {
    const struct gc_describer *describer;
    void *context; /* the program's */
    struct gc_layout layout;
    struct gc_snapshot_object *objects; /* in address order */
    size_t object_count, object_capacity;
    gc_word *words;
    size_t *targets; /* for each word of a reachable object, as in gc_snapshot_word */
    size_t word_capacity, target_capacity;
    struct gc_snapshot_root *roots;
    size_t root_count, root_capacity;
    size_t *reached; /* the reachable objects, breadth first from the exact roots, then the rest */
    size_t reached_count, reached_capacity;
    size_t cells, reachable_cells;
    size_t old_cells, old_reachable_cells; /* those of objects that have survived */
    size_t cells_referred_to;              /* an object counts at each reference to it */
    bool is_traced;
};

struct gc_known_object {
    gc_cell *address;
    size_t cells;
    size_t origin; /* its index in the last snapshot; GC_NONE if it is newer */
    bool has_survived, is_doubtful;
};

struct gc_known_objects {
    struct gc_known_object *items;
    size_t count, capacity;
};

/* How the recorder watches. The callbacks are all set or all NULL. */
struct gc_observer {
    void *context;
    /* The program has filled a run. */
    void (*filled)(void *context, struct gc_run used);
    /* The collector is about to run a pause. */
    void (*before_pause)(void *context);
    /* The pause, which may be a step, has passed its checks. Dead cells are not yet poisoned. */
    void (*after_pause)(void *context);
    /* The process is about to end. `slot` is where the finding's path ends, or NULL. */
    void (*failed)(void *context, const struct gc_finding *finding, const struct gc_slot *slot);
    /* The heap is about to be destroyed. */
    void (*ended)(void *context);
};

enum gc_phase { GC_BETWEEN_PAUSES, GC_IN_PAUSE, GC_AFTER_PAUSE, GC_IN_RESIZE, GC_AFTER_RESIZE };

struct gc_verifier {
    struct gc_collector wrapper;   /* what the heap sees */
    struct gc_collector collector; /* the one under test */
    void *state;
    struct gc_profile profile; /* `moves` is also set once an object has been seen to move */
    bool copies; /* by its profile, or it has been seen to move an object into free space */
    struct gc_host *host;
    struct gc_observer observer;

    struct gc_known_objects kept;  /* by the last pause, in address order */
    struct gc_known_objects fresh; /* allocated since, and garbage that the recorder saw kept */
    void *filled_runs;             /* the runs that hold `fresh`, as a tsearch tree */
    struct gc_layout layout;       /* the newest one */
    struct gc_snapshot before;
    bool has_snapshot; /* false once the program has run, and `before` is out of date */

    enum gc_phase phase;
    const char *hook; /* the collector's function that is running, if any */
    bool is_full;     /* the argument and the result of the last `collect` */
    struct gc_report report;
    uint64_t collections;
    bool is_between_steps;
    bool has_bait;
    size_t last_live;         /* as the collection before reported it */
    size_t steps_in_a_row;    /* with no allocation between them */
    size_t unchecked_work;    /* done by steps since one was last checked */
    size_t size_wanted, size; /* the argument and the result of the last `resize` */
    uintptr_t stack_at_hook;  /* to recognise an overflow of the C stack */
    const void *trampoline;   /* to which a crash's handler would return */
};

/* True if this collection's live count may include dead objects. */
static inline bool gc_may_keep_dead(const struct gc_verifier *verifier) {
    return verifier->profile.is_conservative ||
           gc_defers_garbage(verifier->profile, verifier->report.kind, verifier->is_full);
}

/* verify.c */

struct gc_instance {
    const struct gc_collector *collector;
    void *state;
};

/* Replaces a new instance, of size 0, with one that wraps and owns it. False means that memory ran
 * out, and leaves the instance as it was. */
bool gc_add_verifier(struct gc_instance *instance, struct gc_host *host);

/* guard.c */

/* While this is set, a crash on this thread is a finding about its collector. */
extern _Thread_local struct gc_verifier *gc_watched;
extern _Thread_local sigjmp_buf *volatile gc_after_peek;
/* Copies a cell, or returns false if it cannot be read. */
bool gc_peek(const volatile gc_cell *cell, volatile gc_cell *copy);
/* An empty finding, for a caller that is about to end the process. */
struct gc_finding *gc_last_finding(void);
/* For a finding that has no verifier to give it evidence. */
_Noreturn void gc_fail_plainly(enum gc_finding_kind kind, const char *title, const char *found,
                               const char *place);

/* Going on without it would pass a heap that was never checked. */
static inline void gc_require_memory(bool has_it) {
    if (!has_it) {
        gc_fail_plainly(GC_TROUBLE, "out of memory for the verifier's copy of the heap", "", "");
    }
}

#define gc_reserve(items, capacity, count)                                                         \
    gc_require_memory(array_grow(&(items), &(capacity), count, sizeof(__typeof__(*(items)))))

/* fail.c, names.c, draw.c */

/* Delivers a finding, and exits with status 1. `slot`, where a path from a root ends, and `mistake`
 * may be NULL. `found` is a format. */
_Noreturn void gc_fail(struct gc_verifier *verifier, const struct gc_slot *slot,
                       enum gc_finding_kind kind, const char *title, const char *mistake,
                       const char *found, ...) __attribute__((format(printf, 6, 7)));

/* The collector's functions that are running. A signal's handler returns to `trampoline`. */
struct gc_phrase gc_name_place(const struct gc_collector *collector, const void *trampoline);
/* "@12", for the cell that has twelve cells of the heap below it. */
struct gc_phrase gc_name_address(const struct gc_verifier *verifier, const void *address);
/* A value as the program shows it, a reference as an address, and others by their tag. */
struct gc_phrase gc_name_word(const struct gc_verifier *verifier, gc_word word);
/* "the pair at @3", by its address in the snapshot. */
struct gc_phrase gc_name_object(const struct gc_verifier *verifier, size_t object);

/* "the pair at @3 is now at @1". */
struct gc_phrase gc_name_move(const struct gc_verifier *verifier, size_t object);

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
/* The path to a root, or to a word of a reachable object. Its length does not affect the cost.
 * A step that is repeated more than `most_spelled` times is folded. */
struct gc_phrase gc_spell_path(const struct gc_snapshot *snapshot, struct gc_slot end,
                               size_t most_spelled);

void gc_draw_snapshot(const struct gc_verifier *verifier, struct gc_finding *finding,
                      const char *heading);
/* Draws a small heap, as it was and as it is. */
void gc_draw_heap(const struct gc_verifier *verifier, struct gc_finding *finding);

/* known.c */

void gc_note_filled_run(struct gc_verifier *verifier, struct gc_run used);
/* A run that overlaps this one and was filled since the last pause, or NULL. */
const struct gc_run *gc_find_filled_run(const struct gc_verifier *verifier, struct gc_run run);
/* The first object in the run that is certainly kept, or NULL. */
const struct gc_known_object *gc_first_kept_in(const struct gc_known_objects *kept,
                                               struct gc_run run);
/* Makes `kept` from the snapshot: the reachable objects and, with `all`, the dead ones too. */
void gc_note_survivors(struct gc_verifier *verifier, bool all);
/* Adds a dead object of the snapshot that the collection kept, at this address, to the next. */
void gc_note_kept_garbage(struct gc_verifier *verifier, size_t object, gc_cell *address);
void gc_forget_filled_runs(struct gc_verifier *verifier);

/* snapshot.c */

/* These two take any items whose first member is the address at which they start. */
void gc_sort_by_address(void *items, size_t count, size_t size);
/* How many of the sorted items start at or below `address`. */
size_t gc_count_up_to(const void *items, size_t count, size_t size, const void *address);

/* The object that has a cell at `address`, or GC_NONE. */
size_t gc_snapshot_find(const struct gc_snapshot *snapshot, const void *address);

/* A gc_object_reader, whose `reader` is the snapshot. It knows dead objects too. */
const gc_word *gc_snapshot_read(const void *snapshot, gc_word reference);
/* What the slot held when the snapshot was taken. */
struct gc_snapshot_word gc_snapshot_word_at(const struct gc_snapshot *snapshot,
                                            struct gc_slot slot);
/* The object's words, as they were then. */
const gc_word *gc_snapshot_words(const struct gc_snapshot *snapshot, size_t object);
bool gc_snapshot_is_pair(const struct gc_snapshot *snapshot, size_t object);
gc_word gc_snapshot_reference(const struct gc_snapshot *snapshot, size_t object);

/* The region that has a cell at `address`, or NULL. */
const struct gc_region *gc_layout_find(const struct gc_layout *layout, const void *address);
/* True if every cell is in the heap; and if every cell is in a region that is not free. */
bool gc_layout_covers(const struct gc_layout *layout, const gc_cell *start, size_t cells);
bool gc_layout_keeps(const struct gc_layout *layout, const gc_cell *start, size_t cells);

/* The first word at `address` that the object cannot have become, or GC_NONE. */
size_t gc_first_difference(const struct gc_snapshot *snapshot, size_t object,
                           const gc_cell *address);
gc_word gc_slot_now(const struct gc_snapshot *snapshot, struct gc_slot slot);
bool gc_is_kept_at(const struct gc_verifier *verifier, size_t object, const gc_cell *address);

/* trace.c, runs.c */

void gc_layout_read(struct gc_verifier *verifier);
void gc_snapshot_take(struct gc_verifier *verifier);
void gc_check_run(struct gc_verifier *verifier, struct gc_run run, size_t cells);

/* diagnose.c, skipped.c */

/* Finds every reachable object again, and fills in its new address. */
void gc_compare_graphs(struct gc_verifier *verifier);
/* Why a slot's object was not kept; or, if that has slid, why the slot was not updated. */
struct gc_phrase gc_why_skipped(const struct gc_verifier *verifier, struct gc_slot slot,
                                bool is_about_moves);
const char *gc_stale_marks(const struct gc_verifier *verifier);
/* Each gives a mistake, if the evidence shows it; or NULL. */
const char *gc_flip_mistake(const struct gc_verifier *verifier);
const char *gc_marks_too_much(const struct gc_verifier *verifier);

/* promises.c, sliding.c, barriers.c */

void gc_check_kind(struct gc_verifier *verifier);
void gc_check_progress(struct gc_verifier *verifier);
void gc_check_counts(struct gc_verifier *verifier);
void gc_check_size(struct gc_verifier *verifier);
void gc_check_sliding(struct gc_verifier *verifier);
bool gc_must_leave_no_gaps(const struct gc_verifier *verifier);
/* Where an object must then be; and why it might have been given another address. */
const gc_cell *gc_slid_address(const struct gc_verifier *verifier, size_t index);
const char *gc_sliding_mistake(const struct gc_verifier *verifier, size_t index,
                               const gc_cell *address);
void gc_check_remembered(struct gc_verifier *verifier);
void gc_check_colours(struct gc_verifier *verifier);

/* poison.c */

void gc_lay_bait(struct gc_verifier *verifier);
void gc_poison_dead_cells(struct gc_verifier *verifier);
/* These tell Valgrind and AddressSanitizer which cells may be touched. */
void gc_allow_free_cells(const struct gc_verifier *verifier, bool is_allowed);
void gc_allow_run(struct gc_run run, bool is_allowed);

/* crash.c, signals.c */

/* As opposed to the same signal from kill or raise. */
static inline bool gc_is_bad_access(int signal, const siginfo_t *info) {
    return (signal == SIGSEGV || signal == SIGBUS) && info->si_code > 0 && info->si_code != SI_USER;
}

_Noreturn void gc_diagnose_crash(struct gc_verifier *verifier, int signal, const siginfo_t *info);
_Noreturn void gc_fail_unmapped(struct gc_verifier *verifier, const gc_cell *address);
_Noreturn void gc_diagnose_hang(struct gc_verifier *verifier);
void gc_catch_crashes(void);
void gc_stop_catching_crashes(void);
/* Readies the thread for a crash, unless it is ready. */
void gc_add_signal_stack(void);

#endif
