/* Counters: how much the accumulating ones grew and in which functions, and where levels stood.  */
#include <math.h>

#include "analysis/charts.h"
#include "analysis/ranking.h"
#include "util/idmap.h"

enum {
    MOST_COUNTERS = 64, /* of each type */
    MOST_BY_FUNCTION = 20,
    MOST_FUNCTIONS = 50,
    MOST_NAMED = 20
};

struct counter_total {
    bool moved;           /* it is not zero throughout */
    struct range figures; /* each process's growth, or mean level */
    double lowest, highest;
    uint32_t highest_process;
};

static struct counter_total *gather(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    struct counter_total *totals = g_new0(struct counter_total, definitions->counter_count);
    for (uint32_t process = 0; process < definitions->process_count; process++)
        FOR_EACH_ROW (struct counter_row, row, &analysis->profile->counters, process) {
            struct counter_total *total = &totals[row->counter];
            bool accumulates = definitions->counters[row->counter].accumulates;
            double low = accumulates ? row->growth : row->minimum;
            double high = accumulates ? row->growth : row->maximum;
            bool first = total->figures.count == 0;
            total->lowest = first ? low : fmin(total->lowest, low);
            if (first || high > total->highest) {
                total->highest = high;
                total->highest_process = process;
            }
            total->moved |= low != 0 || high != 0;
            range_add(&total->figures, accumulates ? row->growth : row->mean);
        }
    return totals;
}

/* "#" and "1" are tracers' ways to say that there is none.  */
static const char *unit_of(const struct counter *counter)
{
    const char *unit = counter->unit;
    return *unit && !g_str_equal(unit, "#") && !g_str_equal(unit, "1") ? unit : NULL;
}

static struct table *new_overview(struct section *section, bool accumulating)
{
    struct table *table = accumulating
                              ? section_table(section, "growth", _("Accumulating counters"))
                              : section_table(section, "levels", _("Levels"));
    table->caption =
        accumulating ? _("The growth over the run, start-up included: in all, and per process.")
                     : _("The lowest and highest sample, and the mean of the processes' means.");
    table_column(table, "counter", _("Counter"), KIND_NAME);
    table_column(table, "unit", _("Unit"), KIND_NAME);
    if (accumulating)
        table_column(table, "total", _("Sum"), KIND_NUMBER);
    table_column(table, "minimum", _("Minimum"), KIND_NUMBER);
    table_column(table, "mean", _("Mean"), KIND_NUMBER);
    table_column(table, "maximum", _("Maximum"), KIND_NUMBER);
    table_column(table, "highest", _("Highest on"), KIND_NAME);
    return table;
}

static void add_overview(const struct analysis *analysis, struct section *section,
                         const struct counter_total *totals, bool accumulating)
{
    struct table *table = NULL;
    for (uint32_t i = 0; i < analysis->definitions->counter_count; i++) {
        const struct counter *counter = &analysis->definitions->counters[i];
        const struct counter_total *total = &totals[i];
        if (!total->moved || counter->accumulates != accumulating)
            continue;
        if (!table)
            table = new_overview(section, accumulating);
        if (table_row_count(table) == MOST_COUNTERS) {
            table->omitted_rows++;
            continue;
        }
        table_row(table);
        table_text(table, counter->name);
        table_text(table, unit_of(counter));
        if (accumulating)
            table_number(table, total->figures.sum);
        table_number(table, total->lowest);
        table_number(table, total->figures.sum / total->figures.count);
        table_number(table, total->highest);
        table_text(table, names_process(analysis->names, total->highest_process));
    }
}

static void mention_zeros(const struct analysis *analysis, struct section *section,
                          const struct counter_total *totals)
{
    g_autoptr(GString) list = g_string_new(NULL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < analysis->definitions->counter_count; i++)
        if (totals[i].figures.count > 0 && !totals[i].moved && count++ <= MOST_NAMED)
            g_string_append_printf(list, count > 1 ? ", %s" : "%s",
                                   count > MOST_NAMED ? "..."
                                                      : analysis->definitions->counters[i].name);
    if (count > 0)
        section_paragraph(
            section,
            P_("%s counter counted nothing: %s.", "%s counters counted nothing: %s.", count),
            units_count(count).text, list->str);
}

