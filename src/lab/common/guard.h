/* A guard is a process that waits for the lab to die, however it dies, and then tidies up. */
#ifndef USCHEME_LAB_GUARD_H
#define USCHEME_LAB_GUARD_H

#include <sys/types.h>

/* fork, with every stream flushed first. A failure ends the lab. */
pid_t lab_fork(void);

/* The guard leads a process group of its own, so that a signal to the lab's group misses it. */
pid_t guard_start(void (*tidy_up)(void));
/* Kills the guard and whatever has joined its group. */
void guard_dismiss(pid_t guard);

#endif
