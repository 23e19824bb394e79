/* A program that breaks one of gc.h's rules, as its argument says, on a heap with the verifier. */
#include "gc.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static struct gc_heap *heap;
static gc_word root;

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    (void)context, (void)frames;
    visitor(visit, &root, GC_ROOT_GLOBAL, "xs");
}

static gc_cell *make(size_t cells, gc_word first) {
    gc_cell *object = gc_allocate(heap, cells);
    memset(object, 0, cells * sizeof *object);
    object->word[0] = first;
    return object;
}

static gc_cell *dead_pair(void) {
    make(1, 0);
    gc_cell *pair = make(1, 4);
    gc_collect(heap);
    return pair;
}

static void keep_a_dead_reference(void) {
    root = gc_pair_reference(dead_pair());
}

/* The path to it is too long to print whole. */
static void bury_a_dead_reference(void) {
    keep_a_dead_reference();
    for (int i = 0; i < 30; i++) {
        gc_cell *pair = make(1, 0);
        pair->word[i % 2] = root;
        root = gc_pair_reference(pair);
    }
}

static void point_inside_an_object(void) {
    root = gc_object_reference(make(2, gc_header(2, 0)) + 1);
}

static void use_the_wrong_tag(void) {
    root = gc_object_reference(make(1, 0));
}

static void leave_an_object_unfilled(void) {
    root = gc_pair_reference(gc_allocate(heap, 1));
}

static void write_the_wrong_size(void) {
    make(2, gc_header(3, 0));
}

static void read_a_dead_cell(void) {
    printf("%llx\n", (unsigned long long)dead_pair()->word[0]);
}

static void abort_outside_the_collector(void) {
    dead_pair();
    raise(SIGABRT);
}

static void do_nothing_wrong(void) {
    root = gc_pair_reference(make(1, 0));
}

static const struct {
    const char *name;
    void (*commit)(void);
} mistakes[] = {
    {"dead", keep_a_dead_reference},
    {"buried", bury_a_dead_reference},
    {"inside", point_inside_an_object},
    {"tag", use_the_wrong_tag},
    {"unfilled", leave_an_object_unfilled},
    {"size", write_the_wrong_size},
    {"read", read_a_dead_cell},
    {"abort", abort_outside_the_collector},
    {"none", do_nothing_wrong},
};

int main(int argc, char **argv) {
    struct gc_error error;
    heap = gc_heap_create(&(struct gc_options){.verify = true, .growth_unit = 200},
                          &(struct gc_program){.visit_roots = visit_roots}, &error);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        if (argc == 2 && heap != NULL && strcmp(argv[1], mistakes[i].name) == 0) {
            mistakes[i].commit();
            gc_collect(heap);
            gc_heap_destroy(heap);
            puts("finished");
            return EXIT_SUCCESS;
        }
    }
    return 2;
}
