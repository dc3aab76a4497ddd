#include "trace/roles.h"

/* In all tables, the first row that matches holds, and a final '*' stands for anything.  */

static const struct mpi_rule {
    const char *name;
    enum role role;
    enum milestone milestone;
} mpi_rules[] = {
    {"MPI_Init", ROLE_STARTUP, MILESTONE_INIT},
    {"MPI_Init_thread", ROLE_STARTUP, MILESTONE_INIT},
    {"MPI_Init*", ROLE_STARTUP, MILESTONE_NONE},
    {"MPI_Finalize", ROLE_STARTUP, MILESTONE_FINALIZE},
    {"MPI_Test", ROLE_POLLING, MILESTONE_NONE},
    {"MPI_Testall", ROLE_POLLING, MILESTONE_NONE},
    {"MPI_Testany", ROLE_POLLING, MILESTONE_NONE},
    {"MPI_Testsome", ROLE_POLLING, MILESTONE_NONE},
    {"MPI_Iprobe", ROLE_POLLING, MILESTONE_NONE},
    {"MPI_Improbe", ROLE_POLLING, MILESTONE_NONE},
    {"MPI_Win_test", ROLE_POLLING, MILESTONE_NONE},
    {"MPI_Request_get_status", ROLE_POLLING, MILESTONE_NONE},
    {"*", ROLE_MPI, MILESTONE_NONE},
};

struct construct_rule {
    const char *name;
    enum construct construct;
};

static const struct construct_rule thread_rules[] = {
    /* OPARI, for VampirTrace and Score-P, and OMPT.  The place in the source is cut off.  */
    {"!$omp parallel", CONSTRUCT_PARALLEL},
    {"!$omp parallel *", CONSTRUCT_PARALLEL},
    {"!$omp implicit_task", CONSTRUCT_PARALLEL},
    {"!$omp implicit task", CONSTRUCT_PARALLEL},
    {"!$omp barrier", CONSTRUCT_BARRIER},
    {"!$omp ibarrier", CONSTRUCT_BARRIER},
    {"!$omp implicit barrier", CONSTRUCT_BARRIER},
    {"!$omp wait_barrier", CONSTRUCT_BARRIER},
    {"!$omp critical", CONSTRUCT_CRITICAL},
    {"!$omp critical sblock", CONSTRUCT_CRITICAL_BODY},
    {"!$omp ordered", CONSTRUCT_CRITICAL},
    {"!$omp ordered sblock", CONSTRUCT_CRITICAL_BODY},
    {"!$omp wait_critical", CONSTRUCT_LOCK},
    {"!$omp wait_lock", CONSTRUCT_LOCK},
    {"!$omp wait_nest_lock", CONSTRUCT_LOCK},
    {"!$omp task", CONSTRUCT_TASK},
    {"!$omp untied task", CONSTRUCT_TASK},
    {"!$omp create task", CONSTRUCT_TASK_CREATE},
    {"!$omp taskwait", CONSTRUCT_TASKWAIT},
    {"!$omp wait_task*", CONSTRUCT_TASKWAIT},
    {"!$omp idle", CONSTRUCT_IDLE},
    {"omp_set_lock", CONSTRUCT_LOCK},
    {"omp_set_nest_lock", CONSTRUCT_LOCK},
    {"omp_unset_lock", CONSTRUCT_UNLOCK},
    {"omp_unset_nest_lock", CONSTRUCT_UNLOCK},
    /* EZTrace.  */
    {"OpenMP Parallel", CONSTRUCT_PARALLEL},
    {"OpenMP barrier", CONSTRUCT_BARRIER},
    {"OpenMP implicit barrier", CONSTRUCT_BARRIER},
    {"OpenMP acquire mutex", CONSTRUCT_LOCK},
    {"OpenMP Set Lock", CONSTRUCT_LOCK},
    {"OpenMP Set Nest Lock", CONSTRUCT_LOCK},
    {"OpenMP Unset Lock", CONSTRUCT_UNLOCK},
    {"OpenMP Unset Nest Lock", CONSTRUCT_UNLOCK},
    {"OpenMP Task run", CONSTRUCT_TASK},
    {"OpenMP Task create", CONSTRUCT_TASK_CREATE},
    {"OpenMP Untied Task create", CONSTRUCT_TASK_CREATE},
    {"OpenMP Task wait", CONSTRUCT_TASKWAIT},
    /* POSIX.  */
    {"pthread_create", CONSTRUCT_THREAD_CREATE},
    {"pthread_join", CONSTRUCT_THREAD_JOIN},
    {"pthread_barrier_wait", CONSTRUCT_PTHREAD_BARRIER},
    {"pthread_mutex_lock", CONSTRUCT_LOCK},
    {"pthread_mutex_timedlock", CONSTRUCT_LOCK},
    {"pthread_rwlock_rdlock", CONSTRUCT_LOCK},
    {"pthread_rwlock_wrlock", CONSTRUCT_LOCK},
    {"pthread_spin_lock", CONSTRUCT_LOCK},
    {"pthread_mutex_unlock", CONSTRUCT_UNLOCK},
    {"pthread_rwlock_unlock", CONSTRUCT_UNLOCK},
    {"pthread_spin_unlock", CONSTRUCT_UNLOCK},
    {"pthread_cond_wait", CONSTRUCT_CONDITION},
    {"pthread_cond_timedwait", CONSTRUCT_CONDITION},
    {"sem_wait", CONSTRUCT_CONDITION},
    {"sem_timedwait", CONSTRUCT_CONDITION},
    {"*", CONSTRUCT_NONE},
};

