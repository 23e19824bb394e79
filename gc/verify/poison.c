/* Makes a stale pointer fail at once: fills dead cells with poison, and tells Valgrind and
 * AddressSanitizer, where they are present, that free cells are not to be touched. */
#include "verify/verifier.h"

#include <dlfcn.h>
#include <pthread.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_NOACCESS(start, size) 0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 1
#endif

/* Null unless the program runs with AddressSanitizer, however this library was built. */
static void (*asan_poison)(const volatile void *start, size_t size);
static void (*asan_unpoison)(const volatile void *start, size_t size);
static pthread_once_t asan_search = PTHREAD_ONCE_INIT;

static void find_asan(void) {
    asan_poison = dlsym(RTLD_DEFAULT, "__asan_poison_memory_region");
    asan_unpoison = dlsym(RTLD_DEFAULT, "__asan_unpoison_memory_region");
}

void gc_allow_run(struct gc_run run, bool is_allowed) {
    size_t bytes = gc_run_size(run) * sizeof(gc_cell);
    (void)(is_allowed ? VALGRIND_MAKE_MEM_DEFINED(run.start, bytes)
                      : VALGRIND_MAKE_MEM_NOACCESS(run.start, bytes));
    pthread_once(&asan_search, find_asan);
    if (asan_poison != NULL && asan_unpoison != NULL) {
        (is_allowed ? asan_unpoison : asan_poison)(run.start, bytes);
    }
}

/* A collector that sweeps or leaves holes may keep a free list in its free cells. */
void gc_allow_free_cells(const struct gc_verifier *verifier, bool is_allowed) {
    bool needs_none =
        (verifier->profile.slides || verifier->profile.copies) && !verifier->profile.sweeps;
    for (size_t i = 0; needs_none && i < verifier->layout.count; i++) {
        if (verifier->layout.regions[i].is_free) {
            gc_allow_run(verifier->layout.regions[i].run, is_allowed);
        }
    }
}

/* A copier may commit its to-space only when it collects. One that works in blocks may chain the
 * free ones through their cells: a link points into the heap. */
static bool is_spare(const struct gc_verifier *verifier, const gc_cell *address) {
    const struct gc_layout *layout = &verifier->layout;
    gc_cell cell;
    return gc_snapshot_find(&verifier->before, address) == GC_NONE && gc_peek(address, &cell) &&
           !gc_layout_covers(layout, gc_address(cell.word[0]), 1) &&
           !gc_layout_covers(layout, gc_address(cell.word[1]), 1);
}

/* A copier fills a free region from its start, so its scan must stop just short of this cell. The
 * region's first cell is left alone, since it may hold a null link or a size. */
void gc_lay_bait(struct gc_verifier *verifier) {
    size_t live = verifier->before.reachable_cells;
    verifier->has_bait = live > 0 && verifier->profile.copies && verifier->profile.is_plain;
    for (size_t i = 0; verifier->has_bait && i < verifier->layout.count; i++) {
        const struct gc_region *region = &verifier->layout.regions[i];
        if (region->is_free && gc_run_size(region->run) > live &&
            is_spare(verifier, region->run.start + live)) {
            region->run.start[live] = (gc_cell){{GC_BAIT, GC_BAIT}};
        }
    }
}

/* What a collector writes in a dead object may be a free-list link. */
static bool was_reused(const struct gc_snapshot *snapshot, const struct gc_snapshot_object *object,
                       const gc_cell *cell) {
    const gc_word *was =
        &snapshot->words[object->first_word + 2 * (size_t)(cell - object->address)];
    return !object->is_reachable && (cell->word[0] != was[0] || cell->word[1] != was[1]);
}

/* Only cells that held an object are written, so the cost does not grow with the free space. */
void gc_poison_dead_cells(struct gc_verifier *verifier) {
    const struct gc_region *region = verifier->layout.regions;
    const struct gc_region *last = region + verifier->layout.count;
    for (size_t i = 0; i < verifier->before.object_count; i++) {
        const struct gc_snapshot_object *object = &verifier->before.objects[i];
        for (gc_cell *cell = object->address; cell < object->address + object->cells; cell++) {
            while (region < last && region->run.end <= cell) {
                region++;
            }
            if (region < last && region->is_free && region->run.start <= cell &&
                !was_reused(&verifier->before, object, cell)) {
                *cell = (gc_cell){{GC_POISON, GC_POISON}};
            }
        }
    }
}
