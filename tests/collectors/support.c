/* The toolkit, against plain arrays. The inputs are random, with a fixed seed. */
#include "collectors.h"

#include "collector.h"

enum { CELLS = 1000 };

static gc_cell cells[CELLS];
static unsigned seed = 1;

static size_t random_below(size_t bound) {
    return (size_t)rand_r(&seed) % bound;
}

/* Growing and draining take turns, so the count keeps crossing the length of the queue. */
START_TEST(a_worklist_gives_back_each_object_once) {
    struct gc_worklist list;
    ck_assert(gc_worklist_create(&list, CELLS) && gc_worklist_resize(&list, CELLS));
    bool is_held[CELLS] = {false};
    size_t held = 0;
    size_t mistakes = 0;
    for (size_t step = 0; step < 100000; step++) {
        size_t i = random_below(CELLS);
        bool is_growing = step / 100 % 2 == 0;
        if (!is_held[i] && random_below(4) < (is_growing ? 3 : 1)) {
            gc_worklist_push(&list, &cells[i]);
            is_held[i] = true;
            held++;
            continue;
        }
        gc_cell *object = i % 8 == 0 ? gc_worklist_pop_newest(&list) : gc_worklist_pop(&list);
        mistakes += object == NULL ? held > 0 : !is_held[object - cells];
        if (object != NULL) {
            is_held[object - cells] = false;
            held--;
        }
    }
    ck_assert_uint_eq(mistakes, 0);
    ck_assert_uint_eq(list.count, held);
    gc_worklist_destroy(&list);
}
END_TEST

START_TEST(ranks_count_the_cells_of_the_marked_objects) {
    struct gc_bitmap marks;
    gc_cell table[CELLS / GC_BLOCK_CELLS + 1];
    struct gc_space ranks = {.start = table};
    ck_assert(gc_bitmap_create(&marks, cells, CELLS) && gc_bitmap_resize(&marks, CELLS));
    bool is_marked[CELLS] = {false};
    for (size_t start = 0; start < CELLS;) {
        size_t size = gc_min(1 + random_below(_i == 0 ? 4 : 200), CELLS - start);
        cells[start].word[0] = gc_header(size, 0);
        if (random_below(2) == 0) {
            gc_set_remaining_bits(&marks, &cells[start]);
            memset(&is_marked[start], true, size);
        }
        start += size;
    }
    gc_count_ranks(&marks, &ranks, cells + CELLS);
    for (size_t i = 0, rank = 0; i < CELLS; rank += is_marked[i++]) {
        ck_assert(gc_is_set(&marks, &cells[i]) == is_marked[i]);
        ck_assert_uint_eq(gc_rank(&marks, &ranks, &cells[i]), rank);
    }
    gc_bitmap_destroy(&marks);
}
END_TEST

void add_support_tests(Suite *suite) {
    add_test(suite, a_worklist_gives_back_each_object_once, 1);
    add_test(suite, ranks_count_the_cells_of_the_marked_objects, 2);
}
