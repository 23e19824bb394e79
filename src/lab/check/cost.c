/* Experiments on time and memory. Both are noisy, so each compares the collector with itself, and
 * objects only to a difference far beyond what noise, caches or malloc can make. */
#include "lab/check/rig.h"

#include <unistd.h>

enum { MIB = 1 << 20 };

/* Time. The same allocations are made in many small heaps, and in one large one. */

enum { FEW_HOLES = 256, HEAPS = 512, MANY_HOLES = FEW_HOLES * HEAPS };

struct timing {
    double allocations, seconds;
};

struct race {
    struct rig *rig;
    size_t
        cells; /* in every other hole, and in the objects that use the holes; the rest have one */
    struct timing usual;
    double spare_seconds; /* for costs that come in lumps */
};

static bool is_far_slower(const struct race *race, struct timing timing) {
    enum { MARGIN = 12 };
    double expected = race->usual.seconds * timing.allocations / race->usual.allocations;
    return race->spare_seconds > 0 && timing.seconds > MARGIN * expected + race->spare_seconds;
}

/* Leaves a hole after each live pair, or else uses the holes. It stops once it is far slower. */
static struct timing time_allocation(const struct race *race, size_t holes, bool makes_holes) {
    struct rig *rig = race->rig;
    if (makes_holes) {
        rig->dictated_size = rig_size_for(rig, holes * (4 + race->cells) / 2);
        rig_start(rig, (struct gc_options){.growth_unit = rig->dictated_size,
                                           .max_heap = gc_max(4 * rig->dictated_size, 1 << 16)});
    }
    double start = cpu_seconds_used();
    struct timing timing = {0};
    for (size_t done = 0; done < holes && !is_far_slower(race, timing); done += FEW_HOLES) {
        for (size_t i = 0; i < 2 * FEW_HOLES; i++) {
            if (makes_holes && i % 2 == 0) {
                rig_keep(rig, 1);
            } else {
                rig_drop(rig, makes_holes && i % 4 == 1 ? 1 : race->cells);
            }
        }
        timing = (struct timing){timing.allocations + 2 * FEW_HOLES, cpu_seconds_used() - start};
    }
    return timing;
}

/* It is no fault to search one long hole again and again, so making the holes may take far longer.
 */
static bool race_heaps(struct rig *rig, size_t cells, const char *title, const char *mistake) {
    enum { TRIES = 3 };
    struct race race = {.rig = rig, .cells = cells};
    for (size_t i = 0; i < HEAPS; i++) {
        time_allocation(&race, FEW_HOLES, true);
        struct timing one = time_allocation(&race, FEW_HOLES, false);
        race.usual.allocations += one.allocations;
        race.usual.seconds += one.seconds;
    }
    race.spare_seconds = 6;
    struct timing large = time_allocation(&race, MANY_HOLES, true);
    size_t tries = is_far_slower(&race, large) ? 0 : TRIES;
    race.spare_seconds = 0.4;
    for (; tries > 0; tries--) {
        large = time_allocation(&race, MANY_HOLES, false);
        if (!is_far_slower(&race, large)) {
            return true;
        }
    }
    rig_object(rig, GC_COST, title, mistake,
               "an allocation took %.3f microseconds of CPU time in a heap for %d holes, but %.3f "
               "in a heap for %d, where it should take about as long",
               1e6 * race.usual.seconds / race.usual.allocations, FEW_HOLES,
               1e6 * large.seconds / large.allocations, MANY_HOLES);
}

static bool test_speed(struct rig *rig) {
    return race_heaps(rig, 1, "allocation slows down as the heap grows",
                      "A search starts again from the start of the heap or of a list, so the cost "
                      "is quadratic. take_run must go on from where it stopped, and finding an "
                      "object's page or mark must not take a walk through all of them.");
}

static bool test_short_holes(struct rig *rig) {
    return race_heaps(rig, 3, "allocation slows down among short holes",
                      "Each search passes over the same holes that are too short, so the cost is "
                      "quadratic. take_run must go on from where it stopped, and leave such holes "
                      "until the next collection; or keep holes in lists by their size.");
}

/* Memory, by the peak resident size. A memory checker holds freed blocks back, which looks the same
 * as a leak. */

