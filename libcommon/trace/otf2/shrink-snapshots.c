#include "trace/otf2/shrink-snapshots.h"

#include "trace/otf2/stored.h"

enum {
    TYPE_SNAPSHOT_START = 10,
    TYPE_SNAPSHOT_END = 11
};

/* The events that the records repeat.  The others repeat STORED_OTHER.  */
static const struct {
    enum stored_kind kind;
    enum otf2_row row; /* only of MPI */
} repeated[ROW_COUNT] = {
    [ROW_SnapshotStart] = {.kind = STORED_SNAPSHOT},
    [ROW_SnapshotEnd] = {.kind = STORED_SNAPSHOT},
    [ROW_SnapshotMeasurementOnOff] = {.kind = STORED_PAUSE},
    [ROW_SnapshotEnter] = {.kind = STORED_ENTER},
    [ROW_SnapshotMpiSend] = {STORED_OPERATION, ROW_MpiSend},
    [ROW_SnapshotMpiIsend] = {STORED_OPERATION, ROW_MpiIsend},
    [ROW_SnapshotMpiIsendComplete] = {STORED_OPERATION, ROW_MpiIsendComplete},
    [ROW_SnapshotMpiRecv] = {STORED_OPERATION, ROW_MpiRecv},
    [ROW_SnapshotMpiIrecvRequest] = {STORED_OPERATION, ROW_MpiIrecvRequest},
    [ROW_SnapshotMpiIrecv] = {STORED_OPERATION, ROW_MpiIrecv},
    [ROW_SnapshotMpiCollectiveBegin] = {STORED_OPERATION, ROW_MpiCollectiveBegin},
    [ROW_SnapshotMpiCollectiveEnd] = {STORED_OPERATION, ROW_MpiCollectiveEnd},
    [ROW_SnapshotOmpFork] = {.kind = STORED_FORK},
    [ROW_SnapshotOmpAcquireLock] = {.kind = STORED_OPERATION},
    [ROW_SnapshotOmpTaskSwitch] = {.kind = STORED_TASK_SWITCH},
    [ROW_SnapshotMetric] = {.kind = STORED_SAMPLE},
};

/* A snapshot's record keeps in "value" where its body begins, and in "id" its row.  */
static void add_record(GArray *records, const struct otf2_trace *trace, uint32_t process,
                       const struct otf2_record *record)
{
    const struct otf2_frame *frame = &record->frame;
    const uint8_t *bytes = frame->start + (*frame->start == TYPE_TIME ? OTF2_TIME_SIZE : 0);
    struct stored_record stored = {record->time,
                                   (uint64_t)(frame->body - bytes),
                                   (uint32_t)(frame->end - bytes),
                                   process,
                                   record->row,
                                   NO_INDEX,
                                   repeated[record->row].kind};
    if (stored.kind == STORED_ENTER)
        stored.index = idmap_get(&trace->lookup.function_of_region, record->arguments[1].id);
    else if (repeated[record->row].row)
        stored.index = otf2_digest_event(repeated[record->row].row, record->arguments + 1);
    snapshots_add(records, stored, bytes,
                  stored.kind == STORED_SNAPSHOT ? record->time : record->arguments[0].number);
}

static bool read_file(const struct shrink_job *job, uint32_t process, const char *path,
                      GArray *records, bool *big_endian, GError **error)
{
    const struct otf2_trace *trace = (const struct otf2_trace *)job->trace;
    struct diagnostics *diagnostics = diagnostics_new();
    struct otf2_decoder decoder;
    otf2_decoder_open(&decoder, &trace->anchor,
                      (struct otf2_file){path, CONTENT_SNAPSHOTS, .diagnostics = diagnostics});
    /* Nothing tells whether a record of an unknown type stays true.  */
    for (struct otf2_record record; otf2_decoder_next(&decoder, &record);)
        if (record.row != ROW_Unknown)
            add_record(records, trace, process, &record);
    *big_endian = decoder.chunks.at.big_endian;
    bool done = otf2_decoder_check(&decoder, error) && shrink_check_whole(diagnostics, error);
    otf2_decoder_close(&decoder);
    diagnostics_free(diagnostics);
    return done;
}

/* The start and the end of a snapshot have one NUMBER.  */
static void write_mark(struct stored_writer *writer, const struct snapshot_record *mark,
                       uint64_t number, bool big_endian)
{
    unsigned size = number ? (g_bit_storage(number) + 7) / 8 : 0;
    uint8_t type = mark->record.id == ROW_SnapshotStart ? TYPE_SNAPSHOT_START : TYPE_SNAPSHOT_END;
    uint8_t bytes[3 + sizeof number] = {type, (uint8_t)(1 + size), (uint8_t)size};
    otf2_put_fixed(bytes + 3, number, size, big_endian);
    otf2_writer_write(writer, &(struct stored_record){mark->record.time, .size = 3 + size}, bytes);
}

/* Returns the number of snapshots.  */
static uint32_t write_records(struct stored_writer *writer, const GArray *records, bool big_endian)
{
    const struct snapshot_record *all = (const struct snapshot_record *)records->data;
    uint32_t count = 0;
    for (guint i = 0; i < records->len; i++) {
        const struct snapshot_record *own = &all[i];
        if (own->record.id == ROW_SnapshotStart) {
            guint end = i + 1;
            while (end < records->len && all[end].record.kind != STORED_SNAPSHOT)
                end++;
            write_mark(writer, own, end - i - 1, big_endian);
            count++;
        } else if (own->record.id == ROW_SnapshotEnd) {
            write_mark(writer, own, own->position, big_endian);
        } else {
            otf2_put_fixed(own->bytes + own->record.value, own->since, sizeof own->since,
                           big_endian);
            otf2_writer_write(writer, &own->record, own->bytes);
        }
    }
    return count;
}

bool otf2_cut_snapshots(const struct shrink_job *job, uint32_t process, const char *tail,
                        uint32_t *count, GError **error)
{
    const struct otf2_anchor *anchor = &((const struct otf2_trace *)job->trace)->anchor;
    g_autofree char *path = otf2_global_path(anchor->path, tail);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GArray) records = snapshots_new();
    bool big_endian = false;
    uint32_t stream = job->trace->definitions->processes[process].stream;
    if (!read_file(job, process, path, records, &big_endian, error) ||
        !cutter_sift_snapshots(job->cutter, stream, records, error))
        return false;
    FILE *out = staging_create(job->staging, tail, error);
    if (!out)
        return false;
    struct stored_writer *writer = otf2_writer_new(anchor, big_endian, out);
    uint32_t written = write_records(writer, records, big_endian);
    *count = MAX(*count, written);
    otf2_writer_finish(writer, 0);
    return staging_close_stream(job->staging, out, error);
}
