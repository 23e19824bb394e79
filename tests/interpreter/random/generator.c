#include "generator.h"

#include "grammar.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VARIABLES = 1000, LOCAL_NAMES = 14, GLOBAL_NAMES = 24, NAME_SIZE = 16 };

struct variable {
    char name[NAME_SIZE];
    char type;
    bool is_assignable;
};

/* The globals come first. */
static struct variable scope[MOST_VARIABLES];
static int scope_size, predefined_count;
static struct variable defined, unused; /* by the last form; and not yet called */

/* Each program has its own habits, since an assignment anywhere can turn an optimisation off. */
static int assignable_odds, mistake_odds;
static bool changes_predefined;
static unsigned long long state, skipped_rules;
static FILE *out;

struct context {
    int depth;
    char result; /* 0 outside any function */
    bool is_in_loop;
};

/* One use of a template. */
struct instance {
    char t, u, v;
    int first_name;
    const char *self;
};

static int below(int n) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)n);
}

bool one_in(int n) {
    return below(n) == 0;
}

static char any_of(const char *types) {
    return types[below((int)strlen(types))];
}

static char any_type(void) {
    return any_of("iiiiiiibblllls0111223pqrmhwdacfgkz");
}

static bool is_function(char type) {
    return strchr("iblsda", type) == NULL;
}

static struct variable new_variable(const char *name, char type) {
    struct variable variable = {.type = type, .is_assignable = one_in(assignable_odds)};
    snprintf(variable.name, sizeof variable.name, "%s", name);
    return variable;
}

static bool is_hidden(int index) {
    for (int i = index + 1; i < scope_size; i++) {
        if (strcmp(scope[i].name, scope[index].name) == 0) {
            return true;
        }
    }
    return false;
}

/* Favours the innermost. NULL if there is none. */
static const struct variable *choose_variable(char type, bool to_assign) {
    const struct variable *chosen = NULL;
    for (int i = scope_size - 1; i >= 0 && (chosen == NULL || !one_in(3)); i--) {
        while (i >= 0 && (scope[i].type != type || (to_assign && !scope[i].is_assignable))) {
            i--;
        }
        chosen = i >= 0 && !is_hidden(i) ? &scope[i] : chosen;
    }
    return chosen;
}

static char actual_type(char letter, const struct instance *instance, struct context context) {
    const char *letters = "tuve";
    const char types[] = {instance->t, instance->u, instance->v, context.result};
    return strchr(letters, letter) != NULL ? types[strchr(letters, letter) - letters] : letter;
}

static bool fits(const struct rule *rule, const struct instance *instance, struct context context) {
    if (rule->types[0] != '\0' && strchr(rule->types, instance->t) == NULL) {
        return false;
    }
    const char *text = rule->template;
    const char *target = strchr(text, '@');
    bool leaves_loop = strstr(text, "(break)") != NULL || strstr(text, "(continue)") != NULL;
    return (!leaves_loop || context.is_in_loop || strstr(text, "(while") != NULL) &&
           (strstr(text, "(return") == NULL || context.result != 0) &&
           (!target || choose_variable(actual_type(target[1], instance, context), true) != NULL);
}

static const char *choose_template(const struct rule *rules, const struct instance *instance,
                                   struct context context) {
    const char *chosen = NULL;
    int total = 0;
    for (int i = 0; rules[i].weight > 0; i++) {
        bool is_skipped = rules == expressions && (skipped_rules >> i % 61 & 1) != 0;
        if (!is_skipped && fits(&rules[i], instance, context)) {
            total += rules[i].weight;
            chosen = below(total) < rules[i].weight ? rules[i].template : chosen;
        }
    }
    return chosen;
}

/* Expanding templates */

static const char *local_name(const struct instance *instance, char digit) {
    static const char *const names[LOCAL_NAMES] = {"a", "b", "c", "d", "e", "f",  "g",
                                                   "j", "k", "n", "x", "y", "g1", "max"};
    return digit == '9' ? instance->self : names[(instance->first_name + digit) % LOCAL_NAMES];
}

static bool generate_from(const struct rule *rules, char type, const char *self,
                          struct context context);

static void generate_leaf(char type, struct context context) {
    const struct variable *variable = choose_variable(type, false);
    if (variable != NULL && !one_in(3)) {
        fputs(variable->name, out);
    } else {
        generate_from(literals, type, NULL, context);
    }
}

static void generate_expression(char type, struct context context) {
    static const char *const mistakes[] = {"unknown", "(set unknown 1)", "(error 'stop)", "it"};
    if (one_in(4 * mistake_odds)) {
        fputs(mistakes[below(sizeof mistakes / sizeof *mistakes)], out);
        return;
    }
    type = one_in(mistake_odds) ? any_type() : type;
    context.depth -= 1 + one_in(3);
    bool is_leaf =
        context.depth < (type == 's' ? -1 : 0) || (is_function(type) ? !one_in(4) : one_in(6));
    if (is_leaf || !generate_from(expressions, type, NULL, context)) {
        generate_leaf(type, context);
    }
}

static void generate_lambda(char type, const char *name, struct context context) {
    type = is_function(type) ? type : '0';
    if (!generate_from(recursions, type, name, context)) {
        generate_from(literals, type, NULL, context);
    }
}

