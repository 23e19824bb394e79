/* Starting, reading from, limiting and reaping a child process. Each child joins the process group
 * of a guard. The lab kills that group when the child ends, and the guard kills it if the lab dies.
 */
#include "lab/common/lab.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child reports errno on the third pipe if it cannot start. */
enum { OUTPUT, ERRORS, START_ERROR, PIPE_COUNT };
enum { READ_SIZE = 4096, POLL_MS = 20 };

struct process {
    struct process_request request;
    pid_t pid, guard;
    struct pollfd readers[PIPE_COUNT];
    struct process_text texts[PIPE_COUNT];
    enum process_ending ending;
    double seconds, seconds_asleep; /* since it started; since it was last seen awake */
    double last_look;
};

static int require(int result, const char *action) {
    if (result < 0) {
        fatal("cannot %s: %s", action, strerror(errno));
    }
    return result;
}

/* Starting */

static void kill_own_group(void) {
    kill(-getpid(), SIGKILL);
}

static void close_all(const int *writers) {
    for (int i = 0; i < PIPE_COUNT; i++) {
        close(writers[i]);
    }
}

/* getppid covers a lab that died before the child was in the guard's group. */
static _Noreturn void become_child(const struct process *process, pid_t lab, int input,
                                   const int *writers) {
    const struct process_request *request = &process->request;
    /* These fail only if a lower limit already holds. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (request->cpu_seconds > 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){request->cpu_seconds, request->cpu_seconds + 1});
    }
    if (setpgid(0, process->guard) == 0 && getppid() == lab && dup2(input, STDIN_FILENO) >= 0 &&
        dup2(writers[OUTPUT], STDOUT_FILENO) >= 0 && dup2(writers[ERRORS], STDERR_FILENO) >= 0 &&
        (request->folder == NULL || chdir(request->folder) == 0)) {
        if (request->function != NULL) {
            close_all(writers);
            exit_early(request->function(request->argument));
        }
        execvp(request->argv[0], (char *const *)request->argv);
    }
    int error = errno;
    _exit(write(writers[START_ERROR], &error, sizeof error) < 0 ? 126 : 127);
}

/* Returns the end to write to. */
static int open_pipe(struct pollfd *reader) {
    int ends[2];
    require(pipe(ends), "make a pipe");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *reader = (struct pollfd){.fd = ends[0], .events = POLLIN};
    return ends[1];
}

struct process *process_start(const struct process_request *request) {
    struct process *process = allocate_items(1, sizeof *process);
    *process = (struct process){.request = *request,
                                .guard = guard_start(kill_own_group),
                                .last_look = clock_seconds(CLOCK_MONOTONIC)};
    int input = request->input_size > 0 ? scratch_file(request->input, request->input_size)
                                        : require(open("/dev/null", O_RDONLY), "open /dev/null");
    int writers[PIPE_COUNT];
    for (int i = 0; i < PIPE_COUNT; i++) {
        writers[i] = open_pipe(&process->readers[i]);
        process->texts[i] = (struct process_text){allocate_items(1, 1), 0, 1};
    }
    pid_t lab = getpid();
    process->pid = lab_fork();
    if (process->pid == 0) {
        become_child(process, lab, input, writers);
    }
    close(input);
    close_all(writers);
    return process;
}

/* Watching */

static void read_some(struct pollfd *reader, struct process_text *text) {
    require_memory(array_grow(&text->bytes, &text->capacity, text->size + READ_SIZE + 1, 1));
    ssize_t count = read(reader->fd, text->bytes + text->size, text->capacity - text->size - 1);
    if (count > 0) {
        text->size += (size_t)count;
    } else if (count == 0 || errno != EINTR) {
        close(reader->fd);
        reader->fd = -1;
    }
    text->bytes[text->size] = '\0';
}

/* True if any pipe had something to say. Pipes close a moment before a process can be reaped, or
 * long before if it closes them itself; so with none open, the naps start short and lengthen. */
static bool read_pipes(struct process *process, int milliseconds) {
    struct pollfd *readers = process->readers;
    if (readers[OUTPUT].fd < 0 && readers[ERRORS].fd < 0 && readers[START_ERROR].fd < 0) {
        long nap_ns = milliseconds * (process->seconds < 1 ? 5000L : 100000L);
        nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
        return false;
    }
    bool any_ready = poll(readers, PIPE_COUNT, milliseconds) > 0;
    for (int i = 0; any_ready && i < PIPE_COUNT; i++) {
        if (readers[i].revents != 0) {
            read_some(&readers[i], &process->texts[i]);
        }
    }
    return any_ready;
}

static bool has_ended(const struct process *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

/* PROCESS_EXITED if the child is within its limits. */
static enum process_ending limit_passed(const struct process *process) {
    const struct process_request *request = &process->request;
    size_t most_output = request->output_limit > 0 ? request->output_limit : PROCESS_OUTPUT_LIMIT;
    if (process->texts[OUTPUT].size + process->texts[ERRORS].size > most_output) {
        return PROCESS_FLOODED;
    }
    if (request->memory_limit > 0 && system_resident_bytes(process->pid) > request->memory_limit) {
        return PROCESS_SWOLLEN;
    }
    bool is_late = request->timeout > 0 && process->seconds > request->timeout;
    bool is_idle = process->seconds_asleep > request->sleep_limit;
    return is_late || is_idle ? PROCESS_TIMED_OUT : PROCESS_EXITED;
}

/* A gap of over a second means that the lab was suspended, which is no fault of the child's. */
static void count_time(struct process *process, bool was_silent) {
    double gap = clock_seconds(CLOCK_MONOTONIC) - process->last_look;
    process->last_look += gap;
    gap = gap < 1 ? gap : 1;
    process->seconds += gap;
    bool is_asleep =
        was_silent && process->request.sleep_limit > 0 && system_is_asleep(process->pid);
    process->seconds_asleep = is_asleep ? process->seconds_asleep + gap : 0;
}

/* What an ended child started may hold its pipes open, so they are only emptied, not waited for. */
bool process_poll(struct process *process) {
    if (has_ended(process)) {
        kill(-process->guard, SIGKILL);
        if (!read_pipes(process, 0)) {
            return true;
        }
    } else {
        bool was_silent = !read_pipes(process, POLL_MS);
        count_time(process, was_silent);
    }
    process->ending = limit_passed(process);
    return process->ending != PROCESS_EXITED;
}

/* Ending */

static int reap(pid_t pid, struct rusage *usage) {
    int status = 0;
    kill(pid, SIGKILL);
    while (wait4(pid, &status, 0, usage) < 0) {
        require(errno == EINTR ? 0 : -1, "end a process");
    }
    return status;
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct process_result process_finish(struct process *process) {
    struct process_result result = {.ending = process->ending,
                                    .output = process->texts[OUTPUT],
                                    .errors = process->texts[ERRORS]};
    int status = reap(process->pid, &result.usage);
    guard_dismiss(process->guard);
    result.usage.ru_maxrss = system_peak_kib(&result.usage);
    result.cpu_seconds = seconds_in(result.usage.ru_utime) + seconds_in(result.usage.ru_stime);
    result.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (process->texts[START_ERROR].size == sizeof result.code) {
        result.ending = PROCESS_NOT_STARTED;
        memcpy(&result.code, process->texts[START_ERROR].bytes, sizeof result.code);
    } else if (result.ending == PROCESS_EXITED && WIFSIGNALED(status)) {
        result.ending = PROCESS_SIGNALLED;
    }
    for (int i = 0; i < PIPE_COUNT; i++) {
        if (process->readers[i].fd >= 0) {
            close(process->readers[i].fd);
        }
    }
    free(process->texts[START_ERROR].bytes);
    free(process);
    return result;
}

struct process_result process_run(const struct process_request *request) {
    struct process *process = process_start(request);
    while (!process_poll(process)) {
    }
    return process_finish(process);
}

void process_free(struct process_result *result) {
    free(result->output.bytes);
    free(result->errors.bytes);
    *result = (struct process_result){0};
}
