/* What the programs need of the system, and POSIX does not offer. */
#ifndef USCHEME_COMMON_PLATFORM_H
#define USCHEME_COMMON_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/resource.h>
#include <sys/types.h>

/* ru_maxrss in KiB, whatever unit the system gives it in. */
long system_peak_kib(const struct rusage *usage);
/* The memory that a running process occupies now, or 0 if the system will not say. */
size_t system_resident_bytes(pid_t process);
/* True if every thread of it is known to be asleep now, as opposed to waiting for a core. */
bool system_is_asleep(pid_t process);

/* What this process and its children may use in all: the machine's, or a container's if less. */
struct system_limits {
    double bytes, cores; /* Gradescope's default has half a core */
};

struct system_limits system_limits(void);
/* Whole cores, and at least 1. */
size_t system_core_count(void);
/* The processor, its cores and the system, for a reader. The text lasts until the next call. */
const char *system_description(void);

/* Makes a new thread share the first one's malloc arena. glibc would reserve 64 MiB of address
 * space for another. */
void share_malloc_arena(void);
/* Gives freed memory back to the system, where malloc would keep it. */
void return_free_memory(void);

#endif
