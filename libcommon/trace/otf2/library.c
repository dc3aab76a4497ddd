#include "trace/otf2/library.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>

#include "trace/otf2/anchor.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/paths.h"

/* libotf2 has one handler of errors for the whole program.  This is its errno.  */
static _Thread_local OTF2_ErrorCode first_error;

static OTF2_ErrorCode note_error(void *data G_GNUC_UNUSED, const char *file G_GNUC_UNUSED,
                                 uint64_t line G_GNUC_UNUSED, const char *function G_GNUC_UNUSED,
                                 OTF2_ErrorCode code, const char *format G_GNUC_UNUSED,
                                 va_list arguments G_GNUC_UNUSED)
{
    /* Warnings have negative codes.  */
    if (first_error == OTF2_SUCCESS && code > OTF2_SUCCESS)
        first_error = code;
    return code;
}

static void install_handler(void)
{
    OTF2_Error_RegisterCallback(note_error, NULL);
}

void otf2_library_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    first_error = OTF2_SUCCESS;
}

OTF2_ErrorCode otf2_library_take_error(void)
{
    OTF2_ErrorCode code = first_error;
    first_error = OTF2_SUCCESS;
    return code;
}

const char *otf2_library_describe(OTF2_ErrorCode code)
{
    static const struct {
        OTF2_ErrorCode code;
        int number;
    } system_errors[] = {
        {OTF2_ERROR_EACCES, EACCES},    {OTF2_ERROR_EDQUOT, EDQUOT},
        {OTF2_ERROR_EEXIST, EEXIST},    {OTF2_ERROR_EFBIG, EFBIG},
        {OTF2_ERROR_EIO, EIO},          {OTF2_ERROR_EISDIR, EISDIR},
        {OTF2_ERROR_EMFILE, EMFILE},    {OTF2_ERROR_ENAMETOOLONG, ENAMETOOLONG},
        {OTF2_ERROR_ENFILE, ENFILE},    {OTF2_ERROR_ENOENT, ENOENT},
        {OTF2_ERROR_ENOMEM, ENOMEM},    {OTF2_ERROR_ENOSPC, ENOSPC},
        {OTF2_ERROR_ENOTDIR, ENOTDIR},  {OTF2_ERROR_EPERM, EPERM},
        {OTF2_ERROR_EROFS, EROFS},      {OTF2_ERROR_MEM_ALLOC_FAILED, ENOMEM},
        {OTF2_ERROR_MEM_FAULT, ENOMEM}, {OTF2_ERROR_FILE_INTERACTION, EIO},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(system_errors); i++)
        if (system_errors[i].code == code)
            return i18n_strerror(system_errors[i].number);
    return _("not valid OTF2");
}

static int stem_length(const char *anchor)
{
    return (int)(strlen(anchor) - (g_str_has_suffix(anchor, ".otf2") ? strlen(".otf2") : 0));
}

char *otf2_global_path(const char *anchor, const char *suffix)
{
    return g_strdup_printf("%.*s%s", stem_length(anchor), anchor, suffix);
}

char *otf2_location_path(const char *anchor, OTF2_LocationRef location, const char *suffix)
{
    return g_strdup_printf("%.*s/%" PRIu64 "%s", stem_length(anchor), anchor, location, suffix);
}

static bool is_chunk_size(uint64_t size)
{
    return size >= OTF2_CHUNK_SIZE_MIN && size <= OTF2_CHUNK_SIZE_MAX;
}

bool otf2_open_archive(struct otf2_archive *archive, const char *anchor, GError **error)
{
    *archive = (struct otf2_archive){0};
    struct anchor_version version;
    if (!anchor_inspect(anchor, &version, error))
        return false;
    otf2_library_prepare();
    *archive = (struct otf2_archive){OTF2_Reader_Open(anchor), g_strdup(anchor), 0, 0};
    OTF2_Reader *reader = archive->reader;
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;
    if (reader) {
        OTF2_Reader_GetFileSubstrate(reader, &substrate);
        OTF2_Reader_GetChunkSize(reader, &archive->event_chunk_size,
                                 &archive->definition_chunk_size);
    }
    if (substrate == OTF2_SUBSTRATE_POSIX && is_chunk_size(archive->event_chunk_size) &&
        is_chunk_size(archive->definition_chunk_size) &&
        OTF2_Reader_SetSerialCollectiveCallbacks(reader) == OTF2_SUCCESS)
        return true;
    OTF2_ErrorCode code = otf2_library_take_error();
    otf2_close_archive(archive);
    if (substrate == OTF2_SUBSTRATE_SION || code == OTF2_ERROR_FILE_SUBSTRATE_NOT_SUPPORTED)
        return fail(error, _("%s: keeps its events in SION containers, which cannot be read"),
                    anchor);
    if ((version.major << 8 | version.minor) > (OTF2_VERSION_MAJOR << 8 | OTF2_VERSION_MINOR))
        return fail(error,
                    _("%s: was written by OTF2 %u.%u.%u in a form that libotf2 %s cannot read; "
                      "build otfutils with a newer libotf2"),
                    anchor, version.major, version.minor, version.bugfix, OTF2_VERSION);
    return fail(error, _("%s: cannot read this anchor file: %s"), anchor,
                otf2_library_describe(code));
}

void otf2_close_archive(struct otf2_archive *archive)
{
    if (archive->reader)
        OTF2_Reader_Close(archive->reader);
    g_free(archive->anchor);
    *archive = (struct otf2_archive){0};
}

/* The cause is the system's error NUMBER, or else libotf2's CODE.  */
static bool report_unreadable(struct diagnostics *diagnostics, const char *path, int number,
                              OTF2_ErrorCode code)
{
    diagnostics_add(diagnostics, SEVERITY_DAMAGE, (struct place){path, 0},
                    _("cannot be read (%s); going on without it"),
                    number ? i18n_strerror(number) : otf2_library_describe(code));
    return false;
}

