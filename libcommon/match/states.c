#include "match/states.h"

#include "match/clocks.h"
#include "match/pairing.h"
#include "metric/keyed.h"
#include "metric/sharing.h"
#include "util/workers.h"

struct search {
    struct states *states;
    struct process_table *tables; /* of the records */
    struct match_counts *counts;  /* by worker */
};

/* One process, while it is worked on.  */
struct subject {
    struct states *states;
    uint32_t process;
    struct record *records;
    struct wait *calls;
    struct size_row **sizes; /* by the index of a length */
    struct match_counts counts;
};

static void add_counts(struct match_counts *sum, const struct match_counts *more)
{
    sum->matched += more->matched;
    sum->reversed += more->reversed;
    sum->still_reversed += more->still_reversed;
    sum->lone_sends += more->lone_sends;
    sum->lone_receives += more->lone_receives;
    sum->left_out += more->left_out;
    sum->open_posts += more->open_posts;
    sum->collectives += more->collectives;
    sum->partial_collectives += more->partial_collectives;
    sum->discordant_collectives += more->discordant_collectives;
    sum->other_collectives += more->other_collectives;
    sum->other_ticks = add_saturating(sum->other_ticks, more->other_ticks);
}

static int compare_size(const void *bytes, const void *row)
{
    return COMPARE(*(const uint64_t *)bytes, ((const struct size_row *)row)->bytes);
}

static int compare_peer(const void *peer, const void *row)
{
    return COMPARE(*(const uint32_t *)peer, ((const struct peer_row *)row)->peer);
}

static void add_durations(const struct subject *subject, const struct lane *lane)
{
    struct rows peers = subject->states->profile->peers.of[subject->process];
    struct peer_row *peer = NULL;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        const struct record *send = &subject->records[i];
        if ((send->flags & (RECORD_MATCHED | RECORD_TIMED)) != RECORD_MATCHED || !send->time ||
            send->detail == RECORD_NO_DETAIL)
            continue;
        if (!peer)
            peer = bsearch(&lane->peer, peers.data, peers.count, sizeof *peer, compare_peer);
        peer->timed++;
        peer->ticks = add_saturating(peer->ticks, send->time);
        size_row_add_duration(subject->sizes[send->detail], send->time);
    }
}

static bool recorded_in_reverse(const struct subject *subject, const struct record *receive)
{
    const uint64_t *shifts = subject->states->shifts;
    int128 duration = receive->flags & RECORD_REVERSED ? -(int128)-receive->time : receive->time;
    return duration + shifts[receive->partner] < shifts[subject->process];
}

static void count_messages(struct subject *subject, const struct lane *lane)
{
    const struct profile *profile = subject->states->profile;
    struct match_counts *counts = &subject->counts;
    uint64_t *lone = lane->kind == LANE_SEND ? &counts->lone_sends : &counts->lone_receives;
    if (peer_is_left_out(profile->definitions, profile->selected, lane->peer))
        lone = &counts->left_out;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        unsigned flags = subject->records[i].flags;
        *lone += !(flags & (RECORD_MATCHED | RECORD_EARLIER));
        counts->matched += lane->kind == LANE_SEND && flags & RECORD_MATCHED;
        counts->still_reversed += (flags & RECORD_REVERSED) != 0;
        if (lane->kind == LANE_RECEIVE && flags & RECORD_MATCHED)
            counts->reversed += recorded_in_reverse(subject, &subject->records[i]);
    }
}

static void count_collectives(struct subject *subject, const struct lane *lane)
{
    subject->counts.collectives += lane->count;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        const struct record *record = &subject->records[i];
        subject->counts.partial_collectives += (record->flags & RECORD_PARTIAL) != 0;
        subject->counts.discordant_collectives += !(record->flags & RECORD_MATCHED);
        if (record->flags & RECORD_MATCHED && record->time)
            marks_add(&subject->states->gatherings[subject->process], record->time,
                      lane->communicator, 1);
    }
}

/* Leaves a call only to the records that it waited for, and ends each wait within its call.  */
static void bound_waits(const struct subject *subject, const struct lane *lane)
{
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        struct record *record = &subject->records[i];
        if (record->call == NO_INDEX)
            continue;
        const struct wait *call = &subject->calls[record->call];
        /* A send that returns before the receive is posted did not wait for it.  */
        bool sent_ahead = lane->kind == LANE_SEND && record->start >= call->end;
        record->start = MIN(record->start, call->end);
        if (!(record->flags & RECORD_MATCHED) || sent_ahead || record->start <= call->begin ||
            record->partner == subject->process)
            record->call = NO_INDEX;
    }
}

/* A late sender goes before a late receiver; then the longer wait; then the lower process.  */
static bool outweighs(const struct record *record, uint32_t pattern, const struct wait *call)
{
    if (call->cause == NO_INDEX)
        return true;
    if (pattern != call->pattern)
        return pattern == WAIT_LATE_SENDER;
    return record->start != call->end ? record->start > call->end : record->partner < call->cause;
}

static void choose_waits(const struct subject *subject, const struct lane *lane)
{
    uint32_t of_messages = lane->kind == LANE_SEND ? WAIT_LATE_RECEIVER : WAIT_LATE_SENDER;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        const struct record *record = &subject->records[i];
        uint32_t pattern = lane->kind == LANE_COLLECTIVE ? record->detail : of_messages;
        if (record->call == NO_INDEX || !outweighs(record, pattern, &subject->calls[record->call]))
            continue;
        struct wait *call = &subject->calls[record->call];
        call->end = record->start;
        call->pattern = (uint8_t)pattern;
        call->cause = record->partner;
    }
}

