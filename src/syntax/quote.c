#include "syntax/resolve.h"

#include "runtime/census.h"
#include "runtime/walk.h"

#include <assert.h>
#include <string.h>

/* Letting go. Functions are not heap objects, so no collector can tell that one is dead. A search
 * from the globals and the temporaries does. A function is reachable if the search meets it or a
 * function around it, since running the outer one makes the inner. */

/* A search takes a step for each root and each object. A short one is free. A longer one is paid
 * for with steps that the program earns as it runs, and none starts while the program is in debt.
 * So searching takes linear time in all, and the dead lists that wait are a small share of what is
 * live. The head start lets all but a long run search after every form. */
enum { FREE_STEPS = 1024, HEAD_START = 1 << 21 };
enum { STEPS_PER_FORM = 8, STEPS_PER_QUOTED_CELL = 8, GC_WORK_PER_STEP = 4 };

static bool is_in_debt(const struct runtime *runtime) {
    int64_t earned_by_collecting = (int64_t)(gc_totals(runtime->heap).work / GC_WORK_PER_STEP);
    return HEAD_START + runtime->search_balance + earned_by_collecting < 0;
}

static void meet(const struct runtime *runtime, struct function *function) {
    function->searched_in = runtime->searches;
    function->is_reachable = true;
}

static bool is_reachable(const struct runtime *runtime, struct function *function) {
    if (function->searched_in != runtime->searches) {
        function->searched_in = runtime->searches;
        function->is_reachable = function->parent && is_reachable(runtime, function->parent);
    }
    return function->is_reachable;
}

static bool meet_functions_in(void *context, gc_cell *object, uint8_t *mark) {
    struct runtime *runtime = context;
    if (*mark != 0) {
        return false;
    }
    *mark = 1;
    runtime->search_steps++;
    for (size_t i = 0; i < 2 * gc_cells_in(object); i++) {
        if ((gc_words(object)[i] & GC_TAG_MASK) == FUNCTION_TAG) {
            meet(runtime, function_of(gc_words(object)[i]));
        }
    }
    return true;
}

static void meet_root(struct runtime *runtime, struct walk *walk, value root) {
    runtime->search_steps++;
    if (is_function(root)) {
        meet(runtime, function_of(root));
    }
    if (walk != NULL) {
        walk_from(walk, root);
    }
}

/* With no walk, it meets only the functions that the roots themselves hold. `form` is the top-level
 * function that is being resolved, or NULL. */
static void search(struct runtime *runtime, struct function *form, struct walk *walk) {
    runtime->searches++;
    if (form != NULL) {
        meet(runtime, form);
    }
    for (size_t i = 0; i < runtime->global_count; i++) {
        meet_root(runtime, walk, runtime->globals[i]->contents);
    }
    for (size_t i = 0; i < runtime->temporary_count; i++) {
        meet_root(runtime, walk, runtime->temporaries[i]);
    }
}

/* The first link from `link` on whose list the last search did not find a use for. */
static struct constant **next_unused(struct runtime *runtime, struct constant **link) {
    for (; *link != NULL && is_reachable(runtime, (*link)->owner); link = &(*link)->next) {
        runtime->search_steps++;
    }
    return link;
}

/* Returns whether any list went. Usually the roots account for all, and the heap is not walked. */
static bool release(struct runtime *runtime, struct function *form) {
    runtime->search_steps = 0;
    search(runtime, form, NULL);
    if (*next_unused(runtime, &runtime->function_constants) == NULL) {
        return false;
    }
    struct walk walk = {.runtime = runtime, .enter = meet_functions_in, .context = runtime};
    search(runtime, form, &walk);
    end_walk(&walk);
    bool has_released = false;
    struct constant **link = &runtime->function_constants;
    while (!walk.has_given_up && *(link = next_unused(runtime, link)) != NULL) {
        *link = (*link)->next;
        has_released = true;
    }
    return has_released;
}

void release_quoted(struct runtime *runtime) {
    release(runtime, NULL);
}

void release_quoted_if_due(struct runtime *runtime) {
    runtime->search_balance += STEPS_PER_FORM;
    if (runtime->function_constants != NULL && !is_in_debt(runtime)) {
        release(runtime, NULL);
        if (runtime->search_steps > FREE_STEPS) {
            runtime->search_balance -= runtime->search_steps;
        }
    }
}

/* Building */

void check_datum(struct runtime *runtime, const struct sexp *datum) {
    if (is_name(datum) && strcmp(symbol_of(datum->atom)->name, ".") == 0) {
        set_hint(&runtime->failure, "make a pair that is no list with cons");
        syntax_error(runtime, datum, "this interpreter cannot handle . in quoted S-expressions");
    }
    for (int i = 0; i < datum->count; i++) {
        check_datum(runtime, &datum->items[i]);
    }
}

static gc_cell *allocate_pair(struct runtime *runtime, struct function *owner,
                              const struct sexp *datum) {
    gc_cell *pair = gc_allocate(runtime->heap, 1);
    if (pair == NULL) {
        while (!owner->is_top_level) {
            owner = owner->parent;
        }
        pair = release(runtime, owner) ? gc_allocate(runtime->heap, 1) : NULL;
    }
    if (pair == NULL) {
        runtime->failure.place = place_of(datum);
        fail_out_of_memory(runtime);
    }
    runtime->search_balance += STEPS_PER_QUOTED_CELL;
    if (runtime->count_quoted != NULL) {
        runtime->count_quoted(runtime->profile, place_of(datum));
    }
    return pair;
}

static value build_datum(struct runtime *runtime, struct function *owner,
                         const struct sexp *datum) {
    if (!is_list(datum)) {
        return datum->atom;
    }
    value list = VALUE_NIL;
    for (int i = datum->count - 1; i >= 0; i--) {
        push_temporary(runtime, list);
        push_temporary(runtime, build_datum(runtime, owner, &datum->items[i]));
        gc_cell *pair = allocate_pair(runtime, owner, datum);
        pair->word[0] = pop_temporary(runtime);
        pair->word[1] = pop_temporary(runtime);
        list = gc_pair_reference(pair);
    }
    return list;
}

value *quote_list(struct runtime *runtime, struct arena *arena, struct function *owner,
                  struct sexp *datum) {
    assert(datum->count > 0);
    value list = build_datum(runtime, owner, datum);
    struct constant **roots =
        owner->is_top_level ? &runtime->form_constants : &runtime->function_constants;
    struct constant *constant = arena_allocate(arena, sizeof *constant);
    *constant = (struct constant){list, owner, *roots};
    *roots = constant;

    struct brief start = brief_sexp(datum);
    datum->count = ATOM;
    datum->atom = make_symbol(new_symbol(arena, start.text, strlen(start.text)));
    return &constant->contents;
}
