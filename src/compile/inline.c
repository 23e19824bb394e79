/* Calls to terms: a primitive or a small function goes in line, and a known one is called
 * directly. Every other call, and any with the wrong number of arguments, is checked when it runs.
 */
#include "compile/lower.h"

enum { LARGEST_IN_LINE = 40, DEEPEST_IN_LINE = 8 };

static bool is_primitive(const struct term *term, enum primitive primitive) {
    return term->kind == TERM_PRIMITIVE && term->primitive == primitive;
}

static bool is_same_operand(const struct term *a, const struct term *b) {
    if (a->kind == TERM_LOCAL && b->kind == TERM_LOCAL) {
        return a->local == b->local;
    }
    return a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT && a->constant == b->constant;
}

/* (- m (* n (/ m n))) is one instruction, which fails just as the three would. */
static struct term *recognise_modulo(struct term *term) {
    if (!is_primitive(term, PRIMITIVE_SUBTRACT) ||
        !is_primitive(term->children[1], PRIMITIVE_MULTIPLY)) {
        return term;
    }
    const struct term *product = term->children[1];
    struct term *quotient = product->children[1];
    if (!is_primitive(quotient, PRIMITIVE_DIVIDE) ||
        !is_same_operand(term->children[0], quotient->children[0]) ||
        !is_same_operand(product->children[0], quotient->children[1])) {
        return term;
    }
    quotient->kind = TERM_MODULO;
    return quotient;
}

/* A function may go in line in its own code, but not inside a copy of itself. */
static bool should_inline(const struct body *body, const struct term *head) {
    const struct function *callee = head->known;
    bool is_own_closure = head->kind == TERM_LOCAL && head->local == body->closure->local;
    if (callee->size > LARGEST_IN_LINE || callee->size > *body->fuel || callee->has_return ||
        (callee->capture_count > 0 && !is_own_closure)) {
        return false;
    }
    int depth = 0;
    for (; body->caller != NULL; body = body->caller) {
        if (body->function == callee || ++depth == DEEPEST_IN_LINE) {
            return false;
        }
    }
    return true;
}

static struct term *inline_call(struct body *body, const struct term *call) {
    const struct function *callee = call->children[0]->known;
    struct term *const *arguments = &call->children[1];
    struct body copy = *body;
    copy.function = callee;
    copy.call = call->blame;
    copy.caller = body;
    copy.bindings =
        arena_allocate(body->arena, (size_t)callee->variable_count * sizeof(struct term *));
    *body->fuel -= callee->size;

    /* The copy cannot assign the caller's locals; only the arguments can. */
    struct steps steps = {.arena = body->arena};
    for (int i = 0; i < callee->arity; i++) {
        bind_variable(&copy, &steps, callee->formals[i], arguments[i], !call->assigns);
    }
    return finish_steps(&steps, lower(&copy, callee->body));
}

/* Turns the call into a term whose children are the arguments, then the closure if it is needed. */
static struct term *drop_head(struct term *call, enum term_kind kind, bool needs_closure) {
    struct term *head = call->children[0];
    for (int i = 1; i < call->count; i++) {
        call->children[i - 1] = call->children[i];
    }
    call->children[call->count - 1] = head;
    if (!needs_closure) {
        call->count--;
    }
    call->kind = kind;
    return finish_term(call);
}

/* A known call makes its closure last, which is too late if an argument assigns what the closure
 * captures: in ((adder x) (set x 1)), the copy of adder captures x itself. */
static bool must_make_closure_first(const struct term *call) {
    const struct term *head = call->children[0];
    for (int i = 0; i < head->count; i++) {
        if (call->assigns && !head->children[i]->is_pure) {
            return true;
        }
    }
    return false;
}

struct term *lower_call(struct body *body, const struct node *node) {
    struct term *call = term_for(body, TERM_CALL, node, node->count);
    for (int i = 0; i < node->count; i++) {
        call->children[i] = lower(body, node->children[i]);
    }
    finish_term(call);
    struct function *callee = call->children[0]->known;
    if (callee == NULL || callee->arity != call->count - 1 || must_make_closure_first(call)) {
        return call;
    }
    if (callee->primitive != NO_PRIMITIVE) {
        call->primitive = callee->primitive;
        return recognise_modulo(drop_head(call, TERM_PRIMITIVE, false));
    }
    if (should_inline(body, call->children[0])) {
        return inline_call(body, call);
    }
    call->callee = callee;
    return drop_head(call, TERM_KNOWN_CALL, callee->capture_count > 0);
}
