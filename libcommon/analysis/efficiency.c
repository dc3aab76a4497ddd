/* The POP efficiencies, and the balance among each process's threads.  */
#include "metric/efficiency.h"

#include <math.h>

#include "analysis/ranking.h"
#include "analysis/topic.h"
#include "metric/thread-balance.h"

enum {
    MOST_RANKS = 16
};

/* POP's own bound for an acceptable efficiency.  */
#define ACCEPTABLE 0.8

struct metric {
    const char *title, *meaning;
    unsigned depth;
    double value;
};

static void add_rows(struct table *table, const struct metric *metrics, size_t count,
                     unsigned depth)
{
    for (size_t i = 0; i < count; i++) {
        if (isnan(metrics[i].value))
            continue;
        table_row(table)->depth = depth + metrics[i].depth;
        table_text(table, metrics[i].title);
        table_number(table, metrics[i].value);
        table_text(table, metrics[i].meaning);
    }
}

static void add_mpi_rows(struct table *table, const struct efficiency *run)
{
    const struct metric alone[] = {
        {_("Parallel efficiency"), _("mean useful time / run time"), 0, run->parallel},
        {_("Load balance"), _("mean useful time / the most"), 1, run->load_balance},
        {_("Communication efficiency"), _("the most useful time / run time"), 1,
         run->communication},
        {_("Serialisation"), _("the most useful time / ideal run time"), 2, run->serialisation},
        {_("Transfer"), _("ideal run time / run time"), 2, run->transfer},
    };
    const struct metric hybrid[] = {
        {_("MPI parallel efficiency"), _("mean time outside MPI / run time"), 0, run->mpi_parallel},
        {_("Load balance"), _("mean time outside MPI / the most"), 1, run->load_balance},
        {_("Communication efficiency"), _("the most time outside MPI / run time"), 1,
         run->communication},
        {_("Serialisation"), _("the most time outside MPI / ideal run time"), 2,
         run->serialisation},
        {_("Transfer"), _("ideal run time / run time"), 2, run->transfer},
    };
    add_rows(table, run->uses_threads ? hybrid : alone, G_N_ELEMENTS(alone), run->uses_threads);
}

static const char *mpi_caption(const struct profile *profile, const struct efficiency *run)
{
    if (!profile->has_waits)
        return _("With --waits, communication divides into serialisation and transfer.");
    if (isnan(run->transfer))
        return _("Communication is not divided into serialisation and transfer, since too much "
                 "time in MPI could not be searched for waits.");
    return profile->ideal_ticks
               ? _("The ideal run time is that of a replay in which transfers take no time.")
               : _("The ideal run time is estimated, not simulated: it is the longest that any "
                   "process takes without its time in MPI other than waits and I/O.");
}

static void add_metrics(const struct profile *profile, struct section *section,
                        const struct efficiency *run)
{
    const struct metric whole = {_("Parallel efficiency"), _("useful time / the time of all cores"),
                                 0, run->parallel};
    const struct metric threads[] = {
        {_("Thread efficiency"), _("useful time / the cores' time outside MPI"), 1, run->thread},
        {_("Serial efficiency"), _("1 - the loss to cores without a thread at work"), 2,
         run->serial},
        {_("Thread balance"), _("1 - the loss to waiting at barriers"), 2, run->thread_balance},
        {_("Overhead efficiency"), _("1 - the loss to locks, forks and joins"), 2, run->overhead},
    };
    struct table *table = section_table(section, "efficiencies", _("POP efficiencies"));
    table->caption = run->uses_mpi ? mpi_caption(profile, run) : NULL;
    table_column(table, "metric", _("Metric"), KIND_TEXT);
    struct column *value = table_column(table, "value", _("Value"), KIND_PERCENT);
    value->bar = true;
    value->bar_full = 1;
    table_column(table, "meaning", _("Meaning"), KIND_TEXT)->detail = true;
    add_rows(table, &whole, run->uses_threads, 0);
    if (run->uses_mpi)
        add_mpi_rows(table, run);
    add_rows(table, threads, G_N_ELEMENTS(threads), 0);
}

static void explain_useful_time(const struct analysis *analysis, struct section *section,
                                const struct efficiency *run)
{
    struct quantity time = units_seconds(analysis_seconds(analysis, run->run_ticks));
    section_paragraph(section,
                      run->uses_mpi
                          ? _("Useful time is outside MPI, thread waiting and the tracer. The run "
                              "time, %s, is the longest that a process takes from MPI_Init to "
                              "MPI_Finalize. Each efficiency is the product of those under it, and "
                              "%s or more counts as acceptable.")
                          : _("Useful time is outside thread waiting and the tracer. The run time "
                              "is %s. Each efficiency is the product of those under it, and %s or "
                              "more counts as acceptable."),
                      time.text, units_percent(ACCEPTABLE).text);
    if (run->uses_threads)
        section_paragraph(section,
                          P_("The run has %s core: one for each thread that is alive at once, "
                             "unless it only creates and joins others.",
                             "The run has %s cores: one for each thread that is alive at once, "
                             "unless it only creates and joins others.",
                             run->cores),
                          units_count(run->cores).text);
    if (run->uses_threads && !analysis->profile->has_waits && run->thread_balance < 1)
        section_paragraph(
            section, "%s",
            _("Without --waits, all the time in a barrier counts against the balance, "
              "although a part of it is overhead."));
    if (analysis->roles[ROLE_DEVICE_WAIT].total > 0)
        section_paragraph(section, "%s",
                          _("These figures are of the CPUs. Waiting for a GPU counts as useful in "
                            "them, since the GPU works meanwhile."));
}

static void add_run(const struct analysis *analysis, struct section *section,
                    const struct efficiency *run)
{
    explain_useful_time(analysis, section, run);
    add_metrics(analysis->profile, section, run);
    report_fact(analysis->report, "parallel_efficiency", _("Parallel efficiency"), "%s",
                units_percent(run->parallel).text);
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
}

void topic_efficiency(const struct analysis *analysis)
{
    struct efficiency run = efficiency_of_run(analysis->profile);
    g_autoptr(GArray) balances = thread_balances(analysis->profile);
    bool has_run =
        (run.uses_mpi || run.uses_threads) && !isnan(run.parallel) && !analysis->lacks_names;
    if (!has_run && !balances->len)
        return;
    struct section *section = report_section(analysis->report, "efficiency", _("Efficiency"));
    if (has_run)
        add_run(analysis, section, &run);
    if (balances->len)
        add_threads(analysis, section, balances);
}
