# Builds for other systems. They download library sources and take minutes, so they stand apart.
portable_tests = %D%/musl.sh %D%/aarch64.sh %D%/macos.sh
EXTRA_DIST += $(portable_tests) %D%/foreign.sh
CLEANFILES += $(portable_tests:.sh=.log) $(portable_tests:.sh=.trs)

.PHONY: check-portable
check-portable:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(portable_tests)'
