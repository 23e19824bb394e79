# uscheme-lab check.
uscheme_lab_SOURCES += src/lab/check/check.c src/lab/check/cost.c src/lab/check/examples.c \
  src/lab/check/finding.c src/lab/check/heap_size.c \
  src/lab/check/homework.c src/lab/check/interpreter.c \
  src/lab/check/model.c \
  src/lab/check/mutator.c src/lab/check/random.c src/lab/check/rig.c \
  src/lab/check/script.c src/lab/check/shrink.c src/lab/check/stages.c \
  src/lab/check/stages.h %D%/steps.def src/lab/check/subject.c src/lab/check/trial.c src/lab/check/trial.h \
  src/lab/check/true_figures.c
uscheme_lab_CPPFLAGS += -DLAB_COLLECTOR_LDFLAGS='"$(COLLECTOR_LDFLAGS)"'
lab_embedded += src/lab/check/programs/closures.scm src/lab/check/programs/lists.scm \
  src/lab/check/programs/sort.scm src/lab/check/programs/stack.scm src/lab/common/frame.sh
lab_embedded += %D%/foreign/prelude.scm %D%/foreign/sharing.scm %D%/foreign/frames.scm \
  %D%/foreign/cycles.scm %D%/foreign/quoted.scm %D%/foreign/deep.scm \
  %D%/foreign/steady.scm %D%/foreign/garbage.scm

include tests/lab/check/local.mk
