AC_INIT([uscheme], [1.1])
AC_CONFIG_SRCDIR([gc/gc.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([the package pkgconf is missing])])

AC_PROG_CC
AM_PROG_AR
LT_INIT

AC_COMPILE_IFELSE([AC_LANG_SOURCE([[_Static_assert(sizeof(void *) == 8, "");]])], [],
  [AC_MSG_ERROR([uscheme needs a C11 compiler for a 64-bit system])])

AC_ARG_ENABLE([assertions],
  [AS_HELP_STRING([--enable-assertions], [check the code's invariants as it runs])])
AS_IF([test "$enable_assertions" != yes], [AC_DEFINE([NDEBUG])])

# What differs between systems. Only gc/support/system.c and src/common/platform.c ask.

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_CHECK_FUNCS([mallopt proc_pid_rusage pthread_get_stackaddr_np pthread_getattr_np \
  sched_getaffinity])

# A collector that is loaded calls the heap in the program that loads it. So that program exports
# the heap's functions, and the collector is linked without them. -Bsymbolic binds a collector to its
# own functions, though the program or libc has others of the same names; macOS does so unasked.
AC_SUBST([GC_EXPORT_LDFLAGS], [-export-dynamic])
AC_MSG_CHECKING([how to link a collector])
COLLECTOR_LDFLAGS='-shared -Wl,-Bsymbolic'
user_ldflags=$LDFLAGS
LDFLAGS="$LDFLAGS -fPIC $COLLECTOR_LDFLAGS"
AC_LINK_IFELSE([AC_LANG_CALL([], [gc_visit_roots])], [],
  [COLLECTOR_LDFLAGS='-shared -undefined dynamic_lookup'])
LDFLAGS=$user_ldflags
AC_MSG_RESULT([$COLLECTOR_LDFLAGS])
AC_SUBST([COLLECTOR_LDFLAGS])

# Libraries

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; Debian calls it pkgconf])])

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [],
  [AC_MSG_ERROR([Jansson 2.11 or later is missing; Debian calls it libjansson-dev])])

AC_ARG_WITH([readline],
  [AS_HELP_STRING([--without-readline], [build a prompt with no line editing])],
  [], [with_readline=yes])
AS_IF([test "$with_readline" != no],
  [PKG_CHECK_MODULES([READLINE], [readline >= 8.0], [],
    [AC_MSG_ERROR([GNU Readline 8.0 or later is missing; Debian calls it libreadline-dev. Or pass --without-readline])])])
AC_SUBST([with_readline])
AM_CONDITIONAL([WITH_READLINE], [test "$with_readline" != no])

AC_ARG_WITH([sqlite],
  [AS_HELP_STRING([--without-sqlite], [leave out uscheme-lab heap unreachable --memory])])
AS_IF([test "$with_sqlite" != no],
  [PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.8.3], [with_sqlite=yes],
    [AS_IF([test "$with_sqlite" = yes],
      [AC_MSG_ERROR([SQLite 3.8.3 or later is missing; Debian calls it libsqlite3-dev])])
     AC_MSG_WARN([SQLite is missing, so uscheme-lab heap unreachable will lack --memory])
     with_sqlite=no])])
AC_SUBST([with_sqlite])
AM_CONDITIONAL([WITH_SQLITE], [test "$with_sqlite" = yes])

AC_ARG_WITH([libarchive],
  [AS_HELP_STRING([--without-libarchive], [build a uscheme-lab grade that opens no zip or tar])],
  [], [with_libarchive=yes])
AS_IF([test "$with_libarchive" != no],
  [PKG_CHECK_MODULES([ARCHIVE], [libarchive >= 3.3], [],
    [AC_MSG_ERROR([libarchive 3.3 or later is missing; Debian calls it libarchive-dev. Or pass --without-libarchive])])])
AC_SUBST([with_libarchive])
AM_CONDITIONAL([WITH_LIBARCHIVE], [test "$with_libarchive" != no])

PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
