/* OTF through libotf, with one stream for each process.  */
#include "writers.h"

#include "util/error.h"

#include <otf.h>

enum {
    WORLD = 1000000
};
enum {
    GROUP_APPLICATION = 1,
    GROUP_MPI
};
enum {
    GROUP_PAPI = 1
};

struct otf {
    const struct settings *settings;
    OTF_FileManager *files;
    OTF_MasterControl *master;
    OTF_WStream *stream;
    uint32_t process;
};

static OTF_WStream *open_stream(struct otf *otf, uint32_t id)
{
    OTF_WStream *stream = OTF_WStream_open(otf->settings->stem, id, otf->files);
    OTF_WStream_setCompression(stream, otf->settings->compression);
    return stream;
}

static void define_processes(OTF_WStream *stream, uint32_t count)
{
    g_autofree uint32_t *members = g_new(uint32_t, count);

    for (uint32_t rank = 0; rank < count; rank++) {
        g_autofree char *name = g_strdup_printf("Process %u", rank);
        members[rank] = rank + 1;
        OTF_WStream_writeDefProcess(stream, rank + 1, name, 0);
    }
    OTF_WStream_writeDefProcessGroup(stream, WORLD, "MPI_COMM_WORLD", count, members);
}

static void define_program(OTF_WStream *stream, const struct definitions *definitions)
{
    static const uint32_t types[] = {
        [BARRIER] = OTF_COLLECTIVE_TYPE_BARRIER,
        [ONE_TO_ALL] = OTF_COLLECTIVE_TYPE_ONE2ALL,
        [ALL_TO_ONE] = OTF_COLLECTIVE_TYPE_ALL2ONE,
        [ALL_TO_ALL] = OTF_COLLECTIVE_TYPE_ALL2ALL,
    };

    OTF_WStream_writeDefFunctionGroup(stream, GROUP_APPLICATION, "Application");
    OTF_WStream_writeDefFunctionGroup(stream, GROUP_MPI, "MPI");
    for (uint32_t id = 1; id < definitions->function_count; id++) {
        const char *name = definitions->functions[id];
        uint32_t group = g_str_has_prefix(name, "MPI_") ? GROUP_MPI : GROUP_APPLICATION;
        OTF_WStream_writeDefFunction(stream, id, name, group, 0);
    }
    for (uint32_t id = 1; id < definitions->collective_count; id++) {
        const struct collective *collective = &definitions->collectives[id];
        OTF_WStream_writeDefCollectiveOperation(stream, id, collective->name,
                                                types[collective->class]);
    }
    OTF_WStream_writeDefCounterGroup(stream, GROUP_PAPI, "PAPI");
    for (uint32_t id = 1; id < definitions->counter_count; id++)
        OTF_WStream_writeDefCounter(stream, id, definitions->counters[id], OTF_COUNTER_TYPE_ACC,
                                    GROUP_PAPI, "#");
}

static void *open_trace(const struct settings *settings, const struct definitions *definitions,
                        uint64_t end_time)
{
    struct otf *otf = g_new0(struct otf, 1);
    otf->settings = settings;
    otf->files = OTF_FileManager_open(16);
    otf->master = OTF_MasterControl_new(otf->files);

    OTF_WStream *stream = open_stream(otf, 0);
    OTF_WStream_writeOtfVersion(stream);
    OTF_WStream_writeDefCreator(stream, "mktrace");
    OTF_WStream_writeDefTimerResolution(stream, TICKS_PER_SECOND);
    OTF_WStream_writeDefTimeRange(stream, START_TIME, end_time, NULL);
    define_processes(stream, settings->processes);
    define_program(stream, definitions);
    OTF_WStream_close(stream);
    return otf;
}

static void begin_process(void *state, uint32_t process, uint64_t time)
{
    struct otf *otf = state;
    otf->process = process;
    otf->stream = open_stream(otf, process);
    OTF_MasterControl_append(otf->master, process, process);
    OTF_WStream_writeBeginProcess(otf->stream, time, process);
}

static void write_event(void *state, uint64_t time, const struct event *event)
{
    const struct otf *otf = state;
    OTF_WStream *stream = otf->stream;
    uint32_t process = otf->process;

    switch (event->kind) {
    case EVENT_ENTER:
        OTF_WStream_writeEnter(stream, time, event->id, process, 0);
        break;
    case EVENT_LEAVE:
        OTF_WStream_writeLeave(stream, time, 0, process, 0);
        break;
    case EVENT_COUNTER:
        OTF_WStream_writeCounter(stream, time, process, event->id, event->value);
        break;
    case EVENT_SEND:
    case EVENT_SEND_START:
        OTF_WStream_writeSendMsg(stream, time, process, event->peer, WORLD, event->tag,
                                 (uint32_t)event->sent, 0);
        break;
    case EVENT_RECEIVE:
    case EVENT_RECEIVE_COMPLETE:
        OTF_WStream_writeRecvMsg(stream, time, process, event->peer, WORLD, event->tag,
                                 (uint32_t)event->received, 0);
        break;
    case EVENT_SEND_COMPLETE:
    case EVENT_RECEIVE_START:
        /* OTF has no records for requests.  */
        break;
    case EVENT_COLLECTIVE_BEGIN:
        OTF_WStream_writeBeginCollectiveOperation(stream, time, process, event->id, event->request,
                                                  WORLD, event->peer, event->sent, event->received,
                                                  0);
        break;
    case EVENT_COLLECTIVE_END:
        OTF_WStream_writeEndCollectiveOperation(stream, time, process, event->request);
        break;
    default: /* OTF has no records of threads */
        break;
    }
}

static void end_process(void *state, uint64_t time)
{
    struct otf *otf = state;
    OTF_WStream_writeEndProcess(otf->stream, time, otf->process);
    OTF_WStream_close(otf->stream);
}

static bool close_trace(void *state, GError **error)
{
    g_autofree struct otf *otf = state;
    OTF_MasterControl_write(otf->master, otf->settings->stem);
    OTF_MasterControl_close(otf->master);
    OTF_FileManager_close(otf->files);

    /* otf_errno stays set after any failure, so one look covers every call.  */
    if (otf_errno != OTF_NO_ERROR)
        return fail(error, "%s: %s", otf->settings->stem, otf_strerr);
    return true;
}

const struct writer writer_otf = {
    .name = "otf",
    .open = open_trace,
    .begin_process = begin_process,
    .write = write_event,
    .end_process = end_process,
    .close = close_trace,
};
