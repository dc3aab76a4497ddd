#include <math.h>

#include "analysis/charts.h"
#include "analysis/ranking.h"
#include "otfprofile/cluster/section.h"
#include "otfprofile/cluster/traits.h"
#include "util/i18n.h"
#include "view/units.h"

enum {
    /* Of more clusters than these, the largest are shown.  */
    MOST_LISTED = 64,
    MOST_DETAILED = 16,
    MOST_KINDS_IN_SUMMARY = 6,
    LONGEST_MEMBERS_OF_KIND = 64,
    CHART_FUNCTIONS = 5,
    LONGEST_MEMBERS = 160,
    LONGEST_MEMBERS_IN_SUMMARY = 22
};

static double seconds(const struct cluster_report *context, double ticks)
{
    return ticks / (double)context->trace->definitions->ticks_per_second;
}

/* Every cluster is compared with the largest, and that with the next.  */
struct yardsticks {
    uint32_t largest, next;
};

static struct yardsticks find_yardsticks(const struct clustering *clustering)
{
    struct ranking top = {.limit = 2};
    for (uint32_t i = 0; i < clustering->clusters.count; i++)
        ranking_offer(&top, i, clustering->clusters.groups[i].count);
    return (struct yardsticks){top.indexes[0], top.indexes[top.count - 1]};
}

static uint32_t yardstick_of(struct yardsticks yardsticks, uint32_t cluster)
{
    return cluster == yardsticks.largest ? yardsticks.next : yardsticks.largest;
}

static struct range peers_of(const struct clustering *clustering, struct subset members)
{
    struct range peers = {0};
    for (uint32_t i = 0; i < members.count; i++)
        range_add(&peers, clustering->ranks->behaviour.peers[members.members[i]]);
    return peers;
}

static char *format_peers(struct range peers)
{
    return peers.minimum == peers.maximum
               ? g_strdup_printf("%.0f", peers.minimum)
               : g_strdup_printf("%.0f-%.0f", peers.minimum, peers.maximum);
}

/* NULL unless the two clusters have no number of peers in common.  */
static char *describe_peers(const struct clustering *clustering, uint32_t cluster, uint32_t other)
{
    struct range own = peers_of(clustering, clustering->clusters.groups[cluster]);
    struct range others = peers_of(clustering, clustering->clusters.groups[other]);
    if (own.minimum <= others.maximum && others.minimum <= own.maximum)
        return NULL;
    g_autofree char *first = format_peers(own), *second = format_peers(others);
    /* TRANSLATORS: A peer is a process with which another exchanges messages.  */
    return g_strdup_printf(P_("%s peer, against %s", "%s peers, against %s", (uint32_t)own.maximum),
                           first, second);
}

/* A difference in work, else in peers, else in waiting.  */
static void add_trait(const struct cluster_report *context, struct table *table, uint32_t cluster,
                      uint32_t yardstick)
{
    const struct definitions *definitions = context->trace->definitions;
    const struct point *means = context->clustering->means;
    struct trait traits[MOST_TRAITS];
    bool differs = traits_find(definitions, &means[cluster], &means[yardstick], traits) > 0;
    bool by_work = differs && definitions->functions[traits->function].role == ROLE_WORK;
    g_autofree char *text =
        by_work ? NULL : describe_peers(context->clustering, cluster, yardstick);
    if (!text && differs)
        text = trait_describe(traits, definitions, context->names);
    table_text(table, text ? text : _("the same times"));
    table_integer(table, yardstick + 1);
}

void section_tell_peers(const struct cluster_report *context)
{
    const struct clustering *clustering = context->clustering;
    const struct grouping *kinds = &clustering->ranks->behaviour.divisions[DIVISION_PEERS];
    /* That one rank has other peers than all the rest shows in the clusters.  */
    if (kinds->count < 2 || kinds->count > MOST_KINDS_IN_SUMMARY ||
        (kinds->count == 2 && MIN(kinds->groups[0].count, kinds->groups[1].count) == 1))
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (const struct subset *kind = kinds->groups; kind < kinds->groups + kinds->count; kind++) {
        g_autofree char *peers = format_peers(peers_of(clustering, *kind));
        g_string_append(list, list->len ? ", " : "");
        /* TRANSLATORS: A number of processes, and the number of peers that each has.  */
        g_string_append_printf(list, _("%s with %s"), units_count(kind->count).text, peers);
    }
    section_paragraph(context->section,
                      P_("By their number of peers, the processes are of %s kind: %s.",
                         "By their number of peers, the processes are of %s kinds: %s.",
                         kinds->count),
                      units_count(kinds->count).text, list->str);
}

