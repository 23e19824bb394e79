/* Lowering: trees to terms. It converts closures and boxes, and hands each call to inline.c. */
#include "compile/passes.h"

static struct term *lower(struct body *body, const struct node *node);

static struct site site_at(const struct body *body, const struct node *node) {
    return (struct site){node, body->activation};
}

static struct term *lower_constant(struct body *body, const struct node *node, value constant) {
    return constant_term(body->c, site_at(body, node), constant);
}

static struct term *lower_children(struct body *body, enum term_kind kind,
                                   const struct node *node) {
    struct term *term = new_term(body->c, kind, site_at(body, node), node->count);
    for (int i = 0; i < node->count; i++) {
        term->children[i] = lower(body, node->children[i]);
    }
    return finish_term(term);
}

/* An instruction whose operands are the node's children. */
static struct term *lower_as(struct body *body, const struct node *node, enum opcode opcode,
                             union operand k) {
    struct term *term = lower_children(body, TERM_INSTRUCTION, node);
    term->opcode = opcode;
    term->k = k;
    return term;
}

/* Globals */

static struct term *load(struct body *body, const struct node *node, value *slot, bool is_fixed) {
    struct term *term = lower_as(body, node, OP_load, (union operand){.slot = slot});
    term->is_pure = is_fixed;
    term->known = is_fixed ? fact_about_value(body->c, *slot) : NULL;
    return term;
}

/* A program that changes one assumed global after another uses up the budget, and then its own
 * globals are no longer assumed. A top-level form's code is gone before any global can change. */
bool assume_global(struct compilation *c, struct global *global) {
    if (global->may_change || (c->most_work == 0 && !global->is_predefined)) {
        return false;
    }
    if (!c->spec->function->is_top_level) {
        global->assumed_in = c->runtime->epoch;
    }
    return true;
}

/* Objects move, so even an assumed one is fetched from its root. */
static struct term *lower_global(struct body *body, const struct node *node) {
    struct global *global = node->global;
    bool is_fixed = assume_global(body->c, global);
    if (is_fixed && !gc_is_reference(global->contents)) {
        return lower_constant(body, node, global->contents);
    }
    return load(body, node, &global->contents, is_fixed);
}

/* Finding a variable */

/* A box, a field or a set_field. Only the last has `contents`. */
static struct term *on_object(struct body *body, enum opcode opcode, int index, struct term *object,
                              struct term *contents) {
    struct term *term = new_term(body->c, TERM_INSTRUCTION, object->site, 1 + (contents != NULL));
    term->opcode = opcode;
    term->k.number = index;
    term->children[0] = object;
    if (contents != NULL) {
        term->children[1] = contents;
    }
    return finish_term(term);
}

/* Another use of a constant or a local, by this name. */
static struct term *use_as(struct body *body, const struct term *term, struct variable *variable) {
    struct local *local = term->kind == TERM_LOCAL ? term->local : NULL;
    if (local != NULL && variable->name != NULL &&
        (local->aliases == NULL || local->aliases->activation != body->activation)) {
        struct alias *alias = arena_allocate(&body->c->spec->arena, sizeof *alias);
        *alias = (struct alias){variable, body->activation, local->aliases};
        local->aliases = alias;
    }
    return copy_term(body->c, term);
}

/* Only a function with few captures goes in line, so the search is short. */
static int capture_index(const struct body *body, const struct variable *variable) {
    struct variable **place = body->function->captures;
    if (body->caller == NULL) {
        place = map_get(&body->c->captures, (uintptr_t)variable);
    }
    while (*place != variable) {
        place++;
    }
    return (int)(place - body->function->captures);
}

static struct term *capture_of(struct body *body, const struct node *node,
                               struct variable *variable) {
    int index = capture_index(body, variable);
    const struct fact *fact = fact_about_capture(body->closure->known, index);
    if (is_exact(fact)) {
        return lower_constant(body, node, fact->word);
    }
    const struct term *made = body->closure->local->closure;
    if (made != NULL && is_trivial(made->children[index])) {
        return use_as(body, made->children[index], variable);
    }
    struct term *term = on_object(body, OP_field, CLOSURE_CAPTURES + index,
                                  copy_term(body->c, body->closure), NULL);
    term->is_pure = true;
    term->known = fact;
    if (fact == NULL && variable->function != NULL && !variable->is_assigned) {
        term->known = simple_fact(body->c, function_value(variable->function));
    }
    return term;
}

