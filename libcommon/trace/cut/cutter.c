#include "trace/cut/cutter.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/resource.h>

#include "trace/cut/budget.h"
#include "trace/cut/draft.h"
#include "trace/cut/pass.h"
#include "trace/cut/probe.h"
#include "trace/shrinker.h"
#include "trace/tracers.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/workers.h"

enum {
    /* A worker has two spools and a stream open.  */
    WORKER_DESCRIPTORS = 3,
    OTHER_DESCRIPTORS = 12,
    MOST_PROBES = 3
};

/* What a record of the result costs, against one of the input: the time stamps of those that stay
   lie farther apart, and compress less well.  The draft allows for much less.  */
#define LIKELY_COST 1.25
#define LEAST_COST 0.3
/* Snapshots only repeat events, so they may take no more of a budget that is too small for all.  */
#define SHARE_OF_SNAPSHOTS 0.1

struct worker {
    struct reading reading;
    struct spool operations, draft;
    struct histogram histogram;
    uint64_t *before, *after; /* exclusive ticks, by function */
    uint64_t records;
    struct probe probe;
};

struct cut_stream {
    uint32_t index;
    GArray *last_samples;
};

struct cutter {
    const struct trace *trace;
    const struct cut_request *request;
    const char *directory;
    struct cut *joined; /* the request's, with the windows that touch made one */
    bool *kept;         /* by process */
    bool *startup;      /* by function */
    bool renames_calls;
    uint64_t input_bytes;

    struct cut_stream *streams; /* those that are kept, the largest first */
    struct spool_range *surveyed;
    uint32_t stream_count;
    struct spool_range *drafts; /* by the trace's streams */
    struct worker *workers;
    unsigned worker_count;

    struct channels *channels;   /* NULL if there is no need for a survey */
    struct handovers *handovers; /* likewise */
    struct histogram histogram;  /* of the last pass */
    struct threshold floor;
    struct budget budget;

    /* The present try.  */
    struct threshold threshold;
    struct cut *cut;
    struct staging *staging;
    char *const *tails;
    uint64_t *counts; /* of records, by stream */
};

static int compare_sizes(const void *left, const void *right, void *data)
{
    const struct stream *streams = data;
    uint32_t a = ((const struct cut_stream *)left)->index;
    uint32_t b = ((const struct cut_stream *)right)->index;
    return streams[a].size != streams[b].size ? COMPARE(streams[b].size, streams[a].size)
                                              : COMPARE(a, b);
}

static void choose_streams(struct cutter *cutter, const struct shrink_plan *plan)
{
    const struct trace *trace = cutter->trace;
    cutter->kept = g_new(bool, trace->definitions->process_count);
    for (uint32_t i = 0; i < trace->definitions->process_count; i++)
        cutter->kept[i] = plan->actions[i] == PROCESS_KEPT;
    GArray *streams = g_array_new(FALSE, FALSE, sizeof(struct cut_stream));
    for (uint32_t i = 0; i < trace->stream_count; i++) {
        if (!shrink_keeps_stream(trace, plan, i))
            continue;
        g_array_append_vals(streams, &(struct cut_stream){.index = i}, 1);
        cutter->input_bytes += trace->streams[i].size;
    }
    g_array_sort_with_data(streams, compare_sizes, trace->streams);
    cutter->stream_count = streams->len;
    cutter->streams = (struct cut_stream *)g_array_free(streams, FALSE);
    cutter->surveyed = g_new0(struct spool_range, cutter->stream_count);
    cutter->drafts = g_new0(struct spool_range, trace->stream_count);
    cutter->counts = g_new0(uint64_t, trace->stream_count);
}

static void hire_workers(struct cutter *cutter)
{
    unsigned count = MIN(cutter->request->jobs, cutter->stream_count);
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        count = (unsigned)MIN(count, (MAX(limit.rlim_cur, OTHER_DESCRIPTORS) - OTHER_DESCRIPTORS) /
                                         WORKER_DESCRIPTORS);
    cutter->worker_count = MAX(count, 1);
    cutter->workers = g_new0(struct worker, cutter->worker_count);
    for (unsigned i = 0; i < cutter->worker_count; i++) {
        struct worker *worker = &cutter->workers[i];
        worker->reading.buffer_size = TRACE_DEFAULT_BUFFER;
        worker->reading.missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
        worker->before = g_new0(uint64_t, cutter->trace->definitions->function_count + 1);
        worker->after = g_new0(uint64_t, cutter->trace->definitions->function_count + 1);
        spool_open(&worker->operations, cutter->directory);
        spool_open(&worker->draft, cutter->directory);
    }
}

