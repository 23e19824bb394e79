/* Inlining. A primitive or a small function goes in line, and any other known function is called
 * directly. Every other call, and any with the wrong number of arguments, is checked as it runs. */
#include "compile/passes.h"

enum { LARGEST_IN_LINE = 100, DEEPEST_IN_LINE = 16 };

/* A copy needs room for this many times its size, so that small ones go on after large ones. */
enum { HEADROOM = 8 };

/* Intrinsics are ordinary functions too, so their tags hold only while the globals that they name
 * are unchanged. */

bool is_intrinsic(struct compilation *c, const struct function *function) {
    static const enum primitive named[] = {PRIMITIVE_is_pair, PRIMITIVE_equal, PRIMITIVE_car,
                                           PRIMITIVE_cdr, PRIMITIVE_error};
    if (function->intrinsic == NULL) {
        return false;
    }
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        struct global *global =
            symbol_named(&c->runtime->symbols, primitives[named[i]].name)->global;
        if (!is_function(global->contents) ||
            function_of(global->contents)->primitive != named[i] || !assume_global(c, global)) {
            return false;
        }
    }
    const struct function *callee = function->intrinsic->callee;
    return callee == NULL || (callee->name->global->contents == function_value(callee) &&
                              assume_global(c, callee->name->global));
}

/* In line */

static int count_self_calls(const struct function *function, const struct node *node,
                            bool is_tail) {
    const struct node *head = node->kind == NODE_CALL ? node->children[0] : node;
    bool is_self = head->kind == NODE_GLOBAL
                       ? head->global->contents == function_value(function)
                       : head->kind == NODE_VARIABLE && head->variable == function->self;
    int count = head != node && is_self && node->is_tail == is_tail;
    for (int i = 0; i < node->count; i++) {
        count += count_self_calls(function, node->children[i], is_tail);
    }
    return count;
}

/* A copy of a function in itself unrolls a loop, or saves every other call of a recursion. But in
 * the copy of a real call, the function's tail calls of itself are no longer jumps. And closures
 * call each other in so many ways that their copies crowd out better ones.
 * The depth of the stack paces some collectors, so a change here can change their statistics. */
static bool may_copy_itself(const struct body *body, const struct term *call) {
    const struct function *function = body->c->spec->function;
    int real_calls = count_self_calls(function, function->body, false);
    if (real_calls == 0 && function->capture_count == 0) {
        return true;
    }
    return body->caller == NULL && !is_tail_site(call->site) &&
           real_calls >= count_self_calls(function, function->body, true);
}

/* Nothing goes in line inside a copy of the same closure. */
static bool should_inline(const struct body *body, const struct term *call) {
    const struct fact *closure = call->children[0]->known;
    const struct function *callee = function_in(closure);
    if (body->c->runtime->is_debugging) {
        return false;
    }
    if (is_intrinsic(body->c, callee)) {
        return true;
    }
    if (callee->size + callee->capture_count > LARGEST_IN_LINE || callee->has_return ||
        !can_afford(body->c, HEADROOM * (uint64_t)callee->size)) {
        return false;
    }
    if (callee == body->c->spec->function && !may_copy_itself(body, call)) {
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

static struct term *inline_call(struct body *body, const struct term *call) {
    struct function *callee = function_in(call->children[0]->known);
    struct body copy = open_body(body->c, (struct activation){.function = callee,
                                                              .caller = body->activation,
                                                              .call = call->site.node,
                                                              .user_call = user_call_of(call->site),
                                                              .is_tail = is_tail_site(call->site)});
    copy.caller = body;
    copy.closure = make_trivial(body->c, call->children[0]);
    /* The copy cannot assign the caller's locals; only the arguments can. */
    for (int i = 0; i < callee->arity; i++) {
        bind_variable(&copy, callee->formals[i], call->children[1 + i], !call->assigns);
    }
    return lower_body(&copy);
}

/* Direct calls */

/* Leaves as the call's children only what is passed: arguments, and then any closure. */
static struct term *call_directly(struct compilation *c, struct term *call) {
    enum primitive primitive = function_in(call->children[0]->known)->primitive;
    if (primitive != NO_PRIMITIVE) {
        call->kind = TERM_PRIMITIVE;
        call->primitive = primitive;
    } else {
        call->kind = TERM_KNOWN_CALL;
        call->callee = specialise_call(c, call);
    }
    struct term *head = call->children[0];
    if (!head->is_pure) { /* then it must come before the arguments */
        head = copy_term(c, make_trivial(c, head));
    }
    int passed = 0;
    for (int i = 1; i < call->count; i++) {
        if (call->kind == TERM_KNOWN_CALL && is_exact(fact_about_argument(call->callee, i - 1))) {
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
    return finish_term(call);
}

/* Under --debug, a head that runs code is left as written. A traced primitive is really called. */
static bool must_stay_unknown(const struct body *body, const struct term *call) {
    const struct term *head = call->children[0];
    const struct node *name = call->site.node->children[0];
    bool is_traced = name->kind == NODE_GLOBAL && name->global->name->is_traced;
    return body->c->runtime->is_debugging &&
           (!head->is_pure || (is_traced && function_in(head->known)->body == NULL));
}

struct term *optimise_call(struct body *body, struct term *call) {
    const struct function *callee = function_in(call->children[0]->known);
    if (callee == NULL || callee->arity != call->count - 1 || must_stay_unknown(body, call)) {
        return call;
    }
    size_t first = body->c->statements.count;
    bool goes_in_line = callee->primitive == NO_PRIMITIVE && should_inline(body, call);
    return finish_begin(body->c, first,
                        goes_in_line ? inline_call(body, call) : call_directly(body->c, call));
}
