/* The facts of the run, at the head of the report.  */
#include "analysis/topic.h"
#include "view/date.h"

struct census {
    uint32_t defined, selected;
};

static void add_processes(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    struct census kinds[PROCESS_METRIC + 1] = {0};
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        kinds[definitions->processes[i].kind].defined++;
        kinds[definitions->processes[i].kind].selected += analysis->profile->selected[i];
    }
    struct census ranks = kinds[PROCESS_RANK];
    uint32_t all = MAX(ranks.defined, definitions->shrunk_from);
    if (ranks.selected < all)
        /* TRANSLATORS: As in "Processes: 4 of 12".  */
        report_fact(analysis->report, "processes", _("Processes"), _("%s of %s"),
                    units_count(ranks.selected).text, units_count(all).text);
    else
        report_fact(analysis->report, "processes", _("Processes"), "%s", units_count(all).text);

    static const struct {
        const char *key, *label;
    } others[] = {
        [PROCESS_THREAD] = {"threads", N_("Further threads")},
        [PROCESS_DEVICE] = {"devices", N_("GPU streams")},
        [PROCESS_METRIC] = {"metric_locations", N_("Metric locations")},
    };
    for (size_t kind = PROCESS_THREAD; kind < G_N_ELEMENTS(others); kind++)
        if (kinds[kind].selected > 0)
            report_fact(analysis->report, others[kind].key, _(others[kind].label), "%s",
                        units_count(kinds[kind].selected).text);
}

static void add_times(const struct analysis *analysis)
{
    const struct profile *profile = analysis->profile;
    struct quantity length =
        units_seconds(analysis_seconds(analysis, profile->end - profile->begin));
    if (analysis->options->time_narrowed)
        report_fact(
            analysis->report, "interval", _("Interval"), _("%s, from %s to %s"), length.text,
            units_seconds(analysis_seconds(analysis, profile->begin - profile->origin)).text,
            units_seconds(analysis_seconds(analysis, profile->end - profile->origin)).text);
    else if (profile->end > profile->begin)
        report_fact(analysis->report, "run_time", _("Run time"), "%s", length.text);

    const struct spread *startup = &analysis->roles[ROLE_STARTUP];
    if (startup->sum > 0)
        report_fact(analysis->report, "startup", _("Start-up"),
                    _("%s a process, left out of times and shares"),
                    units_seconds(analysis_mean_seconds(analysis, startup)).text);
}

static void add_events(const struct analysis *analysis)
{
    const struct profile *profile = analysis->profile;
    uint128 events = 0;
    for (uint32_t process = 0; process < analysis->definitions->process_count; process++) {
        const struct lifetime *lifetime = profile_lifetime(profile, process);
        events += lifetime ? lifetime->events : 0;
    }
    report_fact(analysis->report, "events", _("Events"), "%s",
                profile->from_summaries ? _("not read: the figures are the tracer's own statistics")
                                        : units_count(events).text);
}

static void add_date(const struct analysis *analysis)
{
    g_autofree char *date = date_of_run(analysis->definitions->date);
    if (date)
        report_fact(analysis->report, "date", _("Date"), "%s", date);
}

void topic_run(const struct analysis *analysis)
{
    add_times(analysis);
    add_processes(analysis);
    add_events(analysis);
    add_date(analysis);
}
