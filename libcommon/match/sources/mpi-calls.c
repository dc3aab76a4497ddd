#include "match/sources/mpi-calls.h"

#define WAITS MPI_CALL_MAY_WAIT
#define CALL(name, action, flags)                                                                  \
    {                                                                                              \
        name, action, flags, SHAPE_NONE, 0                                                         \
    }
/* The blocking form and the non-blocking one.  */
#define COLLECTIVE(name, shape, pattern)                                                           \
    {name, MPI_CALL_BLOCKS, WAITS, shape, pattern},                                                \
    {                                                                                              \
        "i" name, MPI_CALL_STARTS, 0, shape, pattern                                               \
    }

/* The first that matches holds.  */
static const struct mpi_call calls[] = {
    CALL("waitall", MPI_CALL_FINISHES, WAITS | MPI_CALL_FOR_ALL),
    CALL("wait*", MPI_CALL_FINISHES, WAITS),
    CALL("send_init", MPI_CALL_STARTS, 0),
    CALL("send*", MPI_CALL_BLOCKS, WAITS),
    CALL("ssend", MPI_CALL_BLOCKS, WAITS | MPI_CALL_SYNCHRONOUS),
    CALL("bsend", MPI_CALL_BLOCKS, MPI_CALL_BUFFERED),
    CALL("rsend", MPI_CALL_BLOCKS, 0),
    CALL("recv", MPI_CALL_BLOCKS, WAITS),
    CALL("mrecv", MPI_CALL_BLOCKS, WAITS),
    CALL("probe", MPI_CALL_PROBES, WAITS),
    CALL("mprobe", MPI_CALL_PROBES, WAITS),
    CALL("issend", MPI_CALL_STARTS, MPI_CALL_SYNCHRONOUS),
    CALL("ibsend", MPI_CALL_STARTS, MPI_CALL_BUFFERED),
    CALL("isend*", MPI_CALL_STARTS, 0),
    CALL("irsend", MPI_CALL_STARTS, 0),
    CALL("irecv", MPI_CALL_STARTS, 0),
    CALL("imrecv", MPI_CALL_STARTS, 0),
    CALL("start*", MPI_CALL_STARTS, 0),
    CALL("buffer_detach", MPI_CALL_BLOCKS, WAITS),

    COLLECTIVE("barrier", SHAPE_ALL, WAIT_BARRIER),
    COLLECTIVE("allreduce", SHAPE_ALL, WAIT_NXN),
    COLLECTIVE("allgather", SHAPE_ALL, WAIT_NXN),
    COLLECTIVE("allgatherv", SHAPE_ALL, WAIT_NXN),
    COLLECTIVE("alltoall", SHAPE_ALL, WAIT_NXN),
    COLLECTIVE("reduce_scatter", SHAPE_ALL, WAIT_NXN),
    COLLECTIVE("reduce_scatter_block", SHAPE_ALL, WAIT_NXN),
    COLLECTIVE("alltoallv", SHAPE_VARYING, WAIT_NXN),
    COLLECTIVE("alltoallw", SHAPE_VARYING, WAIT_NXN),
    COLLECTIVE("bcast", SHAPE_BROADCAST, WAIT_LATE_BROADCAST),
    COLLECTIVE("scatter", SHAPE_BROADCAST, WAIT_LATE_BROADCAST),
    COLLECTIVE("scatterv", SHAPE_BROADCAST, WAIT_LATE_BROADCAST),
    COLLECTIVE("reduce", SHAPE_REDUCE, WAIT_EARLY_REDUCE),
    COLLECTIVE("gather", SHAPE_REDUCE, WAIT_EARLY_REDUCE),
    COLLECTIVE("gatherv", SHAPE_REDUCE, WAIT_EARLY_REDUCE),
    COLLECTIVE("scan", SHAPE_SCAN, WAIT_EARLY_SCAN),
    COLLECTIVE("exscan", SHAPE_SCAN, WAIT_EARLY_SCAN),
    CALL("neighbor*", MPI_CALL_BLOCKS, WAITS),

    CALL("comm_split*", MPI_CALL_SPLITS, WAITS),
    CALL("comm_create", MPI_CALL_SPLITS, WAITS),
    CALL("comm_create_group", MPI_CALL_SPLITS, WAITS),
    CALL("comm_create_from_group", MPI_CALL_SPLITS, WAITS),
    CALL("cart_sub", MPI_CALL_SPLITS, WAITS),
    CALL("intercomm*", MPI_CALL_SPLITS, WAITS),
    CALL("comm_spawn*", MPI_CALL_SPLITS, WAITS),
    CALL("comm_accept", MPI_CALL_SPLITS, WAITS),
    CALL("comm_connect", MPI_CALL_SPLITS, WAITS),
    CALL("comm_dup*", MPI_CALL_BLOCKS, WAITS),
    CALL("cart_create", MPI_CALL_BLOCKS, WAITS),
    CALL("graph_create", MPI_CALL_BLOCKS, WAITS),
    CALL("dist_graph_create*", MPI_CALL_BLOCKS, WAITS),

    CALL("win_post", MPI_CALL_WINDOW_POST, 0),
    CALL("win_start", MPI_CALL_WINDOW_START, WAITS),
    CALL("win_complete", MPI_CALL_WINDOW_COMPLETE, WAITS),
    CALL("win_wait", MPI_CALL_WINDOW_WAIT, WAITS),
    CALL("win_flush*", MPI_CALL_FLUSHES, WAITS),
    CALL("win_lock*", MPI_CALL_BLOCKS, WAITS),
    CALL("win_unlock*", MPI_CALL_BLOCKS, WAITS),
    CALL("win_fence", MPI_CALL_BLOCKS, WAITS),
    CALL("win_create", MPI_CALL_BLOCKS, WAITS),
    CALL("win_create_dynamic", MPI_CALL_BLOCKS, WAITS),
    CALL("win_allocate*", MPI_CALL_BLOCKS, WAITS),
    CALL("win_free", MPI_CALL_BLOCKS, WAITS),

    CALL("file_open", MPI_CALL_FILE, WAITS),
    CALL("file_close", MPI_CALL_FILE, WAITS),
    CALL("file_read_all*", MPI_CALL_FILE, WAITS),
    CALL("file_read_at_all*", MPI_CALL_FILE, WAITS),
    CALL("file_read_ordered*", MPI_CALL_FILE, WAITS),
    CALL("file_write_all*", MPI_CALL_FILE, WAITS),
    CALL("file_write_at_all*", MPI_CALL_FILE, WAITS),
    CALL("file_write_ordered*", MPI_CALL_FILE, WAITS),
    CALL("file_set_view", MPI_CALL_FILE, WAITS),
    CALL("file_set_size", MPI_CALL_FILE, WAITS),
    CALL("file_preallocate", MPI_CALL_FILE, WAITS),
    CALL("file_sync", MPI_CALL_FILE, WAITS),

    CALL("*", MPI_CALL_BLOCKS, 0),
};

