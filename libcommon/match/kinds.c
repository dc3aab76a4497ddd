#include "match/kinds.h"

static bool starts_with(const char *name, const char *prefix)
{
    return g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0;
}

enum call_kind kind_of_call(const struct function *function, enum role role)
{
    static const struct {
        const char *prefix;
        enum call_kind kind;
    } rules[] = {
        {"MPI_Wait", CALL_FINISHING}, {"MPI_Is", CALL_STARTING}, {"MPI_Ib", CALL_STARTING},
        {"MPI_Ir", CALL_STARTING},    {"MPI_Im", CALL_STARTING}, {"MPI_Start", CALL_STARTING},
    };
    if (role != ROLE_MPI)
        return role == ROLE_POLLING ? CALL_TESTING : CALL_OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (starts_with(function->name, rules[i].prefix))
            return rules[i].kind;
    return CALL_BLOCKING;
}

enum wait_pattern kind_of_collective(const struct collective *collective)
{
    /* In these, a member need not wait for all the others, or the order is a window's own.  */
    static const char *const partial[] = {"alltoallv", "alltoallw", "scan",
                                          "exscan",    "neighbor",  "RMA "};
    static const enum wait_pattern patterns[COLLECTIVE_CLASS_COUNT] = {
        [COLLECTIVE_BARRIER] = WAIT_BARRIER,         [COLLECTIVE_ONE_TO_ALL] = WAIT_LATE_BROADCAST,
        [COLLECTIVE_ALL_TO_ONE] = WAIT_EARLY_REDUCE, [COLLECTIVE_ALL_TO_ALL] = WAIT_NXN,
        [COLLECTIVE_UNKNOWN] = WAIT_PATTERN_COUNT,
    };
    const char *name = collective->name + (starts_with(collective->name, "MPI_") ? 4 : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(partial); i++)
        if (starts_with(name, partial[i]))
            return WAIT_PATTERN_COUNT;
    return patterns[collective->class];
}
