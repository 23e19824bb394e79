# The recorder of snapshots, a part of the heap library.
libheap_la_SOURCES += gc/record/record.c gc/record/record.h gc/record/record_map.c \
  gc/record/record_parts.h gc/record/record_text.c
