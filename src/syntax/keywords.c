/* The tables of expression keywords and primitives, and the forms that bind no name. */
#include "syntax/resolver.h"

/* Quoted data */

void check_datum(struct runtime *runtime, const struct sexp *datum) {
    if (is_name(datum) && strcmp(symbol_of(datum->atom)->name, ".") == 0) {
        set_hint(&runtime->failure, "make a pair that is no list with cons");
        syntax_error(runtime, datum, "this interpreter cannot handle . in quoted S-expressions");
    }
    for (int i = 0; i < datum->count; i++) {
        check_datum(runtime, &datum->items[i]);
    }
}

static gc_cell *allocate_pair(struct runtime *runtime, const struct sexp *datum) {
    gc_cell *pair = gc_allocate(runtime->heap, 1);
    if (pair == NULL && runtime->release_quoted(runtime->machine)) {
        pair = gc_allocate(runtime->heap, 1);
    }
    if (pair == NULL) {
        runtime->failure.place = place_of(datum);
        fail_out_of_memory(runtime);
    }
    runtime->source_size++;
    if (runtime->count_quoted != NULL) {
        runtime->count_quoted(runtime->machine, place_of(datum));
    }
    return pair;
}

static value build_datum(struct runtime *runtime, const struct sexp *datum) {
    if (!is_list(datum)) {
        return datum->atom;
    }
    value list = VALUE_NIL;
    for (int i = datum->count - 1; i >= 0; i--) {
        push_temporary(runtime, list);
        push_temporary(runtime, build_datum(runtime, &datum->items[i]));
        gc_cell *pair = allocate_pair(runtime, datum);
        pair->word[0] = pop_temporary(runtime);
        pair->word[1] = pop_temporary(runtime);
        list = gc_pair_reference(pair);
    }
    return list;
}

/* Builds the list, and returns its root. The datum then becomes one name that spells its start,
 * which is all that a message needs. */
static value *quote_list(struct resolver *resolver, struct sexp *datum) {
    struct runtime *runtime = resolver->runtime;
    struct arena *arena = resolver->arena;
    value list = build_datum(runtime, datum);
    struct constant **roots =
        resolver->function->is_top_level ? &runtime->form_constants : &runtime->function_constants;
    struct constant *constant = arena_allocate(arena, sizeof *constant);
    *constant = (struct constant){list, resolver->function, *roots};
    *roots = constant;

    struct brief start = brief_sexp(datum);
    datum->count = ATOM;
    datum->atom = make_symbol(new_symbol(arena, start.text, strlen(start.text)));
    return &constant->contents;
}

static struct node *resolve_quote(struct resolver *resolver, const struct sexp *form) {
    struct sexp *datum = (struct sexp *)&form->items[1];
    check_datum(resolver->runtime, datum);
    if (!is_list(datum)) {
        return constant_node(resolver, form, datum->atom);
    }
    if (datum->count == 0 || resolver->is_checking) {
        return constant_node(resolver, form, VALUE_NIL);
    }
    struct node *node = new_node(resolver, NODE_QUOTED, form, 0);
    node->quoted = quote_list(resolver, datum);
    return node;
}

/* Sequences and choices */

static struct node *resolve_begin(struct resolver *resolver, const struct sexp *form) {
    return resolve_body(resolver, form, 1);
}

static struct node *resolve_if(struct resolver *resolver, const struct sexp *form) {
    return resolve_items(resolver, NODE_IF, form, 1);
}

static struct node *resolve_when_or_unless(struct resolver *resolver, const struct sexp *form) {
    bool is_when = starts_with(form, "when");
    struct node *node = new_node(resolver, NODE_IF, form, 3);
    node->children[0] = resolve(resolver, &form->items[1]);
    node->children[is_when ? 1 : 2] = resolve_body(resolver, form, 2);
    node->children[is_when ? 2 : 1] = constant_node(resolver, form, VALUE_FALSE);
    return node;
}

static struct node *resolve_cond(struct resolver *resolver, const struct sexp *form) {
    struct node *node = new_node(resolver, NODE_IF, form, 2 * form->count - 1);
    struct node **next = node->children;
    for (int i = 1; i < form->count; i++) {
        const struct sexp *clause = &form->items[i];
        expect_items(resolver->runtime, form, clause, 2, 2);
        *next++ = resolve(resolver, &clause->items[0]);
        *next++ = resolve(resolver, &clause->items[1]);
    }
    *next = new_node(resolver, NODE_NO_ANSWER, form, 0);
    return node;
}

static struct node *resolve_and_or(struct resolver *resolver, const struct sexp *form) {
    bool is_and = starts_with(form, "&&");
    if (form->count == 1) {
        return constant_node(resolver, form, make_boolean(is_and));
    }
    return resolve_items(resolver, is_and ? NODE_AND : NODE_OR, form, 1);
}

/* Loops and returns */

static struct node *resolve_while(struct resolver *resolver, const struct sexp *form) {
    bool was_in_loop = resolver->is_in_loop;
    struct node *node = new_node(resolver, NODE_WHILE, form, 2);
    node->children[0] = resolve(resolver, &form->items[1]);
    resolver->is_in_loop = true;
    node->children[1] = resolve_body(resolver, form, 2);
    resolver->is_in_loop = was_in_loop;
    return node;
}

static _Noreturn void reject_misplaced(struct resolver *resolver, const struct sexp *form,
                                       const char *home) {
    fail_at(&resolver->runtime->failure, place_of(form), FAILURE_LOWERING,
            "Lowering error: %s appeared outside of any %s", brief_expression(form).text, home);
}