/* The kinds that the pattern of messages makes, whatever the clusters are.  */
static void add_peers(const struct cluster_report *context)
{
    const struct clustering *clustering = context->clustering;
    const struct grouping *kinds = &clustering->ranks->behaviour.divisions[DIVISION_PEERS];
    if (kinds->count < 2)
        return;
    struct table *table =
        section_table(context->section, "cluster_peers", _("Processes by their number of peers"));
    table_column(table, "peers", _("Peers"), KIND_TEXT);
    table_column(table, "size", _("Processes"), KIND_COUNT);
    table_column(table, "members", _("Process ids"), KIND_NAME);
    for (const struct subset *kind = kinds->groups; kind < kinds->groups + kinds->count; kind++) {
        g_autofree char *peers = format_peers(peers_of(clustering, *kind));
        g_autofree char *ids = rank_set_format(clustering->ranks, *kind, LONGEST_MEMBERS_OF_KIND);
        table_row(table);
        table_text(table, peers);
        table_integer(table, kind->count);
        table_text(table, ids);
    }
}

static struct table *add_list(const struct cluster_report *context, const char *key, uint32_t most,
                              size_t longest_members)
{
    const struct clustering *clustering = context->clustering;
    const struct rank_set *ranks = clustering->ranks;
    uint32_t count = clustering->clusters.count, shown = MIN(count, most);
    bool shrunk = context->trace->definitions->shrunk_from > 0;
    struct table *table = section_table(context->section, key, _("Clusters"));
    if (shown < count)
        table->title = table_format(
            table, P_("The largest of %s cluster", "The largest of %s clusters", count),
            units_count(count).text);
    table->omitted_rows = count - shown;
    table_column(table, "cluster", _("Cluster"), KIND_INTEGER);
    table_column(table, "size", _("Size"), KIND_COUNT);
    if (shrunk)
        table_column(table, "size_in_run", _("In the run"), KIND_COUNT);
    table_column(table, "members", _("Process ids"), KIND_NAME);
    table_column(table, "representative", _("Representative"), KIND_NAME);
    if (count > 1) {
        table_column(table, "trait", _("What sets it apart"), KIND_NAME);
        /* TRANSLATORS: Heads the number of the cluster that another is compared with.  */
        table_column(table, "compared_with", _("From cluster"), KIND_INTEGER);
    }

    struct yardsticks yardsticks = find_yardsticks(clustering);
    g_autofree uint32_t *largest = clustering_largest(clustering, shown);
    for (uint32_t i = 0; i < shown; i++) {
        uint32_t cluster = largest[i];
        struct subset members = clustering->clusters.groups[cluster];
        g_autofree char *ids = rank_set_format(ranks, members, longest_members);
        double in_run = 0;
        for (uint32_t j = 0; j < members.count; j++)
            in_run += ranks->weights[members.members[j]];
        table_row(table);
        table_integer(table, cluster + 1);
        table_integer(table, members.count);
        if (shrunk)
            table_integer(table, (uint128)in_run);
        table_text(table, ids);
        table_text(table,
                   names_process(context->names, ranks->heads[clustering->typical[cluster]]));
        if (count > 1)
            add_trait(context, table, cluster, yardstick_of(yardsticks, cluster));
    }
    return table;
}

static void add_differences(const struct cluster_report *context, struct subset shown)
{
    const struct point *means = context->clustering->means;
    struct table *table =
        section_table(context->section, "cluster_differences", _("How the clusters differ"));
    table->caption =
        _("Mean exclusive time of a process. Each cluster is compared with the largest, "
          "and the largest with the next.");
    table_column(table, "cluster", _("Cluster"), KIND_INTEGER);
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "time", _("Time"), KIND_SECONDS);
    table_column(table, "compared_with", _("Other cluster"), KIND_INTEGER);
    table_column(table, "other_time", _("Its time"), KIND_SECONDS);
    table_column(table, "factor", _("Factor"), KIND_RATIO);
    struct yardsticks yardsticks = find_yardsticks(context->clustering);
    for (uint32_t i = 0; i < shown.count; i++) {
        uint32_t cluster = shown.members[i], other = yardstick_of(yardsticks, cluster);
        struct trait traits[MOST_TRAITS];
        size_t count =
            traits_find(context->trace->definitions, &means[cluster], &means[other], traits);
        for (size_t j = 0; j < count; j++) {
            table_row(table);
            table_integer(table, cluster + 1);
            table_text(table, names_short(context->names, traits[j].function));
            table_number(table, seconds(context, traits[j].own));
            table_integer(table, other + 1);
            table_number(table, seconds(context, traits[j].other));
            table_number(table, traits[j].other > 0 ? traits[j].own / traits[j].other : NAN);
        }
    }
}

