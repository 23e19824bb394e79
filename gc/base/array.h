/* The growing array, for the heap and the programs alike. This header is not installed.
 *
 *     ARRAY(struct row) rows = {0};
 *
 * A zeroed array is empty, and free(rows.items) ends one. Growth may move the items. The macros
 * evaluate `array` more than once, and each other argument once. */
#ifndef USCHEME_BASE_ARRAY_H
#define USCHEME_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): it is a type */                        \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all. False, with nothing changed, if there is no memory. */
#define array_try_reserve(array, wanted)                                                           \
    array_grow(&(array)->items, &(array)->capacity, (wanted), sizeof(__typeof__(*(array)->items)))

/* The item, which may be a compound literal, must not read or change the array. */
#define array_try_push(array, ...)                                                                 \
    (array_try_reserve(array, (array)->count + 1) &&                                               \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define array_last(array) ((array)->items[(array)->count - 1])

/* `where` is the address of a pointer of any type, so it is read and written as bytes. */
static inline bool array_grow(void *where, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity) {
        return true;
    }
    size_t room = wanted + wanted / 2 + 8;
    if (room < wanted || room > SIZE_MAX / item_size) {
        return false;
    }
    void *items = NULL;
    memcpy(&items, where, sizeof items);
    items = realloc(items, room * item_size);
    if (items == NULL) {
        return false;
    }
    memcpy(where, &items, sizeof items);
    *capacity = room;
    return true;
}

#endif
