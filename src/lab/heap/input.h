/* Reads the JSON that describes a heap. Whatever is wrong ends the lab, with a message that names
 * the place. */
#ifndef USCHEME_LAB_INPUT_H
#define USCHEME_LAB_INPUT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

struct input {
    FILE *file; /* past any byte-order mark */
    const char *name;
};

/* "-" is standard input. */
struct input input_open(const char *path);
/* Fails if reading has. */
void input_require_readable(struct input input);
/* The rest of the file, which the caller frees. */
char *input_text(struct input input);

/* A value, and the way to it: objects[3][1] is element 1 of element 3 of the member "objects". */
struct place {
    json_t *value;
    const struct place *parent; /* NULL for the whole file */
    const char *name;           /* of the file or the member; NULL for an element */
    size_t index;
};

/* The caller releases the value. */
struct place input_parse(const char *text, const char *name);
_Noreturn void input_fail(const struct place *place, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

struct place input_member(const struct place *object, const char *name);
struct place input_element(const struct place *list, size_t index);
size_t input_length(const struct place *list);
/* Requires a list of this length; `shape` shows it in the message. */
void input_require_shape(const struct place *list, size_t length, const char *shape);
/* An integer that is at least `least`; `what` is "an address", say. */
uint64_t input_integer(const struct place *place, int least, const char *what);
/* Requires null or an integer. False unless it is one that could be an address. */
bool input_pointer(const struct place *place, uint64_t *address);

#endif
