/* What a collector says about its own work must be true: the kind of pause, the live count, the
 * work and the size of the heap. */
#include "verify/verifier.h"

/* No collection needs to mark or copy a cell more often than this. */
enum { MOST_PASSES = 4 };

static _Noreturn void fail_count(struct gc_verifier *verifier, enum gc_finding_kind kind,
                                 const char *title, const char *mistake) {
    const struct gc_snapshot *snapshot = &verifier->before;
    gc_fail(verifier, NULL, kind, title, mistake,
            "the collector reports a live count of %zu; reachable cells: %zu, dead cells: %zu",
            verifier->report.live, snapshot->reachable_cells,
            snapshot->cells - snapshot->reachable_cells);
}

static _Noreturn void fail_too_few(struct gc_verifier *verifier) {
    static const char title[] = "the live count is too low";
    size_t old_live = verifier->before.old_reachable_cells;
    size_t new_live = verifier->before.reachable_cells - old_live;
    size_t live = verifier->report.live;
    const char *mistake = verifier->profile.moves
                              ? "The survivors are intact, so only the count is wrong: "
                                "report->live is the cells of all the objects that were kept."
                              : "The survivors are intact, so perhaps only the count is wrong: it "
                                "must add up the cells of all the objects that were kept. Or the "
                                "loop that counts never gets to some: they were marked but not "
                                "pushed, or popped, or their marks were not cleared first.";
    if (verifier->report.kind == GC_MINOR) {
        mistake = "After a minor collection, live data is the survivors plus the old generation.";
    } else if (verifier->is_between_steps && !verifier->is_full) {
        mistake = "Count all that the collection kept: what every step marked, and also what was "
                  "allocated during it.";
    } else if (gc_marks_too_much(verifier) != NULL) {
        fail_count(verifier, GC_BREACH, title, gc_marks_too_much(verifier));
    } else if (old_live > 0 && live <= new_live && !verifier->copies) {
        fail_count(verifier, GC_BREACH, title, gc_stale_marks(verifier));
    } else if (live == verifier->before.reached_count) {
        mistake = "It counts objects, not cells. An object counts as gc_cells_in(object).";
    }
    fail_count(verifier, GC_MISREPORT, title, mistake);
}

static const char floating[] =
    "A collector that may keep dead objects in an ordinary collection must declare "
    "GC_FLOATING_GARBAGE. A full one must judge every object afresh.";

static const char *hoarding_mistake(const struct gc_verifier *verifier) {
    if (verifier->is_between_steps) {
        return floating;
    }
    if (!verifier->host->roots_are_fresh) {
        return "collect keeps every object. It must start from gc_visit_roots, keep what the roots "
               "lead to, and let take_run hand out the other cells again.";
    }
    if (verifier->copies) {
        return "collect keeps every object. It must copy into the empty space, from its start, and "
               "then flip the spaces.";
    }
    return verifier->profile.slides
               ? "Every object was kept. Only a marked one may get a new address and advance the "
                 "compaction pointer, and allocation must resume where that pointer ends."
               : "collect keeps every object. It must start afresh, with no marks, a count of 0 "
                 "and the sweep's cursor at the start, and count only what the roots lead to.";
}

static const char *excess_mistake(const struct gc_verifier *verifier, size_t dead) {
    size_t live = verifier->report.live;
    size_t reachable = verifier->before.reachable_cells;
    if (live == verifier->before.cells_referred_to) {
        return "An object that is reached twice is counted twice. Count it, and scan it, only the "
               "first time: test whether it has been reached already.";
    }
    if (live == reachable + verifier->last_live) {
        return "The count is a running total: it still holds that of the collection before. Reset "
               "it to 0 at the start of each.";
    }
    if (live == 2 * reachable) {
        return "The count is in words, of which a cell has two; or each cell is counted twice.";
    }
    if (live == reachable + dead || live == 2 * reachable + dead) {
        return "The count includes the cells that were in use before the collection. It must start "
               "from 0, and take in only what the roots lead to.";
    }
    return verifier->profile.is_plain ? NULL : floating;
}

/* A copy that has itself been copied holds a forwarding word. */
static bool has_copied_a_copy(const struct gc_verifier *verifier) {
    for (size_t i = 0; i < verifier->layout.count && verifier->copies; i++) {
        const struct gc_region *region = &verifier->layout.regions[i];
        gc_cell cell;
        for (gc_cell *at = region->run.start; !region->is_free && at < region->run.end; at++) {
            if (gc_peek(at, &cell) && gc_is_forwarded(&cell)) {
                return true;
            }
        }
    }
    return false;
}