void cutter_free(struct cutter *cutter)
{
    if (!cutter)
        return;
    for (unsigned i = 0; i < cutter->worker_count; i++) {
        struct worker *worker = &cutter->workers[i];
        g_array_unref(worker->reading.missing);
        spool_close(&worker->operations);
        spool_close(&worker->draft);
        g_free(worker->before);
        g_free(worker->after);
    }
    for (uint32_t i = 0; i < cutter->stream_count; i++)
        g_clear_pointer(&cutter->streams[i].last_samples, g_array_unref);
    channels_free(cutter->channels);
    handovers_free(cutter->handovers);
    cut_free(cutter->joined);
    cut_free(cutter->cut);
    g_free(cutter->workers);
    g_free(cutter->streams);
    g_free(cutter->surveyed);
    g_free(cutter->drafts);
    g_free(cutter->counts);
    g_free(cutter->kept);
    g_free(cutter->startup);
    g_free(cutter);
}

/* The spools lie beside the output, and have no names of their own.  */
static bool check_spool(const struct cutter *cutter, int number, GError **error)
{
    g_autofree char *directory = number ? g_path_get_dirname(cutter->directory) : NULL;
    return !number || fail(error, _("%s: cannot keep temporary files here: %s"), directory,
                           g_strerror(number));
}

static struct pass pass_for(const struct cutter *cutter, size_t job, struct worker *worker)
{
    return (struct pass){.trace = cutter->trace,
                         .format = stored_format_of(cutter->trace),
                         .cut = cutter->joined,
                         .kept = cutter->kept,
                         .ignored = cutter->request->ignored,
                         .startup = cutter->startup,
                         .renames_calls = cutter->renames_calls,
                         .reading = &worker->reading,
                         .progress = cutter->request->progress,
                         .floor = cutter->floor,
                         .last_samples = cutter->streams[job].last_samples,
                         .histogram = &worker->histogram,
                         .exclusive = worker->before,
                         .records = &worker->records};
}

static bool survey_stream(void *data, size_t job, unsigned number, GError **error)
{
    struct cutter *cutter = data;
    struct worker *worker = &cutter->workers[number];
    struct spool *spool = &worker->operations;
    cutter->streams[job].last_samples = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    struct pass pass = pass_for(cutter, job, worker);
    uint64_t begin = spool->size;
    bool done = pass_run(
        &pass, cutter->streams[job].index,
        operations_for_survey(cutter->channels, cutter->handovers, spool, (uint32_t)job), error);
    cutter->surveyed[job] = (struct spool_range){spool, begin, spool->size};
    return done && check_spool(cutter, spool->error, error);
}

static bool draft_stream(void *data, size_t job, unsigned number, GError **error)
{
    struct cutter *cutter = data;
    struct worker *worker = &cutter->workers[number];
    struct pass pass = pass_for(cutter, job, worker);
    pass.draft = &worker->draft;
    uint64_t begin = pass.draft->size;
    bool done = pass_run(&pass, cutter->streams[job].index,
                         operations_from_survey(cutter->channels, cutter->surveyed[job]), error);
    cutter->drafts[cutter->streams[job].index] =
        (struct spool_range){pass.draft, begin, pass.draft->size};
    return done && check_spool(cutter, pass.draft->error, error);
}

