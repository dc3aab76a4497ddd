#include "explain/blind-spots.h"

/* Functions without a name matter with this part of the time in calls.  */
#define NAMELESS_SHARE 0.05

struct unsearched_time unsearched_time_of_process(const struct profile *profile, uint32_t process)
{
    const struct call_row *calls = profile->calls.of[process].data;
    struct unsearched_time time = {.function = NO_INDEX};
    uint64_t costliest = 0;
    FOR_EACH_ROW (struct unsearched_row, row, &profile->unsearched, process) {
        if (profile->paths[calls[row->row].path].role == ROLE_STARTUP)
            continue;
        time.most = add_saturating(time.most, row->ticks);
        if (row->ticks > costliest) {
            costliest = row->ticks;
            time.function = calls[row->row].function;
        }
    }
    time.total = (double)time.most;
    return time;
}

struct unsearched_time unsearched_time_of(const struct profile *profile)
{
    struct unsearched_time time = {.function = NO_INDEX};
    double total = 0;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        struct unsearched_time own = unsearched_time_of_process(profile, process);
        total += own.total;
        time = own.most > time.most ? own : time;
    }
    time.total = total;
    return time;
}

bool lacks_processes(const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    uint32_t ranks = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        const struct process *process = &definitions->processes[i];
        if (!profile->selected[i] && process->kind != PROCESS_METRIC && process->stream != NO_INDEX)
            return true;
        ranks += profile->selected[i] && process->kind == PROCESS_RANK;
    }
    return ranks < definitions->shrunk_from;
}

bool lacks_names(const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    g_autofree bool *is_nameless = g_new(bool, definitions->function_count);
    bool has_nameless = false;
    for (uint32_t i = 0; i < definitions->function_count; i++)
        has_nameless |= is_nameless[i] = !function_has_name(&definitions->functions[i]);
    double all = 0, nameless = 0;
    for (uint32_t process = 0; has_nameless && process < definitions->process_count; process++)
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process) {
            all += (double)row->exclusive;
            if (is_nameless[row->function] && profile->paths[row->path].role == ROLE_WORK)
                nameless += (double)row->exclusive;
        }
    return nameless > NAMELESS_SHARE * all;
}
