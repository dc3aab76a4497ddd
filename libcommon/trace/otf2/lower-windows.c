/* One-sided transfers, and the synchronisation of their windows.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

static uint32_t communicator_of(struct otf2_cursor *cursor, OTF2_RmaWinRef id)
{
    const struct catalog *catalog = cursor->lookup->catalog;
    if (otf2_id_is_lost(&cursor->decoder.location, OF_WINDOW))
        return NO_INDEX;
    const struct entry *window = catalog_find(catalog, ENTRY_WINDOW, id);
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

static void lower_begin(struct otf2_cursor *cursor, const struct otf2_record *record G_GNUC_UNUSED)
{
    lower_begin_blocking(cursor, FAMILY_ONE_SIDED);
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
    struct operation *transfer = on_window(cursor, OPERATION_PUT, arguments[0].id);
    transfer->peer = cursor_find_peer(cursor, transfer->communicator, arguments[1].id);
    if (record->row == ROW_RmaPut) {
        transfer->sent = arguments[2].number;
    } else if (record->row == ROW_RmaGet) {
        transfer->kind = OPERATION_GET;
        transfer->received = arguments[2].number;
    } else {
        transfer->kind = OPERATION_ATOMIC;
        transfer->sent = arguments[3].number;
        transfer->received = arguments[4].number;
    }
}

static void lower_group_sync(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const struct lookup *lookup = cursor->lookup;
    struct operation *sync = on_window(cursor, OPERATION_WINDOW_SYNC, record->arguments[1].id);
    uint32_t group = catalog_position(lookup->catalog, ENTRY_GROUP, record->arguments[2].number);
    sync->group =
        group == NO_INDEX || sync->communicator == NO_INDEX ? NULL : &lookup->groups[group];
}

static void lower_lock(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const union argument *arguments = record->arguments;
    struct operation *lock = on_window(cursor, OPERATION_WINDOW_RELEASE, arguments[0].id);
    lock->lock = arguments[2].number;
    if (record->row != ROW_RmaReleaseLock) {
        lock->kind =
            record->row == ROW_RmaRequestLock ? OPERATION_WINDOW_REQUEST : OPERATION_WINDOW_ACQUIRE;
        lock->flags = arguments[3].number == OTF2_LOCK_EXCLUSIVE ? OPERATION_EXCLUSIVE : 0;
    }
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
    {ROW_RmaCollectiveBegin, lower_begin},
    {ROW_RmaCollectiveEnd, lower_end},
    {ROW_RmaPut, lower_transfer},
    {ROW_RmaGet, lower_transfer},
    {ROW_RmaAtomic, lower_transfer},
    {ROW_RmaGroupSync, lower_group_sync},
    {ROW_RmaRequestLock, lower_lock},
    {ROW_RmaAcquireLock, lower_lock},
    {ROW_RmaReleaseLock, lower_lock},
    {ROW_RmaOpCompleteBlocking, lower_completion},
    {ROW_RmaOpCompleteNonBlocking, lower_completion},
    {ROW_RmaSync, lower_opaque},
    {ROW_RmaWaitChange, lower_opaque},
    {ROW_Unknown, lower_opaque},
    {0},
};
