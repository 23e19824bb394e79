/* Calls to terms: a primitive or a small function goes in line, and a known one is called
 * directly. Every other call, and any with the wrong number of arguments, is checked when it runs.
 */
#include "compile/lower.h"

enum { LARGEST_IN_LINE = 100, DEEPEST_IN_LINE = 16 };

/* One copy may take only this share of the fuel that is left, so small ones go on after large. */
enum { SHARES_OF_FUEL = 8 };

/* In line */

/* A function may go in line in its own code, but not inside a copy of the same closure. */
static bool should_inline(const struct body *body, const struct fact *closure) {
    const struct function *callee = function_in(closure);
    if (has_shortcut(body->compilation->runtime, callee)) {
        return true;
    }
    if (callee->size + callee->capture_count > LARGEST_IN_LINE ||
        callee->size * SHARES_OF_FUEL > body->compilation->fuel || callee->has_return) {
        return false;
    }
    int depth = 0;
    for (; body->caller != NULL; body = body->caller) {
        if (is_same_fact(body->closure->known, closure) || ++depth == DEEPEST_IN_LINE) {
            return false;
        }
    }
    return true;
}

static struct term *inline_call(struct body *body, struct steps *steps, const struct term *call) {
    struct function *callee = function_in(call->children[0]->known);
    struct body copy = open_body(
        body->compilation, (struct activation){callee, body->activation, call->site.node,
                                               blame_of(call->site), is_tail_site(call->site)});
    copy.caller = body;
    copy.closure = settle(steps, call->children[0]);
    /* The copy cannot assign the caller's locals; only the arguments can. */
    for (int i = 0; i < callee->arity; i++) {
        bind_variable(&copy, steps, callee->formals[i], call->children[1 + i], !call->assigns);
    }
    return lower_body(&copy);
}

/* Direct calls */

/* Only a function is worth a version of the callee. One that is known exactly will not be passed,
 * so nothing else may come of evaluating it. */
static const struct fact *fact_to_pass(const struct term *argument) {
    const struct fact *fact = argument->known;
    return function_in(fact) != NULL && (argument->is_pure || !is_exact(fact)) ? fact : NULL;
}

static struct version *choose_version(const struct body *body, const struct term *call) {
    const struct fact *closure = call->children[0]->known;
    struct call_facts facts = {.callee = function_in(closure)};
    int arity = facts.callee->arity;
    if (facts.callee->is_predefined && is_tail_site(call->site)) {
        facts.blame = blame_of(call->site);
    }
    if (arity <= MOST_KNOWN_ARGUMENTS) {
        for (int i = 0; i < arity; i++) {
            facts.known[i] = fact_to_pass(call->children[1 + i]);
        }
        facts.known[arity] = says_more_than_function(closure) ? closure : NULL;
    }
    const struct compilation *compilation = body->compilation;
    const struct version *requester = compilation->version;
    return version_for_call(compilation->runtime, compilation->versions,
                            requester->function->is_top_level ? NULL : requester, &facts);
}

/* Leaves as the call's children only what is passed: arguments, and then any closure. */
static struct term *call_directly(struct term *call, enum term_kind kind) {
    struct term *head = call->children[0];
    int passed = 0;
    for (int i = 1; i < call->count; i++) {
        if (kind == TERM_KNOWN_CALL && is_exact(fact_about_argument(call->callee, i - 1))) {
            drop_term(call->children[i]);
        } else {
            call->children[passed++] = call->children[i];
        }
    }
    if (is_exact(head->known)) {
        drop_term(head);
    } else {
        call->children[passed++] = head;
    }
    call->count = passed;
    call->kind = kind;
    return finish_term(call);
}

static struct term *lower_known_call(struct body *body, struct steps *steps, struct term *call) {
    struct term **head = &call->children[0];
    const struct function *callee = function_in((*head)->known);
    if (callee->primitive == NO_PRIMITIVE && should_inline(body, (*head)->known)) {
        return inline_call(body, steps, call);
    }
    if (!(*head)->is_pure) { /* then it must come before the arguments */
        *head = copy_term(body->arena, settle(steps, *head));
    }
    if (callee->primitive != NO_PRIMITIVE) {
        call->primitive = callee->primitive;
        return call_directly(call, TERM_PRIMITIVE);
    }
    call->callee = choose_version(body, call);
    return call_directly(call, TERM_KNOWN_CALL);
}

struct term *lower_call(struct body *body, const struct node *node) {
    struct term *call = term_for(body, TERM_CALL, node, node->count);
    for (int i = 0; i < node->count; i++) {
        call->children[i] = lower(body, node->children[i]);
    }
    finish_term(call);
    const struct function *callee = function_in(call->children[0]->known);
    if (callee == NULL || callee->arity != call->count - 1) {
        return call;
    }
    struct steps steps = {.arena = body->arena};
    return finish_steps(&steps, lower_known_call(body, &steps, call));
}
