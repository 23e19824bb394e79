/* Experiments on time and memory. Both are noisy, so each compares the collector with itself, and
 * objects only to a difference far beyond what noise, caches or malloc can make. */
#include "lab/check/trial.h"

#include <unistd.h>

enum { MIB = 1 << 20 };

static double cpu_seconds(void) {
    return clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
}

/* Time. The same allocations are made in many small heaps, and in one large one. */

enum { FEW_HOLES = 256, HEAPS = 512, MANY_HOLES = FEW_HOLES * HEAPS };

/* Holes of one cell and of `cells` take turns, and each follows a live pair. */
static void make_holes(struct rig *rig, size_t cells) {
    for (size_t i = 0; i < FEW_HOLES; i++) {
        rig_keep(rig, 1);
        rig_drop(rig, i % 2 == 0 ? 1 : cells);
    }
}

static void use_holes(struct rig *rig, size_t cells) {
    for (size_t i = 0; i < 2 * FEW_HOLES; i++) {
        rig_drop(rig, cells);
    }
}

static void start_heap(struct rig *rig, size_t holes, size_t cells) {
    size_t size = rig_size_for(rig, holes * (4 + cells) / 2);
    rig_start(rig, (struct gc_options){.fixed_heap = size, .max_heap = gc_max(4 * size, 1 << 16)});
}

/* Does the work of all the small heaps in one. Returns 0 if that keeps up with `usual` seconds for
 * each, and else stops, and returns how long each took. `spare` is for costs that come in lumps. */
static double time_lag(struct rig *rig, void (*work)(struct rig *rig, size_t cells), size_t cells,
                       double usual, double spare) {
    enum { MARGIN = 12 };
    double start = cpu_seconds();
    for (int done = 1; done <= HEAPS; done++) {
        work(rig, cells);
        double seconds = cpu_seconds() - start;
        if (seconds > MARGIN * usual * done + spare) {
            return seconds / done;
        }
    }
    return 0;
}

/* It is no fault to search one long hole again and again, so making the holes may take longer. */
static void race_heaps(struct rig *rig, size_t cells, bool only_warns, const char *title,
                       const char *mistake) {
    enum { TRIES = 3 };
    double usual = 0;
    for (size_t i = 0; i < HEAPS; i++) {
        start_heap(rig, FEW_HOLES, cells);
        make_holes(rig, cells);
        double start = cpu_seconds();
        use_holes(rig, cells);
        usual += (cpu_seconds() - start) / HEAPS;
    }
    start_heap(rig, MANY_HOLES, cells);
    double lag = time_lag(rig, make_holes, cells, usual, 6);
    for (size_t tries = lag > 0 ? 0 : TRIES; tries > 0; tries--) {
        lag = time_lag(rig, use_holes, cells, usual, 0.4);
        if (lag == 0) {
            return;
        }
    }
    finding_exit(
        only_warns,
        finding_make(
            GC_COST, title, mistake,
            "an allocation took %.3f microseconds of CPU time in a heap for %d holes, but %.3f "
            "in a heap for %d, where it should take about as long",
            1e6 * usual / (2 * FEW_HOLES), FEW_HOLES, 1e6 * lag / (2 * FEW_HOLES), MANY_HOLES));
}

static void test_speed(struct rig *rig) {
    race_heaps(rig, 1, rig->check->homework == NO_HOMEWORK,
               "allocation slows down as the heap grows",
               "A search starts again from the start of the heap or of a list, so the cost "
               "is quadratic. take_run must go on from where it stopped, and finding an "
               "object's page or mark must not take a walk through all of them.");
}

/* A first-fit free list has this cost, and no homework forbids one. */
static void test_short_holes(struct rig *rig) {
    race_heaps(rig, 3, true, "allocation slows down among short holes",
               "Each search passes over the same holes that are too short, so the cost is "
               "quadratic. Have take_run go on from where it stopped, and leave such holes "
               "until the next collection; or keep holes in lists by their size.");
}

/* Memory, by the peak resident size. A memory checker holds freed blocks back, which looks the same
 * as a leak. */

static const char collection_leak[] =
    "Memory that each collection or run takes is never freed: a mark stack, a table, an old "
    "semispace or the nodes of a list. Free or unmap it, or keep one and use it again.";
