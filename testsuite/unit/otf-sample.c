#include "otf-sample.h"

#include <check.h>
#include <glib/gstdio.h>

void otf_sample_begin(struct otf_sample *sample, int seed)
{
    static const size_t buffer_sizes[] = {1, 7, 33, 100, 1 << 20};
    *sample = (struct otf_sample){
        .random = g_rand_new_with_seed((guint32)seed),
        .directory = g_dir_make_tmp("otfutils-XXXXXX", NULL),
        .files = OTF_FileManager_open(16),
        .buffer_size = buffer_sizes[(size_t)seed % G_N_ELEMENTS(buffer_sizes)],
        .compressed = seed & 1,
        .long_form = seed & 2,
    };
    ck_assert_ptr_nonnull(sample->directory);
    sample->stem = g_build_filename(sample->directory, "t", NULL);
}

void otf_sample_end(struct otf_sample *sample)
{
    g_autoptr(GDir) listing = g_dir_open(sample->directory, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(sample->directory, name, NULL);
        g_unlink(path);
    }
    g_rmdir(sample->directory);
    OTF_FileManager_close(sample->files);
    g_rand_free(sample->random);
    g_free(sample->directory);
    g_free(sample->stem);
}

OTF_WStream *otf_sample_stream(const struct otf_sample *sample, uint32_t id)
{
    OTF_WStream *stream = OTF_WStream_open(sample->stem, id, sample->files);
    OTF_WStream_setCompression(stream, sample->compressed ? 4 : 0);
    OTF_WStream_setFormat(stream,
                          sample->long_form ? OTF_WSTREAM_FORMAT_LONG : OTF_WSTREAM_FORMAT_SHORT);
    /* Each flush ends a compressed block.  */
    OTF_WStream_setBufferSizes(stream, 2000);
    return stream;
}

uint64_t otf_sample_number(const struct otf_sample *sample, int bits)
{
    uint64_t high = g_rand_int(sample->random), number = high << 32 | g_rand_int(sample->random);
    return number >> g_rand_int_range(sample->random, 64 - bits, 64);
}
