#include "phases/cores.h"

#include "metric/thread-use.h"

static void add_rank(struct cores *cores, const struct rank_use *rank)
{
    uint32_t threads = 0;
    for (guint i = 0; i < rank->threads->len; i++) {
        const struct thread_use *use = &g_array_index(rank->threads, struct thread_use, i);
        cores->of[use->process] = (struct core){.is_core = use->is_core,
                                                .is_worker = use->is_worker,
                                                .useful = use->useful,
                                                .untraced = use->untraced,
                                                .runtime = use->runtime};
        threads += use->is_core;
    }
    struct core *first = &cores->of[rank->rank];
    first->rank_cores = rank->cores;
    first->rank_threads = threads;
    first->span = rank->span;
    cores->count += rank->cores;
    cores->ranks++;
}

/* The tracer's statistics say only who ran.  */
static void add_summarised(struct cores *cores, const struct profile *profile, uint32_t process)
{
    const struct definitions *definitions = profile->definitions;
    if (definitions->processes[process].kind > PROCESS_THREAD || !profile->calls.of[process].count)
        return;
    struct core *first = &cores->of[definitions_rank_of(definitions, process)];
    cores->of[process].is_core = true;
    cores->ranks += !first->rank_cores++;
    first->rank_threads++;
    cores->count++;
}

struct cores cores_of_profile(const struct profile *profile)
{
    uint32_t count = profile->definitions->process_count;
    struct cores cores = {.of = g_new0(struct core, count)};
    g_autoptr(GArray) ranks = rank_uses(profile);
    for (guint i = 0; i < ranks->len; i++)
        add_rank(&cores, &g_array_index(ranks, struct rank_use, i));
    for (uint32_t process = 0; process < count && !ranks->len; process++)
        add_summarised(&cores, profile, process);
    return cores;
}
