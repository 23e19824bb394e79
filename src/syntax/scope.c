/* Names, and the forms that bind or assign them. This is where captures and boxes are decided. */
#include "syntax/resolver.h"

/* A variable that is in scope. Its name's symbol points here. */
struct binding {
    struct variable *variable;
    struct binding *shadowed; /* what the name meant until then */
    struct function *reach;   /* the innermost open function that owns or captures it */
};

struct capture {
    struct binding *binding;
    struct capture *next;
    struct function *outer_reach;
};

struct open_let {
    const struct node *let;
    const struct open_let *outer;
};

struct variable *new_variable(struct resolver *resolver, struct symbol *name) {
    struct variable *variable = arena_allocate(resolver->arena, sizeof *variable);
    variable->name = name;
    variable->owner = resolver->function;
    variable->index = resolver->function->variable_count++;
    return variable;
}

static void enter_scope(struct resolver *resolver, struct variable *variable) {
    struct binding *binding = arena_allocate(&resolver->form->scratch, sizeof *binding);
    *binding = (struct binding){variable, variable->name->local, variable->owner};
    variable->name->local = binding;
    variable->previous = resolver->form->scope;
    resolver->form->scope = variable;
}

void leave_scope(struct form *form, const struct variable *outer) {
    for (; form->scope != outer; form->scope = form->scope->previous) {
        struct symbol *name = form->scope->name;
        name->local = name->local->shadowed;
    }
}

/* Brings one of a group into scope. The group's variables are numbered from `first_index` on. */
static void enter_distinct(struct resolver *resolver, struct variable *variable, int first_index,
                           const struct sexp *form, const char *role) {
    const struct binding *twin = variable->name->local;
    if (twin != NULL && twin->variable->owner == variable->owner &&
        twin->variable->index >= first_index) {
        syntax_error(resolver->runtime, form, "%s %s appears twice in %s", role,
                     brief_text(variable->name->name).text, symbol_of(form->items[0].atom)->name);
    }
    enter_scope(resolver, variable);
}

/* The innermost function captures the variable, unless it has it already. */
static struct variable *use_variable(struct resolver *resolver, struct binding *binding) {
    if (binding->reach != resolver->function) {
        struct capture *capture = arena_allocate(&resolver->form->scratch, sizeof *capture);
        *capture = (struct capture){binding, resolver->captures, binding->reach};
        resolver->captures = capture;
        resolver->function->capture_count++;
        binding->reach = resolver->function;
        binding->variable->is_captured = true;
    }
    return binding->variable;
}

/* What a hint about an unbound name starts from: the variable of that name that a let is about to
 * bind, or else the newest in scope. The search is short, so that many such names stay linear. */
static struct variable *nearest_variable(const struct resolver *resolver,
                                         const struct symbol *name) {
    int tries = 64;
    for (const struct open_let *open = resolver->in_let; open && tries > 0; open = open->outer) {
        for (int i = open->let->count - 2; i >= 0 && tries > 0; i--, tries--) {
            if (open->let->children[i]->variable->name == name) {
                return open->let->children[i]->variable;
            }
        }
    }
    return resolver->form->scope;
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
        node->count = 0;
        node->variable = nearest_variable(resolver, name);
    }
    return node;
}

/* Functions */

/* Each rejection has a function of its own, to keep its briefs out of the frames that recurse. */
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
    function->formals = arena_allocate(resolver->arena, size);
    for (int i = 0; i < function->arity; i++) {
        const struct sexp *formal = &form->items[formals_at].items[i];
        if (!is_name(formal)) {
            reject_formal(resolver->runtime, form, formals_at, formal);
        }
        function->formals[i] = new_variable(resolver, expect_unreserved(resolver->runtime, formal));
        enter_distinct(resolver, function->formals[i], 0, form, "formal parameter");
    }
}

