/* otfprofile -d: finds the irregular calls, marks them, and writes a filter for the next run.  */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "otfprofile/features.h"
#include "otfprofile/irregular/filterable.h"
#include "otfprofile/irregular/forecast.h"
#include "otfprofile/irregular/marking.h"
#include "otfprofile/irregular/periodic.h"
#include "otfprofile/irregular/section.h"
#include "util/error.h"
#include "util/i18n.h"
#include "view/units.h"

enum {
    DEFAULT_REDUCTION = 15
};

enum task {
    TASK_INFO = 1,
    TASK_MARKER = 2,
    TASK_FILTER = 4
};

/* In the order of their bits.  */
static const char *const task_names[] = {"info", "marker", "filter", NULL};

struct irregular {
    struct job *job;
    unsigned tasks;
    bool mode_given;
    struct timing_settings timing;
    unsigned reduction; /* 0: the default */
    const char *filter_path;

    struct filter *earlier;
    struct survey *survey;
    GPtrArray *notes; /* sentences on what was written */
};

/* 0 if LIST is not one of tasks.  */
static unsigned parse_tasks(const char *list)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    unsigned tasks = 0;
    for (char **word = words; *word; word++) {
        unsigned task = 0;
        while (task_names[task] && g_ascii_strcasecmp(g_strstrip(*word), task_names[task]) != 0)
            task++;
        if (!task_names[task])
            return 0;
        tasks |= 1U << task;
    }
    return tasks;
}

static bool set_tasks(void *state, const struct option_use *use, GError **error)
{
    struct irregular *irregular = state;
    const char *list = use->argument ? use->argument : *use->rest->next;
    unsigned tasks = list ? parse_tasks(list) : 0;
    /* An empty word cannot be the trace either.  */
    if (!tasks && list && (use->argument || !*list))
        return fail(error, _("'%s' is not a list of info, marker and filter"), list);
    if (tasks && !use->argument)
        use->rest->next++;
    irregular->tasks |= tasks ? tasks : TASK_INFO;
    irregular->job->settings.tex = true;
    return true;
}

static bool set_mode(void *state, const struct option_use *use, GError **error)
{
    struct irregular *irregular = state;
    irregular->mode_given = true;
    irregular->timing.by_path = g_ascii_strcasecmp(use->argument, "per-call-path") == 0;
    return irregular->timing.by_path || g_ascii_strcasecmp(use->argument, "per-function") == 0 ||
           fail(error, _("'%s' is neither per-function nor per-call-path"), use->argument);
}

static bool set_reduction(void *state, const struct option_use *use, GError **error)
{
    uint64_t percent = 0;
    bool valid = parse_integer(use->argument, 1, 99, &percent, error);
    ((struct irregular *)state)->reduction = (unsigned)percent;
    return valid;
}

static const struct option_entry options[] = {
    {'d', "disp", "[LIST]",
     N_("find irregular calls; LIST has any of info (report them; default), marker (mark them in "
        "the trace) and filter (write PREFIX.filter for the next run), with commas between"),
     set_tasks, 0},
    {0, "disp-mode", "MODE",
     N_("compare calls per-function (default) or per-call-path (default with filter)"), set_mode,
     0},
    {0, "disp-reduction", "N",
     N_("filter up to N percent of the call paths (1 to 99, default: 15)"), set_reduction, 0},
    {0, "disp-filter", "FILE", N_("keep the rules of the earlier filter FILE"), option_store,
     offsetof(struct irregular, filter_path)},
    {0},
};

static bool check(void *state, GError **error)
{
    struct irregular *irregular = state;
    if (irregular->tasks && irregular->job->settings.statistics)
        return fail(error, _("--disp needs the events, so it cannot be used with --stat"));
    if (!(irregular->tasks & TASK_FILTER))
        return true;
    if (irregular->mode_given && !irregular->timing.by_path)
        return fail(error, _("a filter is made from call paths, so --disp filter cannot be used "
                             "with --disp-mode per-function"));
    irregular->timing.by_path = true;
    irregular->job->wants_report = true;
    return true;
}

