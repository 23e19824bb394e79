/* The statistics lines, to the letter, and the log. */
#include "fixture.h"

#include <jansson.h>
#include <string.h>

/* Closes the file. The text lasts until the next call. */
static const char *text_of(FILE *file) {
    static char text[4096];
    rewind(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

/* Keeps 10 pairs and drops 30, starting from a heap of 24 cells. */
static void small_run(int collector, struct gc_options options) {
    struct fixture f;
    options.gamma = 300;
    options.growth_unit = 24;
    open_heap(&f, collector, options);
    push_numbers(&f, 0, 10);
    make_garbage(&f, 30);
    close_heap(&f);
}

START_TEST(the_lines_are_exact) {
    static const char copied[] =
        "[GC stats: heap size 24 live data 10 ratio 2.40]\n"
        "[GC stats: heap size 48 live data 10 ratio 4.80]\n"
        "[Mem stats: allocated 40 heap size 48 ratio 0.83]\n"
        "[Total GC work: 2 collections copied 20 objects; 0.50 copies/allocation]\n";
    static const char marked[] =
        "[GC stats: heap size 24 live data 10 ratio 2.40]\n"
        "[Mem stats: allocated 40 heap size 48 ratio 0.83]\n"
        "[Total GC work: 1 collections marked 10 objects; 0.25 marks/allocation]\n";
    FILE *stats = tmpfile();
    small_run(_i, (struct gc_options){.stats = stats});
    const char *text = text_of(stats);
    ck_assert_str_eq(text, _i == COPY ? copied : marked);
}
END_TEST

START_TEST(an_unused_heap_has_totals) {
    struct fixture f;
    FILE *stats = tmpfile();
    open_heap(&f, _i, (struct gc_options){.stats = stats, .growth_unit = 24});
    close_heap(&f);
    char expected[200];
    bool copies = _i == COPY || _i == GENERATIONAL;
    snprintf(expected, sizeof expected,
             "[Mem stats: allocated 0 heap size 24 ratio 0.00]\n"
             "[Total GC work: 0 collections %s 0 objects; 0.00 %s/allocation]\n",
             copies ? "copied" : "marked", copies ? "copies" : "marks");
    const char *text = text_of(stats);
    ck_assert_str_eq(text, expected);
}
END_TEST

START_TEST(every_tenth_collection_has_a_mem_line) {
    struct fixture f;
    FILE *stats = tmpfile();
    open_heap(&f, COMPACT, (struct gc_options){.fixed_heap = 3});
    make_garbage(&f, 27);
    gc_set_stats(f.heap, stats);
    make_garbage(&f, 7);
    gc_set_stats(f.heap, NULL);
    close_heap(&f);
    const char *text = text_of(stats);
    ck_assert_str_eq(text, "[GC stats: heap size 3 live data 0 ratio infinite]\n"
                           "[GC stats: heap size 3 live data 0 ratio infinite]\n"
                           "[Mem stats: allocated 30 heap size 3 ratio 10.00]\n"
                           "[GC stats: heap size 3 live data 0 ratio infinite]\n");
}
END_TEST

START_TEST(the_summary_is_two_lines) {
    FILE *stats = tmpfile();
    small_run(MS, (struct gc_options){.stats = stats, .summary_only = true});
    const char *text = text_of(stats);
    ck_assert_str_eq(text,
                     "[Mem stats: allocated 40 heap size 48 ratio 0.83]\n"
                     "[Total GC work: 1 collections marked 10 objects; 0.25 marks/allocation]\n");
}
END_TEST

/* Times vary, so each must be there but may have any value. */
static void assert_next_record(FILE *log, const char *const times[], const char *expected) {
    json_t *record = json_loadf(log, JSON_DISABLE_EOF_CHECK, NULL);
    ck_assert_int_eq(fgetc(log), '\n');
    for (; *times != NULL; times++) {
        ck_assert_int_gt(json_integer_value(json_object_get(record, *times)), 0);
        json_object_del(record, *times);
    }
    char text[400] = "";
    json_dumpb(record, text, sizeof text - 1, JSON_COMPACT);
    for (char *quote; (quote = strchr(text, '"')) != NULL;) {
        *quote = '\'';
    }
    ck_assert_str_eq(text, expected);
    json_decref(record);
}

START_TEST(the_log_has_options_pauses_and_totals) {
    FILE *log = tmpfile();
    small_run(MS, (struct gc_options){.log = log, .max_heap = 1000});
    rewind(log);
    assert_next_record(log, (const char *[]){NULL},
                       "{'format':1,'collector':'ms','work_verb':'marked','least_gamma':1.0,"
                       "'default_gamma':4.0,'gamma':3.0,'shrink':null,'verify':false,"
                       "'growth_unit':24,'fixed_heap':0,'max_heap':1000,'stress':0}");
    assert_next_record(log, (const char *[]){"start_ns", "pause_ns", NULL},
                       "{'kind':'major','heap':24,'live':10,'allocated':24,'work':10,'swept':24,"
                       "'roots':10}");
    assert_next_record(log, (const char *[]){"pause_ns", "max_pause_ns", "elapsed_ns", NULL},
                       "{'collections':1,'allocated':40,'work':10,'swept':50,'heap':48,'live':10,"
                       "'peak_heap':48,'peak_live':10}");
    ck_assert_int_eq(fgetc(log), EOF);
    fclose(log);
}
END_TEST

START_TEST(the_log_names_minor_collections_and_steps) {
    struct fixture f;
    FILE *log = tmpfile();
    open_heap(&f, _i == 0 ? GENERATIONAL : INCREMENTAL, (struct gc_options){.log = log});
    push_numbers(&f, 0, 200);
    close_heap(&f);
    const char *text = text_of(log);
    ck_assert_ptr_nonnull(strstr(text, _i == 0 ? "\"kind\":\"minor\"" : "\"kind\":\"step\""));
    ck_assert_ptr_nonnull(strstr(text, "\"kind\":\"major\""));
}
END_TEST

START_TEST(a_failed_write_is_reported) {
    FILE *full = fopen("/dev/full", "w");
    ck_assert_ptr_nonnull(full);
    setvbuf(full, NULL, _i / 2 == 0 ? _IONBF : _IOFBF, 0);
    struct fixture f;
    open_heap(&f, COPY,
              _i % 2 == 0 ? (struct gc_options){.stats = full} : (struct gc_options){.log = full});
    make_garbage(&f, 100);
    ck_assert(!gc_heap_destroy(f.heap));
    ck_assert(ferror(full));
    fclose(full);
}
END_TEST

void add_output_tests(Suite *suite) {
    add_test(suite, the_lines_are_exact, CLASSIC_COLLECTORS);
    add_test(suite, an_unused_heap_has_totals, COLLECTORS);
    add_test(suite, every_tenth_collection_has_a_mem_line, 1);
    add_test(suite, the_summary_is_two_lines, 1);
    add_test(suite, the_log_has_options_pauses_and_totals, 1);
    add_test(suite, the_log_names_minor_collections_and_steps, 2);
    add_test(suite, a_failed_write_is_reported, 4);
}
