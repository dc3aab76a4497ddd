/* OTF2 defines no collectives: it has a fixed list of operations.  */

#include "trace/otf2/lookup.h"

/* The last stands for those of later versions.  */
static const struct collective operations[] = {
    [OTF2_COLLECTIVE_OP_BARRIER] = {"barrier", COLLECTIVE_BARRIER},
    [OTF2_COLLECTIVE_OP_BCAST] = {"bcast", COLLECTIVE_ONE_TO_ALL},
    [OTF2_COLLECTIVE_OP_GATHER] = {"gather", COLLECTIVE_ALL_TO_ONE},
    [OTF2_COLLECTIVE_OP_GATHERV] = {"gatherv", COLLECTIVE_ALL_TO_ONE},
    [OTF2_COLLECTIVE_OP_SCATTER] = {"scatter", COLLECTIVE_ONE_TO_ALL},
    [OTF2_COLLECTIVE_OP_SCATTERV] = {"scatterv", COLLECTIVE_ONE_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLGATHER] = {"allgather", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLGATHERV] = {"allgatherv", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLTOALL] = {"alltoall", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLTOALLV] = {"alltoallv", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLTOALLW] = {"alltoallw", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLREDUCE] = {"allreduce", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_REDUCE] = {"reduce", COLLECTIVE_ALL_TO_ONE},
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = {"reduce_scatter", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_SCAN] = {"scan", COLLECTIVE_UNKNOWN},
    [OTF2_COLLECTIVE_OP_EXSCAN] = {"exscan", COLLECTIVE_UNKNOWN},
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = {"reduce_scatter_block", COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_CREATE_HANDLE] = {"create handle", COLLECTIVE_UNKNOWN},
    [OTF2_COLLECTIVE_OP_DESTROY_HANDLE] = {"destroy handle", COLLECTIVE_UNKNOWN},
    [OTF2_COLLECTIVE_OP_ALLOCATE] = {"allocate", COLLECTIVE_UNKNOWN},
    [OTF2_COLLECTIVE_OP_DEALLOCATE] = {"deallocate", COLLECTIVE_UNKNOWN},
    [OTF2_COLLECTIVE_OP_CREATE_HANDLE_AND_ALLOCATE] = {"create handle and allocate",
                                                       COLLECTIVE_UNKNOWN},
    [OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE] = {"destroy handle and deallocate",
                                                          COLLECTIVE_UNKNOWN},
    {"unknown collective", COLLECTIVE_UNKNOWN},
};
enum {
    OPERATION_COUNT = G_N_ELEMENTS(operations)
};

uint32_t lookup_collective(enum collective_family family, OTF2_CollectiveOp operation)
{
    return family * OPERATION_COUNT + (uint32_t)MIN(operation, OPERATION_COUNT - 1);
}

static char *name_of(enum collective_family family, size_t operation)
{
    const char *name = operations[operation].name;
    if (family == FAMILY_ONE_SIDED)
        return g_strconcat("RMA ", name, NULL);
    if (operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        return g_strconcat(family == FAMILY_BLOCKING ? "MPI " : "MPI non-blocking ", name, NULL);
    return family == FAMILY_BLOCKING ? g_strdup_printf("MPI_%c%s", g_ascii_toupper(*name), name + 1)
                                     : g_strconcat("MPI_I", name, NULL);
}

void lookup_collectives(struct lookup *lookup)
{
    struct definitions *definitions = lookup->definitions;
    definitions->collective_count = COLLECTIVE_FAMILY_COUNT * OPERATION_COUNT;
    definitions->collectives = definitions_allocate(definitions, definitions->collective_count,
                                                    sizeof *definitions->collectives);
    for (uint32_t i = 0; i < definitions->collective_count; i++) {
        g_autofree char *name = name_of(i / OPERATION_COUNT, i % OPERATION_COUNT);
        definitions->collectives[i] = (struct collective){definitions_keep(definitions, name),
                                                          operations[i % OPERATION_COUNT].class};
    }
}
