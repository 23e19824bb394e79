# Tests of single collectors, and of the toolkit. tests/gc and scheme-tests run on all the collectors.

TESTS += %D%/check-collectors %D%/built-on.sh %D%/concurrent-mid-cycle.sh %D%/repeat.sh \
  %D%/released-statistics.sh
SLOW_TESTS += %D%/concurrent-races.sh
EXTRA_DIST += %D%/built-on.sh %D%/wrapper.c %D%/concurrent-mid-cycle.sh %D%/concurrent-races.sh \
  %D%/repeat.sh %D%/released-statistics.sh %D%/released-statistics.txt

check_PROGRAMS += %D%/shuffle %D%/check-collectors
tests_collectors_shuffle_SOURCES = %D%/shuffle.c
tests_collectors_shuffle_LDADD = libheap.la

if HAVE_CHECK
# This program has its own worker, whose thread the tests can refuse.
tests_collectors_check_collectors_SOURCES = %D%/check-collectors.c %D%/collectors.h \
  %D%/concurrent.c %D%/conservative.c %D%/generational.c %D%/ms.c %D%/refcount.c \
  %D%/refusable-worker.c %D%/sizing.c %D%/support.c tests/gc/fixture.c
tests_collectors_check_collectors_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
tests_collectors_check_collectors_LDADD = libheap.la $(CHECK_LIBS)
else
tests_collectors_check_collectors_SOURCES = tests/skipped.c
endif
