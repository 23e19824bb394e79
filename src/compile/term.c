#include "compile/term.h"

#include <assert.h>

struct term *new_term(struct arena *arena, enum term_kind kind, const struct term *like,
                      int count) {
    struct term *term = arena_allocate(arena, sizeof *term + (size_t)count * sizeof(struct term *));
    term->kind = kind;
    term->count = count;
    term->site = like->site;
    return term;
}

bool is_settled(const struct term *term) {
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
