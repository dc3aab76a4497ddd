#include "metric/profile.h"

#include "metric/forks.h"
#include "metric/weighted.h"
#include "util/i18n.h"

static const struct {
    size_t offset, row_size;
} tables[] = {
    {offsetof(struct profile, lifetimes), sizeof(struct lifetime)},
    {offsetof(struct profile, calls), sizeof(struct call_row)},
    {offsetof(struct profile, counters), sizeof(struct counter_row)},
    {offsetof(struct profile, counted), sizeof(struct counted_row)},
    {offsetof(struct profile, peers), sizeof(struct peer_row)},
    {offsetof(struct profile, sizes), sizeof(struct size_row)},
    {offsetof(struct profile, collectives), sizeof(struct collective_row)},
    {offsetof(struct profile, transfers), sizeof(struct transfer_row)},
    {offsetof(struct profile, files), sizeof(struct file_row)},
    {offsetof(struct profile, weighted), sizeof(struct weighted_row)},
    {offsetof(struct profile, sites), sizeof(struct site_row)},
    {offsetof(struct profile, thread_times), sizeof(struct thread_time)},
    {offsetof(struct profile, thread_rows), sizeof(struct thread_row)},
    {offsetof(struct profile, device_times), sizeof(struct device_time)},
    {offsetof(struct profile, hosts), sizeof(struct host_row)},
    {offsetof(struct profile, waits), sizeof(struct wait_row)},
    {offsetof(struct profile, unsearched), sizeof(struct unsearched_row)},
    {offsetof(struct profile, wait_causes), sizeof(struct cause_row)},
    {offsetof(struct profile, delay_costs), sizeof(struct cost_row)},
    {offsetof(struct profile, critical_path), sizeof(struct path_row)},
};

struct profile *profile_new(const struct definitions *definitions)
{
    struct profile *profile = g_new0(struct profile, 1);
    profile->definitions = definitions;
    profile->diagnostics = diagnostics_new();
    profile->selected = g_new0(bool, definitions->process_count);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        process_table_init(G_STRUCT_MEMBER_P(profile, tables[i].offset), tables[i].row_size,
                           definitions->process_count);
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        process_table_clear(G_STRUCT_MEMBER_P(profile, tables[i].offset));
    diagnostics_free(profile->diagnostics);
    g_free(profile->selected);
    g_free(profile->readers);
    g_free(profile->paths);
    g_free(profile);
}

struct profile *profile_subset(const struct profile *profile, const bool *selected)
{
    struct profile *subset = g_memdup2(profile, sizeof *profile);
    uint32_t count = profile->definitions->process_count;
    subset->selected = g_memdup2(selected, count * sizeof *selected);
    /* The replay was of all processes.  */
    for (uint32_t process = 0; process < count; process++)
        if (profile->selected[process] && !selected[process])
            subset->ideal_ticks = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        struct process_table *table = G_STRUCT_MEMBER_P(subset, tables[i].offset);
        table->of = g_memdup2(table->of, count * sizeof *table->of);
        for (uint32_t process = 0; process < count; process++)
            if (!selected[process])
                table->of[process] = (struct rows){0};
    }
    return subset;
}

void profile_free_subset(struct profile *subset)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_free(G_STRUCT_MEMBER(struct process_table, subset, tables[i].offset).of);
    g_free(subset->selected);
    g_free(subset);
}

const struct lifetime *profile_lifetime(const struct profile *profile, uint32_t process)
{
    return profile->lifetimes.of[process].count ? profile->lifetimes.of[process].data : NULL;
}

bool profile_counts_process(const struct profile *profile, uint32_t process)
{
    return profile->selected[process] &&
           profile->definitions->processes[process].kind <= PROCESS_THREAD;
}

/* A table that no collector filled leaves the empty one in place.  */
static void move_table(struct process_table *to, struct process_table *from)
{
    if (!from->of)
        return;
    process_table_clear(to);
    *to = *from;
    *from = (struct process_table){0};
}

void profile_take_sites(struct profile *profile, struct collection *collection)
{
    move_table(&profile->sites, &collection->tables[0]);
}

static void set_span(struct profile *profile, const struct scan_result *result)
{
    profile->origin = result->origin == UINT64_MAX ? 0 : result->origin;
    profile->read_until = result->stopped_early ? result->range.to : 0;
    profile->begin = UINT64_MAX;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        FOR_EACH_ROW (struct lifetime, life, &profile->lifetimes, process) {
            profile->begin = MIN(profile->begin, life->first);
            profile->end = MAX(profile->end, life->last);
        }
    }
    if (profile->begin <= profile->end)
        return;
    profile->begin = profile->end = profile->origin;
    diagnostics_add(
        profile->diagnostics, SEVERITY_WARNING, (struct place){profile->definitions->path, 0},
        result->origin == UINT64_MAX
            ? _("there are no events; the profile is empty")
            : _("there are no events in the chosen interval and processes; the profile is empty"));
}

