/* What uscheme-lab heap can be asked. Each function prints its answer, and returns a status. */
#ifndef USCHEME_LAB_QUESTIONS_H
#define USCHEME_LAB_QUESTIONS_H

#include "lab/heap/input.h"

int answer_unreachable(struct input input);
int answer_cycles(struct input input);
int answer_compact(struct input input);

/* The lab's own code and SQLite's take about half of this. */
enum { LEAST_MEMORY_BYTES = 8 << 20 };

/* As answer_unreachable, for JSON Lines of any size, while the process holds at most `bytes`. */
int answer_unreachable_within(struct input input, size_t bytes);

#endif
