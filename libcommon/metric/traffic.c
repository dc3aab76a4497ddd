/* The part of metric/totals.h that adds up communication.  */

#include "metric/keyed.h"
#include "metric/totals.h"

GArray *totals_message_sizes(const struct profile *profile)
{
    struct keyed_rows sizes = {0};
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        FOR_EACH_ROW (struct size_row, row, &profile->sizes, process) {
            struct size_total *total = keyed_rows_get(&sizes, row->bytes, sizeof *total);
            total->bytes = row->bytes;
            total->count += row->count;
            if (!row->timed)
                continue;
            total->shortest = total->timed ? MIN(total->shortest, row->shortest) : row->shortest;
            total->longest = MAX(total->longest, row->longest);
            total->timed += row->timed;
            total->ticks += row->ticks;
        }
    }
    return keyed_rows_take_array(&sizes, sizeof(struct size_total));
}

GArray *totals_matrix_columns(const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    g_autofree bool *communicates = g_new0(bool, definitions->process_count);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        FOR_EACH_ROW (struct peer_row, row, &profile->peers, process) {
            communicates[process] = true;
            if (row->peer != NO_INDEX)
                communicates[row->peer] = true;
        }
    }
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t process = 0; process < definitions->process_count; process++)
        if (communicates[process] || definitions->processes[process].kind == PROCESS_RANK)
            g_array_append_val(columns, process);
    return columns;
}

struct peer_row totals_messages(const struct profile *profile, uint32_t process)
{
    struct peer_row sum = {.peer = NO_INDEX};
    FOR_EACH_ROW (struct peer_row, row, &profile->peers, process) {
        sum.sends += row->sends;
        sum.receives += row->receives;
        sum.timed += row->timed;
        sum.sent = add_saturating(sum.sent, row->sent);
        sum.received = add_saturating(sum.received, row->received);
        sum.ticks = add_saturating(sum.ticks, row->ticks);
    }
    return sum;
}

void totals_collectives(const struct profile *profile, uint32_t process,
                        struct collective_row by_class[COLLECTIVE_CLASS_COUNT])
{
    for (size_t i = 0; i < COLLECTIVE_CLASS_COUNT; i++)
        by_class[i] = (struct collective_row){.collective = NO_INDEX};
    FOR_EACH_ROW (struct collective_row, row, &profile->collectives, process) {
        struct collective_row *sum =
            &by_class[profile->definitions->collectives[row->collective].class];
        sum->count += row->count;
        sum->sends += row->sends;
        sum->receives += row->receives;
        sum->sent = add_saturating(sum->sent, row->sent);
        sum->received = add_saturating(sum->received, row->received);
        sum->ticks = add_saturating(sum->ticks, row->ticks);
    }
}
