/* Where processes wait, and for whom.  */
#include "analysis/waits.h"

#include "analysis/charts.h"
#include "analysis/ranking.h"
#include "metric/keyed.h"

enum {
    MOST_PLACES = 20,
    MOST_PARTS = 64,
    /* A call path is shown as its last few functions.  */
    PATH_LEVELS = 3
};

const char *waits_pattern_title(enum wait_pattern pattern)
{
    static const char *const titles[WAIT_PATTERN_COUNT] = {
        [WAIT_LATE_SENDER] = N_("late sender"),
        [WAIT_LATE_RECEIVER] = N_("late receiver"),
        [WAIT_BARRIER] = N_("wait at barrier"),
        [WAIT_NXN] = N_("wait at N x N"),
        [WAIT_LATE_BROADCAST] = N_("late broadcast"),
        [WAIT_EARLY_REDUCE] = N_("early reduce"),
        [WAIT_LATE_ROOT] = N_("late root"),
        [WAIT_EARLY_SCAN] = N_("early scan"),
        [WAIT_FENCE] = N_("wait at fence"),
        [WAIT_WINDOW_LOCK] = N_("wait for a window's lock"),
        [WAIT_LATE_POST] = N_("late post"),
        [WAIT_LATE_COMPLETE] = N_("late complete"),
        [WAIT_FILE] = N_("wait at file operation"),
        [WAIT_THREAD_BARRIER] = N_("wait at thread barrier"),
        [WAIT_LOCK] = N_("wait for a lock"),
        [WAIT_JOIN] = N_("wait at join"),
        [WAIT_TASK] = N_("wait for a task"),
        [WAIT_DEVICE] = N_("wait for a device"),
    };
    return _(titles[pattern]);
}

const char *waits_function_title(const struct analysis *analysis, uint32_t function,
                                 uint32_t process)
{
    if (function == CAUSE_UNEXPLAINED)
        return _("(unexplained)");
    if (function == NO_INDEX && process != NO_INDEX &&
        analysis->definitions->processes[process].kind == PROCESS_DEVICE)
        return _("(transfer, or no call)");
    return function == NO_INDEX ? _("(outside any call)") : names_short(analysis->names, function);
}

/* The waits of one pattern on one call path.  */
struct place_total {
    struct spread ticks;
    uint128 count;
    uint32_t path;
    enum wait_pattern pattern;
};

static GArray *total_places(const struct profile *profile)
{
    struct keyed_rows places = {0};
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        const struct call_row *calls = profile->calls.of[process].data;
        FOR_EACH_ROW (struct wait_row, wait, &profile->waits, process) {
            uint32_t path = calls[wait->row].path;
            struct place_total *place =
                keyed_rows_get(&places, idmap_pair(path, wait->pattern), sizeof *place);
            place->path = path;
            place->pattern = wait->pattern;
            place->count += wait->count;
            spread_add(&place->ticks, process, wait->ticks, true);
        }
    }
    return keyed_rows_take_array(&places, sizeof(struct place_total));
}

static void add_patterns(const struct analysis *analysis, struct section *section,
                         const GArray *places)
{
    uint128 ticks[WAIT_PATTERN_COUNT] = {0}, counts[WAIT_PATTERN_COUNT] = {0};
    for (guint i = 0; i < places->len; i++) {
        const struct place_total *place = &g_array_index(places, struct place_total, i);
        ticks[place->pattern] += place->ticks.total;
        counts[place->pattern] += place->count;
    }
    struct ranking order = {.limit = WAIT_PATTERN_COUNT};
    for (uint32_t pattern = 0; pattern < WAIT_PATTERN_COUNT; pattern++)
        if (counts[pattern])
            ranking_offer(&order, pattern, (double)ticks[pattern]);
    struct table *table = section_table(section, "wait_patterns", _("Waiting by pattern"));
    table->caption =
        _("Summed over processes. The share is of the time in calls, without start-up.");
    table->summary_rows = WAIT_PATTERN_COUNT;
    table_column(table, "pattern", _("Pattern"), KIND_TEXT);
    table_column(table, "time", _("Time"), KIND_SECONDS);
    struct column *share = table_column(table, "share", _("Share"), KIND_PERCENT);
    share->bar = true;
    share->bar_full = 1;
    table_column(table, "count", _("Waits"), KIND_COUNT);
    for (size_t i = 0; i < order.count; i++) {
        table_row(table);
        table_text(table, waits_pattern_title(order.indexes[i]));
        table_number(table, analysis_seconds(analysis, ticks[order.indexes[i]]));
        table_number(table, analysis_share(analysis, ticks[order.indexes[i]]));
        table_integer(table, counts[order.indexes[i]]);
    }
}

