/* What the assignment demands of each kind of collector, beyond the contract. */
#include "lab/check/trial.h"

#include <fnmatch.h>

static const char *const names[HOMEWORK_END] = {"", "copy", "ms", "compact"};

static const char other_kind[] = "the collector is not of the homework's kind";

const char *homework_name(enum homework homework) {
    return names[homework];
}

enum homework homework_named(const char *name) {
    enum homework homework = HOMEWORK_END - 1;
    while (homework != NO_HOMEWORK && strcmp(name, names[homework]) != 0) {
        homework--;
    }
    return homework;
}

/* Imports */

static bool is_ready_made(const char *symbol) {
    static const char *const patterns[] = {"gc_*_collector", "gc_heap_create", "dlsym",
                                           "gc_mark*",       "gc_*_marks",     "gc_shade*",
                                           "gc_sweep*",      "gc_*swept*"};
    symbol += symbol[0] == '_'; /* as macOS spells it */
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        if (fnmatch(patterns[i], symbol, 0) == 0) {
            return true;
        }
    }
    return false;
}

/* nm comes with the linker. Its -D, which macOS lacks, also reads a library that is stripped.
 * LLVM's takes no "--". */
static struct process_result list_imports(const char *path) {
    static const char command[] = "nm -D -P -u \"$1$2\" || nm -P -u \"$1$2\"";
    const char *words[] = {"/bin/sh", "-c", command, "sh", path[0] == '/' ? "" : "./", path, NULL};
    struct process_result result = process_run(&(struct process_request){.argv = words});
    if (result.ending != PROCESS_EXITED || result.code != 0) {
        fatal("cannot list the collector's imports with nm: %s", result.errors.bytes);
    }
    return result;
}

static void test_imports(struct rig *rig) {
    rig_require(strpbrk(rig->check->collector, "/.") != NULL); /* a path, not a built-in name */
    struct process_result result = list_imports(rig->check->collector);
    char *found = NULL;
    for (char *rest = result.output.bytes; rest != NULL;) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, " @")] = '\0';
        if (is_ready_made(line)) {
            lab_append(&found, "%s%s", found != NULL ? ", " : "", line);
        }
    }
    process_free(&result);
    if (found != NULL) {
        rig_object(rig, GC_IMPORTS, "the collector imports work that the homework asks for", NULL,
                   "it imports %s. The homework allows no built-in collector, and no ready-made "
                   "marker or sweeper. Spaces, bitmaps and forwarding words are allowed.",
                   found);
    }
}

/* Effort. The rig would stop at the live count, so this has a heap of its own, with one root. */

static void visit_root(void *root, enum gc_frames frames, gc_root_visitor *visitor, void *visit) {
    (void)frames;
    visitor(visit, root, GC_ROOT_GLOBAL, NULL);
}

static void test_effort(struct rig *rig) {
    enum { DEAD_PAIRS = 10, SIZE = 1 << 16 };
    gc_word root = 0;
    rig->subject =
        subject_create(&(struct gc_options){.collector = rig->collector, .fixed_heap = SIZE},
                       &(struct gc_program){.context = &root, .visit_roots = visit_root});
    subject_make_garbage(&rig->subject, DEAD_PAIRS);
    gc_cell *pair = subject_allocate(&rig->subject, 1);
    *pair = (gc_cell){{0, 0}};
    root = gc_pair_reference(pair);
    subject_collect(&rig->subject);
    if (gc_totals(rig->subject.heap).live == DEAD_PAIRS + 1 && gc_address(root) == pair &&
        subject_allocate(&rig->subject, 1) == pair + 1) {
        rig_object(rig, GC_IDLE, "the collector does nothing yet", NULL,
                   "collect moved nothing, freed nothing, and called %d dead pairs live",
                   DEAD_PAIRS);
    }
}

