# Other systems, and another browser. They download library sources or take minutes, so they stand
# apart.
foreign_builds = %D%/musl.sh %D%/aarch64.sh %D%/macos.sh %D%/llvm.sh
portable_tests = $(foreign_builds) tests/lab/view/firefox.sh
EXTRA_DIST += $(foreign_builds) %D%/foreign.sh
CLEANFILES += $(portable_tests:.sh=.log) $(portable_tests:.sh=.trs)

.PHONY: check-portable
check-portable:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(portable_tests)'
