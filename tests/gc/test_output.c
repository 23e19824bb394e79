/* The statistics lines, to the letter, and the log. */
#include "fixture.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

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
    assert_next_record(log, (const char *[]){"start_ns", "pause_ns", "cpu_ns", NULL},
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

START_TEST(a_snapshot_has_values_without_a_describer) {
    struct fixture f;
    FILE *snapshots = tmpfile();
    open_heap(&f, MS, (struct gc_options){.fixed_heap = 16, .snapshots = snapshots});
    push_numbers(&f, 0, 2);
    f.roots[1] = cons(&f, f.roots[0], number(3));
    live_cells(&f);
    close_heap(&f);
    ck_assert_ptr_nonnull(strstr(text_of(snapshots), "\"value\":\"((0x8 0x4 . 0) . 0xc)\""));
}
END_TEST

/* Options that send one of the three reports to the file. */
static struct gc_options reporting(int which, FILE *file) {
    return (struct gc_options){.fixed_heap = 200,
                               .stats = which == 0 ? file : NULL,
                               .log = which == 1 ? file : NULL,
                               .snapshots = which == 2 ? file : NULL};
}

struct loss {
    int times, error;
    FILE *file;
};

static void note_loss(void *context, FILE *file, int error) {
    struct loss *loss = context;
    *loss = (struct loss){loss->times + 1, error, file};
}

START_TEST(a_failed_write_is_reported_soon_and_once) {
    int ends[2];
    ck_assert(signal(SIGPIPE, SIG_IGN) != SIG_ERR && pipe(ends) == 0 && close(ends[0]) == 0);
    FILE *broken = fdopen(ends[1], "w");
    setvbuf(broken, NULL, _i / 3 == 0 ? _IONBF : _IOFBF, 0);
    struct fixture f;
    struct loss loss = {0};
    open_heap(&f, COPY, reporting(_i % 3, broken));
    gc_on_write_failure(f.heap, note_loss, &loss);
    make_garbage(&f, 101);
    ck_assert(loss.times == 1 && loss.error == EPIPE && loss.file == broken);
    make_garbage(&f, 1000);
    ck_assert(!gc_heap_destroy(f.heap));
    ck_assert_int_eq(loss.times, 1);
    fclose(broken);
}
END_TEST

/* Each write to a datagram socket arrives by itself, so this sees how the lines were handed over.
 */
START_TEST(every_write_is_of_whole_lines) {
    static char bytes[1 << 16];
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends), 0);
    ck_assert_int_eq(setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){1 << 17}, sizeof(int)), 0);
    FILE *file = fdopen(ends[1], "w");
    struct fixture f;
    open_heap(&f, COPY, reporting(_i, file));
    push_numbers(&f, 0, 60);
    size_t total = 0;
    bool is_whole = true;
    while (gc_totals(f.heap).collections < 300 && gc_collect(f.heap)) {
        for (ssize_t size; (size = recv(ends[0], bytes, sizeof bytes, MSG_DONTWAIT)) > 0;) {
            is_whole = is_whole && bytes[size - 1] == '\n';
            total += (size_t)size;
        }
    }
    ck_assert(is_whole && total > 10000);
    close_heap(&f);
    fclose(file);
    close(ends[0]);
}
END_TEST

/* That is where SIGKILL can cut a write short. */
START_TEST(a_log_line_ends_at_the_end_of_every_page) {
    enum { PAGE = 4096 };
    FILE *log = tmpfile();
    struct fixture f;
    open_heap(&f, COPY, reporting(1, log));
    make_garbage(&f, 100000);
    close_heap(&f);
    rewind(log);
    char page[PAGE];
    int pages = 0;
    for (; fread(page, PAGE, 1, log) == 1; pages++) {
        ck_assert(page[0] == '{' && page[PAGE - 2] == '}' && page[PAGE - 1] == '\n');
    }
    ck_assert_int_gt(pages, 20);
    fclose(log);
}
END_TEST

void add_output_tests(Suite *suite) {
    add_test(suite, the_lines_are_exact, CLASSIC_COLLECTORS);
    add_test(suite, an_unused_heap_has_totals, COLLECTORS);
    add_test(suite, every_tenth_collection_has_a_mem_line, 1);
    add_test(suite, the_summary_is_two_lines, 1);
    add_test(suite, the_log_has_options_pauses_and_totals, 1);
    add_test(suite, the_log_names_minor_collections_and_steps, 2);
    add_test(suite, a_snapshot_has_values_without_a_describer, 1);
    add_test(suite, a_failed_write_is_reported_soon_and_once, 6);
    add_test(suite, every_write_is_of_whole_lines, 3);
    add_test(suite, a_log_line_ends_at_the_end_of_every_page, 1);
}
