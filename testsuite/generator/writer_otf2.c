/* OTF2 through libotf2, with one location for each process.  The ids of locations and regions are
   those of the processes and functions less one.  It is never compressed.  */
#include "writers.h"

#include "trace/otf2/library.h"
#include "util/error.h"

#include <glib/gstdio.h>

enum {
    WORLD,
    FIRST_TEAM
};
enum {
    GROUP_LOCATIONS,
    GROUP_WORLD,
    GROUP_THREADS,
    GROUP_FIRST_TEAM
};

struct otf2 {
    const struct settings *settings;
    const struct definitions *definitions;
    uint64_t end_time;
    OTF2_Archive *archive;
    OTF2_EvtWriter *events;
    OTF2_GlobalDefWriter *global;
    uint32_t location;
    OTF2_CommRef team;
    uint64_t *event_counts; /* by location */
    OTF2_StringRef string_count;
};

static OTF2_FlushType always_flush(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                                   OTF2_LocationRef location G_GNUC_UNUSED,
                                   void *caller G_GNUC_UNUSED, bool final G_GNUC_UNUSED)
{
    return OTF2_FLUSH;
}

/* libotf2 refuses to write where an archive's directory exists.  */
static void remove_locations(const char *stem)
{
    g_autoptr(GDir) listing = g_dir_open(stem, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(stem, name, NULL);
        const char *suffix = name + strspn(name, "0123456789");
        if (g_str_equal(suffix, ".evt") || g_str_equal(suffix, ".def"))
            g_unlink(path);
    }
    g_rmdir(stem);
}

static void *open_trace(const struct settings *settings, const struct definitions *definitions,
                        uint64_t end_time)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
    g_autofree char *directory = g_path_get_dirname(settings->stem);
    g_autofree char *name = g_path_get_basename(settings->stem);
    remove_locations(settings->stem);
    otf2_library_prepare();

    struct otf2 *otf2 = g_new(struct otf2, 1);
    *otf2 = (struct otf2){
        settings, definitions, end_time,
        OTF2_Archive_Open(directory, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_EVENTS_DEFAULT,
                          MAX(OTF2_CHUNK_SIZE_MIN, UINT64_C(10) * settings->processes),
                          OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE),
        .event_counts = g_new0(uint64_t, count_processes(settings, definitions))};
    OTF2_Archive_SetFlushCallbacks(otf2->archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(otf2->archive);
    OTF2_Archive_SetCreator(otf2->archive, "mktrace");
    OTF2_Archive_OpenEvtFiles(otf2->archive);
    OTF2_Archive_OpenDefFiles(otf2->archive);
    return otf2;
}

static void begin_process(void *state, uint32_t process, uint64_t time)
{
    struct otf2 *otf2 = state;
    otf2->location = process - 1;
    otf2->team = FIRST_TEAM + seat_of(otf2->settings, otf2->definitions, process).rank - 1;
    otf2->events = OTF2_Archive_GetEvtWriter(otf2->archive, otf2->location);
    if (process <= otf2->settings->processes)
        OTF2_EvtWriter_ProgramBegin(otf2->events, NULL, time, 0, 0, NULL);
}

static OTF2_CollectiveOp operation_of(const struct collective *collective)
{
    static const char *const names[] = {
        [OTF2_COLLECTIVE_OP_BARRIER] = "MPI_Barrier",
        [OTF2_COLLECTIVE_OP_BCAST] = "MPI_Bcast",
        [OTF2_COLLECTIVE_OP_GATHER] = "MPI_Gather",
        [OTF2_COLLECTIVE_OP_SCATTER] = "MPI_Scatter",
        [OTF2_COLLECTIVE_OP_ALLGATHER] = "MPI_Allgather",
        [OTF2_COLLECTIVE_OP_ALLTOALL] = "MPI_Alltoall",
        [OTF2_COLLECTIVE_OP_ALLREDUCE] = "MPI_Allreduce",
        [OTF2_COLLECTIVE_OP_REDUCE] = "MPI_Reduce",
    };
    size_t operation = 0;
    while (g_strcmp0(names[operation], collective->name) != 0)
        if (++operation == G_N_ELEMENTS(names))
            g_error("the OTF2 writer does not know %s", collective->name);
    return (OTF2_CollectiveOp)operation;
}