/* The variable's value, or its box if it has one. */
static struct term *storage_of(struct body *body, const struct node *node,
                               struct variable *variable) {
    const struct function *function = variable->is_assigned ? NULL : variable->function;
    if (function != NULL && function->capture_count == 0 && !body->c->runtime->is_debugging) {
        return lower_constant(body, node, function_value(function));
    }
    if (variable == body->function->self) {
        return copy_term(body->c, body->closure);
    }
    if (variable->owner != body->function) {
        return capture_of(body, node, variable);
    }
    if (body->bindings[variable->index] != NULL) {
        return use_as(body, body->bindings[variable->index], variable);
    }
    /* A letrec has yet to make the closure. This fills the capture until then. */
    struct term *placeholder = new_term(body->c, TERM_CONSTANT, site_at(body, node), 0);
    placeholder->constant = VALUE_FALSE;
    return placeholder;
}

static struct term *use_variable(struct body *body, const struct node *node,
                                 struct variable *variable) {
    struct term *storage = storage_of(body, node, variable);
    return is_boxed(variable) ? on_object(body, OP_field, BOX_CONTENTS, storage, NULL) : storage;
}

/* Binding and assigning */

static struct term *set_local(struct body *body, struct site site, const struct variable *variable,
                              struct term *contents) {
    struct term *term = unary_term(body->c, TERM_SET_LOCAL, contents);
    term->site = site;
    term->local = body->bindings[variable->index]->local;
    return term;
}

static struct term *lower_set_variable(struct body *body, const struct node *node) {
    struct term *contents = lower(body, node->children[0]);
    if (is_boxed(node->variable)) {
        return on_object(body, OP_set_field, BOX_CONTENTS, storage_of(body, node, node->variable),
                         contents);
    }
    return set_local(body, site_at(body, node), node->variable, contents);
}

/* Under --debug, a variable is alive and has its name wherever it is in scope. */
static void set_binding(struct body *body, struct variable *variable, struct term *binding) {
    body->bindings[variable->index] = binding;
    if (body->c->runtime->is_debugging) {
        binding->local->is_pinned = true;
        use_as(body, binding, variable);
    }
}

void bind_variable(struct body *body, struct variable *variable, struct term *initial,
                   bool is_steady) {
    struct compilation *c = body->c;
    if (is_boxed(variable)) {
        set_binding(body, variable,
                    bind_local(c, on_object(body, OP_box, 0, initial, NULL), false));
    } else if (variable->is_assigned || c->runtime->is_debugging) {
        set_binding(body, variable, bind_local(c, initial, variable->is_assigned));
    } else if (initial->kind == TERM_LOCAL && is_steady) {
        initial->local->uses--;
        set_binding(body, variable, initial);
    } else {
        set_binding(body, variable, make_trivial(c, initial));
    }
}

static struct term *lower_let(struct body *body, const struct node *node) {
    size_t first = body->c->statements.count;
    for (int i = 0; i < node->count - 1; i++) {
        const struct node *bind = node->children[i];
        bind_variable(body, bind->variable, lower(body, bind->children[0]), false);
    }
    return finish_begin(body->c, first, lower(body, node->children[node->count - 1]));
}

/* Closures */

/* Under --debug, a user's lambda that captures nothing has a closure too, with a filler in it. A
 * fact would turn that back into a constant. */
static struct term *lower_lambda(struct body *body, const struct node *node) {
    struct function *function = node->function;
    int count = function->capture_count;
    if (count == 0 && (!body->c->runtime->is_debugging || function->is_predefined)) {
        return lower_constant(body, node, function_value(function));
    }
    struct term *term = new_term(body->c, TERM_CLOSURE, site_at(body, node), count > 0 ? count : 1);
    for (int i = 0; i < term->count; i++) {
        term->children[i] = i < count ? storage_of(body, node, function->captures[i])
                                      : lower_constant(body, node, make_integer(0));
    }
    term->function = function;
    term->known = count > 0 ? fact_about_closure(body->c, term) : NULL;
    return finish_term(term);
}

