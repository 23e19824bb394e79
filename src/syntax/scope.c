/* Names, and the forms that bind or assign them. This is where captures and boxes are decided. */
#include "syntax/resolver.h"

struct variable *new_variable(struct resolver *resolver, struct symbol *name) {
    struct variable *variable = arena_allocate(&resolver->form->arena, sizeof *variable);
    variable->name = name;
    variable->owner = resolver->function;
    variable->reach = resolver->function;
    variable->index = resolver->function->variable_count++;
    return variable;
}

static void enter_scope(struct resolver *resolver, struct variable *variable) {
    variable->shadowed = variable->name->local;
    variable->name->local = variable;
    variable->previous = resolver->scope;
    resolver->scope = variable;
}

void leave_scope(struct resolver *resolver, const struct variable *outer) {
    for (; resolver->scope != outer; resolver->scope = resolver->scope->previous) {
        resolver->scope->name->local = resolver->scope->shadowed;
    }
}

/* Brings one of a group into scope. The group's variables are numbered from `first_index` on. */
static void enter_distinct(struct resolver *resolver, struct variable *variable, int first_index,
                           const struct sexp *form, const char *role) {
    const struct variable *twin = variable->name->local;
    if (twin != NULL && twin->owner == variable->owner && twin->index >= first_index) {
        syntax_error(resolver->runtime, form, "%s %s appears twice in %s", role,
                     brief_text(variable->name->name).text, symbol_of(form->items[0].atom)->name);
    }
    enter_scope(resolver, variable);
}

/* Closures are flat, so each function between the use and the owner captures the variable. */
static struct variable *use_variable(struct resolver *resolver, struct variable *variable) {
    struct function *function = resolver->function;
    for (; function != variable->reach; function = function->parent) {
        struct capture *capture = arena_allocate(&resolver->form->arena, sizeof *capture);
        *capture = (struct capture){variable, function->captures};
        function->captures = capture;
        function->capture_count++;
        variable->is_captured = true;
    }
    variable->reach = resolver->function;
    return variable;
}

/* What a hint about an unbound name starts from: the variable of that name that a let is about to
 * bind, or else the newest in scope. The search is short, so that many such names stay linear. */
static struct variable *nearest_variable(const struct resolver *resolver,
                                         const struct symbol *name) {
    enum { MOST_SEARCHED = 64 };
    struct variable *awaited = resolver->awaited;
    for (int i = 0; awaited != NULL && i < MOST_SEARCHED; i++) {
        if (awaited->name == name) {
            return awaited;
        }
        awaited = awaited->next_awaited;
    }
    return resolver->scope;
}

struct node *resolve_name(struct resolver *resolver, const struct sexp *name) {
    const struct symbol *symbol = expect_unreserved(resolver->runtime, name);
    struct node *node = new_node(resolver, NODE_UNBOUND, name, 0);
    if (symbol->local != NULL) {
        node->kind = NODE_VARIABLE;
        node->variable = use_variable(resolver, symbol->local);
    } else if (symbol->global != NULL) {
        node->kind = NODE_GLOBAL;
        node->global = symbol->global;
    } else {
        node->variable = nearest_variable(resolver, symbol);
    }
    return node;
}

struct node *resolve_set(struct resolver *resolver, const struct sexp *form) {
    struct symbol *name = expect_name(resolver->runtime, form, &form->items[1], "(set x e)");
    struct node *node = resolve_items(resolver, NODE_SET_UNBOUND, form, 2);
    if (name->local != NULL) {
        node->kind = NODE_SET_VARIABLE;
        node->variable = use_variable(resolver, name->local);
        node->variable->is_assigned = true;
    } else if (name->global != NULL && !resolver->is_checking) {
        node->kind = NODE_SET_GLOBAL;
        node->global = name->global;
        node->global->may_change = true;
        withdraw_assumption(resolver->runtime, node->global);
    } else {
        node->variable = nearest_variable(resolver, name);
    }
    return node;
}

/* Functions */

static _Noreturn void reject_formals(struct runtime *runtime, const struct sexp *form,
                                     int formals_at) {
    hint_for_form(&runtime->failure, form);
    syntax_error(runtime, &form->items[formals_at], "%s: usage: %s", brief_sexp(form).text,
                 keyword_of(form)->usage);
}

static _Noreturn void reject_formal(struct runtime *runtime, const struct sexp *form,
                                    int formals_at, const struct sexp *formal) {
    hint_for_form(&runtime->failure, form);
    syntax_error(runtime, formal,
                 "in %s, formal parameters of %s must be names, but %s is not a name",
                 brief_sexp(form).text, brief_sexp(&form->items[formals_at - 1]).text,
                 brief_sexp(formal).text);
}

static void declare_formals(struct resolver *resolver, const struct sexp *form, int formals_at) {
    struct function *function = resolver->function;
    size_t size = (size_t)function->arity * sizeof(struct variable *);
    function->formals = arena_allocate(&resolver->form->arena, size);
    for (int i = 0; i < function->arity; i++) {
        const struct sexp *formal = &form->items[formals_at].items[i];
        if (!is_name(formal)) {
            reject_formal(resolver->runtime, form, formals_at, formal);
        }
        function->formals[i] = new_variable(resolver, expect_unreserved(resolver->runtime, formal));
        enter_distinct(resolver, function->formals[i], 0, form, "formal parameter");
    }
}

