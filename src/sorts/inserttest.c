/* Insertion sort as a collector's workload: quadratic allocation over little live data. */
#include "sort-test.h"

static const char definitions[] = "(define insert (x sorted)\n"
                                  "  (if (null? sorted)\n"
                                  "      (list1 x)\n"
                                  "      (if (<= x (car sorted))\n"
                                  "          (cons x sorted)\n"
                                  "          (cons (car sorted) (insert x (cdr sorted))))))\n"
                                  "(define sort (xs) (foldl insert '() xs))\n";

int main(int argc, char **argv) {
    sort_test_main("inserttest", "insertion sort", definitions, argc, argv);
}
