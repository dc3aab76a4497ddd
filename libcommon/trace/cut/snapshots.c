#include "trace/cut/snapshots.h"

/* The events of one process, kind and index at one time.  */
struct repeated_event {
    uint32_t count; /* in the cut stream */
    uint32_t taken; /* by the snapshot at the next time */
    uint64_t taken_at;
};

struct sifter {
    struct stored_writer common;
    const struct cut *cut;
    GArray *records;
    guint placed;        /* so many of them have their position */
    struct idmap places; /* of the events in the next */
    GArray *events;
};

static void clear_record(void *record)
{
    g_free(((struct snapshot_record *)record)->bytes);
}

GArray *snapshots_new(void)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(struct snapshot_record));
    g_array_set_clear_func(records, clear_record);
    return records;
}

void snapshots_add(GArray *records, struct stored_record record, const uint8_t *bytes,
                   uint64_t since)
{
    struct snapshot_record added = {record, g_memdup2(bytes, record.size), since, 0};
    g_array_append_val(records, added);
}

uint64_t snapshots_move(const struct cut *cut, enum stored_kind kind, uint64_t since, uint64_t time)
{
    if (!cut_keeps_time(cut, time))
        return UINT64_MAX;
    if (kind == STORED_ENTER || kind == STORED_FORK || kind == STORED_PAUSE)
        return MAX(since, cut_window_at(cut, cut_find_window(cut, time))->from);
    return cut_keeps_time(cut, since) ? since : UINT64_MAX;
}

static struct snapshot_record *record_at(const GArray *records, guint index)
{
    return &g_array_index(records, struct snapshot_record, index);
}

static uint64_t key_of(const struct stored_record *record, uint64_t time)
{
    enum stored_kind kind = record->kind == STORED_INCREMENT ? STORED_SAMPLE : record->kind;
    return stored_match(stored_match(stored_match(0, time), kind),
                        idmap_pair(record->process, record->index));
}

static struct repeated_event *find_event(const struct sifter *sifter,
                                         const struct stored_record *record, uint64_t time)
{
    uint32_t place = idmap_get(&sifter->places, key_of(record, time));
    return place == NO_INDEX ? NULL : &g_array_index(sifter->events, struct repeated_event, place);
}

/* A snapshot comes before the events of its own time.  */
static void place_snapshots(struct sifter *sifter, uint64_t time)
{
    while (sifter->placed < sifter->records->len &&
           record_at(sifter->records, sifter->placed)->record.time <= time)
        record_at(sifter->records, sifter->placed++)->position = sifter->common.count;
}

static void count_event(struct stored_writer *common, const struct stored_record *record,
                        const uint8_t *bytes)
{
    (void)bytes;
    struct sifter *sifter = (struct sifter *)common;
    common->count++;
    place_snapshots(sifter, record->time);
    struct repeated_event *event = find_event(sifter, record, record->time);
    if (event)
        event->count++;
}

/* Whether CUT may drop events of KIND that lie in its windows.  */
static bool may_drop(const struct cut *cut, enum stored_kind kind)
{
    if (kind == STORED_ENTER)
        return cut->min_duration || cut->ignored->len;
    if (kind == STORED_SAMPLE)
        return cut->thins_counters;
    return (kind == STORED_OPERATION || kind == STORED_FORK) && !cut_keeps_operations(cut);
}

/* Of recursive calls that begin with a window, the outer ones are the longer, and come first.  */
static bool stays(const struct sifter *sifter, const struct snapshot_record *own)
{
    if (own->since == UINT64_MAX || !may_drop(sifter->cut, own->record.kind))
        return own->since != UINT64_MAX;
    struct repeated_event *event = find_event(sifter, &own->record, own->since);
    if (event->taken_at != own->record.time)
        *event = (struct repeated_event){event->count, 0, own->record.time};
    return event->taken++ < event->count;
}

int snapshots_sift(GArray *records, const struct cut *cut, struct spool_range draft,
                   struct threshold threshold)
{
    g_autoptr(GArray) events = g_array_new(FALSE, TRUE, sizeof(struct repeated_event));
    struct sifter sifter = {.cut = cut, .records = records, .events = events};
    for (guint i = 0; i < records->len; i++) {
        struct snapshot_record *own = record_at(records, i);
        own->since = snapshots_move(cut, own->record.kind, own->since, own->record.time);
        if (find_event(&sifter, &own->record, own->since))
            continue;
        idmap_set(&sifter.places, key_of(&own->record, own->since), events->len);
        g_array_set_size(events, events->len + 1);
    }
    int number = draft_write(
        draft, &(struct draft_output){count_event, &sifter.common, threshold, NULL, NULL});
    place_snapshots(&sifter, UINT64_MAX);
    guint count = 0;
    for (guint i = 0; i < records->len; i++) {
        struct snapshot_record own = *record_at(records, i);
        if (!stays(&sifter, &own))
            continue;
        *record_at(records, i) = *record_at(records, count);
        *record_at(records, count++) = own;
    }
    g_array_set_size(records, count);
    idmap_clear(&sifter.places);
    return number;
}
