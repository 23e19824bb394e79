#include "syntax/hints.h"

#include "syntax/shape.h"

#include <ctype.h>
#include <string.h>

/* Bounds on the search for a near spelling, so that a file of many errors stays linear. */
enum { MOST_CANDIDATES = 500, LONGEST_COMPARED = 64 };

struct advice {
    const char *sign, *hint;
};

static const struct advice habits[] = {
    {"set!", "uScheme assigns with (set x e)"},
    {"else", "cond has no else; make the last question #t"},
    {"list", "uScheme has list1 to list8, one for each number of arguments"},
    {"eq?", "uScheme compares atoms with =, and structures with equal?"},
    {"eqv?", "uScheme compares atoms with =, and structures with equal?"},
    {"display", "uScheme prints with print and println"},
    {"modulo", "uScheme calls it mod"},
    {"remainder", "uScheme has mod, whose result takes the sign of the divisor"},
    {"quotient", "uScheme has /, which rounds down"},
    {"set-car!", "pairs are immutable in uScheme"},
    {"set-cdr!", "pairs are immutable in uScheme"},
    {"load", "uScheme loads a file with (use file)"},
    {"nil", "the empty list is '()"},
    {"null", "the empty list is '()"},
    {"true", "the booleans are #t and #f"},
    {"false", "the booleans are #t and #f"},
    {"#true", "the booleans are #t and #f"},
    {"#false", "the booleans are #t and #f"},
    {"record", "a record can be defined only at top level"},
    {NULL, NULL},
};

static const struct advice characters[] = {
    {"\u2018", "this name holds a curly quote; type a plain ' instead"},
    {"\u2019", "this name holds a curly quote; type a plain ' instead"},
    {"\u201C", "this name holds a curly quote, and uScheme has no strings; use a 'symbol"},
    {"\u201D", "this name holds a curly quote, and uScheme has no strings; use a 'symbol"},
    {"\u00A0", "this name holds a no-break space; type a plain space instead"},
    {"\u202F", "this name holds a no-break space; type a plain space instead"},
    {"\u200B", "this name holds an invisible zero-width space; retype it"},
    {"\u2212", "this name holds a typographic minus; type a plain - instead"},
    {"\u2013", "this name holds a dash; type a plain - instead"},
    {"\"", "uScheme has no strings; use a 'symbol"},
    {"`", "uScheme has no quasiquotation; quote with '"},
    {"'", "put a space before the quote mark, or run an older file with --dialect=classic"},
    {NULL, NULL},
};

void hint_for_form(struct failure *failure, const struct sexp *form) {
    bool has_list_first = form->count > 1 && is_list(&form->items[1]);
    if (starts_with(form, "define") && has_list_first) {
        set_hint(failure, "standard Scheme's (define (f x) ...) is (define f (x) ...) in uScheme");
    } else if (starts_with(form, "define") && form->count == 3) {
        set_hint(failure, "define makes functions; bind any other value with (val x e)");
    } else if (starts_with(form, "let") && form->count > 3 && is_name(&form->items[1])) {
        set_hint(failure, "uScheme has no named let; use letrec");
    } else if (starts_with(form, "lambda") && form->count > 3) {
        set_hint(failure, "a lambda has one body; wrap several expressions in (begin ...)");
    } else if (starts_with(form, "if") && form->count == 3) {
        set_hint(failure, "if needs both branches; (when e e ...) has just one");
    }
}

static const char *advice_for(const char *name) {
    for (const struct advice *habit = habits; habit->sign != NULL; habit++) {
        if (strcmp(name, habit->sign) == 0) {
            return habit->hint;
        }
    }
    for (const struct advice *character = characters; character->sign != NULL; character++) {
        if (strstr(name, character->sign) != NULL) {
            return character->hint;
        }
    }
    return NULL;
}

/* Whether at most `edits` insertions, deletions, replacements and swaps turn `a` into `b`. */
static bool is_within(const char *a, const char *b, int edits) {
    while (*a != '\0' && tolower((unsigned char)*a) == tolower((unsigned char)*b)) {
        a++;
        b++;
    }
    if (*a == '\0' || *b == '\0') {
        return strlen(a) + strlen(b) <= (size_t)edits;
    }
    if (edits == 0) {
        return false;
    }
    bool is_swap = a[0] == b[1] && a[1] == b[0];
    return is_within(a + 1, b, edits - 1) || is_within(a, b + 1, edits - 1) ||
           is_within(a + 1, b + 1, edits - 1) || (is_swap && is_within(a + 2, b + 2, edits - 1));
}

static bool is_near(const struct symbol *name, const struct symbol *other, int edits) {
    return other->length <= LONGEST_COMPARED && is_within(name->name, other->name, edits);
}

/* Tries the variables in scope, the newest globals, and the oldest, which are predefined. */
static const struct symbol *find_near(const struct runtime *runtime, const struct symbol *name,
                                      const struct variable *scope, int edits) {
    for (int i = 0; scope != NULL && i < MOST_CANDIDATES; i++, scope = scope->previous) {
        if (is_near(name, scope->name, edits)) {
            return scope->name;
        }
    }
    for (size_t age = 0; age < runtime->global_count; age++) {
        if (age == MOST_CANDIDATES && runtime->global_count - age > MOST_CANDIDATES) {
            age = runtime->global_count - MOST_CANDIDATES;
        }
        const struct symbol *other = runtime->globals[runtime->global_count - 1 - age]->name;
        if (other->global != NULL && is_near(name, other, edits)) {
            return other;
        }
    }
    return NULL;
}

static const struct symbol *near_keyword(const struct runtime *runtime, const struct symbol *name,
                                         int edits) {
    for (const struct symbol *word = runtime->keywords; word != NULL; word = word->next_keyword) {
        if (is_near(name, word, edits)) {
            return word;
        }
    }
    return NULL;
}

static const struct symbol *near_spelling(const struct runtime *runtime, const struct symbol *name,
                                          const struct variable *scope) {
    /* Every short name is one edit from another. */
    int most_edits = (name->length >= 3) + (name->length >= 7);
    const struct symbol *near = NULL;
    for (int edits = 0; near == NULL && edits <= most_edits; edits++) {
        near = find_near(runtime, name, scope, edits);
        near = near != NULL ? near : near_keyword(runtime, name, edits);
    }
    return near;
}

void hint_for_name(struct runtime *runtime, const struct symbol *name,
                   const struct variable *scope) {
    struct failure *failure = &runtime->failure;
    const char *advice = advice_for(name->name);
    if (name->global != NULL) {
        set_hint(failure,
                 "%s was defined only after the function that uses it; "
                 "define it first, or declare it earlier with val",
                 brief_text(name->name).text);
    } else if (advice != NULL) {
        set_hint(failure, "%s", advice);
    } else if (name->keyword != NULL) {
        set_hint(failure, "%s is a form, not a value: %s", name->name, name->keyword->usage);
    } else {
        const struct symbol *near = near_spelling(runtime, name, scope);
        if (near != NULL) {
            set_hint(failure, "did you mean %s?", near->name);
        }
    }
}
