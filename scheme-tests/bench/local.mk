# The benchmarks, and the tests of their answers and their harness.
TESTS += %D%/answers.sh
EXTRA_DIST += %D%/answers.sh %D%/driver.sh %D%/translation.sh \
  %D%/classic %D%/further %D%/course %D%/higher-order \
  %D%/bench.py %D%/heap_figures.py %D%/race.py %D%/translate.py

# BENCH holds options and section names, as in `make bench BENCH='--runs=3 classic'`.
.PHONY: bench check-bench
bench: all
	@python3 -B $(srcdir)/%D%/bench.py $(BENCH)

check-bench:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='%D%/driver.sh %D%/translation.sh'
CLEANFILES += %D%/driver.log %D%/driver.trs %D%/translation.log %D%/translation.trs

# The binary-trees benchmark, which `make bench` builds when it needs it.
trees_programs = binary-trees-heap binary-trees-libgc binary-trees-malloc
EXTRA_PROGRAMS += $(trees_programs)
CLEANFILES += $(trees_programs)

trees_driver = %D%/binary-trees/trees.c %D%/binary-trees/trees.h
binary_trees_heap_SOURCES = $(trees_driver) %D%/binary-trees/on_heap.c
binary_trees_heap_LDADD = libheap.la
binary_trees_malloc_SOURCES = $(trees_driver) %D%/binary-trees/on_malloc.c %D%/binary-trees/nodes.h
binary_trees_libgc_SOURCES = $(trees_driver) %D%/binary-trees/on_libgc.c %D%/binary-trees/nodes.h
binary_trees_libgc_LDADD = -lgc

# Heaps of other shapes, likewise.
EXTRA_PROGRAMS += shapes-heap shapes-libgc
CLEANFILES += shapes-heap shapes-libgc
shapes_heap_SOURCES = %D%/shapes/shapes.c %D%/shapes/objects.h
shapes_heap_LDADD = libheap.la
shapes_libgc_SOURCES = $(shapes_heap_SOURCES)
shapes_libgc_CPPFLAGS = -DLIBGC
shapes_libgc_LDADD = -lgc
