#include "explain/assumptions.h"

#include "util/idmap.h"

enum {
    FEWEST_WORKERS = 3,
    FEWEST_RECEIVES = 12,
};

/* No trace says which receives had a wildcard, so they are told by their effects.  */

/* How many of the partners with which PROCESS exchanges messages have no other such partner.  */
static uint32_t count_workers(const struct profile *profile, const uint32_t *partners,
                              uint32_t process)
{
    uint32_t workers = 0;
    FOR_EACH_ROW (struct peer_row, row, &profile->peers, process)
        workers += row->peer != NO_INDEX && row->sends && row->receives && partners[row->peer] == 1;
    return workers;
}

/* Whether PROCESS receives, one call at a time, in the order of sending and in no fixed order of
   senders.  */
static bool serves_first_come(const struct dependencies *dependencies, uint32_t process)
{
    struct idmap successors = {0};
    const struct dependency *last = NULL;
    uint64_t turns = 0, in_order = 0, repeats = 0, surprises = 0, together = 0;
    VECTOR_FOR_EACH (const struct dependency, each, &dependencies->of[process]) {
        if (each->pattern != WAIT_LATE_SENDER)
            continue;
        /* An order of receives that is written in the program ends with its call.  */
        if (last && last->row == each->row && last->begin != each->begin &&
            last->cause != each->cause) {
            uint32_t expected = idmap_get(&successors, last->cause);
            turns++;
            in_order += each->time >= last->time;
            repeats += expected != NO_INDEX;
            surprises += expected != NO_INDEX && expected != each->cause;
            idmap_set(&successors, last->cause, each->cause);
        }
        together += last && last->begin == each->begin && last->cause != each->cause;
        last = each;
        if (turns > FEWEST_RECEIVES && 10 * in_order < 7 * turns)
            break;
    }
    bool found = successors.count >= FEWEST_WORKERS && repeats >= FEWEST_RECEIVES &&
                 20 * in_order >= 19 * turns && 3 * surprises >= repeats && together < turns;
    idmap_clear(&successors);
    return found;
}

static uint32_t find_master(const struct replay *replay)
{
    const struct profile *profile = replay->profile;
    uint32_t count = profile->definitions->process_count;
    g_autofree uint32_t *partners = g_new0(uint32_t, count);
    for (uint32_t process = 0; process < count; process++)
        FOR_EACH_ROW (struct peer_row, row, &profile->peers, process)
            partners[process] += row->sends && row->receives;
    for (uint32_t process = 0; process < count; process++)
        if (count_workers(profile, partners, process) >= FEWEST_WORKERS ||
            serves_first_come(&replay->waiting->dependencies, process))
            return process;
    return NO_INDEX;
}

struct assumptions assumptions_check(const struct replay *replay)
{
    const struct profile *profile = replay->profile;
    const uint64_t *counts = replay->waiting->counts;
    struct assumptions assumptions = {.master = find_master(replay),
                                      .lacks_partners =
                                          counts[COUNT_LEFT_OUT] || counts[COUNT_PARTIAL] ||
                                          counts[COUNT_DISCORDANT] || counts[COUNT_LONE_RECEIVES] ||
                                          counts[COUNT_OPEN_POSTS],
                                      .cycles = replay->cycles};
    for (uint32_t path = 0; path < profile->path_count; path++)
        assumptions.has_tasks |=
            profile->definitions->functions[profile->paths[path].function].construct ==
            CONSTRUCT_TASK;
    return assumptions;
}
