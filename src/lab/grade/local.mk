# uscheme-lab grade, and its tests.
uscheme_lab_SOURCES += src/lab/grade/challenges.c src/lab/grade/course.c src/lab/grade/course.h \
  src/lab/grade/feedback.c src/lab/grade/grade.c src/lab/grade/gradebook.c src/lab/grade/jobs.c \
  src/lab/grade/jobs.h src/lab/grade/scoring.c src/lab/grade/submission.c src/lab/grade/submission.h \
  src/lab/grade/destinations.c

TESTS += tests/lab/grade/submissions.sh
SLOW_TESTS += tests/lab/grade/class.sh
EXTRA_DIST += tests/lab/grade/submissions.sh tests/lab/grade/class.sh
