/* A set-up, in which id 1 reads for all, and then steps.  In a step, "fluid" and "particles" are
   uneven but add up to the same everywhere, and "solve" is slow on the middle process.  Every fifth
   step ends with a checkpoint on all.  The other workloads here really make one change to that.  */
#include "workloads.h"

enum {
    LATENCY = 100,
    BYTES = 8,
    CHECKPOINT_PERIOD = 5,
};
enum {
    READ_TICKS = 900000,
    LIGHT_TICKS = 20000, /* fluid on odd ids, and particles on even ones */
    HEAVY_TICKS = 80000,
    SOLVE_TICKS = 30000,
    SLOW_SOLVE_TICKS = 90000,
    CHECKPOINT_TICKS = 150000,
};
enum {
    MAIN = 1,
    READ_INPUT,
    STEP,
    FLUID,
    PARTICLES,
    SOLVE,
    CHECKPOINT,
    BROADCAST,
    ALLREDUCE
};

static const char *const functions[] = {NULL,        "main",         "read_input", "step",
                                        "fluid",     "particles",    "solve",      "checkpoint",
                                        "MPI_Bcast", "MPI_Allreduce"};
static const struct collective collectives[] = {
    {0}, {"MPI_Bcast", ONE_TO_ALL}, {"MPI_Allreduce", ALL_TO_ALL}};

enum change {
    NO_CHANGE,
    BALANCE_SOLVE,
    BALANCE_FLUID,
    FASTER_FLUID
};

/* By whether the id is even.  */
struct plan {
    uint64_t fluid[2], particles[2], solve, slow_solve;
};

static struct plan plan_of(const struct settings *settings, enum change change)
{
    struct plan plan = {
        {LIGHT_TICKS, HEAVY_TICKS}, {HEAVY_TICKS, LIGHT_TICKS}, SOLVE_TICKS, SLOW_SOLVE_TICKS};
    uint64_t all = settings->processes, even = all / 2;
    if (change == BALANCE_SOLVE)
        plan.solve = plan.slow_solve = SOLVE_TICKS + (SLOW_SOLVE_TICKS - SOLVE_TICKS) / all;
    for (size_t i = 0; i < 2; i++)
        if (change == BALANCE_FLUID)
            plan.fluid[i] = LIGHT_TICKS + (HEAVY_TICKS - LIGHT_TICKS) * even / all;
        else if (change == FASTER_FLUID)
            plan.fluid[i] /= 2;
    return plan;
}

static uint64_t longest_first_half(const struct plan *plan)
{
    return MAX(plan->fluid[0] + plan->particles[0], plan->fluid[1] + plan->particles[1]);
}

static void call(struct rank *rank, uint32_t function, uint64_t ticks)
{
    rank_enter(rank, function);
    rank->now += ticks;
    rank_leave(rank);
}

/* The last process arrives at LAST.  */
static void take_part(struct rank *rank, uint32_t function, uint64_t last)
{
    struct event part = {.id = function - BROADCAST + 1, .request = 1, .received = BYTES};
    part.peer = function == BROADCAST;
    part.sent = function == ALLREDUCE || rank->id == 1 ? BYTES : 0;
    rank_enter(rank, function);
    rank_record(rank, EVENT_COLLECTIVE_BEGIN, part);
    rank->now = last + LATENCY;
    rank_record(rank, EVENT_COLLECTIVE_END, part);
    rank_leave(rank);
}

static void take_step(struct rank *rank, const struct plan *plan, uint32_t step)
{
    size_t even = rank->id % 2 == 0;
    uint64_t begin = rank->now;
    rank_enter(rank, STEP);
    call(rank, FLUID, plan->fluid[even]);
    call(rank, PARTICLES, plan->particles[even]);
    take_part(rank, ALLREDUCE, begin + longest_first_half(plan));
    begin = rank->now;
    call(rank, SOLVE,
         rank->id == rank->settings->processes / 2 + 1 ? plan->slow_solve : plan->solve);
    take_part(rank, ALLREDUCE, begin + plan->slow_solve);
    if (step % CHECKPOINT_PERIOD == 0)
        call(rank, CHECKPOINT, CHECKPOINT_TICKS);
    rank_leave(rank);
}

static void run_with(struct rank *rank, enum change change)
{
    struct plan plan = plan_of(rank->settings, change);
    rank_enter(rank, MAIN);
    if (rank->id == 1)
        call(rank, READ_INPUT, READ_TICKS);
    take_part(rank, BROADCAST, START_TIME + READ_TICKS);
    for (uint32_t step = 1; step <= rank->settings->iterations; step++)
        take_step(rank, &plan, step);
    rank_leave(rank);
}

static uint64_t end_with(const struct settings *settings, enum change change)
{
    struct plan plan = plan_of(settings, change);
    uint64_t step = longest_first_half(&plan) + LATENCY + plan.slow_solve + LATENCY;
    return START_TIME + READ_TICKS + LATENCY + settings->iterations * step +
           (uint64_t)(settings->iterations / CHECKPOINT_PERIOD) * CHECKPOINT_TICKS;
}

#define DEFINE_WORKLOAD(variable, title, change)                                                   \
    static void run_##variable(struct rank *rank)                                                  \
    {                                                                                              \
        run_with(rank, change);                                                                    \
    }                                                                                              \
    static uint64_t end_##variable(const struct settings *settings)                                \
    {                                                                                              \
        return end_with(settings, change);                                                         \
    }                                                                                              \
    const struct workload variable = {                                                             \
        .name = (title),                                                                           \
        .definitions = {functions, G_N_ELEMENTS(functions), collectives,                           \
                        G_N_ELEMENTS(collectives), .counters = NULL},                              \
        .end_time = end_##variable,                                                                \
        .run = run_##variable,                                                                     \
    }

DEFINE_WORKLOAD(workload_steps, "steps", NO_CHANGE);
DEFINE_WORKLOAD(workload_balance_solve, "steps-balance-solve", BALANCE_SOLVE);
DEFINE_WORKLOAD(workload_balance_fluid, "steps-balance-fluid", BALANCE_FLUID);
DEFINE_WORKLOAD(workload_faster_fluid, "steps-faster-fluid", FASTER_FLUID);
