# The recorder of snapshots, a part of the heap library.
libheap_la_SOURCES += gc/record/history.c gc/record/history.h gc/record/json.c gc/record/json.h \
  gc/record/map.c gc/record/map.h gc/record/objects.c gc/record/picture.c gc/record/picture.h \
  gc/record/recorder.c gc/record/recorder.h
