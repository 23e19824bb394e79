/* Code under construction: instructions whose targets are still labels. */
#ifndef COMPILE_DRAFT_H
#define COMPILE_DRAFT_H

#include "compile/term.h"

enum { NO_LABEL = 0 };

struct sketch {
    enum opcode opcode;
    int a, b, c, d;
    union operand k;
    bool is_swapped;
    const struct term *term;
    int height;
    const struct holder *holders;
    struct version *callee; /* of a known call; a loop with none goes to the label `a` */
    int argument_count;     /* registers that it passes on, from b up */
    int escape;             /* another label whose live registers are live here */
};

struct draft {
    struct sketch *sketches;
    size_t count, capacity;
    size_t *labels; /* the index that each label stands before, once it is placed */
    size_t label_count, label_capacity;
    int input_count, frame_size;
};

/* The holders of registers are in the arena. */
struct draft generate(const struct lowered *lowered, const struct function *function,
                      struct arena *arena);

/* Returns where each sketch is to stand in the code, in an array from malloc. */
size_t *lay_out(const struct draft *draft);

/* Fills in the mask of each instruction's note. Large masks are in the arena. */
void find_live_registers(const struct draft *draft, struct note *notes, struct arena *arena);

#endif
