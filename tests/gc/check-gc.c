/* Runs the tests of the heap. CK_RUN_CASE=NAME runs one. */
#include "fixture.h"

#include <stdlib.h>

int main(void) {
    Suite *suite = suite_create("gc");
    add_shape_tests(suite);
    add_model_tests(suite);
    add_work_tests(suite);
    add_sizing_tests(suite);
    add_output_tests(suite);
    add_option_tests(suite);
    add_scarcity_tests(suite);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
