#include "analysis/analysis.h"

#include <math.h>

#include "analysis/topic.h"
#include "explain/blind-spots.h"
#include "metric/thread-use.h"

static void (*const topics[])(const struct analysis *analysis) = {
    topic_run,           /* facts */
    topic_health,        /* before all findings that it casts doubt on */
    topic_shrunk,        /* the estimate for the whole run */
    topic_phases,        /* and iterations */
    topic_what_if,       /* the replay */
    topic_efficiency,    /* POP */
    topic_devices,       /* GPUs */
    topic_waits,         /* and their causes */
    topic_idle,          /* workers, in the same section */
    topic_critical_path, /* by function and process */
    topic_balance,       /* functions over processes */
    topic_shares,        /* function groups */
    topic_functions,     /* the top ones */
    topic_processes,     /* time by role */
    topic_call_tree,     /* pruned */
    topic_messages,      /* point-to-point */
    topic_collectives,   /* by name and class */
    topic_transfers,     /* one-sided */
    topic_files,         /* I/O */
    topic_counters,      /* accumulating ones, and levels */
    topic_findings,      /* after all others that have any */
    topic_about,         /* the appendix */
};

double analysis_share(const struct analysis *analysis, uint128 ticks)
{
    return analysis->working.total ? (double)ticks / (double)analysis->working.total : NAN;
}

double analysis_stake(const struct analysis *analysis, uint128 ticks)
{
    return analysis_share(analysis, ticks) * analysis_seconds(analysis, analysis->working.maximum);
}

/* Where only MPI or threads were traced, the program's work is the time between the calls.  */
static void add_untraced_time(const struct profile *profile, uint32_t process,
                              struct process_time *time)
{
    if (!profile_lifetime(profile, process) || !profile_counts_process(profile, process) ||
        profile->from_summaries)
        return;
    bool is_rank = profile->definitions->processes[process].kind == PROCESS_RANK;
    bool is_parallel = time->roles[ROLE_MPI] || time->roles[ROLE_POLLING] ||
                       time->roles[ROLE_DEVICE_WAIT] || !profile->calls.of[process].count;
    if (!profile->thread_times.of[process].count && !(is_rank && is_parallel))
        return;
    struct thread_use use = thread_use_of(profile, process);
    const uint64_t *in_span = profile_lifetime(profile, process)->role_ticks;
    uint64_t work = use.useful - in_span[ROLE_DEVICE_WAIT];
    time->untraced = work - MIN(work, time->roles[ROLE_WORK]);
    time->forking = use.runtime - in_span[ROLE_RUNTIME];
    time->roles[ROLE_WORK] += time->untraced;
    time->roles[ROLE_RUNTIME] = add_saturating(time->roles[ROLE_RUNTIME], time->forking);
    time->working = add_saturating(time->working, add_saturating(time->untraced, time->forking));
}

static bool calls_mpi(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->path_count; i++)
        if (profile->paths[i].role == ROLE_MPI)
            return true;
    return false;
}

static void add_process_time(struct analysis *analysis, uint32_t process, bool has_mpi)
{
    const struct profile *profile = analysis->profile;
    struct process_time *time = &analysis->times[process];
    const struct call_row *rows = profile->calls.of[process].data;
    /* An interval may lie wholly between two calls of a rank.  */
    bool has_calls = profile->calls.of[process].count > 0;
    if (!has_calls && (!has_mpi || profile->thread_times.of[process].count))
        return;
    g_autofree uint64_t *work = thread_work_by_row(profile, process);
    for (size_t i = 0; i < profile->calls.of[process].count; i++) {
        enum role role = profile->paths[rows[i].path].role;
        uint64_t ticks = role == ROLE_WORK ? work[i] : rows[i].exclusive;
        time->roles[role] = add_saturating(time->roles[role], ticks);
        if (role != ROLE_STARTUP)
            time->working = add_saturating(time->working, ticks);
    }
    add_untraced_time(profile, process, time);
    if (!has_calls && !time->working)
        return;
    bool counts = profile_counts_process(profile, process);
    spread_add(&analysis->working, process, time->working, counts);
    for (size_t role = 0; role < ROLE_COUNT; role++)
        if (time->roles[role] > 0)
            spread_add(&analysis->roles[role], process, time->roles[role], counts);
}

static struct partition *group_processes(const struct analysis *analysis)
{
    const struct analysis_options *options = analysis->options;
    const struct definitions *definitions = analysis->definitions;
    if (options->group_of)
        return partition_given(definitions, options->group_of, options->group_count,
                               options->group_labels);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (analysis->profile->selected[i] && definitions->processes[i].kind != PROCESS_METRIC)
            g_array_append_val(members, i);
    return partition_runs(definitions, analysis->names, members, options->groups);
}

struct report *analysis_report(const struct profile *profile, const struct names *names,
                               const struct analysis_options *options)
{
    const struct definitions *definitions = profile->definitions;
    g_autofree char *subject = g_path_get_basename(definitions->path);
    struct totals_query query = {
        .key = BY_FUNCTION, .without_startup = true, .without_idling = true};
    struct analysis analysis = {
        .profile = profile,
        .definitions = definitions,
        .names = names,
        .options = options,
        .report = report_new(_("Performance profile"), subject),
        .functions = totals_over_processes(profile, &query),
        .times = g_new0(struct process_time, definitions->process_count),
        .lacks_names = lacks_names(profile),
    };
    analysis.groups = group_processes(&analysis);
    bool has_mpi = calls_mpi(profile);
    for (uint32_t process = 0; process < definitions->process_count; process++)
        add_process_time(&analysis, process, has_mpi);

    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        topics[i](&analysis);

    partition_free(analysis.groups);
    g_free(analysis.functions);
    g_free(analysis.times);
    return analysis.report;
}
