#include "match/critical.h"

#include <math.h>

#include "metric/totals.h"

/* A kernel can be spread over the streams alone.  */
static void add_kernel_means(const struct profile *profile, struct critical_function *functions)
{
    const struct definitions *definitions = profile->definitions;
    uint32_t streams = 0;
    for (uint32_t process = 0; process < definitions->process_count; process++)
        streams += definitions->processes[process].kind == PROCESS_DEVICE &&
                   profile->calls.of[process].count;
    for (uint32_t process = 0; streams && process < definitions->process_count; process++) {
        if (definitions->processes[process].kind != PROCESS_DEVICE)
            continue;
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
            functions[row->function].mean += (double)row->exclusive / streams;
    }
}

struct critical_function *critical_functions(const struct profile *profile,
                                             const struct waiting *waiting)
{
    const struct definitions *definitions = profile->definitions;
    struct critical_function *functions =
        g_new0(struct critical_function, (size_t)definitions->function_count + 1);
    uint32_t locations = 0;
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        locations += profile_counts_process(profile, process) && profile_lifetime(profile, process);
        FOR_EACH_ROW (struct critical_row, row, &waiting->critical, process) {
            struct critical_function *function = &functions[critical_index(profile, row)];
            function->ticks += row->ticks;
            if (row->ticks > function->most_ticks) {
                function->most_ticks = row->ticks;
                function->process = process;
            }
        }
    }
    g_autofree struct total *totals = totals_over_processes(
        profile, &(struct totals_query){.key = BY_FUNCTION, .without_startup = true});
    add_kernel_means(profile, functions);
    for (uint32_t i = 0; locations && i < definitions->function_count; i++) {
        if (functions[i].mean <= 0)
            functions[i].mean = (double)totals[i].exclusive.sum / locations;
        functions[i].imbalance = fmax((double)functions[i].ticks - functions[i].mean, 0);
    }
    return functions;
}
