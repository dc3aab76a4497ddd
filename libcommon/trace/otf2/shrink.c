/* A shrunk OTF2 archive: a new anchor and global definitions, the kept locations' files, whole
   or cut, and empty files for the others.  Those stay defined, because taking a location out of a
   group would shift the ranks that messages name.  */
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/otf2/otf2.h"
#include "trace/otf2/shrink-describe.h"
#include "trace/otf2/shrink-replace.h"
#include "trace/otf2/shrink-snapshots.h"
#include "trace/otf2/shrink-transcribe.h"
#include "trace/otf2/stored.h"
#include "util/error.h"
#include "util/i18n.h"

enum part {
    PART_EVENTS,
    PART_DEFINITIONS,
    PART_SNAPSHOTS,
    PART_COUNT
};

static const char *const suffixes[PART_COUNT] = {
    [PART_EVENTS] = ".evt", [PART_DEFINITIONS] = ".def", [PART_SNAPSHOTS] = ".snap"};

struct job {
    struct shrink_job *common;
    const struct trace *trace;
    const struct shrink_plan *plan;
    struct staging *staging;
    const struct otf2_anchor *input;
    OTF2_Archive *output;
    uint32_t snapshots; /* how many the output has */
    GBytes *empty;    /* a file without records, which looks the same for every part and location */
    char *last_empty; /* the tail of the last such file that has its own storage */
};

static bool check_library(const struct job *job, GError **error)
{
    OTF2_ErrorCode code = otf2_library_take_error();
    g_autofree char *path = staging_final_path(job->staging, ".otf2");
    return code == OTF2_SUCCESS ||
           fail(error, _("%s: cannot be written: %s"), path, otf2_library_describe(code));
}

static bool open_output(struct job *job, GError **error)
{
    g_autofree char *stem = staging_draft_path(job->staging, "");
    g_autofree char *directory = g_path_get_dirname(stem);
    g_autofree char *name = g_path_get_basename(stem);
    job->output = otf2_create_archive(directory, name, job->input);
    return check_library(job, error);
}

/* libotf2 clears a whole chunk for each writer, so it writes one file and we repeat that.  */
static bool make_empty_file(struct job *job, GError **error)
{
    OTF2_Archive_OpenEvtFiles(job->output);
    OTF2_Archive_CloseEvtWriter(job->output, OTF2_Archive_GetEvtWriter(job->output, 0));
    OTF2_Archive_CloseEvtFiles(job->output);
    g_autofree char *path = staging_draft_path(job->staging, "/0.evt");
    char *contents = NULL;
    gsize size = 0;
    if (!check_library(job, error) || !g_file_get_contents(path, &contents, &size, error))
        return false;
    job->empty = g_bytes_new_take(contents, size);
    return unlink(path) == 0 || fail_errno(error, path, errno);
}

/* Tens of thousands of files would each take a disk block, and be slow to replace, so they are hard
   links where possible.  Not snapshots: otf2-snapshots writes those in place.  */
static bool stage_empty(struct job *job, enum part part, const char *tail, GError **error)
{
    if (part != PART_SNAPSHOTS) {
        if (job->last_empty &&
            staging_share_stream(job->staging, job->empty, job->last_empty, tail))
            return true;
        g_free(job->last_empty);
        job->last_empty = g_strdup(tail);
    }
    return staging_write_stream(job->staging, job->empty, tail, error);
}

static char *tail_of(const struct job *job, uint32_t process, enum part part)
{
    OTF2_LocationRef location = job->trace->definitions->processes[process].native_id;
    return g_strdup_printf("/%" PRIu64 "%s", location, suffixes[part]);
}

static bool stage_part(struct job *job, uint32_t process, enum part part, GError **error)
{
    g_autofree char *tail = tail_of(job, process, part);
    g_autofree char *source = otf2_global_path(job->input->path, tail);
    bool has_stream = job->trace->definitions->processes[process].stream != NO_INDEX;
    if (job->plan->actions[process] != PROCESS_KEPT || (job->common->cutter && !has_stream))
        return stage_empty(job, part, tail, error);
    struct stat status;
    bool absent = lstat(source, &status) != 0 && errno == ENOENT;
    if (!job->common->cutter)
        return (absent && part != PART_EVENTS) ||
               staging_take_stream(job->staging, source, tail, error);
    if (part == PART_EVENTS)
        return true;
    if (part == PART_SNAPSHOTS)
        return otf2_cut_snapshots(job->common, process, tail, &job->snapshots, error);
    g_autoptr(GBytes) definitions = otf2_write_local_definitions(job->input, source);
    return staging_write_stream(job->staging, definitions, tail, error);
}

