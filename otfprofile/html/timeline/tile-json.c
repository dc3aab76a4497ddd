/* A tile as JSON.  Its long lists are bytes in base64, with integers in LEB128.  */
#include <math.h>

#include "otfprofile/html/timeline/tile.h"
#include "util/idmap.h"

enum {
    LONGEST_INTEGER = 10,
    FULL_SHARE = 255
};

struct writer {
    struct json *json;
    const struct timeline *timeline;
    const struct tile *tile;
    GArray *callees;     /* struct edge: the distinct functions and call sites */
    struct idmap places; /* of those */
};

static inline guint8 *put_integer(guint8 *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (guint8)(value | 0x80);
    *at++ = (guint8)value;
    return at;
}

static guint8 *put_float(guint8 *at, float value)
{
    guint32 bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = GUINT32_TO_LE(bits);
    return (guint8 *)memcpy(at, &bits, sizeof bits) + sizeof bits;
}

static void write_bytes(struct json *json, const char *key, const guint8 *begin, const guint8 *end)
{
    g_autofree char *text = g_base64_encode(begin, (gsize)(end - begin));
    json_verbatim(json, key, "\"");
    g_string_append_c(g_string_append(json->text, text), '"');
}

static uint64_t corrected(const struct writer *writer, const struct lane *lane, uint64_t time)
{
    const struct clocks *clocks = writer->timeline->clocks;
    return clocks_are_corrected(clocks) ? clocks_correct(clocks, lane->process, time) : time;
}

static void write_time(const struct writer *writer, const char *key, const struct lane *lane,
                       uint64_t time)
{
    json_real(writer->json, key, timeline_offset(writer->timeline, corrected(writer, lane, time)));
}

static uint32_t place_callee(struct writer *writer, const struct edge *enter)
{
    struct edge callee = {0, enter->function,
                          enter->flags & ~(uint32_t)(EDGE_OMITS | EDGE_RESUMED)};
    uint64_t key = idmap_pair(callee.flags, callee.function);
    uint32_t place = idmap_get(&writer->places, key);
    if (place == NO_INDEX) {
        idmap_set(&writer->places, key, place = writer->callees->len);
        g_array_append_val(writer->callees, callee);
    }
    return place;
}

/* An edge is 4 * the time since the previous one + 2 if it is a leave + 1 if calls are left out
   after it.  Unless it is a leave, its callee plus one follows, or 0.  */
static void write_calls(struct writer *writer, const struct lane *lane)
{
    const struct call_list *calls = &lane->calls;
    g_autofree guint8 *bytes = g_malloc(calls->count * 2 * LONGEST_INTEGER + 1);
    guint8 *at = bytes;
    uint64_t clock = corrected(writer, lane, calls->edges[0].time);
    for (const struct edge *edge = calls->edges; edge < calls->edges + calls->count; edge++) {
        uint64_t time = MAX(corrected(writer, lane, edge->time), clock);
        at = put_integer(at, MIN(time - clock, UINT64_MAX >> 2) << 2 |
                                 (edge->flags & EDGE_LEAVE ? 2U : 0) |
                                 (edge->flags & EDGE_OMITS ? 1U : 0));
        if (!(edge->flags & EDGE_LEAVE))
            at = put_integer(at, edge->flags & EDGE_ENTER ? place_callee(writer, edge) + 1 : 0);
        clock = time;
    }
    write_time(writer, "start", lane, calls->edges[0].time);
    json_integer(writer->json, "shortest", calls->shortest);
    write_bytes(writer->json, "edges", bytes, at);
}

/* Adds SIGN times the stretch from BEGIN to END to the TICKS of the bins of AXIS.  */
static void spread(const struct bin_axis *axis, uint64_t *ticks, uint64_t begin, uint64_t end,
                   uint64_t sign)
{
    begin = MAX(begin, axis->first << axis->shift);
    for (uint64_t bin = (begin >> axis->shift) - axis->first; begin < end && bin < axis->count;
         bin++) {
        uint64_t last = MIN(begin | ((UINT64_C(1) << axis->shift) - 1), end - 1);
        ticks[bin] += sign * (last - begin + 1);
        begin = last + 1;
    }
}

static uint64_t *ticks_of(const GArray *binned, const struct definitions *definitions,
                          const struct edge *enter)
{
    uint32_t series = enter->flags & EDGE_STARTUP ? bin_startup_series(definitions)
                                                  : definitions->functions[enter->function].group;
    for (guint i = 0; i < binned->len; i++)
        if (g_array_index(binned, struct binned_series, i).series == series)
            return g_array_index(binned, struct binned_series, i).ticks;
    return NULL;
}

