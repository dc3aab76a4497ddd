/* Runs numbered jobs on a few threads.  */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The most that a user may ask for.  */
enum {
    WORKERS_MOST = 4096
};

/* WORKER is below the number of workers, and is never used by two threads at once.  */
typedef bool job_function(void *data, size_t job, unsigned worker, GError **error);

/* The CPUs that this process may use.  */
unsigned workers_default_count(void);

/* Starts jobs 0 to JOBS - 1 in order, on WORKERS threads including the caller's.  No job starts
   after one has failed, and the error is that of the first in order.  */
bool workers_run(unsigned workers, size_t jobs, job_function *run, void *data, GError **error);
