/* How the time divides among function groups, and how much of it is not the program's own work.  */
#include "analysis/ranking.h"
#include "analysis/topic.h"

enum {
    MOST_GROUPS = 20,
    SUMMARY_GROUPS = 4
};

#define VISIBLE_SHARE 0.001

/* The tracer's own work makes a finding with this part of the time.  */
#define TRACER_SHARE 0.05

static void find_tracer_overhead(const struct analysis *analysis)
{
    uint128 ticks = analysis->roles[ROLE_TRACER].total;
    struct ranking top = {.limit = 1};
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++)
        if (analysis->definitions->functions[i].role == ROLE_TRACER)
            ranking_offer(&top, i, (double)analysis->functions[i].exclusive.total);
    double share = analysis_share(analysis, ticks);
    if (top.count > 0 && share >= TRACER_SHARE)
        report_finding(analysis->report, analysis_stake(analysis, ticks), "processes",
                       _("The tracer's own work takes %s of the time; the largest part is in %s."),
                       units_percent(share).text, names_short(analysis->names, top.indexes[0]))
            ->worst.function = top.indexes[0];
}

/* After the trace's groups come two for the time that is in no call of its own.  */
static const char *const own_groups[] = {N_("Outside traced calls"), N_("Forking and joining")};

static struct total *group_totals(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    struct totals_query query = {.key = BY_GROUP, .without_startup = true, .without_idling = true};
    struct total *totals = totals_over_processes(analysis->profile, &query);
    totals = g_renew(struct total, totals, definitions->group_count + G_N_ELEMENTS(own_groups));
    for (size_t i = 0; i < G_N_ELEMENTS(own_groups); i++) {
        struct total *own = &totals[definitions->group_count + i];
        *own = (struct total){0};
        for (uint32_t process = 0; process < definitions->process_count; process++) {
            uint64_t ticks =
                i ? analysis->times[process].forking : analysis->times[process].untraced;
            if (ticks > 0)
                spread_add(&own->exclusive, process, ticks,
                           profile_counts_process(analysis->profile, process));
        }
        own->used = analysis_share(analysis, own->exclusive.total) >= VISIBLE_SHARE;
    }
    return totals;
}

static void add_groups(const struct analysis *analysis, const struct total *totals,
                       const struct ranking *top)
{
    struct section *section = report_section(analysis->report, "groups", _("Function groups"));
    struct table *table = section_table(section, "groups", _("Time by function group"));
    table->caption = _("Exclusive time, summed over processes.");
    table->omitted_rows = top->omitted;
    table->summary_rows = SUMMARY_GROUPS;
    table_column(table, "group", _("Group"), KIND_NAME);
    table_column(table, "exclusive", _("Time"), KIND_SECONDS);
    struct column *share = table_column(table, "share", _("Share"), KIND_PERCENT);
    share->bar = true;
    share->bar_full = 1;
    table_column(table, "calls", _("Calls"), KIND_COUNT)->detail = true;
    table_column(table, "mean", _("Mean per process"), KIND_SECONDS)->detail = true;
    table_column(table, "maximum", _("Maximum"), KIND_SECONDS)->detail = true;
    for (size_t i = 0; i < top->count; i++) {
        const struct total *total = &totals[top->indexes[i]];
        table_row(table);
        table_text(table,
                   top->indexes[i] < analysis->definitions->group_count
                       ? analysis->definitions->groups[top->indexes[i]].name
                       : _(own_groups[top->indexes[i] - analysis->definitions->group_count]));
        table_number(table, analysis_seconds(analysis, total->exclusive.total));
        table_number(table, analysis_share(analysis, total->exclusive.total));
        table_integer(table, total->calls.total);
        if (total->exclusive.processes == 0)
            continue;
        table_number(table, analysis_mean_seconds(analysis, &total->exclusive));
        table_number(table, analysis_seconds(analysis, total->exclusive.maximum));
    }
}

void topic_shares(const struct analysis *analysis)
{
    g_autofree struct total *totals = group_totals(analysis);
    struct ranking top = {.limit = MOST_GROUPS};
    for (uint32_t i = 0; i < analysis->definitions->group_count + G_N_ELEMENTS(own_groups); i++)
        if (totals[i].used)
            ranking_offer(&top, i, (double)totals[i].exclusive.total);
    if (top.count > 0)
        add_groups(analysis, totals, &top);
    find_tracer_overhead(analysis);
}