struct cycle {
    size_t pairs; /* live */
    size_t swing; /* cells by which the heap grows and shrinks, turn about */
    const char *mistake;
};

static const char collection_leak[] =
    "Memory that each collection or run takes is never freed: a mark stack, a table, an old "
    "semispace or the nodes of a list. Free or unmap it, or keep one and use it again.";
static const char growth_leak[] =
    "resize takes a new space or table, and the old one is never freed or unmapped.";

static void keep_pairs(struct rig *rig, size_t pairs, size_t max_heap) {
    rig->dictated_size = rig_size_for(rig, 2 * pairs);
    rig_start(rig, (struct gc_options){.growth_unit = rig->dictated_size, .max_heap = max_heap});
    for (size_t i = 0; i < pairs; i++) {
        rig_keep(rig, 1);
    }
}

/* Collects for a moment, and returns the largest that the heap was. */
static size_t run_spell(struct rig *rig, const struct cycle *cycle) {
    enum { BETWEEN_READINGS = 16 };
    static const double seconds = 0.04;
    size_t largest = 0;
    double deadline = cpu_seconds_used() + seconds;
    for (size_t i = 0; i % BETWEEN_READINGS != 0 || cpu_seconds_used() < deadline; i++) {
        for (size_t pair = 0; pair < cycle->pairs; pair++) {
            rig_drop(rig, 1);
        }
        rig_grow(rig, rig_size_for(rig, 2 * cycle->pairs) + i % 2 * cycle->swing, 1);
        largest = gc_max(largest, rig_heap_size(rig));
    }
    return largest;
}

/* After a spell to warm up, memory must rise in every further spell, and by much in all. */
static void run_cycle(struct rig *rig, const struct cycle *cycle) {
    enum { LEAST_RISE = MIB / 8, LEAST_LEAK = 12 * MIB, LEAST_SPELLS = 3 };
    keep_pairs(rig, cycle->pairs, 1 << 17);
    size_t heap = run_spell(rig, cycle);
    size_t start = peak_bytes_used();
    uint64_t pauses = rig->pauses;
    size_t peak = start;
    for (size_t spells = 0; spells < LEAST_SPELLS || peak - start < LEAST_LEAK; spells++) {
        if (run_spell(rig, cycle) > heap || peak_bytes_used() < peak + LEAST_RISE) {
            return;
        }
        peak = peak_bytes_used();
    }
    rig_object(rig, GC_COST, "memory leaks", cycle->mistake,
               "the heap stayed within %zu cells, but in %zu collections the process's resident "
               "memory grew from %zu MiB to %zu MiB, and was still growing",
               heap, (size_t)(rig->pauses - pauses), start / MIB, peak / MIB);
}

static bool test_collection_leaks(struct rig *rig) {
    static const struct cycle cycles[] = {
        {16, 0, collection_leak}, {4000, 0, collection_leak}, {4000, 8000, growth_leak}};
    for (size_t i = 0; i < sizeof cycles / sizeof *cycles && !has_memory_checker(); i++) {
        run_cycle(rig, &cycles[i]);
    }
    return !has_memory_checker();
}

/* The allowance is for tables beside the heap, and for memory that is mapped anew at each step. */
static bool test_growth_leaks(struct rig *rig) {
    enum {
        PAIRS = 4000,
        STEPS = 1000,
        STEP = 128,
        TABLES = 4,
        PAGES_PER_STEP = 3,
        SPARE = 12 * MIB
    };
    static const double seconds = 0.5;
    if (has_memory_checker()) {
        return false;
    }
    keep_pairs(rig, PAIRS, 1 << 18);
    subject_collect(&rig->subject);
    size_t start = peak_bytes_used();
    size_t first = rig_heap_size(rig);
    double deadline = cpu_seconds_used() + seconds;
    for (size_t step = 1; step <= STEPS && cpu_seconds_used() < deadline; step++) {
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
    return true;
}

const struct experiment cost_experiments[] = {
    {"time for each allocation", test_speed},
    {"memory over many collections", test_collection_leaks},
    {"memory as the heap grows", test_growth_leaks},
    {"time among holes that are too short", test_short_holes},
    {NULL, NULL},
};

const struct experiment *const speed_experiment = &cost_experiments[0];
