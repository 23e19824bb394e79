#include "lab/check/trial.h"

/* Allowances for designs unlike ours. A collector that works in blocks may refuse a smaller ceiling
 * than the first; and any may be full when live data takes this share of what it could hold. */
enum { LEAST_REQUIRED_CEILING = 1 << 16, LEAST_USABLE_PERCENT = 25, SPARE_CELLS = 64 };

volatile sig_atomic_t subject_has_gone_on, subject_is_out_of_time;

bool system_can_spare(size_t bytes) {
    void *volatile block = malloc(bytes);
    bool is_granted = block != NULL;
    free(block);
    return is_granted;
}

static void require_system_memory(void) {
    enum { PLENTY_BYTES = 128 << 20 };
    if (!system_can_spare(PLENTY_BYTES)) {
        fatal("out of memory");
    }
}

static void require_time(const struct subject *subject) {
    subject_has_gone_on = true;
    if (subject_is_out_of_time) {
        struct gc_totals totals = gc_totals(subject->heap);
        finding_fail(GC_SLOWNESS, "the collector is too slow", NULL,
                     "the time was up after %" PRIu64 " cells were allocated, in %" PRIu64
                     " collections with work of %" PRIu64 "; live cells: %" PRIu64
                     ", heap size: %" PRIu64,
                     totals.allocated, totals.collections, totals.work, totals.live, totals.heap);
    }
}

static _Noreturn void fail_creation(size_t cells, size_t ceiling) {
    require_system_memory();
    finding_fail(GC_BREACH, "the heap could not be made",
                 cells % 2 == 1
                     ? "Growth assumes an even unit. If resize halves an odd size, or works "
                       "in blocks, it must round up. Otherwise, see what create returns."
                     : "create must return the new state, and resize must grow the heap to "
                       "at least the size that it is asked for, and return that size.",
                 "create, with max_cells %zu, returned NULL; or resize(%zu) returned less than %zu",
                 ceiling, cells, cells);
}

struct subject subject_create(const struct gc_options *options, const struct gc_program *program) {
    struct gc_error error;
    struct subject subject = {options->collector, gc_heap_create(options, program, &error),
                              gc_max(options->fixed_heap, options->max_heap)};
    if (subject.heap == NULL && subject.ceiling >= LEAST_REQUIRED_CEILING) {
        fail_creation(gc_max(options->fixed_heap, options->growth_unit), subject.ceiling);
    }
    return subject;
}

void subject_destroy(struct subject *subject) {
    if (subject->heap == NULL) {
        return;
    }
    uint64_t peak = gc_totals(subject->heap).peak_heap;
    size_t max_cells = gc_ceiling(subject->heap);
    if (peak > max_cells) {
        finding_fail(GC_BREACH, "the heap passed its ceiling",
                     "resize rounds up past the max_cells that create "
                     "was given. At the ceiling it must round down.",
                     "the heap reached %" PRIu64 " cells, but max_cells is %zu", peak, max_cells);
    }
    gc_heap_destroy(subject->heap);
    subject->heap = NULL;
}

/* Allocation */

static const char *exhaustion_mistake(bool is_at_ceiling, bool has_room) {
    if (is_at_ceiling) {
        return "Dead cells are not handed out again. After a collection take_run must find them: "
               "restart the sweep, rebuild the free list, or move the allocation pointer back.";
    }
    return has_room
               ? "take_run found no room, though the heap has enough free cells. It must accept a "
                 "run that is exactly large enough, also in the cells that the heap has just "
                 "gained."
               : "The heap did not grow enough for the request. size_needed(n) must count the "
                 "live cells and n more, in every space, and resize must give that size.";
}

/* A request for more than one cell may fail just because the holes are too small. */
static void judge_exhaustion(const struct subject *subject, size_t cells) {
    struct gc_totals totals = gc_totals(subject->heap);
    size_t least_gamma = subject->collector->least_gamma;
    size_t usable = subject->ceiling * LEAST_USABLE_PERCENT / least_gamma;
    bool is_at_ceiling =
        totals.heap + (cells + SPARE_CELLS) * least_gamma / 100 >= subject->ceiling * 3 / 4;
    bool has_room = (totals.live + cells) * least_gamma / 100 <= totals.heap;
    bool is_too_small = totals.allocated == 0 && subject->ceiling < LEAST_REQUIRED_CEILING;
    if (is_too_small || totals.live + cells + SPARE_CELLS > usable ||
        (is_at_ceiling && cells > 1)) {
        return;
    }
    subject_collect(subject); /* which fails, if it was collect that gave up */
    require_system_memory();
    finding_fail(
        GC_EXHAUSTION, "memory ran out too soon", exhaustion_mistake(is_at_ceiling, has_room),
        "a request for %zu failed; live cells: %" PRIu64 ", heap size: %" PRIu64 ", ceiling: %zu",
        cells, totals.live, totals.heap, subject->ceiling);
}

gc_cell *subject_allocate(const struct subject *subject, size_t cells) {
    require_time(subject);
    gc_cell *object = gc_allocate(subject->heap, cells);
    if (object == NULL) {
        judge_exhaustion(subject, cells);
    }
    return object;
}

bool subject_make_garbage(const struct subject *subject, size_t pairs) {
    for (size_t i = 0; i < pairs; i++) {
        gc_cell *pair = subject_allocate(subject, 1);
        if (pair == NULL) {
            return false;
        }
        *pair = (gc_cell){{0, 0}};
    }
    return true;
}

/* Pauses */

static void run_pause(const struct subject *subject, bool (*pause)(struct gc_heap *heap)) {
    require_time(subject);
    if (!pause(subject->heap)) {
        require_system_memory();
        finding_fail(
            GC_BREACH, "the collection gave up",
            "collect returned false, which says that its own memory ran out. It must return "
            "true, and cope with any shape of data: a fixed-size stack or queue will not do.",
            "collect returned false, with no shortage of memory");
    }
}

void subject_pause(const struct subject *subject) {
    run_pause(subject, gc_pause);
}

void subject_collect(const struct subject *subject) {
    run_pause(subject, gc_collect);
}

/* Garbage may float through a collection that has begun, and through the next. */
static bool finish_collections(const struct subject *subject) {
    enum { COLLECTIONS = 3, MOST_PAUSES = 1000 };
    uint64_t goal = gc_totals(subject->heap).collections + COLLECTIONS;
    for (int i = 0; i < MOST_PAUSES && gc_totals(subject->heap).collections < goal; i++) {
        subject_pause(subject);
    }
    return gc_totals(subject->heap).collections >= goal;
}

/* The verifier lets a conservative collector, or one with floating garbage, keep anything. */
void subject_churn(const struct subject *subject, size_t pairs) {
    enum { FEWEST_TO_JUDGE = 1000, MOST_KEPT_PERCENT = 90 };
    subject_collect(subject);
    uint64_t before = gc_totals(subject->heap).live;
    if (!subject_make_garbage(subject, pairs) || pairs < FEWEST_TO_JUDGE ||
        !finish_collections(subject)) {
        return;
    }
    uint64_t after = gc_totals(subject->heap).live;
    if (after > before + pairs * MOST_KEPT_PERCENT / 100) {
        finding_fail(GC_GARBAGE_KEPT, "nothing was reclaimed",
                     "Garbage may float for a collection or two, but "
                     "not for ever. Are marks cleared for each new "
                     "collection, also when `full` is false?",
                     "after %zu dead pairs and three collections, the live count went from %" PRIu64
                     " to %" PRIu64,
                     pairs, before, after);
    }
}
