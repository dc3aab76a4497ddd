/* A channel is matched by the member that read its receiver.  A communicator's collectives are cut
   into blocks of sequence numbers, which go round the members.  The records travel in several
   rounds, so that only a small part of them is ever held twice.  */
#include "match/pairing.h"

#include "match/extents.h"
#include "match/vector.h"
#include "util/idmap.h"
#include "util/workers.h"

enum {
    RANKS_ROUNDS = 8
};

struct dealer {
    const struct rosters *rosters;
    const struct scan_options *options;
    const unsigned *readers;
    const struct process_table *lanes, *records;
    unsigned members, rounds;
    struct extent *extents;

    unsigned round;
    struct vector *dealt; /* by member: the struct piece that it matches in this round */
    struct vector jobs;   /* size_t: where each starts among this member's pieces, and the end */
};

static void deal_block(struct dealer *dealer, struct piece piece)
{
    uint64_t turn = (uint64_t)piece.communicator + piece.sender;
    if (turn / dealer->members % dealer->rounds == dealer->round)
        *VECTOR_ADD(&dealer->dealt[turn % dealer->members], struct piece) = piece;
}

static void deal_collectives(struct dealer *dealer, struct piece whole)
{
    const struct extent *extent = &dealer->extents[extent_index(whole.communicator)];
    if (extent->threaded) {
        deal_block(dealer, whole);
        return;
    }
    uint64_t blocks =
        dealer->members > 1 ? (uint64_t)dealer->members * dealer->rounds : dealer->options->jobs;
    uint64_t length = MAX((extent->end - extent->first + blocks - 1) / blocks, 1);
    for (uint32_t done = 0; done < whole.count;) {
        struct piece piece = whole;
        piece.sequence += done;
        piece.records += done;
        uint32_t offset = piece.sequence - extent->first;
        piece.sender = (uint32_t)(offset / length);
        piece.count = (uint32_t)MIN(whole.count - done, length - offset % length);
        deal_block(dealer, piece);
        done += piece.count;
    }
}

static void deal_lane(struct dealer *dealer, uint32_t process, const struct lane *lane)
{
    struct record *records = dealer->records->of[process].data;
    uint32_t self = rosters_endpoint(dealer->rosters, lane->communicator, process);
    uint32_t peer = rosters_endpoint(dealer->rosters, lane->communicator, lane->peer);
    struct piece piece = {.kind = lane->kind,
                          .communicator = lane->communicator,
                          .receiver = lane->kind == LANE_SEND ? peer : self,
                          .process = process,
                          .lane = lane->first,
                          .sequence = lane->earlier,
                          .count = lane->count,
                          .records = lane->count ? records + lane->first : NULL};
    if (lane->kind == LANE_COLLECTIVE) {
        deal_collectives(dealer, piece);
        return;
    }
    piece.sender = lane->kind == LANE_SEND ? self : peer;
    if (peer != NO_INDEX &&
        idmap_hash(idmap_pair(piece.sender, piece.receiver)) % dealer->rounds == dealer->round)
        *VECTOR_ADD(&dealer->dealt[dealer->readers[piece.receiver]], struct piece) = piece;
}

/* Each piece is its struct, without the pointer, and then its records.  */
static struct byte_buffer pack(const struct vector *pieces)
{
    size_t size = 0;
    for (size_t i = 0; i < pieces->count; i++)
        size +=
            sizeof(struct piece) + VECTOR_AT(pieces, struct piece, i).count * sizeof(struct record);
    char *data = g_malloc(size), *at = data;
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece piece = VECTOR_AT(pieces, struct piece, i);
        const struct record *records = g_steal_pointer(&piece.records);
        at = mempcpy(at, &piece, sizeof piece);
        if (records)
            at = mempcpy(at, records, piece.count * sizeof *records);
    }
    return (struct byte_buffer){data, size};
}

/* The piece at *OFFSET, which moves on.  Its records stay in BUFFER.  */
static struct piece unpack(struct byte_buffer buffer, size_t *offset)
{
    struct piece piece;
    memcpy(&piece, (char *)buffer.data + *offset, sizeof piece);
    piece.records = (struct record *)((char *)buffer.data + *offset + sizeof piece);
    *offset += sizeof piece + piece.count * sizeof(struct record);
    return piece;
}

