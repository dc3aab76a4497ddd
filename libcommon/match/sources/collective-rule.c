/* Says whom each member of a collective waits for.  */
#include "match/clock-evidence.h"
#include "match/clock-lag.h"
#include "match/matching.h"
#include "match/sources/collectives.h"
#include "match/sources/mpi-calls.h"
#include "util/idmap.h"

/* One member's part in the collective in hand.  */
struct part {
    struct arrival *arrival;
    uint64_t time, end; /* comparable among the members */
    uint32_t process, endpoint;
};

struct instance {
    struct matching *matching;
    struct channel channel;
    uint32_t members;       /* how many there should be; 0 if the trace does not say */
    struct idmap positions; /* by endpoint: its rank in the communicator; made when needed */
    struct clock_lags lags;

    struct part *parts, *spare; /* of those that carry bytes */
    size_t count, present;
    const struct part *latest, *root, *latest_but_root;
    uint64_t first_end;
    bool is_discordant;
};

static bool has_root(unsigned shape)
{
    return shape == SHAPE_BROADCAST || shape == SHAPE_REDUCE;
}

static void keep_later(const struct part **kept, const struct part *part)
{
    if (!*kept || part->time > (*kept)->time)
        *kept = part;
}

static uint32_t root_of(const struct instance *instance, const struct arrival *arrival)
{
    return has_root(arrival->kind) ? members_endpoint(&instance->matching->match->traits.members,
                                                      instance->channel.communicator, arrival->tag)
                                   : NO_INDEX;
}

static inline void add_part(struct instance *instance, struct party party, uint32_t endpoint)
{
    const struct arrival *arrival = party.arrival;
    struct part *part = &instance->parts[instance->count++];
    *part = (struct part){
        party.arrival, matching_time(instance->matching, party.process, arrival->time),
        matching_time(instance->matching, party.process, arrival->stamp), party.process, endpoint};
    const struct arrival *first = instance->parts->arrival;
    uint32_t root = root_of(instance, arrival);
    instance->is_discordant |= arrival->kind != first->kind || arrival->pattern != first->pattern ||
                               (root != NO_INDEX && root != root_of(instance, first));
    instance->first_end = MIN(instance->first_end, part->end);
    if (arrival->flags & ARRIVAL_AWAITED) {
        keep_later(&instance->latest, part);
        keep_later(endpoint == root ? &instance->root : &instance->latest_but_root, part);
    }
}

/* The one that PART cannot end without, or NULL.  */
static const struct part *needed_by(const struct instance *instance, const struct part *part)
{
    switch (part->arrival->kind) {
    case SHAPE_ALL:
        return instance->latest;
    case SHAPE_BROADCAST:
        return part == instance->root ? NULL : instance->root;
    case SHAPE_REDUCE:
        return part == instance->root ? instance->latest_but_root : NULL;
    default:
        return NULL;
    }
}

/* A non-blocking one ends whenever its process asks.  */
static bool ends_together(const struct instance *instance)
{
    return instance->parts->arrival->kind == SHAPE_ALL &&
           (instance->channel.kind == CHANNEL_BLOCKING ||
            instance->channel.kind == CHANNEL_INFERRED);
}

static void check_instance(const struct instance *instance)
{
    struct matching *matching = instance->matching;
    const struct part *first = instance->parts;
    bool aligns = matching->evidence && ends_together(instance);
    for (const struct part *part = first; part < first + instance->count; part++) {
        const struct part *needed = needed_by(instance, part);
        struct moment end = {part->arrival->stamp, part->process};
        if (aligns && part != first)
            clock_evidence_add(matching->evidence, SAMPLE_ENDS,
                               (struct moment){first->arrival->stamp, first->process}, end);
        if (!needed || needed == part || end.time == UINT64_MAX ||
            (needed->time <= part->end && !matching->evidence))
            continue;
        uint64_t early =
            matching_order(matching, CHECK_COLLECTIVES,
                           (struct moment){needed->arrival->time, needed->process}, end, true);
        if (early)
            matching_add_fault(matching,
                               (struct match_fault){.kind = FAULT_LEFT_EARLY,
                                                    .process = part->process,
                                                    .peer = needed->process,
                                                    .communicator = instance->channel.communicator,
                                                    .early = early},
                               part->arrival);
    }
}

static void wait_for(const struct part *part, const struct part *cause)
{
    arrival_answer(part->arrival, cause ? cause->process : NO_INDEX, cause ? cause->time : 0);
}

static int compare_times(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(b->process, a->process);
}

