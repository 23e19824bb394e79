# What the last release promised.
promise_tests = %D%/compatible.sh %D%/formats.sh %D%/history.sh
TESTS += $(promise_tests)
EXTRA_DIST += $(promise_tests) %D%/1.0

# Tests of the product as a whole. They build it again, or read the manual, and so have targets of
# their own.
release_tests = tests/release/from-tarball.sh tests/release/from-git.sh tests/release/examples.sh \
	tests/release/links.sh tests/release/options.sh
EXTRA_DIST += $(release_tests) tests/release/installed.sh tests/release/run-examples.sh
CLEANFILES += $(release_tests:.sh=.log) $(release_tests:.sh=.trs)

.PHONY: check-release check-docs
check-release: all
	$(MAKE) $(AM_MAKEFLAGS) dist
	tarball=$(distdir).tar.gz $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(release_tests)'

check-docs: all
	$(AM_TESTS_ENVIRONMENT) PAGES='$(PAGES)' bash $(srcdir)/tests/release/examples.sh
