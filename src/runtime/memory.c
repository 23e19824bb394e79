#include "runtime/runtime.h"

#include <assert.h>

enum { ALIGNMENT = 16, FIRST_CHUNK = 512, LARGEST_CHUNK = 1 << 20 };

struct chunk {
    struct chunk *next;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

void *make_room(void *array, size_t count, size_t *capacity, size_t element_size) {
    if (count < *capacity) {
        return array;
    }
    *capacity = 2 * count + 16;
    array = *capacity <= SIZE_MAX / element_size ? realloc(array, *capacity * element_size) : NULL;
    if (array == NULL) {
        out_of_system_memory();
    }
    return array;
}

static void add_chunk(struct arena *arena, size_t least) {
    size_t size = arena->chunks == NULL ? FIRST_CHUNK : arena->chunks->size * 3 / 2;
    size = size > LARGEST_CHUNK ? LARGEST_CHUNK : size - size % ALIGNMENT;
    size = size < least ? least : size;
    struct chunk *chunk = allocate(sizeof *chunk + size);
    chunk->next = arena->chunks;
    chunk->size = size;
    *arena = (struct arena){chunk, size};
}

void *arena_allocate(struct arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (arena->chunks == NULL || size > arena->room) {
        add_chunk(arena, size);
    }
    arena->room -= size;
    assert(arena->room % ALIGNMENT == 0);
    return arena->chunks->bytes + arena->room;
}

bool arena_holds(const struct arena *arena, const void *address) {
    for (const struct chunk *chunk = arena->chunks; chunk != NULL; chunk = chunk->next) {
        if ((uintptr_t)address - (uintptr_t)chunk->bytes < chunk->size) {
            return true;
        }
    }
    return false;
}

void arena_free(struct arena *arena) {
    while (arena->chunks != NULL) {
        struct chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
}
