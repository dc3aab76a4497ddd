/* -s and -i: one record of a file.  Its time, process and depth come from all that is before it. */

#include <inttypes.h>

#include "otfdump/dump.h"
#include "util/error.h"
#include "util/i18n.h"

struct search {
    struct dump *dump;
    const char *path;
    struct record_filter filter;
    struct record_cursor *cursor;
    struct record_block block;
    struct record previous; /* only its numbers; there is one if "passed" */
    bool passed;
};

static bool show(struct search *search, GError **error)
{
    const struct style *style = search->dump->style;
    if (!search->block.count || style->settings->silent)
        return true;
    struct buffer text = {0};
    style->writer->records(&text, style, search->block.records, 1, &(size_t){0});
    bool done = sink_write(search->dump->sink, text.text, text.length, error);
    buffer_clear(&text);
    return done;
}

static bool fail_between(const struct search *search, const struct record *next, GError **error)
{
    uint64_t offset = search->dump->settings->picked;
    if (!search->passed)
        return fail(error,
                    _("%s: no bead starts at offset %" PRIu64 "; the first is at offset %" PRIu64),
                    search->path, offset, next->offset);
    return fail(error,
                _("%s: no bead starts at offset %" PRIu64 "; bead %" PRIu64 " is at offset %" PRIu64
                  ", and bead %" PRIu64 " at offset %" PRIu64),
                search->path, offset, search->previous.index, search->previous.offset, next->index,
                next->offset);
}

static bool fail_past_end(const struct search *search, GError **error)
{
    const struct settings *settings = search->dump->settings;
    if (!search->passed)
        return fail(error, _("%s: has no beads"), search->path);
    if (settings->pick == PICK_INDEX)
        return fail(error, _("%s: index %" PRIu64 " is past the end; the beads are 0 to %" PRIu64),
                    search->path, settings->picked, search->previous.index);
    return fail(error,
                _("%s: no bead starts at or after offset %" PRIu64 "; the last, bead %" PRIu64
                  ", is at offset %" PRIu64),
                search->path, settings->picked, search->previous.index, search->previous.offset);
}

static bool find(struct search *search, GError **error)
{
    const struct settings *settings = search->dump->settings;
    for (;;) {
        record_block_reset(&search->block);
        if (!record_cursor_read(search->cursor, &search->block, error))
            return false;
        if (!search->block.count)
            return fail_past_end(search, error);
        struct record record = search->block.records[0];
        uint64_t place = settings->pick == PICK_INDEX ? record.index : record.offset;
        if (place > settings->picked)
            return fail_between(search, &record, error);
        if (!record_filter_apply(&search->filter, &search->block, error))
            return false;
        if (place == settings->picked)
            return show(search, error);
        search->previous = record;
        search->passed = true;
    }
}

static bool refuse_whole(const struct record_trace *trace, GError **error)
{
    const struct record_file *example = trace->files;
    while (example->section != SECTION_EVENTS && example < trace->files + trace->file_count - 1)
        example++;
    return fail(error, _("%s: stands for a whole trace; -s and -i need a stream file, such as %s"),
                trace->trace->definitions->path, example->path);
}

bool dump_picked(struct dump *dump, GError **error)
{
    const struct settings *settings = dump->settings;
    if (dump->trace->whole)
        return refuse_whole(dump->trace, error);
    uint32_t file = g_array_index(dump->trace->chosen, uint32_t, 0);
    struct reading reading = {TRACE_DEFAULT_BUFFER, dump->diagnostics,
                              .with_bytes =
                                  settings->hex || (settings->stored && !settings->quiet)};
    struct search search = {.dump = dump,
                            .path = dump->trace->files[file].path,
                            .cursor = record_cursor_open(dump->trace, file, &reading)};
    record_filter_init(&search.filter, dump->style);
    record_block_init(&search.block, 1);
    bool done = find(&search, error);
    record_block_clear(&search.block);
    record_filter_clear(&search.filter);
    record_cursor_close(search.cursor);
    return done;
}
