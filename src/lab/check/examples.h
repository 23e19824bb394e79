/* The scripts that check tries, from the plainest to the hardest. */
#ifndef USCHEME_LAB_EXAMPLES_H
#define USCHEME_LAB_EXAMPLES_H

#include "lab/check/script.h"

/* Fills an empty script with a stage's `index`th, and returns its title; NULL follows the last. */
typedef const char *script_maker(struct script *script, size_t index, uint64_t seed);

script_maker make_hand_built, make_random, make_growing, make_large, make_exhausting;

/* Appends steps that a program might take, which depend on the seed alone. */
void add_random_steps(struct script *script, size_t count, uint64_t seed);

#endif
