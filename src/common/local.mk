# What uscheme, uscheme-lab and the sorting programs share.
noinst_LTLIBRARIES += libcommon.la
libcommon_la_LIBTOOLFLAGS = --tag=disable-shared
libcommon_la_SOURCES = src/common/common.h src/common/options.c src/common/outputs.c \
  src/common/platform.c src/common/program.c gc/base/array.h gc/base/map.h
