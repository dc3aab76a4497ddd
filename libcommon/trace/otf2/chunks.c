#include "trace/otf2/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <otf2/OTF2_GeneralDefinitions.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/i18n.h"
#include "util/paths.h"

enum {
    /* A larger window leaves the CPU's cache before it is decoded.  */
    LARGEST_READ = 128 << 10,
    TOLD_GAPS = 10
};

/* What stands at the start of the window's unread part.  */
enum finding {
    FOUND_RECORD,
    FOUND_END_OF_CHUNK,
    FOUND_END_OF_FILE,
    FOUND_GARBAGE,
    FOUND_TOO_LITTLE
};

#define report(chunks, variant, ...)                                                               \
    do {                                                                                           \
        (chunks)->damaged = true;                                                                  \
        diagnostics_add_variant((chunks)->file.diagnostics, variant, 1, SEVERITY_DAMAGE,           \
                                ((struct place){(chunks)->file.path, (chunks)->at.number}),        \
                                __VA_ARGS__);                                                      \
    } while (0)

static void fail_file(struct otf2_chunks *chunks, int number)
{
    chunks->error = number;
    chunks->at.ended = true;
    if (errno_is_shortage(number) ||
        (number == ENOENT && chunks->file.content >= CONTENT_LOCAL_DEFINITIONS))
        return;
    g_autofree char *dangling = path_dangling_target(chunks->file.path, number);
    if (dangling)
        report(chunks, 0, PATH_DANGLES, dangling);
    else
        report(chunks, 0, _("cannot be read (%s); going on without it"), i18n_strerror(number));
}

