/* uscheme-lab heap compact. The collector decides which objects survive, in what order, and where
 * each pointer leads. This file adds up the sizes that the input declares, and restores offsets. */
#include "lab/heap/heap.h"

/* A start and a size are each below 2^63, so an end fits 64 bits; but `base` plus the sizes may
 * not. Such numbers are beyond Jansson, so the answer is printed here. */
typedef unsigned __int128 wide_address;

struct object {
    uint64_t start, size;
    size_t input_index;
    wide_address new_start;
};

struct compaction {
    struct object *objects; /* in address order, as the graph numbers them */
    size_t count;
    struct graph graph;
    ARRAY(json_t *) pointers; /* each of the graph's edges, as it was written */
};

/* Reading */

static struct object read_object(const struct place *list, size_t index) {
    struct place object = input_element(list, index);
    input_require_shape(&object, 3, "[start, size, [field, ...]]");
    struct place start = input_element(&object, 0);
    struct place size = input_element(&object, 1);
    return (struct object){.start = input_integer(&start, 0, "an address"),
                           .size = input_integer(&size, 1, "a size"),
                           .input_index = index};
}

static int compare_objects(const void *left, const void *right) {
    const struct object *a = left;
    const struct object *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    return a->input_index < b->input_index ? -1 : 1;
}

static void require_apart(const struct place *list, const struct object *low,
                          const struct object *high) {
    struct place place = input_element(list, high->input_index);
    if (low->start == high->start) {
        input_fail(&place, "the address %" PRIu64 " is repeated from objects[%zu]", low->start,
                   low->input_index);
    }
    if (high->start - low->start < low->size) {
        input_fail(&place,
                   "the object at %" PRIu64 " overlaps objects[%zu], which has start %" PRIu64
                   " and size %" PRIu64,
                   high->start, low->input_index, low->start, low->size);
    }
}

static struct object *read_objects(const struct place *list, size_t count) {
    struct object *objects = allocate_items(count, sizeof *objects);
    for (size_t i = 0; i < count; i++) {
        objects[i] = read_object(list, i);
    }
    qsort(objects, count, sizeof *objects, compare_objects);
    for (size_t i = 1; i < count; i++) {
        require_apart(list, &objects[i - 1], &objects[i]);
    }
    return objects;
}

static int compare_address_with_object(const void *key, const void *element) {
    uint64_t address = *(const uint64_t *)key;
    const struct object *object = element;
    return address < object->start ? -1 : address - object->start >= object->size;
}

static size_t owner_of(const struct compaction *compaction, uint64_t address) {
    const struct object *owner = bsearch(&address, compaction->objects, compaction->count,
                                         sizeof *owner, compare_address_with_object);
    return owner != NULL ? (size_t)(owner - compaction->objects) : NO_OBJECT;
}

static void read_pointers(struct compaction *compaction, const struct place *list) {
    for (size_t i = 0; i < input_length(list); i++) {
        struct place pointer = input_element(list, i);
        uint64_t address = 0;
        bool is_address = input_pointer(&pointer, &address);
        array_push(&compaction->graph.targets,
                   is_address ? owner_of(compaction, address) : NO_OBJECT);
        array_push(&compaction->pointers, pointer.value);
    }
}

/* Answering */

/* Among the roots, and the fields of live objects. */
static json_t *first_dangling(const struct compaction *compaction) {
    const struct graph *graph = &compaction->graph;
    for (size_t next = 0, edge = 0; edge < graph->targets.count; edge++) {
        while (first_edge(graph, next) <= edge) {
            next++;
        }
        json_t *pointer = compaction->pointers.items[edge];
        bool is_live = next == 0 || graph->is_live[next - 1];
        if (is_live && graph->targets.items[edge] == NO_OBJECT && !json_is_null(pointer)) {
            return pointer;
        }
    }
    return NULL;
}

static void print_address(wide_address address) {
    if (address <= UINT64_MAX) {
        printf("%" PRIu64, (uint64_t)address);
    } else {
        printf("%" PRIu64 "%u", (uint64_t)(address / 10), (unsigned)(address % 10));
    }
}

static void print_pointers(const struct compaction *compaction, size_t start, size_t end) {
    const uint64_t *targets = compaction->graph.targets.items;
    putchar('[');
    for (size_t i = start; i < end; i++) {
        fputs(i > start ? ", " : "", stdout);
        if (targets[i] == NO_OBJECT) {
            fputs("null", stdout);
        } else {
            const struct object *target = &compaction->objects[targets[i]];
            uint64_t old_address = (uint64_t)json_integer_value(compaction->pointers.items[i]);
            print_address(target->new_start + (old_address - target->start));
        }
    }
    putchar(']');
}

/* Returns the top. */
static wide_address add_up_sizes(const struct compaction *compaction, wide_address base) {
    for (size_t i = 0; i < compaction->graph.survivors.count; i++) {
        struct object *object = &compaction->objects[compaction->graph.survivors.items[i]];
        object->new_start = base;
        base += object->size;
    }
    return base;
}

static void print_layout(const struct compaction *compaction, uint64_t base) {
    const struct graph *graph = &compaction->graph;
    wide_address top = add_up_sizes(compaction, base);
    fputs("{\"layout\": [", stdout);
    for (size_t i = 0; i < graph->survivors.count; i++) {
        size_t number = graph->survivors.items[i];
        const struct object *object = &compaction->objects[number];
        fputs(i > 0 ? ", [" : "[", stdout);
        print_address(object->new_start);
        printf(", %" PRIu64 ", ", object->start);
        print_pointers(compaction, first_edge(graph, number), first_edge(graph, number + 1));
        putchar(']');
    }
    fputs("], \"roots\": ", stdout);
    print_pointers(compaction, 0, first_edge(graph, 0));
    fputs(", \"top\": ", stdout);
    print_address(top);
    puts("}");
}

int answer_compact(struct input input) {
    char *text = input_text(input);
    struct place file = input_parse(text, input.name);
    free(text);
    struct place list = input_member(&file, "objects");
    struct place roots = input_member(&file, "roots");
    struct place base = input_member(&file, "base");
    uint64_t base_address = input_integer(&base, 0, "an address");
    size_t count = input_length(&list);
    struct compaction compaction = {read_objects(&list, count), .count = count};
    read_pointers(&compaction, &roots);
    for (size_t i = 0; i < count; i++) {
        struct place object = input_element(&list, compaction.objects[i].input_index);
        struct place fields = input_element(&object, 2);
        graph_add_object(&compaction.graph);
        read_pointers(&compaction, &fields);
    }
    graph_collect(&compaction.graph);
    json_t *dangling = first_dangling(&compaction);
    int status = dangling != NULL ? LAB_FINDING : LAB_SUCCESS;
    if (dangling != NULL) {
        printf("[\"dangling-pointer\", %" JSON_INTEGER_FORMAT "]\n", json_integer_value(dangling));
    } else {
        print_layout(&compaction, base_address);
    }
    graph_free(&compaction.graph);
    free(compaction.pointers.items);
    free(compaction.objects);
    json_decref(file.value);
    return status;
}
