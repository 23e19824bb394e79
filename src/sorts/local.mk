# mergetest and inserttest.
bin_PROGRAMS += mergetest inserttest
sort_test_sources = src/sorts/sort-test.c src/sorts/sort-test.h
mergetest_SOURCES = src/sorts/mergetest.c $(sort_test_sources)
inserttest_SOURCES = src/sorts/inserttest.c $(sort_test_sources)
mergetest_LDADD = libcommon.la
inserttest_LDADD = libcommon.la
dist_man_MANS += docs/mergetest.1
