#include "suites.h"

#include "toplevel/toplevel.h"

#include <stdlib.h>

struct session session;

static void set_up(void) {
    static const struct options options = {.stack_bytes = 1 << 16};
    struct gc_error error;
    ck_assert_msg(start_session(&session, &options, &error), "%s", error.message);
    load_predefined(&session);
}

static void tear_down(void) {
    end_session(&session);
}

static TCase *add_group(Suite *suite, const char *name) {
    TCase *group = tcase_create(name);
    tcase_add_checked_fixture(group, set_up, tear_down);
    tcase_set_timeout(group, 60);
    suite_add_tcase(suite, group);
    return group;
}

int main(void) {
    Suite *suite = suite_create("interpreter");
    add_reader_tests(add_group(suite, "reader"));
    add_compiler_tests(add_group(suite, "compiler"));
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
