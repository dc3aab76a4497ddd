/* Pairs the messages from one sender to one receiver on one communicator: each receive takes the
   first send that is left with its tag.  */
#include "match/matching.h"
#include "match/sort.h"
#include "match/sources/messages.h"

enum {
    MOST_SKIPPED = 64
};

struct pairing {
    struct matching *matching;
    struct channel channel;
    struct sequence sends, receives;
    bool is_sure; /* no send can be missing, which would shift the pairs */
};

static void check_pair(const struct pairing *pairing, struct party send, struct party receive)
{
    uint64_t early = matching_order(
        pairing->matching, CHECK_MESSAGES, (struct moment){send.arrival->stamp, send.process},
        (struct moment){receive.arrival->stamp, receive.process}, pairing->is_sure);
    if (G_UNLIKELY(early))
        matching_add_fault(pairing->matching,
                           (struct match_fault){.kind = FAULT_RECEIVED_EARLY,
                                                .process = receive.process,
                                                .peer = (uint32_t)(pairing->channel.key >> 32),
                                                .communicator = pairing->channel.communicator,
                                                .tag = receive.arrival->tag,
                                                .early = early},
                           receive.arrival);
}

static void observe(struct matching *matching, struct party send, struct party receive)
{
    const struct match_observer *observer = &matching->match->options->observer;
    if (send.arrival->flags & receive.arrival->flags & (ARRIVAL_BEFORE | ARRIVAL_AFTER))
        return;
    struct message_pair pair = {
        .sender = send.process,
        .receiver = receive.process,
        .tag = send.arrival->tag,
        .bytes = send.arrival->flags & ARRIVAL_LONG ? UINT32_MAX : send.arrival->bytes,
        .send_time = send.arrival->stamp,
        .receive_time = receive.arrival->stamp,
        .send_line = matching_line(matching, send.process, send.arrival),
        .receive_line = matching_line(matching, receive.process, receive.arrival)};
    pthread_mutex_lock(&matching->match->lock);
    observer->message(observer->data, &pair);
    pthread_mutex_unlock(&matching->match->lock);
}

static inline void join(const struct pairing *pairing, struct party send, struct party receive)
{
    struct matching *matching = pairing->matching;
    if (matching->check) {
        check_pair(pairing, send, receive);
        return;
    }
    if (matching->match->options->observer.message)
        observe(matching, send, receive);
    struct arrival *from = send.arrival, *to = receive.arrival;
    uint64_t posted = to->time;
    matching->counts[COUNT_MESSAGES] += arrival_is_inside(from);
    arrival_answer(to, send.process, from->time);
    arrival_answer(from, receive.process, posted);
    from->stamp = to->stamp > from->stamp ? to->stamp - from->stamp : 0;
    if (to->flags & ARRIVAL_NO_POST && from->flags & ARRIVAL_WAITS)
        from->flags = (from->flags & (uint16_t)~ARRIVAL_WAITS) | ARRIVAL_PARTIAL;
}

static void leave_alone(const struct pairing *pairing, struct party party, enum message_side side)
{
    struct matching *matching = pairing->matching;
    uint32_t peer = (uint32_t)(pairing->channel.key >> (side == SIDE_SENDS ? 0 : 32));
    bool left_out = match_leaves_out(matching->match, peer);
    if (party.arrival->flags & ARRIVAL_PROBE)
        return;
    if (!matching->check) {
        enum match_count lone = side == SIDE_SENDS ? COUNT_LONE_SENDS : COUNT_LONE_RECEIVES;
        matching->counts[left_out ? COUNT_LEFT_OUT : lone] += arrival_is_inside(party.arrival);
    } else if (!left_out) {
        matching_add_fault(matching,
                           (struct match_fault){.kind = side == SIDE_SENDS ? FAULT_NEVER_RECEIVED
                                                                           : FAULT_NEVER_SENT,
                                                .process = party.process,
                                                .peer = peer,
                                                .communicator = pairing->channel.communicator,
                                                .tag = party.arrival->tag},
                           party.arrival);
    }
}

/* A probe that returned before SEND was made saw another message.  */
static void answer_probe(const struct pairing *pairing, struct party send, struct arrival *probe)
{
    if (!pairing->matching->check && send.arrival->time <= probe->stamp)
        arrival_answer(probe, send.process, send.arrival->time);
}

struct tagged {
    uint32_t tag, index;
};

static inline bool tag_precedes(const void *a, const void *b)
{
    return ((const struct tagged *)a)->tag < ((const struct tagged *)b)->tag;
}

/* The rest of a sequence, by tag.  */
struct tag_cursor {
    struct vector list;
    const struct sequence *sequence;
    size_t next, end; /* those with the tag in hand */
    size_t left;      /* of them, without probes */
};

