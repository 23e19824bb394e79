# uscheme-lab compare, minheap and view, their tests, and the analysis.
uscheme_lab_SOURCES += src/lab/measure/verbs.h \
  src/lab/measure/compare.c src/lab/measure/minheap.c src/lab/measure/view.c \
  src/lab/measure/setup.c src/lab/measure/setup.h src/lab/measure/programs.c \
  src/lab/measure/run.c src/lab/measure/run.h src/lab/measure/figures.c src/lab/measure/figures.h \
  src/lab/measure/experiment.c src/lab/measure/experiment.h src/lab/measure/results.c \
  src/lab/measure/report.c src/lab/measure/report.h src/lab/measure/charts.c \
  src/lab/measure/findings.c src/lab/measure/frames.c src/lab/measure/frames.h \
  src/lab/measure/table.c src/lab/measure/table.h src/lab/measure/text.c src/lab/measure/text.h \
  src/lab/measure/embedded.h
uscheme_lab_LDADD += -lm

# Each file becomes a string that is named for its folder and itself: viewer_page_html.
measure_embedded = src/lab/measure/viewer/page.html src/lab/measure/viewer/style.css \
  src/lab/measure/viewer/recording.js src/lab/measure/viewer/layout.js \
  src/lab/measure/viewer/paint.js src/lab/measure/viewer/pane.js \
  src/lab/measure/viewer/controls.js \
  src/lab/measure/report/index.html src/lab/measure/report/common.gp \
  src/lab/measure/report/work.gp src/lab/measure/report/touched.gp \
  src/lab/measure/report/time.gp src/lab/measure/report/pauses.gp src/lab/measure/report/heap.gp
src/lab/measure/embedded.c: src/embed.sh $(measure_embedded)
	$(AM_V_GEN)$(MKDIR_P) src/lab/measure && for file in $(measure_embedded); do \
	  name=$$(echo "$${file#src/lab/measure/}" | tr /. __); \
	  $(SHELL) $(srcdir)/src/embed.sh "$$name" "$(srcdir)/$$file" || exit; \
	done >$@.tmp && mv $@.tmp $@
nodist_uscheme_lab_SOURCES += src/lab/measure/embedded.c
CLEANFILES += src/lab/measure/embedded.c
EXTRA_DIST += $(measure_embedded)

check_LTLIBRARIES += tests/measure/moody.la
tests_measure_moody_la_SOURCES = tests/measure/moody.c
tests_measure_moody_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)
measure_tests = tests/measure/compare.sh tests/measure/report.sh tests/measure/view.sh \
  tests/measure/browser.sh
TESTS += $(measure_tests)
EXTRA_DIST += $(measure_tests) tests/measure/common.sh tests/measure/browser.mjs \
  tests/measure/chromium.mjs tests/measure/lint
dist_man_MANS += docs/uscheme-lab.1

# Rewrites the tables, data and pictures of docs/analysis.md, in the source tree.
.PHONY: analysis
analysis: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/docs/analysis/regenerate.sh
