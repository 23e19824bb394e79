/* Building terms, and simplifying the bindings among them. */
#include "compile/passes.h"

#include <assert.h>
#include <stdlib.h>

struct term *new_term(struct arena *arena, enum term_kind kind, const struct term *like,
                      int count) {
    struct term *term = arena_allocate(arena, sizeof *term + (size_t)count * sizeof(struct term *));
    term->kind = kind;
    term->count = count;
    term->site = like->site;
    return term;
}

bool is_trivial(const struct term *term) {
    return (term->kind == TERM_CONSTANT || term->kind == TERM_LOCAL) && term->is_pure;
}

bool is_predicate(const struct term *term) {
    if (term->kind != TERM_PRIMITIVE) {
        return term->kind == TERM_IS_SAME || term->kind == TERM_IS_RECORD;
    }
    switch (term->primitive) {
    case PRIMITIVE_EQUAL:
    case PRIMITIVE_IS_NULL:
    case PRIMITIVE_IS_BOOLEAN:
    case PRIMITIVE_IS_NUMBER:
    case PRIMITIVE_IS_PAIR:
    case PRIMITIVE_IS_SYMBOL:
    case PRIMITIVE_IS_FUNCTION:
        return true;
    default:
        return false;
    }
}

void account_for_child(struct term *term, const struct term *child) {
    term->is_pure &= child->is_pure;
    term->assigns |= child->assigns;
    if (term->height <= child->height) {
        term->height = child->height + 1;
    }
}

struct term *finish_term(struct term *term) {
    enum term_kind kind = term->kind;
    term->is_pure = is_predicate(term) || kind == TERM_NOT || kind == TERM_AND || kind == TERM_OR ||
                    kind == TERM_CLOSURE;
    term->assigns = kind == TERM_SET_LOCAL;
    term->height = 0;
    for (int i = 0; i < term->count; i++) {
        account_for_child(term, term->children[i]);
    }
    return term;
}

struct term *unary_term(struct arena *arena, enum term_kind kind, struct term *child) {
    struct term *term = new_term(arena, kind, child, 1);
    term->children[0] = child;
    return finish_term(term);
}

struct term *constant_term(struct arena *arena, const struct term *like, value constant) {
    struct term *term = new_term(arena, TERM_CONSTANT, like, 0);
    term->constant = constant;
    term->is_pure = true;
    term->known = simple_fact(arena, constant);
    return term;
}

struct term *local_term(struct arena *arena, const struct term *like, struct local *local) {
    struct term *term = new_term(arena, TERM_LOCAL, like, 0);
    term->local = local;
    term->is_pure = !local->is_assigned;
    return term;
}

struct term *copy_term(struct arena *arena, const struct term *term) {
    struct term *copy = new_term(arena, term->kind, term, 0);
    *copy = *term;
    if (term->kind == TERM_LOCAL) {
        term->local->uses++;
    }
    return copy;
}

void drop_term(const struct term *term) {
    assert(term->is_pure);
    if (term->kind == TERM_LOCAL) {
        assert(term->local->uses > 0);
        term->local->uses--;
    }
    for (int i = 0; i < term->count; i++) {
        drop_term(term->children[i]);
    }
}

/* Bindings, and how to be rid of them. Inlining (not (< a b)) binds a local to the comparison; only
 * when the comparison moves to its one use can it become a branch. */

/* These keep the work linear. */
enum { MOST_SEARCHED = 48, MOST_HOISTED = 16 };

/* Moving a value into its use stacks one term on another. Without a bound, terms could grow far
 * deeper than their source, and the generator would overflow the C stack. */
enum { TALLEST_MOVED = 256 };

void add_statement(struct sequence *sequence, struct term *statement) {
    sequence->terms =
        make_room(sequence->terms, sequence->count, &sequence->capacity, sizeof(struct term *));
    sequence->terms[sequence->count++] = statement;
}

struct term *bind_local(struct sequence *sequence, struct term *initial, bool is_assigned) {
    struct local *local = arena_allocate(sequence->arena, sizeof *local);
    *local = (struct local){.reg = NO_REGISTER, .is_assigned = is_assigned};
    struct term *bind = unary_term(sequence->arena, TERM_BIND, initial);
    bind->local = local;
    add_statement(sequence, bind);
    struct term *pattern = local_term(sequence->arena, initial, local);
    pattern->known = is_assigned ? NULL : initial->known;
    local->closure = !is_assigned && initial->kind == TERM_CLOSURE ? initial : NULL;
    return pattern;
}

/* Takes over the statements of a short begin, if its last term is worth having on its own. */
static struct term *hoist_statements(struct sequence *sequence, struct term *term) {
    while (term->kind == TERM_BEGIN && term->count <= MOST_HOISTED) {
        struct term *last = term->children[term->count - 1];
        if (!last->is_pure && function_in(last->known) == NULL) {
            break;
        }
        for (int i = 0; i < term->count - 1; i++) {
            add_statement(sequence, term->children[i]);
        }
        term = last;
    }
    return term;
}

/* A test with pure operands may move to its use and become a branch. A closure whose captures are
 * trivial need not be made just to be called, since a copy of its body can use them directly. */
static struct term *hoist_operands(struct sequence *sequence, struct term *term) {
    bool is_closure = term->kind == TERM_CLOSURE;
    if (!is_closure && !is_predicate(term) && term->kind != TERM_NOT) {
        return term;
    }
    for (int i = 0; i < term->count; i++) {
        struct term *operand = term->children[i];
        if (is_closure ? !is_trivial(operand) : !operand->is_pure) {
            struct term *local = bind_local(sequence, operand, false);
            local->local->aliases = operand->stands_for ? operand->stands_for->aliases : NULL;
            term->children[i] = copy_term(sequence->arena, local);
        }
    }
    return finish_term(term);
}

struct term *make_trivial(struct sequence *sequence, struct term *initial) {
    initial = hoist_statements(sequence, initial);
    if (!is_trivial(initial)) {
        return bind_local(sequence, hoist_operands(sequence, initial), false);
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

/* True if the statement is no longer needed. */
static bool sink(struct term *statement, struct term **rest, size_t count) {
    if (statement->kind != TERM_BIND || statement->local->is_assigned ||
        statement->local->is_pinned) {
        return false;
    }
    if (statement->local->uses == 0 && statement->children[0]->is_pure) {
        drop_term(statement->children[0]);
        return true;
    }
    if (statement->local->uses != 1 || statement->height > TALLEST_MOVED) {
        return false;
    }
    struct search search = {statement->local, statement->children[0], MOST_SEARCHED};
    for (size_t i = 0; i < count && search.fuel > 0; i++) {
        if (substitute(&search, &rest[i])) {
            return true;
        }
    }
    return false;
}

struct term *finish_sequence(struct sequence *sequence, struct term *result) {
    add_statement(sequence, result);
    struct term **end = sequence->terms + sequence->count;
    struct term **kept = end - 1;
    for (size_t i = sequence->count - 1; i-- > 0;) {
        if (!sink(sequence->terms[i], kept, (size_t)(end - kept))) {
            *--kept = sequence->terms[i];
        }
    }
    result = end[-1];
    if (end - kept > 1) {
        result = new_term(sequence->arena, TERM_BEGIN, result, (int)(end - kept));
        for (int i = 0; i < result->count; i++) {
            result->children[i] = kept[i];
        }
        finish_term(result)->known = end[-1]->known;
    }
    free(sequence->terms);
    return result;
}
