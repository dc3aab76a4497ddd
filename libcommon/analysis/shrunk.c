/* What a shrunk trace says about the run that it was taken from.  */
#include "analysis/shrunk.h"

#include <math.h>

#include "analysis/ranking.h"
#include "analysis/topic.h"
#include "metric/weighted.h"
#include "trace/cut/cut.h"

enum {
    MOST_FUNCTIONS = 25,
    SUMMARY_FUNCTIONS = 5,
    MOST_REPRESENTATIVES = 64
};

/* The calls of PROFILE, with their weighted times where the trace is a sample in time.  */
static struct process_table weigh_calls(const struct profile *profile)
{
    struct process_table calls;
    process_table_init(&calls, sizeof(struct call_row), profile->definitions->process_count);
    for (uint32_t process = 0; process < calls.process_count; process++) {
        size_t count = profile->calls.of[process].count;
        struct call_row *rows = g_memdup2(profile->calls.of[process].data, count * sizeof *rows);
        const struct weighted_row *weighted = profile->weighted.of[process].data;
        for (size_t i = 0; weighted && i < count; i++) {
            rows[i].calls = weighted[i].calls;
            rows[i].inclusive = weighted[i].inclusive;
            rows[i].exclusive = weighted[i].exclusive;
        }
        calls.of[process] = (struct rows){rows, count};
    }
    return calls;
}

struct weighted_total *shrunk_totals(const struct profile *profile, const uint32_t *weights)
{
    const struct definitions *definitions = profile->definitions;
    struct profile weighed = *profile;
    if (definitions->cut)
        weighed.calls = weigh_calls(profile);
    struct weighted_total *totals = g_new0(struct weighted_total, definitions->function_count);
    struct totals_query query = {.key = BY_FUNCTION, .without_startup = true};
    struct subtotaller *subtotaller = subtotaller_new(&weighed, &query);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        uint128 weight = weights[process];
        size_t count = 0;
        const struct subtotal *rows = weight ? subtotaller_run(subtotaller, process, &count) : NULL;
        for (size_t i = 0; i < count; i++) {
            totals[rows[i].index].calls += weight * rows[i].calls;
            totals[rows[i].index].inclusive += weight * rows[i].inclusive;
            totals[rows[i].index].exclusive += weight * rows[i].exclusive;
        }
    }
    subtotaller_free(subtotaller);
    if (definitions->cut)
        process_table_clear(&weighed.calls);
    return totals;
}

static uint64_t outside_calls(const struct analysis *analysis, uint32_t process)
{
    const struct rows *rows = &analysis->profile->weighted.of[process];
    uint64_t untraced = analysis->times[process].untraced;
    return rows->count && untraced
               ? ((const struct weighted_row *)rows->data)[rows->count - 1].exclusive
               : untraced;
}

static bool weighs_time(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        if (profile->weighted.of[i].count)
            return true;
    return false;
}

static void add_functions(const struct analysis *analysis, struct section *section,
                          const uint32_t *weights, const char *title)
{
    g_autofree struct weighted_total *totals = shrunk_totals(analysis->profile, weights);
    struct ranking top = {.limit = MOST_FUNCTIONS};
    uint128 all = 0;
    for (uint32_t i = 0; i < analysis->definitions->process_count; i++)
        all += (uint128)weights[i] * outside_calls(analysis, i);
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++) {
        all += totals[i].exclusive;
        if (totals[i].exclusive > 0)
            ranking_offer(&top, i, (double)totals[i].exclusive);
    }
    report_fact(analysis->report, "estimated_time", _("Estimated time"),
                _("%s, summed over processes"),
                units_seconds(analysis_seconds(analysis, all)).text);
    struct table *table = section_table(section, "estimate", title);
    table->caption = weighs_time(analysis->profile)
                         ? _("Summed over processes and parts of the run, each weighted by how "
                             "many it stands for.")
                         : _("Summed over processes, each weighted by how many it stands for.");
    table->omitted_rows = top.omitted;
    table->summary_rows = SUMMARY_FUNCTIONS;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "exclusive", _("Exclusive"), KIND_SECONDS);
    struct column *share = table_column(table, "share", _("Share"), KIND_PERCENT);
    share->bar = true;
    share->bar_full = 1;
    table_column(table, "inclusive", _("Inclusive"), KIND_SECONDS);
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    for (size_t i = 0; i < top.count; i++) {
        const struct weighted_total *total = &totals[top.indexes[i]];
        table_row(table);
        table_text(table, names_short(analysis->names, top.indexes[i]));
        table_number(table, analysis_seconds(analysis, total->exclusive));
        table_number(table, (double)total->exclusive / (double)all);
        table_number(table, analysis_seconds(analysis, total->inclusive));
        table_integer(table, total->calls);
    }
}

