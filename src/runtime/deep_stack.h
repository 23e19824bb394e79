/* The resolver and the compiler recurse on source, so they need more C stack than is usual. */
#ifndef RUNTIME_DEEP_STACK_H
#define RUNTIME_DEEP_STACK_H

#include <stddef.h>

/* How deeply source may nest. This bounds the recursion of everything that walks source or trees.
 * It is lower when address space is short. */
size_t most_nesting(void);

/* Runs `action` with room for source nested that deep. */
void run_on_deep_stack(void *(*action)(void *), void *argument);

#endif
