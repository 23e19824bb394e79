# Tests of what only refcount and concurrent do. tests/gc and scheme-tests run on them too.

TESTS += tests/collectors/check-collectors tests/collectors/mid-cycle.sh tests/collectors/repeat.sh
SLOW_TESTS += tests/collectors/races.sh
EXTRA_DIST += tests/collectors/mid-cycle.sh tests/collectors/races.sh tests/collectors/repeat.sh

check_PROGRAMS += tests/collectors/shuffle tests/collectors/check-collectors
tests_collectors_shuffle_SOURCES = tests/collectors/shuffle.c
tests_collectors_shuffle_LDADD = libheap.la

if HAVE_CHECK
# This program has its own worker, whose thread the tests can refuse.
tests_collectors_check_collectors_SOURCES = tests/collectors/counting.c tests/collectors/marking.c \
  tests/collectors/pauses.c tests/collectors/pauses.h tests/collectors/refusable-worker.c \
  tests/gc/fixture.c
tests_collectors_check_collectors_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
tests_collectors_check_collectors_LDADD = libheap.la $(CHECK_LIBS)
else
tests_collectors_check_collectors_SOURCES = tests/skipped.c
endif