/* Drops the calls that did not wait.  Where calls nest, no moment counts twice.  */
static struct rows keep_waits(struct rows calls)
{
    struct wait *waits = calls.data;
    size_t kept = 0;
    for (size_t i = 0; i < calls.count; i++) {
        struct wait wait = waits[i];
        if (kept)
            wait.begin = MAX(wait.begin, waits[kept - 1].end);
        if (wait.cause != NO_INDEX && wait.begin < wait.end)
            waits[kept++] = wait;
    }
    return (struct rows){g_renew(struct wait, waits, kept), kept};
}

static struct rows total_waits(const struct process_table *waits, uint32_t process)
{
    struct keyed_rows rows = {0};
    FOR_EACH_ROW (struct wait, wait, waits, process) {
        struct wait_row *row =
            keyed_rows_get(&rows, idmap_pair(wait->row, wait->pattern), sizeof *row);
        row->row = wait->row;
        row->pattern = wait->pattern;
        row->count++;
        row->ticks += wait->end - wait->begin;
    }
    return keyed_rows_take(&rows);
}

static struct size_row **find_sizes(struct rows lengths, struct rows sizes)
{
    struct size_row **found = g_new(struct size_row *, lengths.count);
    for (size_t i = 0; i < lengths.count; i++)
        found[i] = bsearch((const uint64_t *)lengths.data + i, sizes.data, sizes.count,
                           sizeof(struct size_row), compare_size);
    return found;
}

static bool search_process(void *data, size_t job, unsigned worker, G_GNUC_UNUSED GError **error)
{
    const struct search *search = data;
    struct states *states = search->states;
    struct process_table *tables = search->tables;
    uint32_t process = (uint32_t)job;
    g_autofree struct size_row **sizes =
        find_sizes(tables[TABLE_LENGTHS].of[process], states->profile->sizes.of[process]);
    struct subject subject = {.states = states,
                              .process = process,
                              .records = tables[TABLE_RECORDS].of[process].data,
                              .calls = tables[TABLE_CALLS].of[process].data,
                              .sizes = sizes};
    FOR_EACH_ROW (struct omissions, omitted, &tables[TABLE_OMISSIONS], process)
        subject.counts = (struct match_counts){.open_posts = omitted->open_posts,
                                               .other_collectives = omitted->collectives,
                                               .other_ticks = omitted->collective_ticks};
    FOR_EACH_ROW (struct lane, lane, &tables[TABLE_LANES], process) {
        if (lane->kind == LANE_COLLECTIVE)
            count_collectives(&subject, lane);
        else
            count_messages(&subject, lane);
        if (lane->kind == LANE_SEND)
            add_durations(&subject, lane);
        bound_waits(&subject, lane);
    }
    FOR_EACH_ROW (struct lane, lane, &tables[TABLE_LANES], process)
        choose_waits(&subject, lane);
    add_counts(&search->counts[worker], &subject.counts);

    rows_clear(&tables[TABLE_RECORDS].of[process]);
    states->waits.of[process] = keep_waits(tables[TABLE_CALLS].of[process]);
    tables[TABLE_CALLS].of[process] = (struct rows){0};
    states->profile->waits.of[process] = total_waits(&states->waits, process);
    return true;
}

static void share_states(struct states *states)
{
    struct ranks *ranks = states->options->ranks;
    share_table(ranks, &states->profile->waits);
    share_table(ranks, &states->profile->peers);
    share_table(ranks, &states->profile->sizes);
    struct byte_buffer all =
        ranks_gather(ranks, (struct byte_buffer){g_memdup2(&states->counts, sizeof states->counts),
                                                 sizeof states->counts});
    for (size_t i = 1; i < all.size / sizeof states->counts; i++)
        add_counts(&states->counts, (const struct match_counts *)all.data + i);
    g_free(all.data);
}

struct states states_find(const struct scan_options *options, struct profile *profile,
                          struct collection *records)
{
    uint32_t processes = profile->definitions->process_count;
    struct states states = {.options = options,
                            .profile = profile,
                            .rosters = rosters_new(profile->definitions),
                            .gatherings = g_new0(struct marks, processes)};
    process_table_init(&states.waits, sizeof(struct wait), processes);
    states.shifts = clocks_align(&states.rosters, options->ranks, records);
    pair_records(&states.rosters, options, profile->readers, records);

    unsigned workers = MAX(MIN(options->jobs, processes), 1);
    g_autofree struct match_counts *counts = g_new0(struct match_counts, workers);
    workers_run(workers, processes, search_process,
                &(struct search){&states, records->tables, counts}, NULL);
    for (unsigned i = 0; i < workers; i++)
        add_counts(&states.counts, &counts[i]);
    collection_clear(records);

    share_states(&states);
    for (uint32_t process = 0; process < processes; process++)
        states.counts.largest_shift = MAX(states.counts.largest_shift, states.shifts[process]);
    profile->has_waits = true;
    if (ranks_is_root(options->ranks))
        states_diagnose(profile, &states.counts,
                        options->interval.has_from || options->interval.has_to);
    return states;
}

void states_clear(struct states *states)
{
    marks_free(g_steal_pointer(&states->gatherings), states->profile->definitions->process_count);
    g_free(states->shifts);
    process_table_clear(&states->waits);
    rosters_clear(&states->rosters);
}
