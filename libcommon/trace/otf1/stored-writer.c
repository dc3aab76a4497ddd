/* Writes OTF files as libotf 1.12 does.  libotf itself keeps its errors in one global variable, so
   it cannot write streams in parallel.  */
#include <zlib.h>

#include "trace/otf1/stored.h"

enum {
    BLOCK_SIZE = 256 << 10,
    LONGEST_MADE_UP = 64, /* a time, a process and a sample */
    COMPRESSION_LEVEL = 4,
    DEFLATED_SIZE = 16 << 10
};

struct otf1_writer {
    struct stored_writer common;
    const struct definitions *definitions;
    uint64_t time;
    uint32_t process; /* before the first record, any of the stream's */
    bool compresses;
    z_stream deflater;
    char *next;
    char block[BLOCK_SIZE + LONGEST_MADE_UP];
};

static void start_deflating(z_stream *deflater)
{
    *deflater = (z_stream){0};
    if (deflateInit(deflater, COMPRESSION_LEVEL) != Z_OK)
        g_error("failed to allocate the state of zlib");
}

/* libotf takes a finished zlib stream for an error, so every block ends with a full flush.  */
static void write_deflated(z_stream *deflater, const char *text, size_t size, FILE *out)
{
    for (size_t done = 0; done < size; done += BLOCK_SIZE) {
        deflater->next_in = (Bytef *)text + done;
        deflater->avail_in = (uInt)MIN(size - done, BLOCK_SIZE);
        do {
            Bytef deflated[DEFLATED_SIZE];
            deflater->next_out = deflated;
            deflater->avail_out = sizeof deflated;
            deflate(deflater, Z_FULL_FLUSH);
            (void)fwrite(deflated, 1, sizeof deflated - deflater->avail_out, out);
        } while (!deflater->avail_out);
    }
}

void otf1_write_compressed(const char *text, size_t size, FILE *out)
{
    z_stream deflater;
    start_deflating(&deflater);
    write_deflated(&deflater, text, size, out);
    deflateEnd(&deflater);
}

struct stored_writer *otf1_writer_create(const struct trace *trace, uint32_t stream,
                                         enum file_kind kind, FILE *out)
{
    const GArray *streams = ((const struct otf1_trace *)trace)->layout.streams;
    struct otf1_writer *writer = g_new(struct otf1_writer, 1);
    writer->common = (struct stored_writer){out, 0};
    writer->definitions = trace->definitions;
    writer->process = trace->streams[stream].processes[0];
    writer->compresses =
        g_array_index(streams, struct stream_files, stream).forms[kind] == FORM_COMPRESSED;
    writer->next = writer->block;
    if (writer->compresses)
        start_deflating(&writer->deflater);
    return &writer->common;
}

static void write_text(struct otf1_writer *writer, const char *text, size_t size)
{
    if (writer->compresses)
        write_deflated(&writer->deflater, text, size, writer->common.out);
    else
        (void)fwrite(text, 1, size, writer->common.out);
}

static void flush_block(struct otf1_writer *writer)
{
    write_text(writer, writer->block, (size_t)(writer->next - writer->block));
    writer->next = writer->block;
}

static char *put_number(char *at, const char *keyword, uint64_t number)
{
    while (*keyword)
        *at++ = *keyword++;
    unsigned digits = (67U - (unsigned)__builtin_clzll(number | 1)) / 4;
    for (unsigned i = digits; i-- > 0; number >>= 4)
        at[i] = "0123456789abcdef"[number & 0xf];
    return at + digits;
}

static void put_context(struct otf1_writer *writer, bool with_time)
{
    uint32_t id = writer->definitions->processes[writer->process].id;
    char *at = with_time ? put_number(put_number(writer->next, "", writer->time), "\n*", id)
                         : put_number(writer->next, "*", id);
    *at++ = '\n';
    writer->next = at;
}

static void put_made_up(struct otf1_writer *writer, const struct stored_record *record)
{
    char *at = writer->next;
    if (record->kind == STORED_SAMPLE)
        at = put_number(put_number(at, "CNT", record->id), "V", record->value);
    else if (record->id != NO_INDEX)
        at = put_number(at, record->kind == STORED_ENTER ? "E" : "L", record->id);
    else
        *at++ = record->kind == STORED_LEAVE ? 'L' : 'N';
    *at++ = '\n';
    writer->next = at;
}

void otf1_writer_write(struct stored_writer *common, const struct stored_record *record,
                       const uint8_t *bytes)
{
    struct otf1_writer *writer = (struct otf1_writer *)common;
    bool moves_on = !common->count++ || record->time != writer->time;
    if (moves_on || record->process != writer->process) {
        writer->time = record->time;
        writer->process = record->process;
        put_context(writer, moves_on);
    }
    if (!record->size)
        put_made_up(writer, record);
    if ((size_t)(writer->next - writer->block) + record->size >= BLOCK_SIZE - LONGEST_MADE_UP)
        flush_block(writer);
    if (record->size >= BLOCK_SIZE - LONGEST_MADE_UP)
        write_text(writer, (const char *)bytes, record->size);
    else if (record->size)
        writer->next = mempcpy(writer->next, bytes, record->size);
}

void otf1_writer_finish(struct stored_writer *common, uint64_t time)
{
    struct otf1_writer *writer = (struct otf1_writer *)common;
    /* libotf cannot read a trace with an empty stream.  */
    if (!common->count)
        otf1_writer_write(common,
                          &(struct stored_record){time, .process = writer->process, .id = NO_INDEX,
                                                  .kind = STORED_NO_OP},
                          NULL);
    /* By this repetition, readers know that the file is whole.  */
    put_context(writer, true);
    flush_block(writer);
    if (writer->compresses)
        deflateEnd(&writer->deflater);
    g_free(writer);
}
