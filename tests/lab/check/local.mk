# Tests of uscheme-lab check.
check_tests = %D%/classic-faults.sh %D%/command.sh
check_slow_tests = %D%/further-faults.sh %D%/correct-collectors.sh %D%/no-memory.sh \
  %D%/homework-faults.sh %D%/tools.sh %D%/interpreters.sh
TESTS += $(check_tests)
SLOW_TESTS += $(check_slow_tests)
EXTRA_DIST += $(check_tests) $(check_slow_tests) %D%/plant.sh %D%/faults %D%/designs tests/frozen

check_LTLIBRARIES += %D%/refuse.la
%C%_refuse_la_SOURCES = %D%/refuse.c
%C%_refuse_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)
