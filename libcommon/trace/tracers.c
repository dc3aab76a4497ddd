#include "trace/tracers.h"

#include "util/diagnostics.h"

/* OPARI's and OMPT's names, which VampirTrace and TAU use too.  */
static const struct name_rule scorep_functions[] = {
    {"!$omp parallel", .construct = CONSTRUCT_PARALLEL},
    {"!$omp parallel *", .construct = CONSTRUCT_PARALLEL},
    {"!$omp implicit_task", .construct = CONSTRUCT_PARALLEL},
    {"!$omp implicit task", .construct = CONSTRUCT_PARALLEL},
    {"!$omp barrier", .construct = CONSTRUCT_BARRIER},
    {"!$omp ibarrier", .construct = CONSTRUCT_BARRIER},
    {"!$omp implicit barrier", .construct = CONSTRUCT_BARRIER},
    {"!$omp wait_barrier", .construct = CONSTRUCT_BARRIER},
    {"!$omp critical", .construct = CONSTRUCT_CRITICAL},
    {"!$omp critical sblock", .construct = CONSTRUCT_CRITICAL_BODY},
    {"!$omp ordered", .construct = CONSTRUCT_CRITICAL},
    {"!$omp ordered sblock", .construct = CONSTRUCT_CRITICAL_BODY},
    {"!$omp wait_critical", .construct = CONSTRUCT_LOCK},
    {"!$omp wait_lock", .construct = CONSTRUCT_LOCK},
    {"!$omp wait_nest_lock", .construct = CONSTRUCT_LOCK},
    {"!$omp task", .construct = CONSTRUCT_TASK},
    {"!$omp untied task", .construct = CONSTRUCT_TASK},
    {"!$omp create task", .construct = CONSTRUCT_TASK_CREATE},
    {"!$omp taskwait", .construct = CONSTRUCT_TASKWAIT},
    {"!$omp wait_task*", .construct = CONSTRUCT_TASKWAIT},
    {"!$omp idle", .construct = CONSTRUCT_IDLE},
    {0},
};

static const struct name_rule vampirtrace_groups[] = {
    {"VT_API", .role = ROLE_TRACER},
    {"VT_CUDA", .role = ROLE_TRACER},
    {"OMP-PREG", .construct = CONSTRUCT_FORK},
    {"OMP-SYNC", .construct = CONSTRUCT_CONDITION},
    {"CUDA_KERNEL", .construct = CONSTRUCT_KERNEL},
    {"CUDA_IDLE", .construct = CONSTRUCT_IDLE},
    {"GPU_IDLE", .construct = CONSTRUCT_IDLE},
    {"CUDA_SYNC", .construct = CONSTRUCT_DEVICE_SYNC},
    {0},
};

static const struct name_rule eztrace_functions[] = {
    {"EZTrace finalize", .role = ROLE_STARTUP},
    {"OpenMP Parallel", .construct = CONSTRUCT_PARALLEL},
    {"OpenMP barrier", .construct = CONSTRUCT_BARRIER},
    {"OpenMP implicit barrier", .construct = CONSTRUCT_BARRIER},
    {"OpenMP acquire mutex", .construct = CONSTRUCT_LOCK},
    {"OpenMP Set Lock", .construct = CONSTRUCT_LOCK},
    {"OpenMP Set Nest Lock", .construct = CONSTRUCT_LOCK},
    {"OpenMP Unset Lock", .construct = CONSTRUCT_UNLOCK},
    {"OpenMP Unset Nest Lock", .construct = CONSTRUCT_UNLOCK},
    {"OpenMP Task run", .construct = CONSTRUCT_TASK},
    {"OpenMP Task create", .construct = CONSTRUCT_TASK_CREATE},
    {"OpenMP Untied Task create", .construct = CONSTRUCT_TASK_CREATE},
    {"OpenMP Task wait", .construct = CONSTRUCT_TASKWAIT},
    {0},
};

const struct tracer tracers[] = {
    {.creator = "Score-P",
     .functions = scorep_functions,
     .habits = HABIT_LOCAL_DEFINITIONS,
     .collective_bytes = N_("The bytes are Score-P's, which counts a buffer once for each process "
                            "that it reaches: an allreduce counts as its buffer times the number "
                            "of ranks. Other tracers count differently.")},
    {.creator = "VampirTrace", .root = "user", .groups = vampirtrace_groups},
    {.signature = "EZTrace finalize",
     .root = "Working",
     .team = "OpenMP Thread Team",
     .self = "MPI_Comm_Self",
     .functions = eztrace_functions,
     .habits = HABIT_LOOSE_CLOCK_RECORD | HABIT_CROSSED_LEAVES | HABIT_LOST_RECEIVES,
     .collective_bytes = N_("The bytes are EZTrace's, which lets every member of a broadcast send "
                            "the buffer, and not only the root. Other tracers count differently.")},
    {.signature = ".TAU application", .root = ".TAU application"},
    {.creator = "APEX", .habits = HABIT_RENAMED_CALLS},
    {.creator = "lo2s", .habits = HABIT_UNWIND_MARKS},
};

const size_t tracer_count = G_N_ELEMENTS(tracers);

static bool defines(const struct definitions *definitions, const char *name)
{
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (g_str_equal(definitions->functions[i].name, name))
            return true;
    return false;
}

const struct tracer *tracer_of(const struct definitions *definitions)
{
    static const struct tracer unknown = {0};
    for (size_t i = 0; i < tracer_count; i++)
        if (tracers[i].creator && g_str_has_prefix(definitions->creator, tracers[i].creator))
            return &tracers[i];
    for (size_t i = 0; i < tracer_count; i++)
        if (tracers[i].signature && defines(definitions, tracers[i].signature))
            return &tracers[i];
    return &unknown;
}

void tracer_mark_root(struct definitions *definitions)
{
    const char *root = tracer_of(definitions)->root;
    for (uint32_t i = 0; root && i < definitions->function_count; i++)
        if (g_str_equal(definitions->functions[i].name, root))
            definitions->functions[i].construct = CONSTRUCT_THREAD_ROOT;
}

const char *tracer_bytes_caveat(const struct definitions *definitions)
{
    const char *known = tracer_of(definitions)->collective_bytes;
    return known ? _(known)
                 : _("The bytes are the tracer's. Tracers disagree on them: Score-P multiplies an "
                     "allreduce by the number of ranks, and EZTrace lets every member of a "
                     "broadcast send.");
}

bool tracer_is_self_name(const char *name)
{
    for (size_t i = 0; i < tracer_count; i++)
        if (g_strcmp0(tracers[i].self, name) == 0)
            return true;
    return false;
}

bool tracer_made_up_group(const char *name, uint32_t member_count, bool has_self)
{
    return has_self && !*name && member_count == 1;
}

bool tracer_made_up_communicator(const char *name, bool has_self)
{
    for (size_t i = 0; i < tracer_count; i++)
        if (g_strcmp0(tracers[i].team, name) == 0)
            return true;
    return has_self && (!*name || tracer_is_self_name(name));
}

void tracer_note_habit(const char *path, struct diagnostics *diagnostics)
{
    diagnostics_add(diagnostics, SEVERITY_NOTE, ((struct place){path, 0}),
                    _("the trace shows harmless habits of its tracer, such as an inexact clock "
                      "record or crossed leaves at the end; no figure is affected"));
}
