/* Messages and collectives.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

uint32_t cursor_find_global_communicator(struct otf2_cursor *cursor, OTF2_CommRef id)
{
    const struct catalog *catalog = cursor->lookup->catalog;
    uint32_t communicator = catalog_position(catalog, OF_COMMUNICATOR, id);
    if (communicator == NO_INDEX)
        cursor_warn(cursor, _("communicator %u is not defined in %s; its peers are not known"), id,
                    catalog->path);
    return communicator;
}

static uint32_t find_communicator(struct otf2_cursor *cursor, OTF2_CommRef id)
{
    return otf2_id_is_lost(&cursor->decoder.location, OF_COMMUNICATOR)
               ? NO_INDEX
               : cursor_find_global_communicator(cursor, id);
}

/* In an inter-communicator, ranks are those of the other side.  */
static const struct side *remote_side(struct otf2_cursor *cursor, uint32_t communicator)
{
    const struct sides *sides = &cursor->lookup->communicators[communicator];
    if (G_LIKELY(!sides->second))
        return sides->first;
    uint32_t second = idmap_get(&cursor->remote_sides, communicator);
    if (second == NO_INDEX) {
        second = lookup_remote_side(sides, cursor->rank) == sides->second;
        idmap_set(&cursor->remote_sides, communicator, second);
    }
    return second ? sides->second : sides->first;
}

uint32_t cursor_find_peer(struct otf2_cursor *cursor, uint32_t communicator, uint32_t rank)
{
    if (communicator == NO_INDEX)
        return NO_INDEX;
    const struct rank_table *ranks = &remote_side(cursor, communicator)->ranks;
    if (rank < ranks->count && ranks->processes[rank] != NO_INDEX)
        return ranks->processes[rank];
    /* Who is behind the self of another process is not recorded.  */
    if (ranks->self && !rank)
        return cursor->lookup->communicators[communicator].second ? NO_INDEX : cursor->rank;
    cursor_warn(cursor, _("the communicator '%s' has no rank %d; the peer is not known"),
                cursor->lookup->definitions->communicators[communicator].name, (int32_t)rank);
    return NO_INDEX;
}

static void lower_message(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const union argument *arguments = record->arguments;
    bool sends = lowered_kind(cursor, record) == OPERATION_SEND;
    uint32_t rank = arguments[0].id;
    uint64_t bytes = arguments[3].number;
    /* EZTrace records MPI_PROC_NULL, which is negative, though no message goes there.  */
    if ((int32_t)rank < 0 && (sends || !bytes)) {
        cursor_add_other(cursor);
        return;
    }
    struct operation *message = cursor_add_operation(cursor, lowered_kind(cursor, record));
    message->communicator = find_communicator(cursor, arguments[1].id);
    message->peer = cursor_find_peer(cursor, message->communicator, rank);
    message->tag = arguments[2].id;
    *(sends ? &message->sent : &message->received) = bytes;
    if (record->row == ROW_MpiIsend || record->row == ROW_MpiIrecv) {
        message->request = arguments[4].number;
        message->flags = OPERATION_NONBLOCKING;
    }
}

static void lower_request(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation *operation = cursor_add_operation(cursor, lowered_kind(cursor, record));
    operation->request = record->arguments[0].number;
    operation->flags = OPERATION_NONBLOCKING;
}

void cursor_warn_of_unended(struct otf2_cursor *cursor)
{
    cursor_warn(cursor, _("a collective never ends, so its kind is not known; ignored it"));
}

static void warn_of_unbegun(struct otf2_cursor *cursor)
{
    cursor_warn(cursor, _("this collective ends but never began; counted it without time"));
}

struct operation *lower_collective(struct otf2_cursor *cursor, enum collective_family family,
                                   uint64_t kind, uint32_t communicator,
                                   const union argument *ending)
{
    struct operation *operation = cursor_add_operation(cursor, OPERATION_COLLECTIVE);
    uint32_t root = ending[0].id;
    operation->subject = lookup_collective(family, (OTF2_CollectiveOp)kind);
    operation->communicator = communicator;
    operation->sent = ending[1].number;
    operation->received = ending[2].number;
    if (!lookup_has_root(cursor->lookup, operation->subject))
        return operation;
    if (root == OTF2_COLLECTIVE_ROOT_SELF)
        operation->peer = cursor->rank;
    else if (root < OTF2_COLLECTIVE_ROOT_THIS_GROUP)
        operation->peer = cursor_find_peer(cursor, communicator, root);
    return operation;
}

void lower_begin_blocking(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    enum collective_family family = lowered_kind(cursor, record);
    if (cursor->state.begun[family].active)
        cursor_warn_of_unended(cursor);
    cursor->state.begun[family] = (struct begun){cursor->at.time, true};
    cursor_add_other(cursor);
}

void lower_end_blocking(struct otf2_cursor *cursor, enum collective_family family,
                        struct operation *operation)
{
    if (cursor->state.begun[family].active)
        operation->begin = cursor->state.begun[family].time;
    else
        warn_of_unbegun(cursor);
    cursor->state.begun[family].active = false;
}

static struct operation *mpi_collective(struct otf2_cursor *cursor, enum collective_family family,
                                        const union argument *arguments)
{
    return lower_collective(cursor, family, arguments[0].number,
                            find_communicator(cursor, arguments[1].id), &arguments[2]);
}

static void lower_end(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation *operation = mpi_collective(cursor, FAMILY_BLOCKING, record->arguments);
    lower_end_blocking(cursor, FAMILY_BLOCKING, operation);
}

static struct pending_key request_key(uint64_t request)
{
    return (struct pending_key){.match = request, .family = PENDING_COLLECTIVE};
}

static void lower_post(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation started = operation_at(OPERATION_COLLECTIVE, cursor->at.time);
    if (!pending_begin(&cursor->pending, request_key(record->arguments[0].number), &started) &&
        !cursor->lookup->has_threads)
        cursor_warn_of_unended(cursor);
    lower_request(cursor, record);
}

static void lower_completion(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation *operation = mpi_collective(cursor, FAMILY_NONBLOCKING, record->arguments);
    operation->request = record->arguments[5].number;
    operation->flags = OPERATION_NONBLOCKING;
    struct operation started;
    if (pending_end(&cursor->pending, request_key(operation->request), &started))
        operation->begin = started.begin;
    else if (!cursor->lookup->has_threads)
        warn_of_unbegun(cursor);
}

const struct lowering communication_lowerings[] = {
    {ROW_MpiSend, OPERATION_SEND, lower_message},
    {ROW_MpiRecv, OPERATION_RECEIVE, lower_message},
    {ROW_MpiIsend, OPERATION_SEND, lower_message},
    {ROW_MpiIrecv, OPERATION_RECEIVE, lower_message},
    {ROW_MpiIsendComplete, OPERATION_SEND_DONE, lower_request},
    {ROW_MpiIrecvRequest, OPERATION_RECEIVE_POST, lower_request},
    {ROW_MpiRequestCancelled, OPERATION_CANCEL, lower_request},
    {ROW_MpiCollectiveBegin, FAMILY_BLOCKING, lower_begin_blocking},
    {ROW_MpiCollectiveEnd, .lower = lower_end},
    {ROW_NonBlockingCollectiveRequest, OPERATION_COLLECTIVE_POST, lower_post},
    {ROW_NonBlockingCollectiveComplete, .lower = lower_completion},
    {0},
};