/* Other stages excuse a collector that is not plain from their exact counts. */
static void test_plainness(struct rig *rig) {
    if (!rig->profile.is_plain) {
        rig_object(rig, GC_OTHER_KIND, other_kind, NULL,
                   "it has traits %u and %s barrier. The homework traces exactly the live data, in "
                   "one pause: it has no barrier, and no trait but GC_SLIDES.",
                   rig->collector->traits, rig->collector->barrier != NULL ? "a" : "no");
    }
}

/* Movement */

/* The order of the roots, and of the sizes, is not that of the addresses. */
static void add_mixed_data(struct rig *rig) {
    enum { OBJECTS = 2 * RIG_CHAINS + 50, LARGE = 5000 };
    if (rig->pauses > 0) {
        rig_keep(rig, LARGE);
    }
    for (size_t i = 0; i < OBJECTS; i++) {
        rig_drop(rig, 1 + i % 3);
        rig_keep(rig, 1 + i * i % 7);
    }
}

static void check_moves(const struct rig *rig, size_t moves) {
    if (rig->last.report.kind != GC_MAJOR) {
        rig_object(rig, GC_MISREPORT, "the pause is of the wrong kind", NULL,
                   "pause %" PRIu64 " was not GC_MAJOR, as every pause of the homework is",
                   rig->pauses);
    }
    if (rig->check->homework == HOMEWORK_COPY && moves < rig->kept_objects) {
        rig_object(rig, moves == 0 ? GC_OTHER_KIND : GC_DESIGN,
                   moves == 0 ? other_kind : "some survivors were not copied", NULL,
                   "a collection moved %zu of %zu survivors; the copy homework copies every one",
                   moves, rig->kept_objects);
    }
    if (rig->check->homework == HOMEWORK_MS && moves > 0) {
        rig_object(rig, GC_OTHER_KIND, other_kind, NULL,
                   "a collection moved %zu of %zu survivors; the ms homework moves nothing", moves,
                   rig->kept_objects);
    }
    if (rig->check->homework == HOMEWORK_COMPACT && moves == 0 && rig->pauses == 1) {
        rig_object(rig, GC_OTHER_KIND, other_kind, NULL,
                   "a collection moved none of %zu survivors, which had garbage between them; the "
                   "compact homework slides them together",
                   rig->kept_objects);
    }
    if (rig->check->homework == HOMEWORK_COMPACT && moves == rig->kept_objects &&
        rig->pauses == 2 && !rig->profile.slides) {
        rig_object(
            rig, GC_OTHER_KIND, other_kind, NULL,
            "a collection moved all %zu survivors, though the one before had left no garbage "
            "between them; the compact homework slides them down, and copies none away",
            moves);
    }
}

static void collect_mixed_data(struct rig *rig) {
    enum { SIZE = 40000, COLLECTIONS = 4 };
    rig_start(rig, (struct gc_options){.growth_unit = rig_size_for(rig, SIZE), .verify = true});
    for (size_t i = 0; i < COLLECTIONS; i++) {
        if (i % 2 == 0) {
            add_mixed_data(rig);
        }
        check_moves(rig, rig_count_moves(rig, i == 0 || i == COLLECTIONS - 1));
    }
}

/* The verifier knows what sliding is, and is told to expect it whatever the collector declares. */
static void test_movement(struct rig *rig) {
    collect_mixed_data(rig);
    if (rig->check->homework == HOMEWORK_COMPACT) {
        rig->further_traits = GC_SLIDES;
        collect_mixed_data(rig);
    }
}

/* Laziness. These pauses come when the last sweep is over, so none has a sweep to finish; and there
 * are holes all over the heap, so the first request is met at once. */

static void check_laziness(const struct rig *rig) {
    size_t heap = rig_heap_size(rig);
    uint64_t in_pause = rig->last.swept_after - rig->last.swept_before;
    uint64_t by_first_run = rig_swept(rig) - rig->last.swept_before;
    bool is_possible = by_first_run <= 2 * heap; /* or else `statistics` finds it miscounted */
    if (by_first_run > heap / 2 && is_possible) {
        rig_object(rig, GC_DESIGN, "the sweep is not lazy",
                   in_pause > heap / 2
                       ? "collect sweeps. It should only mark, and set the sweep back to the "
                         "start; take_run then sweeps until it has found a run."
                       : "take_run, size_needed or resize sweeps the whole heap at once. take_run "
                         "should stop at the first run that is large enough, or soon after.",
                   "%" PRIu64 " of the heap's %zu cells were swept in the pause, and %" PRIu64
                   " by the time that the next pair was allocated",
                   in_pause, heap, by_first_run);
    }
}

