# Tests of the verifier, and of uscheme-lab new, check and heap.
lab_tests = tests/lab/new.sh tests/lab/classic-faults.sh tests/lab/verifier.sh tests/lab/heap.sh
lab_slow_tests = tests/lab/further-faults.sh tests/lab/correct-collectors.sh tests/lab/no-memory.sh
TESTS += $(lab_tests)
SLOW_TESTS += $(lab_slow_tests)
EXTRA_DIST += $(lab_tests) $(lab_slow_tests) tests/lab/plant.sh tests/lab/faults \
  tests/lab/free-list.c tests/lab/heaps.json

check_PROGRAMS += tests/lab/heap-model tests/lab/misuse
tests_lab_heap_model_SOURCES = tests/lab/heap-model.c src/lab/lab.c src/lab/process.c
tests_lab_heap_model_LDADD = $(JANSSON_LIBS)
tests_lab_misuse_SOURCES = tests/lab/misuse.c
tests_lab_misuse_LDADD = libgc.la

check_LTLIBRARIES += tests/lab/refuse.la
tests_lab_refuse_la_SOURCES = tests/lab/refuse.c
tests_lab_refuse_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)
