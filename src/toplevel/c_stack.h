/* The resolver and the compiler recurse on source, so they need more C stack than is usual. */
#ifndef TOPLEVEL_C_STACK_H
#define TOPLEVEL_C_STACK_H

/* Runs `action` with room for source nested MOST_NESTING deep. */
void run_on_deep_stack(void *(*action)(void *), void *argument);

#endif
