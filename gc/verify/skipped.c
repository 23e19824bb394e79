/* A collection passed over a slot: works out why, from the slots that it did not pass over. */
#include "verify/verifier.h"

enum { MANY_OBJECTS = 200 };

/* What the collection did with a group of slots. Only some of them can show that. */
struct tally {
    size_t followed, missed, astray;
};

struct inquiry {
    const struct gc_verifier *verifier;
    const struct gc_snapshot *snapshot;
    size_t target;       /* of the slot in question */
    bool is_about_moves; /* that object was kept, but has slid away from the slot */
};

/* An object is kept if any slot leads to it, so only the first to reach it gets the credit.
 * Whatever lay above an object that slid has slid too. */
static void tally_slot(const struct inquiry *in, struct gc_slot slot, struct tally *tally) {
    struct gc_snapshot_word was = gc_snapshot_word_at(in->snapshot, slot);
    if (was.target == GC_NONE) {
        return;
    }
    struct gc_slot first = in->snapshot->objects[was.target].reached_by;
    gc_word now = gc_slot_now(in->snapshot, slot);
    bool is_kept = gc_is_kept_at(in->verifier, was.target, gc_address(now));
    if (in->is_about_moves) {
        tally->followed += now != was.value && is_kept;
        tally->astray += now != was.value && !is_kept;
        tally->missed += now == was.value && was.target >= in->target;
    } else if (first.object == slot.object && first.index == slot.index) {
        *(is_kept ? &tally->followed : &tally->missed) += 1;
    }
}

static struct tally tally_object(const struct inquiry *in, size_t index) {
    const struct gc_snapshot_object *object = &in->snapshot->objects[index];
    struct tally tally = {0};
    for (size_t i = 0; object->new_address != NULL && i < 2 * object->cells; i++) {
        tally_slot(in, (struct gc_slot){index, i}, &tally);
    }
    return tally;
}

/* True if the collection followed this same word in an object like the holder. */
static bool is_followed_elsewhere(const struct inquiry *in, struct gc_slot slot) {
    struct tally tally = {0};
    for (size_t i = 0; i < in->snapshot->object_count; i++) {
        const struct gc_snapshot_object *object = &in->snapshot->objects[i];
        if (object->new_address != NULL &&
            object->cells == in->snapshot->objects[slot.object].cells) {
            tally_slot(in, (struct gc_slot){i, slot.index}, &tally);
        }
    }
    return tally.followed > 0;
}

static struct gc_phrase skipped_word(const struct inquiry *in, struct gc_slot slot) {
    const char *verb = in->verifier->copies ? "forwarded" : "traced";
    verb = in->is_about_moves ? "updated" : verb;
    if (gc_snapshot_is_pair(in->snapshot, slot.object)) {
        return gc_phrase("The %s of a pair is not %s, though its other word is. A pair has no "
                         "header, and both of its words may be references: the loop must cover all "
                         "2 * gc_cells_in(object) words, from word 0 on.",
                         gc_name_slot(in->snapshot, slot).text, verb);
    }
    return gc_phrase("Only some words of a large object are %s. A cell has two words, and the loop "
                     "must cover all 2 * gc_cells_in(object) of them, from the first to the last.",
                     verb);
}

static struct gc_phrase skipped_object(const struct inquiry *in, bool is_one_of_few) {
    if (in->is_about_moves) {
        return gc_phrase(
            "No word of the object that holds this one was updated. Update every word of every "
            "live object, either before it moves, or at its new address afterwards.");
    }
    bool copies = in->verifier->copies;
    return gc_phrase(
        "The object that holds this word was %s, but never scanned%s. %s",
        copies ? "copied" : "marked",
        is_one_of_few ? ", though others were: the scan stops too early, or skips some" : "",
        copies ? "The scan must start at the first copy, after the roots are forwarded, and go on "
                 "until it catches up with the free pointer, which each new copy moves on."
               : "Each newly marked object must go on the mark stack, and the scan must pop and "
                 "scan until the stack is empty.");
}

static struct gc_phrase skipped_field(const struct inquiry *in, struct gc_slot slot) {
    const struct gc_verifier *verifier = in->verifier;
    const struct gc_snapshot_object *holder = &in->snapshot->objects[slot.object];
    struct tally own = tally_object(in, slot.object);
    if (verifier->report.kind == GC_MINOR && holder->has_survived) {
        return gc_phrase(
            "A minor collection missed a pointer from an old object. The write barrier must "
            "remember the slot, and the collection must treat it as a root.");
    }
    if (own.astray > 0) {
        return gc_phrase("Another word of this object has a wrong new address, so this one may "
                         "have been updated twice. Update each slot exactly once.");
    }
    if (own.followed > 0) {
        return skipped_word(in, slot);
    }
    if (in->is_about_moves && holder->new_address == holder->address) {
        return gc_phrase("The object that holds this word did not move, and was not updated. One "
                         "that stays in place may still refer to one that moves.");
    }
    if (!in->is_about_moves && !verifier->copies && holder->has_survived &&
        !in->snapshot->objects[in->target].has_survived) {
        return gc_phrase("%s", gc_stale_marks(verifier));
    }
    bool is_one_of_few = is_followed_elsewhere(in, slot);
    if (own.missed > 1 || is_one_of_few) {
        return skipped_object(in, is_one_of_few);
    }
    return gc_phrase("Either the object that holds this word was never %s, or the loop over its 2 "
                     "* gc_cells_in(object) words passes over this one.",
                     in->is_about_moves ? "updated" : "scanned");
}

