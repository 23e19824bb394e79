/* Starting, reading from, timing out and reaping a child process. */
#include "lab/common/process.h"

#include "lab/common/lab.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The child reports errno on the third pipe if it cannot start. */
enum { OUTPUT, ERRORS, START_ERROR, PIPE_COUNT };
enum { READ_SIZE = 4096, POLL_MS = 20 };

struct child {
    pid_t pid;
    int input;
    struct pollfd readers[PIPE_COUNT];
    int writers[PIPE_COUNT];
    struct process_text texts[PIPE_COUNT];
    double deadline; /* 0 is none */
};

static int require(int result, const char *action) {
    if (result < 0) {
        lab_fail("cannot %s: %s", action, strerror(errno));
    }
    return result;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int process_memory_file(const char *bytes, size_t size) {
    int file = require(memfd_create("uscheme-lab", 0), "make a file in memory");
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file, bytes + done, size - done, (off_t)done);
        done += (size_t)require((int)written, "fill a file in memory");
    }
    return file;
}

static bool limit_child(unsigned cpu_seconds) {
    struct rlimit no_core = {0, 0};
    struct rlimit cpu = {cpu_seconds, cpu_seconds + 1};
    if (cpu_seconds > 0) {
        setrlimit(RLIMIT_CPU, &cpu); /* fails only if a lower limit already holds */
    }
    return setrlimit(RLIMIT_CORE, &no_core) == 0;
}

/* The kernel kills the child when the lab dies; getppid covers a lab that is dead already. */
static bool prepare_child(const struct child *child, const struct process_request *request,
                          pid_t lab) {
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == lab &&
           dup2(child->input, STDIN_FILENO) >= 0 &&
           dup2(child->writers[OUTPUT], STDOUT_FILENO) >= 0 &&
           dup2(child->writers[ERRORS], STDERR_FILENO) >= 0 && limit_child(request->cpu_seconds) &&
           (request->folder == NULL || chdir(request->folder) == 0);
}

static _Noreturn void become_child(const struct child *child, const struct process_request *request,
                                   pid_t lab) {
    if (prepare_child(child, request, lab)) {
        if (request->function != NULL) {
            exit(request->function(request->argument));
        }
        execvp(request->argv[0], (char *const *)request->argv);
    }
    int error = errno;
    _exit(write(child->writers[START_ERROR], &error, sizeof error) < 0 ? 126 : 127);
}

static void start(struct child *child, const struct process_request *request) {
    child->input = process_memory_file(request->input, request->input_size);
    for (int i = 0; i < PIPE_COUNT; i++) {
        int ends[2];
        require(pipe2(ends, O_CLOEXEC), "make a pipe");
        child->readers[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        child->writers[i] = ends[1];
        child->texts[i] = (struct process_text){lab_allocate(1, 1), 0, 1};
    }
    pid_t lab = getpid();
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, there would be no status to wait for */
    fflush(NULL);
    child->pid = require(fork(), "start a process");
    if (child->pid == 0) {
        become_child(child, request, lab);
    }
    close(child->input);
    for (int i = 0; i < PIPE_COUNT; i++) {
        close(child->writers[i]);
    }
}

static void read_some(struct pollfd *reader, struct process_text *text) {
    if (text->capacity - text->size <= READ_SIZE) {
        text->capacity = 2 * text->capacity + READ_SIZE;
        text->bytes = lab_reallocate(text->bytes, text->capacity, 1);
    }
    ssize_t count = read(reader->fd, text->bytes + text->size, text->capacity - text->size - 1);
    if (count > 0) {
        text->size += (size_t)count;
    } else if (count == 0 || errno != EINTR) {
        close(reader->fd);
        reader->fd = -1;
    }
    text->bytes[text->size] = '\0';
}

/* False when every pipe has closed. */
static bool read_pipes(struct child *child) {
    bool any_open = false;
    bool any_ready = poll(child->readers, PIPE_COUNT, POLL_MS) > 0;
    for (int i = 0; i < PIPE_COUNT; i++) {
        if (any_ready && child->readers[i].revents != 0) {
            read_some(&child->readers[i], &child->texts[i]);
        }
        any_open = any_open || child->readers[i].fd >= 0;
    }
    return any_open;
}

/* Pipes close a moment before a process can be reaped, or long before if it closes them itself. */
static bool has_ended(const struct child *child, long nap_ns) {
    siginfo_t info = {0};
    nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

static enum process_ending watch(struct child *child) {
    bool is_reading = true;
    while (is_reading || !has_ended(child, 100000)) {
        is_reading = is_reading && read_pipes(child);
        if (child->texts[OUTPUT].size + child->texts[ERRORS].size > PROCESS_OUTPUT_LIMIT) {
            return PROCESS_FLOODED;
        }
        if (child->deadline > 0 && now() > child->deadline) {
            return PROCESS_TIMED_OUT;
        }
    }
    return PROCESS_EXITED;
}

static void reap(struct child *child, struct process_result *result) {
    int status = 0;
    if (result->ending != PROCESS_EXITED) {
        kill(child->pid, SIGKILL);
    }
    require(TEMP_FAILURE_RETRY(wait4(child->pid, &status, 0, &result->usage)), "end a process");
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (child->texts[START_ERROR].size == sizeof result->code) {
        result->ending = PROCESS_NOT_STARTED;
        memcpy(&result->code, child->texts[START_ERROR].bytes, sizeof result->code);
    } else if (result->ending == PROCESS_EXITED && WIFSIGNALED(status)) {
        result->ending = PROCESS_SIGNALLED;
    }
}

struct process_result process_run(const struct process_request *request) {
    struct child child = {.deadline = request->timeout > 0 ? now() + request->timeout : 0};
    start(&child, request);
    struct process_result result = {.ending = watch(&child)};
    reap(&child, &result);
    for (int i = 0; i < PIPE_COUNT; i++) {
        if (child.readers[i].fd >= 0) {
            close(child.readers[i].fd);
        }
    }
    free(child.texts[START_ERROR].bytes);
    result.output = child.texts[OUTPUT];
    result.errors = child.texts[ERRORS];
    return result;
}

void process_free(struct process_result *result) {
    free(result->output.bytes);
    free(result->errors.bytes);
    *result = (struct process_result){0};
}
