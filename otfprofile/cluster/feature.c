/* Clustering and shrinking as a part of a run: -c, -s and their kin.  */
#include "otfprofile/cluster/budget.h"
#include "otfprofile/cluster/groups.h"
#include "otfprofile/cluster/map.h"
#include "otfprofile/cluster/section.h"
#include "otfprofile/cluster/shrink.h"
#include "otfprofile/features.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/program.h"
#include "view/units.h"

#define DEFAULT_THRESHOLD 0.1

struct state {
    struct job *job;
    bool wanted, hard, has_threshold, copy;
    struct method method;
    const char *shrunk_name;
    uint64_t max_size; /* 0 for any */

    struct rank_set *ranks;
    struct clustering *clustering; /* NULL unless wanted */
    struct loss loss;
    struct cluster_groups groups;
};

static bool set_algorithm(void *data, const struct option_use *use, GError **error)
{
    static const char *const names[] = {
        [ALGORITHM_KMEANS] = "KMEANS", [ALGORITHM_CLINKAGE] = "CLINKAGE"};
    struct state *state = data;
    state->wanted = true;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(use->argument, names[i]) == 0) {
            state->method.algorithm = (enum algorithm)i;
            return true;
        }
    return fail(error, _("'%s' is neither KMEANS nor CLINKAGE"), use->argument);
}

static bool set_count(void *data, const struct option_use *use, GError **error)
{
    struct state *state = data;
    uint64_t count = 0;
    state->wanted = parse_integer(use->argument, 1, UINT32_MAX, &count, error);
    state->method.count = (uint32_t)count;
    return state->wanted;
}

static bool set_for_linkage(void *data, const struct option_use *use, GError **error)
{
    struct state *state = data;
    state->wanted = true;
    state->method.algorithm = ALGORITHM_CLINKAGE;
    return option_set(data, use, error);
}

static bool set_threshold(void *data, const struct option_use *use, GError **error)
{
    return parse_real(use->argument, 0, 1, &((struct state *)data)->method.threshold, error) &&
           set_for_linkage(data, use, error);
}

static bool set_shrunk_name(void *data, const struct option_use *use, GError **error)
{
    ((struct state *)data)->wanted = true;
    return *use->argument ? option_store(data, use, error) : fail(error, _("the name is empty"));
}

#define MEMBER(name) offsetof(struct state, name)

static const struct option_entry options[] = {
    {'c', "cluster", NULL,
     N_("find the kinds of process, report how they differ, and write PREFIX.map"), option_set,
     MEMBER(wanted)},
    {0, "cluster-alg", "NAME", N_("cluster by KMEANS (default) or CLINKAGE"), set_algorithm, 0},
    {0, "clusters", "N", N_("make N clusters, instead of as many as the algorithm finds"),
     set_count, 0},
    {'q', "quality", "X",
     N_("use CLINKAGE, and let two processes of a cluster differ in less than this part of their "
        "time (0 to 1, default: 0.1)"),
     set_threshold, MEMBER(has_threshold)},
    {'H', "hard", NULL, N_("use CLINKAGE, and join only processes with equal numbers of calls"),
     set_for_linkage, MEMBER(hard)},
    {'s', "shrink", "NAME",
     N_("cluster, and have otfshrink make the trace NAME with one process of each cluster"),
     set_shrunk_name, MEMBER(shrunk_name)},
    {0, "copy", NULL, N_("with -s, copy the events instead of linking to them"), option_set,
     MEMBER(copy)},
    {0, "max-size", "SIZE",
     N_("with -s, also drop iterations and then short calls, until the trace fits SIZE, such as "
        "50MB"),
     option_size, MEMBER(max_size)},
    {0},
};

static bool check(void *data, GError **error)
{
    struct state *state = data;
    if (!state->has_threshold)
        state->method.threshold = DEFAULT_THRESHOLD;
    state->hard &= state->method.algorithm == ALGORITHM_CLINKAGE;
    state->job->wants_phases |= state->max_size > 0;
    if (state->max_size && !state->shrunk_name)
        return fail(error, _("--max-size needs -s"));
    return !state->copy || state->shrunk_name || fail(error, _("--copy needs -s"));
}

/* By now, the trace is open, and a phase has become an interval.  */
static bool prepare(void *data, struct collection *collection, GError **error)
{
    (void)collection;
    const struct state *state = data;
    const struct settings *settings = &state->job->settings;
    if (state->max_size && settings->statistics)
        return fail(error, _("--max-size needs the events, and not only statistics"));
    if (state->max_size && (settings->scan.interval.has_from || settings->scan.interval.has_to))
        return fail(error, _("--max-size chooses the time itself; to cut an interval, use "
                             "otfshrink --time"));
    return true;
}

