/* Lowering: trees to terms. Calls are in inline.c. */
#include "compile/passes.h"

#include <assert.h>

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
    uint64_t allowance = BASE_WASTE + WASTE_PER_NODE * runtime->source_size;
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
    thrown->reg = NO_REGISTER;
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

/* Finding a variable */

/* Another use of a constant or a local, by this name. */
static struct term *use_as(struct body *body, const struct term *term, struct variable *variable) {
    struct local *local = term->kind == TERM_LOCAL ? term->local : NULL;
    if (local != NULL && variable->name != NULL &&
        (local->aliases == NULL || local->aliases->activation != body->activation)) {
        struct alias *alias = arena_allocate(&body->compilation->spec->arena, sizeof *alias);
        *alias = (struct alias){variable, body->activation, local->aliases};
        local->aliases = alias;
    }
    return copy_term(body->arena, term);
}

/* Under --debug, a variable is alive and has its name wherever it is in scope. */
static void pin_variable(struct body *body, struct variable *variable) {
    struct term *binding = body->bindings[variable->index];
    if (body->compilation->runtime->is_debugging) {
        binding->local->is_pinned = true;
        use_as(body, binding, variable);
    }
}

/* Only a function with few captures goes in line, so the search is short. */
static int capture_index(const struct body *body, const struct variable *variable) {
    struct variable **place = body->function->captures;
    if (body->caller == NULL) {
        place = map_get(&body->compilation->captures, (uintptr_t)variable);
    }
    while (*place != variable) {
        place++;
    }
    return (int)(place - body->function->captures);
}

static struct term *capture_of(struct body *body, const struct node *node,
                               struct variable *variable) {
    int index = capture_index(body, variable);
    assert(index < body->function->capture_count);
    const struct fact *fact = fact_about_capture(body->closure->known, index);
    if (is_exact(fact)) {
        return lower_constant(body, node, fact->word);
    }
    const struct term *made = body->closure->local->closure;
    if (made != NULL && is_trivial(made->children[index])) {
        return use_as(body, made->children[index], variable);
    }
    struct term *term =
        field(body, copy_term(body->arena, body->closure), CLOSURE_CAPTURES + index);
    term->is_pure = true;
    term->known = fact;
    if (fact == NULL && variable->function != NULL && !variable->is_assigned) {
        term->known = simple_fact(body->arena, function_value(variable->function));
    }
    return term;
}

/* Fills a capture until the letrec has made the closure that belongs there. */
static struct term *placeholder(struct body *body, const struct node *node) {
    struct term *term = lower_constant(body, node, VALUE_FALSE);
    term->is_pure = false;
    term->known = NULL;
    return term;
}

/* The variable's value, or its box if it has one. */
static struct term *storage_of(struct body *body, const struct node *node,
                               struct variable *variable) {
    const struct function *function = variable->is_assigned ? NULL : variable->function;
    if (function != NULL && function->capture_count == 0) {
        return lower_constant(body, node, function_value(function));
    }
    if (variable->owner == body->function) {
        const struct term *binding = body->bindings[variable->index];
        return binding != NULL ? use_as(body, binding, variable) : placeholder(body, node);
    }
    if (variable == body->function->self) {
        return copy_term(body->arena, body->closure);
    }
    return capture_of(body, node, variable);
}

struct term *use_variable(struct body *body, const struct node *node, struct variable *variable) {
    struct term *storage = storage_of(body, node, variable);
    return is_boxed(variable) ? field(body, storage, BOX_CONTENTS) : storage;
}

/* Binding and assigning */

struct term *lower_set_variable(struct body *body, const struct node *node) {
    struct variable *variable = node->variable;
    struct term *contents = lower(body, node->children[0]);
    if (is_boxed(variable)) {
        return set_field(body, storage_of(body, node, variable), BOX_CONTENTS, contents);
    }
    struct term *term = term_for(body, TERM_SET_LOCAL, node, 1);
    term->local = body->bindings[variable->index]->local;
    term->children[0] = contents;
    return finish_term(term);
}

