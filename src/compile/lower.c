/* Trees to terms: globals and control. */
#include "compile/lower.h"

/* How many instructions a program may have discarded, and still have its globals assumed. */
enum { BASE_WASTE = 1 << 17, WASTE_PER_NODE = 2 };

struct term *term_for(struct body *body, enum term_kind kind, const struct node *node, int count) {
    return new_term(body->arena, kind, &(struct term){.site = {node, body->activation}}, count);
}

static struct term *lower_children(struct body *body, enum term_kind kind,
                                   const struct node *node) {
    struct term *term = term_for(body, kind, node, node->count);
    for (int i = 0; i < node->count; i++) {
        term->children[i] = lower(body, node->children[i]);
    }
    return finish_term(term);
}

struct term *lower_constant(struct body *body, const struct node *node, value constant) {
    return constant_term(body->arena, term_for(body, TERM_CONSTANT, node, 0), constant);
}

/* Globals */

static struct term *load(struct body *body, const struct node *node, value *slot, bool is_fixed) {
    struct term *term = term_for(body, TERM_LOAD, node, 0);
    term->slot = slot;
    term->is_pure = is_fixed;
    term->known = is_fixed ? fact_about_value(body->arena, *slot) : NULL;
    return term;
}

/* A program that changes one assumed global after another could make compiling quadratic. So once
 * it has wasted more code than its size can pay for, its own globals are no longer assumed. */
bool assume_global(struct runtime *runtime, struct global *global) {
    uint64_t allowance = BASE_WASTE + WASTE_PER_NODE * runtime->nodes_resolved;
    if (global->may_change ||
        (runtime->instructions_discarded > allowance && !global->is_predefined)) {
        return false;
    }
    global->assumed_in = runtime->epoch;
    return true;
}

/* Objects move, so even an assumed one is fetched from its root. */
static struct term *lower_global(struct body *body, const struct node *node) {
    struct global *global = node->global;
    if (!assume_global(body->compilation->runtime, global)) {
        return load(body, node, &global->contents, false);
    }
    if (gc_is_reference(global->contents)) {
        return load(body, node, &global->contents, true);
    }
    return lower_constant(body, node, global->contents);
}

static struct term *lower_set_global(struct body *body, const struct node *node) {
    struct term *term = lower_children(body, TERM_STORE, node);
    term->slot = &node->global->contents;
    return term;
}

/* Control */

static bool is_constant(const struct term *term, value constant) {
    return term->kind == TERM_CONSTANT && term->constant == constant;
}

static struct term *lower_if(struct body *body, const struct node *node) {
    struct term *term = lower_children(body, TERM_IF, node);
    if (term->count == 3 && is_constant(term->children[1], VALUE_FALSE) &&
        is_constant(term->children[2], VALUE_TRUE)) {
        return unary_term(body->arena, TERM_NOT, term->children[0]);
    }
    return term;
}

static struct term *lower_catch(struct body *body, const struct node *node) {
    struct local *thrown = arena_allocate(body->arena, sizeof *thrown);
    thrown->home = NO_REGISTER;
    body->bindings[node->children[1]->variable->index] =
        local_term(body->arena, term_for(body, TERM_LOCAL, node, 0), thrown);
    return lower_children(body, TERM_CATCH, node);
}

static const enum term_kind same_shape[] = {
    [NODE_AND] = TERM_AND,           [NODE_OR] = TERM_OR,       [NODE_BEGIN] = TERM_BEGIN,
    [NODE_WHILE] = TERM_WHILE,       [NODE_BREAK] = TERM_BREAK, [NODE_RETURN] = TERM_RETURN,
    [NODE_CONTINUE] = TERM_CONTINUE, [NODE_THROW] = TERM_THROW,
};

struct term *lower(struct body *body, const struct node *node) {
    switch (node->kind) {
    case NODE_CONSTANT:
        return lower_constant(body, node, node->constant);
    case NODE_QUOTED:
        return load(body, node, node->quoted, true);
    case NODE_VARIABLE:
        return use_variable(body, node, node->variable);
    case NODE_GLOBAL:
        return lower_global(body, node);
    case NODE_SET_VARIABLE:
        return lower_set_variable(body, node);
    case NODE_SET_GLOBAL:
        return lower_set_global(body, node);
    case NODE_LET:
        return lower_let(body, node);
    case NODE_LETREC:
        return lower_letrec(body, node);
    case NODE_LAMBDA:
        return lower_lambda(body, node);
    case NODE_CALL:
        return lower_call(body, node);
    case NODE_IF:
        return lower_if(body, node);
    case NODE_CATCH:
        return lower_catch(body, node);
    case NODE_UNBOUND:
    case NODE_SET_UNBOUND:
    case NODE_NO_ANSWER:
        return term_for(body, TERM_FAIL, node, 0);
    default:
        return lower_children(body, same_shape[node->kind], node);
    }
}
