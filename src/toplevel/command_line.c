#include "toplevel/toplevel.h"

#include <ctype.h>

enum { DEFAULT_STACK_BYTES = 512 << 20, LEAST_STACK_BYTES = 1024 };
#define DEFAULT_HEAP_BYTES ((size_t)2 << 30)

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

static _Noreturn void list_collectors(void) {
    for (size_t i = 0; gc_builtin_collector(i) != NULL; i++) {
        const struct gc_collector *collector = gc_builtin_collector(i);
        printf("%-13s %s\n", gc_collector_name(collector), gc_collector_summary(collector));
    }
    exit_after_printing();
}

static void choose_collector(struct options *options, const char *name) {
    if (strcmp(name, "list") == 0) {
        list_collectors();
    }
    options->loads_collector = strpbrk(name, "/.") != NULL;
    struct gc_error error;
    options->heap.collector = gc_find_collector(name, &error);
    if (options->heap.collector == NULL) {
        reject_usage("%s", error.message);
    }
}

/* The table */

/* What the command line said, where that is not yet what the session needs. */
struct request {
    const char *collector, *dialect, *stats;
    size_t stack_cells;
    int quietness;
    bool is_silent, shows_version;
};

static void be_quiet(void *quietness, const char *unused) {
    (void)unused;
    *(int *)quietness += 1;
}

static void choose_listing(void *options, const char *text) {
    if (text != NULL && strcmp(text, "terms") != 0) {
        reject_usage("--disassemble takes no value but terms, not '%s'", text);
    }
    ((struct options *)options)->listing = text != NULL ? LIST_TERMS_AND_CODE : LIST_CODE;
}

static void add_traced(void *context, const char *names) {
    struct options *options = context;
    if (names[0] == '\0' || names[strlen(names) - 1] == ',') {
        reject_usage("--trace takes the names of functions, as in --trace=split,merge");
    }
    array_push(&options->traced, names);
}

static void read_table(struct options *options, struct request *request, int argc, char **argv) {
    struct gc_options *heap = &options->heap;
    const struct option_row rows[] = {
        {.help = "usage: uscheme [-q|-qq] [OPTION ...] [FILE ...]\n"
                 "Runs uScheme programs. With no file, or with -, reads standard input.\n"},
        {"-q", "print no prompts; and no statistics, unless a collector is named", .take = be_quiet,
         .context = &request->quietness},
        {"-qq", "print no prompts, no echoes and no statistics", .flag = &request->is_silent},
        {"--dialect=standard|classic", "classic is the language of the book's older drafts",
         .text = &request->dialect},
        {"--time-limit=SECONDS",
         "CPU time for each top-level form and each test (5 for a check-error, and otherwise no "
         "limit)",
         .number = &options->time_limit, .most = LONGEST_TIME_LIMIT},
        {"--max-stack=SIZE",
         "room for calls that are not tail calls (512M, or less in a small container)",
         .cells = &request->stack_cells},

        {.help = "\nDebugging a program:"},
        {"--debug",
         "put nothing in line, keep each variable alive while it is in scope, and list calls with "
         "their arguments",
         .flag = &options->debugs},
        {"--trace=NAME,...", "show each call of these functions, and its result; implies --debug",
         .take = add_traced, .context = options},
        {"--disassemble[=terms]",
         "print each function's bytecode as it is compiled, and if asked, the terms before it",
         .take = choose_listing, .context = options},
        {"--profile-time", "end with the ten functions that took most CPU time",
         .flag = &options->profiles_time},
        {"--profile-allocation", "end with the ten source lines that allocated most",
         .flag = &options->profiles_allocation},
        {"--profile-heap", "end with the globals that keep the most alive, and where in them it is",
         .flag = &options->profiles_heap},

        {.help = "\nThe heap:"},
        {"--gc=NAME", "a collector, or the path of a built one; --gc=list names them",
         .text = &request->collector},
        {"--gamma=G", "grow the heap to G times the live data, as in --gamma=2.5",
         .gamma = &heap->gamma},
        {"--growth-unit=N", "grow by multiples of N cells", .cells = &heap->growth_unit},
        {"--heap=SIZE", "a fixed heap", .cells = &heap->fixed_heap},
        {"--max-heap=SIZE", "the most that the heap may grow to (2G, or less in a small container)",
         .cells = &heap->max_heap},
        {"--shrink=G", "shrink toward gamma when heap size / live data passes G",
         .gamma = &heap->shrink_gamma},
        {"--gc-stress[=N]", "collect before every allocation, or every Nth", .count = &heap->stress,
         .most = INT64_MAX},
        {"--gc-verify", "check the heap around every collection, and poison dead cells",
         .flag = &heap->verify},

        {.help = "\nMeasurements:"},
        {"--stats=all|summary|none", "which of the GC, Mem and Total lines to print",
         .text = &request->stats},
        {"--stats-file=FILE", "send those lines to FILE, not standard error; - is standard output",
         .text = &options->stats_file},
        {"--gc-log=FILE", "write a JSON record for each pause", .text = &options->log_file},
        {"--gc-snapshots=FILE", "write the heap around collections as JSON, for uscheme-lab view",
         .text = &options->snapshot_file},

        {.help = "\nThen exit:"},
        {"-names", "list the predefined names", .flag = &options->lists_names},
        {"-primitives", "list the primitives", .flag = &options->lists_primitives},
        {"--version", "show the version", .flag = &request->shows_version},

        {.help = "\nA SIZE is a number of 16-byte cells, or of bytes with K, M or G.\n"
                 "With NOERRORLOC in the environment, messages leave out file names and lines.\n"
                 "The exit status is 1 after any error or failed test, and 2 for a bad command "
                 "line.\n\n"
                 "Example: mergetest 1234 | uscheme --gc=ms --gamma=3"},
        {0},
    };
    options->files = parse_options(rows, argc, argv);
}

