/* Who comes late, and because of what.  */
#include "analysis/ranking.h"
#include "analysis/waits.h"
#include "metric/keyed.h"

enum {
    MOST_CAUSES = 20,
    MOST_FINDINGS = 3,
    LONGEST_CHAIN = 16
};

/* A finding needs this share of all time.  */
#define NOTABLE_SHARE 0.01
/* One process is named as the late one if this much of the waiting is for it.  */
#define DOMINANT_SHARE 0.75

static const struct delay *delay_at(const struct waiting *waiting, uint32_t index)
{
    return &g_array_index(waiting->delays, struct delay, index);
}

static void add_table(const struct analysis *analysis, struct section *section)
{
    const struct waiting *waiting = analysis->options->waiting;
    struct ranking top = {.limit = MOST_CAUSES};
    for (guint i = 0; i < waiting->causes->len; i++)
        ranking_offer(&top, i, (double)g_array_index(waiting->causes, struct cause, i).ticks);
    struct table *table = section_table(section, "wait_causes", _("Causes of waiting"));
    table->caption = _("The waiting for a process is shared among the functions in which it spent "
                       "more time than those that waited, since they last met. Where that is a "
                       "function of MPI, it was usually held up itself.");
    table->omitted_rows = top.omitted;
    table_column(table, "process", _("Late process"), KIND_NAME);
    table_column(table, "function", _("Because of"), KIND_NAME);
    table_column(table, "time", _("Cost"), KIND_SECONDS);
    table_column(table, "waiting_function", _("Others wait in"), KIND_NAME);
    table_column(table, "pattern", _("Pattern"), KIND_TEXT);
    for (size_t i = 0; i < top.count; i++) {
        const struct cause *cause = &g_array_index(waiting->causes, struct cause, top.indexes[i]);
        const struct delay *delay = delay_at(waiting, cause->delay);
        table_row(table);
        table_text(table, names_process(analysis->names, delay->process));
        table_text(table, waits_function_title(analysis, cause->function));
        table_number(table, analysis_seconds(analysis, cause->ticks));
        table_text(table, names_short(analysis->names, site_function(delay->site)));
        table_text(table, waits_pattern_title(site_pattern(delay->site)));
    }
}

/* The waits of one pattern in one function, whoever came late.  */
struct site_total {
    uint128 ticks;
    const struct delay *largest;
};

static GArray *total_sites(const struct waiting *waiting)
{
    struct keyed_rows sites = {0};
    for (guint i = 0; i < waiting->delays->len; i++) {
        const struct delay *delay = delay_at(waiting, i);
        struct site_total *site = keyed_rows_get(&sites, delay->site, sizeof *site);
        site->ticks += delay->ticks;
        if (!site->largest || delay->ticks > site->largest->ticks)
            site->largest = delay;
    }
    return keyed_rows_take_array(&sites, sizeof(struct site_total));
}

/* The function that costs most at SITE: of PROCESS alone, or with NO_INDEX of all.  Its delay is
   the one in which it costs most.  */
static struct cause main_cause(const struct waiting *waiting, uint32_t site, uint32_t process)
{
    struct function_cost {
        struct cause sum;
        uint128 largest;
    };
    struct keyed_rows costs = {0};
    struct cause largest = {.function = CAUSE_UNEXPLAINED};
    for (guint i = 0; i < waiting->causes->len; i++) {
        const struct cause *cause = &g_array_index(waiting->causes, struct cause, i);
        const struct delay *delay = delay_at(waiting, cause->delay);
        if (delay->site != site || (process != NO_INDEX && delay->process != process))
            continue;
        struct function_cost *cost = keyed_rows_get(&costs, cause->function, sizeof *cost);
        cost->sum.ticks += cause->ticks;
        cost->sum.function = cause->function;
        if (cause->ticks > cost->largest) {
            cost->largest = cause->ticks;
            cost->sum.delay = cause->delay;
        }
        if (cost->sum.ticks > largest.ticks)
            largest = cost->sum;
    }
    g_free(keyed_rows_take(&costs).data);
    return largest;
}

static uint32_t late_process(const struct waiting *waiting, struct cause cause)
{
    return delay_at(waiting, cause.delay)->process;
}

/* If the late process of CAUSE spent that function's time mostly waiting: whom it waited for most.
   Else NULL.  */
