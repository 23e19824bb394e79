#include "toplevel/command_line.h"

#include "common/numbers.h"

#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STACK_BYTES = 512 << 20, LEAST_STACK_BYTES = 1024 };

enum flag {
    FLAG_QUIET = 'q',
    FLAG_HELP = 'h',
    FLAG_SILENT = 256,
    FLAG_NAMES,
    FLAG_PRIMITIVES,
    FLAG_VERSION,
    FLAG_DIALECT,
    FLAG_TIME_LIMIT,
    FLAG_MAX_STACK,
    FLAG_DISASSEMBLE,
    FLAG_PROFILE,
    FLAG_GC,
    FLAG_GAMMA,
    FLAG_GROWTH_UNIT,
    FLAG_HEAP,
    FLAG_MAX_HEAP,
    FLAG_SHRINK,
    FLAG_STRESS,
    FLAG_VERIFY,
    FLAG_STATS,
    FLAG_STATS_FILE,
    FLAG_LOG,
    FLAG_SNAPSHOTS
};

static const struct option flags[] = {
    {"qq", no_argument, NULL, FLAG_SILENT},
    {"names", no_argument, NULL, FLAG_NAMES},
    {"primitives", no_argument, NULL, FLAG_PRIMITIVES},
    {"help", no_argument, NULL, FLAG_HELP},
    {"version", no_argument, NULL, FLAG_VERSION},
    {"dialect", required_argument, NULL, FLAG_DIALECT},
    {"time-limit", required_argument, NULL, FLAG_TIME_LIMIT},
    {"max-stack", required_argument, NULL, FLAG_MAX_STACK},
    {"disassemble", no_argument, NULL, FLAG_DISASSEMBLE},
    {"profile-allocation", no_argument, NULL, FLAG_PROFILE},
    {"gc", required_argument, NULL, FLAG_GC},
    {"gamma", required_argument, NULL, FLAG_GAMMA},
    {"growth-unit", required_argument, NULL, FLAG_GROWTH_UNIT},
    {"heap", required_argument, NULL, FLAG_HEAP},
    {"max-heap", required_argument, NULL, FLAG_MAX_HEAP},
    {"shrink", required_argument, NULL, FLAG_SHRINK},
    {"gc-stress", optional_argument, NULL, FLAG_STRESS},
    {"gc-verify", no_argument, NULL, FLAG_VERIFY},
    {"stats", required_argument, NULL, FLAG_STATS},
    {"stats-file", required_argument, NULL, FLAG_STATS_FILE},
    {"gc-log", required_argument, NULL, FLAG_LOG},
    {"gc-snapshots", required_argument, NULL, FLAG_SNAPSHOTS},
    {0},
};

struct parser {
    struct options options;
    const char *flag; /* the name of the one being parsed */
    const char *collector;
    int quietness;
    bool has_stats_flag;
};

static _Noreturn void suggest_help(void) {
    fputs("Try 'uscheme --help'.\n", stderr);
    exit(EXIT_USAGE);
}

void reject_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("uscheme: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    suggest_help();
}

/* Values */

static void expect(const struct parser *parser, bool is_valid, const char *wanted) {
    if (!is_valid) {
        reject_usage("--%s takes %s, not '%s'", parser->flag, wanted, optarg);
    }
}

static bool value_is(const char *word) {
    return strcmp(optarg, word) == 0;
}

static size_t size_value(const struct parser *parser) {
    size_t cells = 0;
    expect(parser, gc_parse_size(optarg, &cells),
           "a positive number of cells, or of bytes with K, M or G");
    return cells;
}

static size_t count_value(const struct parser *parser) {
    int64_t count = 0;
    bool is_plain = isdigit((unsigned char)optarg[0]); /* as a size must be */
    expect(parser, is_plain && parse_whole(optarg, 1, INT64_MAX, &count),
           "a positive whole number");
    return (size_t)count;
}

static unsigned gamma_value(const struct parser *parser) {
    unsigned hundredths = 0;
    expect(parser, gc_parse_gamma(optarg, &hundredths),
           "heap size / live data with at most two decimals, such as 2.5");
    return hundredths;
}

static double seconds_value(const struct parser *parser) {
    double seconds = 0;
    expect(parser, parse_seconds(optarg, &seconds),
           "a positive number of seconds, up to 100000000");
    return seconds;
}

/* Flags */

