/* Trees to terms: the whole body of a function, in line or as a version of its own. */
#include "compile/lower.h"

#include <assert.h>

/* How many nodes one version may put in line. Most top-level forms run each node only once. */
enum { BASE_FUEL = 1000, TOP_LEVEL_FUEL = 300, FUEL_PER_NODE = 4 };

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

/* Bodies */

struct body open_body(struct compilation *compilation, struct activation activation) {
    struct activation *kept = arena_allocate(&compilation->version->arena, sizeof *kept);
    *kept = activation;
    struct body body = {compilation, &compilation->arena, kept->function, .activation = kept};
    size_t variables = (size_t)body.function->variable_count;
    body.bindings = arena_allocate(body.arena, variables * sizeof(struct term *));
    return body;
}

/* A top-level form makes no tail call, so that there is always a line to name. */
struct term *lower_body(struct body *body) {
    struct function *function = body->function;
    if (has_shortcut(body->compilation->runtime, function)) {
        return lower_shortcut(body);
    }
    if (body->caller != NULL) {
        body->compilation->fuel -= function->size;
    }
    mark_tails(function->body, !function->is_top_level, false);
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
    *local = (struct local){.home = NO_REGISTER, .is_assigned = is_assigned};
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
    const struct version *version = body->compilation->version;
    const struct function *function = body->function;
    struct steps steps = {.arena = body->arena};
    for (int i = 0; i < function->arity; i++) {
        const struct variable *formal = function->formals[i];
        struct term *argument =
            input(body, lowered, fact_about_argument(version, i), formal->is_assigned);
        body->bindings[i] = argument;
        if (is_boxed(formal) || argument->kind == TERM_CONSTANT) {
            bind_variable(body, &steps, formal, argument, false);
        }
    }
    const struct fact *closure = fact_about_argument(version, function->arity);
    if (closure == NULL) {
        closure = simple_fact(body->arena, function_value(function));
    }
    body->closure = input(body, lowered, closure, false);
    int index = 0;
    for (struct capture *capture = function->captures; capture != NULL; capture = capture->next) {
        capture->variable->capture_index = index++;
    }
    return finish_steps(&steps, lower_body(body));
}

struct lowered lower_version(struct compilation *compilation) {
    const struct version *version = compilation->version;
    struct function *function = version->function;
    compilation->fuel =
        (function->is_top_level ? TOP_LEVEL_FUEL : BASE_FUEL) + FUEL_PER_NODE * function->size;
    struct body body = open_body(
        compilation, (struct activation){function, .blame = version->blame, .is_tail = true});
    size_t most_inputs = (size_t)function->arity + 1;
    struct lowered lowered = {0};
    lowered.inputs = arena_allocate(body.arena, most_inputs * sizeof(struct term *));
    lowered.body = function->primitive != NO_PRIMITIVE ? lower_primitive(&body, &lowered)
                                                       : lower_with_inputs(&body, &lowered);
    return lowered;
}
