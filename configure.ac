AC_INIT([uscheme], [1.0])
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

AC_SEARCH_LIBS([dlopen], [dl])
# A collector that is loaded calls the heap in the program that loads it.
AC_SUBST([GC_EXPORT_LDFLAGS], ['-Wl,--dynamic-list=$(srcdir)/gc/exports.list'])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; Debian calls it pkgconf])])
PKG_CHECK_MODULES([JANSSON], [jansson], [],
  [AC_MSG_ERROR([Jansson is missing; Debian calls it libjansson-dev])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_WITH([readline],
  [AS_HELP_STRING([--without-readline], [build a prompt with no line editing])],
  [], [with_readline=yes])
AS_IF([test "$with_readline" != no],
  [PKG_CHECK_MODULES([READLINE], [readline], [],
    [AC_MSG_ERROR([GNU Readline is missing; Debian calls it libreadline-dev. Or pass --without-readline])])])
AM_CONDITIONAL([WITH_READLINE], [test "$with_readline" != no])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
