# The compiler and the machine, parts of the interpreter.
libinterpreter_la_SOURCES += \
  src/compile/assemble.c src/compile/bodies.c src/compile/bytecode.h src/compile/calls.c \
  src/compile/control.c src/compile/disassemble.c src/compile/draft.h src/compile/emit.c \
  src/compile/facts.c src/compile/facts.h src/compile/generate.c src/compile/generator.h \
  src/compile/inline.c src/compile/instructions.def src/compile/liveness.c src/compile/lower.c \
  src/compile/lower.h src/compile/mask.c src/compile/mask.h src/compile/notes.h \
  src/compile/operations.c src/compile/order.c src/compile/shortcuts.c src/compile/steps.c \
  src/compile/term.c src/compile/term.h src/compile/variables.c src/compile/versions.c \
  src/compile/versions.h \
  src/vm/backtrace.c src/vm/code.c src/vm/dispatch.c src/vm/faults.c src/vm/frames.c \
  src/vm/fused.def src/vm/instructions.h src/vm/internal.h src/vm/machine.c src/vm/machine.h \
  src/vm/profile.c src/vm/profile.h src/vm/slow.c src/vm/stack.c src/vm/titles.c

machine_scripts = tests/machine/calls.sh tests/machine/profile.sh tests/machine/stack.sh \
  tests/machine/titles.sh tests/machine/versions.sh
TESTS += $(machine_scripts)
EXTRA_DIST += $(machine_scripts) tests/machine/calls.txt tests/machine/versions.txt
