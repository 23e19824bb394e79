# uscheme-lab new, and its tests.
uscheme_lab_SOURCES += src/lab/new/new.c
lab_embedded += $(gc_collectors) src/lab/new/homework.md src/lab/new/template.md \
  src/lab/new/template.mk src/lab/new/starters/plain-starter.c src/lab/new/starters/sizing-step.md \
  src/lab/new/starters/copy-starter.in src/lab/new/starters/copy-steps.md \
  src/lab/new/starters/ms-starter.in src/lab/new/starters/ms-steps.md \
  src/lab/new/starters/compact-starter.in src/lab/new/starters/compact-steps.md

lab_new_object = src/lab/new/uscheme_lab-new.$(OBJEXT)
$(lab_new_object): gc/builtins.def

TESTS += tests/lab/new/new.sh
SLOW_TESTS += tests/lab/new/steps.sh
EXTRA_DIST += tests/lab/new/new.sh tests/lab/new/steps.sh tests/lab/new/solve.awk \
  tests/lab/new/solutions tests/lab/new/released
