#include <sys/stat.h>

#include "trace/locate.h"
#include "trace/shrinker.h"
#include "util/error.h"
#include "util/i18n.h"

static const struct shrinker *const shrinkers[FORMAT_COUNT] = {
    [FORMAT_OTF1] = &otf1_shrinker,
#ifdef HAVE_OTF2
    [FORMAT_OTF2] = &otf2_shrinker,
#endif
};

G_DEFINE_QUARK(otfutils_shrink_error, shrink_error)

bool shrink_keeps_process(const struct trace *trace, const struct shrink_plan *plan,
                          uint32_t process)
{
    return plan->actions[process] == PROCESS_KEPT &&
           trace->definitions->processes[process].stream != NO_INDEX;
}

bool shrink_keeps_stream(const struct trace *trace, const struct shrink_plan *plan, uint32_t stream)
{
    for (uint32_t i = 0; i < trace->streams[stream].process_count; i++)
        if (plan->actions[trace->streams[stream].processes[i]] == PROCESS_KEPT)
            return true;
    return false;
}

uint32_t shrink_count_ranks(const struct definitions *definitions)
{
    uint32_t count = definitions->shrunk_from;
    if (!count)
        count = definitions_count_ranks(definitions);
    return MAX(count, 1);
}

uint32_t *shrink_chain_clusters(const struct definitions *definitions,
                                const struct shrink_plan *plan)
{
    uint32_t *next = g_new(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++)
        next[i] = NO_INDEX;
    for (uint32_t i = definitions->process_count; i-- > 0;) {
        uint32_t representative = plan->representatives[i];
        if (representative != NO_INDEX) {
            next[i] = next[representative];
            next[representative] = i;
        }
    }
    return next;
}

bool shrink_check_whole(const struct diagnostics *diagnostics, GError **error)
{
    if (diagnostics_worst(diagnostics) < SEVERITY_DAMAGE)
        return true;
    g_auto(GStrv) lines = diagnostics_describe(diagnostics);
    g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_DEFINITIONS,
                _("nothing was written, because the trace is damaged: %s"), lines[0]);
    return false;
}

/* The output's path without the format's suffix.  */
static char *choose_stem(const struct trace *trace, const char *name, GError **error)
{
    static const char default_name[] = "out";
    if (!name) {
        g_autofree char *directory = g_path_get_dirname(trace->definitions->path);
        return g_build_filename(directory, default_name, NULL);
    }
    const struct trace_format *format = locate_format(name);
    if (format && format != trace->format) {
        g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_NAME,
                    _("%s: shrinking keeps the format, so the name must end in %s"), name,
                    trace->format->suffix);
        return NULL;
    }
    g_autofree char *stem = g_strndup(name, strlen(name) - (format ? strlen(format->suffix) : 0));
    const char *slash = strrchr(stem, '/');
    const char *last = slash ? slash + 1 : stem;
    if (!*last || strcmp(last, ".") == 0 || strcmp(last, "..") == 0)
        return g_build_filename(stem, default_name, NULL);
    return g_steal_pointer(&stem);
}

char *trace_shrunk_path(const struct trace *trace, const char *name)
{
    g_autofree char *stem = choose_stem(trace, name, NULL);
    return stem ? g_strconcat(stem, trace->format->suffix, NULL) : NULL;
}

char *shrink_cut_note(const struct shrink_job *job)
{
    const char *text = job->trace->definitions->cut;
    if (!job->cutter)
        return g_strdup(text);
    struct cut *earlier = text ? cut_parse(text) : NULL;
    struct cut *both = earlier ? cut_combine(earlier, cutter_cut(job->cutter)) : NULL;
    char *note = cut_format(both ? both : cutter_cut(job->cutter));
    cut_free(earlier);
    cut_free(both);
    return note;
}

bool shrink_keeps_time(const struct shrink_job *job, uint64_t time)
{
    return !job->cutter || cut_keeps_time(cutter_cut(job->cutter), time);
}

uint64_t shrink_file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* Makes the staging of JOB, with what it would replace.  */
static bool claim(struct shrink_job *job, const char *stem, GError **error)
{
    /* A link to another shrunk trace's link would break when that trace is made anew.  */
    enum staging_mode linking =
        job->trace->definitions->shrunk_from ? STAGING_LINK_THROUGH : STAGING_LINK;
    const struct shrink_request *request = job->request;
    job->staging = staging_new(stem, request->copy || request->cutting ? STAGING_COPY : linking,
                               job->outputs, error);
    return job->staging && shrinkers[job->trace->format->id]->claim(job, error);
}

/* A name that will be refused is better known before reading gigabytes.  Other runs need not wait
   for that reading, so the name is claimed again afterwards.  */
static bool start_cutting(struct shrink_job *job, const char *stem, struct shrink_result *result,
                          GError **error)
{
    const struct trace *trace = job->trace;
    if (!trace->has_events)
        return fail(error, _("%s: has statistics but no events, so there is nothing to cut"),
                    trace->definitions->path);
    bool is_free = claim(job, stem, error);
    result->input_size = is_free ? staging_input_size(job->staging) : 0;
    g_clear_pointer(&job->staging, staging_free);
    const char *scratch = is_free ? outputs_scratch_directory(job->outputs, stem, error) : NULL;
    if (scratch)
        job->cutter = cutter_new(trace, job->plan, job->request->cutting, scratch, error);
    return job->cutter;
}

static bool make_until_it_fits(struct shrink_job *job, struct shrink_result *result, GError **error)
{
    for (bool fits = false; !fits;) {
        if (!staging_begin(job->staging, error) ||
            !shrinkers[job->trace->format->id]->make(job, error))
            return false;
        if (!job->cutter)
            return true;
        result->size = staging_size(job->staging);
        if (!cutter_judge(job->cutter, result->size, &fits, error))
            return false;
    }
    result->error = cutter_error(job->cutter);
    result->min_duration = cutter_cut(job->cutter)->min_duration;
    result->thins_operations = cutter_cut(job->cutter)->thins_operations;
    struct place place = {job->trace->definitions->path, 0};
    if (job->lost_snapshots)
        diagnostics_add(job->request->cutting->diagnostics, SEVERITY_NOTE, place,
                        _("its snapshots would take too much of the budget; left them out"));
    if (job->lost_statistics)
        diagnostics_add(job->request->cutting->diagnostics, SEVERITY_NOTE, place,
                        _("its statistics count calls that are now gone; left them out"));
    return true;
}

bool trace_shrink(const struct trace *trace, const struct shrink_plan *plan,
                  const struct shrink_request *request, struct shrink_result *result,
                  GError **error)
{
    *result = (struct shrink_result){0};
    g_autofree char *stem = choose_stem(trace, request->name, error);
    if (!stem)
        return false;
    struct shrink_job job = {trace, plan, request, .outputs = outputs_new()};
    outputs_guard_signals(job.outputs);
    bool done = (!request->cutting || start_cutting(&job, stem, result, error)) &&
                claim(&job, stem, error) && make_until_it_fits(&job, result, error) &&
                staging_finish(job.staging, error);
    staging_free(job.staging);
    cutter_free(job.cutter);
    outputs_free(job.outputs);
    return done;
}
