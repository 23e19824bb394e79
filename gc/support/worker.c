/* The thread holds its worker's lock except while it sleeps, so taking it waits for a batch. */
#include "worker.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

struct gc_worker {
    gc_batch *batch;
    void *state;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_bool may_work; /* set only under the lock, but cleared without it */
    bool must_exit, has_thread;
    pthread_t thread;
    struct gc_worker *next;
};

/* Forking. A child has none of its parent's other threads, so each must stop between batches. */

static pthread_mutex_t workers_lock = PTHREAD_MUTEX_INITIALIZER;
static struct gc_worker *workers;
static bool is_watching_forks;

static void stop_and_lock(struct gc_worker *worker) {
    atomic_store(&worker->may_work, false);
    pthread_mutex_lock(&worker->lock);
}

static void before_fork(void) {
    pthread_mutex_lock(&workers_lock);
    for (struct gc_worker *worker = workers; worker != NULL; worker = worker->next) {
        stop_and_lock(worker);
    }
}

static void after_fork(void) {
    for (struct gc_worker *worker = workers; worker != NULL; worker = worker->next) {
        pthread_mutex_unlock(&worker->lock);
    }
    pthread_mutex_unlock(&workers_lock);
}

static void after_fork_in_child(void) {
    for (struct gc_worker *worker = workers; worker != NULL; worker = worker->next) {
        worker->has_thread = false;
        pthread_cond_init(&worker->wake, NULL); /* it still counts the lost thread as a waiter */
    }
    after_fork();
}

static void watch_forks(void) {
    is_watching_forks = pthread_atfork(before_fork, after_fork, after_fork_in_child) == 0;
}

/* The thread */

static void *run(void *argument) {
    struct gc_worker *worker = argument;
    pthread_mutex_lock(&worker->lock);
    while (!worker->must_exit) {
        if (!atomic_load(&worker->may_work)) {
            pthread_cond_wait(&worker->wake, &worker->lock);
        } else if (!worker->batch(worker->state)) {
            atomic_store(&worker->may_work, false);
        }
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

/* The thread inherits a mask that blocks every signal. Its stack is small, for `ulimit -v`. */
static bool start_thread(struct gc_worker *worker) {
    enum { STACK_BYTES = 256 << 10 };
    pthread_attr_t attributes;
    if (!is_watching_forks || pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = pthread_create(&worker->thread, &attributes, run, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void gc_worker_resume(struct gc_worker *worker) {
    pthread_mutex_lock(&worker->lock);
    worker->has_thread = worker->has_thread || start_thread(worker);
    atomic_store(&worker->may_work, true);
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->wake);
}

void gc_worker_park(struct gc_worker *worker) {
    stop_and_lock(worker);
    pthread_mutex_unlock(&worker->lock);
}

bool gc_worker_is_parked(struct gc_worker *worker) {
    if (atomic_load(&worker->may_work) || pthread_mutex_trylock(&worker->lock) != 0) {
        return false;
    }
    pthread_mutex_unlock(&worker->lock);
    return true;
}

struct gc_worker *gc_worker_create(gc_batch *batch, void *state) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    struct gc_worker *worker = malloc(sizeof *worker);
    if (worker == NULL) {
        return NULL;
    }
    pthread_mutex_lock(&workers_lock);
    *worker = (struct gc_worker){.batch = batch,
                                 .state = state,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .wake = PTHREAD_COND_INITIALIZER,
                                 .next = workers};
    workers = worker;
    pthread_mutex_unlock(&workers_lock);
    return worker;
}

static void delist(const struct gc_worker *worker) {
    pthread_mutex_lock(&workers_lock);
    struct gc_worker **link = &workers;
    while (*link != worker) {
        link = &(*link)->next;
    }
    *link = worker->next;
    pthread_mutex_unlock(&workers_lock);
}

void gc_worker_destroy(struct gc_worker *worker) {
    if (worker == NULL) {
        return;
    }
    delist(worker);
    stop_and_lock(worker);
    worker->must_exit = true;
    pthread_mutex_unlock(&worker->lock);
    if (worker->has_thread) {
        pthread_cond_signal(&worker->wake);
        pthread_join(worker->thread, NULL);
    }
    pthread_cond_destroy(&worker->wake);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}
