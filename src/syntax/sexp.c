#include "syntax/sexp.h"

#include <string.h>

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
