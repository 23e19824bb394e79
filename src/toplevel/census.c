/* What is alive, and who keeps it so. Each object counts for the first root that reaches it. If
 * another root reaches it too, it is visited once more, to mark it as shared. */
#include "toplevel/commands.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_CELLS = 1 << 12, MOST_SHOWN = 10, PAIRS = 0, KINDS = OBJECT_BOX + 1 };

/* Any other mark is the number of the one keeper that reaches the object, from 1. */
static const uint32_t UNSEEN = 0, SHARED = UINT32_MAX;

/* The marks for one stretch of addresses. */
struct block {
    uintptr_t number;
    uint32_t marks[BLOCK_CELLS];
};

struct keeper {
    const char *name;
    size_t cells, shared;
};

struct census {
    void *blocks; /* a tree for tsearch */
    value *pending;
    size_t pending_count, pending_capacity;
    struct keeper *keepers;
    uint32_t keeper_count; /* the last keeper is the one being traced */
    size_t objects[KINDS], cells[KINDS];
};

static int compare_blocks(const void *a, const void *b) {
    uintptr_t first = *(const uintptr_t *)a;
    uintptr_t second = *(const uintptr_t *)b;
    return (first > second) - (first < second);
}

static uint32_t *mark_of(struct census *census, const gc_cell *object) {
    uintptr_t cell = (uintptr_t)object / sizeof *object;
    uintptr_t number = cell / BLOCK_CELLS;
    struct block **found = tfind(&number, &census->blocks, compare_blocks);
    if (found == NULL) {
        struct block *block = allocate(sizeof *block);
        block->number = number;
        found = tsearch(block, &census->blocks, compare_blocks);
    }
    if (found == NULL) {
        out_of_system_memory();
    }
    return &(*found)->marks[cell % BLOCK_CELLS];
}

static void push(struct census *census, value v) {
    if (gc_is_reference(v)) {
        census->pending =
            make_room(census->pending, census->pending_count, &census->pending_capacity, sizeof v);
        census->pending[census->pending_count++] = v;
    }
}

/* Returns whether the object's mark changed. */
static bool count(struct census *census, const gc_cell *object) {
    uint32_t *mark = mark_of(census, object);
    size_t cells = gc_cells_in(object);
    if (*mark == SHARED || *mark == census->keeper_count) {
        return false;
    }
    if (*mark == UNSEEN) {
        int kind = gc_has_header(object) ? gc_header_kind(object->word[0]) : PAIRS;
        census->objects[kind]++;
        census->cells[kind] += cells;
        census->keepers[census->keeper_count - 1].cells += cells;
        *mark = census->keeper_count;
    } else {
        census->keepers[*mark - 1].shared += cells;
        *mark = SHARED;
    }
    return true;
}

static void trace_pending(struct census *census, const char *name) {
    census->keepers[census->keeper_count++].name = name;
    while (census->pending_count > 0) {
        gc_cell *object = gc_address(census->pending[--census->pending_count]);
        size_t words = count(census, object) ? 2 * gc_cells_in(object) : 0;
        while (words-- > 0) {
            push(census, gc_words(object)[words]);
        }
    }
}

/* `it` comes last, since it often holds what has a better name. */
static void trace_roots(struct census *census, struct runtime *runtime) {
    const struct global *it = symbol_named(&runtime->symbols, "it")->global;
    for (size_t i = 0; i < runtime->global_count; i++) {
        if (runtime->globals[i] != it) {
            push(census, runtime->globals[i]->contents);
            trace_pending(census, runtime->globals[i]->name->name);
        }
    }
    for (struct constant *quoted = runtime->function_constants; quoted; quoted = quoted->next) {
        push(census, quoted->contents);
    }
    trace_pending(census, "(lists quoted in functions)");
    push(census, it != NULL ? it->contents : VALUE_NIL);
    trace_pending(census, "it");
}

static int largest_first(const void *a, const void *b) {
    const struct keeper *first = a;
    const struct keeper *second = b;
    int order = (first->cells < second->cells) - (first->cells > second->cells);
    return order != 0 ? order : strcmp(first->name, second->name);
}

static void print_tables(const struct census *census, const struct gc_heap *heap) {
    static const char *const kinds[KINDS] = {
        [PAIRS] = "pairs", [OBJECT_CLOSURE] = "closures", [OBJECT_BOX] = "boxes"};
    size_t live = 0;
    printf("%10s %10s  %s\n", "cells", "objects", "kind");
    for (int kind = 0; kind < KINDS; kind++) {
        printf("%10zu %10zu  %s\n", census->cells[kind], census->objects[kind], kinds[kind]);
        live += census->cells[kind];
    }
    printf("%10zu %10s  live, in a heap of %zu\n", live, "", (size_t)gc_totals(heap).heap);
    if (live > 0) {
        printf("\n%10s %10s  %s\n", "cells", "shared", "kept alive by");
    }
    for (size_t i = 0; i < MOST_SHOWN && census->keepers[i].cells > 0; i++) {
        const struct keeper *keeper = &census->keepers[i];
        printf("%10zu %10zu  %s\n", keeper->cells, keeper->shared, brief_text(keeper->name).text);
    }
}

void print_census(struct runtime *runtime) {
    struct census census = {0};
    census.keepers = allocate((runtime->global_count + 2) * sizeof *census.keepers);
    trace_roots(&census, runtime);
    qsort(census.keepers, census.keeper_count, sizeof *census.keepers, largest_first);
    print_tables(&census, runtime->heap);
    tdestroy(census.blocks, free);
    free(census.pending);
    free(census.keepers);
}
