#include "toplevel/toplevel.h"

static void run_expression(struct session *session, struct form *form) {
    struct runtime *runtime = &session->runtime;
    value result = evaluate(session, form, form->source);
    struct symbol *it = symbol_named(&runtime->symbols, "it");
    assign_global(runtime, declare_global(runtime, it), result);
    echo(session, result);
}

/* A new name is bound first, so that a function can call itself. */
static struct global *declare(struct runtime *runtime, const struct form *form, const char *shape) {
    return declare_global(runtime,
                          expect_name(runtime, form->source, &form->source->items[1], shape));
}

static void define_function(struct session *session, struct global *global, value function) {
    assign_global(&session->runtime, global, function);
    function_of(function)->name = global->name;
    echo(session, make_symbol(global->name));
}

static void run_val(struct session *session, struct form *form) {
    struct global *global = declare(&session->runtime, form, "(val x e)");
    value result = evaluate(session, form, &form->source->items[2]);
    if (strcmp(global->name->name, "&trace-stack") == 0) {
        print_warning("&trace-stack has no effect here\n"
                      "  hint: to see the calls of f, use --trace=f, or ,trace f at the prompt");
    }
    if (starts_with(&form->source->items[2], "lambda")) {
        define_function(session, global, result);
    } else {
        assign_global(&session->runtime, global, result);
        echo(session, result);
    }
}

static void run_define(struct session *session, struct form *form) {
    struct global *global = declare(&session->runtime, form, "(define f (x ...) e)");
    struct function *function = resolve_definition(&session->runtime, form, form->source);
    define_function(session, global, function_value(function));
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
