/* Makes a stale pointer fail at once: fills dead cells with poison, and tells Valgrind and
 * AddressSanitizer, where they are present, that free cells are not to be touched. */
#include "verify/verifier.h"

#include <dlfcn.h>
#include <pthread.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_NOACCESS(start, size) 0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 0
#endif

/* Null unless the program runs with AddressSanitizer, however this library was built. */
static void (*asan_poison)(const volatile void *start, size_t size);
static void (*asan_unpoison)(const volatile void *start, size_t size);
static pthread_once_t asan_search = PTHREAD_ONCE_INIT;

static void find_asan(void) {
    asan_poison = dlsym(RTLD_DEFAULT, "__asan_poison_memory_region");
    asan_unpoison = dlsym(RTLD_DEFAULT, "__asan_unpoison_memory_region");
}

static size_t bytes_in(struct gc_run run) {
    return (size_t)(run.end - run.start) * sizeof(gc_cell);
}

static void forbid_run(struct gc_run run) {
    (void)VALGRIND_MAKE_MEM_NOACCESS(run.start, bytes_in(run));
    pthread_once(&asan_search, find_asan);
    if (asan_poison != NULL) {
        asan_poison(run.start, bytes_in(run));
    }
}

void gc_allow_run(struct gc_run run) {
    (void)VALGRIND_MAKE_MEM_DEFINED(run.start, bytes_in(run));
    pthread_once(&asan_search, find_asan);
    if (asan_unpoison != NULL) {
        asan_unpoison(run.start, bytes_in(run));
    }
}

static void for_free_cells(const struct gc_layout *layout, void (*action)(struct gc_run)) {
    for (size_t i = 0; i < layout->count; i++) {
        if (layout->regions[i].is_free) {
            action(layout->regions[i].run);
        }
    }
}

/* A collector that sweeps or leaves holes may keep a free list in its free cells. */
void gc_forbid_free_cells(struct gc_verifier *verifier) {
    if ((!verifier->profile.slides && !verifier->profile.copies) || verifier->profile.sweeps) {
        return;
    }
    for_free_cells(&verifier->layout, forbid_run);
    verifier->has_forbidden_cells = true;
}

void gc_allow_free_cells(struct gc_verifier *verifier) {
    if (verifier->has_forbidden_cells) {
        for_free_cells(&verifier->layout, gc_allow_run);
        verifier->has_forbidden_cells = false;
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
    if (!verifier->has_bait) {
        return;
    }
    verifier->is_probing = true;
    for (size_t i = 0; i < verifier->layout.count; i++) {
        const struct gc_region *region = &verifier->layout.regions[i];
        if (region->is_free && gc_run_size(region->run) > live &&
            is_spare(verifier, region->run.start + live)) {
            volatile gc_word *words = region->run.start[live].word;
            words[0] = GC_BAIT;
            words[1] = GC_BAIT;
        }
    }
    verifier->is_probing = false;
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
    verifier->is_probing = true;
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
    verifier->is_probing = false;
}
