# uscheme-lab, its verbs new, check and heap, and their tests.
bin_PROGRAMS += uscheme-lab
uscheme_lab_SOURCES = src/lab/main.c src/lab/lab.c src/lab/lab.h src/lab/locate.c \
  src/lab/process.c src/lab/process.h src/lab/embedded.h src/lab/new/new.c \
  src/lab/check/check.c src/lab/check/stages.c src/lab/check/stages.h src/lab/check/random.c \
  src/lab/check/script.c src/lab/check/script.h src/lab/check/trial.c src/lab/check/trial.h \
  src/lab/check/mutator.c src/lab/check/mutator.h src/lab/check/model.c src/lab/check/model.h \
  src/lab/check/subject.c src/lab/check/subject.h src/lab/check/shrink.c src/lab/check/shrink.h \
  src/lab/check/finding.c src/lab/check/finding.h src/lab/check/programs.c \
  src/lab/check/programs.h src/lab/check/replay.c src/lab/check/replay.h \
  src/lab/heap/heap.c src/lab/heap/input.c src/lab/heap/input.h src/lab/heap/graph.c \
  src/lab/heap/graph.h src/lab/heap/unreachable.c src/lab/heap/compact.c
uscheme_lab_CPPFLAGS = $(AM_CPPFLAGS) -DLAB_SOURCE_HEADERS='"$(srcdir)/gc"' \
  -DLAB_INSTALLED_HEADERS='"$(pkgincludedir)"'
uscheme_lab_LDADD = libgc.la $(JANSSON_LIBS)
uscheme_lab_LDFLAGS = $(GC_EXPORT_LDFLAGS)

# Each file becomes a string that is named for it: source_copy_c.
lab_templates = src/lab/new/starter.c src/lab/new/template.mk src/lab/new/template.md \
  src/lab/check/programs/lists.scm src/lab/check/programs/closures.scm \
  src/lab/check/programs/stack.scm src/lab/check/programs/sort.scm
lab_embedded = $(lab_templates) gc/copy.c gc/ms.c gc/compact.c gc/generational.c \
  gc/incremental.c gc/conservative.c
src/lab/embedded.c: src/embed.sh $(lab_embedded)
	$(AM_V_GEN)$(MKDIR_P) src/lab && for file in $(lab_embedded); do \
	  name=source_$$(basename "$$file" | tr . _); \
	  $(SHELL) $(srcdir)/src/embed.sh "$$name" "$(srcdir)/$$file" || exit; \
	done >$@.tmp && mv $@.tmp $@
nodist_uscheme_lab_SOURCES = src/lab/embedded.c
CLEANFILES += src/lab/embedded.c
EXTRA_DIST += $(lab_templates)
