# Scheme programs with expected output, and the benchmarks.
check_PROGRAMS += scheme-tests/run-cases
scheme_tests_run_cases_SOURCES = scheme-tests/runner/run-cases.c scheme-tests/runner/cases.c \
	scheme-tests/runner/cases.h

scheme_tests = scheme-tests/cases-growth.sh scheme-tests/cases-stress.sh scheme-tests/cases.sh \
	scheme-tests/sorts.sh scheme-tests/runner/self-test.sh scheme-tests/heap/statistics.sh \
	scheme-tests/heap/sizes.sh scheme-tests/heap/gamma-desired.sh scheme-tests/heap/log.sh \
	scheme-tests/heap/refusals.sh
TESTS += $(scheme_tests)
SLOW_TESTS += scheme-tests/large.sh
EXTRA_DIST += $(scheme_tests) scheme-tests/large.sh scheme-tests/common.sh scheme-tests/cases \
	scheme-tests/heap/common.sh scheme-tests/heap/lines.awk scheme-tests/heap/model.awk \
	scheme-tests/README.md

TESTS += scheme-tests/bench/answers.sh
SLOW_TESTS += scheme-tests/bench/driver.sh
EXTRA_DIST += scheme-tests/bench/answers.sh scheme-tests/bench/driver.sh
EXTRA_DIST += scheme-tests/bench/classic scheme-tests/bench/further
EXTRA_DIST += scheme-tests/bench/bench.py scheme-tests/bench/measure.py scheme-tests/bench/race.py \
	scheme-tests/bench/translate.py

# BENCH holds options and section names, as in `make bench BENCH='--runs=3 classic'`.
.PHONY: bench
bench: all
	@python3 -B $(srcdir)/scheme-tests/bench/bench.py $(BENCH)

include scheme-tests/bench/binary-trees/local.mk
