# The compiler and the machine, parts of the interpreter.
libinterpreter_la_SOURCES += \
  src/compile/assemble.c src/compile/bytecode.h src/compile/disassemble.c src/compile/generate.c \
  src/compile/inline.c src/compile/instructions.def src/compile/liveness.c src/compile/lower.c \
  src/compile/passes.h src/compile/select.c src/compile/specialise.c src/compile/terms.c \
  src/vm/dispatch.c src/vm/fused.h src/vm/instructions.h src/vm/internal.h src/vm/lifetime.c src/vm/machine.c \
  src/vm/machine.h src/vm/primitives.c src/vm/slow.c src/vm/stack.c \
  src/vm/backtrace.c src/vm/profile.c src/vm/titles.c src/vm/trace.c

machine_scripts = tests/machine/calls.sh tests/machine/profile.sh tests/machine/stack.sh \
  tests/machine/titles.sh tests/machine/specialise.sh
TESTS += $(machine_scripts)
EXTRA_DIST += $(machine_scripts) tests/machine/calls.txt tests/machine/specialise.txt
