/* Experiments on the heap's size: it is used to the full, and grows as it should. */
#include "lab/check/trial.h"

/* The free cells. While the program asks only for pairs, no hole is too small. */

static void add_if_used(void *visit, struct gc_run region, bool is_free, const char *space) {
    (void)space;
    *(size_t *)visit += is_free ? 0 : gc_run_size(region);
}

/* What a heap with no objects shows as in use, such as the headers of pages. */
static size_t own_cells(const struct rig *rig) {
    size_t cells = 0;
    rig->collector->visit_regions(rig->state, add_if_used, &cells);
    return cells;
}

struct supply {
    size_t heap, live;
    size_t expected, handed_out; /* before the next collection */
    bool is_first;               /* no cell has been used before */
};

/* Starts just after a pause, or in a new heap. Running out of memory only ends the count. */
static struct supply measure_supply(struct rig *rig, size_t overhead) {
    struct supply supply = {.heap = rig_heap_size(rig), .live = rig->last.report.live};
    uint64_t start = rig->last.allocated;
    size_t usable = (supply.heap - overhead) * 100 / rig->collector->least_gamma;
    supply.expected = usable - gc_min(supply.live, usable);
    supply.is_first = start == 0;
    for (uint64_t pauses = rig->pauses; rig->pauses == pauses;) {
        rig_fill(rig, gc_allocate(rig->subject.heap, 1), 1);
    }
    supply.handed_out = rig->last.allocated - start;
    return supply;
}

static const char *supply_mistake(const struct rig *rig, struct supply supply) {
    bool is_half = supply.handed_out + supply.live <= supply.heap / 2 + 1 &&
                   supply.handed_out + supply.live >= supply.heap * 2 / 5;
    if (is_half && !rig->profile.moves && !rig->profile.sweeps) {
        return "least_gamma is too low, if half of the heap is kept empty to copy into. Then set "
               ".least_gamma = 200; it is in hundredths.";
    }
    if (supply.handed_out <= 1 && !supply.is_first) {
        return rig->profile.moves
                   ? "Cells that were used once are not handed out again. collect must move the "
                     "allocation pointer back, to just past the last survivor."
                   : "Cells that were used once are not handed out again. After marking, collect "
                     "must restart the sweep, with its cursor at the start of the heap, or rebuild "
                     "the free list.";
    }
    if (rig->profile.moves || !rig->profile.sweeps) {
        return NULL;
    }
    if (supply.handed_out == 0) {
        return "take_run finds nothing even in an empty heap. A hole starts at a cell that is not "
               "marked, and ends at the next one that is.";
    }
    if (supply.live > 0) {
        return "A heap with no live object is used to the full, so the sweep stops or goes astray "
               "at one. It must pass over it and go on.";
    }
    if (supply.handed_out <= supply.expected / 2) {
        return "The sweep stops early, as if the first page or chunk were the whole heap. take_run "
               "must go on to the next, and return false only at the end of the heap.";
    }
    return "The sweep stops short of the end of the heap. It must take in the last page too, even "
           "if that is only part of one, and the cells that resize added.";
}

static void check_supply(struct rig *rig, size_t overhead, size_t allowance) {
    struct supply supply = measure_supply(rig, overhead);
    if (supply.handed_out + allowance < supply.expected) {
        rig_object(rig, GC_SIZING, "free cells were not handed out", supply_mistake(rig, supply),
                   "take_run gave up after %zu of %zu free cells, though it was asked for one at a "
                   "time. The heap had %zu cells, of which %zu were live, and least_gamma is %u.",
                   supply.handed_out, supply.expected, supply.heap, supply.live,
                   rig->collector->least_gamma);
    }
}

/* The heap has its size from the start, or reaches it in steps. */
static void use_up(struct rig *rig, size_t size, size_t steps) {
    enum { PAIRS = 1000, SLIVER = 2 };
    rig_start(rig, (struct gc_options){.fixed_heap = steps == 0 ? size : SUBJECT_GROWTH_UNIT});
    rig_grow(rig, size, steps);
    size_t overhead = own_cells(rig);
    /* A copier may need some room to spare, for blocks that it fills only in part. */
    size_t allowance = rig->profile.copies ? size / 10 : SLIVER;
    check_supply(rig, overhead, allowance);
    check_supply(rig, overhead, allowance);
    for (size_t i = 0; i < PAIRS; i++) {
        rig_drop(rig, 1);
    }
    rig_keep_pairs(rig, PAIRS, false);
    measure_supply(rig, overhead);
    /* A sweep that works in lines or pages may lose those that hold a live object. */
    check_supply(rig, overhead, size / 10);
}

