/* S-expressions as text, and checks on their shape. */
#include "syntax/syntax.h"

bool starts_with(const struct sexp *sexp, const char *name) {
    return sexp->count > 0 && is_name(&sexp->items[0]) &&
           strcmp(symbol_of(sexp->items[0].atom)->name, name) == 0;
}

static void append(struct brief *brief, const struct sexp *sexp, bool is_expression) {
    if (!is_list(sexp)) {
        brief_append_atom(brief, sexp->atom);
        return;
    }
    if (is_expression && sexp->count == 2 && starts_with(sexp, "quote")) {
        const struct sexp *datum = &sexp->items[1];
        brief_append(brief, is_list(datum) || is_name(datum) ? "'" : "");
        append(brief, datum, false);
        return;
    }
    brief_append(brief, "(");
    for (int i = 0; i < sexp->count && !brief->is_cut; i++) {
        brief_append(brief, i > 0 ? " " : "");
        append(brief, &sexp->items[i], is_expression);
    }
    brief_append(brief, ")");
}

struct brief brief_sexp(const struct sexp *sexp) {
    struct brief brief = {0};
    append(&brief, sexp, false);
    return brief;
}

struct brief brief_expression(const struct sexp *sexp) {
    struct brief brief = {0};
    append(&brief, sexp, true);
    return brief;
}

const struct keyword *keyword_of(const struct sexp *form) {
    if (form->count < 1 || !is_name(&form->items[0])) {
        return NULL;
    }
    const struct symbol *head = symbol_of(form->items[0].atom);
    return head->local == NULL && head->global == NULL ? head->keyword : NULL;
}

void expect_items(struct runtime *runtime, const struct sexp *form, const struct sexp *list,
                  int least, int most) {
    if (list->count >= least && list->count <= most) {
        return;
    }
    const char *problem = "badly formed input";
    if (is_list(list)) {
        problem = list->count < least ? "too few components in" : "too many components in";
    }
    hint_for_form(&runtime->failure, form);
    syntax_error(runtime, list, "%s %s; expected %s", problem, brief_sexp(form).text,
                 symbol_of(form->items[0].atom)->keyword->usage);
}

void expect_parts(struct runtime *runtime, const struct sexp *form) {
    const struct keyword *keyword = keyword_of(form);
    int most = keyword->most == ANY_NUMBER ? ANY_NUMBER : keyword->most + 1;
    expect_items(runtime, form, form, keyword->least + 1, most);
}

struct symbol *expect_unreserved(struct runtime *runtime, const struct sexp *name) {
    struct symbol *symbol = symbol_of(name->atom);
    if (symbol->keyword != NULL && symbol->keyword->is_reserved) {
        syntax_error(runtime, name,
                     "%s is a reserved word and may not be used to name a variable or function",
                     symbol->name);
    }
    return symbol;
}

struct symbol *expect_name(struct runtime *runtime, const struct sexp *form,
                           const struct sexp *part, const char *expected) {
    if (!is_name(part)) {
        hint_for_form(&runtime->failure, form);
        syntax_error(runtime, part, "in %s, expected %s, but %s is not a name",
                     brief_sexp(form).text, expected, brief_sexp(part).text);
    }
    return expect_unreserved(runtime, part);
}
