/* Lists the messages that have no partner, or arrive before they leave.  */
#include "match/pairing.h"

static void add_faults(GArray *faults, const struct collection *collection, uint32_t process,
                       const struct lane *lane)
{
    const struct record *records = collection->tables[TABLE_RECORDS].of[process].data;
    const struct origin *origins = collection->tables[TABLE_ORIGINS].of[process].data;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        bool reversed = records[i].flags & RECORD_REVERSED;
        if (records[i].flags & (RECORD_EARLIER | RECORD_MATCHED) && !reversed)
            continue;
        enum message_fault_kind unmatched =
            lane->kind == LANE_SEND ? FAULT_NEVER_RECEIVED : FAULT_NEVER_SENT;
        struct message_fault fault = {.kind = reversed ? FAULT_RECEIVED_EARLY : unmatched,
                                      .process = process,
                                      .peer = lane->peer,
                                      .communicator = lane->communicator,
                                      .tag = (uint32_t)origins[i].tag,
                                      .line = origins[i].line,
                                      .time = origins[i].time,
                                      .early = reversed ? -records[i].time : 0};
        g_array_append_val(faults, fault);
    }
}

static int compare_faults(const void *left, const void *right)
{
    const struct message_fault *a = left, *b = right;
    return a->process != b->process ? COMPARE(a->process, b->process) : COMPARE(a->line, b->line);
}

GArray *match_find_faults(const struct definitions *definitions, const struct scan_options *options,
                          const struct scan_result *result, struct collection *records)
{
    struct rosters rosters = rosters_new(definitions);
    pair_records(&rosters, options, result->readers, records);
    rosters_clear(&rosters);

    GArray *faults = g_array_new(FALSE, FALSE, sizeof(struct message_fault));
    for (uint32_t process = 0; process < definitions->process_count; process++)
        FOR_EACH_ROW (struct lane, lane, &records->tables[TABLE_LANES], process)
            if (!peer_is_left_out(definitions, result->selected, lane->peer))
                add_faults(faults, records, process, lane);
    g_array_sort(faults, compare_faults);
    return faults;
}
