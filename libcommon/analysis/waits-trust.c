/* How much waiting was found, beside what was not searched, guessed or corrected.  */
#include "analysis/ranking.h"
#include "analysis/waits.h"
#include "explain/blind-spots.h"

enum {
    MOST_NAMED = 3,
    MOST_UNSEARCHED = 20
};

/* A lag of the clocks is a finding with this part of the run.  */
#define NOTABLE_SHARE 0.02

/* The calls of one function that were not searched.  */
struct unsearched {
    uint128 count, ticks;
};

/* By function, and a last for all.  Free the result with g_free.  */
static struct unsearched *total_unsearched(const struct profile *profile)
{
    uint32_t functions = profile->definitions->function_count;
    struct unsearched *totals = g_new0(struct unsearched, (size_t)functions + 1);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        const struct call_row *calls = profile->calls.of[process].data;
        FOR_EACH_ROW (struct unsearched_row, row, &profile->unsearched, process) {
            totals[calls[row->row].function].count += row->count;
            totals[calls[row->row].function].ticks += row->ticks;
            totals[functions].ticks += row->ticks;
        }
    }
    return totals;
}

static struct ranking rank_unsearched(const struct analysis *analysis,
                                      const struct unsearched *totals, size_t limit)
{
    struct ranking top = {.limit = limit};
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++)
        if (totals[i].ticks)
            ranking_offer(&top, i, (double)totals[i].ticks);
    return top;
}

static struct quantity time_of(const struct analysis *analysis, uint128 ticks)
{
    return units_seconds(analysis_seconds(analysis, ticks));
}

static void tell_totals(const struct analysis *analysis, struct section *section)
{
    const struct profile *profile = analysis->profile;
    uint128 waited = 0;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        FOR_EACH_ROW (struct wait_row, wait, &profile->waits, process)
            waited += wait->ticks;
    g_autofree struct unsearched *totals = total_unsearched(profile);
    struct ranking top = rank_unsearched(analysis, totals, MOST_NAMED);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < top.count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               names_short(analysis->names, top.indexes[i]));
    g_string_append(names, top.omitted ? ", ..." : "");
    struct quantity rest = time_of(analysis, totals[profile->definitions->function_count].ticks);
    const char *reason = lacks_processes(profile)
                             /* TRANSLATORS: Why some calls were not searched for waits.  */
                             ? _("they may need processes that were left out")
                             : _("the trace does not say whom they need");
    if (!top.count && !waited)
        section_paragraph(section, "%s",
                          _("No process was found to wait for another in a recorded call."));
    else if (!top.count)
        section_paragraph(section, _("Summed over processes, the waits take %s."),
                          time_of(analysis, waited).text);
    else if (!waited)
        section_paragraph(section,
                          /* TRANSLATORS: A time, a list of functions, and a reason.  */
                          _("No waits were found, but %s in calls that may wait were not searched "
                            "(%s): %s."),
                          rest.text, names->str, reason);
    else
        section_paragraph(section,
                          /* TRANSLATORS: Two times, a list of functions, and a reason.  */
                          _("Summed over processes, the waits take %s. Another %s in calls that "
                            "may wait were not searched (%s): %s."),
                          time_of(analysis, waited).text, rest.text, names->str, reason);
}

static void tell_clocks(const struct analysis *analysis, struct section *section)
{
    const struct waiting *waiting = analysis->options->waiting;
    const uint64_t *counts = waiting->counts;
    uint64_t found = counts[COUNT_REVERSED] + counts[COUNT_LEFT_EARLY] + counts[COUNT_OTHER_EARLY];
    uint64_t left =
        counts[COUNT_STILL_REVERSED] + counts[COUNT_STILL_EARLY] + counts[COUNT_STILL_OTHER];
    if (waiting->largest_shift)
        section_paragraph(section,
                          P_("The clocks of the processes disagree: %s effect precedes its cause. "
                             "They were corrected by up to %s.",
                             "The clocks of the processes disagree: %s effects precede their "
                             "causes. They were corrected by up to %s.",
                             found),
                          units_count(found).text, time_of(analysis, waiting->largest_shift).text);
    if (left)
        section_paragraph(section,
                          P_("%s effect still precedes its cause. Waits are no more exact than the "
                             "clocks agree, so up to %s of them are in doubt.",
                             "%s effects still precede their causes. Waits are no more exact than "
                             "the clocks agree, so up to %s of them are in doubt.",
                             left),
                          units_count(left).text,
                          time_of(analysis, counts[COUNT_DOUBTFUL_TICKS]).text);
    else if (waiting->largest_shift)
        section_paragraph(section, "%s",
                          _("Now no effect precedes its cause. Waits as short as the network's "
                            "latency are still inexact."));
}