/* Each that leaves before the last has entered waits for the last to enter before it leaves.  */
static void answer_early_leavers(const struct instance *instance)
{
    size_t count = 0;
    for (size_t i = 0; i < instance->count; i++)
        if (instance->parts[i].arrival->flags & ARRIVAL_AWAITED)
            instance->spare[count++] = instance->parts[i];
    qsort(instance->spare, count, sizeof *instance->spare, compare_times);
    for (const struct part *part = instance->parts; part < instance->parts + instance->count;
         part++) {
        if (part->end > instance->latest->time)
            continue;
        size_t low = 0, high = count;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (instance->spare[middle].time < part->end)
                low = middle + 1;
            else
                high = middle;
        }
        wait_for(part, low ? &instance->spare[low - 1] : NULL);
        part->arrival->flags &= (uint16_t)~ARRIVAL_ON_GROUP;
    }
}

static int compare_endpoints(const void *a, const void *b)
{
    return COMPARE(((const struct part *)a)->endpoint, ((const struct part *)b)->endpoint);
}

static void answer_scan(struct instance *instance)
{
    const struct definitions *definitions = instance->matching->match->definitions;
    if (!instance->positions.count && instance->channel.communicator != NO_INDEX) {
        const struct communicator *group =
            &definitions->communicators[instance->channel.communicator];
        for (uint32_t i = 0; i < group->member_count; i++)
            idmap_set(&instance->positions, group->members[i], i);
    }
    struct part *parts = instance->spare;
    for (size_t i = 0; i < instance->count; i++) {
        parts[i] = instance->parts[i];
        if (instance->positions.count)
            parts[i].endpoint = idmap_get(&instance->positions, parts[i].endpoint);
    }
    qsort(parts, instance->count, sizeof *parts, compare_endpoints);
    const struct part *latest = NULL;
    for (size_t i = 0; i < instance->count; i++) {
        wait_for(&parts[i], latest);
        keep_later(&latest, &parts[i]);
    }
}

static void add_group(const struct instance *instance, const struct part *last,
                      const struct part *without)
{
    for (const struct part *part = instance->parts; part < instance->parts + instance->count;
         part++)
        if (part != without && part->arrival->flags & ARRIVAL_AWAITED)
            matching_add_member(instance->matching, last->process, last->time, part->process,
                                part->time);
}

static void answer_part(const struct instance *instance, const struct part *part)
{
    struct arrival *arrival = part->arrival;
    const struct part *cause = needed_by(instance, part);
    if (arrival->kind == SHAPE_VARYING || arrival->kind == SHAPE_LOOSE)
        cause = instance->latest;
    if (arrival->kind == SHAPE_LOOSE)
        arrival->flags |= ARRIVAL_OPTIONAL;
    if (cause && arrival->kind != SHAPE_BROADCAST)
        arrival->flags |= ARRIVAL_ON_GROUP;
    if (arrival->kind == SHAPE_REDUCE && part != instance->root) {
        cause = instance->root;
        arrival->pattern = WAIT_LATE_ROOT;
        arrival->flags |= ARRIVAL_OPTIONAL | ARRIVAL_IF_LATE;
    }
    wait_for(part, cause);
}

static void note_lags(struct instance *instance)
{
    uint64_t duration = instance->first_end - instance->latest->time;
    instance->lags.collectives++;
    for (const struct part *part = instance->parts; part < instance->parts + instance->count;
         part++)
        if (clock_lag_stands_out(part->end - instance->first_end, duration))
            clock_lags_add(&instance->lags, part->endpoint, part->end - instance->first_end,
                           arrival_is_inside(part->arrival));
}

static void answer_instance(struct instance *instance)
{
    unsigned shape = instance->parts->arrival->kind;
    const struct part *last = shape == SHAPE_REDUCE ? instance->latest_but_root : instance->latest;
    if (last && shape != SHAPE_BROADCAST && shape != SHAPE_SCAN &&
        instance->matching->match->options->keeps_dependencies)
        add_group(instance, last, shape == SHAPE_REDUCE ? instance->root : NULL);
    bool all_inside = instance->latest && instance->latest->time <= instance->first_end;
    if (all_inside && ends_together(instance))
        note_lags(instance);
    bool is_blocking = instance->channel.kind != CHANNEL_NONBLOCKING &&
                       instance->channel.kind != CHANNEL_INFERRED_NONBLOCKING;
    bool met =
        instance->count == instance->present && (all_inside || (shape == SHAPE_ALL && is_blocking));
    for (const struct part *part = instance->parts; part < instance->parts + instance->count;
         part++) {
        answer_part(instance, part);
        if (met) {
            part->arrival->flags |= ARRIVAL_MET;
            part->arrival->stamp = instance->latest->time;
        }
    }
    if (shape == SHAPE_SCAN)
        answer_scan(instance);
    else if (shape == SHAPE_VARYING && instance->latest &&
             instance->latest->time >= instance->first_end)
        answer_early_leavers(instance);
}

