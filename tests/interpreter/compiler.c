/* What the compiler promises beyond the right answer: no needless object, call or frame. */
#include "suites.h"
#include "syntax/tree.h"
#include "toplevel/toplevel.h"

#include <string.h>

static void run(const char *text) {
    struct source source = {.input = {.name = "text", .next = text, .end = text + strlen(text)},
                            .session = &session};
    ck_assert(run_source(&source));
    ck_assert(!session.has_failed);
}

static value global(const char *name) {
    return symbol_named(&session.runtime.symbols, name)->global->contents;
}

static int calls_in(const char *name) {
    const struct specialisation *spec =
        generic_specialisation(&session.machine.cache, function_of(global(name)));
    int calls = 0;
    ck_assert_ptr_nonnull(spec->code);
    for (int i = 0; i < spec->code_length; i++) {
        calls += (formats[spec->code[i].info->opcode].traits & CALLS) != 0;
    }
    return calls;
}

static const struct {
    const char *expression;
    unsigned cells;
} allocations[] = {
    {"(lambda (y) y)", 0},
    {"(let ([y x]) (set y 2))", 0},
    {"(letrec ([g (lambda (n) (if (= n 0) 0 (g (- n 1))))]) (g x))", 0},
    {"(cons x x)", 1},
    {"(lambda () x)", 2},
    {"(lambda () (set x 2))", 3}, /* a closure and a box */
    {"(let ([y (+ x 1)] [z (+ x 2)]) (lambda () (list3 x y z)))", 3},
    {"(((curry +) x) 2)", 0},
    {"((o car ((curry cons) x)) x)", 1}, /* every cons is made */
};

START_TEST(allocates_only_what_escapes) {
    char program[200];
    snprintf(program, sizeof program, "(define f (x) %s) (app f '(1))", allocations[_i].expression);
    run(program);
    ck_assert_uint_eq(gc_totals(session.runtime.heap).allocated - 1, allocations[_i].cells);
}

START_TEST(compiles_at_the_first_call) {
    run("(define f (x) (return x))");
    ck_assert_ptr_null(function_of(global("f"))->code);
    run("(f 1)");
    ck_assert_ptr_nonnull(function_of(global("f"))->code);
}

START_TEST(puts_small_functions_in_line_until_they_may_change) {
    run("(define f (xs) (return (+ 1 (mod (cadr xs) 3)))) (f '(0 5))");
    ck_assert_int_eq(calls_in("f"), 0);
    ck_assert_int_eq(integer_of(global("it")), 3);
    run("(define later () (set mod *)) (f '(0 5))");
    ck_assert_int_eq(calls_in("f"), 1);
    run("(begin (later) (f '(0 5)))");
    ck_assert_int_eq(integer_of(global("it")), 16);
}

/* Calls of unknown functions, in all the code that has been compiled. */
static int unknown_calls(void) {
    int calls = 0;
    for (const struct specialisation *spec = session.machine.cache.all; spec != NULL;
         spec = spec->next) {
        for (int i = 0; i < spec->code_length; i++) {
            calls += formats[spec->code[i].info->opcode].k == ROLE_CACHE;
        }
    }
    return calls;
}

START_TEST(follows_known_closures_into_recursive_functions) {
    run("(val small? (o not ((curry <) 3)))"
        "(define twice-each (f xs)"
        "  (if (null? xs) xs (cons (f (f (car xs))) (twice-each f (cdr xs)))))"
        "(define f (n xs) (return (foldr + 0 (filter small? (twice-each ((curry -) n) xs)))))"
        "(f 9 '(1 2 3 4 5))");
    ck_assert_int_eq(integer_of(global("it")), 6);
    ck_assert_int_eq(unknown_calls(), 0);
    run("(app (car (list1 small?)) '(1 2 3))");
    ck_assert_int_gt(unknown_calls(), 0);
}

/* The fixture's stack has room for a few thousand frames. */
START_TEST(reuses_the_frame_in_every_tail_position) {
    run("(val g #f)"
        "(define f (n) (cond [(= n 0) 7] [#t (let ([m (- n 1)]) (begin m (&& m (|| #f (g m)))))]))"
        "(define g (n) (when #t (unless #f (letrec ([h (lambda () (return (f n)))]) (h)))))"
        "(f 100000)");
    ck_assert_int_eq(integer_of(global("it")), 7);
}

static int definitions(void) {
    int count = 0;
    for (const struct definition *definition = session.machine.lifetimes.definitions;
         definition != NULL; definition = definition->next) {
        count++;
    }
    return count;
}