static struct gc_phrase skipped_root(const struct inquiry *in, size_t index) {
    const struct gc_snapshot_root *root = &in->snapshot->roots[index];
    const struct gc_snapshot_object *object = &in->snapshot->objects[in->target];
    struct tally alike = {0};
    struct tally others = {0};
    for (size_t i = 0; i < in->snapshot->root_count; i++) {
        bool is_alike = in->snapshot->roots[i].kind == root->kind;
        tally_slot(in, (struct gc_slot){GC_NONE, i}, is_alike ? &alike : &others);
    }
    if (root->is_ambiguous) {
        return gc_phrase(
            gc_address(root->value) != object->address
                ? "An interior pointer was missed. A stack word that points anywhere inside an "
                  "object, whatever its tag, keeps all of it: find the object's start from there."
                : "A word on the program's stack was missed. Every word of gc_program_stack may be "
                  "a pointer, whatever its tag.");
    }
    if (!in->verifier->host->roots_are_fresh) {
        return gc_phrase("collect never calls gc_visit_roots, so it finds no object.");
    }
    if (root->kind == GC_ROOT_STACK && in->verifier->host->stack_roots == 0) {
        return gc_phrase("Stack roots are skipped. A major collection must ask gc_visit_roots for "
                         "GC_ALL_FRAMES, and a minor one for at least GC_CHANGED_FRAMES.");
    }
    if (alike.followed > 0 && !gc_snapshot_is_pair(in->snapshot, in->target)) {
        return gc_phrase("Pairs are followed, but references to objects with a header are passed "
                         "over. Test gc_is_reference, and not one tag.");
    }
    if (alike.followed == 0 && others.followed > 1) {
        return gc_phrase("Roots of kind %s are skipped, though others are not. The visitor that is "
                         "passed to gc_visit_roots must treat every kind alike.",
                         gc_name_root_kind(root));
    }
    if (in->is_about_moves) {
        return gc_phrase("A root was not updated. Once the new addresses are known, each root that "
                         "holds a reference must have the new one stored through its slot.");
    }
    if (object->has_survived) {
        return gc_phrase("This object got through an earlier collection, which left stale state "
                         "behind: a mark, a count, or a pointer that is not reset.");
    }
    bool marks = in->verifier->profile.slides || in->verifier->profile.sweeps;
    const char *verb = in->verifier->copies ? "copied" : marks ? "marked" : "copied or marked";
    const char *rest = in->verifier->profile.slides
                           ? ", or the pass that gives new addresses passes over it: that must "
                             "visit each object, and advance by the size of each survivor"
                           : "";
    return gc_phrase("The object that a root refers to was never %s%s.%s", verb, rest,
                     alike.followed + others.followed > 0
                         ? " Those of other roots were kept, so a loop skips some, or stops early."
                         : "");
}

struct gc_phrase gc_why_skipped(const struct gc_verifier *verifier, struct gc_slot slot,
                                bool is_about_moves) {
    const struct gc_snapshot *snapshot = &verifier->before;
    struct inquiry in = {verifier, snapshot, gc_snapshot_word_at(snapshot, slot).target,
                         is_about_moves};
    if (verifier->is_between_steps && !verifier->is_full) {
        return gc_phrase("The write barrier is missing or misses a case, or new objects are not "
                         "protected: the program hid this object from the marker between steps.");
    }
    if (!is_about_moves && gc_marks_too_much(verifier) != NULL) {
        return gc_phrase("%s", gc_marks_too_much(verifier));
    }
    struct gc_phrase why =
        slot.object == GC_NONE ? skipped_root(&in, slot.index) : skipped_field(&in, slot);
    return gc_phrase("%s%s", why.text,
                     snapshot->reached_count <= MANY_OBJECTS
                         ? ""
                         : " Or, if small heaps work, a stack, queue or table overflows or does "
                           "not grow with the heap.");
}

/* Mistakes that several findings may show */

const char *gc_flip_mistake(const struct gc_verifier *verifier) {
    bool is_collecting = verifier->phase == GC_IN_PAUSE || verifier->phase == GC_AFTER_PAUSE;
    return verifier->copies && is_collecting && verifier->before.reached_count == 0
               ? "There was nothing to copy, so look at how collect begins and ends. First the "
                 "free pointer and the scan must be set to the start of to-space, and last the two "
                 "spaces must be flipped, each taking the other's place."
               : NULL;
}

const char *gc_stale_marks(const struct gc_verifier *verifier) {
#define STALE_MARKS                                                                                \
    "Marks are not cleared. Objects that an earlier collection marked are still marked, so they "  \
    "are neither traced nor counted again, and they never die. Clear all marks before marking."
    return verifier->profile.moves ? STALE_MARKS
                                   : STALE_MARKS
               " If the sweep clears them, collect must first finish the sweep; and after marking "
               "it must restart the sweep, with its cursor at the start.";
}

static bool is_live(const struct gc_snapshot *snapshot, const gc_cell *cell) {
    size_t object = gc_snapshot_find(snapshot, cell);
    return object != GC_NONE && snapshot->objects[object].is_reachable;
}

/* Every stretch of cells in use must end one cell after a live object. */
const char *gc_marks_too_much(const struct gc_verifier *verifier) {
    const char *mistake = NULL;
    for (size_t i = 0; i < verifier->layout.count && !verifier->profile.moves; i++) {
        const struct gc_region *region = &verifier->layout.regions[i];
        if (region->is_free) {
            continue;
        }
        if (is_live(&verifier->before, region->run.end - 1) ||
            !is_live(&verifier->before, region->run.end - 2)) {
            return NULL;
        }
        mistake = "One cell too many is marked, past the end of each object. A neighbour that "
                  "starts there then seems to be marked already, and is neither counted nor "
                  "scanned. Mark exactly gc_cells_in(object) cells.";
    }
    return mistake;
}
