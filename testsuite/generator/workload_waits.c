/* Each step plants every wait state once, to the tick.  A scene starts with a barrier that all
   reach together.  Then one process, or one of each pair, runs the scene's function while the
   others go straight to the communication, which takes LATENCY once both sides are there.  Whoever
   is done early idles until the next scene.  */
#include "workloads.h"

enum {
    LATENCY = 100,
    BYTES = 8
};
enum {
    MAIN = 1,
    IDLE,
    PREPARE_MESSAGE,
    CLEAR_BUFFER,
    PACK_HALO,
    ALLOCATE_HALO,
    WRITE_LOG,
    READ_INPUT,
    SOLVE,
    CHECKSUM,
    SEND,
    RECEIVE,
    START_SEND,
    START_RECEIVE,
    WAIT,
    SYNCHRONISE,
    BROADCAST,
    ALLREDUCE,
    REDUCE
};

static const char *const functions[] = {
    NULL,        "main",          "idle",      "prepare_message", "clear_buffer",
    "pack_halo", "allocate_halo", "write_log", "read_input",      "solve",
    "checksum",  "MPI_Ssend",     "MPI_Recv",  "MPI_Issend",      "MPI_Irecv",
    "MPI_Wait",  "MPI_Barrier",   "MPI_Bcast", "MPI_Allreduce",   "MPI_Reduce",
};
/* In the order of their functions.  */
static const struct collective collectives[] = {
    {0},
    {"MPI_Barrier", BARRIER},
    {"MPI_Bcast", ONE_TO_ALL},
    {"MPI_Allreduce", ALL_TO_ALL},
    {"MPI_Reduce", ALL_TO_ONE},
};

enum late_one {
    SENDER,   /* each odd id, which sends to the next */
    RECEIVER, /* each even id */
    SECOND,
    MIDDLE, /* the id processes / 2 + 1 */
    LAST
};

static const struct scene {
    uint32_t cause, ticks;
    enum late_one late;
    uint32_t operation;
} scenes[] = {
    {PREPARE_MESSAGE, 40000, SENDER, SEND},  {CLEAR_BUFFER, 30000, RECEIVER, SEND},
    {PACK_HALO, 22000, SENDER, START_SEND},  {ALLOCATE_HALO, 17000, RECEIVER, START_SEND},
    {WRITE_LOG, 10000, SECOND, SYNCHRONISE}, {READ_INPUT, 20000, LAST, BROADCAST},
    {SOLVE, 50000, MIDDLE, ALLREDUCE},       {CHECKSUM, 25000, SECOND, REDUCE},
};

static bool is_late(const struct rank *rank, enum late_one late)
{
    uint32_t processes = rank->settings->processes;
    const bool answers[] = {[SENDER] = rank->id % 2 == 1,
                            [RECEIVER] = rank->id % 2 == 0,
                            [SECOND] = rank->id == 2,
                            [MIDDLE] = rank->id == processes / 2 + 1,
                            [LAST] = rank->id == processes};
    return answers[late];
}

static void call_until(struct rank *rank, uint32_t function, uint64_t end)
{
    rank_enter(rank, function);
    rank->now = end;
    rank_leave(rank);
}

static void pass_message(struct rank *rank, bool blocking, uint64_t end)
{
    bool sends = rank->id % 2 == 1;
    struct event message = {.peer = sends ? rank->id + 1 : rank->id - 1,
                            .request = 1,
                            .sent = sends ? BYTES : 0,
                            .received = sends ? 0 : BYTES};
    if (blocking) {
        rank_enter(rank, sends ? SEND : RECEIVE);
        if (sends)
            rank_record(rank, EVENT_SEND, message);
        rank->now = end;
        if (!sends)
            rank_record(rank, EVENT_RECEIVE, message);
    } else {
        rank_enter(rank, sends ? START_SEND : START_RECEIVE);
        rank_record(rank, sends ? EVENT_SEND_START : EVENT_RECEIVE_START, message);
        rank_leave(rank);
        rank_enter(rank, WAIT);
        rank->now = end;
        rank_record(rank, sends ? EVENT_SEND_COMPLETE : EVENT_RECEIVE_COMPLETE, message);
    }
    rank_leave(rank);
}

static void take_part(struct rank *rank, uint32_t function, uint64_t end)
{
    struct event part = {.id = function - SYNCHRONISE + 1, .request = 1};
    if (function == BROADCAST) {
        part.peer = rank->settings->processes;
        *(rank->id == part.peer ? &part.sent : &part.received) = BYTES;
    } else if (function == REDUCE) {
        part.peer = 1;
        part.sent = BYTES;
        part.received = rank->id == part.peer ? BYTES : 0;
        end = rank->id == part.peer ? end : rank->now + LATENCY;
    } else if (function == ALLREDUCE) {
        part.sent = part.received = BYTES;
    }
    rank_enter(rank, function);
    rank_record(rank, EVENT_COLLECTIVE_BEGIN, part);
    rank->now = end;
    rank_record(rank, EVENT_COLLECTIVE_END, part);
    rank_leave(rank);
}

static void play(struct rank *rank, const struct scene *scene)
{
    take_part(rank, SYNCHRONISE, rank->now + LATENCY);
    uint64_t arrival = rank->now + scene->ticks, end = arrival + LATENCY;
    bool in_pairs = scene->late <= RECEIVER;
    if (!in_pairs || rank->id <= rank->settings->processes / 2 * 2) {
        if (is_late(rank, scene->late))
            call_until(rank, scene->cause, arrival);
        if (in_pairs)
            pass_message(rank, scene->operation == SEND, end);
        else
            take_part(rank, scene->operation, end);
    }
    if (rank->now < end)
        call_until(rank, IDLE, end);
}

static void run(struct rank *rank)
{
    rank_enter(rank, MAIN);
    for (uint32_t step = 0; step < rank->settings->iterations; step++)
        for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
            play(rank, &scenes[i]);
    rank_leave(rank);
}

static uint64_t end_time(const struct settings *settings)
{
    uint64_t step = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
        step += scenes[i].ticks + 2 * LATENCY;
    return START_TIME + settings->iterations * step;
}

const struct workload workload_waits = {
    .name = "waits",
    .definitions = {functions, G_N_ELEMENTS(functions), collectives, G_N_ELEMENTS(collectives),
                    .counters = NULL},
    .end_time = end_time,
    .run = run,
};
