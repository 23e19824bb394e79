# The heap library and its tests.

# The programs link this statically, and pass GC_EXPORT_LDFLAGS so that a loaded collector can call it.
noinst_LTLIBRARIES += libgc.la
libgc_la_LIBADD = $(JANSSON_LIBS) -lpthread
libgc_la_SOURCES = \
  gc/copy.c gc/ms.c gc/compact.c gc/generational.c gc/incremental.c gc/conservative.c \
  gc/support/allocate.c gc/support/bitmap.c gc/support/c_stack.c gc/support/heap.c \
  gc/support/heap.h gc/support/log.c gc/support/marker.c gc/support/options.c gc/support/pause.c \
  gc/support/registry.c gc/support/roots.c gc/support/sizing.c gc/support/space.c \
  gc/support/statistics.c gc/support/sweeper.c gc/support/units.c \
  gc/support/wrapper.h

# The installed library. Only what the installed headers declare is visible.
lib_LTLIBRARIES += libuscheme-gc.la
libuscheme_gc_la_SOURCES =
libuscheme_gc_la_LIBADD = libgc.la
libuscheme_gc_la_LDFLAGS = -version-info 1:0:0 -no-undefined

gcincludedir = $(includedir)/uscheme
gcinclude_HEADERS = gc/gc.h gc/collector.h
gctoolkitdir = $(gcincludedir)/support
gctoolkit_HEADERS = gc/support/bitmap.h gc/support/marker.h gc/support/space.h gc/support/sweeper.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = uscheme-gc.pc
uscheme-gc.pc: gc/uscheme-gc.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
	  -e 's|@includedir[@]|$(includedir)|' -e 's|@VERSION[@]|$(VERSION)|' \
	  -e 's|@PRIVATE_LIBS[@]|$(libgc_la_LIBADD) $(LIBS)|' $(srcdir)/gc/uscheme-gc.pc.in >$@
CLEANFILES += uscheme-gc.pc
EXTRA_DIST += gc/exports.list gc/uscheme-gc.pc.in

if HAVE_CHECK
TESTS += tests/gc/check-gc
check_PROGRAMS += tests/gc/check-gc
tests_gc_check_gc_SOURCES = \
  tests/gc/fixture.c tests/gc/fixture.h tests/gc/conservative.c tests/gc/model.c \
  tests/gc/options.c tests/gc/output.c tests/gc/scarcity.c tests/gc/shapes.c tests/gc/sizing.c \
  tests/gc/work.c
tests_gc_check_gc_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS) -DBUILD_FOLDER='"$(abs_builddir)"'
tests_gc_check_gc_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=mmap,--wrap=mprotect
tests_gc_check_gc_LDADD = libgc.la $(CHECK_LIBS)

# Without -rpath, Libtool would not make a shared object that is never installed.
check_LTLIBRARIES += tests/gc/blank-collector.la
tests_gc_blank_collector_la_SOURCES = tests/gc/blank-collector.c
tests_gc_blank_collector_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)
endif

include scheme-tests/bench/binary-trees/local.mk