static bool open_descriptor(struct otf2_chunks *chunks)
{
    if (chunks->descriptor < 0)
        chunks->descriptor = open(chunks->file.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return chunks->descriptor >= 0;
}

void otf2_chunks_open(struct otf2_chunks *chunks, const struct otf2_file *file)
{
    *chunks = (struct otf2_chunks){.file = *file, .descriptor = -1};
    struct stat status;
    if (open_descriptor(chunks) && fstat(chunks->descriptor, &status) == 0)
        chunks->size = (uint64_t)status.st_size;
    else
        fail_file(chunks, errno);
    size_t wanted = file->buffer_size ? MIN(file->buffer_size, LARGEST_READ) : LARGEST_READ;
    chunks->capacity = MAX(MIN(wanted, chunks->size), 1);
    chunks->window = g_malloc(chunks->capacity + OTF2_PADDING);
    otf2_chunks_seek(chunks, 0);
}

void otf2_chunks_rest(struct otf2_chunks *chunks)
{
    if (chunks->descriptor >= 0)
        close(chunks->descriptor);
    chunks->descriptor = -1;
}

void otf2_chunks_close(struct otf2_chunks *chunks)
{
    otf2_chunks_rest(chunks);
    g_free(chunks->window);
}

void otf2_chunks_seek(struct otf2_chunks *chunks, uint64_t offset)
{
    chunks->window_offset = offset;
    chunks->next = chunks->end = memset(chunks->window, 0, OTF2_PADDING);
}

void otf2_chunks_skip_to_last(struct otf2_chunks *chunks)
{
    uint64_t size = chunks->file.chunk_size;
    if (!size || chunks->size <= size)
        return;
    otf2_chunks_seek(chunks, (chunks->size - 1) / size * size);
    chunks->at = (struct otf2_place){.ended = chunks->at.ended};
}

/* Adds to the unread part of the window, which may move.  Returns whether there was more.  */
static bool read_more(struct otf2_chunks *chunks)
{
    size_t kept = (size_t)(chunks->end - chunks->next);
    uint64_t offset = otf2_chunks_offset(chunks, chunks->end);
    if (offset >= chunks->size || chunks->error)
        return false;
    memmove(chunks->window, chunks->next, kept);
    if (kept == chunks->capacity)
        chunks->window = g_realloc(chunks->window, (chunks->capacity *= 2) + OTF2_PADDING);
    ssize_t size = open_descriptor(chunks) ? pread(chunks->descriptor, chunks->window + kept,
                                                   chunks->capacity - kept, (off_t)offset)
                                           : -1;
    if (size < 0)
        fail_file(chunks, errno);
    chunks->window_offset = offset - kept;
    chunks->next = chunks->window;
    chunks->end = memset(chunks->window + kept + MAX(size, 0), 0, OTF2_PADDING);
    return size > 0;
}

const bool otf2_has_no_length[UINT8_MAX + 1] = {
    [12] = true, [13] = true, [16] = true, [17] = true, [20] = true,
    [21] = true, [24] = true, [28] = true, [29] = true, [30] = true};

/* Finds the body of what has its type at FRAME->record.  */
static inline enum finding delimit(const struct otf2_chunks *chunks, struct otf2_frame *frame)
{
    uint64_t length = frame->record[1];
    frame->body = frame->record + 2;
    if (otf2_has_no_length[*frame->record] && chunks->file.content == CONTENT_EVENTS) {
        frame->body--;
        length = length == OTF2_ESCAPE ? 1 : length + 1;
    } else if (G_UNLIKELY(length == OTF2_ESCAPE)) {
        length = otf2_load(frame->body, sizeof length, chunks->at.big_endian);
        frame->body += sizeof length;
    }
    if (G_UNLIKELY(frame->body > chunks->end || length > (uint64_t)(chunks->end - frame->body)))
        return frame->body <= chunks->end && length > OTF2_CHUNK_SIZE_MAX ? FOUND_GARBAGE
                                                                          : FOUND_TOO_LITTLE;
    frame->end = frame->body + length;
    return FOUND_RECORD;
}

static enum finding identify_mark(const struct otf2_chunks *chunks, const struct otf2_frame *frame)
{
    const uint8_t *mark = frame->record;
    bool at_end = otf2_chunks_offset(chunks, chunks->end) >= chunks->size;
    if (mark >= chunks->end || (mark + 1 == chunks->end && !at_end))
        return FOUND_TOO_LITTLE;
    if (mark != frame->start || chunks->at.number < chunks->at.last)
        return FOUND_GARBAGE;
    if (*mark == TYPE_END_OF_FILE && (mark + 1 == chunks->end || mark[1] == TYPE_AFTER_END))
        return FOUND_END_OF_FILE;
    return *mark == TYPE_END_OF_CHUNK ? FOUND_END_OF_CHUNK : FOUND_GARBAGE;
}

static inline enum finding split(const struct otf2_chunks *chunks, struct otf2_frame *frame)
{
    bool timed = chunks->file.content <= CONTENT_SNAPSHOTS;
    frame->start = frame->record = chunks->next;
    frame->attributes = frame->attributes_end = NULL;
    frame->time = chunks->at.time;
    if (timed && *frame->record == TYPE_TIME) {
        frame->time = otf2_load(frame->record + 1, sizeof frame->time, chunks->at.big_endian);
        frame->record += OTF2_TIME_SIZE;
    }
    if (timed && *frame->record == TYPE_ATTRIBUTES) {
        enum finding found = delimit(chunks, frame);
        if (found != FOUND_RECORD)
            return found;
        frame->attributes = frame->body;
        frame->record = frame->attributes_end = frame->end;
    }
    if (G_UNLIKELY(*frame->record <= (timed ? TYPE_ATTRIBUTES : TYPE_CHUNK_HEADER)))
        return identify_mark(chunks, frame);
    return delimit(chunks, frame);
}

static inline enum finding find(struct otf2_chunks *chunks, struct otf2_frame *frame)
{
    for (;;) {
        enum finding found = split(chunks, frame);
        if (found != FOUND_TOO_LITTLE || !read_more(chunks))
            return found;
    }
}

/* Whether the unread bytes begin with the header of a later chunk, which then is in *HEADER.  */
static bool parse_header(const struct otf2_chunks *chunks, struct otf2_place *header)
{
    const uint8_t *bytes = chunks->next;
    if (bytes[0] != TYPE_CHUNK_HEADER ||
        (bytes[1] != OTF2_LITTLE_ENDIAN && bytes[1] != OTF2_BIG_ENDIAN))
        return false;
    struct otf2_input input = {bytes + 2, chunks->end, bytes[1] == OTF2_BIG_ENDIAN, false};
    *header =
        (struct otf2_place){chunks->at.number, chunks->at.time, otf2_chunks_offset(chunks, bytes),
                            .big_endian = input.big_endian};
    header->first = otf2_take_fixed(&input, 8);
    header->last = otf2_take_fixed(&input, 8);
    if (chunks->file.content > CONTENT_SNAPSHOTS)
        return header->first == 1 && !header->last;
    header->number = header->first - 1;
    return header->first > chunks->at.first && header->first <= UINT64_C(1) << 48 &&
           header->last - header->number < OTF2_CHUNK_SIZE_MAX;
}

/* Searches for the next chunk rather than trust the anchor or the file's alignment.  Adds the
   bytes that it passes, zeros apart, to *GARBAGE.  */
static bool find_header(struct otf2_chunks *chunks, struct otf2_place *header, uint64_t *garbage)
{
    do {
        for (; chunks->end - chunks->next >= OTF2_HEADER_SIZE; chunks->next++) {
            if (*chunks->next && parse_header(chunks, header))
                return true;
            *garbage += *chunks->next != 0;
        }
    } while (read_more(chunks));
    return false;
}

static void report_end(struct otf2_chunks *chunks, uint64_t offset, bool cut)
{
    if (!chunks->at.number)
        report(chunks, 0, _("cannot be read (%s); going on without it"), _("not valid OTF2"));
    else if (cut)
        report(chunks, 0, _("the file is cut short after this record; using what comes before"));
    else
        report(chunks, 0,
               _("the file is garbled from byte %" PRIu64 " on, and all records after this one are "
                 "missing; using what comes before"),
               offset);
}

static void report_gap(struct otf2_chunks *chunks, uint64_t offset, const struct otf2_place *header)
{
    uint32_t variant = MIN(chunks->gaps, TOLD_GAPS);
    chunks->gaps++;
    if (header->number > chunks->at.number)
        report(chunks, variant,
               _("the file is garbled or lacks a chunk at byte %" PRIu64 ": events %" PRIu64
                 " to %" PRIu64 " are missing; went on with the next chunk"),
               offset, chunks->at.number + 1, header->number);
    else
        report(chunks, variant,
               _("the file is garbled from byte %" PRIu64 " to %" PRIu64
                 ", and records may be lost; went on with the next chunk"),
               offset, header->chunk - 1);
}

/* A sound chunk has its mark at MARK, and the next starts at NEXT, or with 0 there is none. Returns
   false if more than a chunk of zeros lies between.  */
static bool check_chunk_size(struct otf2_chunks *chunks, uint64_t mark, uint64_t next)
{
    uint64_t claimed = chunks->file.chunk_size, used = mark - chunks->at.chunk;
    uint64_t size = next ? next - chunks->at.chunk : claimed;
    if (!claimed || (used < claimed && size >= claimed))
        return !claimed || size == claimed;
    report(chunks, 0,
           _("the anchor file gives a wrong chunk size, %" PRIu64 " bytes, for a chunk of %" PRIu64
             "; went by this file's own chunks"),
           claimed, next ? size : used + 2);
    chunks->file.chunk_size = 0;
    return true;
}

/* Goes to the first record of the next chunk, after what was FOUND in place of a record.  */
static void leave_chunk(struct otf2_chunks *chunks, enum finding found)
{
    uint64_t offset = otf2_chunks_offset(chunks, chunks->next), garbage = 0;
    struct otf2_place header;
    if (found == FOUND_END_OF_FILE) {
        check_chunk_size(chunks, offset, 0);
        chunks->at.ended = true;
        return;
    }
    if (!find_header(chunks, &header, &garbage)) {
        if (!chunks->error)
            report_end(chunks, offset,
                       found == FOUND_TOO_LITTLE || (found == FOUND_END_OF_CHUNK && !garbage));
        chunks->at.ended = true;
        return;
    }
    bool follows = chunks->file.content > CONTENT_SNAPSHOTS || header.first == chunks->at.last + 1;
    if (found != FOUND_END_OF_CHUNK || garbage || !follows ||
        !(chunks->at.first ? check_chunk_size(chunks, offset, header.chunk) : !header.chunk))
        report_gap(chunks, offset, &header);
    chunks->at = header;
    chunks->next += OTF2_HEADER_SIZE;
}

bool otf2_chunks_peek(struct otf2_chunks *chunks, struct otf2_frame *frame)
{
    while (!chunks->at.ended) {
        enum finding found = chunks->at.first ? find(chunks, frame) : FOUND_END_OF_CHUNK;
        if (G_LIKELY(found == FOUND_RECORD))
            return true;
        leave_chunk(chunks, found);
    }
    return false;
}

void otf2_chunks_reject(struct otf2_chunks *chunks)
{
    leave_chunk(chunks, FOUND_GARBAGE);
}

void otf2_chunks_check(struct otf2_chunks *chunks)
{
    uint64_t offset = otf2_chunks_offset(chunks, chunks->next);
    struct otf2_place at = chunks->at;
    enum finding found = FOUND_RECORD;
    for (struct otf2_frame frame = {0}; (found = find(chunks, &frame)) == FOUND_RECORD;)
        otf2_chunks_take(chunks, &frame);
    otf2_chunks_seek(chunks, offset);
    chunks->at = at;
    chunks->at.checked = true;
    if (found == FOUND_GARBAGE)
        otf2_chunks_reject(chunks);
}
