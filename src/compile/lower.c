/* Trees to terms: variables, closures and control. */
#include "compile/lower.h"

/* How many nodes one function may put in line. */
enum { BASE_FUEL = 160, FUEL_PER_NODE = 4 };

/* How many instructions a program may have discarded, and still have its globals assumed. */
enum { BASE_WASTE = 1 << 20, WASTE_PER_NODE = 8 };

struct term *term_for(struct body *body, enum term_kind kind, const struct node *node, int count) {
    const struct sexp *blame = node->source->file != NULL ? node->source : body->call;
    return new_term(body->arena, kind, &(struct term){.origin = node, .blame = blame}, count);
}

static struct term *lower_children(struct body *body, enum term_kind kind,
                                   const struct node *node) {
    struct term *term = term_for(body, kind, node, node->count);
    for (int i = 0; i < node->count; i++) {
        term->children[i] = lower(body, node->children[i]);
    }
    return finish_term(term);
}

static struct term *lower_constant(struct body *body, const struct node *node, value constant) {
    return constant_term(body->arena, term_for(body, TERM_CONSTANT, node, 0), constant);
}

/* Globals */

static struct term *load(struct body *body, const struct node *node, value *slot, bool is_fixed) {
    struct term *term = term_for(body, TERM_LOAD, node, 0);
    term->slot = slot;
    term->is_pure = is_fixed;
    term->known = is_fixed && is_function(*slot) ? function_of(*slot) : NULL;
    return term;
}

static bool is_built_in(value v) {
    return is_function(v) &&
           (function_of(v)->is_predefined || function_of(v)->primitive != NO_PRIMITIVE);
}

/* A program that changes one assumed global after another could make compiling quadratic. So once
 * it has wasted more code than its size can pay for, its own globals are no longer assumed. */
static bool may_assume(const struct runtime *runtime, const struct global *global) {
    uint64_t allowance = BASE_WASTE + WASTE_PER_NODE * runtime->nodes_resolved;
    return !global->may_change &&
           (runtime->instructions_discarded <= allowance || is_built_in(global->contents));
}