static void add_statement(struct body *body, struct term *statement) {
    array_push(&body->c->statements, statement);
}

/* Stores into a letrec closure the later ones that it captures. */
static void patch_closure(struct body *body, const struct node *bind) {
    struct variable *variable = bind->variable;
    for (int i = 0; i < variable->function->capture_count; i++) {
        struct variable *later = variable->function->captures[i];
        if (later->owner == variable->owner && later->index > variable->index &&
            !later->is_assigned) {
            struct term *closure = storage_of(body, bind, variable);
            struct term *contents = storage_of(body, bind, later);
            add_statement(body,
                          on_object(body, OP_set_field, CLOSURE_CAPTURES + i, closure, contents));
        }
    }
}

/* Assigned variables come first, empty, so that closures can capture their boxes. The closures are
 * bound as they stand, since `make_trivial` would take their placeholders for their captures. */
static struct term *lower_letrec(struct body *body, const struct node *node) {
    size_t first = body->c->statements.count;
    struct node *const *binds = node->children;
    int count = node->count - 1;
    for (int i = 0; i < count; i++) {
        if (binds[i]->variable->is_assigned) {
            bind_variable(body, binds[i]->variable, lower_constant(body, node, VALUE_FALSE), false);
        }
    }
    for (int i = 0; i < count; i++) {
        if (!binds[i]->variable->is_assigned) {
            struct term *closure = lower(body, binds[i]->children[0]);
            set_binding(body, binds[i]->variable, bind_local(body->c, closure, false));
        }
    }
    for (int i = 0; i < count; i++) {
        if (binds[i]->variable->is_assigned) {
            add_statement(body, lower_set_variable(body, binds[i]));
        } else {
            patch_closure(body, binds[i]);
        }
    }
    return finish_begin(body->c, first, lower(body, node->children[count]));
}

/* Control */

static bool is_constant(const struct term *term, value constant) {
    return term->kind == TERM_CONSTANT && term->constant == constant;
}

static struct term *lower_if(struct body *body, const struct node *node) {
    struct term *term = lower_children(body, TERM_IF, node);
    if (term->count == 3 && is_constant(term->children[1], VALUE_FALSE) &&
        is_constant(term->children[2], VALUE_TRUE)) {
        return unary_term(body->c, TERM_NOT, term->children[0]);
    }
    return term;
}

/* (&& a b) is (if (not a) #f b), and (|| a b) is (if a a b) with one evaluation of a. */
static struct term *lower_and_or(struct body *body, const struct node *node) {
    struct site site = site_at(body, node);
    struct term *term = new_term(body->c, TERM_IF, site, 2 * node->count - 1);
    struct term **next = term->children;
    for (int i = 0; i < node->count - 1; i++) {
        struct term *operand = lower(body, node->children[i]);
        if (node->kind == NODE_AND) {
            *next++ = unary_term(body->c, TERM_NOT, operand);
            *next++ = constant_term(body->c, site, VALUE_FALSE);
        } else {
            *next++ = operand;
            *next++ = finish_term(new_term(body->c, TERM_QUESTION, site, 0));
        }
    }
    *next = lower(body, node->children[node->count - 1]);
    return finish_term(term);
}

static struct term *lower_catch(struct body *body, const struct node *node) {
    body->bindings[node->children[1]->variable->index] =
        new_local(body->c, site_at(body, node), false);
    return lower_children(body, TERM_CATCH, node);
}

