#include "metric/stream-scan.h"

#include "metric/history.h"
#include "trace/batch.h"

struct scanned_stream {
    struct stream_scan *scan;
    const struct stream *stream;
    struct scan_worker *worker;
    uint64_t reach; /* see struct checkpoint's "earliest" */
    struct history history;
};

static bool feed_walkers(const struct scanned_stream *own, struct batch *batch, GError **error)
{
    struct stream_scan *scan = own->scan;
    for (uint32_t i = 0; i < batch->run_count; i++) {
        uint32_t process = batch->runs[i].process;
        if (!scan->walk.result->selected[process])
            continue;
        if (!scan->walkers[process])
            scan->walkers[process] =
                walker_new(&scan->walk, process, own->stream->path, own->worker->diagnostics);
        if (!walker_feed(scan->walkers[process], batch, batch->runs[i].first_event,
                         batch_run_end(batch, i), error))
            return false;
    }
    return true;
}

/* Enters the calls that are open at START, and repeats its operations, all before the interval.  */
static bool resume(const struct scanned_stream *own, const struct checkpoint *start, GError **error)
{
    g_autofree struct batch *batch = g_new(struct batch, 1);
    for (guint calls = 0, operations = 0;
         calls < start->calls->len || operations < start->operations->len;) {
        batch_reset(batch);
        for (; calls < start->calls->len && batch_has_room(batch, 0); calls++) {
            struct open_call call = g_array_index(start->calls, struct open_call, calls);
            batch_add(batch, &(struct position){.process = call.process},
                      call.function == NO_INDEX ? EVENT_OTHER : EVENT_RESUME, call.function);
        }
        for (; operations < start->operations->len && batch_has_room(batch, 0); operations++) {
            const struct past_operation *past =
                &g_array_index(start->operations, struct past_operation, operations);
            batch_add_operation(batch, &(struct position){.process = past->process},
                                &past->operation);
        }
        if (!feed_walkers(own, batch, error))
            return false;
    }
    return true;
}

/* Call it before the walkers clip the operations.  */
static void extend_reach(struct scanned_stream *own, const struct batch *batch)
{
    own->reach = MAX(own->reach, add_saturating(batch->events[batch->event_count - 1].time, 1));
    for (uint32_t i = 0; i < batch->operation_count; i++) {
        const struct operation *operation = &batch->operations[i];
        if (operation->kind != OPERATION_SEND)
            own->reach = MAX(own->reach, operation->end);
    }
}

static void add_checkpoint(const struct scanned_stream *own, struct read_batch *read)
{
    const struct stream_scan *scan = own->scan;
    /* Walkers follow no calls after the interval.  */
    if (own->reach > scan->walk.result->range.to)
        return;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct open_call));
    g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(struct past_operation));
    for (uint32_t i = 0; i < own->stream->process_count; i++) {
        uint32_t process = own->stream->processes[i];
        if (scan->walkers[process] && (!walker_list_open_calls(scan->walkers[process], calls) ||
                                       !history_list(&own->history, process, operations)))
            return;
    }
    checkpoints_add(scan->plan.checkpoints,
                    (struct checkpoint){g_steal_pointer(&read->position), own->reach,
                                        g_steal_pointer(&calls), g_steal_pointer(&operations)});
}

static bool use_batch(struct scanned_stream *own, struct read_batch *read, GError **error)
{
    struct stream_scan *scan = own->scan;
    if (read->stops_early)
        atomic_store(&scan->stopped_early, true);
    if (read->ids_missing)
        atomic_store(&scan->ids_missing, true);
    if (!read->batch.event_count)
        return true;
    own->worker->earliest = MIN(own->worker->earliest, read->batch.events[0].time);
    if (atomic_load(&scan->ids_missing))
        return true;
    if (scan->plan.checkpoints) {
        extend_reach(own, &read->batch);
        history_follow(&own->history, scan->walk.definitions, &read->batch);
    }
    if (!feed_walkers(own, &read->batch, error))
        return false;
    if (read->position)
        add_checkpoint(own, read);
    const struct scan_watch *watch = scan->options->rescan ? scan->options->rescan->watch : NULL;
    return !watch || watch->goes_on(watch->data, error);
}

bool stream_scan_run(struct stream_scan *scan, uint32_t stream, struct scan_worker *worker,
                     GError **error)
{
    struct scanned_stream own = {
        .scan = scan, .stream = &scan->plan.trace->streams[stream], .worker = worker};
    const struct checkpoint *start =
        scan->starts ? checkpoints_find(scan->starts, stream, scan->walk.result->range.from) : NULL;
    struct batches *batches =
        batches_open(&scan->plan, stream, start ? start->position : NULL, &worker->reading);
    bool working = !start || resume(&own, start, error);
    for (bool ended = false; working && !ended;) {
        struct read_batch *read = batches_next(batches, error);
        working = read && use_batch(&own, read, error);
        ended = working && read->is_last;
    }
    batches_close(batches);
    history_clear(&own.history);
    for (uint32_t i = 0; i < own.stream->process_count; i++)
        g_clear_pointer(&scan->walkers[own.stream->processes[i]], walker_finish);
    if (!working)
        worker->failed = stream;
    return working;
}
