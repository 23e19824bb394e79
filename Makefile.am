# One non-recursive build. Each part adds to these lists in its own fragment.
ACLOCAL_AMFLAGS = -I build-aux/m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/gc -I$(srcdir)/src
AM_CFLAGS = -std=c11 -Wall -Wextra -fvisibility=hidden $(JANSSON_CFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap
TESTS =

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export srcdir='$(abs_srcdir)' builddir='$(abs_builddir)';

include gc/local.mk
include gc/verify/local.mk
include src/local.mk
include src/lab/local.mk
include src/lab/measure/local.mk
include scheme-tests/local.mk