static void parse_heap_flag(struct parser *parser, enum flag flag) {
    struct options *options = &parser->options;
    switch (flag) {
    case FLAG_GC:
        parser->collector = optarg;
        options->collector_path = strpbrk(optarg, "/.") != NULL ? optarg : NULL;
        break;
    case FLAG_GAMMA:
        options->heap.gamma = gamma_value(parser);
        break;
    case FLAG_GROWTH_UNIT:
        options->heap.growth_unit = size_value(parser);
        break;
    case FLAG_HEAP:
        options->heap.fixed_heap = size_value(parser);
        break;
    case FLAG_MAX_HEAP:
        options->heap.max_heap = size_value(parser);
        break;
    case FLAG_SHRINK:
        options->heap.shrink_gamma = gamma_value(parser);
        break;
    case FLAG_STRESS:
        options->heap.stress = optarg != NULL ? count_value(parser) : 1;
        break;
    case FLAG_VERIFY:
        options->heap.verify = true;
        break;
    case FLAG_STATS:
        expect(parser, value_is("all") || value_is("summary") || value_is("none"),
               "all, summary or none");
        parser->has_stats_flag = true;
        options->prints_stats = !value_is("none");
        options->heap.summary_only = value_is("summary");
        break;
    case FLAG_STATS_FILE:
        options->stats_file = optarg;
        break;
    case FLAG_LOG:
        options->log_file = optarg;
        break;
    case FLAG_SNAPSHOTS:
        options->snapshot_file = optarg;
        break;
    default:
        suggest_help();
    }
}

static void parse_flag(struct parser *parser, enum flag flag) {
    struct options *options = &parser->options;
    switch (flag) {
    case FLAG_QUIET:
        parser->quietness++;
        break;
    case FLAG_SILENT:
        parser->quietness += 2;
        break;
    case FLAG_NAMES:
        options->task = LIST_NAMES;
        break;
    case FLAG_PRIMITIVES:
        options->task = LIST_PRIMITIVES;
        break;
    case FLAG_HELP:
        options->task = SHOW_HELP;
        break;
    case FLAG_VERSION:
        options->task = SHOW_VERSION;
        break;
    case FLAG_DIALECT:
        expect(parser, value_is("standard") || value_is("classic"), "standard or classic");
        options->is_classic = value_is("classic");
        break;
    case FLAG_TIME_LIMIT:
        options->time_limit = seconds_value(parser);
        break;
    case FLAG_MAX_STACK:
        options->stack_bytes = size_value(parser) * sizeof(gc_cell);
        expect(parser, options->stack_bytes >= LEAST_STACK_BYTES, "at least 1K");
        break;
    case FLAG_PROFILE:
        options->profiles = true;
        break;
    case FLAG_DISASSEMBLE:
        options->disassembles = true;
        break;
    default:
        parse_heap_flag(parser, flag);
    }
}

/* Collectors */

/* As in my-uscheme-ms-1.0, but not uscheme-msvc, unless vc is this build's --program-suffix. */
static bool is_renamed_link(const char *program, const char *collector) {
    extern const char program_suffix[];
    char link[64];
    int length = snprintf(link, sizeof link, "uscheme-%s", collector);
    const char *found = strstr(program, link);
    return found != NULL &&
           (!isalpha((unsigned char)found[length]) || strcmp(found + length, program_suffix) == 0);
}

/* Run as uscheme-ms, or by any name that ends in -ms, the program names the collector ms. */
static const char *collector_in_name(const char *path) {
    const char *program = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    const char *dash = strrchr(program, '-');
    const char *renamed = NULL;
    for (size_t i = 0; dash != NULL && gc_builtin_collector(i) != NULL; i++) {
        const char *name = gc_collector_name(gc_builtin_collector(i));
        if (strcmp(dash + 1, name) == 0) {
            return name;
        }
        if (is_renamed_link(program, name)) {
            renamed = name;
        }
    }
    return renamed;
}

static void choose_collector(struct options *options, const char *name) {
    if (strcmp(name, "list") == 0) {
        options->task = LIST_COLLECTORS;
        return;
    }
    struct gc_error error;
    options->heap.collector = gc_find_collector(name, &error);
    if (options->heap.collector == NULL) {
        reject_usage("%s", error.message);
    }
}

struct options parse_options(int argc, char **argv) {
    struct parser parser = {.options.stack_bytes = DEFAULT_STACK_BYTES};
    struct options *options = &parser.options;
    parser.collector = collector_in_name(argv[0]);
    int index = 0;
    int flag = 0;
    while ((flag = getopt_long_only(argc, argv, "qh", flags, &index)) != -1) {
        parser.flag = flags[index].name;
        parse_flag(&parser, flag);
    }
    options->files = &argv[optind];
    options->prompts = parser.quietness == 0;
    options->echoes = parser.quietness < 2;
    if (parser.collector != NULL) {
        choose_collector(options, parser.collector);
    }
    if (!parser.has_stats_flag) {
        options->prints_stats = options->stats_file != NULL || options->prompts ||
                                (options->echoes && parser.collector != NULL);
    }
    return parser.options;
}