/* Whatever `swept` says, a sweep that writes links in the holes shows how far it has come. Each
 * hole is two dead pairs, which held zeros. */
static void check_holes(const struct rig *rig, gc_cell *const *dead, size_t holes) {
    static const gc_cell zeros;
    size_t written = 0;
    for (size_t i = 0; i < holes; i++) {
        written += memcmp(dead[2 * i], &zeros, sizeof zeros) != 0 ||
                   memcmp(dead[2 * i + 1], &zeros, sizeof zeros) != 0;
    }
    if (written > holes / 4 * 3) {
        rig_object(rig, GC_DESIGN, "the sweep is not lazy",
                   "The whole heap is swept at once, and `swept` counts it later. collect should "
                   "only mark; take_run then sweeps until it has found a run.",
                   "by the time that the next pair was allocated after a pause, the collector had "
                   "written in %zu of %zu holes, all over the heap",
                   written, holes);
    }
}

static void test_laziness(struct rig *rig) {
    enum { SIZE = 120000, CHUNKS = 8, HOLES = SIZE * 3 / 10 };
    rig_require(rig->check->homework == HOMEWORK_MS);
    if (rig->collector->swept == NULL) {
        rig_object(rig, GC_DESIGN, "the sweep is not counted", NULL,
                   "the descriptor has no .swept, so a lazy sweep cannot be told from an eager "
                   "one. It must return the cells swept since create.");
    }
    rig_start(rig, (struct gc_options){.fixed_heap = SUBJECT_GROWTH_UNIT});
    rig_grow(rig, SIZE, CHUNKS);
    static gc_cell *dead[2 * HOLES];
    uint64_t pauses = rig->pauses;
    for (size_t i = 0; i < HOLES; i++) {
        rig_keep(rig, 1);
        dead[2 * i] = rig_drop(rig, 1);
        dead[2 * i + 1] = rig_drop(rig, 1);
    }
    rig_drop_until_pause(rig, 1);
    check_laziness(rig);
    if (rig->pauses == pauses + 1) {
        check_holes(rig, dead, HOLES);
    }
    rig_drop_until_pause(rig, 1);
    check_laziness(rig);
}

/* Sizing. The stage `sizing` judges how well the rule does. */

static size_t size_at_gamma(struct rig *rig, unsigned above_least) {
    enum { PAIRS = 2000 };
    rig_start(rig, (struct gc_options){.gamma = rig->collector->least_gamma + above_least});
    rig_keep_pairs(rig, PAIRS, false);
    subject_collect(&rig->subject);
    return rig_heap_size(rig);
}

static void test_own_sizing(struct rig *rig) {
    enum { LOW = 100, HIGH = 2000 };
    rig_require(rig->check->own_sizing);
    if (rig->collector->choose_size == NULL) {
        rig_object(rig, GC_DESIGN, "the collector does not size its own heap", NULL,
                   "the descriptor has no .choose_size, which --own-sizing requires");
    }
    if (size_at_gamma(rig, HIGH) <= size_at_gamma(rig, LOW)) {
        rig_object(rig, GC_DESIGN, "choose_size ignores gamma", NULL,
                   "with the same live data, a gamma higher by %d gave no larger a heap",
                   (HIGH - LOW) / 100);
    }
}

const struct experiment design_experiments[] = {
    {"what the collector imports", test_imports},
    {"whether it collects at all", test_effort},
    {"what the collector declares", test_plainness},
    {"which survivors move", test_movement},
    {"when the sweep happens", test_laziness},
    {"who sizes the heap", test_own_sizing},
    {NULL, NULL},
};
