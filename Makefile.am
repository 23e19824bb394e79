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
EXTRA_DIST = bootstrap docs tests/skipped.c
TESTS =
SLOW_TESTS =
BROWSER_TESTS =

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export srcdir='$(abs_srcdir)' builddir='$(abs_builddir)' \
  with_readline='$(with_readline)' with_sqlite='$(with_sqlite)' with_libarchive='$(with_libarchive)' \
  CC='$(CC)' COLLECTOR_LDFLAGS='$(COLLECTOR_LDFLAGS)';

include gc/local.mk
include src/local.mk
include src/lab/local.mk
include src/sorts/local.mk
include scheme-tests/local.mk
include tests/collectors/local.mk
include tests/interpreter/local.mk
include tests/interpreter/random/local.mk
include tests/portable/local.mk
include tests/release/local.mk

# Other names of a program: each is a link, and so are its man page and its completion.
uscheme_links = uscheme-copy uscheme-ms uscheme-compact
completion_links = $(uscheme_links) uscheme-lab mergetest inserttest
completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST += src/completion.bash
CLEANFILES += $(uscheme_links)

all-local: $(uscheme_links)
$(uscheme_links):
	$(AM_V_GEN)ln -sf uscheme $@

# Shell functions for the hooks. `installed NAME ...` applies --program-prefix and its like, and
# `link_to TARGET SUFFIX NAME ...` makes links in the current folder.
link_functions = \
  installed() { printf '%s\n' "$$@" | sed '$(transform)'; }; \
  link_to() { \
    target=$$(installed "$$1") suffix=$$2; shift 2; \
    for name in $$(installed "$$@"); do ln -sf "$$target$$suffix" "$$name$$suffix" || exit; done; \
  }

install-exec-hook:
	$(link_functions); cd '$(DESTDIR)$(bindir)' && link_to uscheme '' $(uscheme_links)

install-data-hook:
	$(link_functions); cd '$(DESTDIR)$(man1dir)' && \
	link_to uscheme .1 $(uscheme_links) && link_to mergetest .1 inserttest
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	$(link_functions); names=$$(installed uscheme $(completion_links) | paste -sd ' ' -); \
	sed "/^complete /s/ uscheme .*/ $$names/" $(srcdir)/src/completion.bash >completion.tmp && \
	$(INSTALL_DATA) completion.tmp '$(DESTDIR)$(completiondir)'/"$$(installed uscheme)" && \
	rm completion.tmp && cd '$(DESTDIR)$(completiondir)' && link_to uscheme '' $(completion_links)

uninstall-hook:
	$(link_functions); for name in $$(installed uscheme $(completion_links)); do \
	  rm -f '$(DESTDIR)$(bindir)'/$$name '$(DESTDIR)$(man1dir)'/$$name.1 \
	    '$(DESTDIR)$(completiondir)'/$$name; \
	done

# The man pages are kept in git, since a build for another system cannot run --help.
.PHONY: update-man
update-man: all
	for page in $(dist_man_MANS); do \
	  PATH='$(abs_builddir)':$$PATH $(AWK) -f $(srcdir)/docs/fill-man-page.awk $(srcdir)/$$page \
	    >page.tmp && mv page.tmp $(srcdir)/$$page || exit; \
	done

# Tests that take too long for `make check`.
.PHONY: check-slow
check-slow:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(SLOW_TESTS)'
CLEANFILES += $(SLOW_TESTS:.sh=.log) $(SLOW_TESTS:.sh=.trs)

# Tests of the lab's pages, which need Node and a browser. With no driver, they are skipped.
.PHONY: check-browser
check-browser:
	-$(srcdir)/tests/web/install
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(BROWSER_TESTS)'
CLEANFILES += $(BROWSER_TESTS:.sh=.log) $(BROWSER_TESTS:.sh=.trs)

# Builds again with counters, runs the tests, and reports the lines that they reached.
# SANITIZED skips the test that refuses memory, which would crash the code that saves the counters.
.PHONY: coverage coverage-report
coverage:
	$(MKDIR_P) coverage/html
	cd coverage && $(abs_srcdir)/configure --quiet --disable-static --enable-assertions \
	  CC=gcc CFLAGS='-g -O1 --coverage'
	find coverage '(' -name '*.gcda' -o -name '*conftest*' ')' -delete
	$(MAKE) $(AM_MAKEFLAGS) -C coverage check
	SANITIZED=1 $(MAKE) $(AM_MAKEFLAGS) -C coverage check-slow
	$(MAKE) $(AM_MAKEFLAGS) coverage-report

# Gcovr's filters are relative to the folder that it runs in.
counts = $(abs_builddir)/coverage/counts.json
coverage-report:
	cd $(srcdir) && gcovr --filter gc/ --filter src/ --json '$(counts)' '$(abs_builddir)/coverage' \
	  --html-details '$(abs_builddir)/coverage/html/index.html'
	cd $(srcdir) && for part in gc/ src/; do gcovr --add-tracefile '$(counts)' --filter $$part; done

distclean-local:
	rm -rf coverage
