#include "lab/heap/description.h"

#include "lab/common/lab.h"
#include "lab/heap/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

/* A listing is the input as it was read: references are still addresses. */

struct numbers {
    uint64_t *items;
    size_t count, capacity;
};

struct listing {
    const char *name;
    bool is_lines;
    struct numbers references; /* the roots, and then those of each object in turn */
    /* For each object: its address, its line or index, and where its references start. */
    struct numbers addresses, places, starts;
};

static void append(struct numbers *numbers, uint64_t number) {
    if (numbers->count == numbers->capacity) {
        numbers->capacity = 2 * numbers->capacity + 16;
        numbers->items = lab_reallocate(numbers->items, numbers->capacity, sizeof number);
    }
    numbers->items[numbers->count++] = number;
}

static void add_object(void *context, uint64_t address, uint64_t place) {
    struct listing *listing = context;
    append(&listing->addresses, address);
    append(&listing->places, place);
    append(&listing->starts, listing->references.count);
}

static void add_reference(void *context, uint64_t address) {
    struct listing *listing = context;
    append(&listing->references, address);
}

static void list_references(struct listing *listing, const struct place *list) {
    for (size_t i = 0; i < input_length(list); i++) {
        struct place reference = input_element(list, i);
        uint64_t address = 0;
        if (input_pointer(&reference, &address)) {
            add_reference(listing, address);
        }
    }
}

static void list_json(struct listing *listing, const char *text) {
    struct place file = input_parse(text, listing->name);
    struct place roots = input_member(&file, "roots");
    struct place heap = input_member(&file, "heap");
    list_references(listing, &roots);
    for (size_t i = 0; i < input_length(&heap); i++) {
        struct place object = input_element(&heap, i);
        input_require_shape(&object, 2, "[address, [reference, ...]]");
        struct place address = input_element(&object, 0);
        struct place references = input_element(&object, 1);
        add_object(listing, input_integer(&address, 0, "an address"), i);
        list_references(listing, &references);
    }
    json_decref(file.value);
}

static void list_lines(struct listing *listing, char *text) {
    struct input input = {lab_checked(fmemopen(text, strlen(text), "r")), listing->name};
    lines_read(input, &(struct line_sink){listing, add_object, add_reference});
    fclose(input.file);
}

/* From addresses to numbers */

static _Noreturn void fail_repeat(const struct listing *listing, size_t object, size_t first) {
    uint64_t address = listing->addresses.items[object];
    if (listing->is_lines) {
        lines_fail_repeat(listing->name, address, listing->places.items[object],
                          listing->places.items[first]);
    }
    lab_fail("%s: heap[%zu]: the address %" PRIu64 " is repeated from heap[%zu]", listing->name,
             object, address, first);
}

static struct directory index_addresses(const struct listing *listing) {
    struct directory directory = directory_create(listing->addresses.count);
    for (size_t i = 0; i < listing->addresses.count; i++) {
        struct bucket *bucket = bucket_for(&directory, listing->addresses.items[i]);
        if (bucket->object != NO_OBJECT) {
            fail_repeat(listing, i, bucket->object);
        }
        *bucket = (struct bucket){listing->addresses.items[i], i};
    }
    return directory;
}

static struct edges edges_between(const struct listing *listing, const struct directory *directory,
                                  size_t start, size_t end) {
    struct edges edges = graph_edges(end - start);
    for (size_t i = 0; i < edges.count; i++) {
        edges.targets[i] = bucket_for(directory, listing->references.items[start + i])->object;
    }
    return edges;
}

static struct graph graph_of(struct listing *listing) {
    struct directory directory = index_addresses(listing);
    struct graph graph = graph_create(listing->addresses.count);
    append(&listing->starts, listing->references.count); /* where the last object's end */
    const uint64_t *starts = listing->starts.items;
    graph.roots = edges_between(listing, &directory, 0, starts[0]);
    for (size_t i = 0; i < graph.object_count; i++) {
        graph.objects[i] = edges_between(listing, &directory, starts[i], starts[i + 1]);
    }
    free(directory.buckets);
    return graph;
}

struct description description_read(struct input input) {
    char *text = input_text(input);
    struct listing listing = {.name = input.name, .is_lines = lines_are_in(text)};
    if (listing.is_lines) {
        list_lines(&listing, text);
    } else {
        list_json(&listing, text);
    }
    free(text);
    struct description description = {graph_of(&listing), listing.addresses.items};
    free(listing.references.items);
    free(listing.places.items);
    free(listing.starts.items);
    return description;
}

void description_free(struct description *description) {
    graph_free(&description->graph);
    free(description->addresses);
}
