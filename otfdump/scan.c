/* The events of a trace, for a timeline, a table or --check.  */

#include "otfdump/dump.h"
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

bool dump_prepare_scan(struct dump *dump)
{
    if (!dump->trace->whole)
        return fail(&dump->error,
                    _("%s: is only a part of a trace; for a timeline or table, name the trace and "
                      "choose with --processes"),
                    dump->name);
    if (!dump->trace->trace->has_events)
        return fail(&dump->error, _("%s: the trace has no events, so it has no timeline or table"),
                    dump->name);
    dump->options = scan_default_options();
    dump->options.jobs = dump->settings->jobs;
    dump->options.processes = dump->settings->processes;
    dump->options.interval = interval_of(dump);
    dump->options.read_all = dump->settings->strict;
    return true;
}

bool dump_scan(struct dump *dump, struct collection *collections, size_t count)
{
    if (!scan_events(dump->trace->trace, &dump->options, collections, count, &dump->scan,
                     &dump->error))
        return false;
    dump_add_diagnostics(dump, dump->scan.diagnostics);
    return true;
}

bool dump_rescan(struct dump *dump, const struct collector *collector, const void *settings)
{
    struct rescan rescan = {.origin = dump->scan.origin, .range = dump->scan.range};
    struct scan_options options = dump->options;
    options.rescan = &rescan;
    options.in_order = true;
    struct collection collection = {.collector = collector, .settings = settings};
    struct scan_result result;
    GError *error = NULL;
    scan_events(dump->trace->trace, &options, &collection, 1, &result, &error);
    scan_result_clear(&result);
    return dump_note_error(dump, error);
}
