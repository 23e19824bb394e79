/* What a user may ask for: options, sizes and gammas as text, and collectors by name or path. */
#include "collector.h"
#include "fixture.h"

#include <dlfcn.h>
#include <unistd.h>

static void assert_refusal(const struct gc_error *error, const char *words) {
    ck_assert_msg(strstr(error->message, words) != NULL, "no '%s' in: %s", words, error->message);
    ck_assert(error->is_usage);
}

static const struct {
    struct gc_options options;
    const char *words;
} refusals[] = {
    {{.gamma = 200}, "--gamma must be above 2.00 for the copy collector"},
    {{.gamma = 100, .collector = &gc_ms_collector}, "--gamma must be above 1.00 for the ms"},
    {{.shrink_gamma = 150}, "--shrink must be above 2.00"},
    {{.gamma = 305, .shrink_gamma = 305}, "--shrink must be above --gamma (3.05)"},
    {{.fixed_heap = 10, .gamma = 300}, "cannot be used with --gamma"},
    {{.fixed_heap = 10, .shrink_gamma = 300}, "cannot be used with --shrink"},
    {{.fixed_heap = 10, .max_heap = 10}, "cannot be used with --max-heap"},
    {{.growth_unit = 11, .max_heap = 10}, "--growth-unit (11 cells) is above --max-heap"},
};

START_TEST(bad_options_are_refused_by_name) {
    struct gc_error error;
    ck_assert_ptr_null(gc_heap_create(&refusals[_i].options, NULL, &error));
    assert_refusal(&error, refusals[_i].words);
}
END_TEST

START_TEST(extreme_options_work) {
    static const struct gc_options extremes[] = {
        {.max_heap = SIZE_MAX},
        {.max_heap = 5},
        {.max_heap = 1000, .gamma = UINT32_MAX},
    };
    struct fixture f;
    open_heap(&f, _i % PRECISE_COLLECTORS, extremes[_i / PRECISE_COLLECTORS]);
    push_numbers(&f, 0, 1);
    make_garbage(&f, 100);
    assert_numbers(f.roots[0], 1);
    close_heap(&f);
}
END_TEST

START_TEST(options_and_program_may_be_left_out) {
    struct gc_error error;
    struct fixture f = {.heap = gc_heap_create(NULL, NULL, &error)};
    make_garbage(&f, 100);
    ck_assert_uint_eq(gc_totals(f.heap).allocated, 100);
    close_heap(&f);
    ck_assert(gc_heap_destroy(NULL));
}
END_TEST

/* A value of 0 stands for a refusal. */
struct reading {
    const char *text;
    size_t value;
};

START_TEST(sizes_are_cells_or_bytes) {
    static const struct reading sizes[] = {
        {"1", 1},    {"010", 10}, {"1K", 64}, {"3m", 196608},      {"2G", 134217728},
        {"", 0},     {"0", 0},    {"0K", 0},  {"-1", 0},           {" 1", 0},
        {"1.5M", 0}, {"1KB", 0},  {"1T", 0},  {"17179869184G", 0}, {"99999999999999999999", 0},
    };
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        size_t cells = 0;
        ck_assert_msg(gc_parse_size(sizes[i].text, &cells) == (sizes[i].value != 0) &&
                          cells == sizes[i].value,
                      "'%s' gave %zu", sizes[i].text, cells);
    }
}
END_TEST

START_TEST(gammas_are_whole_hundredths) {
    static const struct reading gammas[] = {
        {"3", 300}, {"2.5", 250}, {"1.01", 101}, {"1.2500", 125}, {"42949672.95", UINT32_MAX},
        {"", 0},    {"0", 0},     {"2,5", 0},    {"2.", 0},       {"42949672.96", 0},
        {"-3", 0},  {"nan", 0},   {"1e1", 0},    {"2.501", 0},    {"184467440737095517", 0},
    };
    for (size_t i = 0; i < sizeof gammas / sizeof gammas[0]; i++) {
        unsigned gamma = 0;
        ck_assert_msg(gc_parse_gamma(gammas[i].text, &gamma) == (gammas[i].value != 0) &&
                          gamma == gammas[i].value,
                      "'%s' gave %u", gammas[i].text, gamma);
    }
}
END_TEST

