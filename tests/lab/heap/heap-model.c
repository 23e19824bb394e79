/* Compares `uscheme-lab heap` with a file of cases, and on random heaps with a slow, plain model.
 *
 *     heap-model CASES.json [--memory=SIZE]
 */
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { RANDOM_HEAPS = 50, MOST_OBJECTS = 90, MOST_POINTERS = 4, NULL_POINTER = -1, NOBODY = -1 };

struct object {
    json_int_t start, size, new_start;
    json_int_t pointers[MOST_POINTERS];
    int pointer_count;
    bool is_live;
};

struct heap {
    struct object objects[MOST_OBJECTS]; /* in address order */
    int count;
    struct object roots;
};

static int failures;

static int below(int bound) {
    static unsigned short seed[3] = {1, 2, 3};
    return (int)(erand48(seed) * bound);
}

/* Runs a verb on the file "input". */
static void expect_of_file(const char *verb, const char *option, json_t *wanted) {
    char command[100];
    snprintf(command, sizeof command, "uscheme-lab heap %s %s input >output", verb, option);
    int status = system(command); /* NOLINT(cert-env33-c): the command is our own */
    json_t *output = json_load_file("output", 0, NULL);
    bool is_finding = json_is_string(json_array_get(wanted, 0));
    if (!WIFEXITED(status) || WEXITSTATUS(status) != is_finding || !json_equal(output, wanted)) {
        fprintf(stderr, "%s gave wait status %d; wanted, input and output:\n", verb, status);
        json_dumpf(wanted, stderr, 0);
        failures += 1 + (system("echo; cat input output") != 0); /* NOLINT(cert-env33-c) */
    }
    json_decref(output);
}

static void expect(const char *verb, json_t *input, json_t *wanted) {
    failures += json_dump_file(input, "input", 0) != 0;
    expect_of_file(verb, "", wanted);
}

/* Making a heap */

static void add_pointers(const struct heap *heap, struct object *holder, int stray_percent) {
    holder->pointer_count = below(MOST_POINTERS);
    for (int i = 0; i < holder->pointer_count; i++) {
        const struct object *target = &heap->objects[below(heap->count)];
        json_int_t offset = below(100) < stray_percent ? target->size : below((int)target->size);
        holder->pointers[i] = below(8) == 0 ? NULL_POINTER : target->start + offset;
    }
}

static void make_heap(struct heap *heap, int most_size, int stray_percent) {
    json_int_t next = below(2) == 0 ? 0 : INT64_MAX - (1LL << 50);
    *heap = (struct heap){.count = 1 + below(MOST_OBJECTS)};
    for (int i = 0; i < heap->count; i++) {
        next += below(2) == 0 ? 0 : 1LL << below(40);
        heap->objects[i] = (struct object){.start = next, .size = 1 + below(most_size)};
        next += heap->objects[i].size;
    }
    for (int i = 0; i < heap->count; i++) {
        add_pointers(heap, &heap->objects[i], stray_percent);
    }
    add_pointers(heap, &heap->roots, stray_percent);
}

/* The model */

static int owner(const struct heap *heap, json_int_t pointer) {
    for (int i = 0; i < heap->count; i++) {
        const struct object *object = &heap->objects[i];
        if (object->start <= pointer && pointer < object->start + object->size) {
            return i;
        }
    }
    return NOBODY;
}

static void mark_from(struct heap *heap, const struct object *holder) {
    for (int i = 0; i < holder->pointer_count; i++) {
        int target = owner(heap, holder->pointers[i]);
        if (target != NOBODY && !heap->objects[target].is_live) {
            heap->objects[target].is_live = true;
            mark_from(heap, &heap->objects[target]);
        }
    }
}

static json_t *first_dangling(const struct heap *heap) {
    for (int i = -1; i < heap->count; i++) {
        const struct object *holder = i < 0 ? &heap->roots : &heap->objects[i];
        for (int j = 0; j < holder->pointer_count && (i < 0 || holder->is_live); j++) {
            if (holder->pointers[j] != NULL_POINTER && owner(heap, holder->pointers[j]) == NOBODY) {
                return json_pack("[sI]", "dangling-pointer", holder->pointers[j]);
            }
        }
    }
    return NULL;
}

/* With a heap, the pointers as they are once it is compacted. */
static json_t *pointer_list(const struct object *holder, const struct heap *heap) {
    json_t *list = json_array();
    for (int i = 0; i < holder->pointer_count; i++) {
        json_int_t pointer = holder->pointers[i];
        if (heap != NULL && pointer != NULL_POINTER) {
            const struct object *target = &heap->objects[owner(heap, pointer)];
            pointer = target->new_start + (pointer - target->start);
        }
        json_array_append_new(list, pointer == NULL_POINTER ? json_null() : json_integer(pointer));
    }
    return list;
}

