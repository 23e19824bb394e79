# uscheme-lab. Each verb adds its sources and tests in a fragment of its own.
bin_PROGRAMS += uscheme-lab
uscheme_lab_SOURCES = src/lab/main.c %D%/common/build.c %D%/common/foreign.c %D%/common/guard.c \
  %D%/common/lab.c %D%/common/lab.h %D%/common/locate.c %D%/common/process.c %D%/common/scratch.c
uscheme_lab_CPPFLAGS = $(AM_CPPFLAGS) -DLAB_SOURCE_HEADERS='"$(srcdir)/gc"' \
  -DLAB_INSTALLED_PROGRAMS='"$(bindir)"' -DLAB_INSTALLED_HEADERS='"$(pkgincludedir)"'
uscheme_lab_LDADD = libcommon.la libheap.la $(JANSSON_LIBS) -lm
uscheme_lab_LDFLAGS = $(GC_EXPORT_LDFLAGS)
dist_man_MANS += docs/uscheme-lab.1

# Each file in this list becomes a string that is named for it: source_copy_c.
lab_embedded =
src/lab/embedded.c: Makefile src/embed.sh $(lab_embedded)
	$(AM_V_GEN)$(MKDIR_P) src/lab && for file in $(lab_embedded); do \
	  name=source_$$(basename "$$file" | tr .- __); \
	  $(SHELL) $(srcdir)/src/embed.sh "$$name" "$(srcdir)/$$file" || exit; \
	done >$@.tmp && mv $@.tmp $@
# What --program-prefix and its like make of each program's name.
src/lab/names.c: Makefile
	$(AM_V_GEN)$(MKDIR_P) src/lab && { echo 'const char *const lab_installed_names[] = {'; \
	  for name in $(bin_PROGRAMS); do \
	    echo "\"$$name\", \"$$(echo $$name | sed '$(transform)')\","; \
	  done; echo '0};'; } >$@
nodist_uscheme_lab_SOURCES = src/lab/embedded.c src/lab/names.c
CLEANFILES += src/lab/embedded.c src/lab/names.c
EXTRA_DIST += $(lab_embedded)

include src/lab/check/local.mk
include src/lab/compare/local.mk
include src/lab/grade/local.mk
include src/lab/heap/local.mk
include src/lab/new/local.mk
include src/lab/view/local.mk
