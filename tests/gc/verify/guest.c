/* A host with handlers, limits, buffers and threads of its own, which a verified heap leaves alone.
 */
#undef NDEBUG
#include "collector.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static volatile sig_atomic_t calls;

static void count_call(int signal) {
    (void)signal;
    calls++;
}

static void other_handler(int signal) {
    (void)signal;
}

static void handle(int signal, void (*handler)(int)) {
    assert(sigaction(signal, &(struct sigaction){.sa_handler = handler}, NULL) == 0);
}

static bool is_handled_by(int signal, void (*handler)(int)) {
    struct sigaction now;
    return sigaction(signal, NULL, &now) == 0 && now.sa_handler == handler;
}

static struct gc_heap *make_heap(const struct gc_collector *collector, FILE *stats) {
    struct gc_error error;
    struct gc_options options = {collector, .fixed_heap = 64, .verify = true, .stats = stats};
    struct gc_heap *heap = gc_heap_create(&options, NULL, &error);
    assert(heap != NULL);
    return heap;
}

static void keep_handlers(void) {
    handle(SIGTRAP, count_call);
    handle(SIGXCPU, count_call);
    struct gc_heap *heap = make_heap(NULL, NULL);
    assert(is_handled_by(SIGXCPU, count_call));
    raise(SIGTRAP);
    raise(SIGTRAP);
    assert(calls == 2 && !is_handled_by(SIGTRAP, count_call));
    handle(SIGFPE, other_handler);
    gc_report_hang();
    gc_heap_destroy(heap);
    assert(is_handled_by(SIGTRAP, count_call) && is_handled_by(SIGFPE, other_handler));
}

static struct sigaction displaced;

static void count_and_pass_on(int signal, siginfo_t *info, void *context) {
    assert(++calls < 10);
    displaced.sa_sigaction(signal, info, context);
}

/* A handler that calls the verifier's must not come to be called by it as well. */
static void keep_a_chain(void) {
    struct sigaction chaining = {.sa_sigaction = count_and_pass_on, .sa_flags = SA_SIGINFO};
    struct gc_heap *heap = make_heap(NULL, NULL);
    assert(sigaction(SIGTRAP, &chaining, &displaced) == 0);
    gc_heap_destroy(heap);
    heap = make_heap(NULL, NULL);
    calls = 0;
    raise(SIGTRAP);
    assert(calls == 2);
    assert(sigaction(SIGTRAP, &displaced, NULL) == 0);
    gc_heap_destroy(heap);
    assert(is_handled_by(SIGTRAP, count_call));
}

static void *make_heaps(void *unused) {
    for (int i = 0; i < 20; i++) {
        struct gc_heap *heap = make_heap(NULL, NULL);
        gc_collect(heap);
        gc_heap_destroy(heap);
    }
    return unused;
}

static void use_threads(void) {
    enum { ROUNDS = 50, THREADS = 4 };
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) {
            assert(pthread_create(&threads[i], NULL, make_heaps, NULL) == 0);
        }
        for (int i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
        }
        assert(is_handled_by(SIGTRAP, count_call));
    }
}

static rlim_t stack_limit(void) {
    struct rlimit limit;
    assert(getrlimit(RLIMIT_STACK, &limit) == 0);
    return limit.rlim_cur;
}

static rlim_t hosts_limit;

static bool collect_within_limit(void *state, bool full, struct gc_report *report) {
    assert(stack_limit() == hosts_limit);
    return gc_copy_collector.collect(state, full, report);
}

/* Standard output is a file, so it holds only what has been flushed. */
static void keep_limits_and_buffers(void) {
    struct gc_collector collector = gc_copy_collector;
    collector.collect = collect_within_limit;
    hosts_limit = stack_limit();
    struct gc_heap *heap = make_heap(&collector, stderr);
    puts("finished");
    gc_collect(heap);
    assert(lseek(STDOUT_FILENO, 0, SEEK_CUR) == 0);
    gc_tie_stats(heap, stdout);
    gc_collect(heap);
    assert(lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0);
    gc_heap_destroy(heap);
}

static bool collect_for_ever(void *state, bool full, struct gc_report *report) {
    volatile bool is_done = state == NULL || collect_for_ever(state, full, report);
    return is_done;
}

static struct gc_heap *broken_heap;

static void *overflow(void *unused) {
    gc_collect(broken_heap);
    return unused;
}

static void crash_again(void) {
    gc_heap_destroy(broken_heap);
}

static void destroy_by_abort(void *state) {
    (void)state;
    abort();
}

/* With an argument, a collector overflows the stack of a thread that did not make its heap;
 * and it crashes again in an exit handler. */
int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        struct gc_collector collector = gc_copy_collector;
        collector.collect = collect_for_ever;
        collector.destroy = destroy_by_abort;
        broken_heap = make_heap(&collector, NULL);
        assert(atexit(crash_again) == 0);
        pthread_t thread;
        assert(pthread_create(&thread, NULL, overflow, NULL) == 0);
        pthread_join(thread, NULL);
    }
    keep_handlers();
    keep_a_chain();
    use_threads();
    keep_limits_and_buffers();
}
