/* uscheme-lab heap unreachable: the objects that the marker does not reach. */
#include "lab/common/lab.h"
#include "lab/heap/graph.h"
#include "lab/heap/input.h"

#include <inttypes.h>
#include <stdlib.h>

/* A bucket holds its address, so that a search in a large table misses the cache only once. */
struct bucket {
    uint64_t address;
    size_t object; /* NO_OBJECT if the bucket is empty */
};

/* Finds an object by its address, in constant time: a hash table that is at most half full. */
struct directory {
    struct bucket *buckets;
    size_t bucket_count; /* a power of two */
};

static struct directory directory_create(size_t object_count) {
    size_t count = 1;
    while (count <= 2 * object_count) {
        count *= 2;
    }
    struct bucket *buckets = lab_allocate(count, sizeof *buckets);
    for (size_t i = 0; i < count; i++) {
        buckets[i].object = NO_OBJECT;
    }
    return (struct directory){buckets, count};
}

/* The bucket that holds the address, or else the empty one that would. */
static struct bucket *bucket_for(const struct directory *directory, uint64_t address) {
    struct bucket *buckets = directory->buckets;
    size_t mask = directory->bucket_count - 1;
    size_t i = lab_scramble(address) & mask;
    while (buckets[i].object != NO_OBJECT && buckets[i].address != address) {
        i = (i + 1) & mask;
    }
    return &buckets[i];
}

static uint64_t *read_addresses(const struct place *heap, size_t count) {
    uint64_t *addresses = lab_allocate(count, sizeof *addresses);
    for (size_t i = 0; i < count; i++) {
        struct place object = input_element(heap, i);
        input_require_shape(&object, 2, "[address, [reference, ...]]");
        struct place address = input_element(&object, 0);
        addresses[i] = input_integer(&address, 0, "an address");
    }
    return addresses;
}

static struct directory index_addresses(const struct place *heap, const uint64_t *addresses,
                                        size_t count) {
    struct directory directory = directory_create(count);
    for (size_t i = 0; i < count; i++) {
        struct bucket *bucket = bucket_for(&directory, addresses[i]);
        if (bucket->object != NO_OBJECT) {
            struct place object = input_element(heap, i);
            input_fail(&object, "the address %" PRIu64 " is repeated from heap[%zu]", addresses[i],
                       bucket->object);
        }
        *bucket = (struct bucket){addresses[i], i};
    }
    return directory;
}

static struct edges read_references(const struct directory *directory, const struct place *list) {
    struct edges edges = graph_edges(input_length(list));
    for (size_t i = 0; i < edges.count; i++) {
        struct place reference = input_element(list, i);
        uint64_t address = 0;
        edges.targets[i] = input_pointer(&reference, &address)
                               ? bucket_for(directory, address)->object
                               : NO_OBJECT;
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
    uint64_t *addresses = read_addresses(&heap, graph.object_count);
    struct directory directory = index_addresses(&heap, addresses, graph.object_count);
    graph.roots = read_references(&directory, &roots);
    for (size_t i = 0; i < graph.object_count; i++) {
        struct place object = input_element(&heap, i);
        struct place references = input_element(&object, 1);
        graph.objects[i] = read_references(&directory, &references);
    }
    free(directory.buckets);
    graph_collect(&graph);
    print_dead(&graph, addresses);
    graph_free(&graph);
    free(addresses);
    return LAB_SUCCESS;
}