static struct term *lower(struct body *body, const struct node *node) {
    static const enum term_kind same_shape[] = {
        [NODE_BEGIN] = TERM_BEGIN,       [NODE_WHILE] = TERM_WHILE,   [NODE_BREAK] = TERM_BREAK,
        [NODE_CONTINUE] = TERM_CONTINUE, [NODE_RETURN] = TERM_RETURN,
    };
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
        return lower_as(body, node, OP_store, (union operand){.slot = &node->global->contents});
    case NODE_LET:
        return lower_let(body, node);
    case NODE_LETREC:
        return lower_letrec(body, node);
    case NODE_LAMBDA:
        return lower_lambda(body, node);
    case NODE_CALL:
        return optimise_call(body, lower_children(body, TERM_CALL, node));
    case NODE_IF:
        return lower_if(body, node);
    case NODE_AND:
    case NODE_OR:
        return lower_and_or(body, node);
    case NODE_CATCH:
        return lower_catch(body, node);
    case NODE_THROW:
        return lower_as(body, node, OP_throw, (union operand){.value = node->constant});
    case NODE_UNBOUND:
    case NODE_SET_UNBOUND:
    case NODE_NO_ANSWER:
        return lower_as(body, node, OP_fail, (union operand){0});
    default:
        return lower_children(body, same_shape[node->kind], node);
    }
}

/* Bodies */

struct body open_body(struct compilation *c, struct activation activation) {
    struct activation *kept = arena_allocate(&c->spec->arena, sizeof *kept);
    *kept = activation;
    kept->spec = c->spec;
    size_t size = (size_t)kept->function->variable_count * sizeof(struct term *);
    return (struct body){c, kept->function, kept, .bindings = arena_allocate(&c->arena, size)};
}

struct term *lower_body(struct body *body) {
    struct function *function = body->function;
    if (!is_intrinsic(body->c, function)) {
        return lower(body, function->body);
    }
    struct site site = site_at(body, function->body);
    struct term *term = new_term(body->c, TERM_INTRINSIC, site, function->arity);
    term->function = function;
    for (int i = 0; i < function->arity; i++) {
        term->children[i] = use_variable(body, function->body, function->formals[i]);
    }
    return finish_term(term);
}

/* A constant if the fact is exact, and otherwise a local that arrives in the next register. Boxing
 * a formal can run out of memory, so even a formal has a place in the source. */
static struct term *input(struct body *body, const struct fact *fact, bool is_assigned) {
    if (is_exact(fact)) {
        assert(fact != NULL);
        return lower_constant(body, body->function->body, fact->word);
    }
    struct term *term = new_local(body->c, site_at(body, body->function->body), is_assigned);
    term->known = is_assigned ? NULL : fact;
    array_push(&body->c->inputs, term);
    return term;
}

/* A box takes over its formal's register, before anything else can read that. */
static void bind_formal(struct body *body, struct variable *formal) {
    struct term *argument =
        input(body, fact_about_argument(body->c->spec, formal->index), formal->is_assigned);
    if (argument->kind == TERM_CONSTANT) {
        bind_variable(body, formal, argument, false);
        return;
    }
    set_binding(body, formal, argument);
    if (is_boxed(formal)) {
        struct term *box = on_object(body, OP_box, 0, use_as(body, argument, formal), NULL);
        add_statement(body, set_local(body, box->site, formal, box));
        argument->is_pure = true;
    }
}

struct term *lower_function(struct compilation *c) {
    struct function *function = c->spec->function;
    struct body body = open_body(
        c, (struct activation){function, .user_call = c->spec->user_call, .is_tail = true});
    if (function->primitive != NO_PRIMITIVE) {
        struct term *term = new_term(c, TERM_PRIMITIVE, site_at(&body, NULL), function->arity);
        term->primitive = function->primitive;
        for (int i = 0; i < term->count; i++) {
            term->children[i] = input(&body, NULL, false);
        }
        return term;
    }
    for (int i = 0; i < function->arity; i++) {
        bind_formal(&body, function->formals[i]);
    }
    const struct fact *closure = fact_about_argument(c->spec, function->arity);
    body.closure =
        input(&body, closure != NULL ? closure : simple_fact(c, function_value(function)), false);
    if (body.closure->kind == TERM_LOCAL) {
        body.closure->local->is_pinned = c->runtime->is_debugging;
    }
    for (int i = 0; i < function->capture_count; i++) {
        map_put(&c->captures, (uintptr_t)function->captures[i], &function->captures[i]);
    }
    return finish_begin(c, 0, lower_body(&body));
}
