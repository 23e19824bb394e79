/* In the heap, an object is a header, its number, and a word for each edge. */
#include "lab/heap/heap.h"

#include "gc.h"

enum { NUMBER_WORD = 1, FIRST_EDGE_WORD = 2, IMMEDIATE_SHIFT = 2 };

struct roots {
    gc_word *slots;
    size_t count;
};

struct graph graph_create(size_t object_count) {
    return (struct graph){.objects = lab_allocate(object_count, sizeof(struct edges)),
                          .object_count = object_count,
                          .survivors = lab_allocate(object_count, sizeof(size_t))};
}

struct edges graph_edges(size_t count) {
    return (struct edges){count > 0 ? lab_allocate(count, sizeof(size_t)) : NULL, count};
}

void graph_free(struct graph *graph) {
    for (size_t i = 0; i < graph->object_count; i++) {
        free(graph->objects[i].targets);
    }
    free(graph->objects);
    free(graph->roots.targets);
    free(graph->survivors);
}

static size_t cells_for(const struct edges *object) {
    return (FIRST_EDGE_WORD + object->count + 1) / 2;
}

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    const struct roots *roots = context;
    (void)frames;
    for (size_t i = 0; i < roots->count; i++) {
        visitor(visit, &roots->slots[i], GC_ROOT_GLOBAL, NULL);
    }
}

/* The heap holds every object, so nothing is collected or moved until it is asked for. */
static struct gc_heap *make_heap(const struct graph *graph, struct roots *roots) {
    struct gc_error error;
    struct gc_options options = {.collector = gc_find_collector("compact", &error),
                                 .fixed_heap = 1};
    for (size_t i = 0; i < graph->object_count; i++) {
        options.fixed_heap += cells_for(&graph->objects[i]);
    }
    struct gc_program program = {.context = roots, .visit_roots = visit_roots};
    return lab_checked(gc_heap_create(&options, &program, &error));
}

static gc_cell *allocate_object(struct gc_heap *heap, size_t number, size_t cells) {
    gc_cell *object = lab_checked(gc_allocate(heap, cells));
    object[0] = (gc_cell){{gc_header(cells, 0), number << IMMEDIATE_SHIFT}};
    for (size_t i = 1; i < cells; i++) {
        object[i] = (gc_cell){{0, 0}};
    }
    return object;
}

static gc_word reference_to(gc_cell *const *addresses, size_t target) {
    return target == NO_OBJECT ? 0 : gc_object_reference(addresses[target]);
}

/* Returns the lowest address. */
static gc_cell *build(const struct graph *graph, struct gc_heap *heap, struct roots *roots) {
    gc_cell **addresses = lab_allocate(graph->object_count, sizeof(gc_cell *));
    for (size_t i = 0; i < graph->object_count; i++) {
        addresses[i] = allocate_object(heap, i, cells_for(&graph->objects[i]));
    }
    for (size_t i = 0; i < graph->object_count; i++) {
        for (size_t edge = 0; edge < graph->objects[i].count; edge++) {
            gc_store(heap, addresses[i], FIRST_EDGE_WORD + edge,
                     reference_to(addresses, graph->objects[i].targets[edge]));
        }
    }
    for (size_t i = 0; i < roots->count; i++) {
        roots->slots[i] = reference_to(addresses, graph->roots.targets[i]);
    }
    gc_cell *lowest = addresses[0];
    free(addresses);
    return lowest;
}

static size_t number_of(const gc_cell *object) {
    return object->word[NUMBER_WORD] >> IMMEDIATE_SHIFT;
}

static void read_edges(const struct edges *edges, const gc_word *words) {
    for (size_t i = 0; i < edges->count; i++) {
        edges->targets[i] = gc_is_reference(words[i]) ? number_of(gc_address(words[i])) : NO_OBJECT;
    }
}

void graph_collect(struct graph *graph) {
    struct roots roots = {lab_allocate(graph->roots.count, sizeof(gc_word)), graph->roots.count};
    struct gc_heap *heap = make_heap(graph, &roots);
    gc_cell *object = build(graph, heap, &roots);
    if (!gc_collect(heap)) {
        lab_fail("%s", gc_failure(heap));
    }
    read_edges(&graph->roots, roots.slots);
    for (size_t left = gc_totals(heap).live; left > 0; object += gc_cells_in(object)) {
        graph->survivors[graph->survivor_count++] = number_of(object);
        read_edges(&graph->objects[number_of(object)], gc_words(object) + FIRST_EDGE_WORD);
        left -= gc_cells_in(object);
    }
    gc_heap_destroy(heap);
    free(roots.slots);
}
