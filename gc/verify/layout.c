/* Reading a layout. */
#include "verify/verifier.h"

void gc_layout_copy(struct gc_layout *copy, const struct gc_layout *layout) {
    gc_reserve(copy->regions, copy->capacity, layout->count);
    copy->count = layout->count;
    for (size_t i = 0; i < layout->count; i++) {
        copy->regions[i] = layout->regions[i];
    }
}

const struct gc_region *gc_layout_find(const struct gc_layout *layout, const void *address) {
    size_t low = 0;
    size_t high = layout->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct gc_region *region = &layout->regions[middle];
        if ((uintptr_t)address < (uintptr_t)region->run.start) {
            high = middle;
        } else if ((uintptr_t)address >= (uintptr_t)region->run.end) {
            low = middle + 1;
        } else {
            return region;
        }
    }
    return NULL;
}

static bool spans(const struct gc_layout *layout, const gc_cell *start, size_t cells,
                  bool allows_free) {
    const struct gc_region *region = gc_layout_find(layout, start);
    while (region != NULL && (allows_free || !region->is_free)) {
        if (cells <= (size_t)(region->run.end - start)) {
            return true;
        }
        region = gc_layout_find(layout, region->run.end);
    }
    return false;
}

bool gc_layout_covers(const struct gc_layout *layout, const gc_cell *start, size_t cells) {
    return spans(layout, start, cells, true);
}

bool gc_layout_keeps(const struct gc_layout *layout, const gc_cell *start, size_t cells) {
    return spans(layout, start, cells, false);
}

static size_t count_cells(const struct gc_layout *layout, bool counts_free) {
    size_t cells = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const struct gc_region *region = &layout->regions[i];
        if (counts_free || !region->is_free) {
            cells += (size_t)(region->run.end - region->run.start);
        }
    }
    return cells;
}

size_t gc_layout_cells(const struct gc_layout *layout) {
    return count_cells(layout, true);
}

size_t gc_layout_kept_cells(const struct gc_layout *layout) {
    return count_cells(layout, false);
}
