/* The one file of src/ that differs between systems. configure chooses the branches. */
#include "common/common.h"

#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef HAVE_MALLOPT /* glibc */
#include <malloc.h>
#endif

void share_malloc_arena(void) {
#ifdef HAVE_MALLOPT
    mallopt(M_ARENA_MAX, 1);
#endif
}

void return_free_memory(void) {
#ifdef HAVE_MALLOPT
    malloc_trim(0);
#endif
}

/* Containers. A control group's limit binds every group below it. Other systems have no such files,
 * and so no limits. */

/* The number at `index` in a file; 0 for "max", -1 or a missing file, which all mean no limit. */
static double read_number(const char *folder, const char *name, int index) {
    char text[2 * PATH_MAX];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "r");
    if (file == NULL) {
        return 0;
    }
    int count = fscanf(file, index == 0 ? "%30s" : "%*s %30s", text);
    fclose(file);
    return count == 1 && text[0] != '-' ? strtod(text, NULL) : 0;
}

static void lower_limit(double *limit, double amount, double unit) {
    if (amount > 0 && unit > 0 && amount / unit < *limit) {
        *limit = amount / unit;
    }
}

/* A folder has the files of version 2 or of version 1. */
static void obey_group(struct system_limits *limits, const char *folder) {
    lower_limit(&limits->bytes, read_number(folder, "memory.max", 0), 1);
    lower_limit(&limits->bytes, read_number(folder, "memory.limit_in_bytes", 0), 1);
    lower_limit(&limits->cores, read_number(folder, "cpu.max", 0),
                read_number(folder, "cpu.max", 1));
    lower_limit(&limits->cores, read_number(folder, "cpu.cfs_quota_us", 0),
                read_number(folder, "cpu.cfs_period_us", 0));
}

/* A line is ID:CONTROLLERS:PATH. A container may see its own group at the top of the mount, and
 * nothing at PATH, so this goes all the way up. */
static void obey_line(struct system_limits *limits, char *line) {
    const char *mount = "/sys/fs/cgroup";
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (line == NULL) {
        return;
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/%s%s/", mount, controllers, strsep(&line, "\n"));
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/')) != NULL;) {
        *slash = '\0';
        obey_group(limits, folder);
    }
}

static void obey_control_groups(struct system_limits *limits) {
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (file == NULL) {
        return;
    }
    for (char line[PATH_MAX]; fgets(line, sizeof line, file) != NULL;) {
        if (strstr(line, "::") || strstr(line, ":memory:") || strstr(line, "cpu,") ||
            strstr(line, "cpu:")) {
            obey_line(limits, line);
        }
    }
    fclose(file);
}

static long core_count(void) {
#ifdef HAVE_SCHED_GETAFFINITY /* Linux, where a process may have only some of the cores */
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

struct system_limits system_limits(void) {
    struct system_limits limits = {(double)INT64_MAX, core_count() > 0 ? (double)core_count() : 1};
    lower_limit(&limits.bytes, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), 1);
    obey_control_groups(&limits);
    return limits;
}

size_t system_core_count(void) {
    double cores = system_limits().cores;
    return cores > 1 ? (size_t)cores : 1;
}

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
    char folder[64];
    snprintf(folder, sizeof folder, "/proc/%ld", (long)process);
    return (size_t)read_number(folder, "statm", 1) * (size_t)sysconf(_SC_PAGESIZE);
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

/* POSIX does not name the processor. Where Linux does not either, its kind must do. */
const char *system_description(void) {
    static char text[BUFSIZ];
    char model[128] = "";
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file != NULL) {
        while (fgets(text, sizeof text, file) != NULL) {
            sscanf(text, "model name : %127[^\n]", model);
        }
        fclose(file);
    }
    struct utsname system = {0};
    uname(&system);
    snprintf(text, sizeof text, "%s, %zu cores, %.100s %.100s",
             model[0] != '\0' ? model : system.machine, system_core_count(), system.sysname,
             system.release);
    return text;
}
