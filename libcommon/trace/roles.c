#include "trace/roles.h"

#include "trace/tracers.h"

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

/* The calls of OpenMP's and POSIX's libraries.  Each tracer's own names are in tracers.c.  */
static const struct name_rule thread_rules[] = {
    {"omp_set_lock", .construct = CONSTRUCT_LOCK},
    {"omp_set_nest_lock", .construct = CONSTRUCT_LOCK},
    {"omp_unset_lock", .construct = CONSTRUCT_UNLOCK},
    {"omp_unset_nest_lock", .construct = CONSTRUCT_UNLOCK},
    {"pthread_create", .construct = CONSTRUCT_THREAD_CREATE},
    {"pthread_join", .construct = CONSTRUCT_THREAD_JOIN},
    {"pthread_barrier_wait", .construct = CONSTRUCT_PTHREAD_BARRIER},
    {"pthread_mutex_lock", .construct = CONSTRUCT_LOCK},
    {"pthread_mutex_timedlock", .construct = CONSTRUCT_LOCK},
    {"pthread_rwlock_rdlock", .construct = CONSTRUCT_LOCK},
    {"pthread_rwlock_wrlock", .construct = CONSTRUCT_LOCK},
    {"pthread_spin_lock", .construct = CONSTRUCT_LOCK},
    {"pthread_mutex_unlock", .construct = CONSTRUCT_UNLOCK},
    {"pthread_rwlock_unlock", .construct = CONSTRUCT_UNLOCK},
    {"pthread_spin_unlock", .construct = CONSTRUCT_UNLOCK},
    {"pthread_cond_wait", .construct = CONSTRUCT_CONDITION},
    {"pthread_cond_timedwait", .construct = CONSTRUCT_CONDITION},
    {"sem_wait", .construct = CONSTRUCT_CONDITION},
    {"sem_timedwait", .construct = CONSTRUCT_CONDITION},
    {0},
};

/* Patterns of GLib, for names that start as device_apis do.  */
static const struct device_rule {
    const char *name;
    enum construct construct;
} device_rules[] = {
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

static const struct name_rule *find_rule(const struct name_rule *rule, const char *name)
{
    for (; rule && rule->name; rule++)
        if (matches(name, rule->name))
            return rule;
    return NULL;
}

/* Many traces do not say who wrote them, so all tracers' names count.  */
static struct name_rule tracers_rule(const char *name, bool of_group)
{
    for (size_t i = 0; i < tracer_count; i++) {
        const struct name_rule *rule =
            find_rule(of_group ? tracers[i].groups : tracers[i].functions, name);
        if (rule)
            return *rule;
    }
    return (struct name_rule){0};
}

bool roles_is_thread_api_name(const char *name)
{
    return matches(name, "pthread_*") || matches(name, "omp_*") || matches(name, "sem_*") ||
           matches(name, "!$omp*");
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
    const struct device_rule *rule = device_rules;
    while (!g_pattern_match_simple(rule->name, name))
        rule++;
    return rule->construct;
}

static struct name_rule rule_of(const char *name, const char *group)
{
    struct name_rule by_group = tracers_rule(group, true);
    if (by_group.construct == CONSTRUCT_KERNEL || by_group.role)
        return by_group;
    const struct name_rule *of_library = find_rule(thread_rules, name);
    struct name_rule by_name = of_library ? *of_library : tracers_rule(name, false);
    if (roles_is_device_api_name(name))
        by_name.construct = device_construct(name);
    return by_name.construct || by_name.role ? by_name : by_group;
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
    } else {
        struct name_rule rule = rule_of(function->name, group);
        roles_set_construct(function, rule.construct);
        if (!rule.construct)
            function->role = rule.role;
    }
}
