/* --format chrome: the passes over the trace, and the frame of the document.  */
#include "otfdump/timeline/timeline.h"

#include "trace/marker-list.h"
#include "util/error.h"
#include "util/i18n.h"
#include "view/units.h"

enum {
    /* More than the longest ending, whose numbers are not known while measuring.  */
    ENDING_ROOM = 256
};

/* What is read before anything is written.  */
struct survey {
    struct trace *trace;
    struct scan_options options;
    struct scan_result result;
    struct collection messages;
    GArray *markers;
};

static void write_name(struct timeline *timeline, const char *head, uint32_t process,
                       uint32_t named)
{
    timeline_begin(timeline, head, process, 0);
    timeline_put_text(timeline,
                      ",\"args\":{\"name\":", timeline->definitions->processes[named].name);
    buffer_put_string(&timeline->text, "}}");
}

static void write_names(struct timeline *timeline)
{
    const struct definitions *definitions = timeline->definitions;
    g_autofree bool *named = g_new0(bool, definitions->process_count);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        if (!timeline->scan->selected[process])
            continue;
        uint32_t rank = definitions_rank_of(definitions, process);
        if (!named[rank])
            write_name(timeline, "\"ph\":\"M\",\"name\":\"process_name\"", process, rank);
        named[rank] = true;
        write_name(timeline, "\"ph\":\"M\",\"name\":\"thread_name\"", process, process);
    }
}

static bool write_events(struct timeline *timeline, struct survey *survey, GError **error)
{
    buffer_put_string(&timeline->text, "{\"traceEvents\":[");
    write_names(timeline);
    timeline_commit(timeline, UINT64_MAX);
    if (!tracks_write(timeline, survey->trace, &survey->options, error))
        return false;
    messages_write(timeline, &survey->messages);
    markers_write(timeline, survey->markers);
    return true;
}

static void write_ending(struct timeline *timeline)
{
    static const char *const leads[ITEM_KINDS] = {[ITEM_CALL] = ",\"calls_left_out\":",
                                                  [ITEM_MESSAGE] = ",\"messages_left_out\":",
                                                  [ITEM_SAMPLE] = ",\"samples_left_out\":"};
    timeline_put_number(
        timeline,
        "\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"min_duration_ns\":", timeline->minimum);
    for (size_t item = 0; item < ITEM_KINDS; item++)
        timeline_put_number(timeline, leads[item], timeline->left_out[item]);
    buffer_put_string(&timeline->text, "}}\n");
    timeline_flush(timeline);
}

/* Raises the minimum of TIMELINE, which is not written yet, until it fits into LIMIT bytes.  */
static bool fit(struct timeline *timeline, struct survey *survey, uint64_t limit, GError **error)
{
    g_autofree struct sizes *sizes = g_new0(struct sizes, 1);
    sizes->fixed = ENDING_ROOM;
    struct timeline trial = *timeline;
    trial.sizes = sizes;
    bool measured = write_events(&trial, survey, error);
    buffer_clear(&trial.text);
    if (!measured)
        return false;
    if (sizes->fixed > limit)
        return fail(error,
                    _("%s: the names, markers and last counter values alone take %s; raise "
                      "--max-size, or choose fewer processes"),
                    timeline->definitions->path, units_bytes((double)sizes->fixed).text);
    uint64_t picked = sizes_pick(sizes, limit);
    timeline->minimum = MAX(timeline->minimum, picked);
    return true;
}

static void tell_omissions(const struct timeline *timeline, struct diagnostics *diagnostics)
{
    const uint64_t *items = timeline->items, *left_out = timeline->left_out;
    struct place place = {timeline->definitions->path, 0};
    if (!items[ITEM_CALL] && !items[ITEM_MESSAGE] && !items[ITEM_SAMPLE])
        diagnostics_add(diagnostics, SEVERITY_WARNING, place,
                        _("there are no calls in the chosen interval and processes"));
    if (left_out[ITEM_CALL] || left_out[ITEM_MESSAGE] || left_out[ITEM_SAMPLE])
        diagnostics_add(
            diagnostics, SEVERITY_NOTE, place,
            _("left out what is shorter than %s (calls: %s of %s; messages: %s of %s; counter "
              "samples: %s of %s)"),
            units_seconds((double)timeline->minimum / NANOSECONDS_A_SECOND).text,
            units_count(left_out[ITEM_CALL]).text, units_count(items[ITEM_CALL]).text,
            units_count(left_out[ITEM_MESSAGE]).text, units_count(items[ITEM_MESSAGE]).text,
            units_count(left_out[ITEM_SAMPLE]).text, units_count(items[ITEM_SAMPLE]).text);
}

static bool write_timeline(struct dump *dump, struct survey *survey, GError **error)
{
    const struct settings *settings = dump->settings;
    struct timeline timeline = {.definitions = survey->trace->definitions,
                                .scan = &survey->result,
                                .minimum = settings->min_duration,
                                .sink = dump->sink};
    bool done = (!settings->max_size || fit(&timeline, survey, settings->max_size, error)) &&
                write_events(&timeline, survey, error);
    if (done)
        write_ending(&timeline);
    if (done && timeline.error) {
        g_propagate_error(error, g_steal_pointer(&timeline.error));
        done = false;
    }
    if (done)
        tell_omissions(&timeline, dump->diagnostics);
    g_clear_error(&timeline.error);
    buffer_clear(&timeline.text);
    return done;
}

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

bool dump_timeline(struct dump *dump, const char *name, GError **error)
{
    if (!dump->trace->whole)
        return fail(error,
                    _("%s: is only a part of a trace; for a timeline, name the trace and choose "
                      "with --processes"),
                    name);
    if (!dump->trace->trace->has_events)
        return fail(error, _("%s: the trace has no events, so it has no timeline"), name);
    struct survey survey = {.trace = dump->trace->trace, .options = scan_default_options()};
    survey.options.jobs = dump->settings->jobs;
    survey.options.read_all = dump->settings->strict;
    survey.options.processes = dump->settings->processes;
    survey.options.interval = interval_of(dump);
    survey.markers = dump->settings->skipped[SECTION_MARKERS]
                         ? g_array_new(FALSE, FALSE, sizeof(struct listed_marker))
                         : marker_list_read(dump->trace, dump->diagnostics, error);
    if (!survey.markers)
        return false;
    bool done =
        messages_read(survey.trace, &survey.options, &survey.result, &survey.messages, error);
    if (done) {
        dump_add_diagnostics(dump, survey.result.diagnostics);
        done = write_timeline(dump, &survey, error);
    }
    collection_clear(&survey.messages);
    scan_result_clear(&survey.result);
    g_array_unref(survey.markers);
    return done;
}
