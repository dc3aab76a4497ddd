/* The code that keeps worker threads idle.  */
#include "analysis/ranking.h"
#include "analysis/waits.h"
#include "metric/keyed.h"

enum {
    MOST_FUNCTIONS = 20
};

struct idling {
    uint128 ticks, most;
    uint32_t function, process; /* that has the most */
};

static const char *function_label(const struct analysis *analysis, const struct idling *sum)
{
    return sum->function == CAUSE_UNEXPLAINED
               ? _("Nothing that the trace shows")
               : waits_function_title(analysis, sum->function, sum->process);
}

/* Unref the array.  */
static GArray *by_function(const struct analysis *analysis)
{
    g_autoptr(GArray) costs = waiting_costs_by_function(analysis->options->waiting);
    struct keyed_rows sums = {0};
    for (guint i = 0; i < costs->len; i++) {
        const struct delay_cost *cost = &g_array_index(costs, struct delay_cost, i);
        if (!cost->idle)
            continue;
        struct idling *sum = keyed_rows_get(&sums, cost->function, sizeof *sum);
        if (cost->idle > sum->most)
            *sum = (struct idling){sum->ticks, cost->idle, cost->function, cost->process};
        sum->ticks += cost->idle;
    }
    return keyed_rows_take_array(&sums, sizeof(struct idling));
}

void topic_idle(const struct analysis *analysis)
{
    struct section *section = report_find_section(analysis->report, "waits");
    if (!analysis->options->waiting || !section)
        return;
    g_autoptr(GArray) sums = by_function(analysis);
    struct ranking top = {.limit = MOST_FUNCTIONS};
    for (guint i = 0; i < sums->len; i++)
        ranking_offer(&top, i, (double)g_array_index(sums, struct idling, i).ticks);
    if (!top.count)
        return;
    struct table *table = section_table(section, "idle_workers", _("What keeps workers idle"));
    table->caption = _("The time of worker threads between parallel regions, summed over them. It "
                       "is a cost of the serial code that runs meanwhile, or of whatever that "
                       "waits for. It is not part of the waiting above.");
    table->omitted_rows = top.omitted;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "idle", _("Idle time"), KIND_SECONDS)->bar = true;
    table_column(table, "most_on", _("Most on"), KIND_NAME);
    for (size_t i = 0; i < top.count; i++) {
        const struct idling *sum = &g_array_index(sums, struct idling, top.indexes[i]);
        table_row(table);
        table_text(table, function_label(analysis, sum));
        table_number(table, analysis_seconds(analysis, sum->ticks));
        table_text(table, names_process(analysis->names, sum->process));
    }
}
