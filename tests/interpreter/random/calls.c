#include "calls.h"

/* The interpreter may cut a longer list, so only its length is compared. */
enum { LONGEST_WHOLE_LIST = 7 };

static bool ends_in_its_value(const struct datum *keyword) {
    static const char *const keywords[] = {"begin", "when",   "unless", "let",
                                           "let*",  "letrec", "&&",     "||"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        if (is_named(keyword, keywords[i])) {
            return true;
        }
    }
    return false;
}

void mark_tail(struct datum *e) {
    if (e->kind != PAIR || e->is_tail) {
        return;
    }
    e->is_tail = true;
    if (is_named(e->car, "if")) {
        mark_tail(nth(e, 2));
        mark_tail(nth(e, 3));
    } else if (is_named(e->car, "cond")) {
        for (struct datum *clauses = e->cdr; clauses->kind == PAIR; clauses = clauses->cdr) {
            mark_tail(last(clauses->car));
        }
    } else if (ends_in_its_value(e->car)) {
        mark_tail(last(e));
    }
}

/* The list starts at the innermost function that is the program's own, and ends at the top level.
 */
void print_calls(FILE *out, const struct call *innermost) {
    int lines[LONGEST_WHOLE_LIST];
    int count = 0;
    if (innermost != NULL && innermost->line != 0) {
        lines[count++] = innermost->line;
    }
    for (const struct call *call = innermost; call != NULL; call = call->outer) {
        if (!call->expression->is_tail && (count > 0 || call->expression->line != 0)) {
            lines[count++ % LONGEST_WHOLE_LIST] = call->expression->line;
        }
    }
    if (count > 1) {
        fprintf(out, "%d calls", count);
        for (int i = 0; count <= LONGEST_WHOLE_LIST && i < count; i++) {
            fprintf(out, " %d", lines[i]);
        }
        fputc('\n', out);
    }
}