/* VampirTrace's.  */
static const struct construct_rule group_rules[] = {
    {"OMP-PREG", CONSTRUCT_FORK},
    {"OMP-SYNC", CONSTRUCT_CONDITION},
    {"CUDA_KERNEL", CONSTRUCT_KERNEL},
    {"CUDA_IDLE", CONSTRUCT_IDLE},
    {"GPU_IDLE", CONSTRUCT_IDLE},
    {"CUDA_SYNC", CONSTRUCT_DEVICE_SYNC},
    {"*", CONSTRUCT_NONE},
};

/* Patterns of GLib, for names that start as device_apis do.  */
static const struct construct_rule device_rules[] = {
    {"*Synchronize*", CONSTRUCT_DEVICE_SYNC},    {"clFinish", CONSTRUCT_DEVICE_SYNC},
    {"clWaitForEvents", CONSTRUCT_DEVICE_SYNC},  {"acc_wait", CONSTRUCT_DEVICE_SYNC},
    {"acc_wait_all", CONSTRUCT_DEVICE_SYNC},     {"acc_wait@*", CONSTRUCT_DEVICE_SYNC},
    {"hsa_signal_wait*", CONSTRUCT_DEVICE_SYNC}, {"*Memcpy*Async*", CONSTRUCT_DEVICE_ENQUEUE},
    {"*Memset*", CONSTRUCT_DEVICE_ENQUEUE},      {"*Memcpy*", CONSTRUCT_DEVICE_COPY},
    {"clEnqueueRead*", CONSTRUCT_DEVICE_COPY},   {"clEnqueueWrite*", CONSTRUCT_DEVICE_COPY},
    {"clEnqueueMap*", CONSTRUCT_DEVICE_COPY},    {"clEnqueueCopy*", CONSTRUCT_DEVICE_ENQUEUE},
    {"*LaunchHostFunc*", CONSTRUCT_NONE},        {"*Launch*", CONSTRUCT_LAUNCH},
    {"acc_launch*", CONSTRUCT_LAUNCH},           {"clEnqueueNDRangeKernel", CONSTRUCT_LAUNCH},
    {"clEnqueueTask", CONSTRUCT_LAUNCH},         {"*", CONSTRUCT_NONE},
};

/* A capital letter follows those that do not end in an underscore.  */
static const char *const device_apis[] = {"cuda", "cu",   "hip",  "__hip", "__cuda",
                                          "cl",   "acc_", "hsa_", "ze"};

