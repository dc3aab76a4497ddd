#include "otfprofile/waits/csv.h"

#include "match/critical.h"
#include "metric/keyed.h"
#include "view/csv.h"

static const char *function_name(const struct profile *profile, uint32_t function)
{
    if (function == CAUSE_UNEXPLAINED)
        return "(unexplained)";
    return function == NO_INDEX ? "(outside any call)"
                                : profile->definitions->functions[function].name;
}

static void start_row(FILE *out, const char *tag, const struct profile *profile, uint32_t process,
                      uint32_t function)
{
    (void)fputs(tag, out);
    csv_name(out, profile->definitions->processes[process].name);
    csv_name(out, function_name(profile, function));
}

static void end_row(FILE *out, double value)
{
    csv_real(out, value);
    (void)fputc('\n', out);
}

/* The waits of PROCESS by function and pattern: here "row" is a function.  Unref the array.  */
static GArray *waits_by_function(const struct profile *profile, uint32_t process)
{
    const struct call_row *calls = profile->calls.of[process].data;
    struct keyed_rows sums = {0};
    FOR_EACH_ROW (struct wait_row, wait, &profile->waits, process) {
        uint32_t function = calls[wait->row].function;
        struct wait_row *sum =
            keyed_rows_get(&sums, idmap_pair(function, wait->pattern), sizeof *sum);
        *sum = (struct wait_row){function, wait->pattern, sum->count + wait->count,
                                 sum->ticks + wait->ticks};
    }
    return keyed_rows_take_array(&sums, sizeof(struct wait_row));
}

static void write_waits(FILE *out, const struct profile *profile)
{
    (void)fputs("\nWAIT;Process;Function;Pattern;Count;Time (s)\n", out);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        g_autoptr(GArray) sums = waits_by_function(profile, process);
        for (guint i = 0; i < sums->len; i++) {
            const struct wait_row *sum = &g_array_index(sums, struct wait_row, i);
            start_row(out, "WAIT", profile, process, sum->row);
            csv_name(out, wait_pattern_key(sum->pattern));
            csv_integer(out, sum->count);
            end_row(out, definitions_seconds(profile->definitions, sum->ticks));
        }
    }
}

static void write_causes(FILE *out, const struct profile *profile, const struct waiting *waiting)
{
    (void)fputs("\nCAUSE;Process;Function;Pattern;Waiting Function;Time (s)\n", out);
    for (guint i = 0; i < waiting->causes->len; i++) {
        const struct cause *cause = &g_array_index(waiting->causes, struct cause, i);
        const struct delay *delay = &g_array_index(waiting->delays, struct delay, cause->delay);
        start_row(out, "CAUSE", profile, delay->process, cause->function);
        csv_name(out, wait_pattern_key(site_pattern(delay->site)));
        csv_name(out, function_name(profile, site_function(delay->site)));
        end_row(out, definitions_seconds(profile->definitions, cause->ticks));
    }
}

static void write_critical(FILE *out, const struct profile *profile, const struct waiting *waiting)
{
    const struct definitions *definitions = profile->definitions;
    g_autofree struct critical_function *functions = critical_functions(profile, waiting);
    (void)fputs("\nCRITICAL;Process;Function;Time (s);Imbalance (s)\n", out);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        FOR_EACH_ROW (struct critical_row, row, &waiting->critical, process) {
            const struct critical_function *whole = &functions[critical_index(profile, row)];
            double seconds = definitions_seconds(definitions, row->ticks);
            start_row(out, "CRITICAL", profile, process, (uint32_t)row->function);
            csv_real(out, seconds);
            /* Each row has its part, so that this column adds up as the other does.  */
            end_row(out, seconds * (whole->imbalance / (double)whole->ticks));
        }
    }
}

static void write_costs(FILE *out, const struct profile *profile, const struct waiting *waiting)
{
    (void)fputs("\nDELAY;Process;Function;Direct (s);Indirect (s)\n", out);
    g_autoptr(GArray) costs = waiting_costs_by_function(waiting);
    for (guint i = 0; i < costs->len; i++) {
        const struct delay_cost *cost = &g_array_index(costs, struct delay_cost, i);
        if (!cost->direct && !cost->indirect)
            continue;
        start_row(out, "DELAY", profile, cost->process, cost->function);
        csv_real(out, definitions_seconds(profile->definitions, cost->direct));
        end_row(out, definitions_seconds(profile->definitions, cost->indirect));
    }
}

static void write_idling(FILE *out, const struct profile *profile, const struct waiting *waiting)
{
    (void)fputs("\nIDLE;Process;Function;Time (s)\n", out);
    g_autoptr(GArray) costs = waiting_costs_by_function(waiting);
    for (guint i = 0; i < costs->len; i++) {
        const struct delay_cost *cost = &g_array_index(costs, struct delay_cost, i);
        if (!cost->idle)
            continue;
        start_row(out, "IDLE", profile, cost->process, cost->function);
        end_row(out, definitions_seconds(profile->definitions, cost->idle));
    }
}

void csv_write_waits(FILE *out, const struct profile *profile, const struct waiting *waiting)
{
    write_waits(out, profile);
    write_causes(out, profile, waiting);
    write_critical(out, profile, waiting);
    csv_write_efficiencies(out, profile);
    write_costs(out, profile, waiting);
    write_idling(out, profile, waiting);
}
