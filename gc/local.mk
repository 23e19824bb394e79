# The heap library and its tests.

# The built-in collectors; the first is the default. gc/NAME.c defines gc_NAME_collector.
gc_collectors = gc/copy.c
gc_collectors += gc/ms.c
gc_collectors += gc/compact.c
gc_collectors += gc/generational.c
gc_collectors += gc/incremental.c
gc_collectors += gc/conservative.c
gc_collectors += gc/refcount.c
gc_collectors += gc/concurrent.c

# The same list for C, as lines such as GC_BUILTIN(copy).
gc/builtins.def: Makefile
	$(AM_V_GEN)$(MKDIR_P) gc && for file in $(gc_collectors); do \
	  echo "GC_BUILTIN($$(basename $$file .c))"; done >$@
BUILT_SOURCES += gc/builtins.def
CLEANFILES += gc/builtins.def
# BUILT_SOURCES does not serve `make uscheme`. The variable keeps Automake's own rule for the object.
gc_registry_object = gc/heap/registry.lo
$(gc_registry_object): gc/builtins.def

# The programs link this statically, and pass GC_EXPORT_LDFLAGS so that a loaded collector can call it.
noinst_LTLIBRARIES += libheap.la
libheap_la_LIBADD = $(JANSSON_LIBS) -lpthread
libheap_la_SOURCES = $(gc_collectors) gc/host/host.c gc/host/host.h
libheap_la_SOURCES += gc/support/bitmap.c gc/support/c_stack.c gc/support/marker.c \
  gc/support/space.c gc/support/sweeper.c gc/support/system.c gc/support/system.h \
  gc/support/worker.c
libheap_la_SOURCES += gc/heap/allocate.c gc/heap/heap.c gc/heap/heap.h gc/heap/log.c \
  gc/heap/output.c gc/heap/pause.c gc/heap/registry.c gc/heap/settings.c \
  gc/heap/sizing.c gc/heap/statistics.c gc/heap/units.c

# The installed library. Only what the installed headers declare is visible.
lib_LTLIBRARIES += libuscheme-gc.la
libuscheme_gc_la_SOURCES =
libuscheme_gc_la_LIBADD = libheap.la
libuscheme_gc_la_LDFLAGS = -version-info 3:0:2 -no-undefined

gcincludedir = $(includedir)/uscheme
gcinclude_HEADERS = gc/gc.h gc/collector.h
gctoolkitdir = $(gcincludedir)/support
gctoolkit_HEADERS = gc/support/bitmap.h gc/support/c_stack.h gc/support/forwarding.h \
  gc/support/marker.h gc/support/space.h gc/support/sweeper.h gc/support/worker.h \
  gc/support/worklist.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = uscheme-gc.pc
uscheme-gc.pc: gc/uscheme-gc.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
	  -e 's|@includedir[@]|$(includedir)|' -e 's|@VERSION[@]|$(VERSION)|' \
	  -e 's|@PRIVATE_LIBS[@]|$(libheap_la_LIBADD) $(LIBS)|' $(srcdir)/gc/uscheme-gc.pc.in >$@
CLEANFILES += uscheme-gc.pc
EXTRA_DIST += gc/uscheme-gc.pc.in

TESTS += tests/gc/headers.sh tests/gc/check-gc
EXTRA_DIST += tests/gc/headers.sh
check_PROGRAMS += tests/gc/check-gc
if HAVE_CHECK
tests_gc_check_gc_SOURCES = tests/gc/check-gc.c tests/gc/fixture.c tests/gc/fixture.h \
  tests/gc/test_model.c tests/gc/test_options.c \
  tests/gc/test_output.c tests/gc/test_scarcity.c tests/gc/test_shapes.c tests/gc/test_sizing.c \
  tests/gc/test_work.c
tests_gc_check_gc_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS) -DBUILD_FOLDER='"$(abs_builddir)"'
tests_gc_check_gc_LDADD = libheap.la $(CHECK_LIBS)

# Without -rpath, Libtool would not make a shared object that is never installed.
check_LTLIBRARIES += tests/gc/blank-collector.la
tests_gc_blank_collector_la_SOURCES = tests/gc/blank-collector.c
tests_gc_blank_collector_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)
else
tests_gc_check_gc_SOURCES = tests/skipped.c
endif

include gc/verify/local.mk
include gc/record/local.mk
