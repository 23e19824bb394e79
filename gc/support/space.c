/* Spaces, as mappings whose pages are inaccessible until the space grows over them. */
#include "space.h"

#include "system.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t page_bytes_for(size_t cells) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (cells * sizeof(gc_cell) + page - 1) / page * page;
}

/* One cell more than the space can use, so that even an empty space has an address. */
static size_t reserved_bytes_for(size_t max_cells) {
    return page_bytes_for(max_cells + 1);
}

/* Huge pages save most page faults. The kernel uses one only where all of it is accessible, so a
 * space never takes more memory than its size. Its start keeps small pages, so that a table that is
 * barely used stays cheap. */
static void prefer_huge_pages(char *start, size_t from, size_t to) {
    enum { SMALL_PAGE_BYTES = 1 << 20 };
    from = from > SMALL_PAGE_BYTES ? from : SMALL_PAGE_BYTES;
    if (from < to) {
        gc_prefer_huge_pages(start + from, to - from);
    }
}

/* Mapping fresh pages over the old ones is the one way to empty them that every system has. If
 * that fails, the pages stay with us. */
static void give_back(char *start, size_t from, size_t to) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    if (mmap(start + from, to - from, PROT_NONE, flags, -1, 0) == MAP_FAILED) {
        memset(start + from, 0, to - from);
    }
    prefer_huge_pages(start, from, to);
}

bool gc_space_create(struct gc_space *space, size_t max_cells) {
    *space = (struct gc_space){0};
    if (max_cells > PTRDIFF_MAX / sizeof(gc_cell)) {
        return false;
    }
    gc_cell *start =
        mmap(NULL, reserved_bytes_for(max_cells), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return false;
    }
    prefer_huge_pages((char *)start, 0, reserved_bytes_for(max_cells));
    *space = (struct gc_space){start, start, start + max_cells};
    return true;
}

void gc_space_destroy(struct gc_space *space) {
    if (space->start != NULL) {
        munmap(space->start, reserved_bytes_for((size_t)(space->limit - space->start)));
    }
    *space = (struct gc_space){0};
}

bool gc_space_resize(struct gc_space *space, size_t cells) {
    if (cells > (size_t)(space->limit - space->start)) {
        return false;
    }
    char *bytes = (char *)space->start;
    size_t have = page_bytes_for(gc_space_size(space));
    size_t want = page_bytes_for(cells);
    if (want > have && mprotect(bytes + have, want - have, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    if (want < have) {
        give_back(bytes, want, have);
    }
    space->end = space->start + cells;
    return true;
}
