/* Collective operations: by name, and by class for each group of processes.  */
#include "analysis/charts.h"
#include "analysis/ranking.h"
#include "trace/tracers.h"

enum {
    MOST_COLLECTIVES = 40
};

static const struct {
    const char *key, *name;
} classes[COLLECTIVE_CLASS_COUNT] = {
    [COLLECTIVE_BARRIER] = {"barrier", N_("Barrier")},
    [COLLECTIVE_ONE_TO_ALL] = {"one_to_all", N_("One to all")},
    [COLLECTIVE_ALL_TO_ONE] = {"all_to_one", N_("All to one")},
    [COLLECTIVE_ALL_TO_ALL] = {"all_to_all", N_("All to all")},
    [COLLECTIVE_UNKNOWN] = {"unknown", N_("Unknown")},
};

static struct collective_row class_total(const struct analysis *analysis, uint32_t process,
                                         unsigned class)
{
    struct collective_row by_class[COLLECTIVE_CLASS_COUNT];
    totals_collectives(analysis->profile, process, by_class);
    return by_class[class];
}

static void measure_calls(const struct analysis *analysis, uint32_t process, unsigned class,
                          double *values)
{
    values[0] = (double)class_total(analysis, process, class).count;
}

static void measure_bytes(const struct analysis *analysis, uint32_t process, unsigned class,
                          double *values)
{
    struct collective_row total = class_total(analysis, process, class);
    values[0] = (double)total.sent;
    values[1] = (double)total.received;
}

static void measure_time(const struct analysis *analysis, uint32_t process, unsigned class,
                         double *values)
{
    values[0] = analysis_seconds(analysis, class_total(analysis, process, class).ticks);
}

/* TRANSLATORS: Each of the next three titles follows a class, as in "Barrier: time per process". */
static const struct group_chart charts[] = {
    {"calls",
     N_("%s: calls per process"),
     N_("Calls"),
     KIND_COUNT,
     {{"calls", N_("Calls")}},
     .measure = measure_calls,
     .collapses = true},
    {"bytes",
     N_("%s: volume per process"),
     N_("Volume"),
     KIND_BYTES,
     {{"sent", N_("Sent")}, {"received", N_("Received")}},
     .measure = measure_bytes,
     .collapses = true},
    {"time",
     N_("%s: time per process"),
     N_("Time"),
     KIND_SECONDS,
     {{"time", N_("Time")}},
     .measure = measure_time,
     .collapses = true},
};

struct collective_total {
    uint128 count, sent, received, ticks;
};

static void add_by_name(const struct analysis *analysis, struct section *section,
                        const struct collective_total *totals, const struct ranking *top)
{
    struct table *table = section_table(section, "collectives", _("Collectives by name"));
    table->caption = table_format(
        table, "%s %s", _("Summed over processes: each one that takes part counts a call."),
        tracer_bytes_caveat(analysis->definitions));
    table->omitted_rows = top->omitted;
    table_column(table, "collective", _("Operation"), KIND_NAME);
    table_column(table, "class", _("Class"), KIND_TEXT);
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    table_column(table, "sent", _("Sent"), KIND_BYTES);
    table_column(table, "received", _("Received"), KIND_BYTES);
    bool timed = top->weights[0] > 0;
    if (timed)
        table_column(table, "time", _("Time"), KIND_SECONDS)->bar = true;
    for (size_t i = 0; i < top->count; i++) {
        const struct collective *collective = &analysis->definitions->collectives[top->indexes[i]];
        const struct collective_total *total = &totals[top->indexes[i]];
        table_row(table);
        table_text(table, collective->name);
        table_text(table, _(classes[collective->class].name));
        table_integer(table, total->count);
        table_integer(table, total->sent);
        table_integer(table, total->received);
        if (timed)
            table_number(table, analysis_seconds(analysis, total->ticks));
    }
}

static void add_class(const struct analysis *analysis, struct section *section, unsigned class)
{
    for (size_t i = 0; i < G_N_ELEMENTS(charts); i++) {
        struct table *table = chart_groups(analysis, section, &charts[i], class);
        if (!table)
            continue;
        table->key = table_format(table, "%s_%s", classes[class].key, table->key);
        table->title = table_format(table, table->title, _(classes[class].name));
    }
}

void topic_collectives(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    g_autofree struct collective_total *totals =
        g_new0(struct collective_total, definitions->collective_count);
    for (uint32_t process = 0; process < definitions->process_count; process++)
        FOR_EACH_ROW (struct collective_row, row, &analysis->profile->collectives, process) {
            struct collective_total *total = &totals[row->collective];
            total->count += row->count;
            total->sent += row->sent;
            total->received += row->received;
            total->ticks += row->ticks;
        }
    struct ranking top = {.limit = MOST_COLLECTIVES};
    for (uint32_t i = 0; i < definitions->collective_count; i++)
        if (totals[i].count > 0 || totals[i].ticks > 0)
            ranking_offer(&top, i, (double)totals[i].ticks);
    if (top.count == 0)
        return;

    struct section *section =
        report_section(analysis->report, "collectives", _("Collective operations"));
    add_by_name(analysis, section, totals, &top);
    for (unsigned class = 0; class < COLLECTIVE_CLASS_COUNT; class ++)
        add_class(analysis, section, class);
}