static void tell_lags(const struct analysis *analysis, struct section *section)
{
    uint64_t ticks = analysis->options->waiting->counts[COUNT_LAGGING_TICKS];
    uint64_t mean = ticks / MAX(definitions_count_ranks(analysis->definitions), 1);
    if ((double)mean <= NOTABLE_SHARE * (double)analysis->working.maximum)
        return;
    g_autofree char *sentence = g_strdup_printf(
        _("Some ranks leave each collective later than the others, by a steady amount, so their "
          "clocks may be ahead. Then %s that count as transfer are waiting, summed over processes. "
          "To have the clocks corrected, record with two barriers after MPI_Init."),
        time_of(analysis, ticks).text);
    report_finding(analysis->report, analysis_seconds(analysis, mean), section->key, "%s",
                   sentence);
    section_paragraph(section, "%s", sentence);
}

void waits_add_trust(const struct analysis *analysis, struct section *section)
{
    const uint64_t *counts = analysis->options->waiting->counts;
    tell_totals(analysis, section);
    if (counts[COUNT_LONE_SENDS] || counts[COUNT_LONE_RECEIVES] || counts[COUNT_LEFT_OUT] ||
        counts[COUNT_PARTIAL] || counts[COUNT_DISCORDANT] || counts[COUNT_OPEN_POSTS])
        section_paragraph(section, "%s",
                          _("Some communication could not be matched. Waits in it are missing, so "
                            "the true times may be longer, and causes and the critical path may "
                            "lie elsewhere."));
    if (counts[COUNT_INFERRED])
        section_paragraph(section, "%s",
                          _("Some collectives have no records. Their waits are inferred from the "
                            "order of the calls, which all ranks share."));
    tell_clocks(analysis, section);
    section->summary_paragraphs = section->paragraphs->len;
    tell_lags(analysis, section);
}

static void add_unsearched(const struct analysis *analysis, struct section *section)
{
    g_autofree struct unsearched *totals = total_unsearched(analysis->profile);
    struct ranking top = rank_unsearched(analysis, totals, MOST_UNSEARCHED);
    if (!top.count)
        return;
    struct table *table = section_table(section, "unsearched", _("Not searched for waits"));
    table->caption =
        lacks_processes(analysis->profile)
            ? _("These calls may have waited, perhaps for processes that were left out. A wait "
                "that was found in one is not counted again.")
            : _("These calls may have waited, but the trace does not say for whom. A wait "
                "that was found in one is not counted again.");
    table->omitted_rows = top.omitted;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "time", _("Time"), KIND_SECONDS);
    table_column(table, "count", _("Calls"), KIND_COUNT);
    for (size_t i = 0; i < top.count; i++) {
        table_row(table);
        table_text(table, names_short(analysis->names, top.indexes[i]));
        table_number(table, analysis_seconds(analysis, totals[top.indexes[i]].ticks));
        table_integer(table, totals[top.indexes[i]].count);
    }
}

void waits_add_trust_tables(const struct analysis *analysis, struct section *section)
{
    const uint64_t *counts = analysis->options->waiting->counts;
    const struct {
        const char *title;
        uint64_t count;
    } rows[] = {
        {_("Messages matched"), counts[COUNT_MESSAGES]},
        {_("Messages received before they were sent"), counts[COUNT_REVERSED]},
        {_("The same after any shift of the clocks"), counts[COUNT_STILL_REVERSED]},
        {_("Sends without a receive"), counts[COUNT_LONE_SENDS]},
        {_("Receives without a send"), counts[COUNT_LONE_RECEIVES]},
        {_("Messages whose peer was left out"), counts[COUNT_LEFT_OUT]},
        {_("Receives posted and never completed"), counts[COUNT_OPEN_POSTS]},
        {_("Collective calls matched in full"),
         counts[COUNT_COLLECTIVES] - counts[COUNT_PARTIAL] - counts[COUNT_DISCORDANT]},
        {_("Collective calls that lack some members"), counts[COUNT_PARTIAL]},
        {_("Collective calls whose members disagree"), counts[COUNT_DISCORDANT]},
        {_("Collective calls not searched for waits"), counts[COUNT_UNKNOWN_COLLECTIVES]},
        {_("Collective calls inferred without records"), counts[COUNT_INFERRED]},
        {_("Collectives and synchronisations left too early"),
         counts[COUNT_LEFT_EARLY] + counts[COUNT_OTHER_EARLY]},
        {_("Those still too early by corrected clocks"),
         counts[COUNT_STILL_EARLY] + counts[COUNT_STILL_OTHER]},
    };
    add_unsearched(analysis, section);
    struct table *table = section_table(section, "matching", _("What could be matched"));
    table_column(table, "what", _("Communication"), KIND_TEXT);
    table_column(table, "count", _("Count"), KIND_COUNT);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        table_row(table);
        table_text(table, rows[i].title);
        table_integer(table, rows[i].count);
    }
}
