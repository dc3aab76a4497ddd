#include "otfdump/flow/feed.h"

#include "util/idmap.h"

enum {
    /* Little enough to stay in the CPU's cache beside the records.  */
    READ_BYTES = 128 << 10
};

unsigned feed_sections(const struct settings *settings)
{
    unsigned sections = 0;
    for (unsigned section = 0; section < SECTION_COUNT; section++)
        sections |= (unsigned)!settings->skipped[section] << section;
    /* The master file has no records in libotf's sense, which are what --num counts.  */
    if (settings->skipped[SECTION_DEFINITIONS] || (settings->has_numbers && !settings->quiet))
        sections &= ~(1U << SECTION_MASTER);
    return sections;
}

/* Sets each stream that has known processes to whether any of them is selected.  */
static void select_streams(const struct feed *feed, struct idmap *streams)
{
    for (uint32_t i = 0; feed->settings->processes && i < feed->trace->defined_count; i++) {
        const struct definition *process = &feed->trace->defined[i];
        if (process->kind == DEFINITION_PROCESS && idmap_get(streams, process->stream) != true)
            idmap_set(streams, process->stream,
                      idlist_contains(feed->settings->processes, (uint32_t)process->id));
    }
}

static const struct record_file *file_at(const struct feed *feed, size_t position)
{
    return &feed->trace->files[g_array_index(feed->files, uint32_t, position)];
}

static int compare_sections(const void *a, const void *b, void *data)
{
    const struct record_file *files = data;
    return COMPARE(files[*(const uint32_t *)a].section, files[*(const uint32_t *)b].section);
}

void feed_init(struct feed *feed, const struct settings *settings, const struct record_trace *trace,
               unsigned sections, struct diagnostics *diagnostics)
{
    *feed = (struct feed){
        .settings = settings,
        .trace = trace,
        .reading = {READ_BYTES, diagnostics, .with_bytes = settings_need_bytes(settings)},
        .files = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    struct idmap streams = {0};
    select_streams(feed, &streams);
    for (guint i = 0; i < trace->chosen->len; i++) {
        uint32_t index = g_array_index(trace->chosen, uint32_t, i);
        const struct record_file *file = &trace->files[index];
        if (sections >> file->section & 1 &&
            (file->section < SECTION_EVENTS || idmap_get(&streams, file->stream) != false))
            g_array_append_val(feed->files, index);
    }
    idmap_clear(&streams);
    /* This sort is stable.  */
    if (settings->merge)
        g_array_sort_with_data(feed->files, compare_sections, (void *)trace->files);
}

void feed_end_part(struct feed *feed)
{
    g_clear_pointer(&feed->cursor, record_cursor_close);
    g_clear_pointer(&feed->merge, merge_free);
}

void feed_clear(struct feed *feed)
{
    feed_end_part(feed);
    g_array_unref(feed->files);
}

static void begin_part(struct feed *feed)
{
    static const char *const titles[SECTION_COUNT] = {[SECTION_EVENTS] = "events",
                                                      [SECTION_SUMMARIES] = "statistics",
                                                      [SECTION_SNAPSHOTS] = "snapshots"};
    size_t start = feed->next++;
    const uint32_t *files = &g_array_index(feed->files, uint32_t, start);
    const struct record_file *first = file_at(feed, start);
    if (!feed->settings->merge || !titles[first->section]) {
        feed->title = first->path;
        feed->cursor = record_cursor_open(feed->trace, *files, &feed->reading);
        return;
    }
    while (feed->next < feed->files->len && file_at(feed, feed->next)->section == first->section)
        feed->next++;
    feed->title = titles[first->section];
    feed->merge = merge_new(feed->trace, files, feed->next - start, &feed->reading,
                            feed->settings->max_files);
}

bool feed_read(struct feed *feed, struct record_block *block, GError **error)
{
    record_block_reset(block);
    if (!feed->cursor && !feed->merge)
        begin_part(feed);
    bool ended = false;
    if (feed->merge && !merge_read(feed->merge, block, &ended, error))
        return false;
    if (feed->cursor && !record_cursor_read(feed->cursor, block, error))
        return false;
    if (ended || (feed->cursor && feed->cursor->ended))
        feed_end_part(feed);
    return true;
}