static const struct mpi_call test = CALL("", MPI_CALL_TESTS, 0);

/* Fortran changes the letter case and adds underscores, TAU adds parentheses, and MPI 4 has forms
   for large counts.  */
static const struct mpi_call *find(const char *name)
{
    static const char *const suffixes[] = {"_", "_", "_f08", "_c"};
    if (g_ascii_strncasecmp(name, "MPI_", strlen("MPI_")) == 0)
        name += strlen("MPI_");
    char base[32];
    size_t length = 0;
    for (; length + 1 < sizeof base && (g_ascii_isalnum(*name) || *name == '_'); name++)
        base[length++] = g_ascii_tolower(*name);
    base[length] = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(base, suffixes[i]))
            base[length -= strlen(suffixes[i])] = 0;
    for (const struct mpi_call *call = calls;; call++) {
        size_t same = 0;
        while (base[same] && base[same] == call->name[same])
            same++;
        if (call->name[same] == '*' || call->name[same] == base[same])
            return call;
    }
}

const struct mpi_call *mpi_call_of(const struct function *function, enum role role)
{
    if (role != ROLE_MPI)
        return role == ROLE_POLLING ? &test : NULL;
    return find(function->name);
}

uint32_t mpi_call_number(const struct mpi_call *call)
{
    return (uint32_t)(call - calls);
}

struct mpi_call mpi_call_of_collective(const struct collective *collective)
{
    static const struct mpi_call classes[COLLECTIVE_CLASS_COUNT] = {
        [COLLECTIVE_BARRIER] = {.shape = SHAPE_ALL, .pattern = WAIT_BARRIER},
        [COLLECTIVE_ONE_TO_ALL] = {.shape = SHAPE_BROADCAST, .pattern = WAIT_LATE_BROADCAST},
        [COLLECTIVE_ALL_TO_ONE] = {.shape = SHAPE_REDUCE, .pattern = WAIT_EARLY_REDUCE},
        [COLLECTIVE_ALL_TO_ALL] = {.shape = SHAPE_ALL, .pattern = WAIT_NXN},
    };
    const struct mpi_call *named = find(collective->name);
    /* The class does not tell that a member need not wait for all the others.  */
    if (named->shape == SHAPE_VARYING || named->shape == SHAPE_SCAN ||
        collective->class == COLLECTIVE_UNKNOWN || g_str_has_prefix(named->name, "neighbor"))
        return *named;
    return classes[collective->class];
}