static const struct awaited_row *held_up_by(const struct analysis *analysis, struct cause cause)
{
    const struct waiting *waiting = analysis->options->waiting;
    uint32_t process = late_process(waiting, cause);
    const struct awaited_row *most = NULL;
    uint128 waited = 0, spent = 0;
    FOR_EACH_ROW (struct awaited_row, row, &waiting->awaited, process) {
        if (site_function(row->site) != cause.function)
            continue;
        waited += row->ticks;
        if (!most || row->ticks > most->ticks)
            most = row;
    }
    FOR_EACH_ROW (struct call_row, call, &analysis->profile->calls, process)
        spent += call->function == cause.function ? call->exclusive : 0;
    return 2 * waited >= spent ? most : NULL;
}

/* Follows the largest waits back from CAUSE to a function that is not waiting.  CAUSE_UNEXPLAINED
   if they go round in a circle.  */
static struct cause first_cause(const struct analysis *analysis, struct cause cause)
{
    for (unsigned step = 0; step < LONGEST_CHAIN && cause.function != CAUSE_UNEXPLAINED; step++) {
        const struct awaited_row *row = held_up_by(analysis, cause);
        if (!row)
            return cause;
        cause = main_cause(analysis->options->waiting, row->site, row->process);
    }
    return (struct cause){.function = CAUSE_UNEXPLAINED};
}

static char *describe_cause(const struct analysis *analysis, struct cause cause)
{
    struct quantity cost = units_seconds(analysis_seconds(analysis, cause.ticks));
    if (cause.function == CAUSE_UNEXPLAINED)
        return g_strdup(_("No function explains most of it, as when a process starts late."));
    if (cause.function == NO_INDEX)
        return g_strdup_printf(_("The main cause, with %s, is code outside any recorded call."),
                               cost.text);
    const char *name = names_short(analysis->names, cause.function);
    if (!held_up_by(analysis, cause))
        return g_strdup_printf(_("The main cause is %s, with %s."), name, cost.text);
    struct cause first = first_cause(analysis, cause);
    if (first.function == CAUSE_UNEXPLAINED)
        return g_strdup_printf(_("The main cause, with %s, is an earlier wait in %s."), cost.text,
                               name);
    const char *culprit =
        names_process(analysis->names, late_process(analysis->options->waiting, first));
    if (first.function == NO_INDEX)
        return g_strdup_printf(_("The main cause, with %s, is an earlier wait in %s, which goes "
                                 "back to code outside any recorded call on %s."),
                               cost.text, name, culprit);
    return g_strdup_printf(
        _("The main cause, with %s, is an earlier wait in %s, which goes back to %s on %s."),
        cost.text, name, names_short(analysis->names, first.function), culprit);
}

static void find_site(const struct analysis *analysis, const struct site_total *site)
{
    const struct delay *delay = site->largest;
    bool dominant = (double)delay->ticks >= DOMINANT_SHARE * (double)site->ticks;
    const char *late = names_process(analysis->names, delay->process);
    const char *function = names_short(analysis->names, site_function(delay->site));
    const char *pattern = waits_pattern_title(site_pattern(delay->site));
    struct quantity cost = units_seconds(analysis_seconds(analysis, delay->ticks));
    g_autofree char *effect =
        /* TRANSLATORS: A process, a time, a function, and a pattern such as "late sender".  */
        dominant ? g_strdup_printf(_("%s arrives late, and that costs the others %s in %s (%s)."),
                                   late, cost.text, function, pattern)
                 /* TRANSLATORS: A time, a function, a pattern, a time, and the late process.  */
                 : g_strdup_printf(_("Processes wait %s in %s (%s); the largest part, %s, is for "
                                     "%s."),
                                   units_seconds(analysis_seconds(analysis, site->ticks)).text,
                                   function, pattern, cost.text, late);
    g_autofree char *cause =
        describe_cause(analysis, main_cause(analysis->options->waiting, delay->site,
                                            dominant ? delay->process : NO_INDEX));
    report_leading_finding(analysis->report,
                           analysis_stake(analysis, dominant ? delay->ticks : site->ticks), "waits",
                           "%s %s", effect, cause);
}

void waits_add_causes(const struct analysis *analysis, struct section *section)
{
    add_table(analysis, section);
    g_autoptr(GArray) sites = total_sites(analysis->options->waiting);
    struct ranking top = {.limit = MOST_FINDINGS};
    for (guint i = 0; i < sites->len; i++) {
        uint128 ticks = g_array_index(sites, struct site_total, i).ticks;
        if (analysis_share(analysis, ticks) >= NOTABLE_SHARE)
            ranking_offer(&top, i, (double)ticks);
    }
    for (size_t i = 0; i < top.count; i++)
        find_site(analysis, &g_array_index(sites, struct site_total, top.indexes[i]));
}