/* Finds out what would fail after reading gigabytes.  */
static bool prepare_writing(struct irregular *irregular, GError **error)
{
    const struct trace *trace = irregular->job->trace;
    g_autofree char *path = markers_path(trace);
    g_autofree char *directory = g_path_get_dirname(path);
    if (irregular->tasks & TASK_MARKER && access(directory, W_OK | X_OK) != 0)
        return fail(error, _("%s: cannot write in the directory %s: %s"), path, directory,
                    g_strerror(errno));
    const struct filter_syntax *syntax = filter_syntax_of(trace);
    irregular->earlier = irregular->filter_path ? filter_read(syntax, irregular->filter_path, error)
                                                : filter_parse(syntax, "", "", 0, error);
    return irregular->earlier;
}

static bool prepare(void *state, struct collection *collection, GError **error)
{
    struct irregular *irregular = state;
    const struct job *job = irregular->job;
    if (!irregular->tasks)
        return true;
    if (job->settings.statistics)
        return fail(error, _("%s: has statistics but no events, which --disp needs"),
                    job->trace->definitions->path);
    collection->collector = &timing_collector;
    collection->settings = &irregular->timing;
    struct ranks *ranks = job->settings.scan.ranks;
    return ranks_agree(ranks, !ranks_is_root(ranks) || prepare_writing(irregular, error), error);
}

/* Most runs have nothing that could be periodic, so the phases are found only now.  */
static bool separate_periodic(const struct irregular *irregular, GError **error)
{
    const struct job *job = irregular->job;
    const struct phases *phases = job->settings.analysis.phases;
    if (job->whole_run && (!phases || job->whole_run->main_loop))
        phases = job->whole_run;
    if (phases && phases->scope != PHASES_UNKNOWN) {
        periodic_separate(irregular->survey, phases);
        return true;
    }
    struct scan_options alone = job->settings.scan;
    alone.ranks = NULL;
    alone.progress = NULL;
    /* Reading beyond the interval may add definitions, for which the profile has no room.  */
    struct trace *trace =
        job->settings.analysis.time_narrowed ? trace_open(job->settings.input, error) : job->trace;
    struct phases *own = trace ? phases_of_whole_run(trace, &alone, NULL, error) : NULL;
    bool found = own;
    if (found)
        periodic_separate(irregular->survey, own);
    phases_free(own);
    if (trace && trace != job->trace)
        trace_close(trace);
    return found;
}

static bool analyse(void *state, const struct collection *collection, GError **error)
{
    struct irregular *irregular = state;
    if (!irregular->tasks)
        return true;
    irregular->survey = survey_new(irregular->job->profile, collection);
    irregular->notes = g_ptr_array_new_with_free_func(g_free);
    return !periodic_is_possible(irregular->survey,
                                 irregular->job->settings.analysis.time_narrowed) ||
           separate_periodic(irregular, error);
}

static void report(void *state)
{
    const struct irregular *irregular = state;
    if (irregular->tasks & TASK_INFO)
        section_add_irregular(irregular->job->report, irregular->survey, irregular->job->names);
}

static char *describe_markers(const struct survey *survey, const char *path)
{
    size_t count = marking_count(survey);
    if (count == 0)
        return g_strdup(_("No call is irregular, so none is marked."));
    if (count < survey->irregular_calls)
        return g_strdup_printf(
            P_("Marked the worst %s of %s irregular call in %s.",
               "Marked the worst %s of %s irregular calls in %s.", survey->irregular_calls),
            units_count(count).text, units_count(survey->irregular_calls).text, path);
    return g_strdup_printf(
        P_("Marked %s irregular call in %s.", "Marked %s irregular calls in %s.", count),
        units_count(count).text, path);
}

