/* uscheme-lab heap unreachable: the objects that the marker does not reach. */
#include "lab/heap/graph.h"
#include "lab/heap/input.h"
#include "lab/lab.h"

#include <inttypes.h>
#include <stdlib.h>

/* Finds an object by its address, in constant time: a hash table that is at most half full. */
struct directory {
    uint64_t *addresses; /* by object */
    size_t *buckets;     /* each an object's number, or NO_OBJECT */
    size_t bucket_count; /* a power of two */
};

/* The bucket that holds the address, or else the empty one that would. */
static size_t *bucket_for(const struct directory *directory, uint64_t address) {
    size_t mask = directory->bucket_count - 1;
    size_t i = lab_scramble(address) & mask;
    while (directory->buckets[i] != NO_OBJECT &&
           directory->addresses[directory->buckets[i]] != address) {
        i = (i + 1) & mask;
    }
    return &directory->buckets[i];
}

static struct directory read_addresses(const struct place *heap, size_t count) {
    struct directory directory = {lab_allocate(count, sizeof(uint64_t)), NULL, 1};
    while (directory.bucket_count <= 2 * count) {
        directory.bucket_count *= 2;
    }
    directory.buckets = lab_allocate(directory.bucket_count, sizeof(size_t));
    for (size_t i = 0; i < directory.bucket_count; i++) {
        directory.buckets[i] = NO_OBJECT;
    }
    for (size_t i = 0; i < count; i++) {
        struct place object = input_element(heap, i);
        input_require_shape(&object, 2, "[address, [reference, ...]]");
        struct place address = input_element(&object, 0);
        directory.addresses[i] = input_integer(&address, 0, "an address");
        size_t *bucket = bucket_for(&directory, directory.addresses[i]);
        if (*bucket != NO_OBJECT) {
            input_fail(&object, "the address %" PRIu64 " is repeated from heap[%zu]",
                       directory.addresses[i], *bucket);
        }
        *bucket = i;
    }
    return directory;
}

static struct edges read_references(const struct directory *directory, const struct place *list) {
    struct edges edges = graph_edges(input_length(list));
    for (size_t i = 0; i < edges.count; i++) {
        struct place reference = input_element(list, i);
        uint64_t address = 0;
        edges.targets[i] =
            input_pointer(&reference, &address) ? *bucket_for(directory, address) : NO_OBJECT;
    }
    return edges;
}

/* Survivors keep their order, so the dead are the numbers that the list of survivors skips. */
static void print_dead(const struct graph *graph, const uint64_t *addresses) {
    size_t passed = 0;
    putchar('[');
    for (size_t i = 0; i < graph->object_count; i++) {
        if (passed < graph->survivor_count && graph->survivors[passed] == i) {
            passed++;
        } else {
            printf("%s%" PRIu64, i > passed ? ", " : "", addresses[i]);
        }
    }
    puts("]");
}

int answer_unreachable(const struct place *file) {
    struct place roots = input_member(file, "roots");
    struct place heap = input_member(file, "heap");
    struct graph graph = graph_create(input_length(&heap));
    struct directory directory = read_addresses(&heap, graph.object_count);
    graph.roots = read_references(&directory, &roots);
    for (size_t i = 0; i < graph.object_count; i++) {
        struct place object = input_element(&heap, i);
        struct place references = input_element(&object, 1);
        graph.objects[i] = read_references(&directory, &references);
    }
    graph_collect(&graph);
    print_dead(&graph, directory.addresses);
    graph_free(&graph);
    free(directory.addresses);
    free(directory.buckets);
    return LAB_SUCCESS;
}