/* A runaway program must meet these limits before the kernel's. The memory that they leave is for
 * a collector's tables and worklist, and for the old copy of a space or a stack that grows. */
static void set_memory_limits(struct options *options, size_t stack_cells) {
    double bytes = system_limits().bytes;
    options->stack_bytes =
        bytes / 8 < DEFAULT_STACK_BYTES ? (size_t)(bytes / 8) : DEFAULT_STACK_BYTES;
    if (stack_cells != 0) {
        options->stack_bytes = stack_cells * sizeof(gc_cell);
    }
    if (options->stack_bytes < LEAST_STACK_BYTES) {
        reject_usage("--max-stack takes at least 1K, not '%zu' cells", stack_cells);
    }
    struct gc_options *heap = &options->heap;
    if (heap->max_heap == 0 && heap->fixed_heap == 0 && bytes / 3 < (double)DEFAULT_HEAP_BYTES) {
        heap->max_heap = (size_t)(bytes / 3) / sizeof(gc_cell);
    }
}

static bool is_word(const char *text, const char *word) {
    return text != NULL && strcmp(text, word) == 0;
}

struct options read_command_line(int argc, char **argv) {
    struct options options = {0};
    struct request request = {.collector = collector_in_name(argv[0])};
    read_table(&options, &request, argc, argv);
    set_memory_limits(&options, request.stack_cells);
    options.is_classic = is_word(request.dialect, "classic");
    options.prompts = request.quietness == 0 && !request.is_silent;
    options.echoes = request.quietness < 2 && !request.is_silent;
    options.heap.summary_only = is_word(request.stats, "summary");
    if (request.stats != NULL) {
        options.prints_stats = !is_word(request.stats, "none");
    } else {
        options.prints_stats = options.stats_file != NULL || options.prompts ||
                               (options.echoes && request.collector != NULL);
    }
    if (request.collector != NULL) {
        choose_collector(&options, request.collector);
    }
    if (request.shows_version) {
        puts(PACKAGE_STRING);
        exit_after_printing();
    }
    return options;
}