/* Takes from BINNED the time that the lane's calls account for, and adds the rest to UNKNOWN.
   Returns whether any calls are left out.  */
static bool find_unknown(const struct writer *writer, const struct lane *lane, const GArray *binned,
                         uint64_t *unknown)
{
    const struct profile *profile = writer->timeline->profile;
    const struct edge *last = lane->calls.edges + lane->calls.count - 1;
    g_autofree uint64_t **open = g_new(uint64_t *, lane->calls.count + 1);
    size_t depth = 0;
    bool omits = false;
    open[0] = NULL;
    for (const struct edge *edge = lane->calls.edges; edge <= last; edge++) {
        uint64_t end = edge < last ? edge[1].time : profile_lifetime(profile, lane->process)->last;
        if (edge->flags & EDGE_ENTER)
            open[++depth] = ticks_of(binned, profile->definitions, edge);
        else if (edge->flags & EDGE_LEAVE && depth)
            depth--;
        omits |= edge->flags & EDGE_OMITS;
        if (edge->flags & EDGE_OMITS)
            spread(&lane->axis, unknown, edge->time, end, 1);
        else if (open[depth])
            spread(&lane->axis, open[depth], edge->time, end, UINT64_MAX);
    }
    return omits;
}

/* For each bin: how the stretches with calls left out divide among the series.  */
static void write_bins(struct writer *writer, const struct lane *lane)
{
    const struct bin_axis *axis = &lane->axis;
    struct json *json = writer->json;
    g_autoptr(GArray) binned = bins_extract(lane->source, axis, lane->process);
    g_autofree uint64_t *unknown = g_new0(uint64_t, axis->count);
    if (!find_unknown(writer, lane, binned, unknown))
        return;
    json_begin_object(json, "bins");
    uint64_t last = (axis->first + axis->count - 1) << axis->shift;
    write_time(writer, "from", lane, axis->first << axis->shift);
    write_time(writer, "to", lane, add_saturating(last, UINT64_C(1) << axis->shift));
    json_integer(json, "count", axis->count);
    json_begin_array(json, "series");
    g_autofree guint8 *shares = g_malloc((size_t)binned->len * axis->count + 1);
    guint8 *end = shares;
    for (guint i = 0; i < binned->len; i++) {
        const struct binned_series *series = &g_array_index(binned, struct binned_series, i);
        bool used = false;
        for (uint32_t bin = 0; bin < axis->count; bin++) {
            double share = unknown[bin] ? (double)series->ticks[bin] / (double)unknown[bin] : 0;
            used |= (end[bin] = (guint8)(FULL_SHARE * MIN(share, 1) + 0.5));
        }
        if (used) {
            json_integer(json, NULL, series->series);
            end += axis->count;
        }
    }
    json_end_array(json);
    write_bytes(json, "shares", shares, end);
    json_end_object(json);
}

/* A step is its length, then its least and its greatest value.  */
static void write_curve(struct writer *writer, const struct lane *lane, uint32_t counter)
{
    const struct timeline *timeline = writer->timeline;
    const struct definitions *definitions = timeline->profile->definitions;
    bool finer = lane->source != timeline->recording;
    g_autoptr(GArray) steps =
        curve_extract(recorded_curves(timeline->recording, lane->process),
                      finer ? recorded_curves(lane->source, lane->process) : (struct rows){0},
                      counter, timeline_recorded(timeline, lane->process, writer->tile->range));
    if (steps->len < 2)
        return;
    const struct curve_step *step = (const struct curve_step *)steps->data;
    bool grows = definitions->counters[counter].accumulates;
    uint64_t end = profile_lifetime(timeline->profile, lane->process)->last;
    uint64_t clock = corrected(writer, lane, step[0].end);
    g_autofree guint8 *bytes = g_malloc(steps->len * (LONGEST_INTEGER + 2 * sizeof(float)));
    guint8 *at = bytes;
    for (guint i = 1; i < steps->len && !(grows && step[i].end == UINT64_MAX); i++) {
        uint64_t time = MAX(corrected(writer, lane, MIN(step[i].end, end)), clock);
        float rate = step[i].rate * (float)definitions->ticks_per_second;
        at = put_integer(at, time - clock);
        at = put_float(put_float(at, grows ? rate : step[i].low), grows ? rate : step[i].high);
        clock = time;
    }
    json_begin_object(writer->json, NULL);
    json_integer(writer->json, "counter", counter);
    write_time(writer, "start", lane, step[0].end);
    write_bytes(writer->json, "steps", bytes, at);
    json_end_object(writer->json);
}

