# Scheme programs with expected output.
check_PROGRAMS += scheme-tests/run-cases
scheme_tests_run_cases_SOURCES = scheme-tests/runner/run-cases.c scheme-tests/runner/cases.c \
	scheme-tests/runner/cases.h

scheme_tests = scheme-tests/cases-growth.sh scheme-tests/cases-stress.sh scheme-tests/cases.sh \
	scheme-tests/sorts.sh scheme-tests/runner/self-test.sh scheme-tests/heap/statistics.sh \
	scheme-tests/heap/sizes.sh scheme-tests/heap/gamma-desired.sh scheme-tests/heap/log.sh \
	scheme-tests/heap/refusals.sh scheme-tests/common-test.sh
TESTS += $(scheme_tests)
SLOW_TESTS += scheme-tests/large.sh
EXTRA_DIST += $(scheme_tests) scheme-tests/large.sh scheme-tests/common.sh scheme-tests/cases \
	scheme-tests/heap/common.sh scheme-tests/heap/lines.awk scheme-tests/heap/model.awk \
	scheme-tests/README.md

include scheme-tests/bench/local.mk