static const enum role construct_roles[CONSTRUCT_COUNT] = {
    [CONSTRUCT_FORK] = ROLE_RUNTIME,
    [CONSTRUCT_BARRIER] = ROLE_THREAD_WAIT,
    [CONSTRUCT_CRITICAL] = ROLE_THREAD_WAIT,
    [CONSTRUCT_LOCK] = ROLE_THREAD_WAIT,
    [CONSTRUCT_UNLOCK] = ROLE_RUNTIME,
    [CONSTRUCT_PTHREAD_BARRIER] = ROLE_THREAD_WAIT,
    [CONSTRUCT_CONDITION] = ROLE_THREAD_WAIT,
    [CONSTRUCT_THREAD_CREATE] = ROLE_RUNTIME,
    [CONSTRUCT_THREAD_JOIN] = ROLE_THREAD_WAIT,
    [CONSTRUCT_TASK_CREATE] = ROLE_RUNTIME,
    [CONSTRUCT_TASKWAIT] = ROLE_THREAD_WAIT,
    [CONSTRUCT_IDLE] = ROLE_IDLE,
    [CONSTRUCT_DEVICE_SYNC] = ROLE_DEVICE_WAIT,
    [CONSTRUCT_DEVICE_COPY] = ROLE_DEVICE_WAIT,
};

/* Fortran changes the letter case and adds underscores, TAU adds "()", and OPARI "@file:line".  */
static bool matches(const char *name, const char *pattern)
{
    size_t length = strcspn(pattern, "*");
    if (g_ascii_strncasecmp(name, pattern, length) != 0)
        return false;
    const char *rest = name + length + strspn(name + length, "_ ");
    return pattern[length] || !*rest || *rest == '(' || *rest == '@';
}

static enum construct construct_by(const struct construct_rule *rule, const char *name)
{
    while (!matches(name, rule->name))
        rule++;
    return rule->construct;
}

bool roles_is_mpi_name(const char *name)
{
    return matches(name, "MPI_*") || matches(name, "PMPI_*") || matches(name, "MPIX_*");
}

bool roles_is_device_api_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(device_apis); i++) {
        size_t length = strlen(device_apis[i]);
        if (strncmp(name, device_apis[i], length) == 0 &&
            (name[length - 1] == '_' || g_ascii_isupper(name[length])))
            return true;
    }
    return false;
}

bool roles_is_transfer_name(const char *name)
{
    return matches(name, "MEMORY_COPY*") || matches(name, "memcpy*") || matches(name, "[CUDA mem*");
}

static enum construct device_construct(const char *name)
{
    const struct construct_rule *rule = device_rules;
    while (!g_pattern_match_simple(rule->name, name))
        rule++;
    return rule->construct;
}

static enum construct construct_of(const char *name, const char *group)
{
    enum construct by_group = construct_by(group_rules, group);
    if (by_group == CONSTRUCT_KERNEL)
        return by_group;
    enum construct by_name =
        roles_is_device_api_name(name) ? device_construct(name) : construct_by(thread_rules, name);
    return by_name ? by_name : by_group;
}

void roles_set_construct(struct function *function, enum construct construct)
{
    function->construct = construct;
    function->role = construct_roles[construct];
}

void roles_assign(struct function *function, const char *group)
{
    function->milestone = MILESTONE_NONE;
    roles_set_construct(function, CONSTRUCT_NONE);
    if (matches(group, "MPI") || g_str_has_prefix(function->name, "MPI_")) {
        const struct mpi_rule *rule = mpi_rules;
        while (!matches(function->name, rule->name))
            rule++;
        function->role = rule->role;
        function->milestone = rule->milestone;
    } else if (matches(group, "VT_API") || matches(group, "VT_CUDA")) {
        function->role = ROLE_TRACER;
    } else if (matches(function->name, "EZTrace finalize")) {
        function->role = ROLE_STARTUP;
    } else {
        roles_set_construct(function, construct_of(function->name, group));
    }
}
