/* The definitions are written out as text, and read as predefined code, so that an error inside
 * one points at the user's call. */
#include "toplevel/toplevel.h"

/* The accessors' text grows as the square of this. */
enum { MOST_FIELDS = 1000 };

static void check_fields(struct runtime *runtime, const struct sexp *form) {
    const struct sexp *fields = &form->items[2];
    expect_items(runtime, form, fields, 0, ANY_NUMBER);
    if (fields->count > MOST_FIELDS) {
        syntax_error(runtime, fields, "too many fields in a record; the limit is %d", MOST_FIELDS);
    }
    for (int i = 0; i < fields->count; i++) {
        const struct sexp *field = &fields->items[i];
        if (!is_name(field)) { /* a field may be a reserved word */
            expect_name(runtime, form, field, "a field's name");
        }
        for (int earlier = 0; earlier < i; earlier++) {
            if (fields->items[earlier].atom == field->atom) {
                syntax_error(runtime, field, "field %s appears twice in record",
                             brief_sexp(field).text);
            }
        }
    }
}

static void repeat(FILE *out, const char *text, int times) {
    for (int i = 0; i < times; i++) {
        fputs(text, out);
    }
}

static void write_constructor(FILE *out, const char *name, int count) {
    fprintf(out, "(define make-%s (", name);
    for (int i = 1; i <= count; i++) {
        fprintf(out, " x%d", i);
    }
    fprintf(out, ") (cons 'make-%s ", name);
    for (int i = 1; i <= count; i++) {
        fprintf(out, "(cons x%d ", i);
    }
    fputs("'()", out);
    repeat(out, ")", count + 2);
}

/* It uses no predicate but pair?, so any other may be a record's. */
static void write_predicate(FILE *out, const char *name, int count) {
    fprintf(out, "(define %s? (r) (if (pair? r) (if (= (car r) 'make-%s) ", name, name);
    repeat(out, "(let ([r (cdr r)]) (if (pair? r) ", count);
    fputs("(= (cdr r) '())", out);
    repeat(out, " #f))", count);
    fputs(" #f) #f))", out);
}

static void write_accessor(FILE *out, const char *name, const char *field, int index) {
    fprintf(out, "(define %s-%s (r) (if (%s? r) (car ", name, field, name);
    repeat(out, "(cdr ", index + 1);
    fputs("r", out);
    repeat(out, ")", index + 2);
    fprintf(out, " (error '(value-passed-to %s-%s is-not-a %s))))", name, field, name);
}

/* The order of the definitions. */
enum { CONSTRUCTOR, PREDICATE, FIRST_ACCESSOR };

struct expansion {
    struct session *session;
    char *text;
    size_t length;
    struct reader reader;
    struct form form; /* a list of the definitions */
};

static void expand(struct expansion *expansion, const char *name, const struct sexp *fields) {
    FILE *out = checked(open_memstream(&expansion->text, &expansion->length));
    fputc('(', out);
    write_constructor(out, name, fields->count);
    write_predicate(out, name, fields->count);
    for (int i = 0; i < fields->count; i++) {
        write_accessor(out, name, symbol_of(fields->items[i].atom)->name, i);
    }
    fputc(')', out);
    require_memory(!ferror(out) && fclose(out) == 0);
}

static struct symbol *name_defined_by(const struct sexp *definition) {
    return symbol_of(definition->items[1].atom);
}

/* For the definition that has just been resolved. An accessor quotes one list, its complaint. */
static const struct intrinsic *intrinsic_for(struct expansion *expansion, int index) {
    const struct runtime *runtime = &expansion->session->runtime;
    const struct sexp *definitions = expansion->form.source;
    struct intrinsic *intrinsic = arena_allocate(&expansion->form.arena, sizeof *intrinsic);
    intrinsic->kind = index == PREDICATE ? INTRINSIC_PREDICATE : INTRINSIC_ACCESSOR;
    intrinsic->tag = make_symbol(name_defined_by(&definitions->items[CONSTRUCTOR]));
    intrinsic->field_count = definitions->count - FIRST_ACCESSOR;
    if (index >= FIRST_ACCESSOR) {
        intrinsic->callee = function_of(runtime->temporaries.items[PREDICATE]);
        intrinsic->field = index - FIRST_ACCESSOR;
        intrinsic->complaint = &runtime->function_constants->contents;
    }
    return intrinsic;
}

/* The functions wait among the temporaries, until nothing more can fail. */
static void define_all(void *argument) {
    struct expansion *expansion = argument;
    struct runtime *runtime = &expansion->session->runtime;
    read_form(&expansion->reader, &expansion->form);
    const struct sexp *definitions = expansion->form.source;
    for (int i = 0; i < definitions->count; i++) {
        expect_unreserved(runtime, &definitions->items[i].items[1]);
    }
    for (int i = 0; i < definitions->count; i++) {
        struct symbol *name = name_defined_by(&definitions->items[i]);
        declare_global(runtime, name);
        struct function *function =
            resolve_definition(runtime, &expansion->form, &definitions->items[i]);
        function->name = name;
        function->intrinsic = i == CONSTRUCTOR ? NULL : intrinsic_for(expansion, i);
        push_temporary(runtime, function_value(function));
    }
    assert(runtime->temporaries.count == (size_t)definitions->count);
    for (int i = 0; i < definitions->count; i++) {
        struct global *global = name_defined_by(&definitions->items[i])->global;
        assign_global(runtime, global, runtime->temporaries.items[i]);
    }
    for (int i = 0; i < definitions->count; i++) {
        echo(expansion->session, make_symbol(name_defined_by(&definitions->items[i])));
    }
}

void run_record(struct session *session, struct form *form) {
    struct runtime *runtime = &session->runtime;
    const struct sexp *source = form->source;
    const char *name =
        expect_name(runtime, source, &source->items[1], "(record name [field ...])")->name;
    if (strcmp(name, "pair") == 0) {
        syntax_error(runtime, source, "a record may not be named pair: it would redefine pair?");
    }
    check_datum(runtime, &source->items[1]);
    check_fields(runtime, source);

    struct expansion expansion = {.session = session};
    expand(&expansion, name, &source->items[2]);
    struct input input = {.next = expansion.text, .end = expansion.text + expansion.length};
    expansion.reader = (struct reader){.runtime = runtime, .input = &input};
    bool succeeded = attempt(&runtime->failure, define_all, &expansion);
    stop_reading(&expansion.reader);
    finish_form(&session->machine, &expansion.form);
    free(expansion.text);
    if (!succeeded) {
        raise_failure(&runtime->failure);
    }
}