/* Passes on to DIAGNOSTICS, which may be NULL, what is wrong with the streams.  */
static bool run_pass(struct cutter *cutter, job_function *job, struct diagnostics *diagnostics,
                     GError **error)
{
    struct worker *workers = cutter->workers, *end = workers + cutter->worker_count;
    for (struct worker *worker = workers; worker < end; worker++) {
        worker->reading.diagnostics = diagnostics_new();
        worker->histogram = (struct histogram){0};
        worker->records = 0;
        memset(worker->before, 0, cutter->trace->definitions->function_count * sizeof(uint64_t));
        spool_truncate(&worker->draft, 0);
    }
    bool done = workers_run(cutter->worker_count, cutter->stream_count, job, cutter, error);
    struct diagnostics *found = diagnostics_new();
    cutter->histogram = (struct histogram){0};
    for (struct worker *worker = workers; worker < end; worker++) {
        diagnostics_merge(found, worker->reading.diagnostics);
        diagnostics_free(worker->reading.diagnostics);
        for (enum record_class class = 0; class < RECORD_CLASSES; class ++)
            for (unsigned level = 0; level < LEVEL_COUNT; level++)
                cutter->histogram.counts[class][level] += worker->histogram.counts[class][level];
        spool_flush(&worker->operations);
        spool_flush(&worker->draft);
        done = done && check_spool(cutter, worker->operations.error, error) &&
               check_spool(cutter, worker->draft.error, error);
    }
    /* Whoever read the result would not see the damage.  */
    if (done && diagnostics_worst(found) == SEVERITY_DAMAGE) {
        g_auto(GStrv) lines = diagnostics_describe(found);
        done = fail(error, _("nothing was written, because the trace is damaged: %s"), lines[0]);
    } else if (diagnostics) {
        diagnostics_merge(diagnostics, found);
    }
    diagnostics_free(found);
    return done;
}

static bool draft(struct cutter *cutter, struct diagnostics *diagnostics, GError **error)
{
    unsigned floor = cutter->request->max_size ? cutter->floor.level : LEVEL_COUNT;
    int number = cutter->channels ? channels_settle(cutter->channels, cutter->surveyed,
                                                    cutter->stream_count, floor)
                                  : 0;
    if (cutter->channels && !number)
        number = handovers_settle(cutter->handovers, cutter->channels, cutter->surveyed,
                                  cutter->stream_count);
    return check_spool(cutter, number, error) && run_pass(cutter, draft_stream, diagnostics, error);
}

/* Sets the floor and the budget by the survey.  */
static void plan_budget(struct cutter *cutter)
{
    uint64_t bytes = cutter->request->max_size, records = 0;
    for (unsigned i = 0; i < cutter->worker_count; i++)
        records += cutter->workers[i].records;
    double cost = (double)MAX(cutter->input_bytes, 1) / (double)MAX(records, 1);
    double most_records = (double)bytes / (LEAST_COST * cost);
    uint64_t operations =
        histogram_count(&cutter->histogram, (struct threshold){LEVEL_ALWAYS, true});
    cutter->floor = (struct threshold){histogram_level_for(&cutter->histogram, most_records),
                                       (double)operations <= most_records};
    cutter->budget =
        (struct budget){bytes, cutter->input_bytes > bytes ? LIKELY_COST * cost : 0,
                        &cutter->histogram, .keeps_operations = cutter->floor.keeps_operations};
}

/* Makes THRESHOLD that of the next try.  */
static bool prepare_try(struct cutter *cutter, struct threshold threshold, GError **error)
{
    cutter->threshold = threshold;
    cut_free(cutter->cut);
    cutter->cut = cut_copy(cutter->request->cut);
    if (threshold.level > LEVEL_LOWEST) {
        cutter->cut->min_duration = MAX(cutter->cut->min_duration, level_ticks(threshold.level));
        for (unsigned level = LEVEL_LOWEST; level < threshold.level; level++) {
            cutter->cut->thins_counters |= cutter->histogram.counts[RECORDS_OF_SAMPLES][level] > 0;
            cutter->cut->thins_operations = !threshold.keeps_operations;
        }
    }
    if (threshold.level >= cutter->floor.level)
        return true;
    /* The records compress far better than was thought.  */
    double records = (double)histogram_count(&cutter->histogram, threshold);
    cutter->floor.level =
        MIN(histogram_level_for(&cutter->histogram, 2 * records), threshold.level);
    progress_start(cutter->request->progress, cutter->input_bytes);
    bool done = draft(cutter, NULL, error);
    progress_finish(cutter->request->progress);
    return done;
}

