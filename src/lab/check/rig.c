#include "lab/check/trial.h"

#include <dlfcn.h>

/* The watcher. It hands the heap the collector's own state, and so must find the rig here. */

static struct rig *watched;

static void *create(struct gc_heap *heap, size_t max_cells) {
    watched->state = watched->collector->create(heap, max_cells);
    return watched->state;
}

/* With no verifier, a collector that loses data would be blamed for the figures that follow. */
static void check_live(const struct rig *rig) {
    size_t live = rig->kept_cells + rig->newest_cells;
    const struct gc_report *report = &rig->last.report;
    if (!rig->is_verified && rig->profile.is_plain && report->kind == GC_MAJOR &&
        report->live != live) {
        finding_fail(GC_MISREPORT, "the live count is wrong, so nothing can be measured", NULL,
                     "the collector reports a live count of %zu; reachable cells: %zu",
                     report->live, live);
    }
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct rig *rig = watched;
    rig->pauses++;
    rig->last = (struct rig_pause){.allocated = rig->allocated, .swept_before = rig_swept(rig)};
    bool is_done = rig->collector->collect(state, full, report);
    rig->last.report = *report;
    rig->last.swept_after = rig_swept(rig);
    if (is_done) {
        check_live(rig);
    }
    return is_done;
}

static size_t size_needed(void *state, size_t cells) {
    watched->last.size_needed = watched->collector->size_needed(state, cells);
    return watched->last.size_needed;
}

static size_t resize(void *state, size_t cells) {
    watched->size_asked = cells;
    return watched->collector->resize(state, cells);
}

/* A collector with a rule of its own may count on that rule never to shrink the heap. */
static size_t dictate_size(void *state, const struct gc_sizing *sizing) {
    (void)state;
    bool may_shrink = watched->collector->choose_size == NULL;
    return gc_max(watched->dictated_size, may_shrink ? 0 : sizing->heap);
}

/* The program */

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    struct rig *rig = context;
    (void)frames;
    for (size_t i = 0; i < gc_min(rig->kept_objects, RIG_CHAINS); i++) {
        visitor(visit, &rig->chains[i], GC_ROOT_GLOBAL, NULL);
    }
    visitor(visit, &rig->newest, GC_ROOT_GLOBAL, NULL);
}

void rig_require(bool applies) {
    if (!applies) {
        finding_exit(true, finding_make(GC_NOT_APPLICABLE, "the trial was skipped", NULL,
                                        "it does not apply to this collector"));
    }
}

void rig_start(struct rig *rig, struct gc_options options) {
    subject_destroy(&rig->subject);
    *rig = (struct rig){rig->check,
                        rig->collector,
                        rig->profile,
                        rig->further_traits,
                        .dictated_size = options.fixed_heap,
                        .watcher = *rig->collector,
                        .is_verified = options.verify};
    watched = rig;
    rig->watcher.traits |= rig->further_traits;
    rig->watcher.create = create;
    rig->watcher.collect = collect;
    rig->watcher.size_needed = size_needed;
    rig->watcher.resize = resize;
    if (options.fixed_heap != 0) {
        rig->watcher.choose_size = dictate_size;
        options.growth_unit = options.fixed_heap;
        options.fixed_heap = 0;
    }
    options.collector = &rig->watcher;
    options.growth_unit = options.growth_unit != 0 ? options.growth_unit : SUBJECT_GROWTH_UNIT;
    options.max_heap = options.max_heap != 0 ? options.max_heap : RIG_CEILING;
    rig->subject =
        subject_create(&options, &(struct gc_program){.context = rig, .visit_roots = visit_roots});
}

gc_cell *rig_fill(struct rig *rig, gc_cell *object, size_t cells) {
    if (object != NULL) {
        memset(object, 0, cells * sizeof *object);
        object->word[0] = cells > 1 ? gc_header(cells, 0) : 0;
        rig->allocated += cells;
    }
    if (rig->returns_runs) {
        rig->subject.heap->limit = rig->subject.heap->cursor;
    }
    return object;
}

