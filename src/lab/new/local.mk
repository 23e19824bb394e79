# uscheme-lab new, and its test.
uscheme_lab_SOURCES += src/lab/new/new.c
lab_embedded += src/lab/new/starter.c src/lab/new/template.md src/lab/new/template.mk gc/compact.c \
  gc/conservative.c gc/copy.c gc/generational.c gc/incremental.c gc/ms.c

TESTS += tests/lab/new/new.sh
EXTRA_DIST += tests/lab/new/new.sh