struct function *resolve_function(struct resolver *resolver, const struct sexp *form,
                                  int formals_at) {
    if (!is_list(&form->items[formals_at])) {
        reject_formals(resolver->runtime, form, formals_at);
    }
    struct resolver outer = *resolver;
    struct function *function = new_function(&resolver->form->arena, form->items[formals_at].count);
    function->parent = outer.function;
    function->is_predefined = form->file == NULL;
    resolver->form->has_lambda = true;
    resolver->function = function;
    resolver->is_in_loop = false;

    declare_formals(resolver, form, formals_at);
    function->body = resolve_body(resolver, form, formals_at + 1);

    for (struct capture *capture = function->captures; capture != NULL; capture = capture->next) {
        capture->variable->reach = outer.function;
    }
    leave_scope(resolver, outer.scope);
    *resolver = outer;
    return function;
}

struct node *resolve_lambda(struct resolver *resolver, const struct sexp *form) {
    struct node *node = new_node(resolver, NODE_LAMBDA, form, 0);
    node->function = resolve_function(resolver, form, 1);
    return node;
}

/* The let forms */

static _Noreturn void reject_binding(struct runtime *runtime, const struct sexp *form,
                                     const struct sexp *binding) {
    set_hint(&runtime->failure, "each binding has brackets of its own: (let ([x 1]) ...)");
    syntax_error(runtime, binding, "in %s, expected (... (x e) ...) in bindings, but found %s",
                 brief_sexp(form).text, brief_sexp(binding).text);
}

/* Makes the node and its bindings, whose variables are not yet in scope and have no values. */
static struct node *start_let(struct resolver *resolver, enum node_kind kind,
                              const struct sexp *form) {
    struct runtime *runtime = resolver->runtime;
    const struct sexp *bindings = &form->items[1];
    expect_items(runtime, form, bindings, 0, ANY_NUMBER);
    struct node *let = new_node(resolver, kind, form, bindings->count + 1);
    for (int i = 0; i < bindings->count; i++) {
        const struct sexp *binding = &bindings->items[i];
        if (!is_list(binding)) {
            reject_binding(runtime, form, binding);
        }
        expect_items(runtime, form, binding, 2, 2);
        struct node *bind = new_node(resolver, NODE_BIND, binding, 1);
        bind->variable =
            new_variable(resolver, expect_name(runtime, form, binding->items, "a name"));
        bind->variable->next_awaited = resolver->awaited;
        resolver->awaited = bind->variable;
        let->children[i] = bind;
    }
    return let;
}

static void resolve_binding(struct resolver *resolver, struct node *bind) {
    struct node *initial = resolve(resolver, &bind->source->items[1]);
    bind->children[0] = initial;
    if (initial->kind == NODE_LAMBDA) {
        bind->variable->function = initial->function;
        initial->function->name = bind->variable->name;
    }
}

static void enter_bindings(struct resolver *resolver, const struct node *let) {
    for (int i = 0; i < let->count - 1; i++) {
        enter_distinct(resolver, let->children[i]->variable, let->children[0]->variable->index,
                       let->source, "bound name");
    }
}

static struct node *finish_let(struct resolver *resolver, struct node *let,
                               const struct variable *outer) {
    if (let->count > 1) {
        resolver->awaited = let->children[0]->variable->next_awaited;
    }
    let->children[let->count - 1] = resolve_body(resolver, let->source, 2);
    leave_scope(resolver, outer);
    return let;
}

struct node *resolve_let(struct resolver *resolver, const struct sexp *form) {
    const struct variable *outer = resolver->scope;
    struct node *let = start_let(resolver, NODE_LET, form);
    for (int i = 0; i < let->count - 1; i++) {
        resolve_binding(resolver, let->children[i]);
    }
    enter_bindings(resolver, let);
    return finish_let(resolver, let, outer);
}

struct node *resolve_let_star(struct resolver *resolver, const struct sexp *form) {
    const struct variable *outer = resolver->scope;
    struct node *let = start_let(resolver, NODE_LET, form);
    for (int i = 0; i < let->count - 1; i++) {
        resolve_binding(resolver, let->children[i]);
        enter_scope(resolver, let->children[i]->variable);
    }
    return finish_let(resolver, let, outer);
}

static _Noreturn void reject_non_lambda(struct runtime *runtime, const struct sexp *expression) {
    set_hint(&runtime->failure, "use let* for other values, or run an older file with "
                                "--dialect=classic");
    syntax_error(runtime, expression, "in letrec, expression %s is not a lambda",
                 brief_expression(expression).text);
}

/* A function finds itself in its own frame, and need not capture the variable that names it. */
static void drop_self_capture(struct variable *variable) {
    struct function *function = variable->function;
    function->self = variable;
    for (struct capture **link = &function->captures; *link != NULL; link = &(*link)->next) {
        if ((*link)->variable == variable) {
            *link = (*link)->next;
            function->capture_count--;
            return;
        }
    }
}

struct node *resolve_letrec(struct resolver *resolver, const struct sexp *form) {
    const struct variable *outer = resolver->scope;
    struct node *let = start_let(resolver, NODE_LETREC, form);
    bool binds_only_lambdas = true;
    enter_bindings(resolver, let);
    for (int i = 0; i < let->count - 1; i++) {
        resolve_binding(resolver, let->children[i]);
        binds_only_lambdas &= let->children[i]->variable->function != NULL;
        if (!binds_only_lambdas && !resolver->runtime->is_classic) {
            reject_non_lambda(resolver->runtime, &let->children[i]->source->items[1]);
        }
    }
    finish_let(resolver, let, outer);
    for (int i = 0; i < let->count - 1; i++) {
        struct variable *variable = let->children[i]->variable;
        /* An initial value that runs code may read any of the variables before it is filled. */
        variable->is_assigned |= !binds_only_lambdas;
        if (!variable->is_assigned) {
            drop_self_capture(variable);
        }
    }
    return let;
}
