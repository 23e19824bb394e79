# The verifier, a part of the heap library.
libheap_la_SOURCES += gc/host/profile.h gc/verify/barriers.c gc/verify/crash.c \
  gc/verify/diagnose.c gc/verify/draw.c gc/verify/fail.c gc/verify/finding.c gc/verify/finding.h \
  gc/verify/guard.c gc/verify/known.c gc/verify/names.c gc/verify/poison.c gc/verify/promises.c \
  gc/verify/runs.c gc/verify/signals.c gc/verify/skipped.c gc/verify/sliding.c \
  gc/verify/snapshot.c gc/verify/trace.c gc/verify/verifier.h gc/verify/verify.c

TESTS += tests/gc/verify/verifier.sh
EXTRA_DIST += tests/gc/verify/verifier.sh
check_PROGRAMS += tests/gc/verify/misuse tests/gc/verify/guest
tests_gc_verify_guest_SOURCES = tests/gc/verify/guest.c
tests_gc_verify_guest_LDADD = libheap.la
tests_gc_verify_misuse_SOURCES = tests/gc/verify/misuse.c
tests_gc_verify_misuse_LDADD = libheap.la