/* The sizes are no multiples of a likely page. */
static void test_supply(struct rig *rig) {
    rig_require(rig->profile.is_plain);
    use_up(rig, 50021, 0);
    use_up(rig, 40063, 3);
}

static void test_returned_runs(struct rig *rig) {
    enum { SIZE = 4000 };
    rig_require(rig->profile.is_plain);
    rig_start(rig, (struct gc_options){.fixed_heap = SIZE});
    measure_supply(rig, 0);
    size_t usual = measure_supply(rig, 0).handed_out;
    rig->returns_runs = true;
    size_t returning = measure_supply(rig, 0).handed_out;
    if (returning < usual / 2) {
        rig_object(rig, GC_SIZING, "the rest of a run is dropped",
                   "return_run loses the unused rest of the run. The cells from used.end on are "
                   "still free: move the cursor back to them, or put them on the free list.",
                   "between two collections the program could allocate %zu pairs; but only %zu "
                   "when it gave each run back after one pair",
                   usual, returning);
    }
}

static void test_short_holes(struct rig *rig) {
    enum { SIZE = 40000, HOLES = 100, WANTED = 3 };
    rig_require(rig->profile.is_plain);
    rig_start(rig, (struct gc_options){.fixed_heap = SIZE});
    rig_keep_pairs(rig, HOLES, true);
    subject_collect(&rig->subject);
    uint64_t pauses = rig->pauses;
    rig_fill(rig, gc_allocate(rig->subject.heap, WANTED), WANTED);
    if (rig->pauses > pauses) {
        rig_object(rig, GC_SIZING, "a hole that fits was not handed out",
                   rig->profile.moves
                       ? NULL
                       : "take_run gives up at a hole that is too small. It must pass over that "
                         "hole and keep looking, and return false only at the end of the heap.",
                   "just after a collection, take_run refused %d cells. The heap of %d cells had "
                   "%d live pairs, each after a dead one, and the rest was free.",
                   WANTED, SIZE, HOLES);
    }
}

/* Growth */

static void test_resize(struct rig *rig) {
    enum { SIZE = 130000 }; /* just under a power of two */
    rig_start(rig, (struct gc_options){.fixed_heap = SUBJECT_GROWTH_UNIT});
    rig_grow(rig, SIZE, 1);
    size_t asked = rig->size_asked;
    if (rig_heap_size(rig) > asked + asked / 2) {
        rig_object(rig, GC_SIZING, "resize gives far more than it is asked for",
                   rig->profile.copies
                       ? "The size is that of the whole heap, in cells. Each of two semispaces "
                         "gets half of it."
                       : NULL,
                   "resize(%zu) made a heap of %zu cells", asked, rig_heap_size(rig));
    }
}

static const char *creep_mistake(const struct rig *rig, size_t heap) {
    if (rig->last.size_needed > heap) {
        return "size_needed asks for more than the heap has, though most of it is free. If a free "
               "run or hole can take the request, the present size is enough.";
    }
    if (rig->size_asked > heap && rig->collector->choose_size != NULL) {
        return "choose_size keeps asking for more. Work from sizing->live, and return "
               "sizing->heap if that is large enough.";
    }
    return NULL;
}

/* As in a real program, the newest object is alive at each collection. Garbage that a collection
 * keeps counts as live data, and is a fair reason to grow. */
static void test_steadiness(struct rig *rig) {
    enum { PAIRS = 1000, LARGEST = 2 };
    enum { COLLECTIONS = 40, GROWTHS = 8, FAR_TOO_LARGE = RIG_CEILING / 4 };
    rig_start(rig, (struct gc_options){.gamma = rig->collector->least_gamma + 200});
    rig_keep_pairs(rig, PAIRS, false);
    subject_collect(&rig->subject);
    size_t first = rig_heap_size(rig);
    size_t growths = 0;
    for (size_t i = 1; i <= COLLECTIONS && rig_heap_size(rig) < FAR_TOO_LARGE; i++) {
        size_t heap = rig_heap_size(rig);
        for (uint64_t pauses = rig->pauses; rig->pauses == pauses;) {
            rig_replace_newest(rig, 1 + i % LARGEST);
        }
        size_t grown = rig_heap_size(rig);
        bool has_crept = grown > heap && rig->last.report.live <= PAIRS + LARGEST;
        growths += has_crept;
        if (has_crept && growths >= GROWTHS && (i > COLLECTIONS / 2 || grown >= FAR_TOO_LARGE)) {
            rig_object(rig, GC_SIZING, "the heap keeps growing", creep_mistake(rig, heap),
                       "the live data stayed at %d cells, but the heap grew after %zu of %zu "
                       "pauses, from %zu cells to %zu. The last time it had %zu, size_needed gave "
                       "%zu, and resize was asked for %zu.",
                       PAIRS, growths, i, first, grown, heap, rig->last.size_needed,
                       rig->size_asked);
        }
    }
}

