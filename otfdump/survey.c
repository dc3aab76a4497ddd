#include "otfdump/survey.h"

#include "util/error.h"
#include "util/i18n.h"

static struct interval interval_of(const struct dump *dump)
{
    if (!dump->settings->has_ticks)
        return dump->settings->interval;
    const struct definitions *definitions = dump->trace->trace->definitions;
    struct tick_range ticks = dump->settings->ticks;
    uint64_t origin = record_trace_origin(dump->trace);
    return (struct interval){true, true,
                             definitions_seconds(definitions, MAX(ticks.from, origin) - origin),
                             definitions_seconds(definitions, MAX(ticks.to, origin) - origin)};
}

bool survey_init(struct survey *survey, const struct dump *dump, GError **error)
{
    *survey = (struct survey){.trace = dump->trace->trace, .options = scan_default_options()};
    if (!dump->trace->whole)
        return fail(error,
                    _("%s: is only a part of a trace; for a timeline or table, name the trace and "
                      "choose with --processes"),
                    dump->name);
    if (!survey->trace->has_events)
        return fail(error, _("%s: the trace has no events, so it has no timeline or table"),
                    dump->name);
    survey->options.jobs = dump->settings->jobs;
    survey->options.processes = dump->settings->processes;
    survey->options.interval = interval_of(dump);
    survey->options.read_all = dump->settings->strict;
    return true;
}

void survey_clear(struct survey *survey)
{
    scan_result_clear(&survey->result);
}

bool survey_run(struct survey *survey, struct dump *dump, struct collection *collections,
                size_t count, GError **error)
{
    if (!scan_events(survey->trace, &survey->options, collections, count, &survey->result, error))
        return false;
    dump_add_diagnostics(dump, survey->result.diagnostics);
    return true;
}

bool survey_rescan(const struct survey *survey, const struct collector *collector,
                   const void *settings, GError **error)
{
    struct rescan rescan = {.origin = survey->result.origin, .range = survey->result.range};
    struct scan_options options = survey->options;
    options.rescan = &rescan;
    options.in_order = true;
    struct collection collection = {.collector = collector, .settings = settings};
    struct scan_result result;
    bool done = scan_events(survey->trace, &options, &collection, 1, &result, error);
    scan_result_clear(&result);
    return done;
}
