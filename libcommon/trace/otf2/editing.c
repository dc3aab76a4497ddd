#include "trace/otf2/editing.h"

#include <errno.h>
#include <glib.h>

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *writer, bool final)
{
    (void)data, (void)type, (void)location, (void)writer, (void) final;
    return OTF2_FLUSH;
}

OTF2_Archive *editing_create_archive(const char *directory, const char *name,
                                     const struct otf2_archive *original)
{
    static const OTF2_FlushCallbacks flush = {always_flush, NULL};
    /* libotf2 shortens "link/.." as text, which leads elsewhere.  */
    g_autofree char *real = realpath(directory, NULL);
    OTF2_Archive *archive = OTF2_Archive_Open(
        real ? real : directory, name, OTF2_FILEMODE_WRITE, original->event_chunk_size,
        original->definition_chunk_size, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (archive) {
        OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL);
        OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    }
    return archive;
}

static OTF2_CallbackCode on_unknown(void *data)
{
    (void)data;
    return OTF2_CALLBACK_INTERRUPT;
}

bool editing_read_markers(struct otf2_archive *archive, OTF2_MarkerReaderCallback_DefMarker on_type,
                          OTF2_MarkerReaderCallback_Marker on_marker, void *data)
{
    g_autofree char *path = otf2_global_path(archive->anchor, ".marker");
    struct extent extent;
    int number = extent_measure(path, EXTENT_DEFINITIONS, archive->definition_chunk_size, &extent);
    if (number)
        return number == ENOENT;
    OTF2_MarkerReader *reader = extent.whole ? OTF2_Reader_GetMarkerReader(archive->reader) : NULL;
    if (!reader)
        return false;
    OTF2_MarkerReaderCallbacks *callbacks = OTF2_MarkerReaderCallbacks_New();
    OTF2_MarkerReaderCallbacks_SetDefMarkerCallback(callbacks, on_type);
    OTF2_MarkerReaderCallbacks_SetMarkerCallback(callbacks, on_marker);
    OTF2_MarkerReaderCallbacks_SetUnknownCallback(callbacks, on_unknown);
    OTF2_Reader_RegisterMarkerCallbacks(archive->reader, reader, callbacks, data);
    OTF2_MarkerReaderCallbacks_Delete(callbacks);
    uint64_t count = 0;
    OTF2_ErrorCode code = OTF2_MarkerReader_ReadMarkers(reader, extent.records, &count);
    OTF2_Reader_CloseMarkerReader(archive->reader, reader);
    return code == OTF2_SUCCESS && count == extent.records;
}
