/* What stays true of the files of snapshots and statistics when the events are cut.  */
#include "trace/otf1/rewrite.h"
#include "trace/otf1/stored.h"

static bool has_file(const struct shrink_job *job, uint32_t stream, enum file_kind kind)
{
    const GArray *streams = ((const struct otf1_trace *)job->trace)->layout.streams;
    return g_array_index(streams, struct stream_files, stream).forms[kind] &&
           shrink_keeps_stream(job->trace, job->plan, stream);
}

/* Adds those of the kept processes and time to RECORDS.  Sets *SKIPS if there are some of other
   times.  */
static bool read_file(const struct shrink_job *job, uint32_t stream, enum file_kind kind,
                      GArray *records, bool *skips, GError **error)
{
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
    struct reading reading = {TRACE_DEFAULT_BUFFER, diagnostics_new(), .missing = missing};
    struct cut *joined = cut_copy(cutter_cut(job->cutter));
    cut_join_windows(joined);
    struct stored_reader *reader = otf1_stored_open(job->trace, stream, kind, joined, &reading);
    bool done = true;
    while ((done = otf1_stored_format.read(reader, error)) && reader->has_item) {
        struct stored_record record = reader->item.record;
        record.kind = reader->item.repeats;
        if (job->plan->actions[record.process] != PROCESS_KEPT)
            continue;
        if (shrink_keeps_time(job, record.time))
            snapshots_add(records, record, reader->item.bytes, reader->item.since);
        else
            *skips = true;
    }
    otf1_stored_format.close(reader);
    cut_free(joined);
    done = done && shrink_check_whole(reading.diagnostics, error);
    diagnostics_free(reading.diagnostics);
    return done;
}

static bool rewrite_stream(const struct shrink_job *job, uint32_t stream, enum file_kind kind,
                           GError **error)
{
    g_autoptr(GArray) records = snapshots_new();
    bool skips = false;
    if (!read_file(job, stream, kind, records, &skips, error) ||
        (kind == FILE_SNAPSHOTS && !cutter_sift_snapshots(job->cutter, stream, records, error)))
        return false;
    if (!records->len)
        return true;
    g_autofree char *tail = otf1_tail_of(job->trace, stream, kind);
    FILE *out = staging_create(job->staging, tail, error);
    if (!out)
        return false;
    struct stored_writer *writer = otf1_writer_create(job->trace, stream, kind, out);
    for (guint i = 0; i < records->len; i++) {
        const struct snapshot_record *own = &g_array_index(records, struct snapshot_record, i);
        otf1_writer_write(writer, &own->record, own->bytes);
    }
    otf1_writer_finish(writer, 0);
    return staging_close_stream(job->staging, out, error);
}

/* Those of some streams alone would pass for the whole trace's.  */
static bool find_lost_statistics(struct shrink_job *job, GError **error)
{
    job->lost_statistics = false;
    for (uint32_t i = 0; !job->lost_statistics && i < job->trace->stream_count; i++) {
        if (!has_file(job, i, FILE_SUMMARIES))
            continue;
        g_autoptr(GArray) records = snapshots_new();
        bool skips = !cutter_keeps_statistics(job->cutter);
        if (!skips && !read_file(job, i, FILE_SUMMARIES, records, &skips, error))
            return false;
        job->lost_statistics = skips && !records->len;
    }
    return true;
}

bool rewrite_snapshots(struct shrink_job *job, GError **error)
{
    const struct layout *layout = &((const struct otf1_trace *)job->trace)->layout;
    uint64_t bytes = 0;
    if (!find_lost_statistics(job, error))
        return false;
    for (uint32_t i = 0; i < job->trace->stream_count; i++) {
        if (!has_file(job, i, FILE_SNAPSHOTS))
            continue;
        g_autofree char *path = layout_path(
            layout, &g_array_index(layout->streams, struct stream_files, i), FILE_SNAPSHOTS);
        bytes += shrink_file_size(path);
    }
    job->lost_snapshots = bytes && !cutter_keeps_snapshots(job->cutter, bytes);
    for (uint32_t i = 0; i < job->trace->stream_count; i++)
        for (enum file_kind kind = FILE_SNAPSHOTS; kind <= FILE_SUMMARIES; kind++) {
            bool is_lost = kind == FILE_SNAPSHOTS ? job->lost_snapshots : job->lost_statistics;
            if (!is_lost && has_file(job, i, kind) && !rewrite_stream(job, i, kind, error))
                return false;
        }
    return true;
}