static _Noreturn void fail_too_many(struct gc_verifier *verifier) {
    const struct gc_snapshot *snapshot = &verifier->before;
    size_t excess = verifier->report.live - snapshot->reachable_cells;
    size_t dead = snapshot->cells - snapshot->reachable_cells;
    size_t old_dead = snapshot->old_cells - snapshot->old_reachable_cells;
    bool keeps_excess = verifier->layout.kept_cells >= verifier->report.live;
    const char *title = excess == dead ? "nothing was reclaimed" : "dead objects were kept";
    if (keeps_excess && has_copied_a_copy(verifier)) {
        fail_count(verifier, GC_GARBAGE_KEPT, "a copy was copied again",
                   "A slot was forwarded twice. The scan must visit each word once: after an "
                   "object, it advances by all gc_cells_in(object) cells that it has scanned.");
    }
    if (keeps_excess && excess == old_dead && !verifier->copies) {
        fail_count(verifier, GC_GARBAGE_KEPT, title, gc_stale_marks(verifier));
    }
    if (keeps_excess && excess == dead) {
        fail_count(verifier, GC_GARBAGE_KEPT, title, hoarding_mistake(verifier));
    }
    if (verifier->layout.kept_cells == verifier->report.live && excess < dead &&
        verifier->profile.is_plain) {
        fail_count(
            verifier, GC_GARBAGE_KEPT, title,
            "A word that belongs to no live object was followed. The loop over an object's words "
            "must stop before word 2 * gc_cells_in(object), which is its neighbour's.");
    }
    if (keeps_excess && verifier->profile.moves && verifier->profile.is_plain) {
        fail_count(verifier, GC_GARBAGE_KEPT, "the survivors take up too many cells",
                   "The free pointer must start at the bottom of the space, and advance by exactly "
                   "gc_cells_in(object) cells, not words, once for each survivor.");
    }
    fail_count(verifier, GC_MISREPORT, "the live count is too high",
               excess_mistake(verifier, dead));
}

static void check_work(struct gc_verifier *verifier) {
    if (verifier->profile.counts_references) {
        return;
    }
    size_t work = verifier->report.work;
    size_t reachable = verifier->before.reachable_cells;
    const char *mistake = NULL;
    if (work < reachable && !gc_may_keep_dead(verifier) && !verifier->is_between_steps) {
        bool misses_old = work == reachable - verifier->before.old_reachable_cells;
        mistake =
            misses_old
                ? "Only new objects were counted. If that is all that was traced, clear the old "
                  "survivors' marks. Otherwise set report->work to all the cells copied or marked."
                : "Set report->work to the cells copied or marked. It does not count objects or "
                  "references: an object counts as gc_cells_in(object).";
    } else if (work > MOST_PASSES * verifier->layout.cells) {
        mistake = "report->work is the cells copied or marked in this pause alone. Is a counter "
                  "not reset, or does it count bytes?";
    }
    if (mistake != NULL) {
        gc_fail(verifier, NULL, GC_MISREPORT, "the work is miscounted", mistake,
                "the collector reports work of %zu; reachable cells: %zu", work, reachable);
    }
}

void gc_check_counts(struct gc_verifier *verifier) {
    size_t reachable = verifier->before.reachable_cells;
    const struct gc_report *report = &verifier->report;
    if (report->live < reachable) {
        fail_too_few(verifier);
    }
    if (report->live > (gc_may_keep_dead(verifier) ? verifier->layout.kept_cells : reachable)) {
        fail_too_many(verifier);
    }
    /* A conservative collector's snapshot has every dead object that it might have kept. */
    if (verifier->profile.is_conservative && !verifier->profile.has_barrier &&
        report->live > verifier->before.cells) {
        fail_count(
            verifier, GC_GARBAGE_KEPT, "cells that hold no object were kept",
            "A word that points at a free cell was taken for a pointer, or an object was counted "
            "twice. Follow a word only if it points into an object that is allocated.");
    }
    check_work(verifier);
    verifier->last_live = report->live;
}

void gc_check_kind(struct gc_verifier *verifier) {
    enum gc_pause_kind kind = verifier->report.kind;
    if (kind != GC_MAJOR && (verifier->is_full || (kind != GC_MINOR && kind != GC_STEP))) {
        gc_fail(verifier, NULL, GC_MISREPORT, "the pause is of the wrong kind",
                "Set report->kind. When `full` is true, collect must do a whole collection and "
                "report GC_MAJOR.",
                "report->kind is %d", (int)kind);
    }
}

/* Even at one cell a step, a collection would have ended by now. */
void gc_check_progress(struct gc_verifier *verifier) {
    enum { SPARE_STEPS = 10000 };
    verifier->steps_in_a_row = verifier->report.kind == GC_STEP ? verifier->steps_in_a_row + 1 : 0;
    if (verifier->steps_in_a_row > SPARE_STEPS &&
        verifier->steps_in_a_row > MOST_PASSES * verifier->layout.cells) {
        gc_fail(verifier, NULL, GC_HANG, "the collection never ends",
                "Every step must do some work, even if nothing was allocated since the last, and "
                "the pause that finishes must not report GC_STEP.",
                "%zu steps in a row, and take_run has no room after any of them",
                verifier->steps_in_a_row);
    }
}

void gc_check_size(struct gc_verifier *verifier) {
    size_t shown = verifier->layout.cells;
    if (shown != verifier->size) {
        bool is_rounding = verifier->size % 2 == 1 && shown == verifier->size - 1;
        gc_fail(verifier, NULL, GC_BREACH, "the heap is not the size that resize said",
                is_rounding ? "Growth assumes an even unit. Halving an odd size loses a cell: "
                              "round up, and return the size that results."
                            : "resize must return the size that the heap really has, all spaces "
                              "together, and visit_regions must show all of it, free cells too.",
                "resize(%zu) returned %zu, but visit_regions shows %zu", verifier->size_wanted,
                verifier->size, shown);
    }
}