/* NAN, for no bar, if there are none.  */
static double ticks_in(const struct point *point, uint32_t function)
{
    for (uint32_t i = 0; i < point->count; i++)
        if (point->functions[i] == function && point->ticks[i] > 0)
            return point->ticks[i];
    return NAN;
}

/* Those in which the clusters differ most; of one cluster, the costliest.  */
static struct ranking choose_functions(const struct cluster_report *context, struct subset shown)
{
    uint32_t function_count = context->trace->definitions->function_count;
    g_autofree struct range *ranges = g_new0(struct range, function_count);
    for (uint32_t i = 0; i < shown.count; i++) {
        const struct point *mean = &context->clustering->means[shown.members[i]];
        for (uint32_t j = 0; j < mean->count; j++)
            range_add(&ranges[mean->functions[j]], mean->ticks[j]);
    }
    struct ranking top = {.limit = CHART_FUNCTIONS};
    for (uint32_t i = 0; i < function_count; i++) {
        bool in_all = shown.count > 1 && ranges[i].count == shown.count;
        if (ranges[i].maximum > 0)
            ranking_offer(&top, i, ranges[i].maximum - (in_all ? ranges[i].minimum : 0));
    }
    return top;
}

static void add_chart(const struct cluster_report *context, struct subset shown)
{
    struct ranking top = choose_functions(context, shown);
    if (top.count == 0)
        return;
    struct table *table = section_table(context->section, "cluster_times",
                                        shown.count > 1 ? _("The functions that differ most")
                                                        : _("The costliest functions"));
    table->chart = CHART_BARS;
    table->chart_only = true;
    if (shown.count < context->clustering->clusters.count)
        table->caption = _("Only the largest clusters are shown here and in the next table.");
    table->value_label = _("Mean exclusive time of a process");
    table_column(table, "cluster", _("Cluster"), KIND_TEXT);
    for (size_t i = 0; i < top.count; i++)
        table_column(table, table_format(table, "function_%zu", i + 1),
                     names_short(context->names, top.indexes[i]), KIND_SECONDS)
            ->plot = PLOT_VALUE;
    for (uint32_t i = 0; i < shown.count; i++) {
        const struct point *mean = &context->clustering->means[shown.members[i]];
        table_row(table);
        table_printf(table, _("Cluster %u"), shown.members[i] + 1);
        for (size_t j = 0; j < top.count; j++)
            table_number(table, seconds(context, ticks_in(mean, top.indexes[j])));
    }
}

void section_describe_clusters(const struct cluster_report *context)
{
    const struct clustering *clustering = context->clustering;
    uint32_t count = clustering->clusters.count;
    report_fact(context->report, "clusters", _("Clusters"), "%s", units_count(count).text);
    section_paragraph(
        context->section, "%s",
        context->method->algorithm == ALGORITHM_KMEANS
            ? _("Processes are clustered by their work in each function, by the call paths that "
                "they run, and by their number of peers. Waiting and start-up do not count, and "
                "threads count with their process. The map file lists all members.")
            : _("Processes are clustered by their exclusive time in each function. Start-up does "
                "not count, and threads count with their process. The map file lists all "
                "members."));
    struct table *brief =
        add_list(context, "clusters_in_brief", MOST_DETAILED, LONGEST_MEMBERS_IN_SUMMARY);
    brief->summary_rows = MOST_DETAILED;
    brief->summary_only = true;
    add_list(context, "clusters", MOST_LISTED, LONGEST_MEMBERS);
    add_peers(context);

    uint32_t detailed = MIN(count, MOST_DETAILED);
    g_autofree uint32_t *largest = clustering_largest(clustering, detailed);
    add_chart(context, (struct subset){largest, detailed});
    if (count > 1)
        add_differences(context, (struct subset){largest, detailed});
}
