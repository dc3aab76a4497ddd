/* Puts the results in the profile's tables, which are saved and loaded with it.  */
#include "match/waits.h"

static uint64_t narrow(uint128 ticks)
{
    return (uint64_t)MIN(ticks, UINT64_MAX);
}

static uint32_t known_function(uint32_t function)
{
    return function == CAUSE_UNEXPLAINED ? NO_INDEX : function;
}

/* Frees ROWS, which are on the heap and by process.  */
static void fill_table(struct process_table *table, struct vector *rows)
{
    for (uint32_t process = 0; process < table->process_count; process++)
        table->of[process] = (struct rows){rows[process].data, rows[process].count};
    g_free(rows);
}

void waiting_keep(const struct waiting *waiting, struct profile *profile)
{
    uint32_t processes = profile->definitions->process_count;
    struct vector *rows = vectors_new(NULL, processes);
    for (guint i = 0; i < waiting->causes->len; i++) {
        const struct cause *cause = &g_array_index(waiting->causes, struct cause, i);
        const struct delay *delay = &g_array_index(waiting->delays, struct delay, cause->delay);
        *VECTOR_ADD(&rows[delay->process], struct cause_row) = (struct cause_row){
            known_function(cause->function), site_function(delay->site), site_pattern(delay->site),
            cause->function == CAUSE_UNEXPLAINED, narrow(cause->ticks)};
    }
    fill_table(&profile->wait_causes, rows);

    rows = vectors_new(NULL, processes);
    for (guint i = 0; i < waiting->costs->len; i++) {
        const struct delay_cost *cost = &g_array_index(waiting->costs, struct delay_cost, i);
        *VECTOR_ADD(&rows[cost->process], struct cost_row) =
            (struct cost_row){known_function(cost->function),
                              cost->path,
                              cost->function == CAUSE_UNEXPLAINED,
                              narrow(cost->direct),
                              narrow(cost->indirect),
                              narrow(cost->idle)};
    }
    fill_table(&profile->delay_costs, rows);

    rows = vectors_new(NULL, processes);
    for (uint32_t process = 0; process < processes; process++)
        FOR_EACH_ROW (struct critical_row, row, &waiting->critical, process)
            *VECTOR_ADD(&rows[process], struct path_row) =
                (struct path_row){(uint32_t)row->function, row->ticks};
    fill_table(&profile->critical_path, rows);
}
