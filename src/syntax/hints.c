#include "syntax/syntax.h"

#include <ctype.h>

/* A session compares no more names than this, so that a file of many errors stays linear. */
enum { MOST_COMPARISONS = 2000000, LONGEST_COMPARED = 64 };

/* The signs are separated by spaces. */
struct advice {
    const char *signs, *hint;
};

/* Whole names from other languages. */
static const struct advice habits[] = {
    {"set!", "uScheme assigns with (set x e)"},
    {"else", "cond has no else; make the last question #t"},
    {"list", "uScheme has list1 to list8, one for each number of arguments"},
    {"eq? eqv? ==", "uScheme compares atoms with =, and structures with equal?"},
    {"display write", "uScheme prints with print and println"},
    {"modulo %", "uScheme calls it mod"},
    {"remainder", "uScheme has mod, whose result takes the sign of the divisor"},
    {"quotient", "uScheme has /, which rounds down"},
    {"set-car! set-cdr!", "pairs are immutable in uScheme"},
    {"load require", "uScheme loads a file with (use file)"},
    {"nil null empty", "the empty list is '()"},
    {"true false #true #false", "the booleans are #t and #f"},
    {"record", "a record can be defined only at top level"},
    {"#| |# // /* */ #", "a comment starts with ; and ends with its line"},
    {"#lang", "this line is for Racket; uScheme needs none"},
    {"exit quit", "a file runs to its end; at the prompt, ,quit or Ctrl-D leaves"},
    {",help ,gc ,heap ,time ,trace ,untrace ,debug ,stats ,test ,quit",
     "commands work only at a terminal"},
    {NULL, NULL},
};

/* Characters that come with text copied from slides and web pages. The single bytes are those of
 * Latin-1 and Windows-1252. */
static const struct advice lookalikes[] = {
    {"\u2018 \u2019 \x91 \x92", "holds a curly quote; type a plain ' instead"},
    {"\u201C \u201D \x93 \x94", "holds a curly quote, and uScheme has no strings; use a 'symbol"},
    {"\u00A0 \u202F \xA0", "holds a no-break space; type a plain space instead"},
    {"\u200B \uFEFF", "holds an invisible zero-width space; retype it"},
    {"\u2212 \u2013", "holds a typographic minus or dash; type a plain - instead"},
    {"\"", "holds a double quote, but uScheme has no strings; use a 'symbol"},
    {"`", "holds a backquote, but uScheme has no quasiquotation; quote with '"},
    {NULL, NULL},
};

static bool is_among(const char *text, size_t length, const char *signs) {
    while (*signs != '\0') {
        size_t sign_length = strcspn(signs, " ");
        if (sign_length == length && memcmp(signs, text, length) == 0) {
            return true;
        }
        signs += sign_length + (signs[sign_length] == ' ');
    }
    return false;
}

static const char *advice_for(const struct advice *table, const char *text, size_t length) {
    while (table->signs != NULL && !is_among(text, length, table->signs)) {
        table++;
    }
    return table->hint;
}

/* A byte that is no part of any UTF-8 counts as a character too. */
static size_t character_length(const char *text) {
    size_t length = 1;
    while ((unsigned char)text[0] >= 0xC0 && continues_utf8(text[length])) {
        length++;
    }
    return length;
}

static const char *lookalike_in(const struct symbol *name) {
    const char *hint = NULL;
    for (size_t i = 0; hint == NULL && i < name->length && i < LONGEST_COMPARED;) {
        size_t length = character_length(name->name + i);
        hint = advice_for(lookalikes, name->name + i, length);
        i += length;
    }
    return hint;
}

/* A lookalike reads as a part of its own, or joins two parts into one. */
static bool hint_for_lookalike(struct failure *failure, const struct sexp *part, int depth) {
    const char *hint = is_name(part) ? lookalike_in(symbol_of(part->atom)) : NULL;
    if (hint != NULL) {
        char place[sizeof "line 4294967295"];
        snprintf(place, sizeof place, "line %u", part->line);
        set_hint(failure, "%s %s", shows_places() ? place : "this form", hint);
        return true;
    }
    for (int i = 0; i < part->count && depth > 0 && !starts_with(part, "quote"); i++) {
        if (hint_for_lookalike(failure, &part->items[i], depth - 1)) {
            return true;
        }
    }
    return false;
}

static bool is_one_of(const struct sexp *part, const char *names) {
    return is_name(part) &&
           is_among(symbol_of(part->atom)->name, symbol_of(part->atom)->length, names);
}

/* As in (throw 'done 1), where only a plain name can stand. */
static bool has_quoted_name(const struct sexp *form) {
    if (starts_with(form, "try-catch")) {
        return form->count > 2 && starts_with(&form->items[2], "quote");
    }
    return form->count > 1 && starts_with(&form->items[1], "quote") &&
           is_one_of(&form->items[0], "throw long-label long-goto use val set record");
}

void hint_for_form(struct failure *failure, const struct sexp *form) {
    enum { DEPTH_OF_BINDINGS = 3 };
    if (hint_for_lookalike(failure, form, DEPTH_OF_BINDINGS)) {
        return;
    }
    bool has_list_first = form->count > 1 && is_list(&form->items[1]);
    if (starts_with(form, "define") && has_list_first) {
        set_hint(failure, "standard Scheme's (define (f x) ...) is (define f (x) ...) in uScheme");
    } else if (starts_with(form, "define") && form->count == 3) {
        set_hint(failure, "define takes formals and a body; bind any other value with (val x e)");
    } else if (starts_with(form, "let") && form->count > 3 && is_name(&form->items[1])) {
        set_hint(failure, "uScheme has no named let; use letrec");
    } else if (starts_with(form, "lambda") && form->count > 3) {
        set_hint(failure, "a lambda has one body; wrap several expressions in (begin ...)");
    } else if (starts_with(form, "if") && form->count == 3) {
        set_hint(failure, "if needs both branches; (when e e ...) has just one");
    } else if (has_quoted_name(form)) {
        set_hint(failure, "a label, a file or a name being bound takes no quote mark");
    }
}

