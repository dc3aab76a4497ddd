#include "metric/batches.h"

#include "trace/batch.h"
#include "util/idmap.h"
#include "util/read-ahead.h"

enum {
    SLOTS = 16,
    /* A stream that is shorter, in batches, is not worth a thread.  */
    BATCHES_ALONE = 16
};

struct batches {
    struct batch_plan *plan;
    struct cursor *cursor;
    struct reading *reading;
    uint64_t count;

    /* The selected processes whose latest event is before plan->until.  Only a later event tells
       whether such a process lives to the interval's end.  */
    struct idmap behind;
    bool may_stop;

    bool has_thread;
    struct read_ahead *ahead;
    struct read_batch *slots[SLOTS];
};

static struct read_batch *new_slot(void)
{
    struct read_batch *slot = g_new(struct read_batch, 1);
    slot->position = NULL;
    slot->error = NULL;
    return slot;
}

struct batches *batches_open(struct batch_plan *plan, uint32_t stream,
                             const struct cursor_position *start, struct reading *reading)
{
    struct batches *batches = g_new0(struct batches, 1);
    const struct stream *own = &plan->trace->streams[stream];
    batches->plan = plan;
    batches->reading = reading;
    batches->cursor = start ? cursor_open_at(plan->trace, start, reading)
                            : cursor_open(plan->trace, stream, reading);
    /* Only reading all of a stream tells which processes it has, if nothing else does.  */
    batches->may_stop = plan->until != UINT64_MAX && own->process_count;
    for (uint32_t i = 0; start && i < own->process_count; i++)
        if (plan->selected[own->processes[i]])
            idmap_set(&batches->behind, own->processes[i], 0);
    batches->slots[0] = new_slot();
    return batches;
}

void batches_close(struct batches *batches)
{
    read_ahead_stop(batches->ahead);
    cursor_close(batches->cursor);
    atomic_fetch_add(&batches->plan->free_threads, 1 + batches->has_thread);
    for (size_t i = 0; i < SLOTS && batches->slots[i]; i++) {
        g_free(batches->slots[i]->position);
        g_clear_error(&batches->slots[i]->error);
        g_free(batches->slots[i]);
    }
    idmap_clear(&batches->behind);
    g_free(batches);
}

/* Whether nothing that follows BATCH can change the results in the interval.  */
static bool has_passed(struct batches *batches, const struct batch *batch)
{
    const struct batch_plan *plan = batches->plan;
    for (uint32_t i = 0; i < batch->run_count; i++) {
        uint32_t process = batch->runs[i].process;
        if (batch->events[batch_run_end(batch, i) - 1].time >= plan->until)
            idmap_remove(&batches->behind, process);
        else if (plan->selected[process])
            idmap_set(&batches->behind, process, 0);
    }
    /* A short batch is near the end, so a small stream is read whole.  */
    return batch->event_count > BATCH_EVENTS / 2 && !batches->behind.count &&
           batch->events[batch->event_count - 1].time >= plan->until &&
           cursor_pending_since(batches->cursor) >= plan->until;
}

/* A second scan may read a little further than the first did, but uses none of the ids that it
   meets after the interval.  KNOWN ids were missing before BATCH.  */
static void forget_late_ids(struct batches *batches, const struct batch *batch, guint known)
{
    GArray *missing = batches->reading->missing;
    uint32_t inside = 0;
    while (inside < batch->event_count && batch->events[inside].time < batches->plan->until)
        inside++;
    uint64_t last_line = batch->first_line + (inside ? batch->events[inside - 1].line : 0);
    while (known < missing->len &&
           g_array_index(missing, struct missing_id, known).line <= last_line)
        known++;
    g_array_set_size(missing, known);
}

static bool fill(void *data, size_t index)
{
    struct batches *batches = data;
    const struct batch_plan *plan = batches->plan;
    struct reading *reading = batches->reading;
    struct read_batch *slot = batches->slots[index];
    guint known = reading->missing->len;
    bool goes_on =
        cursor_read(batches->cursor, &slot->batch, &slot->error) && slot->batch.event_count;
    if (goes_on && batches->may_stop && plan->is_rescan && reading->missing->len > known)
        forget_late_ids(batches, &slot->batch, known);
    slot->ids_missing = reading->missing->len;
    slot->stops_early = goes_on && batches->may_stop && has_passed(batches, &slot->batch);
    slot->is_last = !goes_on || slot->stops_early;

    g_clear_pointer(&slot->position, g_free);
    batches->count++;
    if (goes_on && plan->checkpoints &&
        batches->count % checkpoints_spacing(plan->checkpoints, batches->cursor->stream) == 0)
        slot->position = cursor_tell(batches->cursor);
    if (reading->bytes_read)
        progress_advance(plan->progress, reading->bytes_read);
    reading->bytes_read = 0;
    return !slot->is_last;
}

static void take_free_thread(struct batches *batches)
{
    atomic_int *free_threads = &batches->plan->free_threads;
    int count = atomic_load(free_threads);
    if (count <= 0 || !atomic_compare_exchange_strong(free_threads, &count, count - 1))
        return;
    batches->has_thread = true;
    if (cursor_use_thread(batches->cursor))
        return;
    for (size_t i = 1; i < SLOTS; i++)
        batches->slots[i] = new_slot();
    batches->ahead = read_ahead_start(SLOTS, fill, batches);
}

struct read_batch *batches_next(struct batches *batches, GError **error)
{
    if (!batches->has_thread && batches->count >= BATCHES_ALONE)
        take_free_thread(batches);
    size_t index = 0;
    if (batches->ahead)
        index = read_ahead_next(batches->ahead);
    else
        fill(batches, index);
    struct read_batch *slot = batches->slots[index];
    if (!slot->error)
        return slot;
    g_propagate_error(error, g_steal_pointer(&slot->error));
    return NULL;
}
