/* Messages, collectives and one-sided transfers.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

static uint32_t own_rank(const struct otf2_cursor *cursor)
{
    return definitions_rank_of(cursor->lookup->definitions, cursor->at.process);
}

static uint32_t find_communicator(struct otf2_cursor *cursor, OTF2_CommRef id)
{
    const struct catalog *catalog = cursor->lookup->catalog;
    uint32_t communicator = catalog_position(catalog, ENTRY_COMMUNICATOR, id);
    if (communicator == NO_INDEX)
        cursor_warn(cursor, _("communicator %u is not defined in %s; its peers are not known"), id,
                    catalog->path);
    return communicator;
}

static uint32_t communicator_of_window(struct otf2_cursor *cursor, OTF2_RmaWinRef id)
{
    const struct catalog *catalog = cursor->lookup->catalog;
    const struct entry *window = catalog_find(catalog, ENTRY_WINDOW, id);
    if (window)
        return find_communicator(cursor, window->window.communicator);
    cursor_warn(cursor, _("window %u is not defined in %s; its peers are not known"), id,
                catalog->path);
    return NO_INDEX;
}

/* In an inter-communicator, ranks are those of the other side.  */
static const struct side *remote_side(struct otf2_cursor *cursor, uint32_t communicator)
{
    const struct sides *sides = &cursor->lookup->communicators[communicator];
    if (G_LIKELY(!sides->second))
        return sides->first;
    uint32_t second = idmap_get(&cursor->remote_sides, communicator);
    if (second == NO_INDEX) {
        second = lookup_remote_side(sides, own_rank(cursor)) == sides->second;
        idmap_set(&cursor->remote_sides, communicator, second);
    }
    return second ? sides->second : sides->first;
}

static uint32_t find_peer(struct otf2_cursor *cursor, uint32_t communicator, uint32_t rank)
{
    if (communicator == NO_INDEX)
        return NO_INDEX;
    const struct rank_table *ranks = &remote_side(cursor, communicator)->ranks;
    if (rank < ranks->count && ranks->processes[rank] != NO_INDEX)
        return ranks->processes[rank];
    /* Who is behind the self of another process is not recorded.  */
    if (ranks->self && !rank)
        return cursor->lookup->communicators[communicator].second ? NO_INDEX : own_rank(cursor);
    cursor_warn(cursor, _("the communicator '%s' has no rank %d; the peer is not known"),
                cursor->lookup->definitions->communicators[communicator].name, (int32_t)rank);
    return NO_INDEX;
}

static struct operation with_peer(struct otf2_cursor *cursor, enum operation_kind kind,
                                  uint32_t communicator, uint32_t rank)
{
    struct operation operation = operation_at(kind, cursor->at.time);
    operation.communicator = communicator;
    operation.peer = find_peer(cursor, communicator, rank);
    return operation;
}

struct envelope {
    uint32_t rank, communicator, tag;
    uint64_t bytes;
};

/* REQUEST is NULL for a blocking message.  */
static OTF2_CallbackCode add_message(struct otf2_cursor *cursor, enum operation_kind kind,
                                     struct envelope envelope, const uint64_t *request)
{
    /* EZTrace records MPI_PROC_NULL, which is negative, though no message goes there.  */
    if ((int32_t)envelope.rank < 0 && (kind == OPERATION_SEND || !envelope.bytes))
        return cursor_add_other(cursor);
    struct operation message =
        with_peer(cursor, kind, find_communicator(cursor, envelope.communicator), envelope.rank);
    message.tag = envelope.tag;
    *(kind == OPERATION_SEND ? &message.sent : &message.received) = envelope.bytes;
    if (request) {
        message.request = *request;
        message.flags = OPERATION_NONBLOCKING;
    }
    return cursor_add_operation(cursor, &message);
}

static OTF2_CallbackCode on_send(RECORD_PARAMETERS, uint32_t rank, OTF2_CommRef communicator,
                                 uint32_t tag, uint64_t bytes)
{
    return add_message(cursor_arrive(data, time, position), OPERATION_SEND,
                       (struct envelope){rank, communicator, tag, bytes}, NULL);
}

static OTF2_CallbackCode on_receive(RECORD_PARAMETERS, uint32_t rank, OTF2_CommRef communicator,
                                    uint32_t tag, uint64_t bytes)
{
    return add_message(cursor_arrive(data, time, position), OPERATION_RECEIVE,
                       (struct envelope){rank, communicator, tag, bytes}, NULL);
}