void hint_for_call(struct failure *failure, const struct sexp *call, bool is_function) {
    const struct sexp *head = &call->items[0];
    if (!is_function && call->count > 2 && is_one_of(&call->items[1], "+ - * / < > = <= >= !=")) {
        set_hint(failure, "the operator comes first, as in (+ 1 2)");
    } else if (!is_function && !is_list(head) && !is_name(head)) {
        set_hint(failure, "brackets make a call; a list needs a quote mark, as in '(1 2 3)");
    } else if (!is_function && call->count == 1) {
        set_hint(failure, "brackets make a call; perhaps there is one pair too many");
    } else if (is_function && call->count == 2 && is_one_of(head, "-")) {
        set_hint(failure, "negate a number with (negated n)");
    } else if (is_function && call->count > 3 && is_one_of(head, "and or")) {
        set_hint(failure, "and and or are functions of two arguments; && and || take any number");
    }
}

/* Near spellings */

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

struct search {
    const struct symbol *name, *nearest;
    int most_edits; /* for a name to be nearer than any so far */
    size_t *comparisons;
};

/* Returns whether the search may go on. */
static bool consider(struct search *search, const struct symbol *other) {
    while (search->most_edits >= 0 && other->length <= LONGEST_COMPARED &&
           is_within(search->name->name, other->name, search->most_edits)) {
        search->nearest = other;
        search->most_edits--;
    }
    return ++*search->comparisons < MOST_COMPARISONS;
}

/* Gives the name itself if it was once declared, by a definition that failed. */
static const struct symbol *near_spelling(struct runtime *runtime, const struct symbol *name,
                                          const struct variable *scope) {
    /* Every short name is one edit from another. */
    struct search search = {name, NULL, (name->length >= 3) + (name->length >= 7),
                            &runtime->failure.names_compared};
    bool goes_on = name->length <= LONGEST_COMPARED;
    for (; goes_on && scope != NULL; scope = scope->previous) {
        goes_on = consider(&search, scope->name);
    }
    for (size_t i = runtime->globals.count; goes_on && i > 0; i--) {
        goes_on = consider(&search, runtime->globals.items[i - 1]->name);
    }
    for (const struct symbol *word = runtime->keywords; goes_on && word;
         word = word->next_keyword) {
        goes_on = consider(&search, word);
    }
    return search.nearest;
}

static bool is_fraction(const char *name) {
    return name[strspn(name, "+-0123456789./")] == '\0' && strpbrk(name, "0123456789") != NULL &&
           strpbrk(name, "./") != NULL;
}

static void hint_for_spelling(struct runtime *runtime, const struct symbol *name,
                              const struct variable *scope) {
    struct failure *failure = &runtime->failure;
    const struct symbol *near = near_spelling(runtime, name, scope);
    const char *quote_mark = strchr(name->name, '\'');
    if (near == name) {
        set_hint(failure, "the definition of %s failed; mend that error first", name->name);
    } else if (quote_mark != NULL && (near == NULL || strchr(near->name, '\'') == NULL)) {
        set_hint(failure,
                 "put a space before the quote mark, or run an older file with --dialect=classic");
    } else if (near != NULL) {
        set_hint(failure, "did you mean %s?", near->name);
    }
}

void hint_for_name(struct runtime *runtime, const struct symbol *name,
                   const struct variable *scope) {
    struct failure *failure = &runtime->failure;
    const char *habit = advice_for(habits, name->name, name->length);
    if (scope != NULL && scope->name == name) {
        set_hint(failure,
                 "%s is not yet bound here; let* lets a binding use earlier ones, and letrec lets "
                 "functions call themselves and each other",
                 brief_text(name->name).text);
    } else if (name->global != NULL) {
        set_hint(failure,
                 "%s was defined only after the function that uses it; "
                 "define it first, or declare it earlier with val",
                 brief_text(name->name).text);
    } else if (habit != NULL) {
        set_hint(failure, "%s", habit);
    } else if (lookalike_in(name) != NULL) {
        set_hint(failure, "this name %s", lookalike_in(name));
    } else if (name->keyword != NULL) {
        set_hint(failure, "%s is a form, not a value: %s", name->name, name->keyword->usage);
    } else if (is_fraction(name->name)) {
        set_hint(failure, "uScheme's only numbers are integers");
    } else {
        hint_for_spelling(runtime, name, scope);
    }
}

void hint_for_set(struct runtime *runtime, const struct symbol *name,
                  const struct variable *scope) {
    const struct symbol *near = near_spelling(runtime, name, scope);
    if (near == name || name->global != NULL || (scope != NULL && scope->name == name)) {
        hint_for_name(runtime, name, scope);
    } else if (near != NULL && near->keyword == NULL) {
        set_hint(&runtime->failure, "did you mean %s?", near->name);
    } else {
        set_hint(&runtime->failure, "set makes no variable; define it first with (val %s ...)",
                 brief_text(name->name).text);
    }
}
