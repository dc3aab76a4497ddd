/* Matches the messages from one sender to one receiver on one communicator.  */
#include "match/pairing.h"

static inline void join(const struct queue *sends, size_t send_index, const struct queue *receives,
                        size_t receive_index)
{
    struct record *send = &sends->records[send_index];
    struct record *receive = &receives->records[receive_index];
    uint64_t sent = send->time, received = receive->time, posted = receive->start;
    receive->start = send->start;
    receive->time = received - sent;
    receive->partner = queue_process(sends, send_index);
    receive->flags |= RECORD_MATCHED;
    if (received < sent)
        receive->flags |= RECORD_REVERSED;
    send->start = receive->flags & RECORD_NO_POST ? 0 : posted;
    send->time = received > sent ? received - sent : 0;
    send->partner = queue_process(receives, receive_index);
    send->flags |= RECORD_MATCHED;
}

static uint64_t messages_in(const struct record *record)
{
    return record->flags & RECORD_EARLIER ? record->time : 1;
}

/* Takes COUNT messages from RECORD, and says whether that was all of them.  */
static bool use_up(struct record *record, uint64_t count)
{
    if (record->flags & RECORD_EARLIER)
        record->time -= count;
    return !(record->flags & RECORD_EARLIER) || !record->time;
}

/* The first send that is left with each tag.  Every message may have a tag of its own, so this hash
   table holds only indexes, and reads the tags from the sends: an idmap would be larger than they.
 */
struct heads {
    const struct record *sends;
    uint32_t *slots; /* an index plus 1, or one of the following */
    size_t size;
};

#define HEAD_NONE 0
#define HEAD_USED_UP NO_INDEX

static uint32_t *find_head(const struct heads *heads, uint32_t tag)
{
    size_t at = (size_t)((uint128)(tag * UINT64_C(0x9e3779b97f4a7c15)) * heads->size >> 64);
    for (;; at = at + 1 < heads->size ? at + 1 : 0) {
        uint32_t head = heads->slots[at];
        if (head == HEAD_NONE || (head != HEAD_USED_UP && heads->sends[head - 1].tag == tag))
            return &heads->slots[at];
    }
}

/* Each receive takes the first send that is left with its tag.  Those before FIRST are done.  */
static void join_by_tag(const struct queue *sends, const struct queue *receives, size_t first)
{
    size_t left = sends->count - first;
    struct heads heads = {sends->records, .size = left + left / 2 + 1};
    heads.slots = g_new0(uint32_t, heads.size);
    g_autofree uint32_t *next = g_new(uint32_t, left); /* what follows each send as the head */
    for (size_t i = sends->count; i-- > first;) {
        uint32_t *head = find_head(&heads, sends->records[i].tag);
        next[i - first] = *head == HEAD_NONE ? HEAD_USED_UP : *head;
        *head = (uint32_t)i + 1;
    }
    for (size_t i = first; i < receives->count;) {
        struct record *receive = &receives->records[i];
        uint32_t *head = find_head(&heads, receive->tag);
        if (*head == HEAD_NONE) {
            i++;
            continue;
        }
        size_t index = *head - 1;
        struct record *send = &sends->records[index];
        uint64_t count = MIN(messages_in(send), messages_in(receive));
        if (!((send->flags | receive->flags) & RECORD_EARLIER))
            join(sends, index, receives, i);
        i += use_up(receive, count);
        if (use_up(send, count))
            *head = next[index - first];
    }
    g_free(heads.slots);
}

void pair_messages(const struct piece *pieces, size_t count)
{
    size_t sending = 0;
    while (sending < count && pieces[sending].kind == LANE_SEND)
        sending++;
    if (sending == 0 || sending == count)
        return;
    struct queue sends = queue_open(pieces, sending);
    struct queue receives = queue_open(pieces + sending, count - sending);

    /* Most programs receive in the order in which they send, whatever the tags.  */
    size_t both = MIN(sends.count, receives.count), done = 0;
    for (; done < both && sends.records[done].tag == receives.records[done].tag &&
           !((sends.records[done].flags | receives.records[done].flags) & RECORD_EARLIER);
         done++)
        join(&sends, done, &receives, done);
    if (done < both)
        join_by_tag(&sends, &receives, done);
    queue_close(&sends);
    queue_close(&receives);
}
