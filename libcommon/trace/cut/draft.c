#include "trace/cut/draft.h"

enum {
    /* With a clock that stands still, no more samples than this wait for their call.  */
    MOST_WAITING_BYTES = 64 << 10
};

uint64_t draft_add(struct spool *spool, struct draft_rank rank, const struct stored_record *record,
                   const uint8_t *bytes)
{
    uint64_t offset = spool->size;
    spool_append(spool, &(struct draft_entry){rank, *record}, sizeof(struct draft_entry));
    spool_append(spool, bytes, record->size);
    return offset;
}

void draft_set_rank(struct spool *spool, uint64_t offset, struct draft_rank rank)
{
    spool_set(spool, offset + offsetof(struct draft_entry, rank), &rank, sizeof rank);
}

/* The calls of one process that have been written and not yet left.  */
struct written_calls {
    uint64_t time; /* of the last enter or leave */
    GArray *functions;
    guint startup_depth; /* of the outermost call of start-up, from 1; else 0 */
};

struct writing {
    const struct draft_output *output;
    struct idmap places; /* of the processes in the next */
    GArray *processes;   /* struct written_calls */
    struct stored_record last_call;
    GByteArray *waiting; /* samples of one time and process: each record, and then its bytes */
};

static void follow_call(struct writing *writing, const struct stored_record *record)
{
    uint32_t place = idmap_get(&writing->places, record->process);
    if (place == NO_INDEX) {
        place = writing->processes->len;
        idmap_set(&writing->places, record->process, place);
        struct written_calls none = {.functions = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
        g_array_append_val(writing->processes, none);
    }
    struct written_calls *calls = &g_array_index(writing->processes, struct written_calls, place);
    guint depth = calls->functions->len;
    uint32_t innermost = depth ? g_array_index(calls->functions, uint32_t, depth - 1) : NO_INDEX;
    if (innermost != NO_INDEX && !calls->startup_depth)
        writing->output->exclusive[innermost] += record->time - calls->time;
    calls->time = record->time;
    if (record->kind == STORED_ENTER || record->kind == STORED_RESUME) {
        g_array_append_vals(calls->functions, &record->index, 1);
        if (!calls->startup_depth && record->index != NO_INDEX &&
            writing->output->startup[record->index])
            calls->startup_depth = depth + 1;
    } else if (depth) {
        g_array_set_size(calls->functions, depth - 1);
        if (calls->startup_depth == depth)
            calls->startup_depth = 0;
    }
}

static bool coincide(const struct stored_record *a, const struct stored_record *b)
{
    return a->time == b->time && a->process == b->process;
}

static bool waits_for(const struct writing *writing, const struct stored_record *record)
{
    struct stored_record first;
    return writing->waiting->len &&
           coincide(memcpy(&first, writing->waiting->data, sizeof first), record);
}

static void write_waiting(struct writing *writing)
{
    const GByteArray *waiting = writing->waiting;
    struct stored_record sample;
    for (size_t at = 0; at < waiting->len; at += sizeof sample + sample.size) {
        memcpy(&sample, waiting->data + at, sizeof sample);
        writing->output->write(writing->output->writer, &sample,
                               waiting->data + at + sizeof sample);
    }
    g_byte_array_set_size(writing->waiting, 0);
}

static void hold_back(struct writing *writing, const struct stored_record *sample,
                      const uint8_t *bytes)
{
    if (!waits_for(writing, sample) || writing->waiting->len > MOST_WAITING_BYTES)
        g_byte_array_set_size(writing->waiting, 0);
    g_byte_array_append(writing->waiting, (const uint8_t *)sample, sizeof *sample);
    g_byte_array_append(writing->waiting, bytes, sample->size);
}

static void write_entry(struct writing *writing, const struct draft_entry *entry,
                        const uint8_t *bytes)
{
    const struct draft_output *output = writing->output;
    const struct stored_record *record = &entry->record;
    bool is_sample = record->kind == STORED_SAMPLE;
    bool is_call = record->kind == STORED_ENTER || record->kind == STORED_LEAVE;
    if (!threshold_keeps(output->threshold, entry->rank.level, entry->rank.of_operation) &&
        !(is_sample && coincide(&writing->last_call, record))) {
        if (is_sample)
            hold_back(writing, record, bytes);
        return;
    }
    /* A later sample must not overtake those that wait.  */
    if ((is_call || is_sample) && waits_for(writing, record))
        write_waiting(writing);
    bool is_of_task = record->kind == STORED_SUSPEND || record->kind == STORED_RESUME;
    if (output->exclusive && (is_call || is_of_task))
        follow_call(writing, record);
    if (is_call)
        writing->last_call = *record;
    if (!is_of_task)
        output->write(output->writer, record, bytes);
}

int draft_write(struct spool_range draft, const struct draft_output *output)
{
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(struct written_calls));
    g_autoptr(GByteArray) waiting = g_byte_array_new();
    struct writing writing = {output, .processes = processes, .last_call.process = NO_INDEX,
                              .waiting = waiting};
    struct spool_reader reader = spool_read(draft);
    struct draft_entry entry;
    for (const uint8_t *bytes; (bytes = spool_take(&reader, sizeof entry));) {
        memcpy(&entry, bytes, sizeof entry);
        if ((bytes = spool_take(&reader, entry.record.size)))
            write_entry(&writing, &entry, bytes);
    }
    for (guint i = 0; i < processes->len; i++)
        g_array_unref(g_array_index(processes, struct written_calls, i).functions);
    idmap_clear(&writing.places);
    return spool_stop_reading(&reader);
}
