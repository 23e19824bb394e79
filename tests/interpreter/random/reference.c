#include "reference.h"

#include "calls.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

enum { MOST_STEPS = 10000, DEEPEST = 1000 };

typedef struct datum *value;

/* An environment is a list of (name . value) pairs. A closure keeps the one that it was made in,
 * and so sees only the globals that existed then. */
static value globals, globals_before;
static value trail; /* (binding . old value) for each assignment by this form, newest first */
static FILE *out;
static int steps, depth;
static const struct call *calls;

/* Exits. Errors, break, continue and return all leave as a throw does, by labels of their own. */

static struct exit {
    const char *label;
    jmp_buf jump;
    struct exit *outer;
} * exits;

static value carried;

/* Returns only if nothing awaits the label. */
static void leave(const char *label, value result) {
    for (struct exit *exit = exits; exit != NULL; exit = exit->outer) {
        if (strcmp(exit->label, label) == 0) {
            exits = exit;
            carried = result;
            longjmp(exit->jump, 1);
        }
    }
}

/* NULL if the action left by this label; the value that it left with is then in `carried`. */
static value await(const char *label, value (*action)(value, value), value e, value env) {
    struct exit exit = {.label = label, .outer = exits};
    int outer_depth = depth;
    const struct call *outer_calls = calls;
    exits = &exit;
    volatile value result = NULL;
    if (setjmp(exit.jump) == 0) {
        result = action(e, env);
    }
    exits = exit.outer;
    depth = outer_depth;
    calls = outer_calls;
    return result;
}

/* In the format, E stands for an expression and V for a value. */
static _Noreturn void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("Run-time error: ", out);
    for (; *format != '\0'; format++) {
        if (*format == 'E' || *format == 'V') {
            print(out, va_arg(arguments, value), *format == 'E');
        } else {
            fputc(*format, out);
        }
    }
    fputc('\n', out);
    va_end(arguments);
    print_calls(out, calls);
    leave("error", NULL);
    __builtin_trap();
}

/* Environments */

static value bind(value name, value contents, value env) {
    return cons(cons(name, contents), env);
}

static value find(value name, value env) {
    while (env->kind == PAIR && env->car->car != name) {
        env = env->cdr;
    }
    return env->car;
}

static value assign(value binding, value contents) {
    trail = cons(cons(binding, binding->cdr), trail);
    binding->cdr = contents;
    return contents;
}

/* Primitives */

static value number(long long n) {
    if (n < INT32_MIN || n > INT32_MAX) {
        fail("Arithmetic overflow");
    }
    return make((struct datum){NUMBER, .number = n});
}

static value divide(long long m, long long n) {
    if (n == 0) {
        fail("division by zero");
    }
    return number(m / n - (m % n != 0 && (m < 0) != (n < 0)));
}

static value apply_binary(value call, char operation, value a, value b) {
    if (operation == 'c') {
        return cons(a, b);
    }
    if (operation == '=') {
        bool are_numbers = a->kind == NUMBER && b->kind == NUMBER;
        return boolean(are_numbers ? a->number == b->number : a == b && a->kind < PAIR);
    }
    if (a->kind != NUMBER || b->kind != NUMBER) {
        fail("in E, expected an integer, but got V", call, a->kind != NUMBER ? a : b);
    }
    switch (operation) {
    case '+':
        return number(a->number + b->number);
    case '-':
        return number(a->number - b->number);
    case '*':
        return number(a->number * b->number);
    case '/':
        return divide(a->number, b->number);
    default:
        return boolean(operation == '<' ? a->number < b->number : a->number > b->number);
    }
}

static value select_part(value call, value selector, value pair) {
    if (pair->kind == NIL) {
        fail("in E, V applied to empty list", call, selector);
    }
    if (pair->kind != PAIR) {
        fail("V applied to non-pair V in E", selector, pair, call);
    }
    return is_named(selector, "car") ? pair->car : pair->cdr;
}

static value apply_unary(value call, value f, value a) {
    static const char *const predicates[] = {"null?", "boolean?",  "number?",  "symbol?",
                                             "pair?", "function?", "function?"};
    if (strchr(f->name, '?') != NULL) {
        return boolean(is_named(f, predicates[a->kind]));
    }
    if (is_named(f, "car") || is_named(f, "cdr")) {
        return select_part(call, symbol(f->name), a);
    }
    if (is_named(f, "error")) {
        fail("V", a);
    }
    print(out, a, false);
    fputs(is_named(f, "println") ? "\n" : "", out);
    return a;
}

