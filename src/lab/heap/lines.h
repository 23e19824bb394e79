/* Reads a heap in JSON Lines: {"roots": [...]}, and then one [address, [reference, ...]] a line.
 * Whatever is wrong ends the lab, with a message that names the line. */
#ifndef USCHEME_LAB_LINES_H
#define USCHEME_LAB_LINES_H

#include "lab/heap/input.h"

struct line_sink {
    void *context;
    void (*add_object)(void *context, uint64_t address, uint64_t line);
    /* A reference of the latest object; before the first object, a root. */
    void (*add_reference)(void *context, uint64_t address);
};

/* True if the text starts as such a file does, and not as one JSON value with a "heap" in it. */
bool lines_are_in(const char *text);
void lines_read(struct input input, const struct line_sink *sink);
_Noreturn void lines_fail_repeat(const char *name, uint64_t address, uint64_t line, uint64_t first);

#endif
