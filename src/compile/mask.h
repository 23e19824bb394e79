/* A mask is a set of registers. In a frame of up to 64 it is one word of bits. In a larger frame it
 * is a tree of such words that is never changed, so that one instruction's mask shares nearly all
 * of its memory with the next one's. */
#ifndef COMPILE_MASK_H
#define COMPILE_MASK_H

#include "runtime/memory.h"

#include <stdint.h>

enum { MASK_WORD_BITS = 64 };

/* Zero is the empty set, at any depth. */
union mask {
    uint64_t bits;            /* at depth 0 */
    const union mask *halves; /* above that: the low registers, then the high ones */
};

/* The depth of every mask in a frame of this size. */
int mask_depth(int registers);

/* These return `mask` itself if it would not change. */
union mask mask_with(struct arena *arena, union mask mask, int depth, int home, bool is_member);
union mask mask_union(struct arena *arena, union mask mask, union mask other, int depth);

/* Whether every register in the mask is lower than `end`. */
bool mask_is_below(union mask mask, int depth, int end);

/* The bits of the 64 registers that include `home`. */
static inline uint64_t mask_word(union mask mask, int depth, int home) {
    while (depth-- > 0 && mask.bits != 0) {
        mask = mask.halves[home / MASK_WORD_BITS >> depth & 1];
    }
    return mask.bits;
}

#endif
