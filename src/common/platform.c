/* The one file of src/ that differs between systems. configure chooses the branches. */
#include "common/platform.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef HAVE_MALLOPT /* glibc */
#include <malloc.h>

void share_malloc_arena(void) {
    mallopt(M_ARENA_MAX, 1);
}

void return_free_memory(void) {
    malloc_trim(0);
}

#else

void share_malloc_arena(void) {
}

void return_free_memory(void) {
}

#endif

#ifdef HAVE_SCHED_GETAFFINITY /* Linux, where a container may have only some of the cores */
#include <sched.h>

size_t system_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

#else

size_t system_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

#endif

#ifdef HAVE_PROC_PID_RUSAGE /* macOS */
#include <libproc.h>

long system_peak_kib(const struct rusage *usage) {
    return usage->ru_maxrss / 1024;
}

size_t system_resident_bytes(pid_t process) {
    struct rusage_info_v0 usage;
    int status = proc_pid_rusage(process, RUSAGE_INFO_V0, (rusage_info_t *)&usage);
    return status == 0 ? usage.ri_phys_footprint : 0;
}

bool system_is_asleep(pid_t process) {
    struct proc_taskinfo task;
    int size = proc_pidinfo(process, PROC_PIDTASKINFO, 0, &task, sizeof task);
    return size == sizeof task && task.pti_numrunning == 0;
}

#else

long system_peak_kib(const struct rusage *usage) {
    return usage->ru_maxrss;
}

/* The second number in statm counts the resident pages. */
size_t system_resident_bytes(pid_t process) {
    char text[64];
    snprintf(text, sizeof text, "/proc/%ld/statm", (long)process);
    FILE *file = fopen(text, "r");
    if (file == NULL) {
        return 0;
    }
    int count = fscanf(file, "%*s %20s", text);
    fclose(file);
    return count == 1 ? strtoul(text, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

/* In a thread's stat, the state follows its name, which is in brackets. */
static bool is_thread_asleep(const char *path) {
    char text[64] = "";
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return false;
    }
    const char *bracket = fgets(text, sizeof text, file) != NULL ? strrchr(text, ')') : NULL;
    fclose(file);
    return bracket != NULL && strncmp(bracket, ") S", strlen(") S")) == 0;
}

bool system_is_asleep(pid_t process) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%ld/task/*/stat", (long)process);
    glob_t threads = {0};
    bool is_asleep = glob(pattern, GLOB_NOSORT, NULL, &threads) == 0;
    for (size_t i = 0; is_asleep && i < threads.gl_pathc; i++) {
        is_asleep = is_thread_asleep(threads.gl_pathv[i]);
    }
    globfree(&threads);
    return is_asleep;
}

#endif
