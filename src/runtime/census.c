/* A keeper is all the roots of one name. Each object counts for the first keeper that reaches it,
 * and gets that keeper's mark. If another mark reaches it, it is entered once more, as shared. */
#include "runtime/runtime.h"

enum { MOST_SHOWN = 10, MOST_BLAMED = 5, PAIRS = 0, KINDS = OBJECT_BOX + 1 };

/* Only the keepers that are shown have marks of their own, so that a mark fits in a byte. */
enum { UNSEEN, SHARED, UNRANKED, FIRST_RANK };

struct census {
    struct runtime *runtime;
    const char *name_of_quoted;
    struct tally keepers; /* their cells; after a count, the largest is first */

    struct walk walk;
    struct tally_row *current;
    value it;
    struct totals {
        size_t objects[KINDS], cells[KINDS];
        size_t shared[FIRST_RANK + MOST_SHOWN]; /* for each mark */
    } totals;
};

static int kind_of(const gc_cell *object) {
    if (!gc_has_header(object)) {
        return PAIRS;
    }
    return gc_header_kind(object->word[0]) == OBJECT_BOX ? OBJECT_BOX : OBJECT_CLOSURE;
}

static bool count_object(void *context, gc_cell *object, uint8_t *mark) {
    struct census *census = context;
    size_t cells = gc_cells_in(object);
    if (*mark == SHARED || *mark == census->current->mark) {
        return false;
    }
    if (*mark == UNSEEN) {
        census->totals.objects[kind_of(object)]++;
        census->totals.cells[kind_of(object)] += cells;
        census->current->amount += cells;
        *mark = census->current->mark;
    } else {
        census->totals.shared[*mark] += cells;
        *mark = SHARED;
    }
    return true;
}

static void count_from(struct census *census, const char *name, value root) {
    if (gc_is_reference(root) && !census->walk.has_given_up) {
        name = symbol_named(&census->runtime->symbols, name)->name;
        census->current = tally_row(&census->keepers, name, (struct place){0});
        if (census->current->mark == UNSEEN) {
            census->current->mark = UNRANKED;
        }
        walk_from(&census->walk, root);
    }
}

static void count_root(void *context, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct census *census = context;
    if (kind == GC_ROOT_GLOBAL && strcmp(name, "it") == 0) {
        census->it = *slot;
    } else if (kind == GC_ROOT_CONSTANT) {
        count_from(census, census->name_of_quoted, *slot);
    } else {
        count_from(census, name != NULL ? name : "(temporary values)", *slot);
    }
}

/* False if it had to give up. `it` comes last, since it often holds what has a better name. */
static bool count_all(struct census *census) {
    struct runtime *runtime = census->runtime;
    census->totals = (struct totals){0};
    for (size_t i = 0; i < census->keepers.rows.count; i++) {
        census->keepers.rows.items[i]->amount = 0;
    }
    census->walk = (struct walk){.runtime = runtime, .enter = count_object, .context = census};
    visit_runtime_roots(runtime, count_root, census);
    runtime->visit_locals(runtime->machine, count_root, census);
    count_from(census, "it", census->it);
    end_walk(&census->walk);
    sort_tally(&census->keepers);
    return !census->walk.has_given_up;
}

/* How many of the largest keepers hold anything, up to `most`. */
static size_t count_leaders(const struct census *census, size_t most) {
    size_t count = 0;
    while (count < most && count < census->keepers.rows.count &&
           census->keepers.rows.items[count]->amount > 0) {
        count++;
    }
    return count;
}

static void print_tables(const struct census *census, FILE *out) {
    static const char *const kinds[KINDS] = {
        [PAIRS] = "pairs", [OBJECT_CLOSURE] = "closures", [OBJECT_BOX] = "boxes"};
    const struct totals *totals = &census->totals;
    size_t live = 0;
    fprintf(out, "%10s %10s  %s\n", "cells", "objects", "kind");
    for (int kind = 0; kind < KINDS; kind++) {
        fprintf(out, "%10zu %10zu  %s\n", totals->cells[kind], totals->objects[kind], kinds[kind]);
        live += totals->cells[kind];
    }
    fprintf(out, "%10zu %10s  live, in a heap of %zu\n", live, "",
            (size_t)gc_totals(census->runtime->heap).heap);
    if (live > 0) {
        fprintf(out, "\n%10s %10s  %s\n", "cells", "shared", "kept alive by");
    }
    for (size_t i = 0; i < count_leaders(census, MOST_SHOWN); i++) {
        const struct tally_row *keeper = census->keepers.rows.items[i];
        fprintf(out, "%10zu %10zu  %s\n", (size_t)keeper->amount, totals->shared[keeper->mark],
                brief_text(keeper->name).text);
    }
}

/* The first count ranks the keepers, and the second finds what the leaders share. */
void print_census(struct runtime *runtime, FILE *out,
                  const struct global *heaviest[HEAVIEST_GLOBALS]) {
    struct census census = {.runtime = runtime, .name_of_quoted = "(lists quoted in functions)"};
    bool is_whole = count_all(&census);
    for (size_t i = 0; i < count_leaders(&census, MOST_SHOWN); i++) {
        census.keepers.rows.items[i]->mark = (uint8_t)(FIRST_RANK + i);
    }
    is_whole = is_whole && count_all(&census);
    if (is_whole) {
        print_tables(&census, out);
    }
    size_t found = 0;
    for (size_t i = 0; i < count_leaders(&census, MOST_SHOWN) && found < HEAVIEST_GLOBALS; i++) {
        heaviest[found] =
            symbol_named(&runtime->symbols, census.keepers.rows.items[i]->name)->global;
        found += heaviest[found] != NULL;
    }
    free_tally(&census.keepers);
    if (!is_whole) {
        check_interrupt(runtime);
        fail(&runtime->failure, FAILURE_RUN_TIME, "out of memory: there is no room for a census");
    }
}

void fail_out_of_memory(struct runtime *runtime) {
    struct census census = {.runtime = runtime, .name_of_quoted = "(quoted lists)"};
    size_t count = count_all(&census) ? count_leaders(&census, MOST_BLAMED) : 0;
    struct brief keepers = brief_text(count > 0 ? "kept alive by: " : "");
    for (size_t i = 0; i < count; i++) {
        const struct tally_row *keeper = census.keepers.rows.items[i];
        char cells[64];
        snprintf(cells, sizeof cells, " (%zu cell%s)%s", (size_t)keeper->amount,
                 keeper->amount == 1 ? "" : "s", i + 1 < count ? ", " : "");
        brief_append(&keepers, keeper->name);
        brief_append(&keepers, cells);
    }
    free_tally(&census.keepers);
    runtime->failure.detail = keepers;
    fail(&runtime->failure, FAILURE_RUN_TIME, "%s", gc_failure(runtime->heap));
}
