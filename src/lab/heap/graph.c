/* In the heap, an object is a header, its number, and a word for each edge. */
#include "lab/heap/heap.h"

#include "gc.h"

enum { NUMBER_WORD = 1, FIRST_EDGE_WORD = 2, IMMEDIATE_SHIFT = 2 };

struct roots {
    gc_word *slots;
    size_t count;
};

void graph_add_object(struct graph *graph) {
    array_push(&graph->objects, graph->targets.count);
}

size_t first_edge(const struct graph *graph, size_t object) {
    return object < graph->objects.count ? graph->objects.items[object] : graph->targets.count;
}

void graph_free(struct graph *graph) {
    free(graph->targets.items);
    free(graph->objects.items);
    free(graph->survivors.items);
    free(graph->is_live);
}

static size_t cells_for(const struct graph *graph, size_t object) {
    return (FIRST_EDGE_WORD + first_edge(graph, object + 1) - first_edge(graph, object) + 1) / 2;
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
    for (size_t i = 0; i < graph->objects.count; i++) {
        options.fixed_heap += cells_for(graph, i);
    }
    struct gc_program program = {.context = roots, .visit_roots = visit_roots};
    return checked(gc_heap_create(&options, &program, &error));
}

static gc_cell *allocate_object(struct gc_heap *heap, size_t number, size_t cells) {
    gc_cell *object = checked(gc_allocate(heap, cells));
    memset(object, 0, cells * sizeof *object);
    object[0] = (gc_cell){{gc_header(cells, 0), number << IMMEDIATE_SHIFT}};
    return object;
}

static gc_word reference_to(gc_cell *const *addresses, size_t target) {
    return target == NO_OBJECT ? 0 : gc_object_reference(addresses[target]);
}

/* Returns the lowest address. */
static gc_cell *build(const struct graph *graph, struct gc_heap *heap, struct roots *roots) {
    const uint64_t *targets = graph->targets.items;
    scoped gc_cell **addresses = allocate_items(graph->objects.count, sizeof(gc_cell *));
    for (size_t i = 0; i < graph->objects.count; i++) {
        addresses[i] = allocate_object(heap, i, cells_for(graph, i));
    }
    for (size_t i = 0; i < graph->objects.count; i++) {
        size_t word = FIRST_EDGE_WORD;
        for (size_t edge = first_edge(graph, i); edge < first_edge(graph, i + 1); edge++) {
            gc_store(heap, addresses[i], word++, reference_to(addresses, targets[edge]));
        }
    }
    for (size_t i = 0; i < roots->count; i++) {
        roots->slots[i] = reference_to(addresses, targets[i]);
    }
    return addresses[0];
}

static size_t number_of(const gc_cell *object) {
    return object->word[NUMBER_WORD] >> IMMEDIATE_SHIFT;
}

static void read_edges(struct graph *graph, size_t start, size_t end, const gc_word *word) {
    for (size_t i = start; i < end; i++, word++) {
        graph->targets.items[i] = gc_is_reference(*word) ? number_of(gc_address(*word)) : NO_OBJECT;
    }
}

void graph_collect(struct graph *graph) {
    size_t root_count = first_edge(graph, 0);
    struct roots roots = {allocate_items(root_count, sizeof(gc_word)), root_count};
    struct gc_heap *heap = make_heap(graph, &roots);
    gc_cell *object = build(graph, heap, &roots);
    if (!gc_collect(heap)) {
        fatal("%s", gc_failure(heap));
    }
    read_edges(graph, 0, root_count, roots.slots);
    graph->is_live = allocate_items(graph->objects.count, sizeof(bool));
    for (size_t left = gc_totals(heap).live; left > 0; object += gc_cells_in(object)) {
        size_t number = number_of(object);
        array_push(&graph->survivors, number);
        graph->is_live[number] = true;
        read_edges(graph, first_edge(graph, number), first_edge(graph, number + 1),
                   gc_words(object) + FIRST_EDGE_WORD);
        left -= gc_cells_in(object);
    }
    gc_heap_destroy(heap);
    free(roots.slots);
}