/* Judges a file after libotf2 has read COUNT of its records.  Returns whether all is well.  */
static bool check_ending(struct diagnostics *diagnostics, const char *path, struct extent extent,
                         uint64_t count)
{
    OTF2_ErrorCode code = otf2_library_take_error();
    struct place place = {path, count};
    if (count == extent.records && extent.whole)
        return true;
    if (!count)
        return report_unreadable(diagnostics, path, 0, code);
    if (count < extent.records)
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, place,
                        _("the file is garbled, and records are lost; using the %" PRIu64
                          " of %" PRIu64 " that could be read"),
                        count, extent.records);
    else
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, place,
                        _("the file is cut short after this record; using what comes before"));
    return false;
}

bool otf2_read_global_definitions(struct otf2_archive *archive,
                                  const OTF2_GlobalDefReaderCallbacks *callbacks, void *data,
                                  struct diagnostics *diagnostics)
{
    g_autofree char *path = otf2_global_path(archive->anchor, ".def");
    struct extent extent;
    int number = extent_measure(path, EXTENT_DEFINITIONS, archive->definition_chunk_size, &extent);
    if (number)
        return report_unreadable(diagnostics, path, number, OTF2_SUCCESS);

    OTF2_GlobalDefReader *reader =
        extent.records ? OTF2_Reader_GetGlobalDefReader(archive->reader) : NULL;
    uint64_t count = 0;
    OTF2_ErrorCode code = OTF2_SUCCESS;
    if (reader) {
        OTF2_GlobalDefReader_SetCallbacks(reader, callbacks, data);
        code = OTF2_GlobalDefReader_ReadDefinitions(reader, extent.records, &count);
        OTF2_Reader_CloseGlobalDefReader(archive->reader, reader);
    }
    return code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK ||
           check_ending(diagnostics, path, extent, count);
}

bool otf2_read_local_definitions(struct otf2_archive *archive, OTF2_LocationRef location,
                                 const OTF2_DefReaderCallbacks *callbacks, void *data,
                                 struct diagnostics *diagnostics)
{
    g_autofree char *path = otf2_location_path(archive->anchor, location, ".def");
    struct extent extent;
    int number = extent_measure(path, EXTENT_DEFINITIONS, archive->definition_chunk_size, &extent);
    if (number)
        return number == ENOENT || report_unreadable(diagnostics, path, number, OTF2_SUCCESS);

    /* A reader clears a whole chunk, of up to 16 MiB, so an empty file is not worth one.  */
    OTF2_DefReader *reader = NULL;
    if (extent.records && OTF2_Reader_SelectLocation(archive->reader, location) == OTF2_SUCCESS &&
        OTF2_Reader_OpenDefFiles(archive->reader) == OTF2_SUCCESS)
        reader = OTF2_Reader_GetDefReader(archive->reader, location);
    uint64_t count = 0;
    OTF2_ErrorCode code = OTF2_SUCCESS;
    if (reader) {
        if (callbacks)
            OTF2_DefReader_SetCallbacks(reader, callbacks, data);
        code = OTF2_DefReader_ReadDefinitions(reader, extent.records, &count);
        OTF2_Reader_CloseDefReader(archive->reader, reader);
        OTF2_Reader_CloseDefFiles(archive->reader);
    }
    return code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK ||
           check_ending(diagnostics, path, extent, count);
}

void otf2_events_open(struct otf2_events *events, struct otf2_archive *archive,
                      OTF2_LocationRef location, const OTF2_EvtReaderCallbacks *callbacks,
                      void *data, struct diagnostics *diagnostics)
{
    *events = (struct otf2_events){.archive = archive,
                                   .diagnostics = diagnostics,
                                   .path = otf2_location_path(archive->anchor, location, ".evt")};
    int number =
        extent_measure(events->path, EXTENT_EVENTS, archive->event_chunk_size, &events->extent);
    if (number) {
        g_autofree char *dangling = path_dangling_target(events->path, number);
        if (dangling)
            diagnostics_add(diagnostics, SEVERITY_DAMAGE, (struct place){events->path, 0},
                            PATH_DANGLES, dangling);
        else
            report_unreadable(diagnostics, events->path, number, OTF2_SUCCESS);
        events->ended = true;
        return;
    }
    if (events->extent.records &&
        OTF2_Reader_SelectLocation(archive->reader, location) == OTF2_SUCCESS &&
        OTF2_Reader_OpenEvtFiles(archive->reader) == OTF2_SUCCESS)
        events->reader = OTF2_Reader_GetEvtReader(archive->reader, location);
    if (events->reader)
        OTF2_EvtReader_SetCallbacks(events->reader, callbacks, data);
}

bool otf2_events_read(struct otf2_events *events, uint64_t count)
{
    if (events->ended)
        return false;
    uint64_t wanted = MIN(count, events->extent.records - events->position), read = 0;
    OTF2_ErrorCode code = events->reader ? OTF2_EvtReader_ReadEvents(events->reader, wanted, &read)
                                         : OTF2_ERROR_INVALID;
    events->position += read;
    bool flowing =
        code == OTF2_SUCCESS ? read == wanted : code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK;
    events->ended = !flowing || events->position == events->extent.records;
    if (events->ended)
        check_ending(events->diagnostics, events->path, events->extent, events->position);
    return !events->ended;
}

void otf2_events_close(struct otf2_events *events)
{
    if (events->reader) {
        OTF2_Reader_CloseEvtReader(events->archive->reader, events->reader);
        OTF2_Reader_CloseEvtFiles(events->archive->reader);
    }
    g_free(events->path);
    *events = (struct otf2_events){0};
}
