/* The resolver's entry points, and the expressions that start with no keyword. */
#include "syntax/resolver.h"

struct function *new_function(struct arena *arena, int arity) {
    struct function *function = arena_allocate(arena, sizeof *function);
    function->as_value = function_value(function);
    function->arity = arity;
    return function;
}

struct node *new_node(struct resolver *resolver, enum node_kind kind, const struct sexp *source,
                      int count) {
    size_t size = sizeof(struct node) + (size_t)count * sizeof(struct node *);
    struct node *node = arena_allocate(resolver->arena, size);
    node->kind = kind;
    node->count = count;
    node->source = source;
    resolver->function->size++;
    resolver->runtime->source_size++;
    return node;
}

struct node *constant_node(struct resolver *resolver, const struct sexp *source, value constant) {
    struct node *node = new_node(resolver, NODE_CONSTANT, source, 0);
    node->constant = constant;
    return node;
}

struct node *resolve_items(struct resolver *resolver, enum node_kind kind, const struct sexp *form,
                           int first) {
    struct node *node = new_node(resolver, kind, form, form->count - first);
    for (int i = 0; i < node->count; i++) {
        node->children[i] = resolve(resolver, &form->items[first + i]);
    }
    return node;
}

struct node *resolve_body(struct resolver *resolver, const struct sexp *form, int first) {
    if (form->count == first) {
        return constant_node(resolver, form, VALUE_FALSE);
    }
    if (form->count == first + 1) {
        return resolve(resolver, &form->items[first]);
    }
    return resolve_items(resolver, NODE_BEGIN, form, first);
}

struct node *resolve(struct resolver *resolver, const struct sexp *expression) {
    if (is_name(expression)) {
        return resolve_name(resolver, expression);
    }
    if (!is_list(expression)) {
        return constant_node(resolver, expression, expression->atom);
    }
    if (expression->count == 0) {
        set_hint(&resolver->runtime->failure, "the empty list is '()");
        syntax_error(resolver->runtime, expression, "(): unquoted empty parentheses");
    }
    const struct keyword *keyword = keyword_of(expression);
    if (keyword != NULL && keyword->resolve == NULL && keyword->is_reserved) {
        set_hint(&resolver->runtime->failure,
                 "%s belongs at top level: close the form before it, or bind a local with let",
                 keyword->name);
    }
    if (keyword == NULL || keyword->resolve == NULL ||
        (resolver->is_checking && !keyword->is_reserved)) {
        return resolve_items(resolver, NODE_CALL, expression, 0);
    }
    expect_parts(resolver->runtime, expression);
    return keyword->resolve(resolver, expression);
}

/* Tail positions */

static bool inherits_tail(const struct node *node, int child) {
    bool is_last = child == node->count - 1;
    switch (node->kind) {
    case NODE_IF:
        return is_last || child % 2 == 1;
    case NODE_LET:
    case NODE_LETREC:
    case NODE_AND:
    case NODE_OR:
    case NODE_BEGIN:
    case NODE_CATCH:
        return is_last;
    default:
        return false;
    }
}

/* What is returned from the body of a catch is no tail, since the catch must stay until it ends. */
static void mark_tails(struct node *node, bool is_tail, bool is_in_catch) {
    node->is_tail = is_tail;
    for (int i = 0; i < node->count; i++) {
        bool is_returned = node->kind == NODE_RETURN && !is_in_catch;
        mark_tails(node->children[i], is_returned || (is_tail && inherits_tail(node, i)),
                   is_in_catch || (node->kind == NODE_CATCH && i == 0));
    }
}

/* A top-level form makes no tail call, so that there is always a line to name. */
void mark_tail_positions(struct function *function) {
    mark_tails(function->body, !function->is_top_level, false);
}

/* Entry points */

/* A part starts out in a function of no arguments. */
static struct resolver start_part(struct runtime *runtime, struct form *form, struct arena *arena,
                                  struct definition **definition) {
    if (*definition == NULL) {
        *definition = arena_allocate(arena, sizeof **definition);
        (*definition)->is_open = true;
    }
    struct function *function = new_function(arena, 0);
    function->definition = *definition;
    function->is_top_level = true;
    return (struct resolver){runtime, form, arena, .function = function};
}

void stop_resolving(struct form *form) {
    leave_scope(form, NULL);
    arena_free(&form->scratch);
}

static void finish_part(struct form *form, const struct sexp *part) {
    stop_resolving(form);
    if (part == form->source || part == &form->source->items[form->source->count - 1]) {
        arena_free(&form->quoted);
    }
}

struct function *resolve_expression(struct runtime *runtime, struct form *form,
                                    const struct sexp *expression) {
    struct resolver resolver = start_part(runtime, form, &form->arena, &form->definition);
    struct function *function = resolver.function;
    function->body = resolve(&resolver, expression);
    mark_tail_positions(function);
    finish_part(form, expression);
    return function;
}

struct function *resolve_definition(struct runtime *runtime, struct form *form,
                                    const struct sexp *definition) {
    struct resolver resolver = start_part(runtime, form, &form->arena, &form->definition);
    struct function *function = resolve_function(&resolver, definition, 2);
    finish_part(form, definition);
    return function;
}

void check_syntax(struct runtime *runtime, struct form *form, const struct sexp *expression) {
    struct definition *unused = NULL;
    struct resolver resolver = start_part(runtime, form, &form->scratch, &unused);
    resolver.is_checking = true;
    resolve(&resolver, expression);
    stop_resolving(form);
}
