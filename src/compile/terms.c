/* Building terms, and let-sinking. Inlining (not (< a b)) binds a local to the comparison; only
 * when the comparison moves to its one use can it become a branch. */
#include "compile/passes.h"

/* Each binding looks at no more terms than this, which keeps the work linear. */
enum { MOST_SEARCHED = 48 };

/* Moving a value into its use stacks one term on another. Without a bound, terms could grow far
 * deeper than their source, and the generator would overflow the C stack. */
enum { TALLEST_MOVED = 256 };

struct term *new_term(struct compilation *c, enum term_kind kind, struct site site, int count) {
    size_t size = sizeof(struct term) + (size_t)count * sizeof(struct term *);
    struct term *term = arena_allocate(&c->arena, size);
    *term = (struct term){kind, .count = count, .site = site};
    c->work++;
    return term;
}

bool is_trivial(const struct term *term) {
    return (term->kind == TERM_CONSTANT || term->kind == TERM_LOCAL) && term->is_pure;
}

enum primitive_kind operation_kind(const struct term *term) {
    if (term->kind == TERM_INTRINSIC) {
        return term->function->intrinsic->kind == INTRINSIC_ACCESSOR ? KIND_VALUE : KIND_PREDICATE;
    }
    return term->kind == TERM_PRIMITIVE ? primitives[term->primitive].kind : KIND_VALUE;
}

static void account_for_child(struct term *term, const struct term *child) {
    term->is_pure &= child->is_pure;
    term->assigns |= child->assigns;
    term->calls |= child->calls;
    if (term->height <= child->height) {
        term->height = child->height + 1;
    }
}

struct term *finish_term(struct term *term) {
    enum term_kind kind = term->kind;
    term->is_pure = operation_kind(term) == KIND_PREDICATE || kind == TERM_NOT || kind == TERM_IF ||
                    kind == TERM_QUESTION || kind == TERM_CLOSURE;
    term->assigns = kind == TERM_SET_LOCAL;
    term->calls = kind == TERM_CALL || kind == TERM_KNOWN_CALL || kind == TERM_WHILE;
    term->height = 0;
    for (int i = 0; i < term->count; i++) {
        assert(term->children[i] != NULL);
        account_for_child(term, term->children[i]);
    }
    return term;
}

struct term *unary_term(struct compilation *c, enum term_kind kind, struct term *child) {
    struct term *term = new_term(c, kind, child->site, 1);
    term->children[0] = child;
    return finish_term(term);
}

struct term *constant_term(struct compilation *c, struct site site, value constant) {
    struct term *term = new_term(c, TERM_CONSTANT, site, 0);
    term->constant = constant;
    term->is_pure = true;
    term->known = simple_fact(c, constant);
    return term;
}

struct term *new_local(struct compilation *c, struct site site, bool is_assigned) {
    struct term *term = new_term(c, TERM_LOCAL, site, 0);
    term->local = arena_allocate(&c->arena, sizeof *term->local);
    *term->local = (struct local){.reg = NO_REGISTER, .is_assigned = is_assigned};
    term->is_pure = !is_assigned;
    return term;
}

struct term *copy_term(struct compilation *c, const struct term *term) {
    struct term *copy = new_term(c, term->kind, term->site, 0);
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

/* Binding */

struct term *bind_local(struct compilation *c, struct term *initial, bool is_assigned) {
    struct term *use = new_local(c, initial->site, is_assigned);
    struct term *bind = unary_term(c, TERM_BIND, initial);
    bind->local = use->local;
    array_push(&c->statements, bind);
    if (!is_assigned) {
        use->known = initial->known;
        use->local->closure = initial->kind == TERM_CLOSURE ? initial : NULL;
    }
    return use;
}

/* Takes over the statements of a short begin, if its last term is worth having on its own. */
static struct term *hoist_statements(struct compilation *c, struct term *term) {
    while (term->kind == TERM_BEGIN && term->count <= MOST_SEARCHED) {
        struct term *last = term->children[term->count - 1];
        if (!last->is_pure && function_in(last->known) == NULL) {
            break;
        }
        for (int i = 0; i < term->count - 1; i++) {
            array_push(&c->statements, term->children[i]);
        }
        c->work += (uint64_t)term->count;
        term = last;
    }
    return term;
}

/* A test with pure operands may move to its use and become a branch. A closure whose captures are
 * trivial need not be made just to be called, since a copy of its body can use them directly. */
static struct term *hoist_operands(struct compilation *c, struct term *term) {
    bool is_closure = term->kind == TERM_CLOSURE;
    if (!is_closure && operation_kind(term) != KIND_PREDICATE && term->kind != TERM_NOT) {
        return term;
    }
    for (int i = 0; i < term->count; i++) {
        struct term *operand = term->children[i];
        if (is_closure ? !is_trivial(operand) : !operand->is_pure) {
            struct term *local = bind_local(c, operand, false);
            local->local->aliases = operand->stands_for ? operand->stands_for->aliases : NULL;
            term->children[i] = copy_term(c, local);
        }
    }
    return finish_term(term);
}

/* Hoisting takes registers that the source does not ask for. */
struct term *make_trivial(struct compilation *c, struct term *initial) {
    if (can_afford(c, 0)) {
        initial = hoist_operands(c, hoist_statements(c, initial));
    }
    if (!is_trivial(initial)) {
        return bind_local(c, initial, false);
    }
    drop_term(initial);
    return initial;
}

/* Sinking */

struct sinking {
    const struct local *local;
    struct term *initial;
    int terms_left; /* 0 once the value can move no further */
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
    if (term->kind == TERM_WHILE || term->kind == TERM_CATCH) {
        return false;
    }
    return initial->is_pure || term->kind != TERM_IF || child == 0;
}

/* Walks in the order of evaluation. True if it found the use and put the value there. */
static bool substitute(struct sinking *sinking, struct term **place) {
    struct term *term = *place;
    if (term->kind == TERM_LOCAL && term->local == sinking->local) {
        sinking->initial->stands_for = sinking->local;
        *place = sinking->initial;
        return true;
    }
    sinking->terms_left--;
    for (int i = 0; i < term->count && sinking->terms_left > 0; i++) {
        if (!can_enter(sinking->initial, term, i)) {
            sinking->terms_left = 0;
        } else if (substitute(sinking, &term->children[i])) {
            account_for_child(term, term->children[i]);
            return true;
        }
    }
    if (!can_pass(sinking->initial, term)) {
        sinking->terms_left = 0;
    }
    return false;
}

/* True if the statement is no longer needed. */
static bool sink(struct term *statement, struct term **rest, struct term **end) {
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
    struct sinking sinking = {statement->local, statement->children[0], MOST_SEARCHED};
    for (; rest < end && sinking.terms_left > 0; rest++) {
        if (substitute(&sinking, rest)) {
            return true;
        }
    }
    return false;
}

struct term *finish_begin(struct compilation *c, size_t first, struct term *result) {
    array_push(&c->statements, result);
    struct term **end = c->statements.items + c->statements.count;
    struct term **kept = end - 1;
    for (size_t i = c->statements.count - 1; i-- > first;) {
        if (!sink(c->statements.items[i], kept, end)) {
            *--kept = c->statements.items[i];
        }
    }
    c->statements.count = first;
    if (end - kept == 1) {
        return *kept;
    }
    struct term *begin = new_term(c, TERM_BEGIN, end[-1]->site, (int)(end - kept));
    memcpy(begin->children, kept, (size_t)begin->count * sizeof(struct term *));
    begin->known = end[-1]->known;
    return finish_term(begin);
}
