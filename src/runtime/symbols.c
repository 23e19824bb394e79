#include "runtime/symbols.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* FNV-1a. */
static struct symbol **bucket_for(const struct symbols *symbols, const char *name, size_t length) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    }
    return &symbols->buckets[hash % symbols->bucket_count];
}

static void insert(struct symbols *symbols, struct symbol *symbol) {
    struct symbol **bucket = bucket_for(symbols, symbol->name, symbol->length);
    symbol->next_in_bucket = *bucket;
    *bucket = symbol;
}

static void add_buckets(struct symbols *symbols) {
    struct symbol **old = symbols->buckets;
    size_t old_count = symbols->bucket_count;
    symbols->bucket_count = 2 * old_count + 511;
    symbols->buckets = allocate(symbols->bucket_count * sizeof(struct symbol *));
    for (size_t i = 0; i < old_count; i++) {
        while (old[i] != NULL) {
            struct symbol *symbol = old[i];
            old[i] = symbol->next_in_bucket;
            insert(symbols, symbol);
        }
    }
    free(old);
}

struct symbol *new_symbol(struct arena *arena, const char *name, size_t length) {
    struct symbol *symbol = arena_allocate(arena, sizeof *symbol + length + 1);
    symbol->length = length;
    memcpy(symbol->name, name, length);
    return symbol;
}

struct symbol *intern(struct symbols *symbols, const char *name, size_t length) {
    if (symbols->count == symbols->bucket_count) {
        add_buckets(symbols);
    }
    struct symbol *symbol = *bucket_for(symbols, name, length);
    for (; symbol != NULL; symbol = symbol->next_in_bucket) {
        if (symbol->length == length && memcmp(symbol->name, name, length) == 0) {
            return symbol;
        }
    }
    symbol = new_symbol(&symbols->arena, name, length);
    insert(symbols, symbol);
    symbols->count++;
    return symbol;
}

struct symbol *symbol_named(struct symbols *symbols, const char *name) {
    return intern(symbols, name, strlen(name));
}

void free_symbols(struct symbols *symbols) {
    free(symbols->buckets);
    arena_free(&symbols->arena);
}
