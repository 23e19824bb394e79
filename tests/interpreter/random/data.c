#include "data.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DATA = 1 << 22, MOST_SYMBOLS = 4096, LONGEST_NAME = 64 };

int line_being_parsed;

struct datum *make(struct datum contents) {
    static struct datum pool[MOST_DATA];
    static size_t used;
    if (used == MOST_DATA) {
        abort();
    }
    pool[used] = contents;
    return &pool[used++];
}

struct datum *nil(void) {
    static struct datum empty = {.kind = NIL};
    return &empty;
}

struct datum *boolean(bool truth) {
    static struct datum both[] = {{.kind = BOOLEAN}, {.kind = BOOLEAN, .number = 1}};
    return &both[truth];
}

struct datum *symbol(const char *name) {
    static struct datum *known[MOST_SYMBOLS];
    int i = 0;
    while (known[i] != NULL && strcmp(known[i]->name, name) != 0) {
        i++;
    }
    if (known[i] == NULL) {
        known[i] = make((struct datum){SYMBOL, .name = strdup(name)});
    }
    return known[i];
}

struct datum *cons(struct datum *car, struct datum *cdr) {
    return make((struct datum){PAIR, .car = car, .cdr = cdr});
}

bool is_true(const struct datum *datum) {
    return datum != boolean(false);
}

bool is_named(const struct datum *datum, const char *name) {
    return datum->name != NULL && datum->name[0] == name[0] && strcmp(datum->name, name) == 0;
}

int length(const struct datum *list) {
    return list->kind == PAIR ? 1 + length(list->cdr) : 0;
}

struct datum *drop(struct datum *list, int count) {
    return count == 0 ? list : drop(list->cdr, count - 1);
}

struct datum *nth(struct datum *list, int index) {
    return drop(list, index)->car;
}

struct datum *last(struct datum *list) {
    return nth(list, length(list) - 1);
}

static struct datum *parse_list(const char **text) {
    struct datum *first = parse(text);
    if (first == NULL) {
        return nil();
    }
    struct datum *rest = parse_list(text);
    return make((struct datum){PAIR, .car = first, .cdr = rest, .line = line_being_parsed});
}

static struct datum *parse_atom(const char **text) {
    char name[LONGEST_NAME];
    int size = (int)strcspn(*text, "()[] \n");
    snprintf(name, sizeof name, "%.*s", size, *text);
    *text += size;
    char *end = NULL;
    long long number = strtoll(name, &end, 10);
    if (*end == '\0') {
        return make((struct datum){NUMBER, .number = number});
    }
    return name[0] == '#' ? boolean(name[1] == 't') : symbol(name);
}

struct datum *parse(const char **text) {
    *text += strspn(*text, " \n");
    switch (*(*text)++) {
    case ';':
        *text = strchr(*text, '\n');
        return parse(text);
    case '\0':
    case ')':
    case ']':
        return NULL;
    case '(':
    case '[':
        return parse_list(text);
    case '\'':
        return cons(symbol("quote"), cons(parse(text), nil()));
    default:
        --*text;
        return parse_atom(text);
    }
}

static void print_list(FILE *out, const struct datum *list, bool is_expression) {
    const char *before = "(";
    for (; list->kind == PAIR && !ferror(out); list = list->cdr) {
        fputs(before, out);
        print(out, list->car, is_expression);
        before = " ";
    }
    if (list->kind != NIL && !ferror(out)) {
        fputs(" . ", out);
        print(out, list, false);
    }
    fputs(")", out);
}

void print(FILE *out, const struct datum *datum, bool is_expression) {
    if (is_expression && datum->kind == PAIR && is_named(datum->car, "quote")) {
        fputs("'", out);
        print(out, datum->cdr->car, false);
    } else if (datum->kind == PAIR) {
        print_list(out, datum, is_expression);
    } else if (datum->kind == NUMBER) {
        fprintf(out, "%lld", datum->number);
    } else if (datum->kind == BOOLEAN) {
        fputs(is_true(datum) ? "#t" : "#f", out);
    } else if (datum->kind == NIL) {
        fputs("()", out);
    } else {
        fputs(datum->kind == SYMBOL ? datum->name : "<function>", out);
    }
}
