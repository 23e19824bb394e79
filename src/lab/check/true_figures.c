/* Experiments on what goes into the statistics: the work, its verb, and the cells swept. */
#include "lab/check/trial.h"

/* Work */

/* The data is such that each way of miscounting gives a figure of its own. */
static const char *work_mistake(const struct rig *rig, uint64_t earlier_work, size_t heap,
                                size_t dead) {
    size_t live = rig->kept_cells;
    size_t excess = rig->last.report.work - live;
    uint64_t swept = rig->last.swept_after - rig->last.swept_before;
    size_t references = rig->kept_objects + rig->shared_objects;
    if (excess == live && earlier_work == 0) {
        return "The work is counted in words, of which a cell has two; or each cell is counted in "
               "two passes, such as marking and moving. Count each cell once.";
    }
    if (earlier_work > 0 && excess % live == 0) {
        return "The counter of work is not reset. report->work is for this pause alone.";
    }
    if (excess == rig->shared_cells || excess == rig->shared_objects) {
        return "An object that two references lead to is counted twice. Add to the work only "
               "when an object is first copied or marked.";
    }
    if (excess == references || excess == rig->kept_objects) {
        return "References or objects are added to the work. Count only cells.";
    }
    if (excess == heap || excess == heap - live || excess == dead || excess == dead + live ||
        excess == swept || excess == rig->last.swept_after) {
        return "The sweep is added to the work. Cells swept have their own counter, `swept`.";
    }
    return NULL;
}

static void test_work(struct rig *rig) {
    enum { GROUPS = 100, SIZE = 9001, COLLECTIONS = 4 };
    rig_require(rig->profile.is_plain);
    rig_start(rig, (struct gc_options){.growth_unit = rig_size_for(rig, SIZE), .verify = true});
    for (size_t i = 0; i < GROUPS; i++) {
        rig_keep(rig, 1);
        rig_drop(rig, 7);
        rig_keep(rig, 11);
        rig_keep_shared(rig, 3);
    }
    uint64_t counted = rig->kept_cells; /* of the cells allocated, those that are not newly dead */
    for (size_t i = 0; i < COLLECTIONS; i++) {
        struct gc_totals before = gc_totals(rig->subject.heap);
        rig_count_moves(rig, i % 2 == 0);
        if (rig->last.report.work != rig->kept_cells) {
            rig_object(rig, GC_MISREPORT, "the work is miscounted",
                       work_mistake(rig, before.work, before.heap, rig->last.allocated - counted),
                       "collection %" PRIu64 " reports work of %zu, but it had %zu cells to copy "
                       "or mark. Those are %zu words in %zu objects, which %zu references lead "
                       "to, in a heap of %" PRIu64 " cells.",
                       rig->pauses, rig->last.report.work, rig->kept_cells, 2 * rig->kept_cells,
                       rig->kept_objects, rig->kept_objects + rig->shared_objects, before.heap);
        }
        counted = rig->last.allocated;
    }
}

/* The verb. A compactor moves some objects while there is garbage below them, and a copier moves
 * all of them even when there is none. */

static void test_verb(struct rig *rig) {
    enum { PAIRS = 100, SIZE = 4000 };
    rig_require(rig->profile.is_plain);
    rig_start(rig, (struct gc_options){.growth_unit = rig_size_for(rig, SIZE), .verify = true});
    rig_keep_pairs(rig, PAIRS, true);
    size_t first = rig_count_moves(rig, true);
    size_t second = rig_count_moves(rig, true);
    bool slides = rig->profile.slides;
    bool copies = first == PAIRS && second == PAIRS && !slides;
    bool stays = second == 0 && (first == 0 || slides);
    bool says_copied = rig->collector->work_verb == GC_COPIED;
    if (says_copied ? stays : copies) {
        rig_object(rig, GC_MISREPORT, "the verb of the statistics does not fit",
                   says_copied ? "Set .work_verb = GC_MARKED. It is the word in the Total line."
                               : "Set .work_verb = GC_COPIED. It is the word in the Total line.",
                   "work_verb is %s, but of %d survivors, %zu moved in one collection and %zu in "
                   "the next, which had no garbage",
                   says_copied ? "GC_COPIED" : "GC_MARKED", PAIRS, first, second);
    }
}

