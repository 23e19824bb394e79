# The binary-trees benchmark, which `make bench` builds when it needs it.
trees_programs = binary-trees-heap binary-trees-libgc binary-trees-malloc
EXTRA_PROGRAMS += $(trees_programs)
CLEANFILES += $(trees_programs)

trees_driver = %D%/main.c %D%/trees.h
binary_trees_heap_SOURCES = $(trees_driver) %D%/heap.c
binary_trees_heap_LDADD = libheap.la
binary_trees_malloc_SOURCES = $(trees_driver) %D%/malloc.c %D%/nodes.h
binary_trees_libgc_SOURCES = $(trees_driver) %D%/libgc.c %D%/nodes.h
binary_trees_libgc_LDADD = -lgc
EXTRA_DIST += scheme-tests/bench/heap_figures.py
