#include "metric/scan.h"

#include <sys/resource.h>

#include "metric/rounds.h"
#include "metric/selection.h"
#include "metric/sharing.h"
#include "metric/span.h"
#include "metric/stream-scan.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/workers.h"

/* The standard streams, the outputs, and what a library may hold.  */
enum {
    OTHER_DESCRIPTORS = 12
};
/* Enough to find a stream's first event.  */
enum {
    PEEK_BUFFER = 4096
};

struct pass {
    const struct trace *trace;
    const struct scan_options *options;
    GArray *streams; /* the indexes of those that this rank reads, largest first */
    unsigned *readers;
    uint64_t total_size; /* of what all ranks read */
    struct scan_worker *workers;
    unsigned worker_count;
    struct stream_scan *scan; /* NULL while looking for the first event */
    const GArray *round;      /* the streams that it reads now */
};

struct scan_options scan_default_options(void)
{
    return (struct scan_options){.jobs = workers_default_count(),
                                 .max_files = SCAN_DEFAULT_FILES,
                                 .buffer_size = TRACE_DEFAULT_BUFFER};
}

static unsigned count_workers(const struct scan_options *options, uint32_t streams)
{
    if (options->in_order)
        return 1;
    unsigned count = MIN(MIN(options->jobs, options->max_files), streams);
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < count + OTHER_DESCRIPTORS)
        count =
            limit.rlim_cur > OTHER_DESCRIPTORS ? (unsigned)limit.rlim_cur - OTHER_DESCRIPTORS : 1;
    return MAX(count, 1);
}

static int compare_sizes(const void *left, const void *right, void *data)
{
    const struct stream *streams = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return streams[a].size != streams[b].size ? COMPARE(streams[b].size, streams[a].size)
                                              : COMPARE(a, b);
}

/* The pass is over the streams of the SELECTED processes, or with NULL over all.  */
static void pass_init(struct pass *pass, const struct trace *trace,
                      const struct scan_options *options, const bool *selected, size_t buffer_size)
{
    *pass = (struct pass){
        .trace = trace, .options = options, .streams = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (uint32_t i = 0; i < trace->stream_count; i++) {
        if (!selected || selection_needs_stream(selected, &trace->streams[i])) {
            g_array_append_val(pass->streams, i);
            pass->total_size += trace->streams[i].size;
        }
    }
    if (!options->in_order)
        g_array_sort_with_data(pass->streams, compare_sizes, trace->streams);
    pass->readers = g_new0(unsigned, trace->definitions->process_count);
    share_streams(options->ranks, trace, pass->streams, pass->readers);

    pass->worker_count = count_workers(options, pass->streams->len);
    pass->workers = g_new(struct scan_worker, pass->worker_count);
    for (unsigned i = 0; i < pass->worker_count; i++) {
        struct reading reading = {buffer_size, diagnostics_new(),
                                  .missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id))};
        pass->workers[i] = (struct scan_worker){reading, diagnostics_new(), UINT64_MAX, NO_INDEX};
    }
}

/* Like ranks_agree, but all get the error that one process alone would have met first.  */
static bool pass_agree(const struct pass *pass, bool done, GError **error)
{
    g_autoptr(GArray) failed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (unsigned i = 0; i < pass->worker_count; i++)
        if (pass->workers[i].failed != NO_INDEX)
            g_array_append_val(failed, pass->workers[i].failed);
    share_array(pass->options->ranks, failed);
    g_array_sort_with_data(failed, compare_sizes, pass->trace->streams);
    bool first = false;
    for (unsigned i = 0; !done && i < pass->worker_count; i++)
        first |= pass->workers[i].failed == g_array_index(failed, uint32_t, 0);
    return ranks_agree(pass->options->ranks, !first, error);
}

/* Gathers what the workers found; DIAGNOSTICS and MISSING may be NULL.  Returns the earliest time
   that any rank met.  */
static uint64_t pass_end(struct pass *pass, struct diagnostics *diagnostics, GArray *missing)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (unsigned i = 0; i < pass->worker_count; i++) {
        struct scan_worker *worker = &pass->workers[i];
        g_array_append_val(times, worker->earliest);
        if (diagnostics) {
            diagnostics_merge(diagnostics, worker->reading.diagnostics);
            diagnostics_merge(diagnostics, worker->diagnostics);
        }
        if (missing)
            g_array_append_vals(missing, worker->reading.missing->data,
                                worker->reading.missing->len);
        diagnostics_free(worker->reading.diagnostics);
        g_array_unref(worker->reading.missing);
        diagnostics_free(worker->diagnostics);
    }
    g_free(pass->workers);
    g_free(pass->readers);
    g_array_unref(pass->streams);

    share_array(pass->options->ranks, times);
    uint64_t earliest = UINT64_MAX;
    for (guint i = 0; i < times->len; i++)
        earliest = MIN(earliest, g_array_index(times, uint64_t, i));
    return earliest;
}

