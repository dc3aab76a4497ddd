#include "trace/otf2/shrink-transcribe.h"

#include "trace/shrinker.h"
#include "util/error.h"
#include "util/i18n.h"

static bool is_dropped(const struct transcript *transcript, OTF2_LocationRef location)
{
    uint32_t process = idmap_get(&transcript->processes, location);
    return process != NO_INDEX && transcript->job->plan->actions[process] != PROCESS_KEPT;
}

static void adapt_location(struct transcript *transcript, union argument *arguments)
{
    bool kept = !is_dropped(transcript, arguments[0].number);
    uint32_t group = arguments[4].id;
    if (kept || idmap_get(&transcript->kept_groups, group) == NO_INDEX)
        idmap_set(&transcript->kept_groups, group, kept);
    const struct shrink_job *job = transcript->job;
    uint32_t process = idmap_get(&transcript->processes, arguments[0].number);
    uint32_t stream =
        process == NO_INDEX ? NO_INDEX : job->trace->definitions->processes[process].stream;
    if (!kept)
        arguments[3].number = 0;
    else if (job->cutter && stream != NO_INDEX)
        arguments[3].number = cutter_count_records(job->cutter, stream);
}

/* CODE is what writing a record of the file PATH gave.  */
static bool check_copy(OTF2_ErrorCode code, const char *path, GError **error)
{
    if (code == OTF2_ERROR_INVALID_RECORD) {
        g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_DEFINITIONS,
                    _("%s: has records that otfutils does not know, and so cannot copy"), path);
        return false;
    }
    return code == OTF2_SUCCESS ||
           fail(error, _("%s: cannot be copied: %s"), path, otf2_library_describe(code));
}

bool transcribe_definitions(struct transcript *transcript, GError **error)
{
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(transcript->output);
    struct diagnostics *diagnostics = diagnostics_new();
    struct otf2_decoder decoder;
    otf2_decoder_open_global(&decoder, transcript->input, CONTENT_DEFINITIONS, diagnostics);
    bool done = true;
    for (struct otf2_record record; done && otf2_decoder_next(&decoder, &record);) {
        if (record.row == ROW_Location)
            adapt_location(transcript, record.arguments);
        done = check_copy(otf2_write_definition(writer, &record), decoder.path, error);
    }
    done = done && otf2_decoder_check(&decoder, error);
    otf2_decoder_close(&decoder);
    done = done && shrink_check_whole(diagnostics, error);
    diagnostics_free(diagnostics);
    return done;
}

static bool marks_dropped(const struct transcript *transcript, const struct otf2_record *record)
{
    if (record->row != ROW_Marker)
        return false;
    uint64_t scope = record->arguments[3].number, owner = record->arguments[4].number;
    return !shrink_keeps_time(transcript->job, record->arguments[0].number) ||
           (scope == OTF2_MARKER_SCOPE_LOCATION && is_dropped(transcript, owner)) ||
           (scope == OTF2_MARKER_SCOPE_LOCATION_GROUP &&
            !idmap_get(&transcript->kept_groups, owner));
}

bool transcribe_markers(struct transcript *transcript, GError **error)
{
    g_autofree char *path = otf2_global_path(transcript->input->path, ".marker");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    OTF2_MarkerWriter *writer = OTF2_Archive_GetMarkerWriter(transcript->output);
    struct otf2_decoder decoder;
    otf2_decoder_open_global(&decoder, transcript->input, CONTENT_MARKERS, NULL);
    bool done = true;
    for (struct otf2_record record; done && otf2_decoder_next(&decoder, &record);)
        done = marks_dropped(transcript, &record) ||
               check_copy(otf2_write_marker(writer, &record), path, error);
    bool whole = otf2_decoder_close(&decoder);
    if (done && !whole)
        g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_DEFINITIONS,
                    _("%s: cannot be read to its end, so nothing was written"), path);
    return done && whole;
}
