/* How each process's time divides between its own work and the rest.  */
#include <math.h>

#include "analysis/charts.h"
#include "analysis/ranking.h"
#include "metric/efficiency.h"
#include "metric/thread-use.h"

enum {
    /* With more processes than this, the table lists the extremes.  */
    MOST_PROCESSES = 32,
    EXTREMES = 8
};

static uint64_t mpi_ticks(const struct process_time *time)
{
    return add_saturating(time->roles[ROLE_MPI], time->roles[ROLE_POLLING]);
}

static void measure_roles(const struct analysis *analysis, uint32_t process,
                          G_GNUC_UNUSED unsigned variant, double *values)
{
    const struct process_time *time = &analysis->times[process];
    values[0] = analysis_seconds(analysis, time->roles[ROLE_WORK]);
    values[1] = analysis_seconds(analysis, mpi_ticks(time));
    values[2] = analysis_seconds(analysis, time->roles[ROLE_THREAD_WAIT]);
}

static const struct group_chart roles_chart = {
    "time_by_role",
    N_("Work and waiting"),
    N_("Time"),
    KIND_SECONDS,
    {{"work", N_("Work")}, {"mpi", N_("MPI")}, {"thread_wait", N_("Thread waiting")}},
    .measure = measure_roles,
};

/* A stream is in no call while it is idle, and so may a further thread be.  */
static double share_of_work(const struct analysis *analysis, uint32_t process, uint64_t run_ticks)
{
    const struct process_time *time = &analysis->times[process];
    enum process_kind kind = analysis->definitions->processes[process].kind;
    if (kind == PROCESS_DEVICE)
        return 1 - device_use_of(analysis->profile, process, run_ticks).idle;
    uint64_t whole = kind == PROCESS_THREAD ? MAX(time->working, run_ticks) : time->working;
    return whole ? (double)time->roles[ROLE_WORK] / (double)whole : NAN;
}

static void fill_table(const struct analysis *analysis, struct table *table,
                       const uint32_t *processes, size_t count)
{
    static const struct {
        enum role role;
        const char *key, *title;
    } others[] = {{ROLE_THREAD_WAIT, "thread_wait", N_("Thread waiting")},
                  {ROLE_RUNTIME, "runtime", N_("Thread runtime")},
                  {ROLE_DEVICE_WAIT, "device_wait", N_("GPU waiting")},
                  {ROLE_TRACER, "tracer", N_("Tracer")}};
    bool mpi = analysis->roles[ROLE_MPI].total + analysis->roles[ROLE_POLLING].total > 0;
    struct efficiency run = efficiency_of_run(analysis->profile);
    table_column(table, "process", _("Process"), KIND_NAME);
    table_column(table, "time", _("Time"), KIND_SECONDS);
    table_column(table, "work", _("Work"), KIND_SECONDS);
    if (mpi)
        table_column(table, "mpi", _("MPI"), KIND_SECONDS);
    for (size_t other = 0; other < G_N_ELEMENTS(others); other++)
        if (analysis->roles[others[other].role].total > 0)
            table_column(table, others[other].key, _(others[other].title), KIND_SECONDS);
    struct column *share = table_column(table, "work_share", _("Share of work"), KIND_PERCENT);
    share->bar = true;
    share->bar_full = 1;
    for (size_t i = 0; i < count; i++) {
        const struct process_time *time = &analysis->times[processes[i]];
        table_row(table);
        table_text(table, names_process(analysis->names, processes[i]));
        table_number(table, analysis_seconds(analysis, time->working));
        table_number(table, analysis_seconds(analysis, time->roles[ROLE_WORK]));
        if (mpi)
            table_number(table, analysis_seconds(analysis, mpi_ticks(time)));
        for (size_t other = 0; other < G_N_ELEMENTS(others); other++)
            if (analysis->roles[others[other].role].total > 0)
                table_number(table, analysis_seconds(analysis, time->roles[others[other].role]));
        table_number(table, share_of_work(analysis, processes[i],
                                          device_run_ticks(analysis->profile, &run)));
    }
}

static void add_extremes(const struct analysis *analysis, struct section *section)
{
    struct ranking most = {.limit = EXTREMES};
    struct ranking least = {.limit = EXTREMES};
    for (uint32_t i = 0; i < analysis->definitions->process_count; i++)
        if (analysis->times[i].working > 0 && profile_counts_process(analysis->profile, i)) {
            ranking_offer(&most, i, (double)analysis->times[i].roles[ROLE_WORK]);
            ranking_offer(&least, i, -(double)analysis->times[i].roles[ROLE_WORK]);
        }
    fill_table(analysis, section_table(section, "most_work", _("Processes with the most work")),
               most.indexes, most.count);
    fill_table(analysis, section_table(section, "least_work", _("Processes with the least work")),
               least.indexes, least.count);
}

/* Lists PROCESSES in the order of their ids, but with threads under their process.  */
static void add_all(const struct analysis *analysis, struct section *section,
                    const struct ranking *processes)
{
    const struct definitions *definitions = analysis->definitions;
    struct ranking order = {.limit = MOST_PROCESSES};
    for (size_t i = 0; i < processes->count; i++) {
        uint32_t process = processes->indexes[i];
        uint32_t rank = definitions_rank_of(definitions, process);
        ranking_offer(&order, process, -2.0 * rank - (rank != process));
    }
    fill_table(analysis, section_table(section, "processes", _("Time of each process")),
               order.indexes, order.count);
}

void topic_processes(const struct analysis *analysis)
{
    if (analysis->working.total == 0)
        return;
    struct section *section = report_section(analysis->report, "processes", _("Processes"));
    section_paragraph(
        section, "%s",
        _("Work is the time outside MPI, start-up, the tracer, the threads' runtime and "
          "waiting for threads or GPUs. The others usually wait for the process with "
          "the most work. The share of a further thread or a GPU stream is of the "
          "whole run."));
    if (analysis->working.processes > 1) {
        struct table *chart = chart_groups(analysis, section, &roles_chart, 0);
        if (chart)
            chart->log_axis = false;
    }
    struct ranking all = {.limit = MOST_PROCESSES};
    /* A metric location has counters, but no time to divide.  */
    for (uint32_t i = 0; i < analysis->definitions->process_count; i++)
        if (analysis->profile->selected[i] &&
            analysis->definitions->processes[i].kind != PROCESS_METRIC)
            ranking_offer(&all, i, 0);
    if (all.omitted > 0)
        add_extremes(analysis, section);
    else
        add_all(analysis, section, &all);
}
