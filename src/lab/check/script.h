/* A script says what a program does to a heap, in steps such as `xs = pair 1 ys`.
 *
 * Every list of steps is a valid script, which a correct collector passes: a step that makes no
 * sense does nothing. So a failing script can be shrunk by changing it blindly.
 */
#ifndef USCHEME_LAB_SCRIPT_H
#define USCHEME_LAB_SCRIPT_H

#include "lab/check/stages.h"

enum action {
#define STEP(action, spelling, objects, has_parts) action,
#include "lab/check/steps.def"
#undef STEP
    ACTION_COUNT
};

/* The roots are numbered in this order. */
enum { FIRST_CONSTANT = 4, FIRST_TEMPORARY = 6, FIRST_LOCAL = 8, ROOT_COUNT = 12 };
extern const char *const script_root_names[ROOT_COUNT];

/* What may stand in a place, by the letter that marks the place in a step's spelling. */
enum role {
    ROLE_ROOT = 'R',
    ROLE_VALUE = 'V', /* a root, a number or nil, which is 0 */
    ROLE_COUNT = 'N', /* how much to do, from 1 up */
    ROLE_INDEX = 'I', /* which word, from 0 up */
    ROLE_FIGURE = 'F' /* any other number from 0 up; the shrinker leaves it alone */
};

struct operand {
    enum role role;
    bool is_root;
    int64_t number;
};

static inline struct operand script_number(int64_t number) {
    return (struct operand){ROLE_VALUE, false, number};
}

enum { MOST_OPERANDS = 3, GREATEST_NUMBER = 1000000000 };

struct step {
    enum action action;
    struct operand operands[MOST_OPERANDS];
};

struct script {
    struct step *items;
    size_t count, capacity;
};

/* Appends steps that are separated by semicolons or line ends. A bad one ends the lab. */
void script_add(struct script *script, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The steps, with "; " between them. The time grows with the square of the script's length. */
char *script_text(const struct script *script);
size_t step_parts(const struct step *step);
/* The objects that a step, or a script, asks for. */
size_t step_objects(const struct step *step);
size_t script_objects(const struct script *script);
/* The number that the last such step gives (1 if it takes none), or else `otherwise`. */
size_t script_option(const struct script *script, enum action option, size_t otherwise);
/* The most cells that the heap may have. */
size_t script_ceiling(const struct script *script);

/* The scripts that check tries, from the plainest to the hardest. */
script_maker make_hand_built, make_random, make_growing, make_large, make_exhausting;

/* Appends steps that a program might take, which depend on the seed alone. */
void add_random_steps(struct script *script, size_t count, uint64_t seed);

#endif
