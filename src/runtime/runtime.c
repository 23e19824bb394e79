#include "runtime/runtime.h"

#include <errno.h>

/* A global that keeps being redefined would otherwise have everything recompiled each time. */
enum { MOST_CHANGES = 16 };

/* From this many globals on, the heap is shown them all, references or not. Looking through them
 * is then a large part of a collection's work, and the heap must know that to space them out. */
enum { MANY_GLOBALS = 2000 };

/* Arenas */

enum { ALIGNMENT = 16, FIRST_CHUNK = 512, LARGEST_CHUNK = 1 << 20 };

struct chunk {
    struct chunk *next;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

static void add_chunk(struct arena *arena, size_t least) {
    size_t size = arena->chunks == NULL ? FIRST_CHUNK : arena->chunks->size * 3 / 2;
    size = size > LARGEST_CHUNK ? LARGEST_CHUNK : size - size % ALIGNMENT;
    size = size < least ? least : size;
    struct chunk *chunk = allocate(sizeof *chunk + size);
    chunk->next = arena->chunks;
    chunk->size = size;
    *arena = (struct arena){chunk, size};
}

void *arena_allocate(struct arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (arena->chunks == NULL || size > arena->room) {
        add_chunk(arena, size);
    }
    arena->room -= size;
    assert(arena->room % ALIGNMENT == 0);
    return arena->chunks->bytes + arena->room;
}

bool arena_holds(const struct arena *arena, const void *address) {
    for (const struct chunk *chunk = arena->chunks; chunk != NULL; chunk = chunk->next) {
        if ((uintptr_t)address - (uintptr_t)chunk->bytes < chunk->size) {
            return true;
        }
    }
    return false;
}

void arena_free(struct arena *arena) {
    while (arena->chunks != NULL) {
        struct chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
}

/* Symbols */

struct symbol *new_symbol(struct arena *arena, const char *name, size_t length) {
    struct symbol *symbol = arena_allocate(arena, sizeof *symbol + length + 1);
    symbol->length = length;
    memcpy(symbol->name, name, length);
    return symbol;
}

/* A name whose hash is taken has the next free key. */
struct symbol *intern(struct symbols *symbols, const char *name, size_t length) {
    for (uint64_t key = hash_bytes(name, length);; key++) {
        struct symbol *symbol = map_get(&symbols->by_hash, key);
        if (symbol == NULL) {
            symbol = new_symbol(&symbols->arena, name, length);
            map_put(&symbols->by_hash, key, symbol);
        }
        if (symbol->length == length && memcmp(symbol->name, name, length) == 0) {
            return symbol;
        }
    }
}

struct symbol *symbol_named(struct symbols *symbols, const char *name) {
    return intern(symbols, name, strlen(name));
}

/* Globals and other roots */

void free_runtime(struct runtime *runtime) {
    free(runtime->globals.items);
    free(runtime->temporaries.items);
    free(runtime->symbols.by_hash.entries);
    arena_free(&runtime->symbols.arena);
    arena_free(&runtime->lasting);
}

struct global *declare_global(struct runtime *runtime, struct symbol *name) {
    if (name->global == NULL) {
        name->global = arena_allocate(&runtime->lasting, sizeof *name->global);
        *name->global = (struct global){VALUE_FALSE, name, .is_unfinished = true};
        array_push(&runtime->globals, name->global);
    }
    return name->global;
}

void unbind_unfinished_globals(struct runtime *runtime) {
    struct global **globals = runtime->globals.items;
    for (size_t i = runtime->globals.count; i > 0 && globals[i - 1]->is_unfinished; i--) {
        globals[i - 1]->is_unfinished = false;
        globals[i - 1]->name->global = NULL;
    }
}

void withdraw_assumption(struct runtime *runtime, struct global *global) {
    if (global->assumed_in == runtime->epoch) {
        runtime->epoch++;
        global->changes++;
        global->may_change |= global->changes >= MOST_CHANGES;
    }
}

void assign_global(struct runtime *runtime, struct global *global, value contents) {
    withdraw_assumption(runtime, global);
    global->contents = contents;
    global->is_unfinished = false;
}

void push_temporary(struct runtime *runtime, value v) {
    array_push(&runtime->temporaries, v);
}

value pop_temporary(struct runtime *runtime) {
    assert(runtime->temporaries.count > 0);
    return runtime->temporaries.items[--runtime->temporaries.count];
}

static void visit_constants(struct constant *constant, gc_root_visitor *visitor, void *visit) {
    for (; constant != NULL; constant = constant->next) {
        visitor(visit, &constant->contents, GC_ROOT_CONSTANT, NULL);
    }
}

void visit_runtime_roots(struct runtime *runtime, gc_root_visitor *visitor, void *visit) {
    for (size_t i = 0; i < runtime->globals.count; i++) {
        struct global *global = runtime->globals.items[i];
        if (gc_is_reference(global->contents) || runtime->globals.count >= MANY_GLOBALS) {
            visitor(visit, &global->contents, GC_ROOT_GLOBAL, global->name->name);
        }
    }
    visit_constants(runtime->function_constants, visitor, visit);
    visit_constants(runtime->form_constants, visitor, visit);
    for (size_t i = 0; i < runtime->temporaries.count; i++) {
        visitor(visit, &runtime->temporaries.items[i], GC_ROOT_TEMPORARY, NULL);
    }
}

/* Interrupts */

bool has_lost_output(struct runtime *runtime) {
    if (runtime->write_error == 0 && ferror(stdout)) {
        runtime->write_error = errno != 0 ? errno : EIO;
    }
    return runtime->write_error != 0;
}

bool must_end(struct runtime *runtime) {
    return runtime->is_ending || has_lost_output(runtime);
}

void check_interrupt(struct runtime *runtime) {
    if (runtime->interrupt == INTERRUPTED_BY_USER || must_end(runtime)) {
        fail(&runtime->failure, FAILURE_INTERRUPT, "interrupted");
    }
    if (runtime->interrupt == INTERRUPTED_BY_TIMER) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "CPU time exhausted");
    }
}
