#include "lab/heap/heap.h"

/* A listing is the input as it was read: references are still addresses. */

struct listed {
    uint64_t address;
    uint64_t place; /* its line, or its index in a document */
    size_t start;   /* of its references */
};

struct listing {
    const char *name;
    bool is_lines;
    ARRAY(uint64_t) references; /* the roots, and then those of each object in turn */
    ARRAY(struct listed) objects;
    struct map by_address;
};

static void add_object(void *context, uint64_t address, uint64_t place) {
    struct listing *listing = context;
    array_push(&listing->objects, (struct listed){address, place, listing->references.count});
}

static void add_reference(void *context, uint64_t address) {
    struct listing *listing = context;
    array_push(&listing->references, address);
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
    lines_read(input, &(struct heap_sink){listing, add_object, add_reference});
    fclose(input.file);
}

/* From addresses to numbers */

static _Noreturn void fail_repeat(const struct listing *listing, const struct listed *object,
                                  const struct listed *first) {
    if (listing->is_lines) {
        lines_fail_repeat(listing->name, object->address, object->place, first->place);
    }
    fatal("%s: heap[%" PRIu64 "]: the address %" PRIu64 " is repeated from heap[%" PRIu64 "]",
          listing->name, object->place, object->address, first->place);
}

static void index_addresses(struct listing *listing) {
    for (size_t i = 0; i < listing->objects.count; i++) {
        struct listed *object = &listing->objects.items[i];
        const struct listed *first = map_get(&listing->by_address, object->address);
        if (first != NULL) {
            fail_repeat(listing, object, first);
        }
        map_put(&listing->by_address, object->address, object);
    }
}

/* The references from `start` up to those of the object `next`. */
static struct edges edges_before(const struct listing *listing, size_t start, size_t next) {
    const struct listed *objects = listing->objects.items;
    size_t end = next < listing->objects.count ? objects[next].start : listing->references.count;
    struct edges edges = graph_edges(end - start);
    for (size_t i = 0; i < edges.count; i++) {
        const struct listed *target =
            map_get(&listing->by_address, listing->references.items[start + i]);
        edges.targets[i] = target != NULL ? (size_t)(target - objects) : NO_OBJECT;
    }
    return edges;
}

static struct description describe(const struct listing *listing) {
    size_t count = listing->objects.count;
    struct description heap = {graph_create(count), allocate_items(count, sizeof(uint64_t))};
    heap.graph.roots = edges_before(listing, 0, 0);
    for (size_t i = 0; i < count; i++) {
        heap.addresses[i] = listing->objects.items[i].address;
        heap.graph.objects[i] = edges_before(listing, listing->objects.items[i].start, i + 1);
    }
    return heap;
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
    index_addresses(&listing);
    struct description description = describe(&listing);
    free(listing.references.items);
    free(listing.objects.items);
    free(listing.by_address.entries);
    return description;
}

void description_free(struct description *description) {
    graph_free(&description->graph);
    free(description->addresses);
}