/* All ranks would be alike, and the error 0.  */
static bool check_interval(const struct state *state, GError **error)
{
    const struct profile *profile = state->job->profile;
    const struct interval *interval = &state->job->settings.scan.interval;
    if (profile->from_summaries || (!interval->has_from && !interval->has_to))
        return true;
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        FOR_EACH_ROW (struct lifetime, life, &profile->lifetimes, i)
            if (life->events &&
                (state->ranks->work->least_scale > 0 || life->role_ticks[ROLE_WORK] > 0))
                return true;
    return fail(error,
                _("%s: has no events in the chosen time, start-up aside, so there is nothing to "
                  "cluster"),
                profile->definitions->path);
}

static bool analyse(void *data, const struct collection *collection, GError **error)
{
    (void)collection;
    struct state *state = data;
    if (!state->wanted)
        return true;
    state->ranks = rank_set_new(state->job->profile, state->hard);
    if (!check_interval(state, error))
        return false;
    state->clustering = clustering_new(state->ranks, &state->method);
    state->loss = loss_measure(state->clustering, state->job->trace);
    job_end_phase(state->job, _("Clustering"));
    return true;
}

static void group(void *data)
{
    struct state *state = data;
    cluster_groups_clear(&state->groups);
    if (state->clustering && state->clustering->clusters.count > 0)
        state->groups = cluster_groups_set(state->clustering, &state->job->settings.analysis);
}

static void report(void *data)
{
    const struct state *state = data;
    const struct job *job = state->job;
    if (!state->clustering || state->clustering->clusters.count == 0)
        return;
    /* The charts from "processes" on are by cluster.  */
    const char *next = report_find_section(job->report, "processes") ? "processes" : "about";
    struct cluster_report context = {
        .report = job->report,
        .section = report_section_before(job->report, next, "clusters", _("Clusters")),
        .clustering = state->clustering,
        .loss = &state->loss,
        .method = &state->method,
        .trace = job->trace,
        .names = job->names,
    };
    section_tell_peers(&context);
    bool serves_badly = section_add_remarks(&context);
    section_describe_clusters(&context);
    section_state_error(&context, serves_badly);
}

static bool write_map(void *data, GError **error)
{
    const struct state *state = data;
    if (!state->clustering)
        return true;
    FILE *map = job_create(state->job, "map", error);
    if (map)
        map_write(map, state->clustering, state->hard);
    return map;
}

static void complain(char *sentence)
{
    if (sentence)
        program_complain("%s", sentence);
    g_free(sentence);
}

/* The sentences are about this run and not the trace, so only the summary is still to get them.  */
static bool shrink_to_budget(const struct state *state, GError **error)
{
    struct job *job = state->job;
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
    struct budget_result result = {.sentences = sentences};
    struct budget_request request = {state->shrunk_name, state->max_size, &state->loss};
    if (!budget_shrink(job, &request, &result, error))
        return false;
    struct section *section =
        job->settings.summary ? report_section(job->report, "budget", _("The shrunk trace")) : NULL;
    for (guint i = 0; i < sentences->len; i++) {
        if (section) {
            section_paragraph(section, "%s", (const char *)sentences->pdata[i]);
            section->summary_paragraphs++;
        } else {
            job_tell(job, 0, "%s", (const char *)sentences->pdata[i]);
        }
    }
    if (result.overall_error > LOSS_LARGE_ERROR)
        program_complain(_("The estimate from the shrunk trace is off by %s overall. Allow more "
                           "with --max-size, or try another number of --clusters."),
                         units_percent(result.overall_error).text);
    return true;
}

static bool shrink(void *data, GError **error)
{
    const struct state *state = data;
    const struct job *job = state->job;
    if (state->clustering && !state->max_size)
        complain(section_large_error_warning(&state->loss, job->names));
    if (!state->shrunk_name)
        return true;
    if (!job->settings.summary && state->method.count == 0)
        complain(section_keeps_most_warning(state->clustering));
    if (!job->settings.summary)
        complain(section_lost_functions(&state->loss, job->trace->definitions, job->names));
    if (state->max_size)
        return shrink_to_budget(state, error);
    const char *const copying[] = {state->copy ? "--copy" : NULL, NULL};
    return shrink_run(state->job, state->shrunk_name, copying, false, error);
}

static void clear(void *data)
{
    struct state *state = data;
    cluster_groups_clear(&state->groups);
    loss_clear(&state->loss);
    clustering_free(state->clustering);
    rank_set_free(state->ranks);
}

const struct feature cluster_feature = {
    .title = N_("Clusters:"),
    .options = options,
    .state_size = sizeof(struct state),
    .check = check,
    .prepare = prepare,
    .analyse = analyse,
    .group = group,
    .report = report,
    .write = write_map,
    .finish = shrink,
    .clear = clear,
};
