/* How the time of some code is shared among the processes.  Private to explain/.  */
#pragma once

#include "explain/causes.h"

/* A "place" is a call path, or with the index path_count the work outside any call.  */
static inline size_t place_count(const struct profile *profile)
{
    return (size_t)profile->path_count + 1;
}

/* NO_INDEX outside any call, and in the frame that a tracer puts around a thread's whole life.  */
static inline uint32_t place_function(const struct profile *profile, uint32_t place)
{
    uint32_t function = place < profile->path_count ? profile->paths[place].function : NO_INDEX;
    return function == NO_INDEX ||
                   profile->definitions->functions[function].construct == CONSTRUCT_THREAD_ROOT
               ? NO_INDEX
               : function;
}

/* Calls VISIT for the work of PROCESS in each place.  Forking and joining is left out.  */
void usage_visit(const struct profile *profile, const struct cores *cores, uint32_t process,
                 void (*visit)(void *data, uint32_t place, uint64_t ticks), void *data);

/* One for each of COUNT keys.  KEYS is by place, and NO_INDEX leaves a place out.  Free the result
   with g_free.  */
struct usage *usage_by_key(const struct profile *profile, const struct cores *cores,
                           const uint32_t *keys, size_t count);

/* By how much the busiest process is above the mean, if all that could take part did.  */
static inline double usage_excess(const struct usage *usage)
{
    return usage->takers ? (double)usage->most - usage->ticks / usage->takers : 0;
}