/* The sweep. Between two collections that allocation causes, it crosses the heap once. Live objects
 * lie between the runs, so to hand those out it must pass these. */

static const char *swept_mistake(const struct rig *rig, int64_t swept, size_t handed_out,
                                 size_t cells) {
    size_t heap = rig_heap_size(rig);
    if (rig->returns_runs) {
        return "The count is right until a run is given back with cells to spare. return_run must "
               "take those off swept, since the sweep will pass them twice: subtract before the "
               "cursor moves back.";
    }
    if (rig->last.swept_after < rig->last.swept_before) {
        return "A collection resets the counter. swept is the total since create.";
    }
    if (swept <= 0) {
        return "swept must be the total since create: add to it each cell that the sweep passes, "
               "and never reset it.";
    }
    if ((size_t)swept == handed_out) {
        return "Only free cells are counted. The sweep passes live cells too, and they count.";
    }
    if ((size_t)swept == 2 * heap) {
        return "swept counts words, or counts each cell twice.";
    }
    if (cells > 1 && (size_t)swept < heap) {
        return "The count is right for pairs, so it may count objects. It must count cells.";
    }
    return NULL;
}

static void check_sweep(struct rig *rig, size_t cells) {
    struct rig_pause start = rig->last;
    rig_drop_until_pause(rig, cells);
    int64_t swept = (int64_t)(rig->last.swept_before - start.swept_before);
    size_t handed_out = rig->last.allocated - start.allocated;
    size_t heap = rig_heap_size(rig);
    size_t least = handed_out + rig->kept_cells;
    if (swept < (int64_t)(least - least / 10) || swept > (int64_t)(heap + heap / 4) ||
        rig->last.swept_after < rig->last.swept_before) {
        rig_object(rig, GC_MISREPORT, "the cells swept are miscounted",
                   swept_mistake(rig, swept, handed_out, cells),
                   "from one collection to the next, swept went from %" PRIu64 " to %" PRIu64
                   ", and after that one it was %" PRIu64 ". It should rise by about %zu: the "
                   "runs handed out had %zu cells, %zu live cells lay between them, and the heap "
                   "has %zu.",
                   start.swept_before, rig->last.swept_before, rig->last.swept_after, least,
                   handed_out, rig->kept_cells, heap);
    }
}

static void sweep_objects_of(struct rig *rig, size_t cells) {
    enum { SIZE = 12000, SWEEPS = 2 };
    rig_start(rig, (struct gc_options){.fixed_heap = rig_size_for(rig, SIZE), .verify = true});
    while (rig->pauses == 0) {
        rig_drop(rig, cells);
        rig_keep(rig, cells);
        rig_drop(rig, cells);
    }
    rig_require(rig_count_moves(rig, false) == 0);
    for (size_t i = 0; i < SWEEPS; i++) {
        check_sweep(rig, cells);
    }
}

static void test_swept(struct rig *rig) {
    enum { SIZE = 2000 };
    rig_require(rig->profile.sweeps && rig->profile.is_plain);
    sweep_objects_of(rig, 1);
    sweep_objects_of(rig, 3);
    rig_start(rig, (struct gc_options){.fixed_heap = SIZE});
    rig_drop_until_pause(rig, 1);
    rig->returns_runs = true;
    check_sweep(rig, 1);
}

const struct experiment statistics_experiments[] = {
    {"the work of a collection", test_work},
    {"the verb for the work", test_verb},
    {"the cells swept", test_swept},
    {NULL, NULL},
};
