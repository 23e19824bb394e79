/* Calls to terms: a primitive or a small function goes in line, and a known one is called
 * directly. Every other call, and any with the wrong number of arguments, is checked as it runs. */
#include "compile/passes.h"

#include <string.h>

/* The predefined equal?, and a record's predicate and accessors, are each one instruction. They are
 * ordinary functions too, so that holds only while the globals that they name are unchanged. */

/* The function that the global will hold for as long as this code lasts, or NULL. */
static const struct function *lasting_function(struct runtime *runtime, struct global *global) {
    bool lasts = is_function(global->contents) && assume_global(runtime, global);
    return lasts ? function_of(global->contents) : NULL;
}

static bool still_means(struct runtime *runtime, enum primitive primitive) {
    struct global *global = symbol_named(&runtime->symbols, primitive_name(primitive))->global;
    const struct function *function = lasting_function(runtime, global);
    return function != NULL && function->primitive == primitive;
}

static bool is_equal(struct runtime *runtime, const struct function *function) {
    return function->arity == 2 && function->name != NULL &&
           strcmp(function->name->name, "equal?") == 0 &&
           lasting_function(runtime, function->name->global) == function;
}

static bool calls_global(const struct node *node) {
    return node->kind == NODE_CALL && node->count == 2 && node->children[0]->kind == NODE_GLOBAL;
}

/* An accessor's body is (if (NAME? r) (car (cdr ... (cdr r))) (error '(...))). Nothing else that is
 * predefined quotes a list. */
static bool is_accessor(const struct function *function) {
    const struct node *body = function->body;
    return body->kind == NODE_IF && body->count == 3 && calls_global(body->children[0]) &&
           calls_global(body->children[2]) && body->children[2]->children[1]->kind == NODE_QUOTED;
}

static int field_of(const struct function *accessor) {
    int field = -2; /* for the car, and for the cdr that passes the tag */
    for (const struct node *node = accessor->body->children[1]; calls_global(node);
         node = node->children[1]) {
        field++;
    }
    return field;
}

static const struct function *predicate_of(struct runtime *runtime,
                                           const struct function *accessor) {
    return lasting_function(runtime, accessor->body->children[0]->children[0]->global);
}

/* The predicate may by now be that of a record with fewer fields, or of none. */
static bool can_select(struct runtime *runtime, const struct function *accessor) {
    const struct function *predicate = predicate_of(runtime, accessor);
    return predicate != NULL && field_of(accessor) < predicate->record_fields &&
           still_means(runtime, PRIMITIVE_ERROR);
}

bool is_intrinsic(struct runtime *runtime, const struct function *function) {
    return function->is_predefined &&
           (function->record_tag != 0 || is_equal(runtime, function) ||
            (is_accessor(function) && can_select(runtime, function))) &&
           still_means(runtime, PRIMITIVE_IS_PAIR) && still_means(runtime, PRIMITIVE_EQUAL) &&
           still_means(runtime, PRIMITIVE_CAR) && still_means(runtime, PRIMITIVE_CDR);
}

struct term *lower_intrinsic(struct body *body) {
    const struct function *function = body->function;
    struct term *term = term_for(body, TERM_IS_SAME, function->body, function->arity);
    if (function->record_tag != 0) {
        term->kind = TERM_IS_RECORD;
        term->record.predicate = function;
    } else if (is_accessor(function)) {
        term->kind = TERM_SELECT;
        term->site.node = function->body->children[2];
        term->record.predicate = predicate_of(body->compilation->runtime, function);
        term->record.field = field_of(function);
    }
    for (int i = 0; i < function->arity; i++) {
        term->children[i] = use_variable(body, function->body, function->formals[i]);
    }
    return finish_term(term);
}

enum { LARGEST_IN_LINE = 100, DEEPEST_IN_LINE = 16 };

/* One copy may take only this share of the fuel that is left, so small ones go on after large. */
enum { SHARES_OF_FUEL = 8 };

/* In line */

