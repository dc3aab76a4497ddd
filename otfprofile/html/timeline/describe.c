/* What the page knows of the timeline before any tile: rows, counters, markers and phases.  */
#include "analysis/waits.h"
#include "otfprofile/html/timeline/timeline.h"
#include "trace/cut/cut.h"

enum {
    MOST_ITERATIONS = 20000,
    LONGEST_MARKER = 300
};

static void add_time(struct json *json, const char *key, const struct timeline *timeline,
                     uint32_t process, uint64_t recorded)
{
    uint64_t time =
        process == NO_INDEX ? recorded : clocks_correct(timeline->clocks, process, recorded);
    json_real(json, key, timeline_offset(timeline, time));
}

static uint32_t deepest_stack(const struct profile *profile, uint32_t process)
{
    g_autofree uint32_t *depths = g_new(uint32_t, profile->calls.of[process].count + 1);
    uint32_t deepest = 0, count = 0;
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process) {
        depths[count] = row->parent < count ? depths[row->parent] + 1 : 1;
        deepest = MAX(deepest, depths[count]);
        count++;
    }
    return deepest;
}

static void add_row(struct json *json, const struct timeline *timeline, uint32_t process)
{
    const struct profile *profile = timeline->profile;
    const struct process *definition = &profile->definitions->processes[process];
    const struct lifetime *life = profile_lifetime(profile, process);
    json_begin_object(json, NULL);
    json_integer(json, "id", definition->id);
    json_string(json, "label", names_process(timeline->names, process));
    if (definition->parent != NO_INDEX)
        json_bool(json, "child", true);
    json_integer(json, "levels", deepest_stack(profile, process));
    if (life) {
        json_begin_array(json, "life");
        add_time(json, NULL, timeline, process, life->first);
        add_time(json, NULL, timeline, process, life->last);
        json_end_array(json);
    }
    if (profile->counters.of[process].count) {
        json_begin_array(json, "counters");
        FOR_EACH_ROW (struct counter_row, row, &profile->counters, process)
            json_integer(json, NULL, row->counter);
        json_end_array(json);
    }
    json_end_object(json);
}

static void add_counters(struct json *json, const struct definitions *definitions)
{
    json_begin_array(json, "counters");
    for (uint32_t i = 0; i < definitions->counter_count; i++) {
        json_begin_object(json, NULL);
        json_integer(json, "id", definitions->counters[i].id);
        json_string(json, "name", definitions->counters[i].name);
        json_string(json, "unit", definitions->counters[i].unit);
        json_bool(json, "accumulates", definitions->counters[i].accumulates);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_markers(struct json *json, const struct timeline *timeline, guint most)
{
    json_integer(json, "markerCount", timeline->markers->len);
    json_bool(json, "markersDamaged", timeline->markers_damaged);
    json_begin_array(json, "markers");
    for (guint i = 0; i < MIN(timeline->markers->len, most); i++) {
        const struct listed_marker *marker =
            &g_array_index(timeline->markers, struct listed_marker, i);
        uint32_t process =
            marker->has_process
                ? definitions_find_process(timeline->profile->definitions, marker->process_id)
                : NO_INDEX;
        g_autofree char *name = g_strndup(marker->name, LONGEST_MARKER);
        g_autofree char *text = g_strndup(marker->text, LONGEST_MARKER);
        json_begin_object(json, NULL);
        json_integer(json, "id", process == NO_INDEX ? 0 : marker->process_id);
        add_time(json, "time", timeline, process, marker->time);
        json_string(json, "name", name ? name : "");
        json_string(json, "text", text ? text : "");
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_phase(struct json *json, const struct timeline *timeline, const struct phase *phase)
{
    uint32_t step = phase->iteration_count / (MOST_ITERATIONS / timeline->phases->count + 1) + 1;
    json_begin_object(json, NULL);
    json_string(json, "kind", phase_kind_key(phase->kind));
    add_time(json, "begin", timeline, NO_INDEX, phase->begin);
    add_time(json, "end", timeline, NO_INDEX, phase->end);
    json_integer(json, "count", phase->iteration_count);
    json_integer(json, "skipped", phase->skipped);
    json_integer(json, "step", step);
    json_begin_array(json, "iterations");
    for (uint32_t i = 0; i < phase->iteration_count; i += step)
        add_time(json, NULL, timeline, NO_INDEX, phase->iterations[i].begin);
    json_end_array(json);
    json_end_object(json);
}

static void add_phases(struct json *json, const struct timeline *timeline)
{
    if (!timeline->phases) {
        json_null(json, "phases");
        return;
    }
    json_begin_array(json, "phases");
    for (unsigned i = 0; i < timeline->phases->count; i++)
        add_phase(json, timeline, &timeline->phases->list[i]);
    json_end_array(json);
}

/* The stretches that otfshrink cut out between those that it kept.  */
static void add_gaps(struct json *json, const struct timeline *timeline)
{
    g_autoptr(GArray) gaps = cut_list_gaps(timeline->profile->definitions);
    json_begin_array(json, "gaps");
    for (guint i = 0; i < gaps->len; i++) {
        const struct cut_window *gap = &g_array_index(gaps, struct cut_window, i);
        json_begin_object(json, NULL);
        add_time(json, "from", timeline, NO_INDEX, gap->from);
        add_time(json, "to", timeline, NO_INDEX, gap->to);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_links(struct json *json, const struct links *links)
{
    if (!links) {
        json_null(json, "links");
        return;
    }
    json_begin_object(json, "links");
    json_begin_array(json, "patterns");
    for (enum wait_pattern pattern = 0; pattern < WAIT_PATTERN_COUNT; pattern++)
        json_string(json, NULL, waits_pattern_title(pattern));
    json_end_array(json);
    json_begin_array(json, "counts");
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        json_integer(json, NULL, links->of[kind].kept->len + links->of[kind].dropped);
    json_end_array(json);
    json_begin_array(json, "kept");
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        json_integer(json, NULL, links->of[kind].kept->len);
    json_end_array(json);
    json_end_object(json);
}

/* The words that make a shell name the trace.  */
static void add_operand(struct json *json, const char *path)
{
    bool is_plain = path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-+")] == '\0';
    g_autofree char *quoted = is_plain ? g_strdup(path) : g_shell_quote(path);
    json_string(json, "operand", quoted);
}

void timeline_describe(struct json *json, const struct timeline *timeline, const GArray *rows,
                       guint most_markers)
{
    const struct definitions *definitions = timeline->profile->definitions;
    struct tick_range span = timeline_span(timeline);
    /* A page is passed on, so it does not tell in which directory the trace lies.  */
    g_autofree char *file = g_path_get_basename(definitions->path);
    add_operand(json, file);
    add_time(json, "from", timeline, NO_INDEX, span.from);
    add_time(json, "to", timeline, NO_INDEX, span.to - 1);
    json_bool(json, "corrected", clocks_are_corrected(timeline->clocks));
    json_begin_array(json, "rows");
    for (guint i = 0; i < rows->len; i++)
        add_row(json, timeline, g_array_index(rows, uint32_t, i));
    json_end_array(json);
    add_counters(json, definitions);
    add_markers(json, timeline, most_markers);
    add_phases(json, timeline);
    add_gaps(json, timeline);
    add_links(json, timeline->links);
}