START_TEST(collectors_are_found_by_name) {
    static const char *const names[] = {"copy",        "ms",           "compact",  "generational",
                                        "incremental", "conservative", "refcount", "concurrent"};
    struct gc_error error;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        ck_assert_ptr_eq(gc_find_collector(names[i], &error), gc_builtin_collector(i));
        ck_assert_str_eq(gc_collector_name(gc_builtin_collector(i)), names[i]);
        ck_assert_str_ne(gc_collector_summary(gc_builtin_collector(i)), "");
    }
    ck_assert_ptr_null(gc_builtin_collector(COLLECTORS));
    ck_assert_ptr_null(gc_find_collector("boehm", &error));
    assert_refusal(&error, "unknown collector 'boehm'; choose copy, ms, compact, ");
}
END_TEST

static void assert_unloadable(const char *path, const char *words) {
    struct gc_error error;
    ck_assert_ptr_null(gc_find_collector(path, &error));
    assert_refusal(&error, words);
    assert_refusal(&error, path);
}

#define BLANK_FOLDER BUILD_FOLDER "/tests/gc/.libs"
#define BLANK BLANK_FOLDER "/blank-collector.so"

static struct gc_collector *loadable_copy_of_ms(void) {
    void *library = dlopen(BLANK, RTLD_NOW);
    ck_assert_ptr_nonnull(library);
    struct gc_collector *collector = dlsym(library, "gc_loaded_collector");
    *collector = gc_ms_collector;
    return collector;
}

START_TEST(each_fault_of_a_loaded_collector_is_named) {
    assert_unloadable("no/such.so", "No such file");
    assert_unloadable(BLANK_FOLDER, "give the .so file");
    assert_unloadable(BUILD_FOLDER "/.libs/libuscheme-gc.so", "symbol gc_loaded_collector");
    loadable_copy_of_ms()->abi_version = 99;
    assert_unloadable(BLANK, "ABI version 99");
    loadable_copy_of_ms()->take_run = NULL;
    assert_unloadable(BLANK, "must set .take_run");
    loadable_copy_of_ms()->default_gamma = 3;
    assert_unloadable(BLANK, "hundredths");
}
END_TEST

static size_t seven_times_live(void *state, const struct gc_sizing *sizing) {
    (void)state;
    return 7 * sizing->live;
}

START_TEST(a_loaded_collector_may_choose_its_size) {
    loadable_copy_of_ms()->choose_size = seven_times_live;
    ck_assert_int_eq(chdir(BLANK_FOLDER), 0);
    struct gc_error error;
    struct fixture f = {0};
    struct gc_program program = program_for(&f);
    struct gc_options options = {.collector = gc_find_collector("blank-collector.so", &error)};
    ck_assert_ptr_nonnull(options.collector);
    f.heap = gc_heap_create(&options, &program, &error);
    push_numbers(&f, 0, 11);
    live_cells(&f);
    ck_assert_uint_eq(gc_totals(f.heap).heap, 77);
    close_heap(&f);
}
END_TEST

void add_option_tests(Suite *suite) {
    add_test(suite, bad_options_are_refused_by_name, sizeof refusals / sizeof refusals[0]);
    add_test(suite, extreme_options_work, 3 * PRECISE_COLLECTORS);
    add_test(suite, options_and_program_may_be_left_out, 1);
    add_test(suite, sizes_are_cells_or_bytes, 1);
    add_test(suite, gammas_are_whole_hundredths, 1);
    add_test(suite, collectors_are_found_by_name, 1);
    add_test(suite, each_fault_of_a_loaded_collector_is_named, 1);
    add_test(suite, a_loaded_collector_may_choose_its_size, 1);
}
