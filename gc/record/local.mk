# The recorder of snapshots, a part of the heap library.
libheap_la_SOURCES += gc/record/fates.c gc/record/history.c gc/record/json.c gc/record/map.c \
  gc/record/objects.c gc/record/picture.c gc/record/record.h gc/record/recorder.c
