# uscheme-lab compare and minheap, their tests, and the analysis.
uscheme_lab_SOURCES += $(compare_logic) %D%/charts.c %D%/compare.c %D%/experiment.c %D%/folder.c \
  %D%/interpreter.c %D%/minheap.c %D%/page.c %D%/questions.c \
  src/lab/common/figures.c src/lab/common/run.c src/lab/common/measure.h \
  src/lab/common/setup.c src/lab/common/workloads.c
# What turns rows into sentences, and runs nothing.
compare_logic = %D%/answers.c %D%/compare.h %D%/crossing.c %D%/results.c %D%/rows.c \
  %D%/samples.c src/lab/common/table.c src/lab/common/text.c
lab_embedded += %D%/report/report.css %D%/report/styles.gp %D%/report/layout.gp %D%/report/heap.gp \
  %D%/report/pauses.gp %D%/report/time.gp %D%/report/touched.gp %D%/report/work.gp

check_LTLIBRARIES += tests/lab/compare/moody.la
tests_lab_compare_moody_la_SOURCES = tests/lab/compare/moody.c
tests_lab_compare_moody_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)
check_PROGRAMS += tests/lab/compare/sentences
tests_lab_compare_sentences_SOURCES = tests/lab/compare/sentences.c $(compare_logic) \
  src/lab/common/lab.c
tests_lab_compare_sentences_LDADD = libcommon.la -lm
compare_tests = tests/lab/compare/compare.sh tests/lab/compare/interpreters.sh \
  tests/lab/compare/report.sh
TESTS += tests/lab/compare/sentences $(compare_tests)
BROWSER_TESTS += tests/lab/compare/page.sh
EXTRA_DIST += $(compare_tests) tests/lab/compare/measuring.sh tests/lab/compare/page.mjs \
  tests/lab/compare/page.sh

# Rewrites the tables, data and pictures of docs/analysis.md, in the source tree.
.PHONY: analysis
analysis: all
	PATH="$(abs_builddir):$$PATH" PYTHONPATH="$(abs_srcdir)/scheme-tests/bench" \
	  python3 -B $(srcdir)/docs/analysis/regenerate.py
