/* While the input is read, the graph's targets are addresses. Then they become numbers. */
#include "lab/heap/heap.h"

static void add_object(void *context, uint64_t address, uint64_t place) {
    struct description *heap = context;
    graph_add_object(&heap->graph);
    array_push(&heap->objects, (struct listed){address, place});
}

static void add_reference(void *context, uint64_t address) {
    struct description *heap = context;
    array_push(&heap->graph.targets, address);
}

static void read_references(struct description *heap, const struct place *list) {
    for (size_t i = 0; i < input_length(list); i++) {
        struct place reference = input_element(list, i);
        uint64_t address = 0;
        if (input_pointer(&reference, &address)) {
            add_reference(heap, address);
        }
    }
}

static void read_document(struct description *heap, const char *text, const char *name) {
    struct place file = input_parse(text, name);
    struct place roots = input_member(&file, "roots");
    struct place objects = input_member(&file, "heap");
    read_references(heap, &roots);
    for (size_t i = 0; i < input_length(&objects); i++) {
        struct place object = input_element(&objects, i);
        input_require_shape(&object, 2, "[address, [reference, ...]]");
        struct place address = input_element(&object, 0);
        struct place references = input_element(&object, 1);
        add_object(heap, input_integer(&address, 0, "an address"), i);
        read_references(heap, &references);
    }
    json_decref(file.value);
}

static void read_lines(struct description *heap, char *text, const char *name) {
    struct input input = {checked(fmemopen(text, strlen(text), "r")), name};
    lines_read(input, &(struct heap_sink){heap, add_object, add_reference});
    fclose(input.file);
}

static void number_targets(struct description *heap, const char *name, bool is_lines) {
    struct map by_address = {0};
    for (size_t i = 0; i < heap->objects.count; i++) {
        struct listed *object = &heap->objects.items[i];
        const struct listed *first = map_get(&by_address, object->address);
        if (first != NULL && is_lines) {
            lines_fail_repeat(name, object->address, object->place, first->place);
        } else if (first != NULL) {
            fatal("%s: heap[%zu]: the address %" PRIu64 " is repeated from heap[%" PRIu64 "]", name,
                  i, object->address, first->place);
        }
        map_put(&by_address, object->address, object);
    }
    for (size_t i = 0; i < heap->graph.targets.count; i++) {
        uint64_t *target = &heap->graph.targets.items[i];
        const struct listed *object = map_get(&by_address, *target);
        *target = object != NULL ? (size_t)(object - heap->objects.items) : NO_OBJECT;
    }
    free(by_address.entries);
}

struct description description_read(struct input input) {
    struct description heap = {0};
    char *text = input_text(input);
    bool is_lines = lines_are_in(text);
    if (is_lines) {
        read_lines(&heap, text, input.name);
    } else {
        read_document(&heap, text, input.name);
    }
    free(text);
    number_targets(&heap, input.name, is_lines);
    graph_collect(&heap.graph);
    return heap;
}

void description_free(struct description *description) {
    graph_free(&description->graph);
    free(description->objects.items);
}
