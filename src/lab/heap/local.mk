# uscheme-lab heap, and its tests.
uscheme_lab_SOURCES += %D%/compaction.c %D%/description.c %D%/garbage.c %D%/graph.c %D%/heap.h \
  %D%/heap_verb.c %D%/input.c %D%/lines.c
if WITH_SQLITE
uscheme_lab_SOURCES += %D%/on_disk.c
uscheme_lab_CPPFLAGS += -DWITH_SQLITE $(SQLITE_CFLAGS)
uscheme_lab_LDADD += $(SQLITE_LIBS)
endif

TESTS += tests/lab/heap/heap.sh
EXTRA_DIST += tests/lab/heap/heap.sh tests/lab/heap/heaps.json
SLOW_TESTS += tests/lab/heap/on-disk.sh
EXTRA_DIST += tests/lab/heap/on-disk.sh
check_PROGRAMS += tests/lab/heap/heap-model
tests_lab_heap_heap_model_SOURCES = tests/lab/heap/heap-model.c
tests_lab_heap_heap_model_LDADD = $(JANSSON_LIBS)
