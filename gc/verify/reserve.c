/* The verifier's own memory. Going on without it would pass a heap that was never checked. */
#include "verify/verifier.h"

void gc_verify_out_of_memory(void) {
    fflush(NULL);
    fputs("gc-verify: out of memory for the verifier's copy of the heap\n", stderr);
    exit(EXIT_FAILURE);
}

void *gc_verify_reserve(void *items, size_t *capacity, size_t count, size_t item_size) {
    if (items != NULL && count <= *capacity) {
        return items;
    }
    *capacity = count + count / 2 + 16;
    void *moved = *capacity <= SIZE_MAX / item_size ? realloc(items, *capacity * item_size) : NULL;
    if (moved == NULL) {
        gc_verify_out_of_memory();
    }
    return moved;
}
