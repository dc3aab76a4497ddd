/* The fast path's part for messages, requests and blocking collectives.  It takes only what needs
   no warning, and leaves the rest to lower-communication.c.  */

#include "trace/otf2/cursor.h"

/* The record's body, and the event that it becomes.  */
struct item {
    struct otf2_input input;
    struct event *event;
};

OTF2_INLINE uint32_t take_32(struct item *item)
{
    return (uint32_t)otf2_take_compressed(&item->input, sizeof(uint32_t));
}

OTF2_INLINE uint64_t take_64(struct item *item)
{
    return otf2_take_compressed(&item->input, sizeof(uint64_t));
}

OTF2_INLINE bool is_used_up(const struct item *item)
{
    return !item->input.garbled && item->input.next == item->input.end;
}

G_GNUC_NO_INLINE static bool cache_communicator(struct otf2_cursor *cursor, uint32_t id)
{
    const struct otf2_location *location = &cursor->decoder.location;
    uint32_t index = catalog_position(cursor->lookup->catalog, OF_COMMUNICATOR,
                                      (uint32_t)otf2_map(location, OF_COMMUNICATOR, id));
    if (index == NO_INDEX || otf2_id_is_lost(location, OF_COMMUNICATOR))
        return false;
    const struct sides *sides = &cursor->lookup->communicators[index];
    if (sides->second)
        return false;
    cursor->communicators[id % CACHED_COMMUNICATORS] =
        (struct cached_communicator){id, index, &sides->first->ranks};
    return true;
}

/* By its ID as stored.  NULL unless it is a known intra-communicator.  */
OTF2_INLINE const struct cached_communicator *find_communicator(struct otf2_cursor *cursor,
                                                                uint32_t id)
{
    const struct cached_communicator *known = &cursor->communicators[id % CACHED_COMMUNICATORS];
    return G_LIKELY(known->ranks && known->id == id) || cache_communicator(cursor, id) ? known
                                                                                       : NULL;
}

OTF2_INLINE uint32_t peer_of(const struct cached_communicator *communicator, uint32_t rank)
{
    return communicator && rank < communicator->ranks->count ? communicator->ranks->processes[rank]
                                                             : NO_INDEX;
}

OTF2_INLINE struct operation *add_operation(struct otf2_cursor *cursor, struct event *event,
                                            enum operation_kind kind)
{
    event->kind = EVENT_OPERATION;
    event->ref = cursor->batch->operation_count++;
    struct operation *operation = &cursor->batch->operations[event->ref];
    *operation = cursor->blank;
    operation->begin = operation->end = event->time;
    operation->kind = (uint8_t)kind;
    return operation;
}

OTF2_INLINE bool take_message(struct otf2_cursor *cursor, struct item item, bool sends, bool blocks)
{
    uint32_t rank = take_32(&item), id = take_32(&item), tag = take_32(&item);
    uint64_t bytes = take_64(&item), request = blocks ? 0 : take_64(&item);
    if (!is_used_up(&item) || cursor->reading->calls_only)
        return is_used_up(&item);
    const struct cached_communicator *communicator = find_communicator(cursor, id);
    uint32_t peer = peer_of(communicator, rank);
    if (peer == NO_INDEX)
        return false;
    struct operation *message =
        add_operation(cursor, item.event, sends ? OPERATION_SEND : OPERATION_RECEIVE);
    message->communicator = communicator->index;
    message->peer = peer;
    message->tag = tag;
    *(sends ? &message->sent : &message->received) = bytes;
    message->request = request;
    message->flags = blocks ? 0 : OPERATION_NONBLOCKING;
    return true;
}

/* Its number's count of bytes stands in the place of the record's length.  */
OTF2_INLINE bool take_request(struct otf2_cursor *cursor, struct item item,
                              enum operation_kind kind)
{
    item.input.next--;
    uint64_t request = take_64(&item);
    if (!is_used_up(&item) || cursor->reading->calls_only)
        return is_used_up(&item);
    struct operation *operation = add_operation(cursor, item.event, kind);
    operation->request = request;
    operation->flags = OPERATION_NONBLOCKING;
    return true;
}

OTF2_INLINE bool take_begin(struct otf2_cursor *cursor, struct item item)
{
    struct begun *begun = &cursor->state.begun[FAMILY_BLOCKING];
    if (!is_used_up(&item) || cursor->reading->calls_only)
        return is_used_up(&item);
    if (begun->active)
        return false;
    *begun = (struct begun){item.event->time, true};
    return true;
}

OTF2_INLINE bool take_end(struct otf2_cursor *cursor, struct item item)
{
    struct begun *begun = &cursor->state.begun[FAMILY_BLOCKING];
    OTF2_CollectiveOp kind = (OTF2_CollectiveOp)otf2_take_fixed(&item.input, 1);
    uint32_t id = take_32(&item), rank = take_32(&item);
    uint64_t sent = take_64(&item), received = take_64(&item);
    if (!is_used_up(&item) || cursor->reading->calls_only)
        return is_used_up(&item);
    const struct cached_communicator *communicator = find_communicator(cursor, id);
    uint32_t subject = lookup_collective(FAMILY_BLOCKING, kind);
    bool has_root = lookup_has_root(cursor->lookup, subject);
    uint32_t root = has_root ? peer_of(communicator, rank) : NO_INDEX;
    if (!communicator || !begun->active || (has_root && root == NO_INDEX))
        return false;
    struct operation *operation = add_operation(cursor, item.event, OPERATION_COLLECTIVE);
    operation->begin = begun->time;
    operation->subject = subject;
    operation->communicator = communicator->index;
    operation->peer = root;
    operation->sent = sent;
    operation->received = received;
    begun->active = false;
    return true;
}

bool lower_fast_mpi(struct otf2_cursor *cursor, const uint8_t *record, struct event *event)
{
    struct item item = {{record + 2, record + 2 + record[1], false, false}, event};
    switch (*record) {
    case TYPE_SEND:
        return take_message(cursor, item, true, true);
    case TYPE_ISEND:
        return take_message(cursor, item, true, false);
    case TYPE_RECEIVE:
        return take_message(cursor, item, false, true);
    case TYPE_IRECEIVE:
        return take_message(cursor, item, false, false);
    case TYPE_ISEND_COMPLETE:
        return take_request(cursor, item, OPERATION_SEND_DONE);
    case TYPE_IRECEIVE_REQUEST:
        return take_request(cursor, item, OPERATION_RECEIVE_POST);
    case TYPE_COLLECTIVE_BEGIN:
        return take_begin(cursor, item);
    case TYPE_COLLECTIVE_END:
        return take_end(cursor, item);
    default:
        return false;
    }
}