static bool cut_events(const struct job *job, GError **error)
{
    const struct trace *trace = job->trace;
    g_auto(GStrv) tails = g_new0(char *, trace->stream_count + 1);
    for (uint32_t i = 0; i < trace->stream_count; i++)
        tails[i] = tail_of(job, trace->streams[i].processes[0], PART_EVENTS);
    return cutter_write(job->common->cutter, job->staging, tails, error);
}

static bool has_room_for_snapshots(const struct job *job)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < job->trace->definitions->process_count; i++) {
        g_autofree char *tail = tail_of(job, i, PART_SNAPSHOTS);
        g_autofree char *path = otf2_global_path(job->input->path, tail);
        bytes += job->plan->actions[i] == PROCESS_KEPT ? shrink_file_size(path) : 0;
    }
    return cutter_keeps_snapshots(job->common->cutter, bytes);
}

static bool stage_locations(struct job *job, GError **error)
{
    struct shrink_job *common = job->common;
    common->lost_snapshots =
        common->cutter && job->input->snapshots && !has_room_for_snapshots(job);
    enum part parts =
        job->input->snapshots && !common->lost_snapshots ? PART_COUNT : PART_SNAPSHOTS;
    for (uint32_t i = 0; i < job->trace->definitions->process_count; i++)
        for (enum part part = 0; part < parts; part++)
            if (!stage_part(job, i, part, error))
                return false;
    return !job->common->cutter || cut_events(job, error);
}

static bool transcribe(struct job *job, GError **error)
{
    const struct definitions *definitions = job->trace->definitions;
    struct transcript transcript = {.job = job->common, .input = job->input, .output = job->output};
    for (uint32_t i = 0; i < definitions->process_count; i++)
        idmap_set(&transcript.processes, definitions->processes[i].native_id, i);
    bool done =
        transcribe_definitions(&transcript, error) && transcribe_markers(&transcript, error);
    idmap_clear(&transcript.processes);
    idmap_clear(&transcript.kept_groups);
    return done;
}

/* libotf2 may keep a failed write to itself, so the file must show that it has its end.  */
static bool add_written(struct job *job, const struct otf2_anchor *draft, enum otf2_content content,
                        GError **error)
{
    const char *tail = content == CONTENT_MARKERS ? ".marker" : ".def";
    g_autofree char *written = staging_draft_path(job->staging, tail);
    g_autofree char *path = staging_final_path(job->staging, tail);
    if (content == CONTENT_MARKERS && !g_file_test(written, G_FILE_TEST_EXISTS))
        return true;
    staging_add(job->staging, tail);
    return otf2_count_records(draft, content) >= 0 || fail_errno(error, path, EIO);
}

static bool close_output(struct job *job, GError **error)
{
    OTF2_Archive_SetNumberOfSnapshots(job->output, job->snapshots);
    OTF2_Archive_Close(g_steal_pointer(&job->output));
    g_autofree char *anchor = staging_draft_path(job->staging, ".otf2");
    g_autofree char *path = staging_final_path(job->staging, ".otf2");
    struct otf2_anchor draft;
    int number = otf2_anchor_read(&draft, anchor, NULL)
                     ? otf2_anchor_settle_id(&draft, job->input->id)
                     : EIO;
    bool done = check_library(job, error) && add_written(job, &draft, CONTENT_MARKERS, error) &&
                add_written(job, &draft, CONTENT_DEFINITIONS, error) &&
                (!number || fail_errno(error, path, number));
    staging_add(job->staging, ".otf2");
    otf2_anchor_clear(&draft);
    return done;
}

static bool claim(const struct shrink_job *job, GError **error)
{
    return replace_survey(job->trace->definitions->path, job->staging, error);
}

static bool make(struct shrink_job *common, GError **error)
{
    const struct otf2_anchor *input = &((const struct otf2_trace *)common->trace)->anchor;
    struct job job = {common,       common->trace,
                      common->plan, common->staging,
                      input,        .snapshots = common->cutter ? 0 : (uint32_t)input->snapshots};
    bool done = open_output(&job, error) && make_empty_file(&job, error) &&
                stage_locations(&job, error) &&
                describe_archive(job.output, input, common, error) && transcribe(&job, error) &&
                close_output(&job, error);
    if (job.output)
        OTF2_Archive_Close(job.output);
    if (job.empty)
        g_bytes_unref(job.empty);
    g_free(job.last_empty);
    return done;
}

const struct shrinker otf2_shrinker = {claim, make};
