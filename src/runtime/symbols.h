/* Symbols: each spelling is stored once, with what it means as a name. */
#ifndef RUNTIME_SYMBOLS_H
#define RUNTIME_SYMBOLS_H

#include "runtime/memory.h"

struct symbol {
    struct symbol *next_in_bucket;
    struct global *global;
    struct variable *local; /* the innermost binding, while a form is being resolved */
    const struct keyword *keyword;
    const struct symbol *next_keyword;
    size_t length;
    bool is_traced, was_traced; /* the second, once a call has been shown */
    char name[];
};

/* A zeroed table is empty. */
struct symbols {
    struct symbol **buckets;
    size_t bucket_count, count;
    struct arena arena;
};

/* A symbol that is in no table, so equal to no other. */
struct symbol *new_symbol(struct arena *arena, const char *name, size_t length);
struct symbol *intern(struct symbols *symbols, const char *name, size_t length);
struct symbol *symbol_named(struct symbols *symbols, const char *name);
void free_symbols(struct symbols *symbols);

#endif