/* Objects move, so even an assumed one is fetched from its root. */
static struct term *lower_global(struct body *body, const struct node *node) {
    struct global *global = node->global;
    if (!may_assume(body->runtime, global)) {
        return load(body, node, &global->contents, false);
    }
    global->assumed_in = body->runtime->epoch;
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

/* Variables */

static struct term *field(struct body *body, struct term *object, int index) {
    struct term *term = unary_term(body->arena, TERM_FIELD, object);
    term->index = index;
    return term;
}

static struct term *set_field(struct body *body, struct term *object, int index,
                              struct term *contents) {
    struct term *term = new_term(body->arena, TERM_SET_FIELD, contents, 2);
    term->index = index;
    term->children[0] = object;
    term->children[1] = contents;
    return finish_term(term);
}

/* The variable's value, or its box if it has one. */
static struct term *storage_of(struct body *body, const struct node *node,
                               const struct variable *variable) {
    struct function *known = variable->is_assigned ? NULL : variable->function;
    struct term *term = NULL;
    if (known != NULL && known->capture_count == 0) {
        return lower_constant(body, node, function_value(known));
    }
    if (variable->owner == body->function) {
        /* A letrec variable with no value yet gets patched in later. */
        const struct term *binding = body->bindings[variable->index];
        return binding ? copy_term(body->arena, binding) : lower_constant(body, node, VALUE_FALSE);
    }
    term = copy_term(body->arena, body->closure);
    if (variable != body->function->self) {
        term = field(body, term, CLOSURE_CAPTURES + variable->capture_index);
        term->is_pure = true;
        term->known = known;
    }
    return term;
}

static struct term *lower_variable(struct body *body, const struct node *node) {
    struct term *storage = storage_of(body, node, node->variable);
    return is_boxed(node->variable) ? field(body, storage, BOX_CONTENTS) : storage;
}

static struct term *lower_set_variable(struct body *body, const struct node *node) {
    const struct variable *variable = node->variable;
    if (is_boxed(variable)) {
        struct term *contents = lower(body, node->children[0]);
        return set_field(body, storage_of(body, node, variable), BOX_CONTENTS, contents);
    }
    struct term *term = lower_children(body, TERM_SET_LOCAL, node);
    term->local = body->bindings[variable->index]->local;
    return term;
}

void bind_variable(struct body *body, struct steps *steps, const struct variable *variable,
                   struct term *initial, bool is_steady) {
    struct term **binding = &body->bindings[variable->index];
    bool is_copy = initial->kind == TERM_LOCAL && (initial->is_pure || is_steady);
    if (is_boxed(variable)) {
        *binding = bind_local(steps, unary_term(body->arena, TERM_BOX, initial), false);
    } else if (variable->is_assigned) {
        *binding = bind_local(steps, initial, true);
    } else if (is_copy) {
        initial->local->uses--;
        *binding = initial;
    } else if (initial->kind == TERM_CONSTANT) {
        *binding = initial;
    } else {
        *binding = bind_local(steps, hoist_impurities(steps, initial), false);
    }
}

static struct term *lower_let(struct body *body, const struct node *node) {
    struct steps steps = {.arena = body->arena};
    for (int i = 0; i < node->count - 1; i++) {
        const struct node *bind = node->children[i];
        bind_variable(body, &steps, bind->variable, lower(body, bind->children[0]), false);
    }
    return finish_steps(&steps, lower(body, node->children[node->count - 1]));
}

/* Closures */

static struct term *lower_lambda(struct body *body, const struct node *node) {
    struct function *function = node->function;
    if (function->capture_count == 0) {
        return lower_constant(body, node, function_value(function));
    }
    struct term *term = term_for(body, TERM_CLOSURE, node, function->capture_count);
    struct term **child = term->children;
    for (struct capture *capture = function->captures; capture != NULL; capture = capture->next) {
        *child++ = storage_of(body, node, capture->variable);
    }
    term->known = function;
    term->callee = function;
    return term;
}

/* Stores into a letrec closure the later ones that it captures. */
static void patch_closure(struct body *body, struct steps *steps, const struct node *bind) {
    const struct variable *variable = bind->variable;
    int index = CLOSURE_CAPTURES;
    for (struct capture *capture = variable->function->captures; capture; capture = capture->next) {
        const struct variable *later = capture->variable;
        if (later->owner == variable->owner && later->index > variable->index &&
            !later->is_assigned) {
            struct term *closure = storage_of(body, bind, variable);
            add_step(steps, set_field(body, closure, index, storage_of(body, bind, later)));
        }
        index++;
    }
}

/* Assigned variables come first, empty, so that closures can capture their boxes. */
static struct term *lower_letrec(struct body *body, const struct node *node) {
    struct steps steps = {.arena = body->arena};
    struct node *const *binds = node->children;
    int count = node->count - 1;
    for (int i = 0; i < count; i++) {
        if (binds[i]->variable->is_assigned) {
            struct term *empty = lower_constant(body, node, VALUE_FALSE);
            bind_variable(body, &steps, binds[i]->variable, empty, false);
        }
    }
    for (int i = 0; i < count; i++) {
        if (!binds[i]->variable->is_assigned) {
            struct term *closure = lower(body, binds[i]->children[0]);
            bind_variable(body, &steps, binds[i]->variable, closure, false);
        }
    }
    for (int i = 0; i < count; i++) {
        if (binds[i]->variable->is_assigned) {
            add_step(&steps, lower_set_variable(body, binds[i]));
        } else {
            patch_closure(body, &steps, binds[i]);
        }
    }
    return finish_steps(&steps, lower(body, node->children[count]));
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
        return lower_variable(body, node);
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

/* Whole functions */

static struct term *incoming(struct arena *arena, const struct term *like, int home,
                             bool is_assigned) {
    struct local *local = arena_allocate(arena, sizeof *local);
    *local = (struct local){.home = home, .is_assigned = is_assigned};
    return local_term(arena, like, local);
}

static struct term *primitive_body(struct arena *arena, const struct function *function) {
    struct term *term = new_term(arena, TERM_PRIMITIVE, &(struct term){0}, function->arity);
    term->primitive = function->primitive;
    for (int i = 0; i < function->arity; i++) {
        term->children[i] = incoming(arena, term, i, false);
    }
    return term;
}

struct term *lower_function(struct runtime *runtime, struct arena *arena,
                            struct function *function) {
    if (function->primitive != NO_PRIMITIVE) {
        return primitive_body(arena, function);
    }
    int fuel = BASE_FUEL + FUEL_PER_NODE * function->size;
    struct body body = {.runtime = runtime, .arena = arena, .function = function, .fuel = &fuel};
    body.bindings = arena_allocate(arena, (size_t)function->variable_count * sizeof(struct term *));
    /* Boxing a formal can run out of memory, so even a formal has a place in the source. */
    const struct term *entry = term_for(&body, TERM_LOCAL, function->body, 0);
    body.closure = incoming(arena, entry, function->arity, false);
    body.closure->known = function;
    int index = 0;
    for (struct capture *capture = function->captures; capture != NULL; capture = capture->next) {
        capture->variable->capture_index = index++;
    }
    struct steps steps = {.arena = arena};
    for (int i = 0; i < function->arity; i++) {
        const struct variable *formal = function->formals[i];
        body.bindings[i] = incoming(arena, entry, i, formal->is_assigned);
        if (is_boxed(formal)) {
            bind_variable(&body, &steps, formal, body.bindings[i], false);
        }
    }
    return finish_steps(&steps, lower(&body, function->body));
}
