# uscheme-lab heap, and its tests.
uscheme_lab_SOURCES += src/lab/heap/compact.c src/lab/heap/graph.c src/lab/heap/graph.h \
  src/lab/heap/heap.c src/lab/heap/input.c src/lab/heap/input.h src/lab/heap/unreachable.c

TESTS += tests/lab/heap/heap.sh
EXTRA_DIST += tests/lab/heap/heap.sh tests/lab/heap/heaps.json
check_PROGRAMS += tests/lab/heap/heap-model
tests_lab_heap_heap_model_SOURCES = tests/lab/heap/heap-model.c
tests_lab_heap_heap_model_LDADD = $(JANSSON_LIBS)