static bool read_trace(struct cutter *cutter, GError **error)
{
    const struct cut_request *request = cutter->request;
    const char *path = cutter->trace->definitions->path;
    if (request->max_size || request->cut->windows->len) {
        cutter->channels = channels_new(cutter->trace->definitions);
        cutter->handovers = handovers_new(cutter->trace->definitions);
    }
    progress_start(request->progress, (cutter->channels ? 2 : 1) * cutter->input_bytes);
    bool done = !cutter->channels || run_pass(cutter, survey_stream, NULL, error);
    if (done && cutter->channels)
        handovers_join(cutter->handovers);
    if (done && request->max_size)
        plan_budget(cutter);
    done = done && draft(cutter, request->diagnostics, error);
    progress_finish(request->progress);
    if (!done)
        return false;
    if (request->cut->windows->len && !cutter->histogram.counts[RECORDS_OF_CALLS][LEVEL_NEVER] &&
        !histogram_count(&cutter->histogram, (struct threshold){LEVEL_LOWEST, true}))
        return fail(error, _("%s: has no events in the chosen time"), path);
    if (cutter->channels && channels_count_lost(cutter->channels))
        diagnostics_add(request->diagnostics, SEVERITY_WARNING, (struct place){path, 0},
                        _("several threads of a rank use the same peer, communicator and tag, so "
                          "their partners are not known; left out those messages and collectives"));
    return true;
}

static bool probe_stream(void *data, size_t job, unsigned number, GError **error)
{
    struct cutter *cutter = data;
    const struct cut_stream *stream = &cutter->streams[job];
    struct probed_stream probed = {cutter->trace, stream->index, job,
                                   cutter->drafts[stream->index]};
    return check_spool(cutter, probe_add(&cutter->workers[number].probe, probed, cutter->threshold),
                       error);
}

/* Tells the budget what the prepared try would give.  */
static bool foresee(struct cutter *cutter, GError **error)
{
    bool done =
        workers_run(cutter->worker_count, cutter->stream_count, probe_stream, cutter, error);
    struct probe all = {0};
    for (unsigned i = 0; i < cutter->worker_count; i++)
        probe_merge(&all, &cutter->workers[i].probe);
    budget_foresee(&cutter->budget, cutter->threshold.level, probe_size(&all));
    return done;
}

/* Compressing takes most of the time of a try, so a large one is aimed with samples.  */
static bool prepare_first_try(struct cutter *cutter, GError **error)
{
    struct budget *budget = &cutter->budget;
    for (unsigned probes = 0;; probes++) {
        struct threshold threshold = {budget_choose(budget), budget->keeps_operations};
        if (!prepare_try(cutter, threshold, error))
            return false;
        if (probes == MOST_PROBES || threshold.level == budget->last.level ||
            threshold.level == budget->previous.level ||
            histogram_count(&cutter->histogram, threshold) < PROBE_FEWEST_RECORDS)
            return true;
        if (!foresee(cutter, error))
            return false;
        if (budget->keeps_operations && budget_is_hopeless(budget))
            budget_give_up_operations(budget);
    }
}

struct cutter *cutter_new(const struct trace *trace, const struct shrink_plan *plan,
                          const struct cut_request *request, const char *directory, GError **error)
{
    struct cutter *cutter = g_new0(struct cutter, 1);
    cutter->trace = trace;
    cutter->request = request;
    cutter->directory = directory;
    cutter->joined = cut_copy(request->cut);
    cutter->floor = (struct threshold){LEVEL_LOWEST, true};
    cutter->renames_calls = tracer_has(trace->definitions, HABIT_RENAMED_CALLS);
    cut_join_windows(cutter->joined);
    cutter->startup = g_new(bool, trace->definitions->function_count);
    for (uint32_t i = 0; i < trace->definitions->function_count; i++)
        cutter->startup[i] = cut_is_startup(&trace->definitions->functions[i]);
    choose_streams(cutter, plan);
    hire_workers(cutter);
    if (!read_trace(cutter, error) ||
        !(request->max_size ? prepare_first_try(cutter, error)
                            : prepare_try(cutter, cutter->floor, error)))
        g_clear_pointer(&cutter, cutter_free);
    return cutter;
}

