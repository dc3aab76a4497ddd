/* A large program: each step calls 10,000 functions, in modules of a hundred, and exchanges a
   message with every other process.  */
#include "workloads.h"

enum {
    MAIN = 1,
    FIRST,
    MODULES = 100,
    MODULE_SIZE = 100,
    FUNCTIONS = FIRST + MODULES * MODULE_SIZE
};

#define STEP_TICKS UINT64_C(200000000)

static char names[FUNCTIONS][sizeof "module_00_part_00"];
static const char *functions[FUNCTIONS] = {[MAIN] = "main"};

__attribute__((constructor)) static void name_functions(void)
{
    for (unsigned i = 0; i < MODULES * MODULE_SIZE; i++) {
        g_snprintf(names[i], sizeof *names, "module_%02u_part_%02u", i / MODULE_SIZE,
                   i % MODULE_SIZE);
        functions[FIRST + i] = names[i];
    }
}

static void run_module(struct rank *rank, uint32_t first)
{
    rank_enter(rank, first);
    for (uint32_t function = first + 1; function < first + MODULE_SIZE; function++) {
        rank_enter(rank, function);
        rank_work(rank, 1000 + function * 7919 % 9000);
        rank_leave(rank);
    }
    rank_leave(rank);
}

static void exchange(struct rank *rank, enum event_kind kind, struct event message)
{
    for (message.peer = 1; message.peer <= rank->settings->processes; message.peer++)
        if (message.peer != rank->id)
            rank_record(rank, kind, message);
}

static void run(struct rank *rank)
{
    rank_enter(rank, MAIN);
    for (uint32_t step = 0; step < rank->settings->iterations; step++) {
        for (uint32_t first = FIRST; first < FUNCTIONS; first += MODULE_SIZE)
            run_module(rank, first);
        exchange(rank, EVENT_SEND, (struct event){.sent = 8});
        rank->now = START_TIME + (step + 1) * STEP_TICKS;
        exchange(rank, EVENT_RECEIVE, (struct event){.received = 8});
    }
    rank_leave(rank);
}

static uint64_t end_time(const struct settings *settings)
{
    return START_TIME + settings->iterations * STEP_TICKS;
}

const struct workload workload_wide = {
    .name = "wide",
    .definitions = {.functions = functions, .function_count = FUNCTIONS},
    .end_time = end_time,
    .run = run,
};