static gc_word make_object(struct rig *rig, size_t cells) {
    gc_cell *object = rig_fill(rig, subject_allocate(&rig->subject, cells), cells);
    if (object == NULL) {
        finding_fail(GC_EXHAUSTION, "memory ran out too soon", NULL,
                     "a request for %zu failed; live cells: %zu, heap size: %zu", cells,
                     rig->kept_cells, rig_heap_size(rig));
    }
    return cells == 1 ? gc_pair_reference(object) : gc_object_reference(object);
}

static gc_word *link_of(gc_word reference) {
    return &gc_address(reference)->word[1];
}

void rig_keep(struct rig *rig, size_t cells) {
    gc_word object = make_object(rig, cells);
    gc_word *chain = &rig->chains[rig->kept_objects++ % RIG_CHAINS];
    *link_of(object) = *chain;
    *chain = object;
    rig->kept_cells += cells;
}

void rig_keep_pairs(struct rig *rig, size_t pairs, bool leaves_holes) {
    for (size_t i = 0; i < pairs; i++) {
        if (leaves_holes) {
            rig_drop(rig, 1);
        }
        rig_keep(rig, 1);
    }
}

/* The second reference is the car of a new pair. */
void rig_keep_shared(struct rig *rig, size_t cells) {
    const gc_word *shared = &rig->chains[rig->kept_objects % RIG_CHAINS];
    rig_keep(rig, cells);
    const gc_word *holder = &rig->chains[rig->kept_objects % RIG_CHAINS];
    rig_keep(rig, 1);
    gc_address(*holder)->word[0] = *shared;
    rig->shared_objects++;
    rig->shared_cells += cells;
}

gc_cell *rig_drop(struct rig *rig, size_t cells) {
    return gc_address(make_object(rig, cells));
}

void rig_replace_newest(struct rig *rig, size_t cells) {
    rig->newest = make_object(rig, cells);
    rig->newest_cells = cells;
}

void rig_drop_until_pause(struct rig *rig, size_t cells) {
    for (uint64_t pauses = rig->pauses; rig->pauses == pauses;) {
        rig_drop(rig, cells);
    }
}

void rig_grow(struct rig *rig, size_t size, size_t steps) {
    for (size_t step = 1; step <= steps; step++) {
        rig->dictated_size = size * step / steps;
        subject_collect(&rig->subject);
    }
}

/* A reference to each kept object. The caller frees the list. */
static gc_word *list_objects(const struct rig *rig) {
    gc_word *objects = allocate_items(rig->kept_objects, sizeof *objects);
    for (size_t i = 0; i < rig->kept_objects; i++) {
        objects[i] = i < RIG_CHAINS ? rig->chains[(rig->kept_objects - 1 - i) % RIG_CHAINS]
                                    : *link_of(objects[i - RIG_CHAINS]);
    }
    return objects;
}

size_t rig_count_moves(struct rig *rig, bool full) {
    scoped gc_word *before = list_objects(rig);
    if (full) {
        subject_collect(&rig->subject);
    } else {
        rig_drop_until_pause(rig, 1);
    }
    scoped gc_word *after = list_objects(rig);
    size_t moves = 0;
    for (size_t i = 0; i < rig->kept_objects; i++) {
        moves += before[i] != after[i];
    }
    return moves;
}

/* Measuring */

size_t rig_heap_size(const struct rig *rig) {
    return gc_totals(rig->subject.heap).heap;
}

uint64_t rig_swept(const struct rig *rig) {
    return rig->collector->swept != NULL ? rig->collector->swept(rig->state) : 0;
}

size_t rig_size_for(const struct rig *rig, size_t cells) {
    return cells * rig->collector->least_gamma / 100;
}

bool has_memory_checker(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    return dlsym(RTLD_DEFAULT, "__asan_init") != NULL ||
           (preloaded != NULL && strstr(preloaded, "vgpreload") != NULL);
}

size_t peak_bytes_used(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)system_peak_kib(&usage) * 1024;
}
