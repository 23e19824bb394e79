/* (record r [f ...]) stands for definitions. They are written out as text, and run as predefined
 * code, so that an error inside one points at the user's call. */
#include "syntax/quote.h"
#include "toplevel/forms.h"
#include "toplevel/source.h"

#include <stdlib.h>
#include <string.h>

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

struct expansion {
    struct session *session;
    char *text;
    size_t length;
};

static void expand(struct expansion *expansion, const char *name, const struct sexp *fields) {
    FILE *out = open_memstream(&expansion->text, &expansion->length);
    if (out == NULL) {
        out_of_system_memory();
    }
    write_constructor(out, name, fields->count);
    write_predicate(out, name, fields->count);
    for (int i = 0; i < fields->count; i++) {
        write_accessor(out, name, symbol_of(fields->items[i].atom)->name, i);
    }
    if (ferror(out) || fclose(out) != 0) {
        out_of_system_memory();
    }
}

static void run_expansion(void *argument) {
    struct expansion *expansion = argument;
    run_predefined(expansion->session, expansion->text, expansion->length);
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
    bool succeeded = attempt(&runtime->failure, run_expansion, &expansion);
    free(expansion.text);
    if (!succeeded) {
        raise_failure(&runtime->failure);
    }
}
