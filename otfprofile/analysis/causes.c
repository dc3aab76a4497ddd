/* Who comes late, and because of what.  */
#include "metric/keyed.h"
#include "otfprofile/analysis/ranking.h"
#include "otfprofile/analysis/waits.h"

enum {
    MOST_CAUSES = 20,
    MOST_FINDINGS = 3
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
                       "function of MPI, it was itself held up.");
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
        table_text(table, names_short(analysis->names, delay_function(delay)));
        table_text(table, waits_pattern_title(delay_pattern(delay)));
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

/* The function that costs most at the site of DELAY: for its process alone, or with EVERYONE for
   all.  */
static struct cause main_cause(const struct analysis *analysis, const struct delay *delay,
                               bool everyone)
{
    const struct waiting *waiting = analysis->options->waiting;
    struct keyed_rows costs = {0};
    struct cause largest = {.function = CAUSE_UNEXPLAINED};
    for (guint i = 0; i < waiting->causes->len; i++) {
        const struct cause *cause = &g_array_index(waiting->causes, struct cause, i);
        const struct delay *own = delay_at(waiting, cause->delay);
        if (everyone ? own->site != delay->site : own != delay)
            continue;
        uint128 *cost = keyed_rows_get(&costs, cause->function, sizeof *cost);
        *cost += cause->ticks;
        if (*cost > largest.ticks)
            largest = (struct cause){.ticks = *cost, .function = cause->function};
    }
    g_free(keyed_rows_take(&costs).data);
    return largest;
}

static char *describe_cause(const struct analysis *analysis, struct cause cause)
{
    struct quantity cost = units_seconds(analysis_seconds(analysis, cause.ticks));
    if (cause.function == CAUSE_UNEXPLAINED)
        return g_strdup(_("No function explains most of it."));
    if (cause.function == NO_INDEX)
        return g_strdup_printf(_("The main cause, with %s, is code outside any recorded call."),
                               cost.text);
    enum role role = analysis->definitions->functions[cause.function].role;
    return g_strdup_printf(role == ROLE_MPI || role == ROLE_POLLING
                               ? _("The main cause is a delay passed on from %s, with %s.")
                               : _("The main cause is %s, with %s."),
                           names_short(analysis->names, cause.function), cost.text);
}

static void find_site(const struct analysis *analysis, const struct site_total *site)
{
    const struct delay *delay = site->largest;
    bool dominant = (double)delay->ticks >= DOMINANT_SHARE * (double)site->ticks;
    const char *late = names_process(analysis->names, delay->process);
    const char *function = names_short(analysis->names, delay_function(delay));
    const char *pattern = waits_pattern_title(delay_pattern(delay));
    struct quantity cost = units_seconds(analysis_seconds(analysis, delay->ticks));
    g_autofree char *effect =
        dominant ? g_strdup_printf(_("%s arrives late, and that costs the others %s in %s (%s)."),
                                   late, cost.text, function, pattern)
                 : g_strdup_printf(_("Processes wait %s in %s (%s); the largest part, %s, is for "
                                     "%s."),
                                   units_seconds(analysis_seconds(analysis, site->ticks)).text,
                                   function, pattern, cost.text, late);
    g_autofree char *cause = describe_cause(analysis, main_cause(analysis, delay, !dominant));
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