static const char growth_leak[] =
    "resize takes a new space or table, and the old one is never freed or unmapped.";

static void keep_pairs(struct rig *rig, size_t pairs, size_t max_heap) {
    rig_start(
        rig, (struct gc_options){.fixed_heap = rig_size_for(rig, 2 * pairs), .max_heap = max_heap});
    rig_keep_pairs(rig, pairs, false);
}

/* Collects for a moment, in a heap that grows and shrinks by `swing` cells, turn about. Returns the
 * largest that the heap was. */
static size_t run_spell(struct rig *rig, size_t pairs, size_t swing) {
    enum { BETWEEN_READINGS = 16 };
    static const double seconds = 0.04;
    size_t largest = 0;
    double deadline = cpu_seconds() + seconds;
    for (size_t i = 0; i % BETWEEN_READINGS != 0 || cpu_seconds() < deadline; i++) {
        for (size_t pair = 0; pair < pairs; pair++) {
            rig_drop(rig, 1);
        }
        rig_grow(rig, rig_size_for(rig, 2 * pairs) + i % 2 * swing, 1);
        largest = gc_max(largest, rig_heap_size(rig));
    }
    return largest;
}

/* After a spell to warm up, memory must rise in every further spell, and by much in all. */
static void run_cycle(struct rig *rig, size_t pairs, size_t swing) {
    enum { LEAST_RISE = MIB / 8, LEAST_LEAK = 12 * MIB, LEAST_SPELLS = 3 };
    keep_pairs(rig, pairs, 1 << 17);
    size_t heap = run_spell(rig, pairs, swing);
    size_t start = peak_bytes_used();
    uint64_t pauses = rig->pauses;
    size_t peak = start;
    for (size_t spells = 0; spells < LEAST_SPELLS || peak - start < LEAST_LEAK; spells++) {
        if (run_spell(rig, pairs, swing) > heap || peak_bytes_used() < peak + LEAST_RISE) {
            return;
        }
        peak = peak_bytes_used();
    }
    rig_object(rig, GC_COST, "memory leaks", swing > 0 ? growth_leak : collection_leak,
               "the heap stayed within %zu cells, but in %zu collections the process's resident "
               "memory grew from %zu MiB to %zu MiB, and was still growing",
               heap, (size_t)(rig->pauses - pauses), start / MIB, peak / MIB);
}

static void test_collection_leaks(struct rig *rig) {
    rig_require(!has_memory_checker());
    run_cycle(rig, 16, 0);
    run_cycle(rig, 4000, 0);
    run_cycle(rig, 4000, 8000);
}

/* The allowance is for tables beside the heap, and for memory that is mapped anew at each step. */
static void test_growth_leaks(struct rig *rig) {
    enum { PAIRS = 4000, STEPS = 1000, STEP = 128 };
    enum { TABLES = 4, PAGES_PER_STEP = 3, SPARE = 12 * MIB };
    static const double seconds = 0.5;
    rig_require(!has_memory_checker());
    keep_pairs(rig, PAIRS, 1 << 18);
    subject_collect(&rig->subject);
    size_t start = peak_bytes_used();
    size_t first = rig_heap_size(rig);
    double deadline = cpu_seconds() + seconds;
    for (size_t step = 1; step <= STEPS && cpu_seconds() < deadline; step++) {
        rig_grow(rig, first + step * STEP, 1);
        size_t bytes = rig_heap_size(rig) * sizeof(gc_cell);
        size_t pages = step * PAGES_PER_STEP * (size_t)sysconf(_SC_PAGESIZE);
        if (peak_bytes_used() > start + TABLES * bytes + pages + SPARE) {
            rig_object(rig, GC_COST, "memory leaks", growth_leak,
                       "as the heap grew to %zu KiB in %zu steps, the process's resident memory "
                       "grew from %zu MiB to %zu MiB",
                       bytes >> 10, step, start / MIB, peak_bytes_used() / MIB);
        }
    }
}

/* The stages consult the first before they try long scripts. */
const struct experiment cost_experiments[] = {
    {"time for each allocation", test_speed},
    {"memory over many collections", test_collection_leaks},
    {"memory as the heap grows", test_growth_leaks},
    {"time among holes that are too short", test_short_holes},
    {NULL, NULL},
};
