/* What a trace defines, in any format.  Everything refers to everything else by dense index, with
   NO_INDEX for none.  Each array is in order of id, and nothing changes while events are read.
   Names are never NULL or empty, but are raw bytes: escape them on the way out.  */
#pragma once

#include "util/number.h"

enum process_kind {
    PROCESS_RANK,
    PROCESS_THREAD,
    PROCESS_DEVICE, /* a GPU stream */
    PROCESS_METRIC, /* carries only counters */
};

struct process {
    uint32_t id;
    uint64_t native_id; /* what the format calls it; only trace/ has a use for this */
    const char *name;
    enum process_kind kind;
    uint32_t parent;
    uint32_t stream;         /* NO_INDEX if the trace has no records of it */
    uint32_t representative; /* in a shrunk trace, the process that stands for this dropped one */
};

enum role {
    ROLE_WORK,
    ROLE_MPI,
    ROLE_POLLING,     /* MPI too: MPI_Test, MPI_Iprobe and their kin */
    ROLE_THREAD_WAIT, /* OpenMP barriers, joins, locks */
    ROLE_TRACER,
    ROLE_STARTUP,
    ROLE_RUNTIME,     /* the overhead of forking, creating threads and tasks, and unlocking */
    ROLE_DEVICE_WAIT, /* a host's call that blocks on a GPU */
    ROLE_IDLE,        /* a region by which a tracer says that nothing runs */
    ROLE_COUNT
};

/* The role of a call of a function with the role OWN, made in a call with the role OUTER.  What
   MPI, the tracer or start-up calls is their doing, but a task that runs at a barrier is work.  */
static inline enum role role_of_call(enum role outer, enum role own)
{
    if (outer == ROLE_STARTUP)
        return outer;
    if (own == ROLE_TRACER || own == ROLE_STARTUP)
        return own;
    return outer == ROLE_MPI || outer == ROLE_POLLING || outer == ROLE_TRACER ||
                   outer == ROLE_DEVICE_WAIT
               ? outer
               : own;
}

/* What a function means to threads and devices.  */
enum construct {
    CONSTRUCT_NONE,
    CONSTRUCT_THREAD_ROOT,     /* a tracer's frame around a thread's whole life */
    CONSTRUCT_IDLE,            /* see ROLE_IDLE */
    CONSTRUCT_FORK,            /* from fork to join, on the forking thread alone */
    CONSTRUCT_PARALLEL,        /* a parallel region, on each thread of its team */
    CONSTRUCT_BARRIER,         /* of that team */
    CONSTRUCT_CRITICAL,        /* waits for a lock, runs its body as a call, and releases */
    CONSTRUCT_CRITICAL_BODY,   /* that call */
    CONSTRUCT_LOCK,            /* returns with a lock held */
    CONSTRUCT_UNLOCK,          /* releases one */
    CONSTRUCT_PTHREAD_BARRIER, /* of threads that no record names */
    CONSTRUCT_CONDITION,       /* waits, and nothing says for whom */
    CONSTRUCT_THREAD_CREATE,
    CONSTRUCT_THREAD_JOIN,
    CONSTRUCT_TASK_CREATE,
    CONSTRUCT_TASK,
    CONSTRUCT_TASKWAIT,
    CONSTRUCT_KERNEL,          /* on a device */
    CONSTRUCT_DEVICE_TRANSFER, /* on a device too; most tracers write a put or get instead */
    CONSTRUCT_LAUNCH,          /* the host starts a kernel */
    CONSTRUCT_DEVICE_ENQUEUE,  /* the host starts a transfer, and goes on */
    CONSTRUCT_DEVICE_COPY,     /* the host starts a transfer, and waits for it */
    CONSTRUCT_DEVICE_SYNC,
    CONSTRUCT_COUNT
};

/* The calls between which a process works.  */
enum milestone {
    MILESTONE_NONE,
    MILESTONE_INIT,
    MILESTONE_FINALIZE
};

struct function {
    uint32_t id;
    const char *name;    /* as recorded, which may be mangled */
    const char *mangled; /* NULL if not known */
    uint32_t group;      /* never NO_INDEX */
    uint32_t source;     /* in source_lines */
    enum role role;
    enum milestone milestone;
    enum construct construct;
};