static void write_lane(struct writer *writer, const struct lane *lane)
{
    const struct profile *profile = writer->timeline->profile;
    struct json *json = writer->json;
    if (!lane->calls.count || !profile_lifetime(profile, lane->process))
        return;
    json_begin_object(json, NULL);
    json_integer(json, "id", profile->definitions->processes[lane->process].id);
    write_calls(writer, lane);
    if (lane->calls.shortest)
        write_bins(writer, lane);
    json_begin_array(json, "curves");
    FOR_EACH_ROW (struct counter_row, row, &profile->counters, lane->process)
        if (writer->tile->counter == row->counter || writer->tile->counter == ALL_COUNTERS)
            write_curve(writer, lane, row->counter);
    json_end_array(json);
    json_end_object(json);
}

static void write_source(struct json *json, const char *key, const struct definitions *definitions,
                         uint32_t index)
{
    if (index >= definitions->source_line_count)
        return;
    const struct source_line *source = &definitions->source_lines[index];
    g_autofree char *text = g_strdup_printf("%s:%u", source->file, source->line);
    json_string(json, key, source->line ? text : source->file);
}

static void write_callees(const struct writer *writer)
{
    const struct definitions *definitions = writer->timeline->profile->definitions;
    struct json *json = writer->json;
    json_begin_array(json, "callees");
    for (guint i = 0; i < writer->callees->len; i++) {
        const struct edge *callee = &g_array_index(writer->callees, struct edge, i);
        const struct function *function = &definitions->functions[callee->function];
        json_begin_object(json, NULL);
        json_string(json, "name", names_short(writer->timeline->names, callee->function));
        json_integer(json, "series",
                     callee->flags & EDGE_STARTUP ? bin_startup_series(definitions)
                                                  : function->group);
        write_source(json, "source", definitions, function->source);
        write_source(json, "site", definitions, (callee->flags >> EDGE_SITE_SHIFT) - 1);
        json_end_object(json);
    }
    json_end_array(json);
}

/* 0, -1, 1, -2... become 0, 1, 2, 3...  */
static uint64_t signed_difference(uint64_t a, uint64_t b)
{
    return a >= b ? 2 * (a - b) : 2 * (b - a) - 1;
}

/* A link is its begin and its length, both signed, the ids of its processes, its detail and its
   bytes.  */
static void write_links(const struct writer *writer, const char *key, enum link_kind kind)
{
    const struct profile *profile = writer->timeline->profile;
    const struct process *processes = profile->definitions->processes;
    const GArray *links = writer->tile->links[kind];
    g_autofree guint8 *bytes = g_malloc((size_t)links->len * 6 * LONGEST_INTEGER + 1);
    guint8 *at = bytes;
    for (guint i = 0; i < links->len; i++) {
        const struct link *link = &g_array_index(links, struct link, i);
        at = put_integer(at, signed_difference(link->begin, profile->origin));
        at = put_integer(at, signed_difference(link->end, link->begin));
        at = put_integer(at, link->from == NO_INDEX ? 0 : processes[link->from].id);
        at = put_integer(at, processes[link->to].id);
        at = put_integer(put_integer(at, link->detail), link->bytes);
    }
    json_begin_object(writer->json, key);
    json_integer(writer->json, "count", writer->tile->link_counts[kind]);
    write_bytes(writer->json, "links", bytes, at);
    json_end_object(writer->json);
}

void tile_write(struct json *json, const char *key, const struct timeline *timeline,
                const struct tile *tile)
{
    struct writer writer = {
        json, timeline, tile, g_array_new(FALSE, FALSE, sizeof(struct edge)), {0}};
    json_begin_object(json, key);
    json_real(json, "from", timeline_offset(timeline, tile->range.from));
    json_real(json, "to", timeline_offset(timeline, tile->range.to));
    json_begin_array(json, "lanes");
    for (guint i = 0; i < tile->lanes->len; i++)
        write_lane(&writer, &g_array_index(tile->lanes, struct lane, i));
    json_end_array(json);
    write_callees(&writer);
    write_links(&writer, "messages", LINK_MESSAGE);
    write_links(&writer, "waits", LINK_WAIT);
    write_links(&writer, "critical", LINK_CRITICAL);
    json_end_object(json);
    g_array_unref(writer.callees);
    idmap_clear(&writer.places);
}
