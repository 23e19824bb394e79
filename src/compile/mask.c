#include "compile/mask.h"

int mask_depth(int registers) {
    int depth = 0;
    while (MASK_WORD_BITS << depth < registers) {
        depth++;
    }
    return depth;
}

static union mask half(union mask mask, int index) {
    return mask.bits != 0 ? mask.halves[index] : mask;
}

static bool has_halves(union mask mask, union mask low, union mask high) {
    return low.bits == half(mask, 0).bits && high.bits == half(mask, 1).bits;
}

static union mask with_halves(struct arena *arena, union mask mask, union mask low,
                              union mask high) {
    if (has_halves(mask, low, high)) {
        return mask;
    }
    if (low.bits == 0 && high.bits == 0) {
        return low;
    }
    union mask *halves = arena_allocate(arena, 2 * sizeof *halves);
    halves[0] = low;
    halves[1] = high;
    return (union mask){.halves = halves};
}

union mask mask_with(struct arena *arena, union mask mask, int depth, int home, bool is_member) {
    if (depth == 0) {
        uint64_t bit = (uint64_t)1 << (home % MASK_WORD_BITS);
        return (union mask){is_member ? mask.bits | bit : mask.bits & ~bit};
    }
    union mask halves[2] = {half(mask, 0), half(mask, 1)};
    int index = home / MASK_WORD_BITS >> (depth - 1) & 1;
    halves[index] = mask_with(arena, halves[index], depth - 1, home, is_member);
    return with_halves(arena, mask, halves[0], halves[1]);
}

union mask mask_union(struct arena *arena, union mask mask, union mask other, int depth) {
    if (depth == 0 || mask.bits == 0 || other.bits == 0 || mask.bits == other.bits) {
        return (union mask){mask.bits | other.bits};
    }
    union mask low = mask_union(arena, mask.halves[0], other.halves[0], depth - 1);
    union mask high = mask_union(arena, mask.halves[1], other.halves[1], depth - 1);
    return has_halves(mask, low, high) ? mask : with_halves(arena, other, low, high);
}

bool mask_is_below(union mask mask, int depth, int end) {
    if (mask.bits == 0 || end >= MASK_WORD_BITS << depth) {
        return true;
    }
    if (end <= 0 || depth == 0) {
        return end > 0 && mask.bits >> end == 0;
    }
    return mask_is_below(mask.halves[0], depth - 1, end) &&
           mask_is_below(mask.halves[1], depth - 1, end - (MASK_WORD_BITS << (depth - 1)));
}
