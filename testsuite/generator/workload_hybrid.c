/* MPI, four OpenMP threads and a GPU stream on each rank, to the tick.  In each step the first
   thread prepares alone, and launches a kernel.  The team runs a stencil, which takes four times as
   long on the last thread of the last rank, meets at a barrier, and takes turns in a critical
   section.  The first thread then waits for the kernel, and all ranks meet in an allreduce.  */
#include "workloads.h"

enum {
    THREADS = 4,
    PREPARING = 4000,
    LATENCY = 50, /* of a launch, a fork, a join and the allreduce */
    STENCIL_TICKS = 2000,
    SLOW_TICKS = 8000,
    HOLDING = 1000,
    KERNEL_TICKS = 9000,
    STEP = PREPARING + 4 * LATENCY + SLOW_TICKS + THREADS * HOLDING
};
enum {
    MAIN = 1,
    PREPARE,
    STENCIL,
    UPDATE,
    PARALLEL,
    THREAD_BARRIER,
    CRITICAL,
    BODY,
    CLOSING_BARRIER,
    LAUNCH,
    SYNCHRONISE,
    KERNEL,
    ALLREDUCE
};

static const char *const functions[] = {
    NULL,
    "main",
    "prepare",
    "stencil",
    "update",
    "!$omp parallel",
    "!$omp barrier",
    "!$omp critical",
    "!$omp critical sblock",
    "!$omp implicit barrier",
    "cudaLaunchKernel",
    "cudaDeviceSynchronize",
    "flux_kernel",
    "MPI_Allreduce",
};
static const struct collective collectives[] = {{0}, {"MPI_Allreduce", ALL_TO_ALL}};

static void call_until(struct rank *rank, uint32_t function, uint64_t end)
{
    rank_enter(rank, function);
    rank->now = MAX(rank->now, end);
    rank_leave(rank);
}

static void work_in_team(struct rank *rank, uint32_t step)
{
    bool has_slow = rank->id == rank->settings->processes;
    bool is_slow = has_slow && rank->thread == THREADS - 1;
    uint64_t together = rank->now + (has_slow ? SLOW_TICKS : STENCIL_TICKS);
    struct event turn = {.value = (uint64_t)step * THREADS + rank->thread + 1};
    rank_record(rank, EVENT_TEAM_BEGIN, (struct event){0});
    rank_enter(rank, PARALLEL);
    call_until(rank, STENCIL, rank->now + (is_slow ? SLOW_TICKS : STENCIL_TICKS));
    call_until(rank, THREAD_BARRIER, together);
    rank_enter(rank, CRITICAL);
    rank->now += (uint64_t)rank->thread * HOLDING;
    rank_record(rank, EVENT_LOCK, turn);
    rank_enter(rank, BODY);
    call_until(rank, UPDATE, rank->now + HOLDING);
    rank_leave(rank);
    rank_record(rank, EVENT_UNLOCK, turn);
    rank_leave(rank);
    call_until(rank, CLOSING_BARRIER, together + (uint64_t)THREADS * HOLDING);
    rank_leave(rank);
    rank_record(rank, EVENT_TEAM_END, (struct event){0});
}

static void lead_step(struct rank *rank, uint32_t step)
{
    uint64_t end = rank->now + STEP;
    call_until(rank, PREPARE, rank->now + PREPARING);
    call_until(rank, LAUNCH, rank->now + LATENCY);
    uint64_t kernel_end = rank->now + KERNEL_TICKS;
    rank_record(rank, EVENT_FORK, (struct event){0});
    rank->now += LATENCY;
    work_in_team(rank, step);
    rank->now += LATENCY;
    rank_record(rank, EVENT_JOIN, (struct event){0});
    call_until(rank, SYNCHRONISE, kernel_end);

    struct event part = {.id = 1, .request = 1, .sent = 8, .received = 8};
    rank_enter(rank, ALLREDUCE);
    rank_record(rank, EVENT_COLLECTIVE_BEGIN, part);
    rank->now = end;
    rank_record(rank, EVENT_COLLECTIVE_END, part);
    rank_leave(rank);
}

static void run(struct rank *rank)
{
    if (!rank->thread)
        rank_enter(rank, MAIN);
    for (uint32_t step = 0; step < rank->settings->iterations; step++) {
        uint64_t launched = START_TIME + (uint64_t)step * STEP + PREPARING + LATENCY;
        if (!rank->thread) {
            lead_step(rank, step);
        } else if (rank->thread < THREADS) {
            rank->now = launched + LATENCY;
            work_in_team(rank, step);
        } else {
            rank->now = launched;
            call_until(rank, KERNEL, launched + KERNEL_TICKS);
        }
    }
    if (!rank->thread)
        rank_leave(rank);
}

static uint64_t end_time(const struct settings *settings)
{
    return START_TIME + (uint64_t)settings->iterations * STEP;
}

const struct workload workload_hybrid = {
    .name = "hybrid",
    .definitions = {functions, G_N_ELEMENTS(functions), collectives, G_N_ELEMENTS(collectives),
                    .workers = THREADS - 1, .devices = 1},
    .end_time = end_time,
    .run = run,
};
