include src/common/local.mk

# The interpreter. All but main is a library, so that tests can link it.
noinst_LTLIBRARIES += libinterpreter.la
libinterpreter_la_LIBADD = libcommon.la libheap.la
libinterpreter_la_CPPFLAGS = $(AM_CPPFLAGS) $(READLINE_CFLAGS)
libinterpreter_la_LIBTOOLFLAGS = --tag=disable-shared
libinterpreter_la_SOURCES = \
  src/runtime/census.c src/runtime/tally.c src/runtime/deep_stack.c \
  src/runtime/failure.c src/runtime/print.c src/runtime/runtime.c src/runtime/runtime.h \
  src/runtime/value.h src/runtime/walk.c \
  src/syntax/hints.c src/syntax/keywords.c src/syntax/primitives.def src/syntax/reader.c \
  src/syntax/resolve.c src/syntax/syntax.h src/syntax/resolver.h \
  src/syntax/scope.c src/syntax/sexp.c src/syntax/tree.h \
  src/toplevel/command_line.c src/toplevel/commands.c src/toplevel/describe.c src/toplevel/files.c \
  src/toplevel/forms.c src/toplevel/heap_paths.c src/toplevel/prompt.c src/toplevel/record_form.c \
  src/toplevel/reports.c src/toplevel/session.c src/toplevel/signals.c src/toplevel/source.c \
  src/toplevel/tests.c src/toplevel/toplevel.h
if WITH_READLINE
libinterpreter_la_SOURCES += src/toplevel/readline_editor.c src/toplevel/history_file.c
libinterpreter_la_LIBADD += $(READLINE_LIBS)
else
libinterpreter_la_SOURCES += src/toplevel/plain_editor.c
endif

src/toplevel/texts.c: Makefile src/embed.sh src/toplevel/predefined.scm
	$(AM_V_GEN)$(MKDIR_P) src/toplevel && name=$$(echo uscheme | sed '$(transform)') && \
	$(SHELL) $(srcdir)/src/embed.sh predefined_scm $(srcdir)/src/toplevel/predefined.scm >$@.tmp && \
	echo "const char program_suffix[] = \"$${name##*uscheme}\";" >>$@.tmp && mv $@.tmp $@
nodist_libinterpreter_la_SOURCES = src/toplevel/texts.c
CLEANFILES += src/toplevel/texts.c
EXTRA_DIST += src/embed.sh src/toplevel/predefined.scm

dist_man_MANS += docs/uscheme.1
bin_PROGRAMS += uscheme
uscheme_SOURCES = src/toplevel/main.c
uscheme_LDADD = libinterpreter.la
uscheme_LDFLAGS = $(GC_EXPORT_LDFLAGS)

include src/vm/local.mk
