# The verifier, a part of the heap library.
libgc_la_SOURCES += gc/verify/verify.c gc/verify/verifier.h gc/verify/memory.c \
  gc/verify/layout.c gc/verify/known.c gc/verify/snapshot.c gc/verify/snapshot.h \
  gc/verify/compare.c gc/verify/diagnose.c gc/verify/promises.c gc/verify/sliding.c \
  gc/verify/barriers.c gc/verify/poison.c gc/verify/crash.c \
  gc/verify/report.c gc/verify/report.h gc/verify/names.c gc/verify/draw.c
libgc_la_SOURCES += gc/verify/record.c gc/verify/record.h gc/verify/record_parts.h \
  gc/verify/record_map.c gc/verify/record_text.c
