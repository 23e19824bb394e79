/* Bindings, and how to be rid of them. Inlining (not (< a b)) binds a local to the comparison; only
 * when the comparison moves to its one use can it become a branch. */
#include "compile/term.h"

#include <stdlib.h>

/* These keep the work linear. */
enum { MOST_SEARCHED = 48, MOST_HOISTED = 8 };

/* Moving a value into its use stacks one term on another. Without a bound, terms could grow far
 * deeper than their source, and the generator would overflow the C stack. */
enum { TALLEST_MOVED = 256 };

void add_step(struct steps *steps, struct term *step) {
    steps->terms = make_room(steps->terms, steps->count, &steps->capacity, sizeof(struct term *));
    steps->terms[steps->count++] = step;
}

struct term *bind_local(struct steps *steps, struct term *initial, bool is_assigned) {
    struct local *local = arena_allocate(steps->arena, sizeof *local);
    *local = (struct local){.home = NO_REGISTER, .is_assigned = is_assigned};
    struct term *bind = unary_term(steps->arena, TERM_BIND, initial);
    bind->local = local;
    add_step(steps, bind);
    struct term *pattern = local_term(steps->arena, initial, local);
    pattern->known = is_assigned ? NULL : initial->known;
    return pattern;
}

struct term *hoist_impurities(struct steps *steps, struct term *term) {
    int last = term->count - 1;
    if (term->kind == TERM_BEGIN && last < MOST_HOISTED && term->children[last]->is_pure) {
        for (int i = 0; i < last; i++) {
            add_step(steps, term->children[i]);
        }
        return term->children[last];
    }
    if (!is_predicate(term) && term->kind != TERM_NOT) {
        return term;
    }
    for (int i = 0; i <= last; i++) {
        if (!term->children[i]->is_pure) {
            struct term *operand = bind_local(steps, term->children[i], false);
            term->children[i] = copy_term(steps->arena, operand);
        }
    }
    return finish_term(term);
}

struct search {
    const struct local *local;
    struct term *initial;
    int fuel; /* 0 once the value can move no further */
};

/* A pure value stops at a call, or it would keep its operands alive for the length of the call. */
static bool can_pass(const struct term *initial, const struct term *term) {
    if (initial->is_pure) {
        return term->kind != TERM_CALL && term->kind != TERM_KNOWN_CALL;
    }
    return term->is_pure || term->kind == TERM_BIND ||
           (term->kind == TERM_LOCAL && !initial->assigns);
}

static bool can_enter(const struct term *initial, const struct term *term, int child) {
    bool is_choice = term->kind == TERM_IF || term->kind == TERM_AND || term->kind == TERM_OR;
    if (term->kind == TERM_WHILE || term->kind == TERM_CATCH) {
        return false;
    }
    return initial->is_pure || !is_choice || child == 0;
}

/* Walks in the order of evaluation. True if it found the use and put the value there. */
static bool substitute(struct search *search, struct term **place) {
    struct term *term = *place;
    if (term->kind == TERM_LOCAL && term->local == search->local) {
        *place = search->initial;
        return true;
    }
    search->fuel--;
    for (int i = 0; i < term->count && search->fuel > 0; i++) {
        if (!can_enter(search->initial, term, i)) {
            search->fuel = 0;
        } else if (substitute(search, &term->children[i])) {
            account_for_child(term, term->children[i]);
            term->known = search->initial->is_pure ? term->known : NULL;
            return true;
        }
    }
    if (!can_pass(search->initial, term)) {
        search->fuel = 0;
    }
    return false;
}

static bool sink(struct term *step, struct term **rest, size_t count) {
    if (step->kind != TERM_BIND || step->local->uses != 1 || step->local->is_assigned ||
        step->height > TALLEST_MOVED) {
        return false;
    }
    struct search search = {step->local, step->children[0], MOST_SEARCHED};
    for (size_t i = 0; i < count && search.fuel > 0; i++) {
        if (substitute(&search, &rest[i])) {
            return true;
        }
    }
    return false;
}

struct term *finish_steps(struct steps *steps, struct term *result) {
    add_step(steps, result);
    struct term **end = steps->terms + steps->count;
    struct term **kept = end - 1;
    for (size_t i = steps->count - 1; i-- > 0;) {
        if (!sink(steps->terms[i], kept, (size_t)(end - kept))) {
            *--kept = steps->terms[i];
        }
    }
    result = end[-1];
    if (end - kept > 1) {
        result = new_term(steps->arena, TERM_BEGIN, result, (int)(end - kept));
        for (int i = 0; i < result->count; i++) {
            result->children[i] = kept[i];
        }
        finish_term(result);
    }
    free(steps->terms);
    return result;
}
