/* The root causes of waiting: delay costs by call path.  */
#include "analysis/ranking.h"
#include "analysis/waits.h"

enum {
    MOST_COSTS = 20,
    LONGEST_CHAIN = 3
};

static const struct delay_cost *cost_at(const GArray *costs, size_t index)
{
    return &g_array_index(costs, struct delay_cost, index);
}

static const struct delay *delay_at(const struct waiting *waiting, uint32_t index)
{
    return &g_array_index(waiting->delays, struct delay, index);
}

static bool is_work(const struct analysis *analysis, const struct delay_cost *cost)
{
    if (cost->function >= CAUSE_UNEXPLAINED)
        return cost->function == NO_INDEX;
    return (cost->path == NO_INDEX ? analysis->definitions->functions[cost->function].role
                                   : analysis->profile->paths[cost->path].role) == ROLE_WORK;
}

/* One sentence for each step by which the waiting for the delay at INDEX is passed on.  */
static void append_chain(const struct analysis *analysis, GString *text, uint32_t index,
                         size_t steps)
{
    const struct waiting *waiting = analysis->options->waiting;
    uint32_t seen[LONGEST_CHAIN];
    for (size_t step = 0; step < steps && index != NO_INDEX; step++) {
        const struct delay *delay = delay_at(waiting, index);
        for (size_t i = 0; i < step; i++)
            if (seen[i] == index)
                return;
        seen[step] = index;
        const char *function = names_short(analysis->names, site_function(delay->site));
        g_string_append_c(text, ' ');
        if (step)
            /* TRANSLATORS: A process, and a function.  */
            g_string_append_printf(text, _("That makes %s late, for which others wait in %s."),
                                   names_process(analysis->names, delay->process), function);
        else
            g_string_append_printf(text, _("Others first wait for it in %s."), function);
        index = delay->effect;
    }
}

static void tell_costliest(const struct analysis *analysis, struct section *section)
{
    g_autoptr(GArray) costs = waiting_costs_by_function(analysis->options->waiting);
    uint128 all = 0, of_work = 0;
    const struct delay_cost *top = NULL;
    for (guint i = 0; i < costs->len; i++) {
        const struct delay_cost *cost = cost_at(costs, i);
        all += cost->direct + cost->indirect;
        if (!is_work(analysis, cost))
            continue;
        of_work += cost->direct + cost->indirect;
        if (!top || cost->direct + cost->indirect > top->direct + top->indirect)
            top = cost;
    }
    if (2 * of_work < all) {
        section_paragraph(
            section,
            _("No work of the program accounts for %s of the waiting: the late "
              "process was slow in a call of MPI or the runtime, or started late. "
              "Likely reasons are noise, cores that processes share, or the network."),
            units_percent((double)(all - of_work) / (double)all).text);
    } else if (top && top->delay != NO_INDEX) {
        g_autoptr(GString) text = g_string_new(NULL);
        /* TRANSLATORS: A function, a process, and two times.  */
        g_string_printf(text,
                        _("The costliest delay is %s on %s: it causes %s of waiting, %s of "
                          "it directly."),
                        waits_function_title(analysis, top->function, top->process),
                        names_process(analysis->names, top->process),
                        units_seconds(analysis_seconds(analysis, top->direct + top->indirect)).text,
                        units_seconds(analysis_seconds(analysis, top->direct)).text);
        bool passes_on = 10 * top->indirect >= top->direct;
        append_chain(analysis, text, top->delay, passes_on ? LONGEST_CHAIN : 1);
        section_paragraph(section, "%s", text->str);
    }
}

void waits_add_delay_costs(const struct analysis *analysis, struct section *section)
{
    const GArray *costs = analysis->options->waiting->costs;
    struct ranking top = {.limit = MOST_COSTS};
    for (guint i = 0; i < costs->len; i++)
        if (cost_at(costs, i)->direct || cost_at(costs, i)->indirect)
            ranking_offer(&top, i,
                          (double)(cost_at(costs, i)->direct + cost_at(costs, i)->indirect));
    tell_costliest(analysis, section);
    struct table *table = section_table(section, "delay_costs", _("Root causes of waiting"));
    table->caption = _("All waiting, followed back to what a late process did in excess. Direct is "
                       "the waiting for that process; indirect is the waiting for those that it "
                       "held up. In a function of MPI, the excess is transfer and not waiting.");
    table->omitted_rows = top.omitted;
    table_column(table, "path", _("Call path"), KIND_NAME);
    table_column(table, "process", _("Late process"), KIND_NAME);
    table_column(table, "time", _("Cost"), KIND_SECONDS)->bar = true;
    table_column(table, "direct", _("Direct"), KIND_SECONDS);
    table_column(table, "indirect", _("Indirect"), KIND_SECONDS);
    for (size_t i = 0; i < top.count; i++) {
        const struct delay_cost *cost = cost_at(costs, top.indexes[i]);
        table_row(table);
        if (cost->path == NO_INDEX)
            table_text(table, waits_function_title(analysis, cost->function, cost->process));
        else
            waits_path_cell(analysis, table, cost->path);
        table_text(table, names_process(analysis->names, cost->process));
        table_number(table, analysis_seconds(analysis, cost->direct + cost->indirect));
        table_number(table, analysis_seconds(analysis, cost->direct));
        table_number(table, analysis_seconds(analysis, cost->indirect));
    }
}
