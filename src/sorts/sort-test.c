/* Prints a uScheme program that sorts pseudo-random integers. */
#include "sort-test.h"

#include "common/numbers.h"

#include <errno.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, NUMBERS_PER_LINE = 12, NUMBER_RANGE = 1000000 };

static const char repeat_definition[] =
    "(define sort-repeatedly (times xs)\n"
    "  (if (= times 1)\n"
    "      (sort xs)\n"
    "      (begin (sort xs) (sort-repeatedly (- times 1) xs))))\n";

/* Knuth's MMIX generator. Unlike rand, it gives the same numbers on every system. */
static unsigned next_number(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*state >> 33) % NUMBER_RANGE;
}

static void print_numbers(long count) {
    uint64_t state = 1;
    printf("  '(");
    for (long i = 0; i < count && !ferror(stdout); i++) {
        if (i > 0) {
            fputs(i % NUMBERS_PER_LINE == 0 ? "\n    " : " ", stdout);
        }
        printf("%u", next_number(&state));
    }
    printf(")");
}

static void print_program(const struct sort_test *test, long count, long repeats) {
    printf("; The %s of %ld pseudo-random integers.\n%s", test->algorithm, count,
           test->definitions);
    if (repeats == 1) {
        printf("(sort\n");
    } else {
        printf("%s(sort-repeatedly %ld\n", repeat_definition, repeats);
    }
    print_numbers(count);
    printf(")\n");
}

static void print_help(const struct sort_test *test) {
    printf("usage: %s N [REPEATS]\n"
           "Prints a uScheme program that sorts N pseudo-random integers by %s.\n"
           "The integers are always the same. REPEATS sorts them that many times.\n\n"
           "  --help     show this text\n"
           "  --version  show the version\n\n"
           "Example: %s 1234 | uscheme --gc=ms\n",
           test->program, test->algorithm, test->program);
}

static int usage_error(const struct sort_test *test) {
    fprintf(stderr, "usage: %s N [REPEATS]\n", test->program);
    return EXIT_USAGE;
}

/* The greatest count is uScheme's greatest integer. */
static bool parse_count(const struct sort_test *test, const char *name, const char *text, int least,
                        int64_t *count) {
    if (parse_whole(text, least, INT32_MAX, count)) {
        return true;
    }
    fprintf(stderr, "%s: %s must be a whole number from %d to %d, not '%s'\n", test->program, name,
            least, INT32_MAX, text);
    return false;
}

static int close_output(const struct sort_test *test) {
    bool failed = ferror(stdout);
    if (fclose(stdout) != 0 || failed) {
        fprintf(stderr, "%s: cannot write standard output: %s\n", test->program, strerror(errno));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static int print_test(const struct sort_test *test, int operand_count, char **operands) {
    int64_t count, repeats = 1;
    if (operand_count < 1 || operand_count > 2 || !parse_count(test, "N", operands[0], 0, &count) ||
        (operand_count == 2 && !parse_count(test, "REPEATS", operands[1], 1, &repeats))) {
        return usage_error(test);
    }
    print_program(test, count, repeats);
    return close_output(test);
}

int sort_test_main(const struct sort_test *test, int argc, char **argv) {
    static const struct option options[] = {
        {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'v'}, {0}};
    /* The digits are listed so that -5 is explained as a bad count, not as a bad option. */
    switch (getopt_long(argc, argv, "h0123456789", options, NULL)) {
    case -1:
        return print_test(test, argc - optind, argv + optind);
    case 'h':
        print_help(test);
        return close_output(test);
    case 'v':
        printf("%s %s\n", test->program, PACKAGE_VERSION);
        return close_output(test);
    case '?':
        return usage_error(test);
    default:
        fprintf(stderr, "%s: a count cannot be negative\n", test->program);
        return usage_error(test);
    }
}
