/* The order of the instructions. Falling through is cheaper than jumping, and lets instructions
 * share a handler. So the answer that ends a recursion, which is taken once for many rounds, moves
 * out of the way to the end of the code, and the test before it is turned round. */
#include "compile/draft.h"

#include <stdlib.h>

enum { LONGEST_MOVED = 24 };

static bool goes_on_working(const struct sketch *sketch) {
    return (formats[sketch->opcode].traits & CALLS) || sketch->opcode == OP_loop ||
           sketch->opcode == OP_tail_call;
}

/* By index: where the first call or loop from there on is. */
static size_t *find_next_calls(const struct draft *draft) {
    size_t *next_call = allocate((draft->count + 1) * sizeof *next_call);
    next_call[draft->count] = draft->count;
    for (size_t i = draft->count; i-- > 0;) {
        next_call[i] = goes_on_working(&draft->sketches[i]) ? i : next_call[i + 1];
    }
    return next_call;
}

/* Whether this is a test that jumps over a short answer with no call, to one that has a call. */
static bool skips_last_round(const struct draft *draft, const size_t *next_call, size_t index) {
    if (!is_test(draft->sketches[index].opcode)) {
        return false;
    }
    size_t other = draft->labels[draft->sketches[index].a];
    const struct sketch *last = &draft->sketches[other - 1];
    if (other - index > LONGEST_MOVED || next_call[index] < other ||
        !(formats[last->opcode].traits & STOPS)) {
        return false;
    }
    return next_call[other] < (last->opcode == OP_jump ? draft->labels[last->a] : draft->count);
}

size_t *lay_out(const struct draft *draft) {
    size_t *next_call = find_next_calls(draft);
    size_t *places = allocate(draft->count * sizeof *places);
    size_t place = 0;
    for (size_t i = 0; i < draft->count;) {
        places[i] = place++;
        i = skips_last_round(draft, next_call, i) ? draft->labels[draft->sketches[i].a] : i + 1;
    }
    for (size_t i = 1; i < draft->count; i++) {
        places[i] = places[i] != 0 ? places[i] : place++;
    }
    free(next_call);
    return places;
}