static void write_event(void *state, uint64_t time, const struct event *event)
{
    const struct otf2 *otf2 = state;
    OTF2_EvtWriter *events = otf2->events;
    uint32_t peer = event->peer ? event->peer - 1 : OTF2_COLLECTIVE_ROOT_NONE;

    switch (event->kind) {
    case EVENT_ENTER:
        OTF2_EvtWriter_Enter(events, NULL, time, event->id - 1);
        break;
    case EVENT_LEAVE:
        OTF2_EvtWriter_Leave(events, NULL, time, event->id - 1);
        break;
    case EVENT_COUNTER:
        OTF2_EvtWriter_Metric(events, NULL, time, event->id - 1, 1, &(OTF2_Type){OTF2_TYPE_UINT64},
                              &(OTF2_MetricValue){.unsigned_int = event->value});
        break;
    case EVENT_SEND:
        OTF2_EvtWriter_MpiSend(events, NULL, time, peer, WORLD, event->tag, event->sent);
        break;
    case EVENT_RECEIVE:
        OTF2_EvtWriter_MpiRecv(events, NULL, time, peer, WORLD, event->tag, event->received);
        break;
    case EVENT_SEND_START:
        OTF2_EvtWriter_MpiIsend(events, NULL, time, peer, WORLD, event->tag, event->sent,
                                event->request);
        break;
    case EVENT_SEND_COMPLETE:
        OTF2_EvtWriter_MpiIsendComplete(events, NULL, time, event->request);
        break;
    case EVENT_RECEIVE_START:
        OTF2_EvtWriter_MpiIrecvRequest(events, NULL, time, event->request);
        break;
    case EVENT_RECEIVE_COMPLETE:
        OTF2_EvtWriter_MpiIrecv(events, NULL, time, peer, WORLD, event->tag, event->received,
                                event->request);
        break;
    case EVENT_COLLECTIVE_BEGIN:
        OTF2_EvtWriter_MpiCollectiveBegin(events, NULL, time);
        break;
    case EVENT_COLLECTIVE_END:
        OTF2_EvtWriter_MpiCollectiveEnd(events, NULL, time,
                                        operation_of(&otf2->definitions->collectives[event->id]),
                                        WORLD, peer, event->sent, event->received);
        break;
    case EVENT_FORK:
        OTF2_EvtWriter_ThreadFork(events, NULL, time, OTF2_PARADIGM_OPENMP,
                                  1 + otf2->definitions->workers);
        break;
    case EVENT_JOIN:
        OTF2_EvtWriter_ThreadJoin(events, NULL, time, OTF2_PARADIGM_OPENMP);
        break;
    case EVENT_TEAM_BEGIN:
        OTF2_EvtWriter_ThreadTeamBegin(events, NULL, time, otf2->team);
        break;
    case EVENT_TEAM_END:
        OTF2_EvtWriter_ThreadTeamEnd(events, NULL, time, otf2->team);
        break;
    case EVENT_LOCK:
        OTF2_EvtWriter_ThreadAcquireLock(events, NULL, time, OTF2_PARADIGM_OPENMP, 0,
                                         (uint32_t)event->value);
        break;
    case EVENT_UNLOCK:
        OTF2_EvtWriter_ThreadReleaseLock(events, NULL, time, OTF2_PARADIGM_OPENMP, 0,
                                         (uint32_t)event->value);
        break;
    }
}

static void end_process(void *state, uint64_t time)
{
    struct otf2 *otf2 = state;
    if (otf2->location < otf2->settings->processes)
        OTF2_EvtWriter_ProgramEnd(otf2->events, NULL, time, 0);
    OTF2_EvtWriter_GetNumberOfEvents(otf2->events, &otf2->event_counts[otf2->location]);
    OTF2_Archive_CloseEvtWriter(otf2->archive, otf2->events);
    OTF2_Archive_CloseDefWriter(otf2->archive,
                                OTF2_Archive_GetDefWriter(otf2->archive, otf2->location));
    otf2->end_time = MAX(otf2->end_time, time);
}

static OTF2_StringRef string(struct otf2 *otf2, const char *text)
{
    OTF2_GlobalDefWriter_WriteString(otf2->global, otf2->string_count, text);
    return otf2->string_count++;
}

