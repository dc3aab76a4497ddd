#include "util/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct pool {
    job_function *run;
    void *data;
    size_t jobs;
    atomic_size_t next;
    atomic_bool failed;
};

struct worker {
    struct pool *pool;
    unsigned number;
    pthread_t thread;
    size_t job; /* the last that it took */
    GError *error;
};

unsigned workers_default_count(void)
{
    /* A batch system grants CPUs by affinity, which g_get_num_processors ignores.  */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
    return g_get_num_processors();
}

static void *work(void *data)
{
    struct worker *worker = data;
    struct pool *pool = worker->pool;
    while (!atomic_load(&pool->failed)) {
        worker->job = atomic_fetch_add(&pool->next, 1);
        if (worker->job >= pool->jobs)
            break;
        if (!pool->run(pool->data, worker->job, worker->number, &worker->error))
            atomic_store(&pool->failed, true);
    }
    return NULL;
}

bool workers_run(unsigned workers, size_t jobs, job_function *run, void *data, GError **error)
{
    struct pool pool = {.run = run, .data = data, .jobs = jobs};
    size_t wanted = MAX(MIN(workers, jobs), 1);
    g_autofree struct worker *threads = g_new0(struct worker, wanted);
    unsigned started = 1;
    for (; started < wanted; started++) {
        threads[started] = (struct worker){.pool = &pool, .number = started};
        /* Fewer threads than asked for still do all the jobs.  */
        if (pthread_create(&threads[started].thread, NULL, work, &threads[started]) != 0)
            break;
    }
    threads[0].pool = &pool;
    work(&threads[0]);

    struct worker *first_failed = NULL;
    for (unsigned i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(threads[i].thread, NULL);
        if (threads[i].error && (!first_failed || threads[i].job < first_failed->job))
            first_failed = &threads[i];
    }
    if (first_failed)
        g_propagate_error(error, g_steal_pointer(&first_failed->error));
    for (unsigned i = 0; i < started; i++)
        g_clear_error(&threads[i].error);
    return !atomic_load(&pool.failed);
}
