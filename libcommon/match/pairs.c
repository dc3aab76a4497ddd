/* Lists the messages that have both a send and a receive.  */
#include "match/pairing.h"

void match_list_pairs(const struct definitions *definitions, const struct scan_options *options,
                      const struct scan_result *result, struct collection *records,
                      void (*take)(void *data, const struct message_pair *pair), void *data)
{
    const struct rows *all = records->tables[TABLE_RECORDS].of;
    const struct rows *origins = records->tables[TABLE_ORIGINS].of;
    /* Matching leaves in a receive the difference of the two times, so let lines be the times.  */
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        struct record *own = all[process].data;
        for (size_t i = 0; i < all[process].count; i++)
            if (!(own[i].flags & RECORD_EARLIER))
                own[i].time = ((const struct origin *)origins[process].data)[i].line;
    }
    struct rosters rosters = rosters_new(definitions);
    pair_records(&rosters, options, result->readers, records);
    rosters_clear(&rosters);

    for (uint32_t process = 0; process < definitions->process_count; process++) {
        const struct record *own = all[process].data;
        FOR_EACH_ROW (struct lane, lane, &records->tables[TABLE_LANES], process) {
            for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
                if (lane->kind != LANE_RECEIVE || !(own[i].flags & RECORD_MATCHED))
                    continue;
                uint64_t line = ((const struct origin *)origins[process].data)[i].line;
                take(data,
                     &(struct message_pair){own[i].partner, process, line - own[i].time, line});
            }
        }
    }
}
