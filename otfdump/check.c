/* --check: every fault of a trace, each on a line of its own.  */

#include <inttypes.h>

#include "match/match.h"
#include "otfdump/dump.h"
#include "util/i18n.h"

static bool check_records(struct dump *dump, GError **error)
{
    struct record_filter filter;
    record_filter_init(&filter, dump->style);
    filter.calls.faults = dump->diagnostics;
    bool done =
        pipeline_run(dump->style, &filter, SECTIONS_ALL, dump->diagnostics, NULL, NULL, error);
    calls_report_open(&filter.calls);
    record_filter_clear(&filter);
    return done;
}

static void report_message(struct dump *dump, const struct trace *trace,
                           const struct match_fault *fault)
{
    const struct process *processes = trace->definitions->processes;
    struct place place = {trace->streams[processes[fault->process].stream].path, fault->line};
    /* Why a peer is not known has been reported, and nothing can be said of its messages.  */
    if (fault->peer == NO_INDEX)
        return;
    g_autofree char *peer =
        g_strdup_printf(_("%s (id %u)"), processes[fault->peer].name, processes[fault->peer].id);
    if (fault->kind == FAULT_NEVER_RECEIVED)
        diagnostics_add(dump->diagnostics, SEVERITY_WARNING, place,
                        _("this message to %s with tag %u is never received"), peer, fault->tag);
    else if (fault->kind == FAULT_NEVER_SENT)
        diagnostics_add(dump->diagnostics, SEVERITY_WARNING, place,
                        _("this message from %s with tag %u was never sent"), peer, fault->tag);
    else if (fault->kind == FAULT_LEFT_EARLY)
        diagnostics_add(dump->diagnostics, SEVERITY_WARNING, place,
                        P_("this collective is left %" PRIu64 " tick before %s enters it",
                           "this collective is left %" PRIu64 " ticks before %s enters it",
                           fault->early),
                        fault->early, peer);
    else
        diagnostics_add(
            dump->diagnostics, SEVERITY_WARNING, place,
            P_("this message from %s with tag %u is received %" PRIu64 " tick before it is sent",
               "this message from %s with tag %u is received %" PRIu64 " ticks before it is sent",
               fault->early),
            peer, fault->tag, fault->early);
}

/* A scan also finds what takes an understanding of the records, such as a collective that never
   ends.  It may replace the trace's definitions, so no record can be read after it.  */
static bool check_events(struct dump *dump, GError **error)
{
    struct trace *trace = dump->trace->trace;
    struct scan_options options = scan_default_options();
    const struct match_options match_options = {.for_records = true};
    struct match *match = match_new(&options, &match_options);
    struct collection arrivals = {0};
    struct scan_result result = {0};
    options.jobs = dump->settings->jobs;
    g_autoptr(GArray) faults = NULL;
    if (match_prepare(match, trace, &arrivals, error) &&
        scan_events(trace, &options, &arrivals, 1, &result, error))
        faults = match_find_faults(match, trace, &result, &arrivals, error);
    if (faults) {
        dump_add_diagnostics(dump, result.diagnostics);
        for (guint i = 0; i < faults->len; i++)
            report_message(dump, trace, &g_array_index(faults, struct match_fault, i));
    }
    collection_clear(&arrivals);
    scan_result_clear(&result);
    match_free(match);
    return faults;
}

static bool print_faults(struct dump *dump, GError **error)
{
    static const char *const words[] = {[SEVERITY_NOTE] = N_("note"),
                                        [SEVERITY_WARNING] = N_("warning"),
                                        [SEVERITY_DAMAGE] = N_("damage")};
    g_autoptr(GPtrArray) faults = diagnostics_sorted(dump->diagnostics);
    for (guint i = 0; i < faults->len; i++) {
        const struct diagnostic *fault = faults->pdata[i];
        g_autofree char *lead = g_strconcat(_(words[fault->severity]), ": ", NULL);
        g_autofree char *text = diagnostic_describe(fault, lead);
        g_autofree char *line = g_strconcat(text, "\n", NULL);
        if (!sink_write(dump->sink, line, strlen(line), error))
            return false;
    }
    return true;
}

bool dump_check(struct dump *dump, GError **error)
{
    if (!check_records(dump, error))
        return false;
    dump_add_diagnostics(dump, dump->trace->diagnostics);
    if (dump->trace->whole && dump->trace->trace->has_events && !check_events(dump, error))
        return false;
    return dump->settings->silent || print_faults(dump, error);
}
