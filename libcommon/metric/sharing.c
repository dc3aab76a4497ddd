#include "metric/sharing.h"

/* Opening a stream costs about as much as reading this many bytes.  */
enum {
    STREAM_OVERHEAD = 4096
};

struct load {
    uint64_t bytes;
    unsigned member;
};

static int compare_loads(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct load *a = left, *b = right;
    return a->bytes != b->bytes ? COMPARE(a->bytes, b->bytes) : COMPARE(a->member, b->member);
}

void share_streams(const struct ranks *ranks, const struct trace *trace, GArray *streams,
                   unsigned *readers)
{
    g_autofree struct load *loads = g_new0(struct load, ranks_count(ranks));
    g_autoptr(GSequence) lightest = g_sequence_new(NULL);
    for (unsigned member = 0; member < ranks_count(ranks); member++) {
        loads[member].member = member;
        g_sequence_append(lightest, &loads[member]);
    }
    guint kept = 0;
    for (guint i = 0; i < streams->len; i++) {
        uint32_t index = g_array_index(streams, uint32_t, i);
        const struct stream *stream = &trace->streams[index];
        GSequenceIter *first = g_sequence_get_begin_iter(lightest);
        struct load *load = g_sequence_get(first);
        load->bytes += stream->size + STREAM_OVERHEAD;
        g_sequence_sort_changed(first, compare_loads, NULL);
        for (uint32_t p = 0; p < stream->process_count; p++)
            readers[stream->processes[p]] = load->member;
        if (load->member == ranks_self(ranks))
            g_array_index(streams, uint32_t, kept++) = index;
    }
    g_array_set_size(streams, kept);
}

/* Comes before a process's rows.  */
struct rows_header {
    uint64_t process, count;
};

static struct byte_buffer pack_table(const struct process_table *table)
{
    GString *packed = g_string_new(NULL);
    for (uint32_t process = 0; process < table->process_count; process++) {
        struct rows_header header = {process, table->of[process].count};
        if (!header.count)
            continue;
        g_string_append_len(packed, (const char *)&header, sizeof header);
        g_string_append_len(packed, table->of[process].data,
                            (gssize)(header.count * table->row_size));
    }
    size_t size = packed->len;
    return (struct byte_buffer){g_string_free(packed, FALSE), size};
}

void share_table(struct ranks *ranks, struct process_table *table)
{
    struct byte_buffer all =
        ranks_gather(ranks, ranks_is_root(ranks) ? (struct byte_buffer){0} : pack_table(table));
    for (size_t at = 0; at < all.size;) {
        struct rows_header header;
        memcpy(&header, (char *)all.data + at, sizeof header);
        at += sizeof header;
        g_free(table->of[header.process].data);
        table->of[header.process] = (struct rows){
            g_memdup2((char *)all.data + at, header.count * table->row_size), header.count};
        at += header.count * table->row_size;
    }
    g_free(all.data);
}

/* Each is its struct, whose pointers mean nothing to the receiver, then its file and texts.  */
static struct byte_buffer pack_diagnostics(const struct diagnostics *diagnostics)
{
    GString *packed = g_string_new(NULL);
    g_autoptr(GPtrArray) sorted = diagnostics_sorted(diagnostics);
    g_ptr_array_extend_and_steal(sorted, diagnostics_skipped(diagnostics));
    for (guint i = 0; i < sorted->len; i++) {
        const struct diagnostic *entry = sorted->pdata[i];
        g_string_append_len(packed, (const char *)entry, sizeof *entry);
        g_string_append_printf(packed, "%s%c%s%c%s%c", entry->file, 0, entry->text, 0,
                               entry->translation, 0);
    }
    size_t size = packed->len;
    return (struct byte_buffer){g_string_free(packed, FALSE), size};
}

void share_diagnostics(struct ranks *ranks, struct diagnostics **diagnostics)
{
    struct byte_buffer all = ranks_gather(
        ranks, ranks_is_root(ranks) ? (struct byte_buffer){0} : pack_diagnostics(*diagnostics));
    for (size_t at = 0; at < all.size;) {
        struct diagnostic entry;
        memcpy(&entry, (char *)all.data + at, sizeof entry);
        entry.file = (char *)all.data + at + sizeof entry;
        entry.text = entry.file + strlen(entry.file) + 1;
        entry.translation = entry.text + strlen(entry.text) + 1;
        diagnostics_insert(*diagnostics, &entry);
        at = (size_t)(entry.translation - (char *)all.data) + strlen(entry.translation) + 1;
    }
    g_free(all.data);
    if (!ranks_is_root(ranks)) {
        diagnostics_free(*diagnostics);
        *diagnostics = diagnostics_new();
    }
}

void share_array(struct ranks *ranks, GArray *array)
{
    if (!ranks)
        return;
    size_t element_size = g_array_get_element_size(array), size = array->len * element_size;
    struct byte_buffer all =
        ranks_gather(ranks, (struct byte_buffer){g_memdup2(array->data, size), size});
    ranks_broadcast(ranks, &all);
    g_array_append_vals(g_array_set_size(array, 0), all.data, (guint)(all.size / element_size));
    g_free(all.data);
}