static void define_processes(struct otf2 *otf2, OTF2_StringRef empty)
{
    OTF2_GlobalDefWriter *global = otf2->global;
    uint32_t count = otf2->settings->processes;
    g_autofree uint64_t *ranks = g_new(uint64_t, count);
    OTF2_StringRef node = string(otf2, "node");
    OTF2_StringRef thread = string(otf2, "Master thread");

    OTF2_GlobalDefWriter_WriteSystemTreeNode(global, 0, node, node,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t rank = 0; rank < count; rank++) {
        g_autofree char *name = g_strdup_printf("MPI Rank %u", rank);
        ranks[rank] = rank;
        OTF2_GlobalDefWriter_WriteLocationGroup(global, rank, string(otf2, name),
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(global, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           otf2->event_counts[rank], rank);
    }
    OTF2_GlobalDefWriter_WriteGroup(global, GROUP_LOCATIONS, empty, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, count, ranks);
    OTF2_GlobalDefWriter_WriteGroup(global, GROUP_WORLD, empty, OTF2_GROUP_TYPE_COMM_GROUP,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, count, ranks);
    OTF2_GlobalDefWriter_WriteComm(global, WORLD, string(otf2, "MPI_COMM_WORLD"), GROUP_WORLD,
                                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
}

static void define_threads(struct otf2 *otf2)
{
    const struct definitions *definitions = otf2->definitions;
    for (uint32_t id = otf2->settings->processes; id < count_processes(otf2->settings, definitions);
         id++) {
        struct seat seat = seat_of(otf2->settings, definitions, id + 1);
        bool is_worker = seat.thread <= definitions->workers;
        g_autofree char *name = is_worker
                                    ? g_strdup_printf("OMP thread %u", seat.thread)
                                    : g_strdup_printf("GPU %u", seat.thread - definitions->workers);
        OTF2_GlobalDefWriter_WriteLocation(otf2->global, id, string(otf2, name),
                                           is_worker ? OTF2_LOCATION_TYPE_CPU_THREAD
                                                     : OTF2_LOCATION_TYPE_ACCELERATOR_STREAM,
                                           otf2->event_counts[id], seat.rank - 1);
    }
}

static void define_teams(struct otf2 *otf2, OTF2_StringRef empty)
{
    uint32_t ranks = otf2->settings->processes, workers = otf2->definitions->workers;
    uint32_t count = ranks * (1 + workers);
    g_autofree uint64_t *members = g_new(uint64_t, count);
    for (uint32_t id = 0; id < count; id++)
        members[id] = id;
    OTF2_GlobalDefWriter_WriteGroup(otf2->global, GROUP_THREADS, empty,
                                    OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP,
                                    OTF2_GROUP_FLAG_NONE, count, members);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        for (uint32_t thread = 0; thread <= workers; thread++)
            members[thread] = thread ? ranks + rank * workers + thread - 1 : rank;
        OTF2_GlobalDefWriter_WriteGroup(otf2->global, GROUP_FIRST_TEAM + rank, empty,
                                        OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_OPENMP,
                                        OTF2_GROUP_FLAG_NONE, 1 + workers, members);
        OTF2_GlobalDefWriter_WriteComm(otf2->global, FIRST_TEAM + rank, empty,
                                       GROUP_FIRST_TEAM + rank, OTF2_UNDEFINED_COMM,
                                       OTF2_COMM_FLAG_NONE);
    }
}

static OTF2_Paradigm paradigm_of(const char *function)
{
    if (g_str_has_prefix(function, "cuda") || g_str_has_suffix(function, "_kernel"))
        return OTF2_PARADIGM_CUDA;
    if (g_str_has_prefix(function, "!$omp"))
        return OTF2_PARADIGM_OPENMP;
    return g_str_has_prefix(function, "MPI_") ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_COMPILER;
}

static void define_program(struct otf2 *otf2, OTF2_StringRef empty)
{
    const struct definitions *definitions = otf2->definitions;
    for (uint32_t id = 0; id + 1 < definitions->function_count; id++) {
        const char *text = definitions->functions[id + 1];
        OTF2_StringRef name = string(otf2, text);
        OTF2_GlobalDefWriter_WriteRegion(otf2->global, id, name, name, empty,
                                         OTF2_REGION_ROLE_FUNCTION, paradigm_of(text),
                                         OTF2_REGION_FLAG_NONE, OTF2_UNDEFINED_STRING, 0, 0);
    }
    OTF2_StringRef unit = string(otf2, "#");
    for (uint32_t id = 0; id + 1 < definitions->counter_count; id++) {
        OTF2_GlobalDefWriter_WriteMetricMember(otf2->global, id,
                                               string(otf2, definitions->counters[id + 1]), empty,
                                               OTF2_METRIC_TYPE_PAPI, OTF2_METRIC_ACCUMULATED_START,
                                               OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0, unit);
        OTF2_GlobalDefWriter_WriteMetricClass(otf2->global, id, 1, &id, OTF2_METRIC_SYNCHRONOUS,
                                              OTF2_RECORDER_KIND_CPU);
    }
}

static bool close_trace(void *state, GError **error)
{
    g_autofree struct otf2 *otf2 = state;
    OTF2_Archive_CloseEvtFiles(otf2->archive);
    OTF2_Archive_CloseDefFiles(otf2->archive);
    otf2->global = OTF2_Archive_GetGlobalDefWriter(otf2->archive);
    OTF2_GlobalDefWriter_WriteClockProperties(otf2->global, TICKS_PER_SECOND, START_TIME,
                                              otf2->end_time - START_TIME,
                                              OTF2_UNDEFINED_TIMESTAMP);
    /* The first string names the program.  */
    string(otf2, "mktrace");
    OTF2_StringRef empty = string(otf2, "");
    define_processes(otf2, empty);
    define_threads(otf2);
    if (otf2->definitions->workers)
        define_teams(otf2, empty);
    define_program(otf2, empty);
    OTF2_Archive_Close(otf2->archive);
    g_free(otf2->event_counts);

    OTF2_ErrorCode code = otf2_library_take_error();
    return code == OTF2_SUCCESS ||
           fail(error, "%s: %s", otf2->settings->stem, otf2_library_describe(code));
}

const struct writer writer_otf2 = {
    .name = "otf2",
    .open = open_trace,
    .begin_process = begin_process,
    .write = write_event,
    .end_process = end_process,
    .close = close_trace,
};
