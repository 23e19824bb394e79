# The lab that made this folder; or, on a machine without that one, the lab on PATH.
MADE_BY = {{lab}}
USCHEME_LAB ?= $(if $(shell command -v $(MADE_BY) 2>/dev/null),$(MADE_BY),uscheme-lab)

CFLAGS = {{flags}}

# The gc_ functions come from the program that loads the collector, so there is no library to link.
# -Bsymbolic keeps a function of yours from being replaced by one of the same name there or in libc.
SHARED = -fPIC -shared -pthread
ifeq ($(shell uname),Darwin)
SHARED += -undefined dynamic_lookup
else
SHARED += -Wl,-Bsymbolic
endif

{{name}}.so: {{name}}.c $(wildcard *.h) Makefile
	headers=$$($(USCHEME_LAB) --headers) && \
	$(CC) -I"$$headers" $(CPPFLAGS) $(CFLAGS) $(SHARED) $(LDFLAGS) -o $@ {{name}}.c -lm

check: {{name}}.so
	$(USCHEME_LAB) check {{options}}./{{name}}.so

clean:
	rm -f {{name}}.so

.PHONY: check clean