static struct tag_cursor sort_by_tag(const struct sequence *sequence, size_t first)
{
    struct tag_cursor cursor = {.list = {.store = sequence->parties.store}, .sequence = sequence};
    vector_reserve(&cursor.list, sequence->count - first, sizeof(struct tagged));
    for (size_t i = first; i < sequence->count; i++)
        *VECTOR_ADD(&cursor.list, struct tagged) =
            (struct tagged){sequence_at(sequence, i).arrival->tag, (uint32_t)i};
    vector_sort(&cursor.list, sizeof(struct tagged), tag_precedes);
    return cursor;
}

static uint64_t tag_at(const struct tag_cursor *cursor, size_t index)
{
    return index < cursor->list.count ? VECTOR_AT(&cursor->list, struct tagged, index).tag
                                      : UINT64_MAX;
}

static struct party party_at(const struct tag_cursor *cursor, size_t index)
{
    return sequence_at(cursor->sequence, VECTOR_AT(&cursor->list, struct tagged, index).index);
}

/* Moves both cursors on to the next tag.  False at the end.  */
static bool next_tag(struct tag_cursor *sends, struct tag_cursor *receives)
{
    uint64_t tag = MIN(tag_at(sends, sends->end), tag_at(receives, receives->end));
    struct tag_cursor *both[] = {sends, receives};
    for (size_t i = 0; tag != UINT64_MAX && i < G_N_ELEMENTS(both); i++) {
        struct tag_cursor *cursor = both[i];
        for (cursor->next = cursor->end, cursor->left = 0; tag_at(cursor, cursor->end) == tag;)
            cursor->left += !(party_at(cursor, cursor->end++).arrival->flags & ARRIVAL_PROBE);
    }
    return tag != UINT64_MAX;
}

/* Whether the next send went to an earlier receive, whose completion the tracer lost.  That is so
   if it has the wrong length, and enough sends are left over to reach one with the right length. */
static bool went_elsewhere(const struct tag_cursor *sends, const struct tag_cursor *receives)
{
    const struct arrival *receive = party_at(receives, receives->next).arrival;
    if (!(receive->flags & ARRIVAL_AFTER_LOST))
        return false;
    for (size_t i = 0; i + receives->left <= sends->left && i <= MOST_SKIPPED; i++)
        if (party_at(sends, sends->next + i).arrival->bytes == receive->bytes)
            return i > 0;
    return false;
}

static void join_tag(const struct pairing *pairing, struct tag_cursor *sends,
                     struct tag_cursor *receives)
{
    while (sends->left && receives->next < receives->end) {
        struct party send = party_at(sends, sends->next);
        struct party receive = party_at(receives, receives->next);
        if (receive.arrival->flags & ARRIVAL_PROBE) {
            answer_probe(pairing, send, receive.arrival);
            receives->next++;
            continue;
        }
        if (went_elsewhere(sends, receives)) {
            leave_alone(pairing, send, SIDE_SENDS);
        } else {
            join(pairing, send, receive);
            receives->next++;
            receives->left--;
        }
        sends->next++;
        sends->left--;
    }
    for (; sends->next < sends->end; sends->next++)
        leave_alone(pairing, party_at(sends, sends->next), SIDE_SENDS);
    for (; receives->next < receives->end; receives->next++)
        leave_alone(pairing, party_at(receives, receives->next), SIDE_RECEIVES);
}

void match_messages(struct matching *matching, const struct queue *queues, size_t count)
{
    struct pairing pairing = {matching, queues->channel, .is_sure = true};
    for (size_t i = 0; i < count;)
        i +=
            sequence_open(queues[i].channel.side == SIDE_SENDS ? &pairing.sends : &pairing.receives,
                          matching, queues + i, count - i);

    /* Most programs receive in the order in which they send, whatever the tags.  */
    size_t both = MIN(pairing.sends.count, pairing.receives.count), same = 0;
    for (; same < both; same++) {
        const struct arrival *receive = sequence_at(&pairing.receives, same).arrival;
        if (receive->tag != sequence_at(&pairing.sends, same).arrival->tag ||
            receive->flags & (ARRIVAL_PROBE | ARRIVAL_AFTER_LOST))
            break;
        if (!matching->check)
            join(&pairing, sequence_at(&pairing.sends, same), sequence_at(&pairing.receives, same));
    }
    struct tag_cursor sends = sort_by_tag(&pairing.sends, same);
    struct tag_cursor receives = sort_by_tag(&pairing.receives, same);
    if (matching->check) {
        while (next_tag(&sends, &receives))
            pairing.is_sure &= sends.left >= receives.left;
        sends.end = receives.end = 0;
        for (size_t i = 0; i < same; i++)
            check_pair(&pairing, sequence_at(&pairing.sends, i), sequence_at(&pairing.receives, i));
    }
    while (next_tag(&sends, &receives))
        join_tag(&pairing, &sends, &receives);
    vector_clear(&sends.list);
    vector_clear(&receives.list);
    sequence_close(&pairing.sends);
    sequence_close(&pairing.receives);
}
