# Where uscheme was when this folder was made.
USCHEME_HEADERS = {{headers}}
USCHEME_LAB = {{lab}}

CFLAGS = -g -O2 -Wall -Wextra

# The gc_ functions come from the program that loads the collector, so there is no library to link.
{{name}}.so: {{name}}.c $(wildcard *.h) Makefile
	$(CC) -I$(USCHEME_HEADERS) $(CPPFLAGS) $(CFLAGS) -fPIC -shared $(LDFLAGS) -o $@ {{name}}.c

check: {{name}}.so
	$(USCHEME_LAB) check ./{{name}}.so

clean:
	rm -f {{name}}.so

.PHONY: check clean
