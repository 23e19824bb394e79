/* Trees to terms: variables, and the closures that capture them. */
#include "compile/lower.h"

#include <assert.h>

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
        struct alias *alias = arena_allocate(&body->compilation->version->arena, sizeof *alias);
        *alias = (struct alias){variable, body->activation, local->aliases};
        local->aliases = alias;
    }
    return copy_term(body->arena, term);
}

/* Only a function with few captures goes in line, so the search is short. */
static int capture_index(const struct body *body, const struct variable *variable) {
    if (body->caller == NULL) {
        return variable->capture_index;
    }
    int index = 0;
    for (const struct capture *capture = body->function->captures; capture->variable != variable;
         capture = capture->next) {
        index++;
    }
    return index;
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
    if (made != NULL && is_settled(made->children[index])) {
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

void bind_variable(struct body *body, struct steps *steps, const struct variable *variable,
                   struct term *initial, bool is_steady) {
    struct term **binding = &body->bindings[variable->index];
    if (is_boxed(variable)) {
        *binding = bind_local(steps, unary_term(body->arena, TERM_BOX, initial), false);
    } else if (variable->is_assigned) {
        *binding = bind_local(steps, initial, true);
    } else if (initial->kind == TERM_LOCAL && is_steady) {
        initial->local->uses--;
        *binding = initial;
    } else {
        *binding = settle(steps, initial);
    }
}

struct term *lower_let(struct body *body, const struct node *node) {
    struct steps steps = {.arena = body->arena};
    for (int i = 0; i < node->count - 1; i++) {
        const struct node *bind = node->children[i];
        bind_variable(body, &steps, bind->variable, lower(body, bind->children[0]), false);
    }
    return finish_steps(&steps, lower(body, node->children[node->count - 1]));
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
    int index = 0;
    for (struct capture *capture = function->captures; capture != NULL; capture = capture->next) {
        term->children[index] = storage_of(body, node, capture->variable);
        add_capture_fact(fact, index, term->children[index]->known);
        index++;
    }
    term->function = function;
    term->known = copy_fact(body->arena, fact);
    return finish_term(term);
}

/* Stores into a letrec closure the later ones that it captures. */
static void patch_closure(struct body *body, struct steps *steps, const struct node *bind) {
    struct variable *variable = bind->variable;
    int index = CLOSURE_CAPTURES;
    for (struct capture *capture = variable->function->captures; capture; capture = capture->next) {
        struct variable *later = capture->variable;
        if (later->owner == variable->owner && later->index > variable->index &&
            !later->is_assigned) {
            struct term *closure = storage_of(body, bind, variable);
            add_step(steps, set_field(body, closure, index, storage_of(body, bind, later)));
        }
        index++;
    }
}

/* Assigned variables come first, empty, so that closures can capture their boxes. The closures are
 * bound as they stand: to settle one would take its placeholders for its captures. */
struct term *lower_letrec(struct body *body, const struct node *node) {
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
            body->bindings[binds[i]->variable->index] = bind_local(&steps, closure, false);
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
