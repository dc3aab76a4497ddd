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
        if (!timeline->dump->scan.selected[process])
            continue;
        uint32_t rank = definitions_rank_of(definitions, process);
        if (!named[rank])
            write_name(timeline, "\"ph\":\"M\",\"name\":\"process_name\"", process, rank);
        named[rank] = true;
        write_name(timeline, "\"ph\":\"M\",\"name\":\"thread_name\"", process, process);
    }
}

static bool write_events(struct timeline *timeline)
{
    buffer_put_string(&timeline->text, "{\"traceEvents\":[");
    write_names(timeline);
    timeline_commit(timeline, UINT64_MAX);
    if (!tracks_write(timeline))
        return false;
    messages_write(timeline);
    markers_write(timeline);
    return true;
}

static void write_ending(struct timeline *timeline)
{
    static const char *const leads[ITEM_KINDS] = {[ITEM_CALL] = ",\"calls_left_out\":",
                                                  [ITEM_MESSAGE] = ",\"messages_left_out\":",
                                                  [ITEM_SAMPLE] = ",\"samples_left_out\":"};
    buffer_put_number(
        &timeline->text,
        "\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"min_duration_ns\":", timeline->minimum);
    for (size_t item = 0; item < ITEM_KINDS; item++)
        buffer_put_number(&timeline->text, leads[item], timeline->left_out[item]);
    buffer_put_string(&timeline->text, "}}\n");
    dump_flush(timeline->dump, &timeline->text);
}

/* Raises the minimum of TIMELINE, which is not written yet, until it fits into LIMIT bytes.  */
static bool fit(struct timeline *timeline, uint64_t limit)
{
    g_autofree struct sizes *sizes = g_new0(struct sizes, 1);
    sizes->fixed = ENDING_ROOM;
    struct timeline trial = *timeline;
    trial.sizes = sizes;
    bool measured = write_events(&trial);
    buffer_clear(&trial.text);
    if (!measured)
        return false;
    if (sizes->fixed > limit)
        return fail(&timeline->dump->error,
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

static void tell_corrections(const struct timeline *timeline, struct diagnostics *diagnostics)
{
    struct place place = {timeline->definitions->path, 0};
    uint64_t largest = 0, backward = timeline->backward_messages;
    for (uint32_t i = 0; i < timeline->messages.clocks.knot_count; i++)
        largest = MAX(largest, (uint64_t)ABS(timeline->messages.clocks.knots[i].offset));
    if (largest)
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        _("the clocks of the processes disagree; corrected them by up to %s"),
                        units_seconds(definitions_seconds(timeline->definitions, largest)).text);
    if (backward)
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        P_("%s message is received before it is sent, whatever the correction of "
                           "the clocks; it has no arrow",
                           "%s messages are received before they are sent, whatever the correction "
                           "of the clocks; they have no arrows",
                           backward),
                        units_count(backward).text);
}

/* A correction may move an event before the first that was recorded.  */
static uint64_t corrected_origin(const struct timeline *timeline)
{
    const struct scan_result *scan = &timeline->dump->scan;
    uint64_t origin = scan->origin;
    for (uint32_t process = 0; process < scan->lifetimes.process_count; process++)
        FOR_EACH_ROW (struct lifetime, life, &scan->lifetimes, process)
            origin = MIN(origin, clocks_correct(&timeline->messages.clocks, process, life->first));
    return origin;
}

static void write_timeline(struct timeline *timeline)
{
    struct dump *dump = timeline->dump;
    timeline->definitions = dump->trace->trace->definitions;
    timeline->origin = corrected_origin(timeline);
    if ((dump->settings->max_size && !fit(timeline, dump->settings->max_size)) ||
        !write_events(timeline))
        return;
    write_ending(timeline);
    if (!dump->error) {
        tell_omissions(timeline, dump->diagnostics);
        tell_corrections(timeline, dump->diagnostics);
    }
}

void dump_timeline(struct dump *dump)
{
    if (!dump_prepare_scan(dump))
        return;
    g_autoptr(GArray) markers =
        dump->settings->skipped[SECTION_MARKERS]
            ? g_array_new(FALSE, FALSE, sizeof(struct listed_marker))
            : marker_list_read(dump->trace, dump->diagnostics, &dump->error);
    struct timeline timeline = {dump, .markers = markers, .minimum = dump->settings->min_duration};
    if (markers && message_ends_read(&timeline.messages, dump))
        write_timeline(&timeline);
    message_ends_clear(&timeline.messages);
    buffer_clear(&timeline.text);
}
