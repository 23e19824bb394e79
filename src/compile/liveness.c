/* Which registers hold a value that will still be read. Only those are roots: a dead register may
 * be stale, and keeping it would hold on to garbage, such as the head of a stream. */
#include "compile/draft.h"

#include <assert.h>
#include <stdlib.h>

struct liveness {
    const struct draft *draft;
    struct arena *arena;
    int depth;
    union mask live;    /* at the point that the backward walk has reached */
    union mask *before; /* by index: what is live as that instruction starts */
};

static void set_live(struct liveness *liveness, int home, bool is_live) {
    assert(home >= 0 && home < liveness->draft->frame_size);
    liveness->live = mask_with(liveness->arena, liveness->live, liveness->depth, home, is_live);
}

static void add_label(struct liveness *liveness, int label) {
    union mask there = liveness->before[liveness->draft->labels[label]];
    liveness->live = mask_union(liveness->arena, liveness->live, there, liveness->depth);
}

static void add_reads(struct liveness *liveness, const struct sketch *sketch) {
    if (formats[sketch->opcode].b == ROLE_READ) {
        set_live(liveness, sketch->b, true);
    }
    if (formats[sketch->opcode].c == ROLE_READ) {
        set_live(liveness, sketch->c, true);
    }
    for (int i = 0; i < sketch->argument_count; i++) {
        set_live(liveness, sketch->b + i, true);
    }
}

static bool jumps_back(const struct sketch *sketch) {
    return sketch->opcode == OP_loop && sketch->callee == NULL;
}

/* A call's arguments belong to the callee; an allocation reads its operands after it collects. */
static void step_back(struct liveness *liveness, const struct sketch *sketch, struct note *note) {
    const struct format *format = &formats[sketch->opcode];
    if (format->traits & STOPS) {
        liveness->live = (union mask){0};
    }
    if (format->a == ROLE_TARGET || jumps_back(sketch)) {
        add_label(liveness, sketch->a);
    }
    if (format->a == ROLE_WRITE) {
        set_live(liveness, sketch->a, false);
    }
    if (sketch->escape != NO_LABEL) {
        add_label(liveness, sketch->escape);
    }
    union mask after = liveness->live;
    add_reads(liveness, sketch);
    note->live = format->traits & CALLS ? after : liveness->live;
    note->depth = liveness->depth;
    assert(!(format->traits & (ALLOCATES | CALLS)) ||
           mask_is_below(note->live, note->depth, sketch->height));
}

/* Returns whether a loop may have seen a mask that has grown since. */
static bool walk_back(struct liveness *liveness, struct note *notes) {
    bool has_loop = false;
    bool has_grown = false;
    for (size_t i = liveness->draft->count; i-- > 0;) {
        const struct sketch *sketch = &liveness->draft->sketches[i];
        union mask old = liveness->before[i];
        step_back(liveness, sketch, &notes[i]);
        liveness->live = mask_union(liveness->arena, old, liveness->live, liveness->depth);
        liveness->before[i] = liveness->live;
        has_loop |= jumps_back(sketch);
        has_grown |= has_loop && liveness->live.bits != old.bits;
    }
    return has_grown;
}

void find_live_registers(const struct draft *draft, struct note *notes, struct arena *arena) {
    struct liveness liveness = {.draft = draft, .arena = arena};
    liveness.depth = mask_depth(draft->frame_size);
    liveness.before = allocate((draft->count + 1) * sizeof(union mask));
    bool has_grown = true;
    while (has_grown) {
        has_grown = walk_back(&liveness, notes);
    }
    /* Nothing is read before it is written, so no mask has a register that holds a stale word. */
    assert(mask_is_below(liveness.before[0], liveness.depth, draft->input_count));
    free(liveness.before);
}