static OTF2_CallbackCode on_send_start(RECORD_PARAMETERS, uint32_t rank, OTF2_CommRef communicator,
                                       uint32_t tag, uint64_t bytes, uint64_t request)
{
    return add_message(cursor_arrive(data, time, position), OPERATION_SEND,
                       (struct envelope){rank, communicator, tag, bytes}, &request);
}

static OTF2_CallbackCode on_receive_done(RECORD_PARAMETERS, uint32_t rank,
                                         OTF2_CommRef communicator, uint32_t tag, uint64_t bytes,
                                         uint64_t request)
{
    return add_message(cursor_arrive(data, time, position), OPERATION_RECEIVE,
                       (struct envelope){rank, communicator, tag, bytes}, &request);
}

static OTF2_CallbackCode add_request(struct otf2_cursor *cursor, enum operation_kind kind,
                                     uint64_t request)
{
    struct operation operation = operation_at(kind, cursor->at.time);
    operation.request = request;
    operation.flags = OPERATION_NONBLOCKING;
    return cursor_add_operation(cursor, &operation);
}

static OTF2_CallbackCode on_send_done(RECORD_PARAMETERS, uint64_t request)
{
    return add_request(cursor_arrive(data, time, position), OPERATION_SEND_DONE, request);
}

static OTF2_CallbackCode on_receive_start(RECORD_PARAMETERS, uint64_t request)
{
    return add_request(cursor_arrive(data, time, position), OPERATION_RECEIVE_POST, request);
}

static OTF2_CallbackCode on_cancel(RECORD_PARAMETERS, uint64_t request)
{
    return add_request(cursor_arrive(data, time, position), OPERATION_CANCEL, request);
}

static void warn_of_unended(struct otf2_cursor *cursor)
{
    cursor_warn(cursor, _("a collective never ends, so its kind is not known; ignored it"));
}

static void warn_of_unbegun(struct otf2_cursor *cursor)
{
    cursor_warn(cursor, _("this collective ends but never began; counted it without time"));
}

/* All that is known of a collective is in the record of its end.  */
struct ending {
    OTF2_CollectiveOp operation;
    uint32_t communicator; /* an index */
    uint32_t root;
    uint64_t sent, received;
};

static struct operation collective(struct otf2_cursor *cursor, enum collective_family family,
                                   struct ending ending)
{
    struct operation operation = operation_at(OPERATION_COLLECTIVE, cursor->at.time);
    operation.subject = lookup_collective(family, ending.operation);
    operation.communicator = ending.communicator;
    operation.sent = ending.sent;
    operation.received = ending.received;
    /* Where there is no root, some tracers write 0.  */
    enum collective_class class = cursor->lookup->definitions->collectives[operation.subject].class;
    if (class != COLLECTIVE_ONE_TO_ALL && class != COLLECTIVE_ALL_TO_ONE)
        return operation;
    if (ending.root == OTF2_COLLECTIVE_ROOT_SELF)
        operation.peer = own_rank(cursor);
    else if (ending.root < OTF2_COLLECTIVE_ROOT_THIS_GROUP)
        operation.peer = find_peer(cursor, ending.communicator, ending.root);
    return operation;
}

static OTF2_CallbackCode begin_blocking(struct otf2_cursor *cursor, enum collective_family family)
{
    if (cursor->begun[family].active)
        warn_of_unended(cursor);
    cursor->begun[family] = (struct begun){cursor->at.time, true};
    return cursor_add_other(cursor);
}

static OTF2_CallbackCode end_blocking(struct otf2_cursor *cursor, enum collective_family family,
                                      struct ending ending)
{
    struct operation operation = collective(cursor, family, ending);
    if (cursor->begun[family].active)
        operation.begin = cursor->begun[family].time;
    else
        warn_of_unbegun(cursor);
    cursor->begun[family].active = false;
    return cursor_add_operation(cursor, &operation);
}

static OTF2_CallbackCode on_collective_begin(RECORD_PARAMETERS)
{
    return begin_blocking(cursor_arrive(data, time, position), FAMILY_BLOCKING);
}

static OTF2_CallbackCode on_collective_end(RECORD_PARAMETERS, OTF2_CollectiveOp operation,
                                           OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                           uint64_t received)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    return end_blocking(
        cursor, FAMILY_BLOCKING,
        (struct ending){operation, find_communicator(cursor, communicator), root, sent, received});
}

