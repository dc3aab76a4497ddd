#include "view-samples.h"

#include <math.h>

static const char *const functions[] = {
    "MPI_Allreduce", "compute_forces", "Domain::exchange_halo<double, std::allocator<double> >",
    "MPI_Wait",      "apply_boundary", "main"};

static void add_functions(struct section *section)
{
    struct table *table = section_table(section, "functions", "Functions by exclusive time");
    table->caption = "Times are summed over processes.";
    table->summary_rows = 5;
    table->omitted_rows = 1234;
    table->chart = CHART_BARS;
    table_column(table, "name", "Function", KIND_NAME);
    table_column(table, "calls", "Calls", KIND_COUNT);
    table_column(table, "time", "Exclusive time", KIND_SECONDS)->plot = PLOT_VALUE;
    table_column(table, "share", "Share", KIND_PERCENT)->bar = true;
    table_column(table, "per_call", "Time per call", KIND_SECONDS)->detail = true;
    table_column(table, "imbalance", "Imbalance", KIND_PERCENT);
    table_column(table, "slowest", "Slowest process", KIND_NAME)->detail = true;
    for (unsigned i = 0; i < G_N_ELEMENTS(functions); i++) {
        table_row(table);
        table_text(table, functions[i]);
        table_integer(table, 1280000 >> 3 * i);
        table_number(table, 12.5 / pow(3, i));
        table_number(table, 0.667 / pow(3, i));
        table_number(table, 12.5 / pow(3, i) / (1280000 >> 3 * i));
        table_number(table, 0.31 * i);
        table_printf(table, "Process %u (id %u)", i, i + 1);
    }
}

static void add_tree(struct section *section)
{
    static const struct {
        unsigned depth, function;
        double seconds;
    } calls[] = {{0, 5, 20}, {1, 1, 13}, {2, 0, 7}, {2, 2, 4}, {3, 3, 3}, {1, 4, 5}, {2, 3, 0.5}};
    struct table *table = section_table(section, "tree", "Call tree");
    table->chart = CHART_TREE;
    table_column(table, "name", "Function", KIND_NAME);
    struct column *time = table_column(table, "time", "Inclusive time", KIND_SECONDS);
    time->plot = PLOT_VALUE;
    time->bar = true;
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        table_row(table)->depth = calls[i].depth;
        table_text(table, functions[calls[i].function]);
        table_number(table, calls[i].seconds);
    }
}

/* SERIES times a column for each role, with numbers up to about SIZE that vary if VARIED.  */
static struct table *add_chart(struct section *section, enum chart chart, enum kind kind,
                               unsigned rows, unsigned series, double size, bool varied)
{
    static const char *const titles[] = {"None",      "Bars",     "Range bars", "Heat map",
                                         "Histogram", "Box plot", "Tree"};
    static const double factors[PLOT_ROLES] = {0, 0.5, 0.1, 1, 0.4, 0.7};
    struct table *table = section_table(section, "chart", titles[chart]);
    table->chart = chart;
    table->chart_only = true;
    table->value_label = "Amount";
    table->across_label = "Receiver";
    table_column(table, "name", "Sender", KIND_NAME);
    enum plot last = chart == CHART_RANGE_BARS ? PLOT_MAX : PLOT_VALUE;
    if (chart == CHART_BOX_PLOT)
        last = PLOT_HIGH;
    for (unsigned i = 0; i < series; i++)
        for (enum plot role = PLOT_VALUE; role <= last; role++)
            table_column(table, "value", table_format(table, "Process %u", i), kind)->plot = role;
    for (unsigned row = 0; row < rows; row++) {
        table_row(table);
        table_printf(table, "Process %u", row);
        for (unsigned i = 0; i < series; i++)
            for (enum plot role = PLOT_VALUE; role <= last; role++)
                table_number(table, size * factors[role] *
                                        (varied ? pow(((row + 3 * i + 5) % 11) / 10.0, 2) : 1));
    }
    return table;
}

struct report *sample_report(void)
{
    struct report *report = report_new("Profile", "runs/ring_a.otf");
    report_fact(report, "time", "Run time", "1.28 s");
    report_fact(report, "processes", "Processes", "64");
    report_fact(report, "events", "Events", "8,000,000");
    report_finding(report, 0.1, "charts", "Process 5 (id 6) sends most.");
    report_finding(report, 12.5, "functions",
                   "MPI_Allreduce takes 66.7 %% of the time, most of it in waiting for processes "
                   "that spend up to 3.02 times as long in compute_forces as the others do.");
    report_health(report, "ring_a.1.events: 3 calls were still open at the end.");
    struct section *section = report_section(report, "functions", "Functions");
    section_paragraph(section, "Exclusive time is the time a function is on top of the stack.");
    add_functions(section);
    add_tree(section);
    report_section(report, "empty", "Nothing here");
    section = report_section(report, "charts", "Charts");
    add_chart(section, CHART_BARS, KIND_SECONDS, 4, 3, 0.04, true);
    add_chart(section, CHART_RANGE_BARS, KIND_BYTES, 8, 2, 3e7, true)->log_axis = true;
    add_chart(section, CHART_HISTOGRAM, KIND_COUNT, 20, 1, 4000, true);
    add_chart(section, CHART_BOX_PLOT, KIND_SECONDS, 5, 1, 0.002, true)->log_axis = true;
    add_chart(section, CHART_HEAT_MAP, KIND_BYTES, 64, 64, 1e6, true)->log_axis = true;
    add_chart(section, CHART_HEAT_MAP, KIND_COUNT, 4, 4, 200, true);
    return report;
}

struct report *extreme_report(void)
{
    struct report *report = report_new("Extremes", NULL);
    struct section *section = report_section(report, "extremes", "Extremes");
    for (enum chart chart = CHART_BARS; chart <= CHART_TREE; chart++) {
        add_chart(section, chart, KIND_SECONDS, 0, 1, 1, false);
        add_chart(section, chart, KIND_BYTES, 1, 1, 0, false)->log_axis = true;
        add_chart(section, chart, KIND_COUNT, 2, 2, 1e19, false)->log_axis = chart % 2;
        add_chart(section, chart, KIND_NUMBER, 2, 1, chart % 2 ? -1e300 : 1e-300, true);
    }
    add_chart(section, CHART_BARS, KIND_COUNT, 70, 1, 10, true);
    add_chart(section, CHART_HEAT_MAP, KIND_TICKS, 3, 66, 1e19, true)->chart_only = false;
    struct table *deep = section_table(section, "deep", "Deep");
    table_column(deep, "name", "Function", KIND_NAME);
    for (unsigned depth = 0; depth < 120; depth++) {
        table_row(deep)->depth = depth;
        table_text(deep, functions[depth % G_N_ELEMENTS(functions)]);
    }
    return report;
}
