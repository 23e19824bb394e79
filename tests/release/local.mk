# What the last release promised.
promise_tests = %D%/compatible.sh %D%/formats.sh %D%/history.sh
TESTS += $(promise_tests)
EXTRA_DIST += $(promise_tests) %D%/1.0

# Tests of the product as a whole. They build it again, or read the manual, and so have targets of
# their own.
release_tests = %D%/from-tarball.sh %D%/from-git.sh %D%/examples.sh
TESTS += %D%/bootstrap.sh %D%/container.sh %D%/layers.sh %D%/links.sh %D%/options.sh
EXTRA_DIST += $(release_tests) %D%/bootstrap.sh %D%/layers.sh %D%/layers.py %D%/links.sh \
  %D%/container.sh %D%/options.sh %D%/installed.sh %D%/run-examples.sh
CLEANFILES += $(release_tests:.sh=.log) $(release_tests:.sh=.trs)

.PHONY: check-release check-docs
check-release: all
	$(MAKE) $(AM_MAKEFLAGS) dist
	tarball=$(distdir).tar.gz $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(release_tests)'

check-docs: all
	$(AM_TESTS_ENVIRONMENT) PAGES='$(PAGES)' bash $(srcdir)/%D%/examples.sh

installcheck-local:
	$(AM_TESTS_ENVIRONMENT) prefix='$(prefix)' transform='$(transform)' bash $(srcdir)/%D%/installed.sh
