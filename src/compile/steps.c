/* Bindings, and how to be rid of them. Inlining (not (< a b)) binds a local to the comparison; only
 * when the comparison moves to its one use can it become a branch. */
#include "compile/term.h"

#include <stdlib.h>

/* These keep the work linear. */
enum { MOST_SEARCHED = 48, MOST_HOISTED = 16 };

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
    local->closure = !is_assigned && initial->kind == TERM_CLOSURE ? initial : NULL;
    return pattern;
}

/* Takes over the steps of a short begin, if its last term is worth having on its own. */
static struct term *hoist_steps(struct steps *steps, struct term *term) {
    while (term->kind == TERM_BEGIN && term->count <= MOST_HOISTED) {
        struct term *last = term->children[term->count - 1];
        if (!last->is_pure && function_in(last->known) == NULL) {
            break;
        }
        for (int i = 0; i < term->count - 1; i++) {
            add_step(steps, term->children[i]);
        }
        term = last;
    }
    return term;
}

/* A test with pure operands may move to its use and become a branch. A closure whose captures are
 * settled need not be made just to be called, since a copy of its body can use them directly. */
static struct term *hoist_operands(struct steps *steps, struct term *term) {
    bool is_closure = term->kind == TERM_CLOSURE;
    if (!is_closure && !is_predicate(term) && term->kind != TERM_NOT) {
        return term;
    }
    for (int i = 0; i < term->count; i++) {
        struct term *operand = term->children[i];
        if (is_closure ? !is_settled(operand) : !operand->is_pure) {
            struct term *local = bind_local(steps, operand, false);
            local->local->aliases = operand->stands_for ? operand->stands_for->aliases : NULL;
            term->children[i] = copy_term(steps->arena, local);
        }
    }
    return finish_term(term);
}

struct term *settle(struct steps *steps, struct term *initial) {
    initial = hoist_steps(steps, initial);
    if (!is_settled(initial)) {
        return bind_local(steps, hoist_operands(steps, initial), false);
    }
    drop_term(initial);
    return initial;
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
        search->initial->stands_for = search->local;
        *place = search->initial;
        return true;
    }
    search->fuel--;
    for (int i = 0; i < term->count && search->fuel > 0; i++) {
        if (!can_enter(search->initial, term, i)) {
            search->fuel = 0;
        } else if (substitute(search, &term->children[i])) {
            account_for_child(term, term->children[i]);
            return true;
        }
    }
    if (!can_pass(search->initial, term)) {
        search->fuel = 0;
    }
    return false;
}

/* True if the step is no longer needed. */
static bool sink(struct term *step, struct term **rest, size_t count) {
    if (step->kind != TERM_BIND || step->local->is_assigned) {
        return false;
    }
    if (step->local->uses == 0 && step->children[0]->is_pure) {
        drop_term(step->children[0]);
        return true;
    }
    if (step->local->uses != 1 || step->height > TALLEST_MOVED) {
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
        finish_term(result)->known = end[-1]->known;
    }
    free(steps->terms);
    return result;
}
