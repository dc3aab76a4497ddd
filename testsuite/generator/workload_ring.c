/* Each step passes a message round a ring, computes, and ends in an allreduce: about 200 events.
   Every class of process favours another kernel.  Only exchange_pack can be irregular.  */
#include "workloads.h"

enum {
    KERNELS = 16,
    CALLS_PER_STEP = 46,
    RING_TAG = 7
};
enum {
    MAIN = 1,
    STEP,
    PACK,
    SEND,
    RECEIVE,
    ALLREDUCE,
    FIRST_KERNEL
};
enum {
    LIMITER = FIRST_KERNEL + KERNELS
};
enum {
    SUM = 1
};
enum {
    CYCLES = 1
};

#define STEP_TICKS UINT64_C(4000000)

static const char *const functions[] = {
    NULL,        "main",          "time_step", "exchange_pack", "MPI_Send",
    "MPI_Recv",  "MPI_Allreduce", "kernel_00", "kernel_01",     "kernel_02",
    "kernel_03", "kernel_04",     "kernel_05", "kernel_06",     "kernel_07",
    "kernel_08", "kernel_09",     "kernel_10", "kernel_11",     "kernel_12",
    "kernel_13", "kernel_14",     "kernel_15", "flux_limiter",
};
static const struct collective collectives[] = {[SUM] = {"MPI_Allreduce", ALL_TO_ALL}};
static const char *const counters[] = {[CYCLES] = "PAPI_TOT_CYC"};

static void exchange(struct rank *rank, uint32_t step)
{
    uint32_t processes = rank->settings->processes;
    uint32_t period = rank->settings->outlier_period;
    uint32_t right = rank->id % processes + 1;
    uint32_t left = (rank->id + processes - 2) % processes + 1;
    uint64_t bytes = UINT64_C(64) << step % 8;

    rank_enter(rank, PACK);
    rank_work(rank, period && (step + 1) % period == 0 ? 400000 : 10000);
    rank_leave(rank);

    rank_enter(rank, SEND);
    rank_record(rank, EVENT_SEND, (struct event){.peer = right, .tag = RING_TAG, .sent = bytes});
    rank_work(rank, 3000);
    rank_leave(rank);

    rank_enter(rank, RECEIVE);
    rank_work(rank, 20000);
    rank_record(rank, EVENT_RECEIVE,
                (struct event){.peer = left, .tag = RING_TAG, .received = bytes});
    rank_leave(rank);
}

static void compute(struct rank *rank)
{
    uint32_t favourite = rank->class % KERNELS;

    for (uint32_t call = 0; call < CALLS_PER_STEP; call++) {
        uint32_t kernel = rank_random(rank) % 4 ? call % KERNELS : favourite;
        rank_enter(rank, FIRST_KERNEL + kernel);
        rank_work(rank, kernel == favourite ? 60000 : 9000);
        rank_enter(rank, LIMITER);
        rank_work(rank, 700);
        rank_leave(rank);
        rank_work(rank, 300);
        rank_leave(rank);
        rank_work(rank, 200);
    }
}

static void reduce(struct rank *rank, uint32_t step)
{
    struct event sum = {.id = SUM, .request = step + 1, .sent = 8, .received = 8};

    rank_enter(rank, ALLREDUCE);
    rank_record(rank, EVENT_COLLECTIVE_BEGIN, sum);
    rank->now = START_TIME + (step + 1) * STEP_TICKS;
    rank_record(rank, EVENT_COLLECTIVE_END, sum);
    rank_leave(rank);
}

static void run(struct rank *rank)
{
    rank_enter(rank, MAIN);
    for (uint32_t step = 0; step < rank->settings->iterations; step++) {
        rank_record(rank, EVENT_COUNTER,
                    (struct event){.id = CYCLES, .value = rank->now - START_TIME});
        rank_enter(rank, STEP);
        exchange(rank, step);
        compute(rank);
        reduce(rank, step);
        rank_leave(rank);
    }
    rank_leave(rank);
}

static uint64_t end_time(const struct settings *settings)
{
    return START_TIME + settings->iterations * STEP_TICKS;
}

const struct workload workload_ring = {
    .name = "ring",
    .definitions = {functions, G_N_ELEMENTS(functions), collectives, G_N_ELEMENTS(collectives),
                    .counters = counters, G_N_ELEMENTS(counters)},
    .end_time = end_time,
    .run = run,
};