static bool peek_stream(void *data, size_t job, unsigned number, GError **error)
{
    struct pass *pass = data;
    struct scan_worker *worker = &pass->workers[number];
    uint32_t index = g_array_index(pass->streams, uint32_t, job);
    struct cursor *cursor = cursor_open(pass->trace, index, &worker->reading);
    g_autofree struct batch *batch = g_new(struct batch, 1);
    bool read = cursor_read(cursor, batch, error);
    cursor_close(cursor);
    if (read && batch->event_count)
        worker->earliest = MIN(worker->earliest, batch->events[0].time);
    if (!read)
        worker->failed = index;
    return read;
}

/* An interval counts from the first event of any stream, selected or not.  */
static bool find_origin(const struct trace *trace, const struct scan_options *options,
                        uint64_t *origin, GError **error)
{
    struct pass pass;
    pass_init(&pass, trace, options, NULL, PEEK_BUFFER);
    bool found = workers_run(pass.worker_count, pass.streams->len, peek_stream, &pass, error);
    found = pass_agree(&pass, found, error);
    *origin = pass_end(&pass, NULL, NULL);
    return found;
}

static bool scan_stream(void *data, size_t job, unsigned number, GError **error)
{
    struct pass *pass = data;
    return stream_scan_run(pass->scan, g_array_index(pass->round, uint32_t, job),
                           &pass->workers[number], error);
}

static void prepare_tables(const struct walk *walk)
{
    uint32_t processes = walk->definitions->process_count;
    process_table_init(&walk->result->calls, sizeof(struct call_row), processes);
    process_table_init(&walk->result->lifetimes, sizeof(struct lifetime), processes);
    for (size_t i = 0; i < walk->collection_count; i++) {
        struct collection *collection = &walk->collections[i];
        collection_clear(collection);
        for (size_t table = 0; table < COLLECTOR_TABLES && collection->collector->row_sizes[table];
             table++)
            process_table_init(&collection->tables[table], collection->collector->row_sizes[table],
                               processes);
    }
}

static void share_results(struct ranks *ranks, const struct walk *walk)
{
    share_diagnostics(ranks, &walk->result->diagnostics);
    share_table(ranks, &walk->result->calls);
    share_table(ranks, &walk->result->lifetimes);
    for (size_t i = 0; i < walk->collection_count; i++) {
        struct collection *collection = &walk->collections[i];
        for (size_t table = 0; table < COLLECTOR_TABLES && !collection->collector->stays_local;
             table++)
            if (collection->collector->row_sizes[table] &&
                (table || !collection->collector->informs_hosts))
                share_table(ranks, &collection->tables[table]);
    }
}

static bool is_rescan(const struct scan_options *options)
{
    return options->rescan || options->calls_only;
}

static bool holds_on_any_rank(struct ranks *ranks, bool holds)
{
    g_autoptr(GArray) those = g_array_new(FALSE, FALSE, sizeof holds);
    g_array_append_vals(those, &holds, holds);
    share_array(ranks, those);
    return those->len;
}

static bool scan_round(struct pass *pass, enum round round, const bool *wanted, GError **error)
{
    g_autoptr(GArray) streams = round_streams(pass->trace, pass->streams, round, wanted);
    int jobs = (int)pass->options->jobs;
    pass->round = streams;
    pass->scan->plan.free_threads =
        pass->options->in_order && jobs > 1 ? 1 : jobs - (int)streams->len;
    bool done = workers_run(pass->worker_count, streams->len, scan_stream, pass, error);
    return pass_agree(pass, done, error);
}

/* See metric/forks.h.  */
static bool scan_forks_first(struct pass *pass, const bool *wanted, GError **error)
{
    struct walk *walk = &pass->scan->walk;
    g_autofree struct collection *all = g_new0(struct collection, walk->collection_count + 1);
    for (size_t i = 0; i < walk->collection_count; i++)
        all[i] = walk->collections[i];
    struct collection *forks = &all[walk->collection_count];
    forks->collector = &fork_collector;
    process_table_init(forks->tables, sizeof(struct fork_change), walk->definitions->process_count);
    walk->collections = all;
    walk->collection_count++;
    bool done = scan_round(pass, ROUND_RANKS, wanted, error);
    walk->collection_count--;
    if (done) {
        round_hand_over(pass->options->ranks, walk->definitions, forks->tables);
        walk->forks = forks->tables;
        done = scan_round(pass, ROUND_THREADS, wanted, error);
    }
    collection_clear(forks);
    return done;
}

