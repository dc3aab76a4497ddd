/* Matches the messages from one sender to one receiver on one communicator.  */
#include "match/pairing.h"
#include "util/idmap.h"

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

/* From the records FIRST on, each receive takes the first send that is left with its tag.  */
static void join_by_tag(const struct queue *sends, const struct queue *receives, size_t first)
{
    g_autofree uint32_t *next = g_new(uint32_t, sends->count - first);
    struct idmap heads = {0};
    for (size_t i = sends->count; i-- > first;) {
        next[i - first] = idmap_get(&heads, sends->records[i].tag);
        idmap_set(&heads, sends->records[i].tag, (uint32_t)i);
    }
    for (size_t i = first; i < receives->count;) {
        struct record *receive = &receives->records[i];
        uint32_t tag = receive->tag, head = idmap_get(&heads, tag);
        if (head == NO_INDEX) {
            i++;
            continue;
        }
        struct record *send = &sends->records[head];
        uint64_t count = MIN(messages_in(send), messages_in(receive));
        if (!((send->flags | receive->flags) & RECORD_EARLIER))
            join(sends, head, receives, i);
        i += use_up(receive, count);
        if (!use_up(send, count))
            continue;
        if (next[head - first] == NO_INDEX)
            idmap_remove(&heads, tag);
        else
            idmap_set(&heads, tag, next[head - first]);
    }
    idmap_clear(&heads);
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