/* Each batch of pairs lives through one collection, and then dies. In time the heap would demand a
 * full collection, but only once it is many times too large. */
static void test_old_garbage(struct rig *rig) {
    enum { PAIRS = 1000, BATCHES = 60 };
    rig_require(!rig->profile.is_plain);
    rig_start(rig, (struct gc_options){.gamma = rig->collector->least_gamma + 100});
    for (size_t batch = 0, live = 0; batch < BATCHES; batch++) {
        memset(rig->chains, 0, sizeof rig->chains);
        rig_keep_pairs(rig, PAIRS, false);
        do {
            rig_drop_until_pause(rig, 1);
        } while (rig->last.report.kind == GC_STEP);
        if (rig->last.report.live < live + PAIRS / 2) {
            return;
        }
        live = rig->last.report.live;
    }
    rig_object(rig, GC_SIZING, "the heap keeps growing",
               "Old objects that have died are never freed. collect must choose a major collection "
               "itself, also when `full` is false: say, when the old generation has doubled since "
               "the last. A rule that waits for the heap to fill never fires, since the heap grows "
               "with the live count.",
               "%d batches of %d pairs each lived through one collection, and then died. The live "
               "count rose every time, to %zu, and the heap grew to %zu cells.",
               BATCHES, PAIRS, rig->last.report.live, rig_heap_size(rig));
}

/* What the collector's own rule would choose, if so many cells were live. */
static size_t size_chosen_for(const struct rig *rig, size_t live, unsigned gamma) {
    struct gc_sizing sizing = {rig_heap_size(rig), live, 0, SUBJECT_GROWTH_UNIT, gamma};
    return rig->collector->choose_size(rig->state, &sizing);
}

/* So much live data would take too long to make, so the rule is only told of it. That shows nothing
 * if it does not follow what it is told of a little. */
static void check_rule(const struct rig *rig, size_t ceiling) {
    enum { LITTLE = 10000 };
    unsigned gamma = rig->collector->least_gamma + 200;
    size_t live = ceiling * 90 / gamma;
    size_t for_little = size_chosen_for(rig, LITTLE, gamma);
    if (for_little < (size_t)LITTLE * gamma / 100 ||
        for_little == size_chosen_for(rig, 2 * LITTLE, gamma)) {
        return;
    }
    size_t chosen = size_chosen_for(rig, live, gamma);
    if (chosen < ceiling / 10 * 8) {
        rig_object(rig, GC_SIZING, "the heap cannot reach its ceiling",
                   "choose_size has a fixed limit, or its arithmetic overflows. Work in size_t, "
                   "and leave the ceiling to the heap, which never asks for more than max_cells.",
                   "with a max_cells of %zu, choose_size gives %zu for %zu live cells and gamma "
                   "%u.%02u, which call for %zu",
                   ceiling, chosen, live, gamma / 100, gamma % 100, live * gamma / 100);
    }
}

static void reach_ceiling(struct rig *rig, size_t max_heap) {
    enum { MOST_TRIES = 8 };
    rig_start(rig, (struct gc_options){.fixed_heap = SUBJECT_GROWTH_UNIT, .max_heap = max_heap});
    size_t ceiling = gc_ceiling(rig->subject.heap);
    if (rig->profile.is_plain && rig->collector->choose_size != NULL) {
        check_rule(rig, ceiling);
    }
    for (size_t tries = 0, size = 0; tries < MOST_TRIES && size < ceiling / 10 * 9; tries++) {
        size_t before = size;
        rig_grow(rig, max_heap, 1);
        size = rig_heap_size(rig);
        if (size == before && system_can_spare(2 * ceiling * sizeof(gc_cell))) {
            rig_object(rig, GC_SIZING, "the heap cannot reach its ceiling",
                       "A space or table has a fixed limit, or max_cells is divided once too "
                       "often. create must prepare for a heap of max_cells.",
                       "create was given a max_cells of %zu, but resize(%zu) stops at %zu, and "
                       "the system has memory to spare",
                       ceiling, rig->size_asked, size);
        }
    }
}

