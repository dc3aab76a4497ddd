/* How far the trace can be trusted.  */
#include <math.h>
#include <string.h>

#include "analysis/topic.h"

enum {
    MOST_WARNINGS = 3,
    /* Fewer calls than this cost too little to mention, however short.  */
    MANY_CALLS = 10000,
};

/* Recording a call takes a tracer a tenth of this or more.  */
#define SHORT_CALL_SECONDS 1e-6

static void add_tracer_warnings(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    uint32_t count = 0;
    for (uint32_t i = 0; i < definitions->comment_count; i++)
        if (definitions_is_warning(definitions->comments[i]) && count++ < MOST_WARNINGS) {
            g_autofree char *comment = g_strstrip(g_strdup(definitions->comments[i]));
            report_health(analysis->report, _("The tracer noted: %s"), comment);
        }
    if (count > MOST_WARNINGS)
        report_health(analysis->report,
                      P_("The tracer left %s more warning.", "The tracer left %s more warnings.",
                         count - MOST_WARNINGS),
                      units_count(count - MOST_WARNINGS).text);
    if (count > 0)
        report_finding(analysis->report, INFINITY, NULL, "%s",
                       _("The tracer warned that this trace is incomplete or inexact, so the "
                         "figures may miss part of the run."));
}

static void add_diagnostics(const struct analysis *analysis)
{
    const struct diagnostics *diagnostics = analysis->profile->diagnostics;
    g_auto(GStrv) lines = diagnostics_describe_briefly(diagnostics);
    /* The report names the trace, so its directory need not start every line.  */
    const char *path = analysis->definitions->path;
    const char *slash = strrchr(path, '/');
    size_t directory = slash ? (size_t)(slash - path) + 1 : 0;
    for (char **line = lines; *line; line++)
        report_health(analysis->report, "%s",
                      strncmp(*line, path, directory) == 0 ? *line + directory : *line);
    if (diagnostics_worst(diagnostics) == SEVERITY_DAMAGE)
        report_finding(analysis->report, INFINITY, NULL, "%s",
                       _("The trace is damaged: the figures cover only what could be read."));
    if (analysis->lacks_names)
        report_finding(
            analysis->report, INFINITY, NULL, "%s",
            _("The trace lacks the names of functions, so MPI and start-up cannot be told "
              "from work. Times and shares include them, and no cause of lost time can be named."));
    if (analysis->definitions->resolution_assumed)
        report_finding(analysis->report, INFINITY, NULL, "%s",
                       _("The trace does not say how fast its clock ticks, so all times and rates "
                         "may be off by one factor."));
}

static void add_extent(const struct analysis *analysis)
{
    const struct profile *profile = analysis->profile;
    if (profile->read_until)
        report_health(
            analysis->report,
            _("The trace was read only up to %s, where the interval ends, so any damage after that "
              "was not seen. With --strict, all of it is read."),
            units_seconds(analysis_seconds(analysis, profile->read_until - profile->origin)).text);
}

static void add_skipped(const struct analysis *analysis)
{
    g_autoptr(GPtrArray) kinds = diagnostics_skipped(analysis->profile->diagnostics);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < kinds->len; i++) {
        const struct diagnostic *kind = kinds->pdata[i];
        g_string_append_printf(list, "%s%s (%s)", i ? ", " : "", kind->text,
                               units_count(kind->count).text);
    }
    if (!kinds->len)
        return;
    if (analysis->report->health->len)
        report_health(analysis->report, _("Records of these kinds were skipped: %s."), list->str);
    else
        report_health(analysis->report,
                      _("No problems were found in reading the trace. Records of these kinds were "
                        "skipped: %s."),
                      list->str);
}

static void find_short_calls(const struct analysis *analysis)
{
    uint128 calls = 0;
    uint128 short_calls = 0;
    uint128 short_ticks = 0;
    uint128 most_calls = 0;
    uint32_t most_called = NO_INDEX;
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++) {
        const struct total *total = &analysis->functions[i];
        calls += total->calls.total;
        if (analysis_seconds(analysis, total->inclusive.total) >=
            SHORT_CALL_SECONDS * (double)total->calls.total)
            continue;
        short_calls += total->calls.total;
        short_ticks += total->exclusive.total;
        if (total->calls.total > most_calls) {
            most_calls = total->calls.total;
            most_called = i;
        }
    }
    if (short_calls < MANY_CALLS || short_calls <= calls / 2)
        return;
    report_finding(
        analysis->report, fmax(analysis_stake(analysis, short_ticks), 0), "functions",
        _("%s of the calls are to functions that take under a microsecond, so tracing distorts "
          "their times. Filter them out of the next run, starting with %s."),
        units_percent((double)short_calls / (double)calls).text,
        names_short(analysis->names, most_called))
        ->worst.function = most_called;
}

void topic_health(const struct analysis *analysis)
{
    add_diagnostics(analysis);
    add_extent(analysis);
    add_tracer_warnings(analysis);
    add_skipped(analysis);
    find_short_calls(analysis);
}