static void add_representatives(const struct analysis *analysis, struct section *section,
                                const uint32_t *weights)
{
    struct ranking top = {.limit = MOST_REPRESENTATIVES};
    for (uint32_t i = 0; i < analysis->definitions->process_count; i++)
        if (analysis->profile->selected[i])
            ranking_offer(&top, i, weights[i]);
    struct table *table = section_table(section, "representatives", _("Representatives"));
    table->omitted_rows = top.omitted;
    table_column(table, "process", _("Process"), KIND_NAME);
    table_column(table, "weight", _("Stands for"), KIND_COUNT)->bar = true;
    for (size_t i = 0; i < top.count; i++) {
        table_row(table);
        table_text(table, names_process(analysis->names, top.indexes[i]));
        table_integer(table, weights[top.indexes[i]]);
    }
}

/* How the trace's ranks relate to the run's.  */
struct coverage {
    uint32_t all, kept, represented;
    bool weighted; /* some that were read stand for others */
};

static struct coverage cover(const struct analysis *analysis, const uint32_t *weights)
{
    const struct definitions *definitions = analysis->definitions;
    struct coverage ranks = {.all = definitions->shrunk_from};
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        bool is_rank = definitions->processes[i].kind == PROCESS_RANK;
        ranks.kept += is_rank && weights[i] > 0;
        ranks.represented += is_rank && analysis->profile->selected[i] ? weights[i] : 0;
        ranks.weighted |= analysis->profile->selected[i] && weights[i] > 1;
    }
    return ranks;
}

static void describe_ranks(GString *text, struct coverage ranks, bool has_estimate)
{
    g_string_append_printf(
        text,
        has_estimate
            ? P_("This trace was shrunk to %s of %s process. Only the estimate is weighted; all "
                 "other figures are of the kept processes.",
                 "This trace was shrunk to %s of %s processes. Only the estimate is weighted; "
                 "all other figures are of the kept processes.",
                 ranks.all)
            : P_("This trace was shrunk to %s of %s process. Those that were read stand for no "
                 "others, so there is no estimate for the whole run.",
                 "This trace was shrunk to %s of %s processes. Those that were read stand for "
                 "no others, so there is no estimate for the whole run.",
                 ranks.all),
        units_count(ranks.kept).text, units_count(ranks.all).text);
}

static void add_sentence(GString *text, const char *sentence)
{
    g_string_append_printf(text, text->len ? " %s" : "%s", sentence);
}

/* The health of the trace has the details.  */
static void describe_cut(GString *text, const struct cut *cut, bool has_gaps)
{
    if (cut_has_weights(cut))
        add_sentence(text, _("The trace was cut to a sample of the iterations, which only the "
                             "estimate makes up for."));
    else if (cut->windows->len)
        add_sentence(text, _("The trace was cut to a part of the run."));
    if (has_gaps)
        add_sentence(text, _("Its gaps count as start-up, and distort phases and predictions."));
    if (cut->min_duration || cut->ignored->len)
        add_sentence(text, _("The time of the calls that were cut out counts for their callers."));
}

static char *title_of_estimate(struct coverage ranks, bool covers_all_time)
{
    if (ranks.represented < ranks.all)
        return g_strdup_printf(P_("Estimate for %s of the run's %s process",
                                  "Estimate for %s of the run's %s processes", ranks.all),
                               units_count(ranks.represented).text, units_count(ranks.all).text);
    return g_strdup(covers_all_time ? _("Estimate for the whole run")
                                    : _("Estimate for all processes, in this part of the run"));
}

void topic_shrunk(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    if (definitions->shrunk_from == 0)
        return;
    g_autofree uint32_t *weights = shrunk_weights(definitions);
    struct coverage ranks = cover(analysis, weights);
    struct cut *cut = definitions->cut ? cut_parse(definitions->cut) : NULL;
    bool covers_all_time = !cut || !cut->windows->len || weighs_time(analysis->profile);
    bool has_estimate = ranks.weighted || weighs_time(analysis->profile);
    g_autoptr(GString) text = g_string_new(NULL);
    if (ranks.kept < ranks.all || ranks.weighted)
        describe_ranks(text, ranks, has_estimate);
    if (cut)
        describe_cut(text, cut, cut_left_gaps(definitions));
    cut_free(cut);
    if (!text->len)
        return;

    struct section *section = report_section(analysis->report, "shrunk", _("The whole run"));
    report_finding(analysis->report, INFINITY, section->key, "%s", text->str);
    section_paragraph(section, "%s", text->str);
    if (!has_estimate)
        return;
    g_autofree char *title = title_of_estimate(ranks, covers_all_time);
    add_functions(analysis, section, weights, title);
    add_representatives(analysis, section, weights);
}
