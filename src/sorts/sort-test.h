/* What mergetest and inserttest share: the command line, the numbers, and the call that sorts. */
#ifndef SORT_TEST_H
#define SORT_TEST_H

struct sort_test {
    const char *program;     /* the command's name */
    const char *algorithm;   /* in words, for --help */
    const char *definitions; /* uScheme source that defines (sort xs) */
};

/* Does the whole job of main. */
_Noreturn void sort_test_main(const struct sort_test *test, int argc, char **argv);

#endif
