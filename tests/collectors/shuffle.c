/* shuffle COLLECTOR STEPS [verify]: keeps moving the only references to objects from place to
 * place, which is what hides them from a marker. Prints the statistics, and fails if anything is
 * lost.
 *
 * A table holds lists, and each link of a list holds a box with a number in it. The table is one
 * large object. Every number stays in exactly one box, though the boxes are replaced. */
#include "gc.h"

#include <stdlib.h>
#include <time.h>

enum { LISTS = 511, BOXES = 8000, STEPS_BETWEEN_NAPS = 100 };

static struct gc_heap *heap;
static gc_word table; /* the only root, so this suits collectors that move nothing */
static unsigned seed = 1;

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    (void)context, (void)frames;
    visitor(visit, &table, GC_ROOT_GLOBAL, "table");
}

static gc_cell *allocate(size_t cells) {
    gc_cell *object = gc_allocate(heap, cells);
    if (object == NULL) {
        abort();
    }
    for (size_t i = 0; i < cells; i++) {
        object[i] = (gc_cell){{0, 0}};
    }
    return object;
}

static gc_word new_box(gc_word number) {
    size_t cells = 1 + (size_t)rand_r(&seed) % 3;
    gc_cell *box = allocate(cells);
    *box = (gc_cell){{gc_header(cells, 1), number}};
    gc_word self = gc_object_reference(box);
    if (cells == 3) {
        gc_words(box)[5] = self; /* a cycle, which counts alone cannot free */
    }
    return self;
}

static size_t some_list(void) {
    return 1 + (size_t)rand_r(&seed) % LISTS;
}

static gc_cell *first_link(size_t list) {
    return gc_address(gc_words(gc_address(table))[list]);
}

static void push_link(gc_cell *link) {
    size_t list = some_list();
    gc_store(heap, link, 1, gc_words(gc_address(table))[list]);
    gc_store(heap, gc_address(table), list, gc_pair_reference(link));
}

/* Moves the second link of some list to the front of another, and gives it a new box. */
static void step(void) {
    gc_cell *first = first_link(some_list());
    gc_cell *second = first != NULL ? gc_address(first->word[1]) : NULL;
    if (second != NULL) {
        gc_store(heap, first, 1, second->word[1]);
        push_link(second);
        gc_store(heap, second, 0, new_box(gc_address(second->word[0])->word[1]));
    }
}

static void build(void) {
    gc_cell *lists = allocate((LISTS + 1) / 2);
    lists->word[0] = gc_header((LISTS + 1) / 2, 0);
    table = gc_object_reference(lists);
    for (gc_word i = 0; i < BOXES; i++) {
        gc_cell *link = allocate(1);
        push_link(link);
        gc_store(heap, link, 0, new_box(i << 2));
    }
}

static bool has_every_number(void) {
    static bool is_seen[BOXES];
    size_t seen = 0;
    for (size_t list = 1; list <= LISTS; list++) {
        for (gc_cell *link = first_link(list); link != NULL; link = gc_address(link->word[1])) {
            gc_word number = gc_address(link->word[0])->word[1] >> 2;
            if (number >= BOXES || is_seen[number]) {
                return false;
            }
            is_seen[number] = true;
            seen++;
        }
    }
    return seen == BOXES;
}

int main(int argc, char **argv) {
    struct gc_error error = {.message = "usage: shuffle COLLECTOR STEPS [verify]"};
    struct gc_options options = {.gamma = 200, .shrink_gamma = 210, .stats = stdout};
    options.collector = argc >= 3 ? gc_find_collector(argv[1], &error) : NULL;
    options.verify = argc > 3;
    struct gc_program program = {.visit_roots = visit_roots};
    heap = options.collector != NULL ? gc_heap_create(&options, &program, &error) : NULL;
    if (heap == NULL) {
        (void)fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    build();
    for (long i = strtol(argv[2], NULL, 10); i > 0; i--) {
        step();
        if (heap->barrier_on && i % STEPS_BETWEEN_NAPS == 0 && getenv("NAPS") != NULL) {
            nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL); /* a marker's turn, on one core */
        }
    }
    bool is_intact = has_every_number();
    return gc_heap_destroy(heap) && is_intact ? EXIT_SUCCESS : EXIT_FAILURE;
}
