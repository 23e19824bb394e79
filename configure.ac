AC_INIT([uscheme], [1.2])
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
  [AC_MSG_ERROR([uscheme needs GCC or Clang, for a 64-bit system])])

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

# OPTIONAL_LIBRARY(name, PREFIX, module, Debian's package, what is left out without it)
m4_define([OPTIONAL_LIBRARY],
  [AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $5])])
   AS_IF([test "$with_$1" != no],
     [PKG_CHECK_MODULES([$2], [$3], [with_$1=yes],
       [AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([$3 is missing; Debian calls it $4])])
        AC_MSG_WARN([$3 ($4) is missing, so this build will lack $5])
        with_$1=no])])
   AC_SUBST([with_$1])])

OPTIONAL_LIBRARY([sqlite], [SQLITE], [sqlite3 >= 3.8.3], [libsqlite3-dev],
  [uscheme-lab heap unreachable --memory])
AM_CONDITIONAL([WITH_SQLITE], [test "$with_sqlite" = yes])

OPTIONAL_LIBRARY([libarchive], [ARCHIVE], [libarchive >= 3.3], [libarchive-dev],
  [the opening of zip and tar files in uscheme-lab grade])
AM_CONDITIONAL([WITH_LIBARCHIVE], [test "$with_libarchive" = yes])

PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
