/* Merge sort as a collector's workload: lists of every length, and so of every lifetime.
 * Its loops are tail calls, so the stack stays shallow and the work measured is the heap's. */
#include "sort-test.h"

static const char definitions[] =
    "(define merge (xs ys merged)\n"
    "  (if (null? xs)\n"
    "      (revapp merged ys)\n"
    "      (if (null? ys)\n"
    "          (revapp merged xs)\n"
    "          (if (<= (car xs) (car ys))\n"
    "              (merge (cdr xs) ys (cons (car xs) merged))\n"
    "              (merge xs (cdr ys) (cons (car ys) merged))))))\n"
    "(define split (xs left right finish)\n"
    "  (if (null? xs)\n"
    "      (finish left right)\n"
    "      (split (cdr xs) (cons (car xs) right) left finish)))\n"
    "(define sort (xs)\n"
    "  (if (if (null? xs) #t (null? (cdr xs)))\n"
    "      xs\n"
    "      (split xs '() '() (lambda (left right) (merge (sort left) (sort right) '())))))\n";

int main(int argc, char **argv) {
    sort_test_main("mergetest", "merge sort", definitions, argc, argv);
}
