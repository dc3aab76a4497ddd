/* The reader of any OTF file: decoded lines, with the time and process that its context lines set.
   Definitions, events, summaries and records are all made from these lines.  */
#pragma once

#include "trace/otf1/line.h"

struct context {
    uint64_t time;
    uint64_t record_time; /* of the last record */
    uint32_t process_id;
    unsigned lines; /* context lines since the last record */
    bool has_time, has_process;
    bool behind;               /* the file's clock is earlier than "time", which is being held */
    bool in_garbage;           /* the last block of text ended so */
    uint64_t no_garbage_until; /* a line */
};

enum reader_mode {
    READ_AS_IS,
    READ_MENDED /* time never decreases, and the caller skips what is damaged */
};

struct reader {
    struct text text;
    struct line_decoder decoder;
    enum reader_mode mode;
    struct context context;
    const char *start; /* of the last line, which ends before text.next */
    bool failed;
};

void reader_open(struct reader *reader, const char *path, enum file_kind kind,
                 enum reader_mode mode, struct reading *reading);

/* Returns false if reading failed.  */
bool reader_close(struct reader *reader);

/* Whether there is another line.  Fails as text_refill does.  */
static inline bool reader_has_line(struct reader *reader, GError **error)
{
    enum text_status status = text_fill(&reader->text, error);
    reader->failed = status == TEXT_FAILED;
    return status == TEXT_READY;
}

/* Decodes that line, and follows it if it is a context line.  Reports a bad one.  */
void reader_read(struct reader *reader, struct line *line);

/* Passes over the garbage that starts with the last line.  Returns false if there is none.  */
bool reader_skip_garbage(struct reader *reader);

/* For a short cut that has decoded a context line itself.  */
void reader_set_odd_time(struct reader *reader, uint64_t time);

static inline void reader_set_time(struct reader *reader, uint64_t time)
{
    struct context *context = &reader->context;
    if (G_UNLIKELY(time < context->time || time == UINT64_MAX))
        reader_set_odd_time(reader, time);
    else
        context->time = time, context->behind = false;
    context->has_time = true;
    context->lines++;
    reader->text.after_gap = false;
}

static inline void reader_set_process(struct reader *reader, uint32_t id)
{
    reader->context.process_id = id;
    reader->context.has_process = true;
    reader->context.lines++;
}

static inline void reader_count_record(struct reader *reader)
{
    reader->context.record_time = reader->context.time;
    reader->context.lines = 0;
}

/* Reports a file that is empty, or lacks the closing lines that libotf's VERSION always adds.  */
void reader_check_ending(struct reader *reader, const uint32_t version[2]);

/* Reports that the last line's record is missing.  */
void reader_report_cut(struct reader *reader);
