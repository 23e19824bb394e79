/* The predefined equal?, and a record's predicate and accessors, are each one instruction. They are
 * ordinary functions too, so that holds only while the globals that they name are unchanged. */
#include "compile/lower.h"

#include <string.h>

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

bool has_shortcut(struct runtime *runtime, const struct function *function) {
    return function->is_predefined &&
           (function->record_tag != 0 || is_equal(runtime, function) ||
            (is_accessor(function) && can_select(runtime, function))) &&
           still_means(runtime, PRIMITIVE_IS_PAIR) && still_means(runtime, PRIMITIVE_EQUAL) &&
           still_means(runtime, PRIMITIVE_CAR) && still_means(runtime, PRIMITIVE_CDR);
}

struct term *lower_shortcut(struct body *body) {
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
