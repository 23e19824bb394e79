# uscheme-lab, and the tests of new, check and heap.
bin_PROGRAMS += uscheme-lab
uscheme_lab_SOURCES = src/lab/main.c src/lab/lab.c src/lab/lab.h src/lab/locate.c \
  src/lab/process.c src/lab/process.h
uscheme_lab_CPPFLAGS = $(AM_CPPFLAGS) -DLAB_SOURCE_HEADERS='"$(srcdir)/gc"' \
  -DLAB_INSTALLED_HEADERS='"$(pkgincludedir)"'
uscheme_lab_LDADD = libgc.la $(JANSSON_LIBS)
uscheme_lab_LDFLAGS = $(GC_EXPORT_LDFLAGS)
nodist_uscheme_lab_SOURCES =