static json_t *compacted(struct heap *heap, json_int_t top) {
    json_t *layout = json_array();
    for (int i = 0; i < heap->count; i++) {
        heap->objects[i].new_start = top;
        top += heap->objects[i].is_live ? heap->objects[i].size : 0;
    }
    for (const struct object *o = heap->objects; o < heap->objects + heap->count; o++) {
        if (o->is_live) {
            json_array_append_new(
                layout, json_pack("[IIo]", o->new_start, o->start, pointer_list(o, heap)));
        }
    }
    return json_pack("{sososI}", "layout", layout, "roots", pointer_list(&heap->roots, heap), "top",
                     top);
}

/* The trials */

static json_t *shuffled_objects(const struct heap *heap, bool has_sizes) {
    json_t *list = json_array();
    for (int i = 0; i < heap->count; i++) {
        const struct object *object = &heap->objects[i];
        json_t *item = json_pack("[Io]", object->start, pointer_list(object, NULL));
        if (has_sizes) {
            json_array_insert_new(item, 1, json_integer(object->size));
        }
        json_array_insert_new(list, (size_t)below(i + 1), item);
    }
    return list;
}

static void try_compact(struct heap *heap) {
    make_heap(heap, 50, below(3) * 3);
    json_int_t base = below(1000);
    json_t *input = json_pack("{sososI}", "objects", shuffled_objects(heap, true), "roots",
                              pointer_list(&heap->roots, NULL), "base", base);
    mark_from(heap, &heap->roots);
    json_t *wanted = first_dangling(heap);
    wanted = wanted != NULL ? wanted : compacted(heap, base);
    expect("compact", input, wanted);
    json_decref(input);
    json_decref(wanted);
}

/* leads[a][b] is true if there is a path of one step or more from a to b. */
static void find_paths(const struct heap *heap, bool leads[][MOST_OBJECTS]) {
    for (int from = 0; from < heap->count; from++) {
        struct heap copy = *heap;
        mark_from(&copy, &copy.objects[from]);
        for (int to = 0; to < heap->count; to++) {
            leads[from][to] = copy.objects[to].is_live;
        }
    }
}

static json_t *address_at(json_t *objects, size_t index) {
    return json_array_get(json_array_get(objects, index), 0);
}

static json_t *cycles_among(const struct heap *heap, json_t *dead, bool leads[][MOST_OBJECTS]) {
    json_t *groups = json_array();
    for (size_t i = 0; i < json_array_size(dead); i++) {
        json_t *group = json_array();
        int a = owner(heap, json_integer_value(json_array_get(dead, i)));
        for (size_t j = 0; j < json_array_size(dead); j++) {
            int b = owner(heap, json_integer_value(json_array_get(dead, j)));
            if (leads[a][b] && leads[b][a]) {
                json_array_append(group, json_array_get(dead, j));
            }
        }
        if (json_array_get(group, 0) == json_array_get(dead, i)) {
            json_array_append(groups, group);
        }
        json_decref(group);
    }
    return groups;
}

static void write_lines(json_t *roots, json_t *objects) {
    FILE *file = fopen("input", "w");
    fputs("{\"roots\": ", file);
    json_dumpf(roots, file, 0);
    fputs("}\n", file);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_dumpf(json_array_get(objects, i), file, below(2) == 0 ? JSON_COMPACT : 0);
        fputc('\n', file);
    }
    failures += fclose(file) != 0;
}

static void try_garbage(struct heap *heap, const char *memory_option) {
    static bool leads[MOST_OBJECTS][MOST_OBJECTS];
    make_heap(heap, 1, 10);
    json_t *objects = shuffled_objects(heap, false);
    json_t *input = json_pack("{soso}", "heap", objects, "roots", pointer_list(&heap->roots, NULL));
    json_t *dead = json_array();
    find_paths(heap, leads);
    mark_from(heap, &heap->roots);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        if (!heap->objects[owner(heap, json_integer_value(address_at(objects, i)))].is_live) {
            json_array_append(dead, address_at(objects, i));
        }
    }
    json_t *cycles = cycles_among(heap, dead, leads);
    if (below(2) == 0) {
        write_lines(json_object_get(input, "roots"), objects);
    } else {
        failures += json_dump_file(input, "input", 0) != 0;
    }
    expect_of_file("unreachable", "", dead);
    expect_of_file("cycles", "", cycles);
    write_lines(json_object_get(input, "roots"), objects);
    expect_of_file("unreachable", memory_option, dead);
    json_decref(input);
    json_decref(dead);
    json_decref(cycles);
}

int main(int argc, char **argv) {
    json_t *cases = argc > 1 ? json_load_file(argv[1], 0, NULL) : NULL;
    if (json_array_size(cases) == 0) {
        fputs("heap-model needs a file of cases\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *item = json_array_get(cases, i);
        expect(json_string_value(json_object_get(item, "verb")), json_object_get(item, "input"),
               json_object_get(item, "output"));
    }
    for (int i = 0; i < RANDOM_HEAPS; i++) {
        struct heap heap;
        try_compact(&heap);
        try_garbage(&heap, argc > 2 ? argv[2] : "");
    }
    printf("%zu cases, %d random heaps, %d wrong\n", json_array_size(cases), 2 * RANDOM_HEAPS,
           failures);
    json_decref(cases);
    return failures > 0;
}