struct function_group {
    const char *name;
};

struct source_line {
    const char *file;
    uint32_t line;
};

enum counter_type {
    COUNTER_UNSIGNED,
    COUNTER_SIGNED,
    COUNTER_REAL
};

/* The time that a sample speaks of.  */
enum counter_scope {
    SCOPE_START,
    SCOPE_POINT,
    SCOPE_LAST,
    SCOPE_NEXT
};

struct counter {
    uint32_t id;
    const char *name;
    const char *unit;  /* may be empty */
    const char *group; /* may be empty */
    bool accumulates;  /* else it is a level, such as the memory in use */
    enum counter_scope scope;
    enum counter_type type;
    unsigned bits; /* an integer counter wraps at this width */
};

enum collective_class {
    COLLECTIVE_BARRIER,
    COLLECTIVE_ONE_TO_ALL,
    COLLECTIVE_ALL_TO_ONE,
    COLLECTIVE_ALL_TO_ALL,
    COLLECTIVE_UNKNOWN,
    COLLECTIVE_CLASS_COUNT
};

struct collective {
    const char *name;
    enum collective_class class;
};

struct communicator {
    const char *name;
    /* Processes.  A self communicator that all share, or one that is not defined, lists none.  */
    const uint32_t *members;
    uint32_t member_count;
    bool is_self; /* each process that uses it is its only member */
};

struct io_file {
    const char *name;
    const char *group; /* may be empty */
};

/* When the run was, as the definitions have it.  It is only checked: the events decide.  */
struct declared_span {
    const char *file; /* NULL if there is none */
    uint64_t offset, length;
};

struct definitions {
    const char *path;    /* of the master or anchor file */
    const char *format;  /* with its version, for people */
    const char *creator; /* may be empty */
    uint64_t date;       /* of the run, in seconds since 1970; 0 if the trace does not say */
    uint64_t ticks_per_second;
    bool resolution_assumed; /* the trace does not give it */
    struct declared_span declared_span;
    /* How many ranks the run had, if this trace was shrunk; else 0.  */
    uint32_t shrunk_from;
    /* NULL unless otfshrink cut its events; else how, as trace/cut/cut.h spells it.  Second 0 is
       then the original's, which has the time stamp cut_origin.  */
    const char *cut;
    uint64_t cut_origin;

    struct process *processes;
    struct function *functions;
    struct function_group *groups;
    struct source_line *source_lines;
    struct counter *counters;
    struct collective *collectives;
    struct communicator *communicators;
    struct io_file *files;
    const char **comments;
    uint32_t process_count, function_count, group_count, source_line_count, counter_count;
    uint32_t collective_count, communicator_count, file_count, comment_count;

    GStringChunk *strings; /* for definitions_keep */
    GPtrArray *blocks;     /* for definitions_allocate */
};

struct definitions *definitions_new(void);
void definitions_free(struct definitions *definitions);

/* A copy of TEXT, and zeroed memory, that live as long as DEFINITIONS.  */
const char *definitions_keep(struct definitions *definitions, const char *text);
void *definitions_allocate(struct definitions *definitions, size_t count, size_t size);

/* The index of the process with ID, or NO_INDEX.  */
uint32_t definitions_find_process(const struct definitions *definitions, uint32_t id);

/* How many processes are of the kind PROCESS_RANK, dropped ones included.  */
uint32_t definitions_count_ranks(const struct definitions *definitions);

/* Whether any process is of KIND.  */
bool definitions_have(const struct definitions *definitions, enum process_kind kind);

/* The outermost ancestor of PROCESS, or itself.  */
uint32_t definitions_rank_of(const struct definitions *definitions, uint32_t process);

/* Whether the tracer left COMMENT to warn that the trace is incomplete or wrong.  */
bool definitions_is_warning(const char *comment);

static inline bool function_is_mpi_io(const struct function *function)
{
    return g_ascii_strncasecmp(function->name, "MPI_File_", sizeof "MPI_File_" - 1) == 0;
}

/* False if the trace gives it no name, so that it is called after its id.  */
bool function_has_name(const struct function *function);

static inline double definitions_seconds(const struct definitions *definitions, uint128 ticks)
{
    return (double)ticks / (double)definitions->ticks_per_second;
}