/* A counter's exclusive growth in a function, over all processes.  */
struct growth {
    uint32_t counter, function;
    uint128 ticks;
    double amount;
};

static GArray *gather_growth(const struct profile *profile)
{
    GArray *growths = g_array_new(FALSE, FALSE, sizeof(struct growth));
    struct idmap places = {0};
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        const struct call_row *calls = profile->calls.of[process].data;
        FOR_EACH_ROW (struct counted_row, row, &profile->counted, process) {
            const struct call_row *call = &calls[row->row];
            if (profile->paths[call->path].role == ROLE_STARTUP)
                continue;
            uint64_t key = idmap_pair(row->counter, call->function);
            uint32_t place = idmap_get(&places, key);
            if (place == NO_INDEX) {
                struct growth growth = {.counter = row->counter, .function = call->function};
                place = growths->len;
                idmap_set(&places, key, place);
                g_array_append_val(growths, growth);
            }
            g_array_index(growths, struct growth, place).ticks += row->exclusive_ticks;
            g_array_index(growths, struct growth, place).amount += row->exclusive;
        }
    }
    idmap_clear(&places);
    return growths;
}

static int compare_counters(const void *a, const void *b)
{
    return COMPARE(((const struct growth *)a)->counter, ((const struct growth *)b)->counter);
}

/* GROWTHS are all of one counter, and TOP ranks them.  */
static void add_functions(const struct analysis *analysis, struct section *section,
                          const struct growth *growths, const struct ranking *top)
{
    const struct counter *counter = &analysis->definitions->counters[growths->counter];
    struct table *table = section_table(section, "counter", "");
    table->key = table_format(table, "counter_%u", counter->id);
    table->title = table_format(table, _("Functions by %s"), counter->name);
    table->omitted_rows = top->omitted;
    table_column(table, "function", _("Function"), KIND_NAME);
    struct column *amount = table_column(table, "exclusive", _("Exclusive"), KIND_NUMBER);
    amount->bar = true;
    amount->unit = unit_of(counter) ? table_format(table, "%s", counter->unit) : NULL;
    table_column(table, "time", _("Measured time"), KIND_SECONDS);
    table_column(table, "rate", _("Rate"), KIND_NUMBER)->unit =
        table_format(table, "%s/s", amount->unit ? amount->unit : "1");
    for (size_t i = 0; i < top->count; i++) {
        const struct growth *growth = &growths[top->indexes[i]];
        double seconds = analysis_seconds(analysis, growth->ticks);
        table_row(table);
        table_text(table, names_short(analysis->names, growth->function));
        table_number(table, growth->amount);
        table_number(table, seconds);
        table_number(table, seconds > 0 ? growth->amount / seconds : NAN);
    }
}

static void add_by_function(const struct analysis *analysis, struct section *section)
{
    g_autoptr(GArray) growths = gather_growth(analysis->profile);
    g_array_sort(growths, compare_counters);
    size_t tables = 0;
    for (guint first = 0, end = 0; first < growths->len; first = end) {
        const struct growth *run = &g_array_index(growths, struct growth, first);
        struct ranking top = {.limit = MOST_FUNCTIONS};
        for (; end < growths->len && run[end - first].counter == run->counter; end++)
            if (fabs(run[end - first].amount) > 0)
                ranking_offer(&top, end - first, fabs(run[end - first].amount));
        if (top.count > 0 && tables++ < MOST_BY_FUNCTION)
            add_functions(analysis, section, run, &top);
    }
    if (tables > 0)
        section_paragraph(section, "%s",
                          _("A function's figures cover its calls with a sample at both ends, "
                            "summed over processes. Its rate divides by the time of those calls."));
    if (tables > MOST_BY_FUNCTION)
        section_paragraph(section,
                          P_("For %s more counter, only the CSV file lists the functions.",
                             "For %s more counters, only the CSV file lists the functions.",
                             tables - MOST_BY_FUNCTION),
                          units_count(tables - MOST_BY_FUNCTION).text);
}

void topic_counters(const struct analysis *analysis)
{
    struct section *section = report_section(analysis->report, "counters", _("Counters"));
    g_autofree struct counter_total *totals = gather(analysis);
    add_overview(analysis, section, totals, true);
    add_overview(analysis, section, totals, false);
    add_by_function(analysis, section);
    mention_zeros(analysis, section, totals);
}
