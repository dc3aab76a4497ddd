/* A shrunk OTF trace: a new master file and definitions, and the kept streams, whole or cut.  */
#include "trace/otf1/master.h"
#include "trace/otf1/notes.h"
#include "trace/otf1/rewrite-file.h"
#include "trace/otf1/rewrite.h"
#include "trace/otf1/stored.h"
#include "util/error.h"
#include "util/i18n.h"

static const struct stream_files *files_of(const struct otf1_trace *trace, uint32_t stream)
{
    return &g_array_index(trace->layout.streams, struct stream_files, stream);
}

static bool claim_files(struct staging *staging, GError **error)
{
    g_autofree char *stem = staging_final_path(staging, "");
    g_autofree char *directory = g_path_get_dirname(stem);
    g_autofree char *base = g_path_get_basename(stem);
    g_autoptr(GDir) entries = g_dir_open(directory, 0, error);
    bool done = entries && staging_claim(staging, ".otf", false, error);
    for (const char *name; done && (name = g_dir_read_name(entries));) {
        struct stream_file_name parts;
        if (g_str_has_prefix(name, base) && layout_split_name(name, &parts) &&
            parts.stem_length == strlen(base))
            done = staging_claim(staging, name + parts.stem_length,
                                 parts.stream && parts.kind != FILE_DEFINITIONS, error);
    }
    return done;
}

static bool spare_stream(const struct layout *layout, const struct stream_files *files,
                         struct staging *staging, GError **error)
{
    for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        g_autofree char *path = files->forms[kind] ? layout_path(layout, files, kind) : NULL;
        if (path && !staging_spare(staging, path, error))
            return false;
    }
    return true;
}

static bool spare_input(const struct otf1_trace *trace, struct staging *staging, GError **error)
{
    const struct layout *layout = &trace->layout;
    bool done = staging_spare_main(staging, layout->master, ".otf", error) &&
                spare_stream(layout, &layout->global, staging, error);
    for (uint32_t i = 0; done && i < trace->common.stream_count; i++)
        done = spare_stream(layout, files_of(trace, i), staging, error);
    return done;
}

/* Fonts are called .otf too.  */
static bool check_earlier_master(const struct staging *staging, GError **error)
{
    g_autofree char *path = staging_final_path(staging, ".otf");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct membership));
    struct diagnostics *diagnostics = diagnostics_new();
    bool is_master = master_read(path, members, diagnostics, NULL) &&
                     diagnostics_worst(diagnostics) < SEVERITY_DAMAGE;
    diagnostics_free(diagnostics);
    return is_master ||
           fail(error, _("%s: exists and is not from otfshrink; give the output another name"),
                path);
}

static bool find_stream_bytes(void *data, struct parsed_record *parsed)
{
    struct note note;
    if (parsed->line.type == DEFINE_COMMENT && note_parse(&parsed->line.values[0], &note) &&
        note.kind == NOTE_STREAM_BYTES)
        *(struct note *)data = note;
    return false;
}

static bool check_earlier_streams(const struct staging *staging, GError **error)
{
    g_autofree char *plain = staging_final_path(staging, ".0.def");
    g_autofree char *path =
        g_strconcat(plain, g_file_test(plain, G_FILE_TEST_EXISTS) ? "" : ".z", NULL);
    struct note note = {.kind = NOTE_KIND_COUNT};
    (void)rewrite_file(path, FILE_DEFINITIONS, find_stream_bytes, &note, NULL, NULL);
    return staging_check_streams(staging, note.kind == NOTE_STREAM_BYTES ? note.numbers : NULL,
                                 error);
}

static bool take_stream(const struct otf1_trace *trace, uint32_t stream, struct staging *staging,
                        GError **error)
{
    const struct stream_files *files = files_of(trace, stream);
    enum file_kind required = trace->common.has_events ? FILE_EVENTS : FILE_SUMMARIES;
    for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        if (kind == FILE_DEFINITIONS || (!files->forms[kind] && kind != required))
            continue;
        g_autofree char *source = layout_path(&trace->layout, files, kind);
        if (!staging_take_stream(staging, source, source + strlen(trace->layout.stem), error))
            return false;
    }
    return true;
}

static bool write_master(const struct otf1_trace *trace, const struct shrink_plan *plan,
                         struct staging *staging, GError **error)
{
    FILE *out = staging_create(staging, ".otf", error);
    for (uint32_t i = 0; out && i < trace->common.stream_count; i++) {
        const struct stream *stream = &trace->common.streams[i];
        if (!shrink_keeps_stream(&trace->common, plan, i))
            continue;
        (void)fprintf(out, "%x", files_of(trace, i)->id);
        char separator = ':';
        for (uint32_t member = 0; member < stream->process_count; member++) {
            uint32_t process = stream->processes[member];
            if (plan->actions[process] != PROCESS_KEPT)
                continue;
            (void)fprintf(out, "%c%x", separator, trace->common.definitions->processes[process].id);
            separator = ',';
        }
        (void)fputc('\n', out);
    }
    return out && staging_close(staging, out, error);
}

static bool cut_streams(struct shrink_job *job, GError **error)
{
    g_auto(GStrv) tails = g_new0(char *, job->trace->stream_count + 1);
    for (uint32_t i = 0; i < job->trace->stream_count; i++)
        tails[i] = otf1_tail_of(job->trace, i, FILE_EVENTS);
    return cutter_write(job->cutter, job->staging, tails, error) && rewrite_snapshots(job, error);
}

static bool claim(const struct shrink_job *job, GError **error)
{
    return claim_files(job->staging, error) &&
           spare_input((const struct otf1_trace *)job->trace, job->staging, error) &&
           check_earlier_master(job->staging, error) && check_earlier_streams(job->staging, error);
}

static bool make(struct shrink_job *job, GError **error)
{
    const struct otf1_trace *trace = (const struct otf1_trace *)job->trace;
    bool done = !job->cutter || cut_streams(job, error);
    for (uint32_t i = 0; done && !job->cutter && i < job->trace->stream_count; i++)
        done = !shrink_keeps_stream(job->trace, job->plan, i) ||
               take_stream(trace, i, job->staging, error);
    return done && rewrite_markers(job, error) && rewrite_definitions(job, error) &&
           write_master(trace, job->plan, job->staging, error);
}

const struct shrinker otf1_shrinker = {claim, make};
