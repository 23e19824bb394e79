/* The interpreter's own memory, outside the collected heap. If malloc fails, the run ends. */
#ifndef RUNTIME_MEMORY_H
#define RUNTIME_MEMORY_H

#include "common/program.h"

/* Returns `array`, moved if need be, with room for the element at index `count`. */
void *make_room(void *array, size_t count, size_t *capacity, size_t element_size);

/* Many small allocations that are freed together. A zeroed arena is empty. */
struct arena {
    struct chunk *chunks;
    size_t room; /* unused bytes in the newest chunk */
};

/* Returns zeroed memory, aligned so that its address has room for a tag. */
void *arena_allocate(struct arena *arena, size_t size);
bool arena_holds(const struct arena *arena, const void *address);
/* Moves all that `from` holds into `to`. */
void arena_adopt(struct arena *to, struct arena *from);
void arena_free(struct arena *arena);

#endif