void bind_variable(struct body *body, struct sequence *sequence, struct variable *variable,
                   struct term *initial, bool is_steady) {
    struct term **binding = &body->bindings[variable->index];
    if (is_boxed(variable)) {
        *binding = bind_local(sequence, unary_term(body->arena, TERM_BOX, initial), false);
    } else if (variable->is_assigned || body->compilation->runtime->is_debugging) {
        *binding = bind_local(sequence, initial, variable->is_assigned);
    } else if (initial->kind == TERM_LOCAL && is_steady) {
        initial->local->uses--;
        *binding = initial;
    } else {
        *binding = make_trivial(sequence, initial);
    }
    pin_variable(body, variable);
}

struct term *lower_let(struct body *body, const struct node *node) {
    struct sequence sequence = {.arena = body->arena};
    for (int i = 0; i < node->count - 1; i++) {
        const struct node *bind = node->children[i];
        bind_variable(body, &sequence, bind->variable, lower(body, bind->children[0]), false);
    }
    return finish_sequence(&sequence, lower(body, node->children[node->count - 1]));
}

/* Closures */

struct term *lower_lambda(struct body *body, const struct node *node) {
    struct function *function = node->function;
    if (function->capture_count == 0) {
        return lower_constant(body, node, function_value(function));
    }
    struct term *term = term_for(body, TERM_CLOSURE, node, function->capture_count);
    struct fact fact[LONGEST_FACT];
    start_closure_fact(fact, function);
    for (int i = 0; i < term->count; i++) {
        term->children[i] = storage_of(body, node, function->captures[i]);
        add_capture_fact(fact, i, term->children[i]->known);
    }
    term->function = function;
    term->known = copy_fact(body->arena, fact);
    return finish_term(term);
}

/* Stores into a letrec closure the later ones that it captures. */
static void patch_closure(struct body *body, struct sequence *sequence, const struct node *bind) {
    struct variable *variable = bind->variable;
    for (int i = 0; i < variable->function->capture_count; i++) {
        struct variable *later = variable->function->captures[i];
        int index = CLOSURE_CAPTURES + i;
        if (later->owner == variable->owner && later->index > variable->index &&
            !later->is_assigned) {
            struct term *closure = storage_of(body, bind, variable);
            add_statement(sequence, set_field(body, closure, index, storage_of(body, bind, later)));
        }
    }
}

/* Assigned variables come first, empty, so that closures can capture their boxes. The closures are
 * bound as they stand: to trivialise one would take its placeholders for its captures. */
struct term *lower_letrec(struct body *body, const struct node *node) {
    struct sequence sequence = {.arena = body->arena};
    struct node *const *binds = node->children;
    int count = node->count - 1;
    for (int i = 0; i < count; i++) {
        if (binds[i]->variable->is_assigned) {
            struct term *empty = lower_constant(body, node, VALUE_FALSE);
            bind_variable(body, &sequence, binds[i]->variable, empty, false);
        }
    }
    for (int i = 0; i < count; i++) {
        if (!binds[i]->variable->is_assigned) {
            struct term *closure = lower(body, binds[i]->children[0]);
            body->bindings[binds[i]->variable->index] = bind_local(&sequence, closure, false);
            pin_variable(body, binds[i]->variable);
        }
    }
    for (int i = 0; i < count; i++) {
        if (binds[i]->variable->is_assigned) {
            add_statement(&sequence, lower_set_variable(body, binds[i]));
        } else {
            patch_closure(body, &sequence, binds[i]);
        }
    }
    return finish_sequence(&sequence, lower(body, node->children[count]));
}

/* How many nodes one specialisation may put in line. Most top-level forms run each node only once.
 */
enum { BASE_FUEL = 1000, TOP_LEVEL_FUEL = 300, FUEL_PER_NODE = 4 };

/* Bodies */

