/* Writes a location's files from stored records.  libotf2 could not write records that it does not
   know, and clears a whole chunk for each file.  */
#include "trace/otf2/stored.h"

enum {
    LONGEST_MADE_UP = 8,
    /* The end of the file; that of a chunk is shorter.  */
    END_SIZE = 2
};

struct otf2_writer {
    struct stored_writer common;
    size_t chunk_size;
    bool big_endian;
    uint64_t time;
    uint64_t first; /* the number of the chunk's first event */
    GByteArray *chunk;
};

uint8_t *otf2_put_fixed(uint8_t *at, uint64_t number, unsigned size, bool big_endian)
{
    for (unsigned i = 0; i < size; i++, number >>= 8)
        at[big_endian ? size - 1 - i : i] = (uint8_t)number;
    return at + size;
}

uint8_t *otf2_put_compressed(uint8_t *at, uint32_t number, bool big_endian)
{
    unsigned size = number && number != UINT32_MAX ? (g_bit_storage(number) + 7) / 8 : 0;
    *at = number == UINT32_MAX ? OTF2_ESCAPE : (uint8_t)size;
    return otf2_put_fixed(at + 1, number, size, big_endian);
}

static void put_header(uint8_t *at, uint64_t first, uint64_t last, bool big_endian)
{
    *at++ = TYPE_CHUNK_HEADER;
    *at++ = big_endian ? OTF2_BIG_ENDIAN : OTF2_LITTLE_ENDIAN;
    otf2_put_fixed(otf2_put_fixed(at, first, sizeof first, big_endian), last, sizeof last,
                   big_endian);
}

static void put_end_of_file(GByteArray *bytes)
{
    g_byte_array_append(bytes, (const uint8_t[]){TYPE_END_OF_FILE, TYPE_AFTER_END}, END_SIZE);
}

/* Zeros end a chunk.  */
static void pad(GByteArray *bytes, size_t size)
{
    guint used = bytes->len;
    memset(g_byte_array_set_size(bytes, (guint)size)->data + used, 0, size - used);
}

static bool is_big_endian(const char *path)
{
    struct otf2_chunks chunks;
    struct otf2_frame frame;
    otf2_chunks_open(&chunks, &(struct otf2_file){path, CONTENT_EVENTS, .buffer_size = BUFSIZ});
    bool big_endian = otf2_chunks_peek(&chunks, &frame) && chunks.at.big_endian;
    otf2_chunks_close(&chunks);
    return big_endian;
}

struct stored_writer *otf2_writer_new(const struct otf2_anchor *anchor, bool big_endian, FILE *out)
{
    struct otf2_writer *writer = g_new(struct otf2_writer, 1);
    *writer = (struct otf2_writer){
        .common.out = out,
        .chunk_size = anchor->event_chunk_size,
        .big_endian = big_endian,
        .first = 1,
        .chunk = g_byte_array_set_size(g_byte_array_new(), OTF2_HEADER_SIZE),
    };
    return &writer->common;
}

struct stored_writer *otf2_writer_create(const struct trace *trace, uint32_t stream, FILE *out)
{
    return otf2_writer_new(&((const struct otf2_trace *)trace)->anchor,
                           is_big_endian(trace->streams[stream].path), out);
}

static void write_chunk(struct otf2_writer *writer)
{
    put_header(writer->chunk->data, writer->first, writer->common.count, writer->big_endian);
    (void)fwrite(writer->chunk->data, 1, writer->chunk->len, writer->common.out);
    g_byte_array_set_size(writer->chunk, OTF2_HEADER_SIZE);
    writer->first = writer->common.count + 1;
}

/* OTF2 has no record that means nothing.  That measurement is on comes nearest.  */
static uint8_t *put_made_up(uint8_t *at, const struct stored_record *record, bool big_endian)
{
    if (record->kind == STORED_NO_OP)
        return mempcpy(at, (const uint8_t[]){STORED_TYPE_MEASUREMENT, 1, OTF2_MEASUREMENT_ON}, 3);
    *at = record->kind == STORED_ENTER ? STORED_TYPE_ENTER : STORED_TYPE_LEAVE;
    return otf2_put_compressed(at + 1, record->id, big_endian);
}

void otf2_writer_write(struct stored_writer *common, const struct stored_record *record,
                       const uint8_t *bytes)
{
    struct otf2_writer *writer = (struct otf2_writer *)common;
    uint8_t head[OTF2_TIME_SIZE + LONGEST_MADE_UP], *end = head;
    if (common->count >= writer->first &&
        writer->chunk->len + sizeof head + record->size + END_SIZE > writer->chunk_size) {
        pad(writer->chunk, writer->chunk_size);
        write_chunk(writer);
    }
    if (++common->count == writer->first || record->time != writer->time) {
        *end = TYPE_TIME;
        end = otf2_put_fixed(end + 1, record->time, sizeof record->time, writer->big_endian);
        writer->time = record->time;
    }
    if (!record->size)
        end = put_made_up(end, record, writer->big_endian);
    g_byte_array_append(writer->chunk, head, (guint)(end - head));
    g_byte_array_append(writer->chunk, bytes, record->size);
}

void otf2_writer_finish(struct stored_writer *common, uint64_t time)
{
    (void)time;
    struct otf2_writer *writer = (struct otf2_writer *)common;
    put_end_of_file(writer->chunk);
    write_chunk(writer);
    g_byte_array_unref(writer->chunk);
    g_free(writer);
}

static void start_chunk_of_definitions(GByteArray *file, size_t chunk_size, bool big_endian)
{
    if (file->len)
        pad(file, (file->len / chunk_size + 1) * chunk_size);
    pad(file, file->len + OTF2_HEADER_SIZE);
    put_header(file->data + file->len - OTF2_HEADER_SIZE, 1, 0, big_endian);
}

GBytes *otf2_write_local_definitions(const struct otf2_anchor *anchor, const char *path)
{
    size_t chunk_size = anchor->definition_chunk_size;
    GByteArray *file = g_byte_array_new();
    struct otf2_chunks chunks;
    otf2_chunks_open(
        &chunks, &(struct otf2_file){path, CONTENT_LOCAL_DEFINITIONS, .chunk_size = chunk_size});
    for (struct otf2_frame frame; otf2_chunks_peek(&chunks, &frame);
         otf2_chunks_take(&chunks, &frame)) {
        guint size = (guint)(frame.end - frame.record);
        if (otf2_row_of(CONTENT_LOCAL_DEFINITIONS, *frame.record) == ROW_ClockOffset)
            continue;
        if (!file->len || file->len % chunk_size + size + END_SIZE > chunk_size)
            start_chunk_of_definitions(file, chunk_size, chunks.at.big_endian);
        g_byte_array_append(file, frame.record, size);
    }
    otf2_chunks_close(&chunks);
    if (!file->len)
        start_chunk_of_definitions(file, chunk_size, false);
    put_end_of_file(file);
    return g_byte_array_free_to_bytes(file);
}