static bool scan_rounds(struct pass *pass, GError **error)
{
    const struct walk *walk = &pass->scan->walk;
    struct process_table *busy = NULL;
    for (size_t i = 0; i < walk->collection_count; i++)
        if (walk->collections[i].collector->informs_hosts)
            busy = walk->collections[i].tables;
    const bool wanted[ROUND_COUNT] = {
        [ROUND_DEVICES] = busy && definitions_have(walk->definitions, PROCESS_DEVICE),
        [ROUND_THREADS] = forks_are_possible(walk->definitions)};
    if (wanted[ROUND_DEVICES]) {
        if (!scan_round(pass, ROUND_DEVICES, wanted, error))
            return false;
        round_hand_over(pass->options->ranks, walk->definitions, busy);
    }
    return wanted[ROUND_THREADS] ? scan_forks_first(pass, wanted, error)
                                 : scan_round(pass, ROUND_RANKS, wanted, error);
}

static bool scan_streams(struct pass *pass, const struct walk *walk, GError **error)
{
    const struct scan_options *options = pass->options;
    const struct trace *trace = pass->trace;
    bool reads_all = options->read_all && !is_rescan(options);
    g_autofree struct walker **walkers = g_new0(struct walker *, trace->definitions->process_count);
    struct stream_scan scan = {
        .options = options,
        .walk = *walk,
        .plan = {.trace = trace,
                 .selected = walk->result->selected,
                 .until = reads_all ? UINT64_MAX : walk->result->range.to,
                 .is_rescan = is_rescan(options),
                 .checkpoints = is_rescan(options) ? NULL : options->checkpoints,
                 .progress = options->progress},
        .starts = options->rescan ? options->rescan->checkpoints : NULL,
        .walkers = walkers};
    if (scan.plan.checkpoints)
        checkpoints_reset(scan.plan.checkpoints, trace);
    for (unsigned i = 0; i < pass->worker_count; i++)
        pass->workers[i].reading.calls_only = options->calls_only;

    pass->scan = &scan;
    progress_start(options->progress, pass->total_size);
    bool done = scan_rounds(pass, error);
    progress_finish(options->progress);
    pass->scan = NULL;
    walk->result->stopped_early = holds_on_any_rank(options->ranks, scan.stopped_early);
    return done;
}

static bool scan_once(const struct trace *trace, const struct scan_options *options,
                      const struct walk *walk, GArray *missing, GError **error)
{
    struct scan_result *result = walk->result;
    prepare_tables(walk);
    result->selected = selection_of_processes(trace->definitions, options->processes);
    result->diagnostics = diagnostics_new();

    struct pass pass;
    pass_init(&pass, trace, options, result->selected, options->buffer_size);
    bool done = scan_streams(&pass, walk, error);
    result->readers = g_steal_pointer(&pass.readers);
    uint64_t earliest = pass_end(&pass, result->diagnostics, missing);
    result->origin = MIN(result->origin, earliest);
    share_array(options->ranks, missing);
    if (!done)
        return false;
    if (!missing->len)
        share_results(options->ranks, walk);
    diagnostics_merge(result->diagnostics, trace->diagnostics);
    return true;
}

bool scan_events(struct trace *trace, const struct scan_options *options,
                 struct collection *collections, size_t collection_count,
                 struct scan_result *result, GError **error)
{
    *result = (struct scan_result){0};
    const struct rescan *rescan = options->rescan;
    uint64_t origin = rescan ? rescan->origin : UINT64_MAX;
    bool narrowed =
        rescan || options->processes || options->interval.has_from || options->interval.has_to;
    /* In a cut trace, times keep the origin that they had.  */
    if (trace->definitions->cut)
        origin = trace->definitions->cut_origin;
    else if (narrowed && !rescan && !find_origin(trace, options, &origin, error))
        return false;

    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
    for (;;) {
        result->origin = origin;
        result->range = rescan ? rescan->range
                               : interval_ticks(&options->interval, origin,
                                                trace->definitions->ticks_per_second);
        struct walk walk = {trace->definitions,   collections, collection_count, result,
                            !options->calls_only, NULL};
        if (!scan_once(trace, options, &walk, missing, error))
            return false;
        if (!missing->len && !narrowed && ranks_is_root(options->ranks))
            span_check(trace->definitions, result);
        if (!missing->len)
            return selection_check(trace->definitions, options->processes, result->diagnostics,
                                   error);
        /* What the first scan made still points into the definitions.  */
        if (is_rescan(options))
            return fail(error, _("%s: the trace changed while it was being read"),
                        trace->definitions->path);
        scan_result_clear(result);
        trace_define_missing(trace, missing);
        g_array_set_size(missing, 0);
    }
}

void scan_result_clear(struct scan_result *result)
{
    process_table_clear(&result->calls);
    process_table_clear(&result->lifetimes);
    g_free(result->selected);
    g_free(result->readers);
    diagnostics_free(result->diagnostics);
    *result = (struct scan_result){0};
}
