/* Which registers hold a value that will still be read. Only those are roots: a dead register may
 * be stale, and keeping it would hold on to garbage, such as the head of a stream. */
#include "compile/draft.h"

#include <stdlib.h>
#include <string.h>

struct liveness {
    const struct draft *draft;
    size_t words;
    uint64_t *live;     /* at the point that the backward walk has reached */
    uint64_t **targets; /* by index: what is live there, for each instruction with a label */
    bool has_grown;
};

static void add_register(uint64_t *set, int home) {
    set[home / 64] |= (uint64_t)1 << (home % 64);
}

static void add_label(struct liveness *liveness, int label) {
    const uint64_t *set = liveness->targets[liveness->draft->labels[label]];
    for (size_t i = 0; i < liveness->words; i++) {
        liveness->live[i] |= set[i];
    }
}

static void add_reads(uint64_t *set, const struct sketch *sketch) {
    if (formats[sketch->opcode].b == ROLE_READ) {
        add_register(set, sketch->b);
    }
    if (formats[sketch->opcode].c == ROLE_READ) {
        add_register(set, sketch->c);
    }
    for (int i = 0; i < sketch->argument_count; i++) {
        add_register(set, sketch->b + i);
    }
}

/* A call's arguments belong to the callee; an allocation reads its operands after it collects. */
static void step_back(struct liveness *liveness, const struct sketch *sketch, uint64_t *mask) {
    const struct format *format = &formats[sketch->opcode];
    uint64_t *live = liveness->live;
    if (format->traits & STOPS) {
        memset(live, 0, liveness->words * sizeof *live);
    }
    if (format->a == ROLE_TARGET || (sketch->opcode == OP_loop && sketch->callee == NULL)) {
        add_label(liveness, sketch->a);
    }
    if (format->a == ROLE_WRITE) {
        live[sketch->a / 64] &= ~((uint64_t)1 << (sketch->a % 64));
    }
    if (sketch->escape != NO_LABEL) {
        add_label(liveness, sketch->escape);
    }
    if (format->traits & CALLS) {
        memcpy(mask, live, mask_words(sketch->height) * sizeof *live);
    }
    add_reads(live, sketch);
    if (format->traits & ALLOCATES) {
        memcpy(mask, live, mask_words(sketch->height) * sizeof *live);
    }
}

static void walk_back(struct liveness *liveness, uint64_t *const *masks) {
    size_t size = liveness->words * sizeof(uint64_t);
    liveness->has_grown = false;
    for (size_t i = liveness->draft->count; i-- > 0;) {
        step_back(liveness, &liveness->draft->sketches[i], masks[i]);
        uint64_t *target = liveness->targets[i];
        if (target != NULL && memcmp(target, liveness->live, size) != 0) {
            memcpy(target, liveness->live, size);
            liveness->has_grown = true;
        }
    }
}

void find_live_registers(const struct draft *draft, uint64_t *const *masks) {
    struct arena arena = {0};
    struct liveness liveness = {draft, mask_words(draft->frame_size), .has_grown = true};
    size_t size = liveness.words * sizeof(uint64_t);
    liveness.live = arena_allocate(&arena, size);
    liveness.targets = arena_allocate(&arena, (draft->count + 1) * sizeof(uint64_t *));
    for (size_t label = 0; label < draft->label_count; label++) {
        uint64_t **target = &liveness.targets[draft->labels[label]];
        *target = *target != NULL ? *target : arena_allocate(&arena, size);
    }
    while (liveness.has_grown) {
        walk_back(&liveness, masks);
    }
    arena_free(&arena);
}
