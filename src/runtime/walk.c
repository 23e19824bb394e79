#include "runtime/runtime.h"

/* Blocks of marks are small, so that objects that lie far apart cost little more than others. */
enum { BLOCK_CELLS = 256, WORK_PER_BLOCK = 16 };

/* NULL if there is no memory for it. */
static uint8_t *mark_of(struct walk *walk, const gc_cell *object) {
    uintptr_t cell = (uintptr_t)object / sizeof *object;
    uint8_t *block = map_get(&walk->marks, cell / BLOCK_CELLS);
    if (block == NULL) {
        block = calloc(BLOCK_CELLS, 1);
        if (block == NULL || !map_try_put(&walk->marks, cell / BLOCK_CELLS, block)) {
            free(block);
            return NULL;
        }
        walk->work += WORK_PER_BLOCK;
    }
    return &block[cell % BLOCK_CELLS];
}

/* False if the walk must give up. */
static bool reach(struct walk *walk, gc_cell *object) {
    uint8_t *mark = mark_of(walk, object);
    walk->work += mark != NULL && *mark == 0 ? gc_cells_in(object) : 1;
    if (mark == NULL || walk->runtime->interrupt != NOT_INTERRUPTED ||
        (walk->most_work != 0 && walk->work > walk->most_work)) {
        return false;
    }
    return !walk->enter(walk->context, object, mark) || array_try_push(&walk->pending, object);
}

static void follow(struct walk *walk, value v) {
    if (gc_is_reference(v) && !walk->has_given_up) {
        walk->has_given_up = !reach(walk, gc_address(v));
    }
}

/* A pair's car is pushed last and so followed first, which keeps a long list off the stack. */
void walk_from(struct walk *walk, value root) {
    follow(walk, root);
    while (walk->pending.count > 0 && !walk->has_given_up) {
        gc_cell *object = walk->pending.items[--walk->pending.count];
        for (size_t i = 2 * gc_cells_in(object); i > 0; i--) {
            follow(walk, gc_words(object)[i - 1]);
        }
    }
}

void end_walk(struct walk *walk) {
    for (size_t i = 0; i < walk->marks.capacity; i++) {
        free(walk->marks.entries[i].value);
    }
    free(walk->marks.entries);
    free(walk->pending.items);
}