static bool write_markers(struct irregular *irregular, GError **error)
{
    const struct job *job = irregular->job;
    g_autofree char *path = markers_path(job->trace);
    g_ptr_array_add(irregular->notes, describe_markers(irregular->survey, path));
    return marking_write(irregular->survey, job->names, job->trace, job->outputs, error);
}

static char *describe_filter(const struct filterable_calls *filterable)
{
    if (filterable->paths == 0)
        return g_strdup(_("No call path can be filtered, so the next trace will save no events."));
    return g_strdup_printf(
        P_("The filter hides %s of %s call path: the next trace will save %s of %s events (%s).",
           "The filter hides %s of %s call paths: the next trace will save %s of %s events (%s).",
           filterable->all_paths),
        units_count(filterable->paths).text, units_count(filterable->all_paths).text,
        units_count(filterable->events).text, units_count(filterable->all_events).text,
        units_percent((double)filterable->events / (double)filterable->all_events).text);
}

static char *describe_next_trace(const struct job *job, const struct filterable_calls *filterable)
{
    struct forecast next = forecast_next_trace(job->trace, job->profile, filterable->hidden);
    /* TRANSLATORS: Two sizes, and a setting such as VT_BUFFER_SIZE=12M.  */
    return g_strdup_printf(
        _("Its events will take about %s, against %s now. The tracer needs about "
          "%s=%" PRIu64 "M to hold them in memory."),
        units_bytes((double)next.bytes).text, units_bytes((double)next.earlier_bytes).text,
        next.variable, (next.memory >> 20) + 1);
}

static bool write_filter(struct irregular *irregular, GError **error)
{
    FILE *out = job_create(irregular->job, "filter", error);
    if (!out)
        return false;
    struct filterable_calls filterable =
        filterable_calls_choose(irregular->survey, irregular->job->report, irregular->earlier,
                                irregular->reduction ? irregular->reduction : DEFAULT_REDUCTION);
    filter_write(irregular->earlier, filterable.subjects, "Regular calls, chosen by otfprofile",
                 out);
    g_ptr_array_add(irregular->notes, describe_filter(&filterable));
    g_ptr_array_add(irregular->notes, describe_next_trace(irregular->job, &filterable));
    g_ptr_array_unref(filterable.subjects);
    g_free(filterable.hidden);
    return outputs_close(irregular->job->outputs, out, error);
}

static bool write_files(void *state, GError **error)
{
    struct irregular *irregular = state;
    return (!(irregular->tasks & TASK_MARKER) || write_markers(irregular, error)) &&
           (!(irregular->tasks & TASK_FILTER) || write_filter(irregular, error));
}

/* The notes are about this run and not the trace, so only the summary is still to get them.  */
static bool finish(void *state, GError **error)
{
    (void)error;
    const struct irregular *irregular = state;
    const struct job *job = irregular->job;
    if (!irregular->tasks)
        return true;
    struct section *section = NULL;
    if (job->settings.summary) {
        section = report_section(job->report, "irregular_files", _("Markers and filter"));
        section->summary_paragraphs = irregular->notes->len;
    }
    for (guint i = 0; i < irregular->notes->len; i++) {
        const char *note = irregular->notes->pdata[i];
        if (section)
            section_paragraph(section, "%s", note);
        else
            job_tell(job, 0, "%s", note);
    }
    return true;
}

static void clear(void *state)
{
    struct irregular *irregular = state;
    filter_free(irregular->earlier);
    survey_free(irregular->survey);
    g_clear_pointer(&irregular->notes, g_ptr_array_unref);
}

const struct feature irregular_feature = {
    .title = N_("Irregular calls:"),
    .options = options,
    .state_size = sizeof(struct irregular),
    .check = check,
    .prepare = prepare,
    .analyse = analyse,
    .report = report,
    .write = write_files,
    .finish = finish,
    .clear = clear,
};
