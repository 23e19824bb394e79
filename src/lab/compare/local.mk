# uscheme-lab compare and minheap, their tests, and the analysis.
uscheme_lab_SOURCES += src/lab/compare/charts.c src/lab/compare/compare.c \
  src/lab/compare/experiment.c src/lab/compare/experiment.h src/lab/compare/findings.c \
  src/lab/compare/minheap.c src/lab/compare/report.c src/lab/compare/report.h \
  src/lab/compare/results.c src/lab/common/figures.c src/lab/common/figures.h src/lab/common/run.c \
  src/lab/common/run.h src/lab/common/setup.c src/lab/common/setup.h src/lab/common/table.c \
  src/lab/common/table.h src/lab/common/text.c src/lab/common/text.h src/lab/common/workloads.c
lab_embedded += src/lab/compare/report/common.gp src/lab/compare/report/heap.gp \
  src/lab/compare/report/index.html src/lab/compare/report/pauses.gp \
  src/lab/compare/report/time.gp src/lab/compare/report/touched.gp src/lab/compare/report/work.gp

check_LTLIBRARIES += tests/lab/compare/moody.la
tests_lab_compare_moody_la_SOURCES = tests/lab/compare/moody.c
tests_lab_compare_moody_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)
compare_tests = tests/lab/compare/compare.sh tests/lab/compare/report.sh
TESTS += $(compare_tests)
EXTRA_DIST += $(compare_tests) tests/lab/compare/measuring.sh

# Rewrites the tables, data and pictures of docs/analysis.md, in the source tree.
.PHONY: analysis
analysis: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/docs/analysis/regenerate.sh
