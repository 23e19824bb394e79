#include "fixture.h"

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    struct fixture *fixture = context;
    for (int i = 0; i < ROOTS; i++) {
        visitor(visit, &fixture->roots[i], GC_ROOT_GLOBAL, NULL);
    }
    for (size_t i = 0; i < fixture->more_globals; i++) {
        visitor(visit, &(gc_word){NIL}, GC_ROOT_GLOBAL, NULL);
    }
    for (int i = 0; i < 2; i++) {
        visitor(visit, &fixture->operands[i], GC_ROOT_TEMPORARY, NULL);
    }
    size_t first = frames == GC_CHANGED_FRAMES ? fixture->watermark : 0;
    for (size_t i = first; i < fixture->depth && frames != GC_NO_FRAMES; i++) {
        visitor(visit, &fixture->stack[i], GC_ROOT_STACK, NULL);
        fixture->frames_visited++;
    }
}

static void set_watermark(void *context) {
    struct fixture *fixture = context;
    fixture->watermark = fixture->depth;
}

static struct gc_stack stack(void *context) {
    struct fixture *fixture = context;
    if (fixture->stack == NULL) {
        return (struct gc_stack){0};
    }
    return (struct gc_stack){fixture->stack, fixture->stack + fixture->depth};
}

static unsigned desired_gamma(void *context, unsigned least) {
    struct fixture *fixture = context;
    (void)least;
    return fixture->desired_gamma;
}

struct gc_program program_for(struct fixture *fixture) {
    return (struct gc_program){fixture, visit_roots, set_watermark, stack, desired_gamma, NULL};
}

void open_heap(struct fixture *fixture, int collector, struct gc_options options) {
    struct gc_error error;
    struct gc_program program = program_for(fixture);
    int index = collector + (collector >= BUILTIN_conservative);
    options.collector =
        gc_builtin_collector(collector == CONSERVATIVE ? BUILTIN_conservative : index);
    if (options.growth_unit == 0 && (options.max_heap == 0 || options.max_heap >= 24)) {
        options.growth_unit = 24; /* configure may have chosen another default */
    }
    *fixture = (struct fixture){0};
    fixture->heap = gc_heap_create(&options, &program, &error);
    ck_assert_msg(fixture->heap != NULL, "%s", error.message);
}

void close_heap(struct fixture *fixture) {
    ck_assert(gc_heap_destroy(fixture->heap));
}

gc_word cons(struct fixture *fixture, gc_word head, gc_word tail) {
    fixture->operands[0] = head;
    fixture->operands[1] = tail;
    gc_cell *pair = gc_allocate(fixture->heap, 1);
    if (pair != NULL) {
        *pair = (gc_cell){{fixture->operands[0], fixture->operands[1]}};
    }
    fixture->operands[0] = fixture->operands[1] = NIL;
    return pair != NULL ? gc_pair_reference(pair) : NIL;
}

gc_word vector(struct fixture *fixture, size_t cells) {
    gc_cell *object = gc_allocate(fixture->heap, cells);
    if (object == NULL) {
        return NIL;
    }
    for (size_t i = 0; i < cells; i++) {
        object[i] = (gc_cell){{NIL, NIL}};
    }
    object->word[0] = gc_header(cells, 1);
    return gc_object_reference(object);
}

/* A passing ck_assert costs a system call, so loops assert only once they have ended. */

void push_numbers(struct fixture *fixture, int root, size_t length) {
    bool ok = true;
    for (size_t i = 1; ok && i <= length; i++) {
        fixture->roots[root] = cons(fixture, number(i), fixture->roots[root]);
        ok = fixture->roots[root] != NIL;
    }
    ck_assert_msg(ok, "%s", gc_failure(fixture->heap));
}

void assert_numbers(gc_word list, size_t length) {
    for (; list != NIL && car(list) == number(length); list = cdr(list)) {
        length--;
    }
    ck_assert_msg(list == NIL && length == 0, "the list goes wrong %zu from its end", length);
}

void unlink_list(struct fixture *fixture, int root) {
    while (fixture->roots[root] != NIL) {
        gc_cell *pair = gc_address(fixture->roots[root]);
        fixture->roots[root] = pair->word[1];
        gc_store(fixture->heap, pair, 1, NIL);
    }
}

void make_garbage(struct fixture *fixture, size_t pairs) {
    while (pairs > 0 && cons(fixture, NIL, NIL) != NIL) {
        pairs--;
    }
    ck_assert_msg(pairs == 0, "%s", gc_failure(fixture->heap));
}

uint64_t live_cells(struct fixture *fixture) {
    ck_assert(gc_collect(fixture->heap));
    return gc_totals(fixture->heap).live;
}

void add_test(Suite *suite, const TTest *test, int count) {
    TCase *group = tcase_create(test->name);
    tcase_set_timeout(group, 120);
    tcase_add_loop_test(group, test, 0, count);
    suite_add_tcase(suite, group);
}
