#include "runtime/walk.h"

#include <search.h>
#include <stdlib.h>

enum { BLOCK_CELLS = 1 << 14 };

/* The marks for one stretch of addresses. */
struct block {
    uintptr_t number; /* first, so that a number alone can be the key of a search */
    uint8_t marks[BLOCK_CELLS];
};

static int compare_blocks(const void *a, const void *b) {
    uintptr_t first = *(const uintptr_t *)a;
    uintptr_t second = *(const uintptr_t *)b;
    return (first > second) - (first < second);
}

/* NULL if there is no memory for it. */
static struct block *block_numbered(struct walk *walk, uintptr_t number) {
    struct block **found = tfind(&number, &walk->blocks, compare_blocks);
    if (found != NULL) {
        return *found;
    }
    struct block *block = calloc(1, sizeof *block);
    if (block != NULL) {
        block->number = number;
        found = tsearch(block, &walk->blocks, compare_blocks);
    }
    if (found == NULL) {
        free(block);
        return NULL;
    }
    return block;
}

static uint8_t *mark_of(struct walk *walk, const gc_cell *object) {
    uintptr_t cell = (uintptr_t)object / sizeof *object;
    if (walk->last_block == NULL || walk->last_block->number != cell / BLOCK_CELLS) {
        walk->last_block = block_numbered(walk, cell / BLOCK_CELLS);
    }
    return walk->last_block != NULL ? &walk->last_block->marks[cell % BLOCK_CELLS] : NULL;
}

/* Unlike make_room, this lets the run go on when memory is short. */
static void push(struct walk *walk, gc_cell *object) {
    if (walk->pending_count == walk->pending_capacity) {
        size_t capacity = 2 * walk->pending_count + 16;
        gc_cell **pending = realloc(walk->pending, capacity * sizeof(gc_cell *));
        if (pending == NULL) {
            walk->has_given_up = true;
            return;
        }
        walk->pending = pending;
        walk->pending_capacity = capacity;
    }
    walk->pending[walk->pending_count++] = object;
}

static void reach(struct walk *walk, value v) {
    if (!gc_is_reference(v)) {
        return;
    }
    uint8_t *mark = mark_of(walk, gc_address(v));
    if (mark == NULL || walk->runtime->interrupt != NOT_INTERRUPTED) {
        walk->has_given_up = true;
    } else if (walk->enter(walk->context, gc_address(v), mark)) {
        push(walk, gc_address(v));
    }
}

/* A pair's car is pushed last and so followed first, which keeps a long list off the stack. */
void walk_from(struct walk *walk, value root) {
    reach(walk, root);
    while (walk->pending_count > 0 && !walk->has_given_up) {
        gc_cell *object = walk->pending[--walk->pending_count];
        for (size_t i = 2 * gc_cells_in(object); i > 0; i--) {
            reach(walk, gc_words(object)[i - 1]);
        }
    }
}

void end_walk(struct walk *walk) {
    while (walk->blocks != NULL) {
        struct block *block = *(struct block **)walk->blocks;
        tdelete(block, &walk->blocks, compare_blocks);
        free(block);
    }
    free(walk->pending);
}
