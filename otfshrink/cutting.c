#include "otfshrink/cutting.h"

#include <math.h>
#include <unistd.h>

#include "util/i18n.h"
#include "util/program.h"
#include "view/names.h"
#include "view/units.h"

/* Second 0 is the first event of any stream, kept or not, as for otfprofile.  */
static bool find_origin(const struct trace *trace, uint64_t *origin, GError **error)
{
    *origin = trace->definitions->cut_origin;
    if (trace->definitions->cut || !trace->has_events)
        return true;
    g_autofree struct batch *batch = g_new(struct batch, 1);
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
    struct reading reading = {BUFSIZ, diagnostics_new(), .missing = missing};
    uint64_t first = UINT64_MAX;
    bool done = true;
    for (uint32_t i = 0; done && i < trace->stream_count; i++) {
        struct cursor *cursor = cursor_open(trace, i, &reading);
        done = cursor_read(cursor, batch, error);
        if (done && batch->event_count)
            first = MIN(first, batch->events[0].time);
        cursor_close(cursor);
    }
    diagnostics_free(reading.diagnostics);
    *origin = first == UINT64_MAX ? 0 : first;
    return done;
}

static int compare_windows(const void *left, const void *right)
{
    return COMPARE(((const struct cut_window *)left)->from,
                   ((const struct cut_window *)right)->from);
}

static bool add_windows(struct cut *cut, const struct definitions *definitions, const GArray *parts,
                        GError **error)
{
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        struct tick_range range =
            interval_ticks(&part->interval, cut->origin, definitions->ticks_per_second);
        g_array_append_vals(cut->windows, &(struct cut_window){range.from, range.to, part->weight},
                            1);
    }
    g_array_sort(cut->windows, compare_windows);
    for (guint i = 1; i < cut->windows->len; i++)
        if (cut_window_at(cut, i)->from < cut_window_at(cut, i - 1)->to) {
            g_set_error_literal(error, SHRINK_ERROR, SHRINK_ERROR_TIME,
                                _("the intervals of --time overlap"));
            return false;
        }
    return true;
}

/* The fewest ticks that are no shorter than SECONDS.  */
static uint64_t ticks_in(double seconds, const struct definitions *definitions)
{
    /* A decimal fraction is not exact, so the product may lie just above a whole number.  */
    double ticks = ceil(seconds * (double)definitions->ticks_per_second * (1 - 1e-12));
    return ticks < 0x1p64 ? (uint64_t)ticks : UINT64_MAX;
}

/* As it is recorded, demangled, shown in a report, or without its parameters.  */
static bool has_name(const struct definitions *definitions, const struct names *names,
                     uint32_t function, const char *pattern)
{
    const char *whole = names_long(names, function);
    g_autofree char *bare = g_strndup(whole, strcspn(whole, "("));
    return g_pattern_match_simple(pattern, definitions->functions[function].name) ||
           g_pattern_match_simple(pattern, whole) || g_pattern_match_simple(pattern, bare) ||
           g_pattern_match_simple(pattern, names_short(names, function));
}

/* Adds to CUT those PATTERNS that match a function other than start-up.  */
static bool *find_ignored(struct cut *cut, const struct definitions *definitions,
                          const GPtrArray *patterns)
{
    if (!patterns->len)
        return NULL;
    bool *ignored = g_new0(bool, definitions->function_count + 1);
    struct names *names = names_new(definitions);
    for (guint i = 0; i < patterns->len; i++) {
        bool matches = false, spares = false;
        for (uint32_t function = 0; function < definitions->function_count; function++) {
            if (!has_name(definitions, names, function, patterns->pdata[i]))
                continue;
            if (cut_is_startup(&definitions->functions[function]))
                spares = true;
            else
                matches = ignored[function] = true;
        }
        if (spares)
            program_complain(_("%s: kept the start-up that --ignore '%s' matches, since its time "
                               "would count as work"),
                             definitions->path, (const char *)patterns->pdata[i]);
        if (matches)
            g_ptr_array_add(cut->ignored, g_strdup(patterns->pdata[i]));
        else if (!spares)
            program_complain(_("%s: no function matches --ignore '%s'"), definitions->path,
                             (const char *)patterns->pdata[i]);
    }
    names_free(names);
    return ignored;
}

static void print_result(const struct trace *trace, const struct settings *settings,
                         const struct cut *cut, const struct shrink_result *result)
{
    printf(_("The trace had %s, and now has %s.\n"), units_bytes((double)result->input_size).text,
           units_bytes((double)result->size).text);
    struct quantity shortest =
        units_seconds(definitions_seconds(trace->definitions, result->min_duration));
    if (settings->max_size && result->min_duration > cut->min_duration)
        printf(result->thins_operations
                   ? _("To fit, calls shorter than %s are gone, and so are their messages and "
                       "other operations.\n")
                   : _("To fit, calls shorter than %s are gone, unless they communicate or do "
                       "I/O.\n"),
               shortest.text);
    printf(_("The error of the functions' times is %s, in the processes and the time that stay.\n"),
           units_percent(result->error).text);
}

bool cutting_run(const struct trace *trace, const struct shrink_plan *plan,
                 const struct settings *settings, GError **error)
{
    const struct definitions *definitions = trace->definitions;
    struct cut *cut = cut_new();
    cut->min_duration = ticks_in(settings->min_duration, definitions);
    g_autofree bool *ignored = find_ignored(cut, definitions, settings->ignored);
    bool on_terminal = isatty(STDOUT_FILENO);
    bool shows_progress = settings->progress || (on_terminal && !settings->quiet);
    struct cut_request cutting = {cut,
                                  ignored,
                                  settings->max_size,
                                  settings->jobs,
                                  shows_progress ? progress_new(stdout, on_terminal, NULL) : NULL,
                                  diagnostics_new()};
    struct shrink_request request = {.name = settings->output, .cutting = &cutting};
    struct shrink_result result;
    bool done = find_origin(trace, &cut->origin, error) &&
                add_windows(cut, definitions, settings->parts, error) &&
                trace_shrink(trace, plan, &request, &result, error);
    program_diagnose(cutting.diagnostics, false);
    if (done && !settings->quiet)
        print_result(trace, settings, cut, &result);
    diagnostics_free(cutting.diagnostics);
    progress_free(cutting.progress);
    cut_free(cut);
    return done;
}
