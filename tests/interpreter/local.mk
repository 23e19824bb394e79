# Tests of the interpreter that a file of cases cannot hold.
check_PROGRAMS += tests/interpreter/random-program
tests_interpreter_random_program_SOURCES = tests/interpreter/random/main.c \
  tests/interpreter/random/data.c tests/interpreter/random/data.h \
  tests/interpreter/random/generator.c tests/interpreter/random/generator.h \
  tests/interpreter/random/grammar.c tests/interpreter/random/grammar.h \
  tests/interpreter/random/reference.c tests/interpreter/random/reference.h

check_PROGRAMS += tests/interpreter/terminal
tests_interpreter_terminal_SOURCES = tests/interpreter/terminal.c

interpreter_scripts = tests/interpreter/random.sh tests/interpreter/prompt.sh \
  tests/interpreter/editing.sh tests/interpreter/files.sh tests/interpreter/outputs.sh \
  tests/interpreter/endings.sh tests/interpreter/messages.sh tests/interpreter/quoted.sh \
  tests/interpreter/sizes.sh tests/interpreter/debugging.sh
TESTS += $(interpreter_scripts)
SLOW_TESTS += tests/interpreter/endless.sh
EXTRA_DIST += $(interpreter_scripts) tests/interpreter/endless.sh tests/interpreter/terminal.sh \
  tests/interpreter/messages.txt tests/interpreter/debugging.txt tests/interpreter/stuck.c
CLEANFILES += random-failure.scm

# More random programs than `make check` runs, as in `make check-random SEEDS='1 5000'`.
.PHONY: check-random
check-random: uscheme tests/interpreter/random-program
	$(AM_TESTS_ENVIRONMENT) SEEDS='$(SEEDS)' bash $(srcdir)/tests/interpreter/random.sh

TESTS += tests/interpreter/check-interpreter
check_PROGRAMS += tests/interpreter/check-interpreter
if HAVE_CHECK
tests_interpreter_check_interpreter_SOURCES = tests/interpreter/suites.c \
  tests/interpreter/suites.h tests/interpreter/compiler.c tests/interpreter/reading.c
tests_interpreter_check_interpreter_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
tests_interpreter_check_interpreter_LDADD = libinterpreter.la $(CHECK_LIBS)
else
tests_interpreter_check_interpreter_SOURCES = tests/skipped.c
endif

# Builds again in fuzz/, with Clang, and fuzzes there. A finding is left as fuzz/crash-*.
# Tracing comparisons is slow, and the dictionary already has the words.
FUZZ_SECONDS = 300
fuzz_flags = -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
  -fno-sanitize-coverage=trace-cmp
EXTRA_PROGRAMS += tests/interpreter/fuzzer
tests_interpreter_fuzzer_SOURCES = tests/interpreter/fuzz.c
tests_interpreter_fuzzer_LDADD = libinterpreter.la
tests_interpreter_fuzzer_LDFLAGS = -fsanitize=fuzzer
EXTRA_DIST += tests/interpreter/fuzz.sh
.PHONY: fuzz
fuzz:
	$(MKDIR_P) fuzz
	cd fuzz && $(abs_srcdir)/configure --quiet --disable-static CC=clang \
	  CFLAGS='-g -O1 $(fuzz_flags)'
	$(MAKE) $(AM_MAKEFLAGS) -C fuzz uscheme tests/interpreter/fuzzer
	cd fuzz && bash $(abs_srcdir)/tests/interpreter/fuzz.sh $(abs_srcdir) $(FUZZ_SECONDS)
