#include "explain/gaps.h"

#include <math.h>

#include "explain/usage.h"

enum {
    MOST_PARTS = 12
};

#define ENOUGH_SHARE 0.8

/* Whether the work before a call of PATH may belong to the cause WHOLE.  */
static bool follows(const struct root_causes *causes, const struct profile *profile, uint32_t path,
                    uint32_t whole)
{
    uint32_t parent = profile->paths[path].parent;
    return place_function(profile, path) != NO_INDEX &&
           causes->owners[MIN(parent, profile->path_count)] == whole;
}

static uint32_t find_whole(const struct root_causes *causes, const struct profile *profile)
{
    uint32_t whole = NO_INDEX;
    for (guint i = 0; i < causes->list->len; i++) {
        const struct root_cause *cause = root_cause_at(causes, i);
        if (cause->kind == ROOT_WORK && cause->usage.reach == REACH_ALL && !cause->with_callees &&
            (cause->path == NO_INDEX || profile->paths[cause->path].depth == 1) &&
            (whole == NO_INDEX || cause->saving > root_cause_at(causes, whole)->saving))
            whole = i;
    }
    return whole;
}

void gaps_add_causes(struct root_causes *causes, const struct profile *profile)
{
    uint32_t whole = find_whole(causes, profile), count = profile->definitions->function_count;
    if (whole == NO_INDEX)
        return;
    /* Uneven work is followed by long calls on the other processes.  */
    g_autofree double *ticks = g_new0(double, count);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
            if (follows(causes, profile, row->path, whole) &&
                profile->definitions->functions[row->function].milestone != MILESTONE_INIT)
                ticks[row->function] += (double)row->inclusive + 1;
    for (unsigned part = 0; part < MOST_PARTS; part++) {
        uint32_t next = 0;
        for (uint32_t function = 0; function < count; function++)
            next = ticks[function] > ticks[next] ? function : next;
        if (!count || ticks[next] <= 0)
            return;
        ticks[next] = 0;
        struct root_cause cause = root_cause_of(ROOT_WORK, root_cause_at(causes, whole)->function);
        cause.path = root_cause_at(causes, whole)->path;
        cause.whole = whole;
        cause.next_function = next;
        g_array_append_val(causes->list, cause);
    }
}

void gaps_mark(const struct root_causes *causes, const struct root_cause *cause,
               const struct profile *profile, struct targets *targets, unsigned target)
{
    for (uint32_t path = 0; path < profile->path_count; path++)
        if (profile->paths[path].function == cause->next_function &&
            follows(causes, profile, path, cause->whole))
            targets->before[path] |= UINT64_C(1) << target;
    for (size_t place = 0; place < place_count(profile); place++)
        targets->masks[place] |= causes->owners[place] == cause->whole ? TARGET_GAP : 0;
}

void gaps_measure(struct root_cause *cause, const struct replay *replay, unsigned target)
{
    uint32_t count = replay->profile->definitions->process_count;
    struct usage *usage = &cause->usage;
    for (uint32_t process = 0; process < count; process++) {
        /* A thread that only starts and joins the others would lower their mean.  */
        if (!replay->cores.of[process].is_core)
            continue;
        double ticks = replay_ticks(replay, process, target);
        usage->ticks += ticks;
        usage->callers += ticks > 0;
        if (ticks > (double)usage->most) {
            usage->most = (uint64_t)ticks;
            usage->busiest = process;
        }
    }
    usage->reach = usage->callers == 1 ? REACH_ONE_RANK : REACH_ALL;
    usage->takers = MAX(usage->callers == 1 ? replay->cores.count : usage->callers, 1);
    for (uint32_t process = 0; process < count; process++)
        root_cause_compare(cause, replay->profile->definitions, process,
                           replay_ticks(replay, process, target));
}

void gaps_choose(struct root_causes *causes)
{
    struct root_cause *whole = NULL;
    double parts = 0;
    for (guint i = 0; i < causes->list->len; i++)
        if (root_cause_at(causes, i)->whole != NO_INDEX) {
            whole = root_cause_at(causes, root_cause_at(causes, i)->whole);
            parts += fmax(root_cause_at(causes, i)->saving, 0);
        }
    bool keeps_parts = whole && parts >= ENOUGH_SHARE * whole->saving;
    for (guint i = causes->list->len; i-- > 0;) {
        const struct root_cause *cause = root_cause_at(causes, i);
        if (cause->whole != NO_INDEX ? !keeps_parts || cause->saving <= 0
                                     : keeps_parts && cause == whole)
            g_array_remove_index(causes->list, i);
    }
    g_clear_pointer(&causes->owners, g_free);
}