/* Closures are flat, so the function around this one needs each variable that this one captures. */
static void close_over(struct resolver *resolver, struct function *function,
                       const struct capture *capture) {
    size_t size = (size_t)function->capture_count * sizeof(struct variable *);
    function->captures = arena_allocate(resolver->arena, size);
    struct binding **bindings = arena_allocate(&resolver->form->scratch, size);
    for (int i = 0; capture != NULL; i++, capture = capture->next) {
        capture->binding->reach = capture->outer_reach;
        bindings[i] = capture->binding;
    }
    for (int i = function->capture_count - 1; i >= 0; i--) {
        function->captures[i] = use_variable(resolver, bindings[i]);
    }
}

struct function *resolve_function(struct resolver *resolver, const struct sexp *form,
                                  int formals_at) {
    if (!is_list(&form->items[formals_at])) {
        reject_formals(resolver->runtime, form, formals_at);
    }
    struct resolver outer = *resolver;
    const struct variable *outer_scope = resolver->form->scope;
    struct function *function = new_function(resolver->arena, form->items[formals_at].count);
    function->parent = outer.function;
    function->place = place_of(form);
    function->is_predefined = form->file == NULL;
    function->definition = outer.function->definition;
    function->definition->may_outlive_form = true;
    resolver->function = function;
    resolver->captures = NULL;
    resolver->is_in_loop = false;

    declare_formals(resolver, form, formals_at);
    function->body = resolve_body(resolver, form, formals_at + 1);
    mark_tail_positions(function);

    const struct capture *captures = resolver->captures;
    leave_scope(resolver->form, outer_scope);
    *resolver = outer;
    close_over(resolver, function, captures);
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

static _Noreturn void reject_non_lambda(struct runtime *runtime, const struct sexp *expression) {
    set_hint(&runtime->failure, "use let* for other values, or run an older file with "
                                "--dialect=classic");
    syntax_error(runtime, expression, "in letrec, expression %s is not a lambda",
                 brief_expression(expression).text);
}

/* A function finds itself in its own frame, and need not capture the variable that names it. */
static void drop_self_capture(struct variable *variable) {
    struct function *function = variable->function;
    int kept = 0;
    for (int i = 0; i < function->capture_count; i++) {
        if (function->captures[i] != variable) {
            function->captures[kept++] = function->captures[i];
        }
    }
    function->capture_count = kept;
    function->self = variable;
}

static void finish_letrec(const struct node *let) {
    bool binds_only_lambdas = true;
    for (int i = 0; i < let->count - 1; i++) {
        binds_only_lambdas &= let->children[i]->variable->function != NULL;
    }
    for (int i = 0; i < let->count - 1; i++) {
        struct variable *variable = let->children[i]->variable;
        /* An initial value that runs code may read any of the variables before it is filled. */
        variable->is_assigned |= !binds_only_lambdas;
        if (!variable->is_assigned) {
            drop_self_capture(variable);
        }
    }
}

/* The variables come into scope before all the values in a letrec, after each in a let*, and after
 * all in a let. */
struct node *resolve_let(struct resolver *resolver, const struct sexp *form) {
    bool is_recursive = starts_with(form, "letrec");
    bool is_sequential = starts_with(form, "let*");
    const struct variable *outer = resolver->form->scope;
    struct node *let = start_let(resolver, is_recursive ? NODE_LETREC : NODE_LET, form);
    struct open_let open = {let, resolver->in_let};
    resolver->in_let = let->count > 1 ? &open : open.outer;
    if (is_recursive) {
        enter_bindings(resolver, let);
    }
    for (int i = 0; i < let->count - 1; i++) {
        struct node *bind = let->children[i];
        resolve_binding(resolver, bind);
        if (is_sequential) {
            enter_scope(resolver, bind->variable);
        } else if (is_recursive && bind->variable->function == NULL &&
                   !resolver->runtime->is_classic) {
            reject_non_lambda(resolver->runtime, &bind->source->items[1]);
        }
    }
    if (!is_recursive && !is_sequential) {
        enter_bindings(resolver, let);
    }
    resolver->in_let = open.outer;
    let->children[let->count - 1] = resolve_body(resolver, form, 2);
    leave_scope(resolver->form, outer);
    if (is_recursive) {
        finish_letrec(let);
    }
    return let;
}
