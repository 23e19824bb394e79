/* The shapes of random programs. Expressions have types, so that most of them run without error.
 *
 *     i  an integer                0  () -> i        p  (i) -> b         m  (i) -> 1
 *     b  a boolean                 1  (i) -> i       q  (l) -> l         h  (1 i) -> i
 *     l  a list of integers        2  (i i) -> i     r  (i l) -> l       w  (i l i 1 i) -> l
 *     s  a statement               3  (i i i) -> i   f  (1 l) -> l       c  (1) -> 1
 *     d  a point record                              g  (2 i l) -> i     z  (k k) -> k
 *     a  an association list                         k  (i 1 0) -> i, with two continuations
 *
 * In a template, t is the type that is wanted, u and v are types chosen at random, and e is the
 * result of the enclosing function. These marks are replaced:
 *
 *     %T      an expression of type T            ^NT   nothing; $N comes into scope with type T
 *     @T      a variable that may be assigned    ~NT   a recursive lambda of type T, named $N
 *     $N      the template's Nth new name
 *     {T ...} the body of a function with result T, or of a loop if T is s
 */
#ifndef RANDOM_GRAMMAR_H
#define RANDOM_GRAMMAR_H

struct rule {
    const char *types; /* that it can have; "" for any */
    int weight;
    const char *template;
};

/* Each ends with a weight of 0. In a recursion, $9 names the function itself. */
extern const struct rule literals[], expressions[], recursions[];

/* The rules' templates are the names of predefined functions. */
extern const struct rule predefined[];

/* The rules' templates call the function $9, or just show it. */
extern const struct rule uses[];

/* Each program starts with this form, which means these definitions. Messages quote them. */
extern const char record_form[], record_meaning[];

#endif
