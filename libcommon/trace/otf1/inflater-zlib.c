#include "trace/otf1/inflater.h"

#include <glib.h>
#include <zlib.h>

struct inflater {
    z_stream stream;
};

/* Through GLib, a lack of memory ends the program, and is not taken for corrupt data.  */
static void *allocate(void *unused, unsigned count, unsigned size)
{
    (void)unused;
    return g_malloc_n(count, size);
}

static void release(void *unused, void *memory)
{
    (void)unused;
    g_free(memory);
}

struct inflater *inflater_new(void)
{
    struct inflater *inflater = g_new(struct inflater, 1);
    inflater->stream = (z_stream){.zalloc = allocate, .zfree = release};
    if (inflateInit2(&inflater->stream, -MAX_WBITS) != Z_OK)
        g_error("zlib: the library does not fit its header");
    return inflater;
}

void inflater_free(struct inflater *inflater)
{
    if (inflater)
        inflateEnd(&inflater->stream);
    g_free(inflater);
}

void inflater_reset(struct inflater *inflater)
{
    inflateReset(&inflater->stream);
}

enum inflate_status inflater_run(struct inflater *inflater, struct span *in, struct span *out)
{
    z_stream *stream = &inflater->stream;
    stream->next_in = in->at;
    stream->avail_in = in->size;
    stream->next_out = out->at;
    stream->avail_out = out->size;
    int status = inflate(stream, Z_NO_FLUSH);
    *in = (struct span){stream->next_in, stream->avail_in};
    *out = (struct span){stream->next_out, stream->avail_out};
    if (status == Z_OK || status == Z_BUF_ERROR)
        return INFLATE_MORE;
    return status == Z_STREAM_END ? INFLATE_FINISHED : INFLATE_CORRUPT;
}

unsigned inflater_unused(const struct inflater *inflater)
{
    /* zlib counts the unused bits in the low six of data_type.  */
    return ((unsigned)inflater->stream.data_type & 63) / 8;
}

bool inflater_is_between_blocks(const struct inflater *inflater)
{
    return inflater->stream.data_type == 128;
}