static void run_often(const char *text, int times) {
    for (int i = 0; i < times; i++) {
        run(text);
    }
}

static const char *const leaving_nothing[] = {
    "(define f (x) (if (null? x) '(a b) (f (cdr x)))) (f '(1))",
    "(define f (xs) (append xs (map (lambda (x) '(1)) xs))) (f '(1))",
    "(val f (list1 (let ([y (list1 1)]) (lambda () y)))) ((car f))",
    "(foldl (lambda (x y) y) 0 '(1))",
    "(record r [x]) (r-x (make-r 1))",
};

START_TEST(frees_a_definition_with_its_code) {
    run_often(leaving_nothing[_i], 20);
    int few = definitions();
    size_t compiled = session.machine.cache.by_key.count;
    run_often(leaving_nothing[_i], 300);
    ck_assert_int_le(definitions(), few + 2);
    ck_assert_uint_le(session.machine.cache.by_key.count, compiled + 4);
}

/* As under --profile-time. The code that serves such a call points into the form. */
START_TEST(frees_the_code_that_remembers_a_top_level_call) {
    session.runtime.names_every_caller = true;
    run_often("(append '(1 2) '())", 50);
    ck_assert_uint_le(session.machine.cache.by_key.count, 2);
}

/* Only a walk of the whole heap can find the function. */
START_TEST(pays_for_each_search) {
    run("(define upto (n xs) (if (= n 0) xs (upto (- n 1) (cons n xs))))"
        "(val kept (upto 200000 (list1 (lambda () '(1 2)))))");
    uint64_t steps = 0;
    for (int i = 0; i < 5000; i++) {
        uint64_t searches = session.machine.lifetimes.searches;
        run("1");
        steps +=
            session.machine.lifetimes.searches > searches ? session.machine.lifetimes.last_cost : 0;
    }
    ck_assert_uint_gt(steps, 0);
    ck_assert_uint_lt(steps, 400000);
}

START_TEST(takes_no_function_for_an_intrinsic_by_its_shape) {
    const char *head = "(define head (xs) (if (pair? xs) (car xs) (error '(head of empty list))))";
    struct source predefined = {.input = {.next = head, .end = head + strlen(head)},
                                .session = &session};
    ck_assert(run_source(&predefined));
    run("(head '(1 2))");
    ck_assert_int_eq(integer_of(global("it")), 1);
}

START_TEST(pads_a_closure_with_no_reference) {
    run("(define one (a) (lambda () a)) (define three (a b c) (lambda () (list3 a b c)))"
        "(val f (one '(1))) (val g (three '(1) '(2) '(3)))");
    ck_assert_uint_eq(fields_of(global("f"))[CLOSURE_CAPTURES + 1], 0);
    ck_assert_uint_eq(fields_of(global("g"))[CLOSURE_CAPTURES + 3], 0);
}

/* Code that never runs makes no instructions, but is work all the same. */
START_TEST(keeps_to_its_budget_when_globals_change) {
    enum { GLOBALS = 2000 };
    static char big[16 * GLOBALS];
    char form[64];
    char *end = stpcpy(big, "(define f () (return (if #f (begin");
    for (int i = 0; i < GLOBALS; i++) {
        snprintf(form, sizeof form, "(val g%d 1)", i);
        run(form);
        end += snprintf(end, 16, " (print g%d)", i);
    }
    stpcpy(end, ") 0)))");
    run(big);
    for (int i = 0; i < GLOBALS; i++) {
        snprintf(form, sizeof form, "(f) (val g%d 2)", i);
        run(form);
    }
    ck_assert_uint_lt(session.machine.cache.work, 500000);
}

void add_compiler_tests(TCase *group) {
    tcase_add_loop_test(group, allocates_only_what_escapes, 0,
                        sizeof allocations / sizeof *allocations);
    tcase_add_loop_test(group, frees_a_definition_with_its_code, 0,
                        sizeof leaving_nothing / sizeof *leaving_nothing);
    tcase_add_test(group, frees_the_code_that_remembers_a_top_level_call);
    tcase_add_test(group, pays_for_each_search);
    tcase_add_test(group, takes_no_function_for_an_intrinsic_by_its_shape);
    tcase_add_test(group, pads_a_closure_with_no_reference);
    tcase_add_test(group, keeps_to_its_budget_when_globals_change);
    tcase_add_test(group, compiles_at_the_first_call);
    tcase_add_test(group, puts_small_functions_in_line_until_they_may_change);
    tcase_add_test(group, follows_known_closures_into_recursive_functions);
    tcase_add_test(group, reuses_the_frame_in_every_tail_position);
}
