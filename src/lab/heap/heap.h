/* The parts of uscheme-lab heap. Whatever is wrong with the input ends the lab, with a message that
 * names the place. */
#ifndef USCHEME_LAB_HEAP_H
#define USCHEME_LAB_HEAP_H

#include "lab/common/lab.h"

#include <inttypes.h>
#include <jansson.h>

/* input.c: the bytes of a description, and the values in a JSON document. */

struct input {
    FILE *file; /* past any byte-order mark */
    const char *name;
};

/* "-" is standard input. */
struct input input_open(const char *path);
/* All text is read through this. A line ends in '\n', whether it was saved with LF, CRLF or CR. */
int input_byte(struct input input);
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

/* lines.c: a heap in JSON Lines is {"roots": [...]}, and then one [address, [reference, ...]] a
 * line. */

struct heap_sink {
    void *context;
    void (*add_object)(void *context, uint64_t address, uint64_t line);
    /* A reference of the latest object; before the first object, a root. */
    void (*add_reference)(void *context, uint64_t address);
};

/* True if the text starts as such a file does, and not as one JSON value with a "heap" in it. */
bool lines_are_in(const char *text);
void lines_read(struct input input, const struct heap_sink *sink);
/* For the first line that repeats an address. */
_Noreturn void lines_fail_repeat(const char *name, uint64_t address, uint64_t line, uint64_t first);

/* graph.c: builds a graph of numbered objects in a real heap, and has `compact` collect it. */

#define NO_OBJECT SIZE_MAX

/* A zeroed graph is empty. Push the targets of the roots, and then add each object and push its
 * own. A target is an object's number, or NO_OBJECT. */
struct graph {
    ARRAY(uint64_t) targets;
    ARRAY(size_t) objects; /* the index of each one's first target */

    /* After graph_collect: */
    ARRAY(size_t) survivors; /* their numbers, from the lowest address up */
    bool *is_live;
};

void graph_add_object(struct graph *graph);
/* The edges of an object end where those of the next start, and the roots at those of object 0. */
size_t first_edge(const struct graph *graph, size_t object);
/* Allocates the objects in order, and collects. The edges of the roots and of the survivors are
 * then read back from the heap. */
void graph_collect(struct graph *graph);
void graph_free(struct graph *graph);

/* description.c: reads a heap of addresses and references, in either format. */

struct listed {
    uint64_t address;
    uint64_t place; /* its line, or its index in a document */
};

/* Objects are numbered in the order of the input. */
struct description {
    struct graph graph;
    ARRAY(struct listed) objects;
};

/* Reads it, and collects it. */
struct description description_read(struct input input);
void description_free(struct description *description);

/* The questions. Each prints its answer, and returns a status. */

int answer_unreachable(struct input input);
int answer_cycles(struct input input);
int answer_compact(struct input input);

/* The lab's own code and SQLite's take about half of this. */
enum { LEAST_MEMORY_BYTES = 8 << 20 };

/* As answer_unreachable, for JSON Lines of any size, while the process holds at most `bytes`. */
int answer_unreachable_within(struct input input, size_t bytes);

#endif
