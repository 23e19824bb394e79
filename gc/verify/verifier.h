/* The verifier's state, and what its parts offer each other.
 *
 * The verifier trusts nothing in the heap. It learns where objects are from the runs that the
 * program fills, follows a reference only to an object that it knows, and reads an address only
 * once the collector has shown it to be part of the heap.
 */
#ifndef USCHEME_VERIFY_VERIFIER_H
#define USCHEME_VERIFY_VERIFIER_H

#include "base/array.h"
#include "host/profile.h"
#include "verify/observer.h"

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
    const char *hook;         /* the collector's function that is running, if any */
    volatile bool is_probing; /* touching memory that the collector says is in the heap */
    bool has_forbidden_cells, has_bait;
    bool is_full; /* the argument and the result of the last `collect` */
    struct gc_report report;
    uint64_t collections;
    bool is_between_steps;
    size_t last_live;         /* as the collection before reported it */
    size_t steps_in_a_row;    /* with no allocation between them */
    size_t unchecked_work;    /* done by steps since one was last checked */
    size_t size_wanted, size; /* the argument and the result of the last `resize` */
    uintptr_t stack_at_hook;  /* to recognise an overflow of the C stack */
    bool is_interrupted;      /* by a crash, or as it hung */
    const void *trampoline;   /* to which the crash's handler would return */
};

static inline bool gc_may_keep_dead(const struct gc_verifier *verifier) {
    return gc_may_keep_garbage(verifier->profile, verifier->report.kind, verifier->is_full);
}

/* guard.c */

/* While this is set, a crash on this thread is a finding about its collector. */
extern _Thread_local struct gc_verifier *gc_watched;
extern _Thread_local sigjmp_buf *volatile gc_after_peek;
/* Copies a cell, or returns false if it cannot be read. */
bool gc_peek(const volatile gc_cell *cell, volatile gc_cell *copy);
/* An empty finding, for a caller that is about to end the process. */
struct gc_finding *gc_last_finding(void);
_Noreturn void gc_verify_out_of_memory(void);

static inline void gc_require_memory(bool has_it) {
    if (!has_it) {
        gc_verify_out_of_memory();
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
/* What the contract needs of the textbook's copier, which breaks it as it stands. */
#define GC_ADVICE_ON_GROWTH                                                                        \
    "To grow without copying again, reserve each space at its greatest size in create, with "      \
    "gc_space_create or mmap, and have resize move only its end (gc_space_resize). Or add a new "  \
    "chunk to allocate from, and let the next collection copy into a larger to-space."

/* The collector's functions that are running. A signal's handler returns to `trampoline`. */
struct gc_phrase gc_name_place(const struct gc_collector *collector, const void *trampoline);
/* "@12", for the cell that has twelve cells of the heap below it. */
struct gc_phrase gc_name_address(const struct gc_verifier *verifier, const void *address);
/* A value as the program shows it, a reference as an address, and others by their tag. */
struct gc_phrase gc_name_word(const struct gc_verifier *verifier, gc_word word);
/* "the pair at @3", by its address in the snapshot. */
struct gc_phrase gc_name_object(const struct gc_verifier *verifier, size_t object);

void gc_draw_snapshot(const struct gc_verifier *verifier, struct gc_finding *finding,
                      const char *heading);
/* Draws a small heap, as it was and as it is. */
void gc_draw_heap(const struct gc_verifier *verifier, struct gc_finding *finding);

/* layout.c */

void gc_layout_copy(struct gc_layout *copy, const struct gc_layout *layout);
/* True if every cell is in the heap; and if every cell is in a region that is not free. */
bool gc_layout_covers(const struct gc_layout *layout, const gc_cell *start, size_t cells);
bool gc_layout_keeps(const struct gc_layout *layout, const gc_cell *start, size_t cells);
size_t gc_layout_cells(const struct gc_layout *layout);
size_t gc_layout_kept_cells(const struct gc_layout *layout);

/* known.c */

void gc_known_sort(struct gc_known_objects *known);
void gc_note_filled_run(struct gc_verifier *verifier, struct gc_run used);
/* A run that overlaps this one and was filled since the last pause, or NULL. */
const struct gc_run *gc_find_filled_run(const struct gc_verifier *verifier, struct gc_run run);
/* Makes `kept` from the snapshot: the reachable objects and, with `all`, the dead ones too. */
void gc_note_survivors(struct gc_verifier *verifier, bool all);
/* Adds a dead object of the snapshot that the collection kept, at this address, to the next. */
void gc_note_kept_garbage(struct gc_verifier *verifier, size_t object, gc_cell *address);
void gc_known_free(struct gc_verifier *verifier);

/* snapshot.c */

/* The first word at `address` that the object cannot have become, or GC_NONE. */
size_t gc_first_difference(const struct gc_snapshot *snapshot, size_t object,
                           const gc_cell *address);
gc_word gc_slot_now(const struct gc_snapshot *snapshot, struct gc_slot slot);
bool gc_is_kept_at(const struct gc_verifier *verifier, size_t object, const gc_cell *address);
void gc_snapshot_free(struct gc_snapshot *snapshot);

/* regions.c, trace.c, runs.c, same_graph.c */

void gc_layout_read(struct gc_verifier *verifier);
void gc_snapshot_take(struct gc_verifier *verifier);
/* The first object in the run that is certainly kept, or NULL. */
const struct gc_known_object *gc_first_kept_in(const struct gc_known_objects *kept,
                                               struct gc_run run);
void gc_check_run(struct gc_verifier *verifier, struct gc_run run, size_t cells);
/* Finds every reachable object again, and fills in its new address. */
void gc_compare_graphs(struct gc_verifier *verifier);

/* diagnose.c, skipped.c */

/* The slot no longer leads to its object. */
_Noreturn void gc_diagnose_slot(struct gc_verifier *verifier, struct gc_slot slot);
/* Why its object was not kept; or, if that has slid, why the slot was not updated. */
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
void gc_check_nothing_moved(struct gc_verifier *verifier);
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
/* These tell Valgrind and AddressSanitizer which cells nobody may touch. */
void gc_forbid_free_cells(struct gc_verifier *verifier);
void gc_allow_free_cells(struct gc_verifier *verifier);
void gc_allow_run(struct gc_run run);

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
/* Sets gc_watched, and readies the thread for a crash. */
void gc_watch(struct gc_verifier *verifier);

#endif
