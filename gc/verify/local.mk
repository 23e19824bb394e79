# The verifier, a part of the heap library.
libheap_la_SOURCES += gc/verify/barriers.c gc/verify/compare.c gc/verify/crash.c \
  gc/verify/diagnose.c gc/verify/draw.c gc/verify/known.c gc/verify/layout.c gc/verify/memory.c \
  gc/verify/names.c gc/verify/poison.c gc/verify/promises.c gc/verify/report.c gc/verify/report.h \
  gc/verify/sliding.c gc/verify/snapshot.c gc/verify/snapshot.h gc/verify/verifier.h \
  gc/verify/verify.c gc/verify/wrapper.h
