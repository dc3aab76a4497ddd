/* -s and -i: one record of a file.  Its time, process and depth come from all that is before it. */

#include <inttypes.h>

#include "otfdump/dump.h"
#include "util/error.h"
#include "util/i18n.h"

/* PREVIOUS and NEXT are the records around the place, or NULL.  */
static bool fail_to_find(struct dump *dump, const char *path, const struct record *previous,
                         const struct record *next)
{
    uint64_t picked = dump->settings->picked;
    GError **error = &dump->error;
    if (!previous && !next)
        return fail(error, _("%s: has no beads"), path);
    if (next && dump->settings->pick == PICK_INDEX)
        return fail(error,
                    _("%s: bead %" PRIu64 " is among those that are lost; the next is %" PRIu64),
                    path, picked, next->index);
    if (!previous)
        return fail(error,
                    _("%s: no bead starts at offset %" PRIu64 "; the first is at offset %" PRIu64),
                    path, picked, next->offset);
    if (next)
        return fail(error,
                    _("%s: no bead starts at offset %" PRIu64 "; bead %" PRIu64
                      " is at offset %" PRIu64 ", and bead %" PRIu64 " at offset %" PRIu64),
                    path, picked, previous->index, previous->offset, next->index, next->offset);
    if (dump->settings->pick == PICK_INDEX)
        return fail(error, _("%s: index %" PRIu64 " is past the end; the beads are 0 to %" PRIu64),
                    path, picked, previous->index);
    return fail(error,
                _("%s: no bead starts at or after offset %" PRIu64 "; the last, bead %" PRIu64
                  ", is at offset %" PRIu64),
                path, picked, previous->index, previous->offset);
}

/* Leaves the record in BLOCK, which has room for one, unless the filter drops it.  */
static bool find(struct dump *dump, struct record_cursor *cursor, struct record_block *block)
{
    const struct settings *settings = dump->settings;
    const struct record *previous = NULL;
    for (struct record record;; previous = &record) {
        record_block_reset(block);
        if (!record_cursor_read(cursor, block, &dump->error))
            return false;
        const struct record *next = block->count ? block->records : NULL;
        uint64_t place = !next ? 0 : settings->pick == PICK_INDEX ? next->index : next->offset;
        if (!next || place > settings->picked)
            return fail_to_find(dump, cursor->file->path, previous, next);
        record = *next;
        if (!record_filter_apply(&dump->filter, block, &dump->error))
            return false;
        if (place == settings->picked)
            return true;
    }
}

static void refuse_whole(const struct record_trace *trace, GError **error)
{
    const struct record_file *example = trace->files;
    while (example->section != SECTION_EVENTS && example < trace->files + trace->file_count - 1)
        example++;
    fail(error, _("%s: stands for a whole trace; -s and -i need a stream file, such as %s"),
         trace->trace->definitions->path, example->path);
}

void dump_picked(struct dump *dump)
{
    if (dump->trace->whole) {
        refuse_whole(dump->trace, &dump->error);
        return;
    }
    struct reading reading = {TRACE_DEFAULT_BUFFER, dump->diagnostics,
                              .with_bytes = settings_need_bytes(dump->settings)};
    struct record_cursor *cursor =
        record_cursor_open(dump->trace, dump->trace->file_count - 1, &reading);
    struct record_block block;
    struct buffer text = {0};
    record_block_init(&block, 1);
    if (find(dump, cursor, &block) && !dump->settings->silent)
        dump->style->writer->records(&text, dump->style, block.records, block.count, &(size_t){0});
    dump_flush(dump, &text);
    buffer_clear(&text);
    record_block_clear(&block);
    record_cursor_close(cursor);
}
