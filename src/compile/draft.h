/* Code under construction: instructions whose targets are still labels. */
#ifndef COMPILE_DRAFT_H
#define COMPILE_DRAFT_H

#include "compile/term.h"

enum { NO_LABEL = 0 };

struct sketch {
    enum opcode opcode;
    int a, b, c;
    union operand k;
    bool is_swapped;
    const struct term *term;
    int height;
    struct function *callee; /* of a known call; a loop with none goes to the label `a` */
    int argument_count;      /* registers that it passes on, from b up */
    int escape;              /* another label whose live registers are live here */
};

struct draft {
    struct sketch *sketches;
    size_t count, capacity;
    size_t *labels; /* the index that each label stands before, once it is placed */
    size_t label_count, label_capacity;
    int frame_size;
};

struct draft generate(const struct function *function, const struct term *body);

static inline bool is_safe_point(const struct sketch *sketch) {
    return (formats[sketch->opcode].traits & (ALLOCATES | CALLS)) != 0;
}

/* Fills `masks[i]`, of mask_words(height) words, for each safe point i. */
void find_live_registers(const struct draft *draft, uint64_t *const *masks);

#endif
