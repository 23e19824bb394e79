/* The runner, and what the tests share. CK_RUN_CASE=NAME runs one test. */
#include "collectors.h"

#include <jansson.h>
#include <stdlib.h>

static FILE *log_file;
static char *log_text;
static size_t log_length;

void open_heap_on(struct fixture *fixture, struct gc_options options) {
    struct gc_error error;
    struct gc_program program = program_for(fixture);
    *fixture = (struct fixture){0};
    fixture->heap = gc_heap_create(&options, &program, &error);
    ck_assert_msg(fixture->heap != NULL, "%s", error.message);
}

void drop_every_other_pair(struct fixture *fixture, int root) {
    for (gc_word pair = fixture->roots[root]; pair != NIL; pair = cdr(pair)) {
        gc_store(fixture->heap, gc_address(pair), 1, cdr(cdr(pair)));
    }
}

void open_logged_heap(struct fixture *fixture, int collector, struct gc_options options) {
    if (log_file != NULL) {
        fclose(log_file);
        free(log_text);
    }
    options.log = log_file = open_memstream(&log_text, &log_length);
    ck_assert_ptr_nonnull(log_file);
    open_heap(fixture, collector, options);
}

static uint64_t field(const json_t *record, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(record, key));
}

struct logged_pause latest_pause(void) {
    ck_assert_int_eq(fflush(log_file), 0);
    size_t start = log_length - 1;
    while (start > 0 && log_text[start - 1] != '\n') {
        start--;
    }
    json_t *record = json_loads(log_text + start, 0, NULL);
    const char *kind = json_string_value(json_object_get(record, "kind"));
    ck_assert_ptr_nonnull(kind);
    struct logged_pause pause = {.live = field(record, "live"),
                                 .work = field(record, "work"),
                                 .by_counts = field(record, "freed_by_counts"),
                                 .by_trial_deletion = field(record, "freed_by_trial_deletion")};
    (void)snprintf(pause.kind, sizeof pause.kind, "%s", kind);
    json_decref(record);
    return pause;
}

struct logged_pause run_pause(struct fixture *fixture) {
    ck_assert(gc_pause(fixture->heap));
    return latest_pause();
}

int main(void) {
    Suite *suite = suite_create("collectors");
    add_support_tests(suite);
    add_own_sizing_tests(suite);
    add_ms_tests(suite);
    add_generational_tests(suite);
    add_conservative_tests(suite);
    add_refcount_tests(suite);
    add_concurrent_tests(suite);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