static bool write_stream(void *data, size_t job, unsigned number, GError **error)
{
    struct cutter *cutter = data;
    const struct cut_stream *stream = &cutter->streams[job];
    const char *tail = cutter->tails[stream->index];
    g_autofree char *path = staging_draft_path(cutter->staging, tail);
    g_autofree char *name = staging_final_path(cutter->staging, tail);
    FILE *out = fopen(path, "wxe");
    if (!out)
        return fail_errno(error, name, errno);
    const struct stored_format *format = stored_format_of(cutter->trace);
    struct draft_output output = {format->write, format->create(cutter->trace, stream->index, out),
                                  cutter->threshold, cutter->workers[number].after,
                                  cutter->startup};
    int failure = draft_write(cutter->drafts[stream->index], &output);
    cutter->counts[stream->index] = output.writer->count;
    format->finish(output.writer, MAX(cut_window_at(cutter->cut, 0)->from, cutter->cut->origin));
    return outputs_close_stream(out, name, error) && check_spool(cutter, failure, error);
}

bool cutter_write(struct cutter *cutter, struct staging *staging, char *const *tails,
                  GError **error)
{
    cutter->staging = staging;
    cutter->tails = tails;
    for (unsigned i = 0; i < cutter->worker_count; i++)
        memset(cutter->workers[i].after, 0,
               cutter->trace->definitions->function_count * sizeof(uint64_t));
    if (!workers_run(cutter->worker_count, cutter->stream_count, write_stream, cutter, error))
        return false;
    for (uint32_t i = 0; i < cutter->stream_count; i++)
        staging_add_stream(staging, tails[cutter->streams[i].index]);
    return true;
}

static bool refuse_budget(const struct cutter *cutter, uint64_t least, GError **error)
{
    /* Which samples share the time of a call depends a little on the budget.  */
    uint64_t kilobytes = (least + least / 500 + 999) / 1000;
    return fail(error,
                _("%s: cannot be cut to %" PRIu64
                  " bytes; the least that fits is --max-size %" PRIu64
                  "kB, or less with fewer processes or a shorter time"),
                cutter->trace->definitions->path, cutter->request->max_size, kilobytes);
}

bool cutter_judge(struct cutter *cutter, uint64_t size, bool *fits, GError **error)
{
    struct budget *budget = &cutter->budget;
    *fits = !cutter->request->max_size;
    if (*fits)
        return true;
    budget_learn(budget, cutter->threshold.level, size);
    unsigned level = budget_choose(budget);
    *fits = size <= budget->bytes && level == cutter->threshold.level;
    if (!level && budget->keeps_operations) {
        budget_give_up_operations(budget);
        level = budget_choose(budget);
    }
    if (!level)
        return refuse_budget(cutter, size, error);
    return *fits || prepare_try(cutter, (struct threshold){level, budget->keeps_operations}, error);
}

const struct cut *cutter_cut(const struct cutter *cutter)
{
    return cutter->cut;
}

uint64_t cutter_count_records(const struct cutter *cutter, uint32_t stream)
{
    return cutter->counts[stream];
}

bool cutter_keeps_statistics(const struct cutter *cutter)
{
    return cutter->threshold.level == LEVEL_LOWEST &&
           !cutter->histogram.counts[RECORDS_OF_CALLS][LEVEL_NEVER] &&
           cut_window_count(cutter->joined) == 1 &&
           cut_window_at(cutter->joined, 0)->from <= cutter->joined->origin;
}

bool cutter_keeps_snapshots(const struct cutter *cutter, uint64_t bytes)
{
    return cutter->threshold.level == LEVEL_LOWEST ||
           (cutter->threshold.keeps_operations &&
            (double)bytes <= SHARE_OF_SNAPSHOTS * (double)cutter->request->max_size);
}

bool cutter_sift_snapshots(const struct cutter *cutter, uint32_t stream, GArray *records,
                           GError **error)
{
    struct cut *joined = cut_copy(cutter->cut);
    cut_join_windows(joined);
    int number = snapshots_sift(records, joined, cutter->drafts[stream], cutter->threshold);
    cut_free(joined);
    return check_spool(cutter, number, error);
}

double cutter_error(const struct cutter *cutter)
{
    const struct definitions *definitions = cutter->trace->definitions;
    uint128 all = 0, moved = 0;
    for (uint32_t function = 0; function < definitions->function_count; function++) {
        uint128 before = 0, after = 0;
        for (unsigned i = 0; i < cutter->worker_count; i++) {
            before += cutter->workers[i].before[function];
            after += cutter->workers[i].after[function];
        }
        all += before;
        moved += MAX(before, after) - MIN(before, after);
    }
    return all ? (double)moved / (double)all : 0;
}
