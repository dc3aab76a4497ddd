/* The POP efficiencies, and the balance among each process's threads.  */
#include "metric/efficiency.h"

#include <math.h>

#include "analysis/ranking.h"
#include "analysis/topic.h"

enum {
    MOST_RANKS = 16
};

/* POP's own bound for an acceptable efficiency.  */
#define ACCEPTABLE 0.8
/* Uneven threads make a finding only if they lose this part of the run.  */
#define NOTABLE_COST 0.05

static void add_metrics(struct section *section, const struct efficiency *run)
{
    const struct {
        const char *title, *meaning;
        unsigned depth;
        double value;
    } metrics[] = {
        {_("Parallel efficiency"), _("mean useful time / run time"), 0, run->parallel},
        {_("Load balance"), _("mean useful time / the most"), 1, run->load_balance},
        {_("Communication efficiency"), _("the most useful time / run time"), 1,
         run->communication},
        {_("Serialisation"), _("the most useful time / ideal run time"), 2, run->serialisation},
        {_("Transfer"), _("ideal run time / run time"), 2, run->transfer},
    };
    struct table *table = section_table(section, "efficiencies", _("POP efficiencies"));
    table->caption = isnan(run->transfer)
                         ? _("With --waits, communication divides into serialisation and transfer.")
                         : _("The ideal run time is estimated, not simulated: it is the longest "
                             "that any process takes without its time in MPI other than waits and "
                             "I/O.");
    table_column(table, "metric", _("Metric"), KIND_TEXT);
    struct column *value = table_column(table, "value", _("Value"), KIND_PERCENT);
    value->bar = true;
    value->bar_full = 1;
    table_column(table, "meaning", _("Meaning"), KIND_TEXT)->detail = true;
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        if (isnan(metrics[i].value))
            continue;
        table_row(table)->depth = metrics[i].depth;
        table_text(table, metrics[i].title);
        table_number(table, metrics[i].value);
        table_text(table, metrics[i].meaning);
    }
}

static void add_run(const struct analysis *analysis, struct section *section,
                    const struct efficiency *run)
{
    section_paragraph(section,
                      _("Useful time is outside MPI, thread waiting and the tracer. The run time, "
                        "%s, is the longest that a process takes from MPI_Init to MPI_Finalize. "
                        "Each efficiency is the product of those under it, and %s or more counts "
                        "as acceptable."),
                      units_seconds(analysis_seconds(analysis, run->run_ticks)).text,
                      units_percent(ACCEPTABLE).text);
    add_metrics(section, run);
    report_fact(analysis->report, "parallel_efficiency", _("Parallel efficiency"), "%s",
                units_percent(run->parallel).text);
    if (run->parallel >= ACCEPTABLE || isnan(run->load_balance))
        return;
    double lost = (1 - run->parallel) * analysis_seconds(analysis, run->run_ticks);
    report_finding(analysis->report, lost, "efficiency",
                   _("Parallel efficiency is only %s, so a process loses %s on average: load "
                     "balance is %s, and communication efficiency %s."),
                   units_percent(run->parallel).text, units_seconds(lost).text,
                   units_percent(run->load_balance).text, units_percent(run->communication).text);
}

static void find_uneven_threads(const struct analysis *analysis, const struct thread_balance *worst)
{
    double lost = worst->lost_ticks / (double)analysis->definitions->ticks_per_second;
    if (worst->function == NO_INDEX ||
        worst->lost_ticks < NOTABLE_COST * (double)analysis->working.maximum)
        return;
    report_finding(analysis->report, lost, "efficiency",
                   /* TRANSLATORS: A process, a percentage, a time, a function, and a thread.  */
                   _("The threads of %s have a load balance of %s, which costs up to %s. The "
                     "cause is %s, on %s."),
                   names_process(analysis->names, worst->rank), units_percent(worst->balance).text,
                   units_seconds(lost).text, names_short(analysis->names, worst->function),
                   names_process(analysis->names, worst->busiest));
}

static void add_threads(const struct analysis *analysis, struct section *section,
                        const GArray *balances)
{
    struct ranking worst = {.limit = MOST_RANKS};
    for (guint i = 0; i < balances->len; i++)
        ranking_offer(&worst, i, g_array_index(balances, struct thread_balance, i).lost_ticks);
    struct table *table =
        section_table(section, "thread_balance", _("Load balance within each process"));
    table->caption = _("The mean useful time of the threads, divided by that of the busiest. The "
                       "cause is the function in which that one is furthest above the mean.");
    table->omitted_rows = worst.omitted;
    table_column(table, "process", _("Process"), KIND_NAME);
    table_column(table, "threads", _("Threads"), KIND_COUNT);
    table_column(table, "balance", _("Load balance"), KIND_PERCENT);
    table_column(table, "cost", _("Cost"), KIND_SECONDS);
    table_column(table, "busiest", _("Busiest"), KIND_NAME);
    table_column(table, "cause", _("Cause"), KIND_NAME);
    for (size_t i = 0; i < worst.count; i++) {
        const struct thread_balance *own =
            &g_array_index(balances, struct thread_balance, worst.indexes[i]);
        table_row(table);
        table_text(table, names_process(analysis->names, own->rank));
        table_integer(table, own->threads);
        table_number(table, own->balance);
        table_number(table, own->lost_ticks / (double)analysis->definitions->ticks_per_second);
        if (own->function == NO_INDEX)
            continue;
        table_text(table, names_process(analysis->names, own->busiest));
        table_text(table, names_short(analysis->names, own->function));
    }
    find_uneven_threads(analysis,
                        &g_array_index(balances, struct thread_balance, worst.indexes[0]));
}

void topic_efficiency(const struct analysis *analysis)
{
    struct efficiency run = efficiency_of_run(analysis->profile);
    g_autoptr(GArray) balances = efficiency_of_threads(analysis->profile);
    bool has_run = run.uses_mpi && !isnan(run.parallel);
    if (!has_run && !balances->len)
        return;
    struct section *section = report_section(analysis->report, "efficiency", _("Efficiency"));
    if (has_run)
        add_run(analysis, section, &run);
    if (balances->len)
        add_threads(analysis, section, balances);
}
