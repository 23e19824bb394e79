/* Which registers hold a value that will still be read. Only those are roots: a dead register may
 * be stale, and keeping it would hold on to garbage, such as the head of a stream. */
#include "compile/passes.h"

enum { REMEMBERED_UNIONS = 1024 };

struct liveness {
    const struct ir *ir;
    struct arena *arena;
    int depth;
    union mask live;    /* at the point that the backward walk has reached */
    union mask *before; /* by index: what is live as that instruction starts */
    /* Many jumps to one label would each go through the whole of a large mask. */
    struct remembered_union {
        union mask mask, other, result;
    } * unions;
};

/* Masks. A change gives `mask` itself if it makes no difference. */

/* The depth of every mask in a frame of this size. */
static int mask_depth(int registers) {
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

static union mask mask_with(struct arena *arena, union mask mask, int depth, int reg,
                            bool is_member) {
    if (depth == 0) {
        uint64_t bit = (uint64_t)1 << (reg % MASK_WORD_BITS);
        return (union mask){is_member ? mask.bits | bit : mask.bits & ~bit};
    }
    union mask halves[2] = {half(mask, 0), half(mask, 1)};
    int index = reg / MASK_WORD_BITS >> (depth - 1) & 1;
    halves[index] = mask_with(arena, halves[index], depth - 1, reg, is_member);
    return with_halves(arena, mask, halves[0], halves[1]);
}

static union mask mask_union(const struct liveness *liveness, union mask mask, union mask other,
                             int depth) {
    if (depth == 0 || mask.bits == 0 || other.bits == 0 || mask.bits == other.bits) {
        return (union mask){mask.bits | other.bits};
    }
    struct remembered_union *entry =
        &liveness->unions[hash_number(mask.bits + 3 * other.bits) % REMEMBERED_UNIONS];
    if (entry->mask.bits != mask.bits || entry->other.bits != other.bits) {
        union mask low = mask_union(liveness, mask.halves[0], other.halves[0], depth - 1);
        union mask high = mask_union(liveness, mask.halves[1], other.halves[1], depth - 1);
        union mask result =
            has_halves(mask, low, high) ? mask : with_halves(liveness->arena, other, low, high);
        *entry = (struct remembered_union){mask, other, result};
    }
    return entry->result;
}

/* Whether every register in the mask is lower than `end`. Only assertions ask. */
__attribute__((unused)) static bool mask_is_below(union mask mask, int depth, int end) {
    if (mask.bits == 0 || end >= MASK_WORD_BITS << depth) {
        return true;
    }
    if (end <= 0 || depth == 0) {
        return end > 0 && mask.bits >> end == 0;
    }
    return mask_is_below(mask.halves[0], depth - 1, end) &&
           mask_is_below(mask.halves[1], depth - 1, end - (MASK_WORD_BITS << (depth - 1)));
}

/* Liveness */

static void set_live(struct liveness *liveness, int reg, bool is_live) {
    assert(reg >= 0 && reg < liveness->ir->frame_size);
    liveness->live = mask_with(liveness->arena, liveness->live, liveness->depth, reg, is_live);
}

static void add_label(struct liveness *liveness, int label) {
    union mask there = liveness->before[liveness->ir->labels.items[label].index];
    liveness->live = mask_union(liveness, liveness->live, there, liveness->depth);
}

static void add_reads(struct liveness *liveness, const struct ir_op *op) {
    if (formats[op->opcode].b == ROLE_READ) {
        set_live(liveness, op->b, true);
    }
    if (formats[op->opcode].c == ROLE_READ) {
        set_live(liveness, op->c, true);
    }
    for (int i = 0; i < op->argument_count; i++) {
        set_live(liveness, op->b + i, true);
    }
}

static bool jumps_back(const struct ir_op *op) {
    return op->opcode == OP_loop && op->k.spec == NULL;
}

/* A call's arguments belong to the callee; an allocation reads its operands after it collects. */
static void step_back(struct liveness *liveness, const struct ir_op *op, struct debug_info *info) {
    const struct format *format = &formats[op->opcode];
    if (format->traits & STOPS) {
        liveness->live = (union mask){0};
    }
    if (format->a == ROLE_TARGET || jumps_back(op)) {
        add_label(liveness, op->a);
    }
    if (format->a == ROLE_WRITE) {
        set_live(liveness, op->a, false);
    }
    if (op->escape != NO_LABEL) {
        add_label(liveness, op->escape);
    }
    union mask after = liveness->live;
    add_reads(liveness, op);
    info->live = format->traits & CALLS ? after : liveness->live;
    info->depth = liveness->depth;
    assert(!(format->traits & (ALLOCATES | CALLS)) ||
           mask_is_below(info->live, info->depth, op->height));
}

/* Returns whether a loop may have seen a mask that has grown since. */
static bool walk_back(struct liveness *liveness, struct debug_info *infos) {
    bool has_loop = false;
    bool has_grown = false;
    for (size_t i = liveness->ir->ops.count; i-- > 0;) {
        const struct ir_op *op = &liveness->ir->ops.items[i];
        union mask old = liveness->before[i];
        step_back(liveness, op, &infos[i]);
        liveness->live = mask_union(liveness, old, liveness->live, liveness->depth);
        liveness->before[i] = liveness->live;
        has_loop |= jumps_back(op);
        has_grown |= has_loop && liveness->live.bits != old.bits;
    }
    return has_grown;
}

/* The pinned registers in a list that an earlier instruction had. */
struct scope {
    const struct register_info *registers;
    union mask pinned;
};

/* An instruction's list mostly extends an earlier one, so only its new entries are read. */
static void add_pinned(const struct liveness *liveness, struct debug_info *infos) {
    struct arena *arena = liveness->arena;
    int depth = liveness->depth;
    struct scope *scopes = allocate_items((size_t)liveness->ir->frame_size, sizeof *scopes);
    for (size_t i = 0; i < liveness->ir->ops.count; i++) {
        const struct register_info *first = liveness->ir->ops.items[i].registers;
        const struct register_info *entry = first;
        union mask pinned = {0};
        for (; entry != NULL && scopes[entry->reg].registers != entry; entry = entry->next) {
            pinned = entry->is_pinned ? mask_with(arena, pinned, depth, entry->reg, true) : pinned;
        }
        if (entry != NULL) {
            pinned = mask_union(liveness, scopes[entry->reg].pinned, pinned, depth);
        }
        if (first != NULL) {
            scopes[first->reg] = (struct scope){first, pinned};
        }
        if (formats[infos[i].opcode].traits & (ALLOCATES | CALLS)) {
            infos[i].live = mask_union(liveness, pinned, infos[i].live, depth);
        }
    }
    free(scopes);
}

void find_live_registers(const struct ir *ir, struct debug_info *infos, struct arena *arena) {
    struct liveness liveness = {.ir = ir, .arena = arena};
    liveness.depth = mask_depth(ir->frame_size);
    liveness.before = allocate((ir->ops.count + 1) * sizeof(union mask));
    liveness.unions =
        allocate_items(liveness.depth > 0 ? REMEMBERED_UNIONS : 0, sizeof *liveness.unions);
    bool has_grown = true;
    while (has_grown) {
        has_grown = walk_back(&liveness, infos);
    }
    /* Nothing is read before it is written, so no mask has a register that holds a stale word. */
    assert(mask_is_below(liveness.before[0], liveness.depth, ir->input_count));
    free(liveness.before);
    if (ir->is_debugging) {
        add_pinned(&liveness, infos);
    }
    free(liveness.unions);
}