void define_primitives(void) {
    const char *text = "((car cdr null? boolean? number? symbol? pair? function? print println "
                       "error) (+ - * / < > = cons))";
    value groups = parse(&text);
    globals = nil();
    for (int arity = 1; arity <= 2; arity++) {
        for (value names = nth(groups, arity - 1); names->kind == PAIR; names = names->cdr) {
            value primitive = make((struct datum){PRIMITIVE, arity, .name = names->car->name});
            globals = bind(names->car, primitive, globals);
        }
    }
}

/* Expressions */

static value eval(value e, value env);

static value eval_body(value body, value env) {
    value result = boolean(false);
    for (; body->kind == PAIR; body = body->cdr) {
        result = eval(body->car, env);
    }
    return result;
}

static value eval_each(value list, value env) {
    if (list->kind == NIL) {
        return list;
    }
    value first = eval(list->car, env);
    return cons(first, eval_each(list->cdr, env));
}

/* `head` is the expression that gave `f`. */
static value apply(value call, value head, value f, value arguments) {
    if (f->kind < PRIMITIVE) {
        fail("E evaluates to non-function V in E", head, f, call);
    }
    long long arity = f->kind == PRIMITIVE ? f->number : length(f->car->car);
    if (arity != length(arguments)) {
        fail(arity == 1 ? "in E, expected V argument but found V"
                        : "in E, expected V arguments but found V",
             call, number(arity), number(length(arguments)));
    }
    if (f->kind == PRIMITIVE) {
        return arity == 1 ? apply_unary(call, f, arguments->car)
                          : apply_binary(call, f->name[0], arguments->car, nth(arguments, 1));
    }
    value env = f->cdr;
    for (value formals = f->car->car; formals->kind == PAIR; formals = formals->cdr) {
        env = bind(formals->car, arguments->car, env);
        arguments = arguments->cdr;
    }
    struct call entered = {.expression = call, .line = f->car->line, .outer = calls};
    calls = &entered;
    mark_tail(last(f->car));
    value result = await("return", eval_body, f->car->cdr, env);
    calls = entered.outer;
    return result != NULL ? result : carried;
}

static value eval_quote(value e, value env) {
    (void)env;
    return nth(e, 1);
}

static value eval_lambda(value e, value env) {
    return make((struct datum){CLOSURE, .car = e->cdr, .cdr = env});
}

static value eval_set(value e, value env) {
    value binding = find(nth(e, 1), env);
    if (binding == NULL) {
        fail("set unbound variable V in E", nth(e, 1), e);
    }
    return assign(binding, eval(nth(e, 2), env));
}

static value eval_begin(value e, value env) {
    return eval_body(e->cdr, env);
}

static value eval_if(value e, value env) {
    return eval(nth(e, is_true(eval(nth(e, 1), env)) ? 2 : 3), env);
}

static value eval_when(value e, value env) {
    bool runs = is_true(eval(nth(e, 1), env)) == is_named(e->car, "when");
    return runs ? eval_body(drop(e, 2), env) : boolean(false);
}

static value eval_cond(value e, value env) {
    for (value clauses = e->cdr; clauses->kind == PAIR; clauses = clauses->cdr) {
        if (is_true(eval(nth(clauses->car, 0), env))) {
            return eval(nth(clauses->car, 1), env);
        }
    }
    fail("cond:-all-question-results-were-false");
}

static value eval_short_circuit(value e, value env) {
    bool goes_on = is_named(e->car, "&&");
    value result = boolean(goes_on);
    for (e = e->cdr; e->kind == PAIR && is_true(result) == goes_on; e = e->cdr) {
        result = eval(e->car, env);
    }
    return result;
}

static value eval_let(value e, value env) {
    value inner = env;
    for (value bindings = nth(e, 1); bindings->kind == PAIR; bindings = bindings->cdr) {
        value initial = eval(nth(bindings->car, 1), is_named(e->car, "let*") ? inner : env);
        inner = bind(bindings->car->car, initial, inner);
    }
    return eval_body(drop(e, 2), inner);
}

static value eval_letrec(value e, value env) {
    for (value bindings = nth(e, 1); bindings->kind == PAIR; bindings = bindings->cdr) {
        env = bind(bindings->car->car, nil(), env);
    }
    for (value bindings = nth(e, 1); bindings->kind == PAIR; bindings = bindings->cdr) {
        find(bindings->car->car, env)->cdr = eval(nth(bindings->car, 1), env);
    }
    return eval_body(drop(e, 2), env);
}

