#include "trace/roles.h"

struct rule {
    const char *name; /* a final '*' stands for anything */
    enum role role;
    enum milestone milestone;
};

/* The first that matches holds.  */
static const struct rule mpi_rules[] = {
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

static const struct rule group_rules[] = {
    {"VT_API", ROLE_TRACER, MILESTONE_NONE},
    {"OMP-SYNC", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"*", ROLE_WORK, MILESTONE_NONE},
};

static const struct rule name_rules[] = {
    {"EZTrace finalize", ROLE_STARTUP, MILESTONE_NONE},
    /* The body of a critical section is a call of its own: the rest is waiting to get in.  */
    {"!$omp critical @*", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"OpenMP acquire mutex", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"OpenMP barrier", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"OpenMP implicit barrier", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"OpenMP Set Lock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"OpenMP Set Nest Lock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"OpenMP Task wait", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"omp_set_lock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"omp_set_nest_lock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_barrier_wait", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_cond_timedwait", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_cond_wait", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_join", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_mutex_lock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_rwlock_rdlock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_rwlock_wrlock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"pthread_spin_lock", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"sem_wait", ROLE_THREAD_WAIT, MILESTONE_NONE},
    {"*", ROLE_WORK, MILESTONE_NONE},
};

/* Fortran changes the letter case, and adds underscores.  */
static bool matches(const char *name, const char *pattern)
{
    size_t length = strcspn(pattern, "*");
    return g_ascii_strncasecmp(name, pattern, length) == 0 &&
           (pattern[length] || !name[length + strspn(name + length, "_")]);
}

static const struct rule *first_match(const struct rule *rule, const char *name)
{
    while (!matches(name, rule->name))
        rule++;
    return rule;
}

void roles_assign(struct function *function, const char *group)
{
    const struct rule *rule = first_match(group_rules, group);
    if (matches(group, "MPI") || g_str_has_prefix(function->name, "MPI_"))
        rule = first_match(mpi_rules, function->name);
    else if (rule->role == ROLE_WORK)
        rule = first_match(name_rules, function->name);
    function->role = rule->role;
    function->milestone = rule->milestone;
}