static const char *expand(const char *text, const struct instance *instance,
                          struct context context);

static const char *expand_body(const char *text, char type, const struct instance *instance,
                               struct context context) {
    context.is_in_loop = *text == 's';
    context.result = context.is_in_loop ? context.result : type;
    return expand(text + 1, instance, context);
}

/* Returns the last character of the mark. */
static const char *expand_mark(const char *mark, const struct instance *instance,
                               struct context context) {
    bool has_name = *mark == '^' || *mark == '~';
    char type = actual_type(mark[1 + has_name], instance, context);
    switch (*mark) {
    case '%':
        generate_expression(type, context);
        break;
    case '@':
        fputs(choose_variable(type, true)->name, out);
        break;
    case '$':
        fputs(local_name(instance, mark[1]), out);
        break;
    case '^':
        scope[scope_size++] = new_variable(local_name(instance, mark[1]), type);
        break;
    case '~':
        context.depth--;
        generate_lambda(type, local_name(instance, mark[1]), context);
        break;
    default:
        return expand_body(mark + 1, type, instance, context);
    }
    return mark + 1 + has_name;
}

/* Returns where it stopped: at a closing brace, or the end. */
static const char *expand(const char *text, const struct instance *instance,
                          struct context context) {
    int outer_size = scope_size;
    for (; *text != '\0' && *text != '}'; text++) {
        if (strchr("%@$^~{", *text) != NULL) {
            text = expand_mark(text, instance, context);
        } else {
            fputc(*text, out);
        }
    }
    scope_size = outer_size;
    return text;
}

static bool hides_self(const struct instance *instance) {
    for (char digit = '0'; instance->self != NULL && digit < '5'; digit++) {
        if (strcmp(local_name(instance, digit), instance->self) == 0) {
            return true;
        }
    }
    return false;
}

static bool generate_from(const struct rule *rules, char type, const char *self,
                          struct context context) {
    struct instance instance = {.t = type, .self = self};
    instance.u = any_type();
    instance.v = any_type();
    do {
        instance.first_name = below(LOCAL_NAMES);
    } while (hides_self(&instance));
    const char *template = choose_template(rules, &instance, context);
    if (template != NULL) {
        expand(template, &instance, context);
    }
    return template != NULL;
}

/* Top-level forms */

/* A name that is defined again keeps its type, so that earlier code still runs. */
static struct variable choose_global(void) {
    if (changes_predefined && one_in(8)) {
        return scope[below(predefined_count)];
    }
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "g%d", below(GLOBAL_NAMES));
    for (int i = 0; i < scope_size; i++) {
        if (strcmp(scope[i].name, name) == 0) {
            return scope[i];
        }
    }
    return new_variable(name, any_of("iilbda01111222333ppqqrrmhwwcffggkkz"));
}

/* A define is its lambda, with other opening words. */
static void generate_define(struct context context) {
    char *lambda = NULL;
    size_t size = 0;
    FILE *text = out;
    out = open_memstream(&lambda, &size);
    if (one_in(2)) {
        generate_lambda(defined.type, defined.name, context);
    } else {
        generate_from(literals, defined.type, NULL, context);
    }
    fclose(out);
    fprintf(text, "(define %s%s", defined.name, lambda + strlen("(lambda"));
    free(lambda);
}

static void generate_definition(struct context context) {
    defined = choose_global();
    if (is_function(defined.type) && !one_in(4)) {
        generate_define(context);
    } else {
        fprintf(out, "(val %s ", defined.name);
        generate_expression(defined.type, context);
        fputs(")", out);
    }
}

void generate_form(FILE *text) {
    struct context context = {.depth = 1 + below(7)};
    out = text;
    defined.type = 0;
    if (unused.type != 0) {
        generate_from(uses, unused.type, unused.name, (struct context){.depth = below(3)});
        unused.type = one_in(2) ? 0 : unused.type;
    } else if (one_in(2)) {
        generate_definition(context);
    } else if (changes_predefined && one_in(6)) {
        static const char *const swaps[] = {"(val < >)",
                                            "(set car cadr)",
                                            "(val null? atom?)",
                                            "(set = equal?)",
                                            "(val and or)",
                                            "(val equal? =)",
                                            "(set point? pair?)",
                                            "(define o (f g) (lambda (x) (g (f x))))",
                                            "(define curry (f) (lambda (x) (lambda (y) (f y x))))"};
        fputs(swaps[below(sizeof swaps / sizeof *swaps)], out);
    } else {
        generate_expression(any_of("iiibls"), context);
    }
}

void keep_form(void) {
    if (defined.type != 0) {
        unused = defined;
        scope[scope_size++] = defined;
    }
}

void start_generating(unsigned seed) {
    state = seed * 0x9E3779B97F4A7C15ULL;
    assignable_odds = 1 + below(6);
    mistake_odds = one_in(3) ? 40 : 400;
    changes_predefined = one_in(3);
    for (int i = 0; i < 61; i++) {
        skipped_rules = skipped_rules << 1 | one_in(4);
    }
    for (const struct rule *rule = predefined; rule->weight > 0; rule++) {
        scope[scope_size] = new_variable(rule->template, rule->types[0]);
        scope[scope_size++].is_assignable &= changes_predefined;
    }
    predefined_count = scope_size;
}