static value eval_turn(value body, value env) {
    await("continue", eval_body, body, env);
    return nil();
}

static value eval_while(value e, value env) {
    bool goes_on = true;
    while (goes_on) {
        goes_on = is_true(eval(nth(e, 1), env)) && await("break", eval_turn, drop(e, 2), env);
    }
    return boolean(false);
}

static value eval_exit(value e, value env) {
    leave(e->car->name, eval_body(e->cdr, env));
    __builtin_trap();
}

/* A catch must wait for what is returned from inside its body. */
static value eval_return(value e, value env) {
    const struct exit *exit = exits;
    while (strcmp(exit->label, "break") == 0 || strcmp(exit->label, "continue") == 0) {
        exit = exit->outer;
    }
    if (strcmp(exit->label, "return") == 0) {
        mark_tail(nth(e, 1));
    }
    return eval_exit(e, env);
}

static value eval_throw(value e, value env) {
    leave(nth(e, 1)->name, eval(nth(e, 2), env));
    fail("long-goto V with no active long-label for V", nth(e, 1), nth(e, 1));
}

static value eval_long_label(value e, value env) {
    value result = await(nth(e, 1)->name, eval, nth(e, 2), env);
    return result != NULL ? result : carried;
}

static value eval_try_catch(value e, value env) {
    value handler = eval(nth(e, 3), env);
    value result = await(nth(e, 2)->name, eval, nth(e, 1), env);
    return result != NULL ? result : apply(e, nth(e, 3), handler, cons(carried, nil()));
}

static const struct {
    const char *keyword;
    value (*eval)(value e, value env);
} rules[] = {
    {"if", eval_if},
    {"quote", eval_quote},
    {"lambda", eval_lambda},
    {"set", eval_set},
    {"begin", eval_begin},
    {"when", eval_when},
    {"unless", eval_when},
    {"cond", eval_cond},
    {"&&", eval_short_circuit},
    {"||", eval_short_circuit},
    {"let", eval_let},
    {"let*", eval_let},
    {"letrec", eval_letrec},
    {"while", eval_while},
    {"break", eval_exit},
    {"continue", eval_exit},
    {"return", eval_return},
    {"throw", eval_throw},
    {"long-goto", eval_throw},
    {"long-label", eval_long_label},
    {"try-catch", eval_try_catch},
};

static value eval_list(value e, value env) {
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (is_named(e->car, rules[i].keyword)) {
            return rules[i].eval(e, env);
        }
    }
    value parts = eval_each(e, env);
    return apply(e, e->car, parts->car, parts->cdr);
}

static value eval(value e, value env) {
    if (++steps > MOST_STEPS || depth > DEEPEST) {
        steps = MOST_STEPS + 1;
        leave("error", NULL);
    }
    if (e->kind == SYMBOL) {
        value binding = find(e, env);
        if (binding == NULL) {
            fail("name V not found", e);
        }
        return binding->cdr;
    }
    depth++;
    value result = e->kind == PAIR ? eval_list(e, env) : e;
    depth--;
    return result;
}

/* Top-level forms */

static bool is_form(value e, const char *keyword) {
    return e->kind == PAIR && is_named(e->car, keyword);
}

static value declare(value name, value env) {
    return find(name, env) != NULL ? env : bind(name, boolean(false), env);
}

/* Returns what to echo. */
static value eval_definition(value form, value env) {
    value name = nth(form, 1);
    value e = is_form(form, "val") ? nth(form, 2) : cons(symbol("lambda"), drop(form, 2));
    env = declare(name, env);
    value result = assign(find(name, env), eval(e, env));
    globals = env;
    return is_form(e, "lambda") ? name : result;
}

static value eval_form(value form, value env) {
    if (is_form(form, "val") || is_form(form, "define")) {
        return eval_definition(form, env);
    }
    value result = eval(form, env);
    globals = declare(symbol("it"), env);
    return assign(find(symbol("it"), globals), result);
}

enum outcome run_form(value form, FILE *output) {
    out = output;
    steps = 0;
    trail = nil();
    globals_before = globals;
    value echo = await("error", eval_form, form, globals);
    if (echo == NULL) {
        return steps > MOST_STEPS ? GAVE_UP : FAILED;
    }
    print(out, echo, false);
    fputc('\n', out);
    return SUCCEEDED;
}

void undo_form(void) {
    globals = globals_before;
    for (; trail->kind == PAIR; trail = trail->cdr) {
        trail->car->car->cdr = trail->car->cdr;
    }
}
