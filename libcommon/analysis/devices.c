/* How busy each GPU stream is, with which kernels, and what its host does meanwhile.  */
#include <math.h>

#include "analysis/ranking.h"
#include "analysis/topic.h"
#include "metric/efficiency.h"
#include "metric/thread-use.h"

enum {
    MOST_DEVICES = 48,
    SUMMARY_DEVICES = 4,
    MOST_FUNCTIONS = 20,
    MOST_HOSTS = 12,
    MOST_HOST_FUNCTIONS = 4
};

static bool is_shown(const struct profile *profile, uint32_t process)
{
    return profile->definitions->processes[process].kind == PROCESS_DEVICE &&
           profile->selected[process];
}

static uint32_t costliest_kernel(const struct profile *profile, struct subtotaller *subtotaller,
                                 uint32_t device)
{
    size_t count = 0;
    const struct subtotal *rows = subtotaller_run(subtotaller, device, &count);
    struct ranking top = {.limit = 1};
    for (size_t i = 0; i < count; i++)
        if (device_activity_of(&profile->definitions->functions[rows[i].index]) == DEVICE_KERNEL)
            ranking_offer(&top, rows[i].index, (double)rows[i].exclusive);
    return top.count ? top.indexes[0] : NO_INDEX;
}

static void add_shares(const struct analysis *analysis, struct section *section,
                       const struct ranking *devices, uint64_t run_ticks)
{
    struct table *table = section_table(section, "devices", _("Time of each GPU stream"));
    table->caption =
        table_format(table, _("Shares of the run time, %s. What runs at once counts once."),
                     units_seconds(analysis_seconds(analysis, run_ticks)).text);
    table->omitted_rows = devices->omitted;
    table->summary_rows = SUMMARY_DEVICES;
    table_column(table, "process", _("Stream"), KIND_NAME);
    struct column *kernels = table_column(table, "kernels", _("Kernels"), KIND_PERCENT);
    kernels->bar = true;
    kernels->bar_full = 1;
    table_column(table, "transfers", _("Transfers"), KIND_PERCENT);
    table_column(table, "idle", _("Idle"), KIND_PERCENT);
    table_column(table, "kernel", _("Costliest kernel"), KIND_NAME)->detail = true;
    struct subtotaller *subtotaller =
        subtotaller_new(analysis->profile, &(struct totals_query){.key = BY_FUNCTION});
    for (size_t i = 0; i < devices->count; i++) {
        struct device_use use = device_use_of(analysis->profile, devices->indexes[i], run_ticks);
        uint32_t kernel = costliest_kernel(analysis->profile, subtotaller, devices->indexes[i]);
        table_row(table);
        table_text(table, names_process(analysis->names, devices->indexes[i]));
        table_number(table, use.kernels);
        table_number(table, use.transfers);
        table_number(table, use.idle);
        table_text(table, kernel == NO_INDEX ? NULL : names_short(analysis->names, kernel));
    }
    subtotaller_free(subtotaller);
}

static void add_kernels(const struct analysis *analysis, struct section *section)
{
    const struct definitions *definitions = analysis->definitions;
    g_autofree bool *devices = g_new0(bool, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++)
        devices[i] = is_shown(analysis->profile, i);
    g_autofree struct total *totals = totals_over_processes(
        analysis->profile, &(struct totals_query){.key = BY_FUNCTION, .processes = devices});
    struct ranking top = {.limit = MOST_FUNCTIONS};
    uint128 all = 0;
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        if (totals[i].used && device_activity_of(&definitions->functions[i]) == DEVICE_KERNEL) {
            ranking_offer(&top, i, (double)totals[i].exclusive.total);
            all += totals[i].exclusive.total;
        }
    }
    if (!top.count)
        return;
    struct table *table = section_table(section, "kernels", _("The costliest kernels"));
    table->caption = _("Times are summed over streams, and the share is of all kernels' time.");
    table->omitted_rows = top.omitted;
    table_column(table, "function", _("Kernel"), KIND_NAME);
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    table_column(table, "time", _("Time"), KIND_SECONDS);
    table_column(table, "share", _("Share"), KIND_PERCENT)->bar = true;
    table_column(table, "per_call", _("Per call"), KIND_SECONDS);
    for (size_t i = 0; i < top.count; i++) {
        const struct total *total = &totals[top.indexes[i]];
        double seconds = analysis_seconds(analysis, total->exclusive.total);
        table_row(table);
        table_text(table, names_short(analysis->names, top.indexes[i]));
        table_integer(table, total->calls.total);
        table_number(table, seconds);
        table_number(table, (double)total->exclusive.total / (double)all);
        table_number(table, seconds / (double)total->calls.total);
    }
}

static void add_host(const struct analysis *analysis, struct section *section, uint32_t device,
                     struct table **table)
{
    unsigned shown = 0;
    FOR_EACH_ROW (struct host_row, row, &analysis->profile->hosts,
                  definitions_rank_of(analysis->definitions, device)) {
        if (row->device != device || shown++ >= MOST_HOST_FUNCTIONS)
            continue;
        if (!*table) {
            *table = section_table(section, "host_while_idle",
                                   _("What the host did while a stream was idle"));
            (*table)->caption =
                _("The innermost calls of the first thread of the stream's process, "
                  "without start-up.");
            table_column(*table, "process", _("Stream"), KIND_NAME);
            table_column(*table, "function", _("Function"), KIND_NAME);
            table_column(*table, "time", _("Time"), KIND_SECONDS)->bar = true;
        }
        table_row(*table);
        table_text(*table, names_process(analysis->names, device));
        table_text(*table, row->function == NO_INDEX ? _("Outside traced calls")
                                                     : names_short(analysis->names, row->function));
        table_number(*table, analysis_seconds(analysis, row->ticks));
    }
}

void topic_devices(const struct analysis *analysis)
{
    const struct profile *profile = analysis->profile;
    if (!profile->has_thread_times || !definitions_have(profile->definitions, PROCESS_DEVICE))
        return;
    struct efficiency run = efficiency_of_run(profile);
    uint64_t run_ticks = device_run_ticks(profile, &run);
    struct ranking devices = {.limit = MOST_DEVICES};
    for (uint32_t i = 0; run_ticks && i < profile->definitions->process_count; i++)
        if (is_shown(profile, i))
            ranking_offer(&devices, i, -device_use_of(profile, i, run_ticks).idle);
    if (!devices.count)
        return;
    struct section *section = report_section(analysis->report, "devices", _("GPUs"));
    add_shares(analysis, section, &devices, run_ticks);
    add_kernels(analysis, section);
    struct table *hosts = NULL;
    for (size_t i = 0; i < MIN(devices.count, MOST_HOSTS); i++)
        add_host(analysis, section, devices.indexes[i], &hosts);
}
