#include "record/record.h"

void gc_json_append(json_t *array, json_t *value) {
    gc_require_memory(json_array_append_new(array, value) == 0);
}

void gc_json_put(json_t *object, const char *key, json_t *value) {
    gc_require_memory(json_object_set_new(object, key, value) == 0);
}

void gc_json_put_count(json_t *object, const char *key, uint64_t count) {
    gc_json_put(object, key, json_integer((json_int_t)count));
}

void gc_json_put_flag(json_t *object, const char *key, bool flag) {
    if (flag) {
        gc_json_put(object, key, json_true());
    }
}

json_t *gc_json_text(const char *bytes) {
    json_t *string = json_string(bytes);
    char *spelled = string == NULL ? calloc(strlen(bytes) + 1, sizeof "\\xNN") : NULL;
    if (spelled == NULL) {
        return string;
    }
    char *end = spelled;
    for (const unsigned char *byte = (const unsigned char *)bytes; *byte != '\0'; byte++) {
        end += snprintf(end, sizeof "\\xNN", *byte < 0x80 ? "%c" : "\\x%02x", *byte);
    }
    string = json_string(spelled);
    free(spelled);
    return string;
}
