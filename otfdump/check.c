/* --check: every fault of a trace, each on a line of its own.  */

#include <inttypes.h>

#include "match/match.h"
#include "otfdump/flow/pipeline.h"
#include "util/i18n.h"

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
static void check_events(struct dump *dump)
{
    struct trace *trace = dump->trace->trace;
    const struct match_options options = {.for_records = true};
    struct match *match = match_new(&dump->options, &options);
    struct collection arrivals = {0};
    g_autoptr(GArray) faults = NULL;
    if (match_prepare(match, trace, &arrivals, &dump->error) && dump_scan(dump, &arrivals, 1))
        faults = match_find_faults(match, trace, &dump->scan, &arrivals, &dump->error);
    for (guint i = 0; faults && i < faults->len; i++)
        report_message(dump, trace, &g_array_index(faults, struct match_fault, i));
    collection_clear(&arrivals);
    match_free(match);
}

static void print_faults(struct dump *dump)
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
        dump_write(dump, line, strlen(line));
    }
}

void dump_check(struct dump *dump)
{
    dump->filter.calls.faults = dump->diagnostics;
    if (!pipeline_run(dump, SECTIONS_ALL, dump->diagnostics, NULL, NULL))
        return;
    calls_report_open(&dump->filter.calls);
    dump_add_diagnostics(dump, dump->trace->diagnostics);
    if (dump->trace->whole && dump->trace->trace->has_events && dump_prepare_scan(dump))
        check_events(dump);
    if (!dump->settings->silent)
        print_faults(dump);
}
