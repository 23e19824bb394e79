/* What mergetest and inserttest share: the command line, the numbers, and the call that sorts. */
#ifndef SORT_TEST_H
#define SORT_TEST_H

/* Does the whole job of main. `definitions` is uScheme source that defines (sort xs). */
_Noreturn void sort_test_main(const char *program, const char *algorithm, const char *definitions,
                              int argc, char **argv);

#endif
