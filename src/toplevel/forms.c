#include "syntax/resolve.h"
#include "toplevel/toplevel.h"

static void run_expression(struct session *session, struct form *form) {
    struct runtime *runtime = &session->runtime;
    value result = evaluate(session, form, form->source);
    struct symbol *it = symbol_named(&runtime->symbols, "it");
    assign_global(runtime, it->global != NULL ? it->global : declare_global(runtime, it), result);
    echo(session, result);
}

/* Definitions */

struct pending {
    struct session *session;
    struct form *form;
    value result;
};

static void compute(void *argument) {
    struct pending *pending = argument;
    struct session *session = pending->session;
    struct form *form = pending->form;
    if (starts_with(form->source, "val")) {
        pending->result = evaluate(session, form, &form->source->items[2]);
    } else {
        pending->result = function_value(resolve_definition(&session->runtime, form, form->source));
    }
}

/* A new name is bound first, so that a function can call itself. If the definition fails, the
 * name is unbound again, but its slot stays: a closure that escaped may refer to it. */
static value define(struct session *session, struct form *form, const char *shape) {
    struct runtime *runtime = &session->runtime;
    struct symbol *name = expect_name(runtime, form->source, &form->source->items[1], shape);
    struct global *old = name->global;
    struct pending pending = {session, form, VALUE_FALSE};
    session->unfinished = old == NULL ? declare_global(runtime, name) : NULL;
    bool succeeded = attempt(&runtime->failure, compute, &pending);
    session->unfinished = NULL;
    if (!succeeded) {
        name->global = old;
        if (runtime->failure.hint[0] == '\0' && starts_with(form->source, "define")) {
            hint_for_form(&runtime->failure, form->source);
        }
        raise_failure(&runtime->failure);
    }
    assign_global(runtime, name->global, pending.result);
    return pending.result;
}

static void echo_function(struct session *session, value function, const struct sexp *name) {
    function_of(function)->name = symbol_of(name->atom);
    echo(session, name->atom);
}

static void run_val(struct session *session, struct form *form) {
    value result = define(session, form, "(val x e)");
    if (strcmp(symbol_of(form->source->items[1].atom)->name, "&trace-stack") == 0) {
        print_warning("&trace-stack has no effect here\n"
                      "  hint: to see the calls of f, use --trace=f, or ,trace f at the prompt");
    }
    if (starts_with(&form->source->items[2], "lambda")) {
        echo_function(session, result, &form->source->items[1]);
    } else {
        echo(session, result);
    }
}

static void run_define(struct session *session, struct form *form) {
    value result = define(session, form, "(define f (x ...) e)");
    echo_function(session, result, &form->source->items[1]);
}

static const struct top_level_form top_level_forms[] = {
    {{"val", true, 2, 2, "(val x e)", NULL}, run_val},
    {{"define", true, 2, ANY_NUMBER, "(define fun (formals) body)", NULL}, run_define},
    {{"record", false, 2, 2, "(record name [field ...])", NULL}, run_record},
    {{"check-expect", true, 2, 2, "(check-expect exp-to-run exp-expected)", NULL}, add_test},
    {{"check-assert", true, 1, 1, "(check-assert exp)", NULL}, add_test},
    {{"check-error", true, 1, 1, "(check-error exp)", NULL}, add_test},
};

void install_top_level_keywords(struct runtime *runtime) {
    for (size_t i = 0; i < sizeof top_level_forms / sizeof *top_level_forms; i++) {
        install_keyword(runtime, &top_level_forms[i].keyword);
    }
}

void run_form(struct session *session, struct form *form) {
    const struct keyword *keyword = keyword_of(form->source);
    if (keyword == NULL || keyword->resolve != NULL) {
        run_expression(session, form);
        return;
    }
    expect_parts(&session->runtime, form->source);
    ((const struct top_level_form *)keyword)->run(session, form);
}