/* The heaps stay empty, and most collectors touch little of them. */
static void test_ceiling(struct rig *rig) {
    enum { LEAST = 1 << 21, GREATEST = 1 << 27, FACTOR = 8, MOST_BYTES = 400 << 20 };
    size_t base = peak_bytes_used();
    for (size_t ceiling = LEAST; ceiling <= GREATEST; ceiling *= FACTOR) {
        reach_ceiling(rig, ceiling);
        if ((peak_bytes_used() - base) * FACTOR > MOST_BYTES || has_memory_checker()) {
            break;
        }
    }
}

/* Gamma */

enum { FEW_PAIRS = 4000, MANY_PAIRS = 40000, LARGE_UNIT = 24000, PAGE_ALLOWANCE = 4200 };

static _Noreturn void fail_size(const struct rig *rig, struct gc_options options, const char *title,
                                const char *mistake) {
    size_t unit = options.growth_unit;
    size_t wanted = rig->kept_cells * options.gamma / 100;
    size_t heap = rig_heap_size(rig);
    if (heap + heap / 100 < rig->size_asked || heap > rig->size_asked + PAGE_ALLOWANCE) {
        mistake = "resize must come close to the size that it is asked for, in one call.";
    } else if (rig->last.size_needed > wanted || rig->collector->choose_size == NULL) {
        mistake = NULL;
    }
    rig_object(
        rig, GC_SIZING, title, mistake,
        "with %zu live cells, gamma %u.%02u and a growth unit of %zu, the heap has %zu cells; "
        "gamma times the live data, rounded up to whole units, is %zu. resize was last asked for "
        "%zu.",
        rig->kept_cells, options.gamma / 100, options.gamma % 100, unit, heap,
        (wanted + unit - 1) / unit * unit, rig->size_asked);
}

/* Only the homework forbids a heap that is too large. There a collector may still round up to its
 * pages, and a copier may give each semispace whole units. */
static void follow_gamma(struct rig *rig, size_t pairs, unsigned above_least, size_t unit) {
    struct gc_options options = {.gamma = rig->collector->least_gamma + above_least,
                                 .growth_unit = unit};
    rig_start(rig, options);
    rig_keep_pairs(rig, pairs, false);
    subject_collect(&rig->subject);
    size_t heap = rig_heap_size(rig);
    size_t wanted = pairs * options.gamma / 100;
    size_t whole = pairs * (options.gamma / 100);
    if (heap < wanted - wanted / 100) {
        fail_size(rig, options, "the heap is below gamma",
                  heap >= whole && heap <= whole + options.growth_unit
                      ? "choose_size drops the fraction of gamma, or grows by too little at once. "
                        "Gamma is in hundredths: multiply first, and then divide by 100."
                      : "choose_size must return at least sizing->live * sizing->gamma / 100.");
    }
    if (rig->check->homework != NO_HOMEWORK &&
        heap > wanted + 2 * options.growth_unit + PAGE_ALLOWANCE) {
        fail_size(rig, options, "the heap is above gamma",
                  "choose_size must grow the heap to sizing->live * sizing->gamma / 100, and no "
                  "further. That is the whole heap, all spaces together.");
    }
    if (rig->check->homework != NO_HOMEWORK && heap % options.growth_unit > PAGE_ALLOWANCE) {
        fail_size(rig, options, "the heap ignores the growth unit",
                  "choose_size must round up to a multiple of sizing->growth_unit.");
    }
}

static void test_gamma(struct rig *rig) {
    rig_require(rig->profile.is_plain);
    follow_gamma(rig, FEW_PAIRS, 75, SUBJECT_GROWTH_UNIT);
    follow_gamma(rig, MANY_PAIRS, 175, SUBJECT_GROWTH_UNIT);
    follow_gamma(rig, MANY_PAIRS, 250, LARGE_UNIT);
}

const struct experiment sizing_experiments[] = {
    {"free cells between collections", test_supply},
    {"runs that are given back", test_returned_runs},
    {"the size that resize gives", test_resize},
    {"a steady program", test_steadiness},
    {"growth to gamma", test_gamma},
    {"growth to the ceiling", test_ceiling},
    {"holes that are too short", test_short_holes},
    {"data that dies after one collection", test_old_garbage},
    {NULL, NULL},
};
