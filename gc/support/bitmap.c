/* Bitmaps: filling and searching, a block at a time. */
#include "bitmap.h"

#include <assert.h>
#include <string.h>

#define ALL_BITS (~(uint64_t)0)

bool gc_bitmap_create(struct gc_bitmap *bitmap, gc_cell *base, size_t max_cells) {
    bitmap->base = base;
    return gc_space_create(&bitmap->table, gc_block_table_cells(max_cells));
}

void gc_bitmap_destroy(struct gc_bitmap *bitmap) {
    gc_space_destroy(&bitmap->table);
}

bool gc_bitmap_resize(struct gc_bitmap *bitmap, size_t cells) {
    size_t bits = gc_space_size(&bitmap->table) * 2 * GC_BLOCK_CELLS;
    if (cells < bits) {
        /* The table reaches past the last cell, so its last bit is never set. */
        gc_clear_bits(bitmap, (struct gc_run){bitmap->base + cells, bitmap->base + bits - 1});
    }
    return gc_space_resize(&bitmap->table, gc_block_table_cells(cells));
}

static void fill_masked(uint64_t *block, uint64_t mask, uint64_t pattern) {
    *block = (*block & ~mask) | (pattern & mask);
}

static void fill(const struct gc_bitmap *bitmap, struct gc_run run, uint64_t pattern) {
    assert(bitmap->base <= run.start && run.start <= run.end);
    uint64_t *block = &gc_blocks(bitmap)[gc_block_of(bitmap, run.start)];
    uint64_t *last = &gc_blocks(bitmap)[gc_block_of(bitmap, run.end)];
    uint64_t mask = ~(gc_bit_of(bitmap, run.start) - 1);
    for (; block < last; block++) {
        fill_masked(block, mask, pattern);
        mask = ALL_BITS;
    }
    fill_masked(last, mask & (gc_bit_of(bitmap, run.end) - 1), pattern);
}

void gc_set_bits(const struct gc_bitmap *bitmap, struct gc_run run) {
    fill(bitmap, run, ALL_BITS);
}

void gc_clear_bits(const struct gc_bitmap *bitmap, struct gc_run run) {
    fill(bitmap, run, 0);
}

void gc_clear_bitmap(const struct gc_bitmap *bitmap) {
    memset(bitmap->table.start, 0, gc_space_size(&bitmap->table) * sizeof(gc_cell));
}

/* The first cell whose bit differs from those of `skipped`. */
static gc_cell *search(const struct gc_bitmap *bitmap, const gc_cell *from, gc_cell *end,
                       uint64_t skipped) {
    if (from >= end) {
        return end;
    }
    size_t block = gc_block_of(bitmap, from);
    size_t last = gc_block_of(bitmap, end);
    uint64_t found = (gc_blocks(bitmap)[block] ^ skipped) & ~(gc_bit_of(bitmap, from) - 1);
    while (found == 0 && block < last) {
        found = gc_blocks(bitmap)[++block] ^ skipped;
    }
    if (block == last) {
        found |= gc_bit_of(bitmap, end);
    }
    return bitmap->base + block * GC_BLOCK_CELLS + __builtin_ctzll(found);
}

gc_cell *gc_next_set(const struct gc_bitmap *bitmap, const gc_cell *from, gc_cell *end) {
    return search(bitmap, from, end, 0);
}

gc_cell *gc_next_clear(const struct gc_bitmap *bitmap, const gc_cell *from, gc_cell *end) {
    return search(bitmap, from, end, ALL_BITS);
}

gc_cell *gc_previous_set(const struct gc_bitmap *bitmap, const gc_cell *end) {
    if (end == bitmap->base) {
        return NULL;
    }
    size_t block = gc_block_of(bitmap, end);
    uint64_t found = gc_blocks(bitmap)[block] & (gc_bit_of(bitmap, end) - 1);
    while (found == 0 && block > 0) {
        found = gc_blocks(bitmap)[--block];
    }
    if (found == 0) {
        return NULL;
    }
    return bitmap->base + (block + 1) * GC_BLOCK_CELLS - 1 - __builtin_clzll(found);
}

void gc_count_ranks(const struct gc_bitmap *bitmap, struct gc_space *ranks, const gc_cell *end) {
    size_t rank = 0;
    for (size_t block = 0, last = gc_block_of(bitmap, end); block <= last; block++) {
        gc_words(ranks->start)[block] = rank;
        rank += gc_popcount(gc_blocks(bitmap)[block]);
    }
}
