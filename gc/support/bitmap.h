/* A side table with one bit for each cell of a space. */
#ifndef USCHEME_BITMAP_H
#define USCHEME_BITMAP_H

#include "space.h"

GC_BEGIN_EXPORTS

/* A block is the cells whose bits share one word; the lowest bit is the first cell's. */
enum { GC_BLOCK_CELLS = 64 };

/* The size of a table with a word for each block, including that of the cell just past the end. */
static inline size_t gc_block_table_cells(size_t cells) {
    return cells / GC_BLOCK_CELLS / 2 + 1;
}

struct gc_bitmap {
    gc_cell *base; /* the cell that bit 0 stands for */
    struct gc_space table;
};

/* These three behave as their gc_space_ namesakes do. Sizes count the cells covered, and a
 * cell's bit is clear whenever the bitmap grows over it. */
bool gc_bitmap_create(struct gc_bitmap *bitmap, gc_cell *base, size_t max_cells);
void gc_bitmap_destroy(struct gc_bitmap *bitmap);
bool gc_bitmap_resize(struct gc_bitmap *bitmap, size_t cells);

static inline uint64_t *gc_blocks(const struct gc_bitmap *bitmap) {
    return gc_words(bitmap->table.start);
}

static inline size_t gc_block_of(const struct gc_bitmap *bitmap, const gc_cell *cell) {
    return (size_t)(cell - bitmap->base) / GC_BLOCK_CELLS;
}

/* The cell's own bit within its block. */
static inline uint64_t gc_bit_of(const struct gc_bitmap *bitmap, const gc_cell *cell) {
    return (uint64_t)1 << (size_t)(cell - bitmap->base) % GC_BLOCK_CELLS;
}

static inline bool gc_is_set(const struct gc_bitmap *bitmap, const gc_cell *cell) {
    return (gc_blocks(bitmap)[gc_block_of(bitmap, cell)] & gc_bit_of(bitmap, cell)) != 0;
}

static inline void gc_set_bit(const struct gc_bitmap *bitmap, const gc_cell *cell) {
    gc_blocks(bitmap)[gc_block_of(bitmap, cell)] |= gc_bit_of(bitmap, cell);
}

static inline void gc_clear_bit(const struct gc_bitmap *bitmap, const gc_cell *cell) {
    gc_blocks(bitmap)[gc_block_of(bitmap, cell)] &= ~gc_bit_of(bitmap, cell);
}

/* Baseline x86-64 has no instruction for this, and there the compiler's built-in is a call. */
static inline size_t gc_popcount(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
    return bits * 0x0101010101010101 >> 56;
}

void gc_set_bits(const struct gc_bitmap *bitmap, struct gc_run run);
void gc_clear_bits(const struct gc_bitmap *bitmap, struct gc_run run);
void gc_clear_bitmap(const struct gc_bitmap *bitmap);

/* Sets the rest of an object's bits, a block at a time, when the first is set. */
static inline void gc_set_remaining_bits(const struct gc_bitmap *bitmap, gc_cell *object) {
    const gc_cell *last = object + gc_cells_in(object) - 1;
    uint64_t *block = &gc_blocks(bitmap)[gc_block_of(bitmap, object)];
    uint64_t bits = -gc_bit_of(bitmap, object);
    for (; block < &gc_blocks(bitmap)[gc_block_of(bitmap, last)]; bits = UINT64_MAX) {
        *block++ |= bits;
    }
    *block |= bits & (2 * gc_bit_of(bitmap, last) - 1);
}

/* The first cell from `from` on whose bit is set, or clear; `end` if there is none before it. */
gc_cell *gc_next_set(const struct gc_bitmap *bitmap, const gc_cell *from, gc_cell *end);
gc_cell *gc_next_clear(const struct gc_bitmap *bitmap, const gc_cell *from, gc_cell *end);
/* The last cell before `end` whose bit is set, or NULL. */
gc_cell *gc_previous_set(const struct gc_bitmap *bitmap, const gc_cell *end);

/* A cell's rank is the number of set bits before its own. `ranks` is a table with a word for each
 * block, which this fills in for the cells up to `end`. */
void gc_count_ranks(const struct gc_bitmap *bitmap, struct gc_space *ranks, const gc_cell *end);

static inline size_t gc_rank(const struct gc_bitmap *bitmap, const struct gc_space *ranks,
                             const gc_cell *cell) {
    size_t block = gc_block_of(bitmap, cell);
    uint64_t before = gc_blocks(bitmap)[block] & (gc_bit_of(bitmap, cell) - 1);
    return gc_words(ranks->start)[block] + gc_popcount(before);
}

GC_END_EXPORTS

#endif
