/* Little but communication.  Each step computes for a random time, swaps messages with both
   neighbours in a ring, and ends in an allreduce: five communication records in seven calls.  */
#include "workloads.h"

enum {
    SHORTEST_WORK = 20000,
    WORK_SPREAD = 10000,
    POST = 50,
    LATENCY = 1000,
    STEP_TICKS = 40000,
    BYTES = 4096
};
enum {
    MAIN = 1,
    STENCIL,
    START_RECEIVE,
    START_SEND,
    WAIT,
    ALLREDUCE
};
enum {
    SUM = 1
};
enum {
    LEFT,
    RIGHT,
    SIDES
};

static const char *const functions[] = {
    NULL, "main", "stencil", "MPI_Irecv", "MPI_Isend", "MPI_Waitall", "MPI_Allreduce",
};
static const struct collective collectives[] = {[SUM] = {"MPI_Allreduce", ALL_TO_ALL}};

/* A hash, so that a process can work it out for its neighbours too.  */
static uint64_t work_ticks(const struct settings *settings, uint32_t id, uint32_t step)
{
    uint64_t bits = ((uint64_t)id << 32 | step) + settings->seed;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 29) * UINT64_C(6364136223846793005);
    return SHORTEST_WORK + (bits >> 33) % WORK_SPREAD;
}

static void post(struct rank *rank, uint32_t function, enum event_kind kind, struct event message)
{
    rank_enter(rank, function);
    rank_record(rank, kind, message);
    rank->now += POST;
    rank_leave(rank);
}

static void swap_halos(struct rank *rank, uint32_t step, uint64_t start)
{
    uint32_t processes = rank->settings->processes;
    const uint32_t peers[SIDES] = {(rank->id + processes - 2) % processes + 1,
                                   rank->id % processes + 1};
    struct event sends[SIDES], receives[SIDES];
    uint64_t latest = rank->now;
    for (uint32_t side = 0; side < SIDES; side++) {
        sends[side] =
            (struct event){.peer = peers[side], .tag = side, .request = 1 + side, .sent = BYTES};
        receives[side] = (struct event){
            .peer = peers[side], .tag = RIGHT - side, .request = 3 + side, .received = BYTES};
        latest = MAX(latest, start + work_ticks(rank->settings, peers[side], step));
        post(rank, START_RECEIVE, EVENT_RECEIVE_START, receives[side]);
    }
    for (uint32_t side = 0; side < SIDES; side++)
        post(rank, START_SEND, EVENT_SEND_START, sends[side]);
    rank_enter(rank, WAIT);
    rank->now = latest + LATENCY;
    for (uint32_t side = 0; side < SIDES; side++) {
        rank_record(rank, EVENT_RECEIVE_COMPLETE, receives[side]);
        rank_record(rank, EVENT_SEND_COMPLETE, sends[side]);
    }
    rank_leave(rank);
}

static void run(struct rank *rank)
{
    const struct event sum = {.id = SUM, .request = 1, .sent = 8, .received = 8};

    rank_enter(rank, MAIN);
    for (uint32_t step = 0; step < rank->settings->iterations; step++) {
        uint64_t start = rank->now;
        rank_enter(rank, STENCIL);
        rank->now += work_ticks(rank->settings, rank->id, step);
        rank_leave(rank);
        swap_halos(rank, step, start);
        rank_enter(rank, ALLREDUCE);
        rank_record(rank, EVENT_COLLECTIVE_BEGIN, sum);
        rank->now = start + STEP_TICKS;
        rank_record(rank, EVENT_COLLECTIVE_END, sum);
        rank_leave(rank);
    }
    rank_leave(rank);
}

static uint64_t end_time(const struct settings *settings)
{
    return START_TIME + (uint64_t)settings->iterations * STEP_TICKS;
}

const struct workload workload_halo = {
    .name = "halo",
    .definitions = {functions, G_N_ELEMENTS(functions), collectives, G_N_ELEMENTS(collectives),
                    .counters = NULL},
    .end_time = end_time,
    .run = run,
};
