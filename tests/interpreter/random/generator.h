/* Random top-level forms, from the templates in grammar.c. */
#ifndef RANDOM_GENERATOR_H
#define RANDOM_GENERATOR_H

#include <stdbool.h>
#include <stdio.h>

void start_generating(unsigned seed);
bool one_in(int n);

void generate_form(FILE *text);
/* Says that the last form succeeded, so later ones may use what it defined. */
void keep_form(void);

#endif
