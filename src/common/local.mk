# What uscheme, uscheme-lab and the sorting programs share.
noinst_LTLIBRARIES += libcommon.la
libcommon_la_LIBTOOLFLAGS = --tag=disable-shared
libcommon_la_SOURCES = src/common/options.c src/common/options.h src/common/outputs.c \
  src/common/outputs.h src/common/platform.c src/common/platform.h \
  src/common/program.c src/common/program.h gc/base/array.h gc/base/map.h
