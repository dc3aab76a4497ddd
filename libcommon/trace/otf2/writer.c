#include "trace/otf2/writer.h"

#include "trace/otf2/record-arguments.h"

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *writer, bool final)
{
    (void)data, (void)type, (void)location, (void)writer, (void) final;
    return OTF2_FLUSH;
}

static uint64_t usable_chunk_size(uint64_t size)
{
    return size >= OTF2_CHUNK_SIZE_MIN && size <= OTF2_CHUNK_SIZE_MAX ? size : OTF2_CHUNK_SIZE_MAX;
}

OTF2_Archive *otf2_create_archive(const char *directory, const char *name,
                                  const struct otf2_anchor *original)
{
    static const OTF2_FlushCallbacks flush = {always_flush, NULL};
    otf2_library_prepare();
    /* libotf2 shortens "link/.." as text, which leads elsewhere.  */
    g_autofree char *real = realpath(directory, NULL);
    OTF2_Archive *archive = OTF2_Archive_Open(real ? real : directory, name, OTF2_FILEMODE_WRITE,
                                              usable_chunk_size(original->event_chunk_size),
                                              usable_chunk_size(original->definition_chunk_size),
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (archive) {
        OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL);
        OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    }
    return archive;
}

/* Old archives have records that are deprecated now.  */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define WRITE(function, name, ...)                                                                 \
    case ROW_##name:                                                                               \
        return function##name(writer, EACH(PASS, __VA_ARGS__));
#define WRITE_DEFINITION(name, type, trait, libotf, ...)                                           \
    WRITE(OTF2_GlobalDefWriter_Write, name, __VA_ARGS__)
#define WRITE_MARKER(name, type, trait, libotf, ...)                                               \
    WRITE(OTF2_MarkerWriter_Write, name, __VA_ARGS__)

OTF2_ErrorCode otf2_write_definition(OTF2_GlobalDefWriter *writer, const struct otf2_record *record)
{
    switch (record->row) {
        OTF2_GLOBAL_DEFINITIONS(WRITE_DEFINITION)
        OTF2_DEFINITIONS(WRITE_DEFINITION)
    default:
        return OTF2_ERROR_INVALID_RECORD;
    }
}

OTF2_ErrorCode otf2_write_marker(OTF2_MarkerWriter *writer, const struct otf2_record *record)
{
    switch (record->row) {
        OTF2_MARKERS(WRITE_MARKER)
    default:
        return OTF2_ERROR_INVALID_RECORD;
    }
}
