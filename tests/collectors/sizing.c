/* The sizing rule, under collectors that are not built in. */
#include "collectors.h"

#include "collector.h"

/* Sticky marks: whatever survives once is old. It never chooses a major collection, and it needs no
 * barrier, since the test changes no object. */
struct sticky {
    struct gc_swept_heap base;
    struct gc_heap *heap;
    struct gc_marker marker;
};

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct sticky *sticky = calloc(1, sizeof *sticky);
    ck_assert_ptr_nonnull(sticky);
    struct gc_side_tables tables = {{&sticky->marker.marks}, {&sticky->marker.stack}};
    ck_assert(gc_swept_heap_create(&sticky->base, max_cells, tables));
    sticky->heap = heap;
    sticky->base.sweeper.marks = &sticky->marker.marks;
    return sticky;
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct sticky *sticky = state;
    return gc_sweep(&sticky->base.sweeper, cells, run);
}

static void return_run(void *state, struct gc_run used) {
    struct sticky *sticky = state;
    gc_unsweep(&sticky->base.sweeper, used.end);
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct sticky *sticky = state;
    if (full) {
        gc_clear_marks(&sticky->marker);
    }
    gc_visit_roots(sticky->heap, GC_ALL_FRAMES, gc_shade_root, &sticky->marker);
    gc_mark_all(&sticky->marker);
    gc_restart_sweep(&sticky->base.sweeper);
    *report = (struct gc_report){full ? GC_MAJOR : GC_MINOR, sticky->marker.marked, 0};
    return true;
}

static const struct gc_collector never_major = {
    .name = "sticky",
    .least_gamma = 100,
    .default_gamma = 200,
    .traits = GC_FLOATING_GARBAGE,
    .create = create,
    .destroy = gc_swept_heap_destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = gc_swept_heap_size_needed,
    .resize = gc_swept_heap_resize,
};

/* Each list is alive at one collection, and dead soon after. */
START_TEST(dead_old_objects_do_not_grow_the_heap_for_ever) {
    enum { LENGTH = 50000, COLLECTIONS = 30, FLOOR = (4 << 20) / sizeof(gc_cell) };
    struct fixture f;
    open_heap_on(&f, (struct gc_options){.collector = &never_major, .gamma = 200});
    for (int i = 0; i < COLLECTIONS; i++) {
        f.roots[0] = NIL;
        push_numbers(&f, 0, LENGTH);
        for (uint64_t seen = gc_totals(f.heap).collections;
             gc_totals(f.heap).collections == seen;) {
            make_garbage(&f, 1000);
        }
    }
    ck_assert_uint_le(gc_totals(f.heap).peak_heap, FLOOR + 2 * 3 * LENGTH + 1000);
    close_heap(&f);
}
END_TEST

static size_t gamma_times_live(void *state, const struct gc_sizing *sizing) {
    (void)state;
    return gc_max(sizing->heap, sizing->live * sizing->gamma / 100);
}

START_TEST(with_its_own_rule_the_default_gamma_decides) {
    struct gc_collector own = gc_compact_collector;
    own.default_gamma = 250;
    own.choose_size = gamma_times_live;
    struct fixture f;
    open_heap_on(&f, (struct gc_options){.collector = &own});
    push_numbers(&f, 0, 1000);
    make_garbage(&f, 100000);
    ck_assert_uint_eq(gc_totals(f.heap).heap, 2500);
    close_heap(&f);
}
END_TEST

void add_own_sizing_tests(Suite *suite) {
    add_test(suite, dead_old_objects_do_not_grow_the_heap_for_ever, 1);
    add_test(suite, with_its_own_rule_the_default_gamma_decides, 1);
}