/* A function may go in line in its own code, but not inside a copy of the same closure. */
static bool should_inline(const struct body *body, const struct fact *closure) {
    const struct function *callee = function_in(closure);
    if (body->compilation->runtime->is_debugging) {
        return false;
    }
    if (is_intrinsic(body->compilation->runtime, callee)) {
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

static struct term *inline_call(struct body *body, struct sequence *sequence,
                                const struct term *call) {
    struct function *callee = function_in(call->children[0]->known);
    struct body copy =
        open_body(body->compilation, (struct activation){callee, body->activation, call->site.node,
                                                         user_call_of(call->site),
                                                         .is_tail = is_tail_site(call->site)});
    copy.caller = body;
    copy.closure = make_trivial(sequence, call->children[0]);
    /* The copy cannot assign the caller's locals; only the arguments can. */
    for (int i = 0; i < callee->arity; i++) {
        bind_variable(&copy, sequence, callee->formals[i], call->children[1 + i], !call->assigns);
    }
    return lower_body(&copy);
}

/* Direct calls */

/* Only a function is worth a specialisation of the callee. One that is known exactly will not be
 * passed, so nothing else may come of evaluating it. */
static const struct fact *fact_to_pass(const struct term *argument) {
    const struct fact *fact = argument->known;
    return function_in(fact) != NULL && (argument->is_pure || !is_exact(fact)) ? fact : NULL;
}

static struct specialisation *choose_specialisation(const struct body *body,
                                                    const struct term *call) {
    const struct fact *closure = call->children[0]->known;
    struct call_facts facts = {.callee = function_in(closure)};
    int arity = facts.callee->arity;
    if (facts.callee->is_predefined &&
        (is_tail_site(call->site) || body->compilation->runtime->names_every_caller)) {
        const struct body *user = body;
        while (user != NULL && user->function->is_predefined) {
            user = user->caller;
        }
        facts.user_call = user_call_of(call->site);
        facts.user = user != NULL ? user->function : body->compilation->spec->user;
    }
    if (arity <= MOST_KNOWN_ARGUMENTS && !body->compilation->runtime->is_debugging) {
        for (int i = 0; i < arity; i++) {
            facts.known[i] = fact_to_pass(call->children[1 + i]);
        }
        facts.known[arity] = says_more_than_function(closure) ? closure : NULL;
    }
    const struct compilation *compilation = body->compilation;
    const struct specialisation *requester = compilation->spec;
    return specialise_call(compilation->runtime, compilation->cache,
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

static struct term *lower_known_call(struct body *body, struct sequence *sequence,
                                     struct term *call) {
    struct term **head = &call->children[0];
    const struct function *callee = function_in((*head)->known);
    if (callee->primitive == NO_PRIMITIVE && should_inline(body, (*head)->known)) {
        return inline_call(body, sequence, call);
    }
    if (!(*head)->is_pure) { /* then it must come before the arguments */
        *head = copy_term(body->arena, make_trivial(sequence, *head));
    }
    if (callee->primitive != NO_PRIMITIVE) {
        call->primitive = callee->primitive;
        return call_directly(call, TERM_PRIMITIVE);
    }
    call->callee = choose_specialisation(body, call);
    return call_directly(call, TERM_KNOWN_CALL);
}

/* Under --debug, a head that runs code is left as written. A traced primitive is really called. */
static bool must_stay_unknown(const struct body *body, const struct term *call) {
    const struct term *head = call->children[0];
    const struct node *name = call->site.node->children[0];
    bool is_traced = name->kind == NODE_GLOBAL && name->global->name->is_traced;
    return body->compilation->runtime->is_debugging &&
           (!head->is_pure || (is_traced && function_in(head->known)->body == NULL));
}

struct term *lower_call(struct body *body, const struct node *node) {
    struct term *call = term_for(body, TERM_CALL, node, node->count);
    for (int i = 0; i < node->count; i++) {
        call->children[i] = lower(body, node->children[i]);
    }
    finish_term(call);
    const struct function *callee = function_in(call->children[0]->known);
    if (callee == NULL || callee->arity != call->count - 1 || must_stay_unknown(body, call)) {
        return call;
    }
    struct sequence sequence = {.arena = body->arena};
    return finish_sequence(&sequence, lower_known_call(body, &sequence, call));
}
