# The calls that an error in a random program should list.
tests_interpreter_random_program_SOURCES += %D%/calls.c %D%/calls.h
EXTRA_DIST += %D%/calls.awk