static OTF2_CallbackCode on_window_collective_begin(RECORD_PARAMETERS)
{
    return begin_blocking(cursor_arrive(data, time, position), FAMILY_ONE_SIDED);
}

static OTF2_CallbackCode on_window_collective_end(RECORD_PARAMETERS, OTF2_CollectiveOp operation,
                                                  OTF2_RmaSyncLevel level G_GNUC_UNUSED,
                                                  OTF2_RmaWinRef window, uint32_t root,
                                                  uint64_t sent, uint64_t received)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    return end_blocking(
        cursor, FAMILY_ONE_SIDED,
        (struct ending){operation, communicator_of_window(cursor, window), root, sent, received});
}

static struct pending_key request_key(uint64_t request)
{
    return (struct pending_key){.match = request, .family = PENDING_COLLECTIVE};
}

static OTF2_CallbackCode on_collective_start(RECORD_PARAMETERS, uint64_t request)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    struct operation started = operation_at(OPERATION_COLLECTIVE, cursor->at.time);
    if (!pending_begin(&cursor->pending, request_key(request), &started))
        warn_of_unended(cursor);
    return cursor_add_other(cursor);
}

static OTF2_CallbackCode on_collective_done(RECORD_PARAMETERS, OTF2_CollectiveOp kind,
                                            OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                            uint64_t received, uint64_t request)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    struct operation operation = collective(
        cursor, FAMILY_NONBLOCKING,
        (struct ending){kind, find_communicator(cursor, communicator), root, sent, received});
    operation.request = request;
    operation.flags = OPERATION_NONBLOCKING;
    struct operation started;
    if (pending_end(&cursor->pending, request_key(request), &started))
        operation.begin = started.begin;
    else
        warn_of_unbegun(cursor);
    return cursor_add_operation(cursor, &operation);
}

static OTF2_CallbackCode add_transfer(struct otf2_cursor *cursor, enum operation_kind kind,
                                      OTF2_RmaWinRef window, uint32_t rank, uint64_t sent,
                                      uint64_t received)
{
    struct operation transfer =
        with_peer(cursor, kind, communicator_of_window(cursor, window), rank);
    transfer.sent = sent;
    transfer.received = received;
    return cursor_add_operation(cursor, &transfer);
}

static OTF2_CallbackCode on_put(RECORD_PARAMETERS, OTF2_RmaWinRef window, uint32_t rank,
                                uint64_t bytes, uint64_t match G_GNUC_UNUSED)
{
    return add_transfer(cursor_arrive(data, time, position), OPERATION_PUT, window, rank, bytes, 0);
}

static OTF2_CallbackCode on_get(RECORD_PARAMETERS, OTF2_RmaWinRef window, uint32_t rank,
                                uint64_t bytes, uint64_t match G_GNUC_UNUSED)
{
    return add_transfer(cursor_arrive(data, time, position), OPERATION_GET, window, rank, 0, bytes);
}

static OTF2_CallbackCode on_atomic(RECORD_PARAMETERS, OTF2_RmaWinRef window, uint32_t rank,
                                   OTF2_RmaAtomicType type G_GNUC_UNUSED, uint64_t sent,
                                   uint64_t received, uint64_t match G_GNUC_UNUSED)
{
    return add_transfer(cursor_arrive(data, time, position), OPERATION_ATOMIC, window, rank, sent,
                        received);
}

void records_finish_communication(struct otf2_cursor *cursor)
{
    for (size_t family = 0; family < COLLECTIVE_FAMILY_COUNT; family++)
        if (cursor->begun[family].active)
            warn_of_unended(cursor);
}

void records_set_communication(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, on_send);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, on_send_start);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(callbacks, on_send_done);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, on_receive_start);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, on_receive_done);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(callbacks, on_cancel);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveBeginCallback(callbacks, on_collective_begin);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, on_collective_end);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks, on_collective_start);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(callbacks, on_collective_done);
    OTF2_EvtReaderCallbacks_SetRmaCollectiveBeginCallback(callbacks, on_window_collective_begin);
    OTF2_EvtReaderCallbacks_SetRmaCollectiveEndCallback(callbacks, on_window_collective_end);
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(callbacks, on_put);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(callbacks, on_get);
    OTF2_EvtReaderCallbacks_SetRmaAtomicCallback(callbacks, on_atomic);
}
