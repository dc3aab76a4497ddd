/* Clustering and shrinking as a part of a run: -c, -s and their kin.  */
#include "otfprofile/cluster/groups.h"
#include "otfprofile/cluster/map.h"
#include "otfprofile/cluster/section.h"
#include "otfprofile/cluster/shrink.h"
#include "otfprofile/features.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/program.h"

#define DEFAULT_THRESHOLD 0.1

struct state {
    struct job *job;
    bool wanted, hard, has_threshold, copy;
    struct method method;
    const char *shrunk_name;

    struct rank_set *ranks;
    struct clustering *clustering; /* NULL unless wanted */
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
    {0},
};

static bool check(void *data, GError **error)
{
    struct state *state = data;
    if (!state->has_threshold)
        state->method.threshold = DEFAULT_THRESHOLD;
    state->hard &= state->method.algorithm == ALGORITHM_CLINKAGE;
    return !state->copy || state->shrunk_name || fail(error, _("--copy needs -s"));
}

static bool analyse(void *data, const struct collection *collection, GError **error)
{
    (void)collection, (void)error;
    struct state *state = data;
    if (!state->wanted)
        return true;
    state->ranks = rank_set_new(state->job->profile, state->hard);
    state->clustering = clustering_new(state->ranks, &state->method);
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
        .method = &state->method,
        .trace = job->trace,
        .names = job->names,
    };
    section_describe_clusters(&context);
    section_state_error(&context);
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

static bool shrink(void *data, GError **error)
{
    const struct state *state = data;
    if (!state->shrunk_name)
        return true;
    g_autofree char *warning = section_keeps_most_warning(state->clustering);
    if (warning && !state->job->settings.summary && state->method.count == 0)
        program_complain("%s", warning);
    return shrink_run(state->job, state->shrunk_name, state->copy, error);
}

static void clear(void *data)
{
    struct state *state = data;
    cluster_groups_clear(&state->groups);
    clustering_free(state->clustering);
    rank_set_free(state->ranks);
}

const struct feature cluster_feature = {
    .title = N_("Clusters:"),
    .options = options,
    .state_size = sizeof(struct state),
    .check = check,
    .analyse = analyse,
    .group = group,
    .report = report,
    .write = write_map,
    .finish = shrink,
    .clear = clear,
};