/* The collections of every profile.  */
enum {
    OWN_OPERATIONS,
    OWN_COUNTERS,
    OWN_THREADS,
    OWN_DEVICES,
    OWN_HOSTS,
    OWN_WEIGHTS, /* the last, since only a sample in time has it */
    OWN_COLLECTIONS
};

/* The first scan settled which counters are levels.  A later one sees only a part of the samples,
   and other threads may be reading the definitions.  */
static void ignore_new_levels(struct process_table *counters)
{
    for (uint32_t process = 0; process < counters->process_count; process++) {
        struct counter_row *rows = counters->of[process].data;
        for (size_t i = 0; i < counters->of[process].count; i++)
            rows[i].is_level = false;
    }
}

static struct profile *assemble(struct trace *trace, struct scan_result *result,
                                struct collection *own, const struct scan_options *options)
{
    struct process_table *operations = own[OWN_OPERATIONS].tables;
    struct process_table *counters = own[OWN_COUNTERS].tables;
    struct profile *profile = profile_new(trace->definitions);
    if (options->rescan)
        ignore_new_levels(&counters[TABLE_COUNTERS]);
    bool is_part = options->rescan || options->processes || options->interval.has_from ||
                   options->interval.has_to || trace->definitions->shrunk_from;
    counters_settle(trace, counters, is_part, result->diagnostics);
    forks_settle(trace->definitions, &result->calls);
    diagnostics_merge(profile->diagnostics, result->diagnostics);
    g_free(profile->selected);
    profile->selected = g_steal_pointer(&result->selected);
    profile->readers = g_steal_pointer(&result->readers);
    move_table(&profile->lifetimes, &result->lifetimes);
    move_table(&profile->calls, &result->calls);
    move_table(&profile->peers, &operations[TABLE_PEERS]);
    move_table(&profile->sizes, &operations[TABLE_SIZES]);
    move_table(&profile->collectives, &operations[TABLE_COLLECTIVES]);
    move_table(&profile->transfers, &operations[TABLE_TRANSFERS]);
    move_table(&profile->files, &operations[TABLE_FILES]);
    move_table(&profile->counters, &counters[TABLE_COUNTERS]);
    move_table(&profile->counted, &counters[TABLE_COUNTED]);
    move_table(&profile->thread_times, &own[OWN_THREADS].tables[TABLE_THREAD_TIMES]);
    move_table(&profile->thread_rows, &own[OWN_THREADS].tables[TABLE_THREAD_ROWS]);
    move_table(&profile->device_times, &own[OWN_DEVICES].tables[TABLE_DEVICE_TIMES]);
    move_table(&profile->hosts, &own[OWN_HOSTS].tables[0]);
    move_table(&profile->weighted, &own[OWN_WEIGHTS].tables[0]);
    profile->has_thread_times = true;
    set_span(profile, result);
    return profile;
}

struct profile *profile_from_events(struct trace *trace, const struct scan_options *options,
                                    struct collection *extra, size_t extra_count, GError **error)
{
    g_autofree struct collection *all = g_new0(struct collection, extra_count + OWN_COLLECTIONS);
    struct collection *own = &all[extra_count];
    bool has_threads = definitions_have(trace->definitions, PROCESS_THREAD);
    own[OWN_OPERATIONS].collector = &operation_collector;
    own[OWN_COUNTERS].collector = &counter_collector;
    own[OWN_THREADS] =
        (struct collection){.collector = &thread_collector, .settings = &has_threads};
    own[OWN_DEVICES].collector = &device_collector;
    own[OWN_HOSTS] =
        (struct collection){.collector = &host_collector, .settings = &own[OWN_DEVICES]};
    struct cut *cut = trace->definitions->cut ? cut_parse(trace->definitions->cut) : NULL;
    own[OWN_WEIGHTS] = (struct collection){.collector = &weighted_collector, .settings = cut};
    size_t count = extra_count + (cut && cut_has_weights(cut) ? OWN_COLLECTIONS : OWN_WEIGHTS);
    for (size_t i = 0; i < extra_count; i++)
        all[i] = extra[i];

    struct scan_result result;
    struct profile *profile = NULL;
    if (scan_events(trace, options, all, count, &result, error))
        profile = assemble(trace, &result, own, options);
    if (profile && cut)
        weighted_exclude_gaps(cut, &profile->lifetimes);
    cut_free(cut);
    if (profile && !ranks_agree(options->ranks, profile_link_paths(profile, error), error))
        g_clear_pointer(&profile, profile_free);

    for (size_t i = 0; i < extra_count; i++)
        extra[i] = all[i];
    for (size_t i = 0; i < OWN_COLLECTIONS; i++)
        collection_clear(&own[i]);
    scan_result_clear(&result);
    return profile;
}
