#include "syntax/quote.h"

#include "syntax/shape.h"

#include <string.h>

void check_datum(struct runtime *runtime, const struct sexp *datum) {
    if (is_name(datum) && strcmp(symbol_of(datum->atom)->name, ".") == 0) {
        set_hint(&runtime->failure, "make a pair that is no list with cons");
        syntax_error(runtime, datum, "this interpreter cannot handle . in quoted S-expressions");
    }
    for (int i = 0; i < datum->count; i++) {
        check_datum(runtime, &datum->items[i]);
    }
}

value build_datum(struct runtime *runtime, const struct sexp *datum) {
    if (!is_list(datum)) {
        return datum->atom;
    }
    value list = VALUE_NIL;
    for (int i = datum->count - 1; i >= 0; i--) {
        push_temporary(runtime, list);
        push_temporary(runtime, build_datum(runtime, &datum->items[i]));
        gc_cell *pair = gc_allocate(runtime->heap, 1);
        if (pair == NULL) {
            runtime->failure.place = place_of(datum);
            fail(&runtime->failure, FAILURE_RUN_TIME, "%s", gc_failure(runtime->heap));
        }
        pair->word[0] = pop_temporary(runtime);
        pair->word[1] = pop_temporary(runtime);
        list = gc_pair_reference(pair);
    }
    return list;
}

void abridge_datum(struct arena *arena, struct sexp *datum) {
    struct brief brief = brief_sexp(datum);
    size_t length = strlen(brief.text);
    datum->count = ATOM;
    datum->atom = make_symbol(new_symbol(arena, brief.text, length));
}
