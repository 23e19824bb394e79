/* Seeded random mutators. Each change is also made to a model, in which nothing moves or dies. */
#include "fixture.h"

#include <stdlib.h>

enum { STEPS = 6000, STEPS_PER_COMPARISON = 50, MAX_CELLS = 4 };

/* Nodes are numbered from 1, and a field that holds 0 is NIL. */
struct node {
    size_t cells;
    bool is_pair;
    size_t fields[2 * MAX_CELLS];
    gc_word seen_at; /* during a comparison */
};

struct mutator {
    struct fixture fixture;
    struct node nodes[STEPS + 1];
    size_t count;
    size_t roots[ROOTS];
    unsigned seed;
};

/* One object, in the heap and in the model. */
struct place {
    gc_word word;
    size_t node;
};

static size_t below(struct mutator *m, size_t bound) {
    return (size_t)rand_r(&m->seed) % bound;
}

static size_t first_field(const struct node *node) {
    return node->is_pair ? 0 : 1;
}

static size_t some_field(struct mutator *m, size_t index) {
    const struct node *node = &m->nodes[index];
    return first_field(node) + below(m, 2 * node->cells - first_field(node));
}

static struct place field_of(const struct mutator *m, struct place place, size_t field) {
    return (struct place){gc_words(gc_address(place.word))[field],
                          m->nodes[place.node].fields[field]};
}

/* A short random walk from a root. */
static struct place some_place(struct mutator *m) {
    size_t root = below(m, ROOTS);
    struct place place = {m->fixture.roots[root], m->roots[root]};
    for (size_t steps = below(m, 12); steps > 0 && place.node != 0; steps--) {
        struct place next = field_of(m, place, some_field(m, place.node));
        place = next.node != 0 ? next : place;
    }
    return place;
}

static void store(struct mutator *m, struct place object, struct place value) {
    if (object.node != 0) {
        size_t field = some_field(m, object.node);
        gc_store(m->fixture.heap, gc_address(object.word), field, value.word);
        m->nodes[object.node].fields[field] = value.node;
    }
}

static void set_root(struct mutator *m, size_t root, struct place value) {
    m->fixture.roots[root] = value.word;
    m->roots[root] = value.node;
}

static struct place allocate(struct mutator *m) {
    struct node *node = &m->nodes[++m->count];
    node->is_pair = below(m, 2) == 0;
    node->cells = node->is_pair ? 1 : 1 + below(m, MAX_CELLS);
    gc_word word = node->is_pair ? cons(&m->fixture, NIL, NIL) : vector(&m->fixture, node->cells);
    if (word == NIL) {
        ck_abort_msg("%s", gc_failure(m->fixture.heap));
    }
    return (struct place){word, m->count};
}

/* Only the last root is ever dropped outright, so that the graph has time to grow. */
static void mutate(struct mutator *m) {
    size_t choice = below(m, 10);
    struct place value = choice < 7 ? allocate(m) : some_place(m);
    if (choice < 3) {
        size_t root = below(m, ROOTS);
        store(m, value, (struct place){m->fixture.roots[root], m->roots[root]});
        set_root(m, root, value);
    } else if (choice == 3 || choice == 9) {
        set_root(m, ROOTS - 1, value);
    } else {
        store(m, some_place(m), value);
    }
}

/* Adds up the cells reached. The recursion is no deeper than STEPS. */
static bool matches(struct mutator *m, struct place place, size_t *cells) {
    struct node *node = &m->nodes[place.node];
    if (place.node == 0 || node->seen_at != NIL) {
        return place.word == node->seen_at;
    }
    node->seen_at = place.word;
    *cells += node->cells;
    bool ok = (place.word & GC_TAG_MASK) == (node->is_pair ? GC_PAIR_TAG : GC_OBJECT_TAG) &&
              gc_cells_in(gc_address(place.word)) == node->cells;
    for (size_t i = first_field(node); ok && i < 2 * node->cells; i++) {
        ok = matches(m, field_of(m, place, i), cells);
    }
    return ok;
}

static size_t compare(struct mutator *m) {
    for (size_t i = 1; i <= m->count; i++) {
        m->nodes[i].seen_at = NIL;
    }
    size_t cells = 0;
    bool ok = true;
    for (int i = 0; ok && i < ROOTS; i++) {
        ok = matches(m, (struct place){m->fixture.roots[i], m->roots[i]}, &cells);
    }
    ck_assert_msg(ok, "the heap differs from the model after %zu allocations", m->count);
    return cells;
}

static const struct gc_options settings[] = {
    {0},
    {.gamma = 210, .growth_unit = 1},
    {.gamma = 250, .growth_unit = 3, .shrink_gamma = 260},
    {.gamma = 300, .growth_unit = 1000},
    {.growth_unit = 1, .stress = 1},
    {.gamma = 220, .stress = 7},
    {.gamma = 230, .shrink_gamma = 240, .stress = 31, .verify = true},
};

enum { SETTINGS = sizeof settings / sizeof settings[0], SEEDS = 2 };

START_TEST(random_mutators_agree_with_the_model) {
    static struct mutator mutator;
    struct mutator *m = &mutator;
    *m = (struct mutator){.seed = _i / COLLECTORS};
    int collector = _i % COLLECTORS;
    open_heap(&m->fixture, collector, settings[_i / COLLECTORS % SETTINGS]);
    for (int step = 1; step <= STEPS; step++) {
        mutate(m);
        if (step % STEPS_PER_COMPARISON == 0) {
            compare(m);
        }
        if (step % 1700 == 0) {
            uint64_t live = live_cells(&m->fixture);
            ck_assert(collector == CONSERVATIVE ? live >= compare(m) : live == compare(m));
        }
    }
    ck_assert_uint_gt(gc_totals(m->fixture.heap).collections, 6);
    ck_assert_uint_gt(gc_totals(m->fixture.heap).peak_live, 50);
    close_heap(&m->fixture);
}
END_TEST

/* Moves the far half of a list behind its head, over and over. Without a barrier, an incremental
 * marker that has passed the head loses that half. */
START_TEST(rotating_a_list_loses_nothing) {
    enum { LENGTH = 400 };
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.gamma = 250, .stress = 1});
    push_numbers(&f, 0, LENGTH + 1);
    for (int turn = 0; turn < 2000; turn++) {
        make_garbage(&f, 1);
        gc_word middle = f.roots[0];
        for (int i = 0; i < LENGTH / 2; i++) {
            middle = cdr(middle);
        }
        gc_word last = middle;
        while (cdr(last) != NIL) {
            last = cdr(last);
        }
        gc_store(f.heap, gc_address(last), 1, cdr(f.roots[0]));
        gc_store(f.heap, gc_address(f.roots[0]), 1, cdr(middle));
        gc_store(f.heap, gc_address(middle), 1, NIL);
    }
    assert_numbers(f.roots[0], LENGTH + 1);
    close_heap(&f);
}
END_TEST

void add_model_tests(Suite *suite) {
    add_test(suite, random_mutators_agree_with_the_model, COLLECTORS * SETTINGS * SEEDS);
    add_test(suite, rotating_a_list_loses_nothing, COLLECTORS);
}
