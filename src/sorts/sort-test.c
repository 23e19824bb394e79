/* Prints a uScheme program that sorts pseudo-random integers. */
#include "sort-test.h"

#include "common/common.h"

#include <getopt.h>

enum { NUMBERS_PER_LINE = 12, NUMBER_RANGE = 1000000 };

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

static void print_program(const char *algorithm, const char *definitions, long count,
                          long repeats) {
    printf("; The %s of %ld pseudo-random integers.\n%s", algorithm, count, definitions);
    if (repeats == 1) {
        printf("(sort\n");
    } else {
        printf("%s(sort-repeatedly %ld\n", repeat_definition, repeats);
    }
    print_numbers(count);
    printf(")\n");
}

static void print_help(const char *program, const char *algorithm) {
    printf("usage: %s N [REPEATS]\n"
           "Prints a uScheme program that sorts N pseudo-random integers by %s.\n"
           "The integers are always the same. REPEATS sorts them that many times.\n\n"
           "  --help     show this text\n"
           "  --version  show the version\n\n"
           "Example: %s 1234 | uscheme --gc=ms\n",
           program, algorithm, program);
}

/* The greatest count is uScheme's greatest integer. */
static long read_count(const char *name, const char *text, int least) {
    int64_t count = 0;
    if (!parse_whole(text, least, INT32_MAX, &count)) {
        reject_usage("%s must be a whole number from %d to %d, not '%s'", name, least, INT32_MAX,
                     text);
    }
    return (long)count;
}

void sort_test_main(const char *program, const char *algorithm, const char *definitions, int argc,
                    char **argv) {
    static const struct option options[] = {
        {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'v'}, {0}};
    this_program.name = this_program.command = program;
    /* The digits are listed so that -5 is explained as a bad count, not as a bad option. */
    int code = getopt_long(argc, argv, "h0123456789", options, NULL);
    int operands = argc - optind;
    if (code == 'h') {
        print_help(program, algorithm);
    } else if (code == 'v') {
        printf("%s %s\n", program, PACKAGE_VERSION);
    } else if (code >= '0' && code <= '9') {
        reject_usage("a count cannot be negative");
    } else if (code != -1 || operands < 1 || operands > 2) {
        fprintf(stderr, "usage: %s N [REPEATS]\n", program);
        exit_early(EXIT_USAGE);
    } else {
        long count = read_count("N", argv[optind], 0);
        print_program(algorithm, definitions, count,
                      operands == 2 ? read_count("REPEATS", argv[optind + 1], 1) : 1);
    }
    exit_after_printing();
}
