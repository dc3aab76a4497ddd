/* One-sided transfers, and the synchronisation of their windows.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

static uint32_t communicator_of(struct otf2_cursor *cursor, OTF2_RmaWinRef id)
{
    const struct catalog *catalog = cursor->lookup->catalog;
    if (otf2_id_is_lost(&cursor->decoder.location, OF_WINDOW))
        return NO_INDEX;
    const struct entry *window = catalog_find(catalog, OF_WINDOW, id);
    if (window)
        return cursor_find_global_communicator(cursor, window->window.communicator);
    cursor_warn(cursor, _("window %u is not defined in %s; its peers are not known"), id,
                catalog->path);
    return NO_INDEX;
}

static struct operation *on_window(struct otf2_cursor *cursor, enum operation_kind kind,
                                   OTF2_RmaWinRef window)
{
    struct operation *operation = cursor_add_operation(cursor, kind);
    operation->window = window;
    operation->communicator = communicator_of(cursor, window);
    return operation;
}

static void lower_end(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const union argument *arguments = record->arguments;
    struct operation *operation =
        lower_collective(cursor, FAMILY_ONE_SIDED, arguments[0].number,
                         communicator_of(cursor, arguments[2].id), &arguments[3]);
    operation->window = arguments[2].id;
    operation->flags = OPERATION_ONE_SIDED;
    lower_end_blocking(cursor, FAMILY_ONE_SIDED, operation);
}

static void lower_transfer(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const union argument *arguments = record->arguments;
    struct operation *transfer = on_window(cursor, lowered_kind(cursor, record), arguments[0].id);
    transfer->peer = cursor_find_peer(cursor, transfer->communicator, arguments[1].id);
    if (record->row == ROW_RmaPut) {
        transfer->sent = arguments[2].number;
    } else if (record->row == ROW_RmaGet) {
        transfer->received = arguments[2].number;
    } else {
        transfer->sent = arguments[3].number;
        transfer->received = arguments[4].number;
    }
}

static void lower_group_sync(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const struct lookup *lookup = cursor->lookup;
    struct operation *sync =
        on_window(cursor, lowered_kind(cursor, record), record->arguments[1].id);
    uint32_t group = catalog_position(lookup->catalog, OF_GROUP, record->arguments[2].number);
    sync->group =
        group == NO_INDEX || sync->communicator == NO_INDEX ? NULL : &lookup->groups[group];
}

static void lower_lock(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const union argument *arguments = record->arguments;
    struct operation *lock = on_window(cursor, lowered_kind(cursor, record), arguments[0].id);
    lock->lock = arguments[2].number;
    if (record->row != ROW_RmaReleaseLock && arguments[3].number == OTF2_LOCK_EXCLUSIVE)
        lock->flags = OPERATION_EXCLUSIVE;
    if (arguments[1].id == OTF2_UNDEFINED_UINT32)
        lock->flags |= OPERATION_ALL_TARGETS;
    else
        lock->peer = cursor_find_peer(cursor, lock->communicator, arguments[1].id);
}

static void lower_completion(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    if (cursor->lookup->definitions->processes[cursor->at.process].kind == PROCESS_DEVICE) {
        cursor_add_operation(cursor, OPERATION_TRANSFER_DONE);
    } else {
        cursor_skip(cursor, record);
        cursor_add_other(cursor);
    }
}

static void lower_opaque(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    cursor_skip(cursor, record);
    if (record->row == ROW_Unknown)
        diagnostics_add(cursor->reading->diagnostics, SEVERITY_NOTE, cursor_trace_place(cursor),
                        _("a record is of a kind that otfutils does not know; skipped it"));
    if (record->row == ROW_RmaSync && record->arguments[2].number != OTF2_RMA_SYNC_TYPE_NOTIFY_IN)
        cursor_add_other(cursor);
    else
        cursor_add_operation(cursor, OPERATION_OPAQUE);
}

const struct lowering window_lowerings[] = {
    {ROW_RmaCollectiveBegin, FAMILY_ONE_SIDED, lower_begin_blocking},
    {ROW_RmaCollectiveEnd, .lower = lower_end},
    {ROW_RmaPut, OPERATION_PUT, lower_transfer},
    {ROW_RmaGet, OPERATION_GET, lower_transfer},
    {ROW_RmaAtomic, OPERATION_ATOMIC, lower_transfer},
    {ROW_RmaGroupSync, OPERATION_WINDOW_SYNC, lower_group_sync},
    {ROW_RmaRequestLock, OPERATION_WINDOW_REQUEST, lower_lock},
    {ROW_RmaAcquireLock, OPERATION_WINDOW_ACQUIRE, lower_lock},
    {ROW_RmaReleaseLock, OPERATION_WINDOW_RELEASE, lower_lock},
    {ROW_RmaOpCompleteBlocking, .lower = lower_completion},
    {ROW_RmaOpCompleteNonBlocking, .lower = lower_completion},
    {ROW_RmaSync, .lower = lower_opaque},
    {ROW_RmaWaitChange, .lower = lower_opaque},
    {ROW_Unknown, .lower = lower_opaque},
    {0},
};