static int compare_jobs(const struct piece *a, const struct piece *b)
{
    bool collective = a->kind == LANE_COLLECTIVE;
    if (collective != (b->kind == LANE_COLLECTIVE))
        return collective ? -1 : 1;
    int order =
        COMPARE(idmap_pair(a->communicator, a->sender), idmap_pair(b->communicator, b->sender));
    return order || collective ? order : COMPARE(a->receiver, b->receiver);
}

static int compare_pieces(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    int order = compare_jobs(a, b);
    if (!order)
        order = COMPARE(idmap_pair(a->receiver, a->kind), idmap_pair(b->receiver, b->kind));
    return order ? order
                 : COMPARE(idmap_pair(a->process, a->lane), idmap_pair(b->process, b->lane));
}

static bool run_job(void *data, size_t job, G_GNUC_UNUSED unsigned worker,
                    G_GNUC_UNUSED GError **error)
{
    const struct dealer *dealer = data;
    const size_t *starts = dealer->jobs.data;
    const struct piece *pieces =
        &VECTOR_AT(&dealer->dealt[ranks_self(dealer->options->ranks)], struct piece, starts[job]);
    if (pieces->kind == LANE_COLLECTIVE)
        pair_collectives(dealer->rosters, pieces, starts[job + 1] - starts[job]);
    else
        pair_messages(pieces, starts[job + 1] - starts[job]);
    return true;
}

static void pair_own(struct dealer *dealer, struct vector *own)
{
    if (!own->count)
        return;
    struct piece *pieces = own->data;
    qsort(pieces, own->count, sizeof *pieces, compare_pieces);
    for (size_t i = 0; i <= own->count; i++)
        if (i == 0 || i == own->count || compare_jobs(&pieces[i - 1], &pieces[i]))
            *VECTOR_ADD(&dealer->jobs, size_t) = i;
    workers_run(dealer->options->jobs, dealer->jobs.count - 1, run_job, dealer, NULL);
    vector_clear(&dealer->jobs);
}

static void play_round(struct dealer *dealer)
{
    struct ranks *ranks = dealer->options->ranks;
    for (uint32_t process = 0; process < dealer->lanes->process_count; process++)
        FOR_EACH_ROW (struct lane, lane, dealer->lanes, process)
            deal_lane(dealer, process, lane);

    struct vector *own = &dealer->dealt[ranks_self(ranks)];
    g_autofree struct byte_buffer *buffers = g_new0(struct byte_buffer, dealer->members);
    for (unsigned member = 0; member < dealer->members; member++)
        if (member != ranks_self(ranks))
            buffers[member] = pack(&dealer->dealt[member]);
    ranks_exchange(ranks, buffers);
    for (unsigned member = 0; member < dealer->members; member++)
        for (size_t offset = 0; offset < buffers[member].size;)
            *VECTOR_ADD(own, struct piece) = unpack(buffers[member], &offset);
    pair_own(dealer, own);

    ranks_exchange(ranks, buffers);
    for (unsigned member = 0; member < dealer->members; member++) {
        for (size_t offset = 0, i = 0;
             member != ranks_self(ranks) && i < dealer->dealt[member].count; i++) {
            struct piece answer = unpack(buffers[member], &offset);
            if (answer.count)
                memcpy(VECTOR_AT(&dealer->dealt[member], struct piece, i).records, answer.records,
                       answer.count * sizeof(struct record));
        }
        g_free(buffers[member].data);
        vector_clear(&dealer->dealt[member]);
    }
}

void pair_records(const struct rosters *rosters, const struct scan_options *options,
                  const unsigned *readers, struct collection *records)
{
    unsigned members = ranks_count(options->ranks);
    struct dealer dealer = {.rosters = rosters,
                            .options = options,
                            .readers = readers,
                            .lanes = &records->tables[TABLE_LANES],
                            .records = &records->tables[TABLE_RECORDS],
                            .members = members,
                            .rounds = members > 1 ? RANKS_ROUNDS : 1,
                            .dealt = g_new0(struct vector, members)};
    dealer.extents = extents_find(rosters, options->ranks, records);
    for (; dealer.round < dealer.rounds; dealer.round++)
        play_round(&dealer);
    g_free(dealer.extents);
    g_free(dealer.dealt);
}
