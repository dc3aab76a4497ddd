/* From a catalog to the definitions of a trace, and to the tables that turn the ids in events into
   their indexes.  Each lookup_* function fills its part of both.  */
#pragma once

#include "trace/definitions.h"
#include "trace/otf2/catalog.h"

/* A node of the tree of calling contexts.  A root has depth 1.  */
struct context_node {
    uint32_t function, source_line, parent, depth;
    uint32_t
        own_line; /* of its region, if its function has a region for each line; else NO_INDEX */
};

/* The process of each rank, or NO_INDEX.  */
struct rank_table {
    const uint32_t *processes;
    uint32_t count;
    bool self; /* the only rank is whoever asks */
};

/* A group of a communicator.  */
struct side {
    struct rank_table ranks;
    const uint32_t *members;
    uint32_t member_count;
};

/* The second is NULL but in an inter-communicator.  */
struct sides {
    const struct side *first, *second;
};

/* One of the values in a metric record.  */
struct metric_slot {
    uint32_t counter;  /* NO_INDEX if it is not defined */
    int verbatim_type; /* the OTF2_Type whose values need no conversion, or -1 */
    double scale;
};

struct metric_layout {
    const struct metric_slot *slots;
    uint32_t count;
};

enum collective_family {
    FAMILY_BLOCKING,
    FAMILY_NONBLOCKING,
    FAMILY_ONE_SIDED,
    COLLECTIVE_FAMILY_COUNT
};

/* The arrays are by position in the catalog, and live as long as the definitions.  */
struct lookup {
    const struct catalog *catalog;
    struct definitions *definitions;

    uint32_t *process_of_location;
    bool has_threads;                /* then one thread may complete the request of another */
    struct idmap function_of_region; /* by id: this is the hot one */
    uint32_t flush_function, off_function;
    struct context_node *contexts;
    bool trusts_unwinding;       /* a sample's unwind distance says which of its calls are new */
    struct sides *communicators; /* a communicator's position is also its index */
    struct communicator *groups; /* only if there are windows */
    struct metric_layout *metrics;
    uint32_t *file_of_handle, *file_of_file;
};

void lookup_processes(struct lookup *lookup);
/* The region of every calling context must be in the catalog.  */
void lookup_functions(struct lookup *lookup);
/* After the processes.  */
void lookup_communicators(struct lookup *lookup);
void lookup_collectives(struct lookup *lookup);
void lookup_counters(struct lookup *lookup);
/* Warns of the counters whose mode OTF2 does not define, which are taken for levels.  */
void lookup_check_counters(const struct catalog *catalog, struct diagnostics *diagnostics);
void lookup_files(struct lookup *lookup);

/* The world whose members are the ranks of the run, or NULL.  */
const struct entry *lookup_main_world(const struct catalog *catalog);

/* The side whose ranks the records of PROCESS speak of.  */
const struct side *lookup_remote_side(const struct sides *sides, uint32_t process);

/* It has no slots if the metric ID is not defined.  */
static inline struct metric_layout lookup_metric(const struct lookup *lookup, OTF2_MetricRef id)
{
    uint32_t position = catalog_position(lookup->catalog, OF_METRIC, id);
    return position == NO_INDEX ? (struct metric_layout){0} : lookup->metrics[position];
}

/* The index of a collective.  */
uint32_t lookup_collective(enum collective_family family, OTF2_CollectiveOp operation);

/* Where a collective has no root, some tracers write 0.  */
static inline bool lookup_has_root(const struct lookup *lookup, uint32_t collective)
{
    enum collective_class class = lookup->definitions->collectives[collective].class;
    return class == COLLECTIVE_ONE_TO_ALL || class == COLLECTIVE_ALL_TO_ONE;
}

/* NAME, or if that is empty a placeholder such as "function 17", kept with the definitions.  */
const char *lookup_keep_name(const struct lookup *lookup, const char *name, const char *noun,
                             uint64_t id);

/* Gives equal keys one number, in order of appearance.  */
GHashTable *numbering_new(void);
/* Takes over KEY.  A new key gets the number *COUNT, which is then raised.  Returns whether it was
   new.  */
bool numbering_add(GHashTable *numbering, char *key, uint32_t *count, uint32_t *number);