static void count_part(const struct instance *instance, struct arrival *arrival)
{
    uint64_t *counts = instance->matching->counts;
    bool is_partial = !instance->is_discordant && instance->present < instance->members;
    if (is_partial)
        arrival->flags |= ARRIVAL_PARTIAL;
    if (arrival->kind == SHAPE_NONE)
        arrival_answer(arrival, NO_INDEX, 0);
    if (!arrival_is_inside(arrival))
        return;
    counts[COUNT_COLLECTIVES]++;
    counts[COUNT_PARTIAL] += is_partial;
    counts[COUNT_DISCORDANT] += instance->is_discordant;
    counts[COUNT_INFERRED] += instance->channel.kind >= CHANNEL_INFERRED;
}

static void match_instance(struct instance *instance, const struct sequence *members, size_t count,
                           size_t index)
{
    instance->count = 0;
    instance->present = count;
    instance->latest = instance->root = instance->latest_but_root = NULL;
    instance->first_end = UINT64_MAX;
    instance->is_discordant = false;
    for (size_t i = 0; i < count; i++) {
        struct party party = sequence_at(&members[i], index);
        if (party.arrival->kind != SHAPE_NONE)
            add_part(instance, party, members[i].endpoint);
    }
    for (size_t i = 0; !instance->matching->check && i < count; i++)
        count_part(instance, sequence_at(&members[i], index).arrival);
    if (!instance->count || instance->is_discordant)
        return;
    if (instance->matching->check)
        check_instance(instance);
    else
        answer_instance(instance);
}

/* Whether all ranks that were read make the same calls.  */
static bool can_infer(const struct match *match, const struct sequence *members, size_t count)
{
    size_t ranks = 0;
    for (uint32_t process = 0; process < match->definitions->process_count; process++)
        ranks +=
            match->selected[process] && match->definitions->processes[process].kind == PROCESS_RANK;
    for (size_t i = 0; i < count; i++) {
        if (members[i].count != members->count)
            return false;
        for (size_t k = 0; k < members->count; k++)
            if (sequence_at(&members[i], k).arrival->bytes !=
                sequence_at(members, k).arrival->bytes)
                return false;
    }
    return count == ranks;
}

/* For those that are unknown, or that each process makes alone, as on MPI_COMM_SELF.  */
static void match_nobody(struct matching *matching, const struct queue *queues, size_t count)
{
    bool is_unknown = queues->channel.kind == CHANNEL_UNKNOWN;
    for (const struct queue *queue = queues; !matching->check && queue < queues + count; queue++) {
        for (uint32_t i = 0; i < queue->count; i++) {
            matching->counts[is_unknown ? COUNT_UNKNOWN_COLLECTIVES : COUNT_COLLECTIVES] +=
                arrival_is_inside(&queue->arrivals[i]);
            if (!is_unknown)
                arrival_answer(&queue->arrivals[i], NO_INDEX, 0);
        }
    }
}

/* Closes those of MEMBERS that have no arrival at INDEX, and returns how many are left.  */
static size_t drop_finished(struct sequence *members, size_t count, size_t index, size_t *fewest)
{
    size_t kept = 0;
    *fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (members[i].count <= index) {
            sequence_close(&members[i]);
        } else {
            *fewest = MIN(*fewest, members[i].count);
            members[kept++] = members[i];
        }
    }
    return kept;
}

void match_collectives(struct matching *matching, const struct queue *queues, size_t count)
{
    const struct match *match = matching->match;
    struct instance instance = {matching, queues->channel,
                                members_count(&match->traits.members, queues->channel.communicator),
                                .count = 0};
    if (instance.members == 1 || instance.channel.kind == CHANNEL_UNKNOWN) {
        match_nobody(matching, queues, count);
        return;
    }
    g_autofree struct sequence *members = g_new(struct sequence, count);
    size_t left = 0, index = 0, fewest = 0;
    for (size_t i = 0; i < count; left++)
        i += sequence_open(&members[left], matching, queues + i, count - i);
    if (instance.channel.kind >= CHANNEL_INFERRED) {
        instance.members = definitions_count_ranks(match->definitions);
        if (!can_infer(match, members, left))
            index = SIZE_MAX;
    }
    g_autofree struct part *parts = instance.parts = g_new(struct part, 2 * left);
    instance.spare = parts + left;
    while ((left = drop_finished(members, left, index, &fewest)))
        for (; index < fewest; index++)
            match_instance(&instance, members, left, index);
    idmap_clear(&instance.positions);
    if (instance.lags.members.rows)
        matching->counts[COUNT_LAGGING_TICKS] += clock_lags_take(&instance.lags);
}