void waits_path_cell(const struct analysis *analysis, struct table *table, uint32_t path)
{
    const struct call_path *paths = analysis->profile->paths;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned level = 0; path != NO_INDEX && level < PATH_LEVELS;
         level++, path = paths[path].parent) {
        g_string_append(text, level ? " < " : "");
        g_string_append(text, names_short(analysis->names, paths[path].function));
    }
    table_text(table, text->str);
}

static void add_places(const struct analysis *analysis, struct section *section,
                       const GArray *places)
{
    struct ranking top = {.limit = MOST_PLACES};
    for (guint i = 0; i < places->len; i++)
        ranking_offer(&top, i, (double)g_array_index(places, struct place_total, i).ticks.total);
    struct table *table = section_table(section, "wait_places", _("Where processes wait"));
    table->caption = _("Each call is followed by its nearest callers.");
    table->omitted_rows = top.omitted;
    table_column(table, "path", _("Call path"), KIND_NAME);
    table_column(table, "pattern", _("Pattern"), KIND_TEXT);
    table_column(table, "time", _("Time"), KIND_SECONDS);
    table_column(table, "count", _("Waits"), KIND_COUNT);
    /* TRANSLATORS: Heads the name of the process that waits longest.  */
    table_column(table, "longest", _("Waits most"), KIND_NAME);
    for (size_t i = 0; i < top.count; i++) {
        const struct place_total *place =
            &g_array_index(places, struct place_total, top.indexes[i]);
        table_row(table);
        waits_path_cell(analysis, table, place->path);
        table_text(table, waits_pattern_title(place->pattern));
        table_number(table, analysis_seconds(analysis, place->ticks.total));
        table_integer(table, place->count);
        table_text(table, names_process(analysis->names, place->ticks.most));
    }
}

static struct partition *chart_parts(const struct analysis *analysis,
                                     const struct process_table *awaited)
{
    g_autofree bool *involved = g_new0(bool, awaited->process_count);
    for (uint32_t process = 0; process < awaited->process_count; process++)
        FOR_EACH_ROW (struct awaited_row, row, awaited, process)
            involved[process] = involved[row->process] = true;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t process = 0; process < awaited->process_count; process++)
        if (involved[process] || (analysis->profile->selected[process] &&
                                  analysis->definitions->processes[process].kind == PROCESS_RANK))
            g_array_append_val(members, process);
    return partition_runs(analysis->definitions, analysis->names, members, MOST_PARTS);
}

static void add_chart(const struct analysis *analysis, struct section *section,
                      const struct process_table *awaited)
{
    struct partition *parts = chart_parts(analysis, awaited);
    g_autofree double *cells = g_new0(double, (size_t)parts->count * parts->count);
    for (uint32_t process = 0; process < awaited->process_count; process++)
        FOR_EACH_ROW (struct awaited_row, row, awaited, process)
            cells[(size_t)parts->part_of[process] * parts->count + parts->part_of[row->process]] +=
                analysis_seconds(analysis, row->ticks);
    struct table *table = section_table(section, "wait_matrix", _("Who waits for whom"));
    table_column(table, "waiting", _("Waiting process"), KIND_NAME);
    chart_matrix_cells(table, parts, KIND_SECONDS, cells);
    table->across_label = _("Process waited for");
    table->value_label = _("Waiting time");
    table->caption =
        parts->merges
            ? _("A square sums over two runs of processes. The columns are in the "
                "order of the rows, and carry their first ids.")
            : _("Each row waits for the columns, which are in the same order and "
                "carry their ids. A column that stands out is a process that holds others up.");
    partition_free(parts);
}

void topic_waits(const struct analysis *analysis)
{
    const struct waiting *waiting = analysis->options->waiting;
    if (!waiting && !analysis->profile->has_waits)
        return;
    struct section *section = report_section(analysis->report, "waits", _("Wait states"));
    g_autoptr(GArray) places = total_places(analysis->profile);
    /* A profile alone says where processes wait, but not for whom.  */
    if (!waiting) {
        add_patterns(analysis, section, places);
        add_places(analysis, section, places);
        return;
    }
    waits_add_trust(analysis, section);
    if (places->len) {
        section_paragraph(section, "%s",
                          _("A wait state is the time that a process spends in a call "
                            "before the process that it needs has even arrived."));
        add_patterns(analysis, section, places);
        waits_add_delay_costs(analysis, section);
        waits_add_causes(analysis, section);
        add_places(analysis, section, places);
        add_chart(analysis, section, &waiting->awaited);
    }
    waits_add_trust_tables(analysis, section);
}
