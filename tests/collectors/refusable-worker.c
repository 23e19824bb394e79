/* The worker, built so that a test can refuse it a thread. It takes the place of the library's. */
#include "collectors.h"

#include <errno.h>
#include <pthread.h>

bool threads_are_refused;

#define pthread_create(...) (threads_are_refused ? EAGAIN : pthread_create(__VA_ARGS__))
#include "support/worker.c" // NOLINT(bugprone-suspicious-include)
