#include "lab/heap/heap.h"

#include <errno.h>

/* Jansson would report a failed allocation as bad syntax. */
static void *allocate_for_json(size_t size) {
    return checked(malloc(size > 0 ? size : 1));
}

static bool take_byte(FILE *file, int wanted) {
    int byte = getc(file);
    if (byte != wanted) {
        ungetc(byte, file);
    }
    return byte == wanted;
}

static _Noreturn void fail_binary(const char *name) {
    fatal("%s: this is UTF-16 or binary data; save it as UTF-8", name);
}

/* No JSON text starts with any of these bytes, so none needs to be put back. */
static void skip_byte_order_mark(FILE *file, const char *name) {
    if (take_byte(file, 0xff) || take_byte(file, 0xfe) ||
        (take_byte(file, 0xef) && !(take_byte(file, 0xbb) && take_byte(file, 0xbf)))) {
        fail_binary(name);
    }
}

struct input input_open(const char *path) {
    bool is_standard = strcmp(path, "-") == 0;
    const char *name = is_standard ? "standard input" : path;
    FILE *file = is_standard ? stdin : fopen(path, "rb");
    if (file == NULL) {
        fatal("cannot read %s: %s", name, strerror(errno));
    }
    skip_byte_order_mark(file, name);
    return (struct input){file, name};
}

int input_byte(struct input input) {
    int byte = getc_unlocked(input.file);
    if (byte == '\r') {
        take_byte(input.file, '\n');
        return '\n';
    }
    if (byte == '\0') {
        fail_binary(input.name);
    }
    if (byte == EOF && ferror(input.file)) {
        fatal("cannot read %s: %s", input.name, strerror(errno));
    }
    return byte;
}

char *input_text(struct input input) {
    ARRAY(char) text = {0};
    for (int byte = 0; (byte = input_byte(input)) != EOF;) {
        array_push(&text, (char)byte);
    }
    array_push(&text, '\0');
    return text.items;
}

struct place input_parse(const char *text, const char *name) {
    json_error_t error;
    json_set_alloc_funcs(allocate_for_json, free);
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (value == NULL) {
        bool is_too_big = json_error_code(&error) == json_error_numeric_overflow;
        fatal("%s: line %d, column %d: %s%s", name, error.line, error.column, error.text,
              is_too_big ? "; the greatest is 2^63 - 1" : "");
    }
    return (struct place){.value = value, .name = name};
}

/* The depth is that of the format, not of the input. */
static char *name_place(const struct place *place) {
    if (place->parent == NULL) {
        return lab_format("%s", place->name);
    }
    scoped char *parent = name_place(place->parent);
    return place->name != NULL ? lab_format("%s: %s", parent, place->name)
                               : lab_format("%s[%zu]", parent, place->index);
}

void input_fail(const struct place *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *problem = lab_vformat(format, arguments);
    va_end(arguments);
    fatal("%s: %s", name_place(place), problem);
}

struct place input_member(const struct place *object, const char *name) {
    json_t *value = json_object_get(object->value, name);
    if (value == NULL) {
        input_fail(object, "expected an object with the member \"%s\"", name);
    }
    return (struct place){.value = value, .parent = object, .name = name};
}

struct place input_element(const struct place *list, size_t index) {
    return (struct place){json_array_get(list->value, index), list, NULL, index};
}

size_t input_length(const struct place *list) {
    if (!json_is_array(list->value)) {
        input_fail(list, "expected a list");
    }
    return json_array_size(list->value);
}

void input_require_shape(const struct place *list, size_t length, const char *shape) {
    if (json_array_size(list->value) != length) {
        input_fail(list, "expected %s", shape);
    }
}

/* The message ends with the start of the value's text. */
static _Noreturn void reject_value(const struct place *place, const char *rule) {
    enum { MOST_BYTES = 40 };
    char *text = checked(json_dumps(place->value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    input_fail(place, "%s, not %.*s%s", rule, MOST_BYTES, text,
               strlen(text) > MOST_BYTES ? "..." : "");
}

uint64_t input_integer(const struct place *place, int least, const char *what) {
    if (!json_is_integer(place->value) || json_integer_value(place->value) < least) {
        reject_value(place, lab_format("%s must be an integer, and at least %d", what, least));
    }
    return (uint64_t)json_integer_value(place->value);
}

bool input_pointer(const struct place *place, uint64_t *address) {
    if (!json_is_integer(place->value) && !json_is_null(place->value)) {
        reject_value(place, "a pointer must be an integer or null");
    }
    *address = (uint64_t)json_integer_value(place->value);
    return json_is_integer(place->value) && json_integer_value(place->value) >= 0;
}
