/* Each thread at a barrier waits for the last of its team.  Where records name the team, the k-th
   barriers of its threads are one.  Else those are that the threads are in at the same time.  */
#include "match/sources/teams.h"

/* Where the rule stands in a queue.  */
struct head {
    struct arrival *first; /* its parts come before... */
    struct arrival *own;   /* ...the next arrival; NULL after the last */
    struct arrival *end;
    uint32_t process;
    bool takes_part;
};

static struct arrival *next_arrival(struct arrival *from, const struct arrival *end)
{
    while (from < end && from->kind != BARRIER_ARRIVAL)
        from++;
    return from < end ? from : NULL;
}

static bool counts_agree(const struct queue *queues, size_t count)
{
    uint32_t first = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t barriers = 0;
        for (uint32_t k = 0; k < queues[i].count; k++)
            barriers += queues[i].arrivals[k].kind == BARRIER_ARRIVAL;
        if (i && barriers != first)
            return false;
        first = barriers;
    }
    return true;
}

/* Chooses those that are in the barrier that is left first.  One that is still there when that
   thread leaves its next is of another team.  Returns how many they are.  */
static size_t choose_by_time(struct head *heads, size_t count)
{
    const struct head *first = NULL;
    for (const struct head *head = heads; head < heads + count; head++)
        if (head->own && (!first || head->own->stamp < first->own->stamp))
            first = head;
    const struct arrival *next = first ? next_arrival(first->own + 1, first->end) : NULL;
    size_t chosen = 0;
    for (struct head *head = heads; first && head < heads + count; head++) {
        head->takes_part = head->own && head->own->key == first->own->key &&
                           head->own->time <= first->own->stamp &&
                           (!next || head->own->stamp <= next->stamp);
        chosen += head->takes_part;
    }
    return chosen;
}

static void meet(struct matching *matching, struct head *heads, size_t count, uint16_t flags)
{
    struct moment last = {0, NO_INDEX};
    for (const struct head *head = heads; head < heads + count; head++)
        if (head->takes_part && (last.process == NO_INDEX || head->own->time > last.time))
            last = (struct moment){head->own->time, head->process};
    for (struct head *head = heads; head < heads + count; head++) {
        if (!head->takes_part)
            continue;
        if (flags & ARRIVAL_ON_GROUP)
            matching_add_member(matching, last.process, last.time, head->process, head->own->time);
        for (struct arrival *part = head->first; part <= head->own; part++) {
            arrival_answer(part, last.process, last.time);
            part->flags |= part < head->own ? 0 : flags;
        }
        head->own->stamp = last.time;
        head->first = head->own + 1;
        head->own = next_arrival(head->first, head->end);
    }
}

/* EZTrace gives teams the ids of MPI's communicators, whose size says nothing about them.  */
static bool lacks_members(const struct matching *matching, uint32_t team, size_t present)
{
    const struct definitions *definitions = matching->match->definitions;
    const struct communicator *listed = &definitions->communicators[team];
    if (listed->member_count <= present)
        return false;
    uint32_t second = listed->members[1];
    return second == NO_INDEX || definitions->processes[second].kind != PROCESS_RANK;
}

void barriers_match(struct matching *matching, const struct queue *queues, size_t count)
{
    g_autofree struct head *heads = g_new(struct head, count);
    for (size_t i = 0; i < count; i++) {
        struct arrival *end = queues[i].arrivals + queues[i].count;
        heads[i] = (struct head){queues[i].arrivals, next_arrival(queues[i].arrivals, end), end,
                                 queues[i].process, true};
    }
    const uint16_t together = ARRIVAL_ON_GROUP | ARRIVAL_MET;
    uint32_t team = (uint32_t)queues->channel.key;
    if (team != NO_INDEX && counts_agree(queues, count)) {
        uint16_t flags = (uint16_t)((count > 1 ? together : 0) |
                                    (lacks_members(matching, team, count) ? ARRIVAL_PARTIAL : 0));
        while (heads->own)
            meet(matching, heads, count, flags);
        return;
    }
    matching_count_inferred(matching, queues, count);
    for (size_t chosen = 0; (chosen = choose_by_time(heads, count));)
        meet(matching, heads, count, chosen > 1 ? together : ARRIVAL_PARTIAL);
}