struct body open_body(struct compilation *compilation, struct activation activation) {
    struct activation *kept = arena_allocate(&compilation->spec->arena, sizeof *kept);
    *kept = activation;
    kept->spec = compilation->spec;
    struct body body = {compilation, &compilation->arena, kept->function, .activation = kept};
    size_t variables = (size_t)body.function->variable_count;
    body.bindings = arena_allocate(body.arena, variables * sizeof(struct term *));
    return body;
}

struct term *lower_body(struct body *body) {
    struct function *function = body->function;
    if (is_intrinsic(body->compilation->runtime, function)) {
        return lower_intrinsic(body);
    }
    if (body->caller != NULL) {
        body->compilation->fuel -= function->size;
    }
    return lower(body, function->body);
}

/* A constant if the fact is exact, and otherwise a local that arrives in the next register. */
static struct term *input(struct body *body, struct lowered *lowered, const struct fact *fact,
                          bool is_assigned) {
    /* Boxing a formal can run out of memory, so even a formal has a place in the source. */
    const struct node *entry = body->function->body;
    if (is_exact(fact)) {
        assert(fact != NULL);
        return lower_constant(body, entry, fact->word);
    }
    struct local *local = arena_allocate(body->arena, sizeof *local);
    *local = (struct local){.reg = NO_REGISTER, .is_assigned = is_assigned};
    struct term *term = local_term(body->arena, term_for(body, TERM_LOCAL, entry, 0), local);
    term->known = is_assigned ? NULL : fact;
    lowered->inputs[lowered->input_count++] = term;
    return term;
}

static struct term *lower_primitive(struct body *body, struct lowered *lowered) {
    struct term *term = term_for(body, TERM_PRIMITIVE, NULL, body->function->arity);
    term->primitive = body->function->primitive;
    for (int i = 0; i < term->count; i++) {
        term->children[i] = input(body, lowered, NULL, false);
    }
    return term;
}

static struct term *lower_with_inputs(struct body *body, struct lowered *lowered) {
    const struct specialisation *spec = body->compilation->spec;
    const struct function *function = body->function;
    struct sequence sequence = {.arena = body->arena};
    for (int i = 0; i < function->arity; i++) {
        struct variable *formal = function->formals[i];
        struct term *argument =
            input(body, lowered, fact_about_argument(spec, i), formal->is_assigned);
        body->bindings[i] = argument;
        if (is_boxed(formal) || argument->kind == TERM_CONSTANT) {
            bind_variable(body, &sequence, formal, argument, false);
        } else {
            pin_variable(body, formal);
        }
    }
    const struct fact *closure = fact_about_argument(spec, function->arity);
    if (closure == NULL) {
        closure = simple_fact(body->arena, function_value(function));
    }
    body->closure = input(body, lowered, closure, false);
    if (lowered->is_debugging && body->closure->kind == TERM_LOCAL) {
        body->closure->local->is_pinned = true;
    }
    for (int i = 0; i < function->capture_count; i++) {
        map_put(&body->compilation->captures, (uintptr_t)function->captures[i],
                &function->captures[i]);
    }
    return finish_sequence(&sequence, lower_body(body));
}

struct lowered lower_function(struct compilation *compilation) {
    const struct specialisation *spec = compilation->spec;
    struct function *function = spec->function;
    compilation->fuel =
        (function->is_top_level ? TOP_LEVEL_FUEL : BASE_FUEL) + FUEL_PER_NODE * function->size;
    struct body body = open_body(
        compilation, (struct activation){function, .user_call = spec->user_call, .is_tail = true});
    size_t most_inputs = (size_t)function->arity + 1;
    struct lowered lowered = {.is_debugging = compilation->runtime->is_debugging};
    lowered.inputs = arena_allocate(body.arena, most_inputs * sizeof(struct term *));
    lowered.body = function->primitive != NO_PRIMITIVE ? lower_primitive(&body, &lowered)
                                                       : lower_with_inputs(&body, &lowered);
    return lowered;
}
