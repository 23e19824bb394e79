# uscheme-lab grade, and its tests.
uscheme_lab_SOURCES += %D%/archive.c %D%/challenges.c %D%/class.c %D%/course.h %D%/destinations.c \
  %D%/examine.c %D%/feedback.c %D%/grade.c %D%/gradebook.c %D%/jobs.c %D%/score.c \
  %D%/submission.c
lab_embedded += %D%/corrector.c
if WITH_LIBARCHIVE
uscheme_lab_CPPFLAGS += -DWITH_LIBARCHIVE $(ARCHIVE_CFLAGS)
uscheme_lab_LDADD += $(ARCHIVE_LIBS)
endif

TESTS += tests/lab/grade/submissions.sh tests/lab/grade/downloads.sh
SLOW_TESTS += tests/lab/grade/class.sh tests/lab/grade/scores.sh
EXTRA_DIST += tests/lab/grade/submissions.sh tests/lab/grade/downloads.sh \
  tests/lab/grade/class.sh tests/lab/grade/scores.sh