static struct node *resolve_loop_exit(struct resolver *resolver, const struct sexp *form) {
    if (!resolver->is_in_loop) {
        reject_misplaced(resolver, form, "loop");
    }
    return new_node(resolver, starts_with(form, "break") ? NODE_BREAK : NODE_CONTINUE, form, 0);
}

static struct node *resolve_return(struct resolver *resolver, const struct sexp *form) {
    if (resolver->function->is_top_level) {
        reject_misplaced(resolver, form, "function");
    }
    resolver->function->has_return = true;
    return resolve_items(resolver, NODE_RETURN, form, 1);
}

/* Labels */

static value resolve_label(struct resolver *resolver, const struct sexp *form, int at) {
    return make_symbol(expect_name(resolver->runtime, form, &form->items[at], "a name"));
}

static struct node *resolve_throw(struct resolver *resolver, const struct sexp *form) {
    value label = resolve_label(resolver, form, 1);
    struct node *node = resolve_items(resolver, NODE_THROW, form, 2);
    node->constant = label;
    return node;
}

/* A use of a new variable that no name refers to. */
static struct node *hidden_variable(struct resolver *resolver, const struct sexp *form) {
    struct node *node = new_node(resolver, NODE_VARIABLE, form, 0);
    node->variable = new_variable(resolver, NULL);
    return node;
}

/* After a throw, its result is the thrown value. */
static struct node *catch_node(struct resolver *resolver, const struct sexp *form, int label_at,
                               int body_at) {
    struct node *node = new_node(resolver, NODE_CATCH, form, 3);
    node->constant = resolve_label(resolver, form, label_at);
    node->children[0] = resolve(resolver, &form->items[body_at]);
    node->children[1] = hidden_variable(resolver, form);
    node->children[2] = node->children[1];
    return node;
}

static struct node *resolve_long_label(struct resolver *resolver, const struct sexp *form) {
    return catch_node(resolver, form, 1, 2);
}

/* Binds the handler, then runs the body in a catch whose result calls it. */
static struct node *resolve_try_catch(struct resolver *resolver, const struct sexp *form) {
    struct node *catch = catch_node(resolver, form, 2, 1);
    struct node *call = new_node(resolver, NODE_CALL, form, 2);
    call->children[0] = hidden_variable(resolver, &form->items[3]);
    call->children[1] = catch->children[1];
    catch->children[2] = call;

    struct node *let = new_node(resolver, NODE_LET, form, 2);
    let->children[0] = resolve_items(resolver, NODE_BIND, form, 3);
    let->children[0]->variable = call->children[0]->variable;
    let->children[1] = catch;
    return let;
}

static const struct keyword expression_keywords[] = {
    {"quote", true, 1, 1, "(quote sexp)", resolve_quote},
    {"set", true, 2, 2, "(set x e)", resolve_set},
    {"if", true, 3, 3, "(if cond true false)", resolve_if},
    {"while", true, 1, ANY_NUMBER, "(while cond body)", resolve_while},
    {"begin", true, 0, ANY_NUMBER, "(begin exp ...)", resolve_begin},
    {"lambda", true, 2, 2, "(lambda (formals) body)", resolve_lambda},
    {"let", true, 1, ANY_NUMBER, "(let ([var exp] ...) body)", resolve_let},
    {"let*", true, 1, ANY_NUMBER, "(let* ([var exp] ...) body)", resolve_let},
    {"letrec", true, 1, ANY_NUMBER, "(letrec ([var exp] ...) body)", resolve_let},
    {"cond", false, 0, ANY_NUMBER, "(cond [question answer] ...)", resolve_cond},
    {"&&", false, 0, ANY_NUMBER, "(&& exp ...)", resolve_and_or},
    {"||", false, 0, ANY_NUMBER, "(|| exp ...)", resolve_and_or},
    {"when", false, 1, ANY_NUMBER, "(when cond exp ...)", resolve_when_or_unless},
    {"unless", false, 1, ANY_NUMBER, "(unless cond exp ...)", resolve_when_or_unless},
    {"break", false, 0, 0, "(break)", resolve_loop_exit},
    {"continue", false, 0, 0, "(continue)", resolve_loop_exit},
    {"return", false, 1, 1, "(return exp)", resolve_return},
    {"throw", false, 2, 2, "(throw lbl-name exp)", resolve_throw},
    {"try-catch", false, 3, 3, "(try-catch body lbl-name handler)", resolve_try_catch},
    {"long-label", false, 2, 2, "(long-label lbl-name body)", resolve_long_label},
    {"long-goto", false, 2, 2, "(long-goto lbl-name exp)", resolve_throw},
};

const struct primitive_row primitives[PRIMITIVE_END] = {
#define IN_LINE(name, spelling, arity, kind) [PRIMITIVE_##name] = {spelling, arity, KIND_##kind},
#define IN_C(name, spelling, arity) IN_LINE(name, spelling, arity, VALUE)
#include "syntax/primitives.def"
};

void install_keyword(struct runtime *runtime, const struct keyword *keyword) {
    struct symbol *symbol = symbol_named(&runtime->symbols, keyword->name);
    symbol->keyword = keyword;
    symbol->next_keyword = runtime->keywords;
    runtime->keywords = symbol;
}

void install_expressions(struct runtime *runtime) {
    for (size_t i = 0; i < sizeof expression_keywords / sizeof *expression_keywords; i++) {
        install_keyword(runtime, &expression_keywords[i]);
    }
    for (enum primitive primitive = NO_PRIMITIVE + 1; primitive < PRIMITIVE_END; primitive++) {
        struct symbol *name = symbol_named(&runtime->symbols, primitives[primitive].name);
        struct function *function = new_function(&runtime->lasting, primitives[primitive].arity);
        function->name = name;
        function->primitive = primitive;
        assign_global(runtime, declare_global(runtime, name), function_value(function));
    }
}
