#include "runtime/runtime.h"

struct tally_row *tally_row(struct tally *tally, const char *name, struct place place) {
    uint64_t hash = hash_number((uintptr_t)place.file) + (uintptr_t)name + place.line;
    struct tally_row *first = map_get(&tally->by_hash, hash);
    for (struct tally_row *row = first; row != NULL; row = row->same_hash) {
        if (row->name == name && row->place.file == place.file && row->place.line == place.line) {
            return row;
        }
    }
    struct tally_row *row = arena_allocate(&tally->arena, sizeof *row);
    *row = (struct tally_row){name, place, .same_hash = first};
    map_put(&tally->by_hash, hash, row);
    array_push(&tally->rows, row);
    return row;
}

static int largest_first(const void *first, const void *second) {
    const struct tally_row *a = *(struct tally_row *const *)first;
    const struct tally_row *b = *(struct tally_row *const *)second;
    if (a->amount != b->amount) {
        return a->amount > b->amount ? -1 : 1;
    }
    if (a->name != b->name) {
        return strcmp(a->name, b->name);
    }
    if (a->place.file != b->place.file) {
        return strcmp(a->place.file ? a->place.file : "", b->place.file ? b->place.file : "");
    }
    return (a->place.line > b->place.line) - (a->place.line < b->place.line);
}

void sort_tally(struct tally *tally) {
    if (tally->rows.count > 0) {
        qsort(tally->rows.items, tally->rows.count, sizeof(struct tally_row *), largest_first);
    }
}

void free_tally(struct tally *tally) {
    free(tally->rows.items);
    free(tally->by_hash.entries);
    arena_free(&tally->arena);
}
