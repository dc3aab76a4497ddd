/* File I/O.  Only reads, writes and flushes have a beginning and an end, and so a duration.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

/* Score-P gives this size to fsync and fscanf.  As a result, it is also the -1 of a system call. */
#define UNKNOWN_SIZE OTF2_UNDEFINED_UINT64

/* FILES is the lookup's table for KIND.  */
static uint32_t find_file(struct otf2_cursor *cursor, enum family kind, const uint32_t *files,
                          uint32_t id)
{
    uint32_t position = catalog_position(cursor->lookup->catalog, kind, id);
    return position == NO_INDEX ? cursor_missing(cursor, kind, id) : files[position];
}

static struct operation on_handle(struct otf2_cursor *cursor, enum operation_kind kind,
                                  OTF2_IoHandleRef handle)
{
    struct operation operation = operation_at(kind, cursor->at.time);
    operation.subject = find_file(cursor, OF_HANDLE, cursor->lookup->file_of_handle, handle);
    const struct entry *entry = catalog_find(cursor->lookup->catalog, OF_HANDLE, handle);
    if (entry)
        operation.communicator =
            catalog_position(cursor->lookup->catalog, OF_COMMUNICATOR, entry->handle.communicator);
    return operation;
}

static void lower_instant(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation operation =
        on_handle(cursor, lowered_kind(cursor, record), record->arguments[0].id);
    if (record->row == ROW_IoSeek && record->arguments[3].number == OTF2_UNDEFINED_UINT64)
        operation.flags = OPERATION_FAILED;
    *cursor_add_operation(cursor, operation.kind) = operation;
}

static void lower_delete(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation operation = operation_at(OPERATION_FILE_OTHER, cursor->at.time);
    operation.subject =
        find_file(cursor, OF_FILE, cursor->lookup->file_of_file, record->arguments[1].id);
    *cursor_add_operation(cursor, operation.kind) = operation;
}

/* Matching ids count for each handle, which takes the place of the cursor's only process.  */
static struct pending_key key_of(OTF2_IoHandleRef handle, uint64_t match)
{
    return (struct pending_key){match, handle, PENDING_IO};
}

static void lower_begin(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    static const uint8_t kinds[] = {[OTF2_IO_OPERATION_MODE_READ] = OPERATION_FILE_READ,
                                    [OTF2_IO_OPERATION_MODE_WRITE] = OPERATION_FILE_WRITE};
    const union argument *arguments = record->arguments;
    uint32_t handle = arguments[0].id, mode = arguments[1].id, flags = arguments[2].id;
    struct operation operation =
        on_handle(cursor, mode < G_N_ELEMENTS(kinds) ? kinds[mode] : OPERATION_FILE_OTHER, handle);
    if (flags & OTF2_IO_OPERATION_FLAG_NON_BLOCKING)
        operation.flags = OPERATION_NONBLOCKING;
    /* Until it ends, "request" holds the size that was asked for.  */
    operation.request = mode == OTF2_IO_OPERATION_MODE_FLUSH ? UNKNOWN_SIZE : arguments[3].number;
    if (flags & OTF2_IO_OPERATION_FLAG_COLLECTIVE)
        operation.flags |= OPERATION_COLLECTIVE_IO;
    if (!pending_begin(&cursor->pending, key_of(handle, arguments[4].number), &operation))
        cursor_warn(cursor,
                    _("an earlier operation with this matching id never ended; dropped that one"));
    cursor_add_other(cursor);
}

static void lower_end(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const union argument *arguments = record->arguments;
    bool cancelled = record->row == ROW_IoOperationCancelled;
    uint64_t bytes = arguments[1].number, match = arguments[cancelled ? 1 : 2].number;
    struct operation operation = on_handle(cursor, OPERATION_FILE_OTHER, arguments[0].id);
    if (!pending_end(&cursor->pending, key_of(arguments[0].id, match), &operation))
        cursor_warn(cursor, _("this file operation ends but never began; counted it without time"));
    operation.end = cursor->at.time;
    if (cancelled)
        operation.flags |= OPERATION_FAILED;
    else if (bytes == UNKNOWN_SIZE)
        operation.flags |= operation.request == UNKNOWN_SIZE ? 0 : OPERATION_FAILED;
    else if (operation.kind == OPERATION_FILE_READ)
        operation.received = bytes;
    else if (operation.kind == OPERATION_FILE_WRITE)
        operation.sent = bytes;
    *cursor_add_operation(cursor, operation.kind) = operation;
}

const struct lowering io_lowerings[] = {
    {ROW_IoCreateHandle, OPERATION_FILE_OPEN, lower_instant},
    {ROW_IoDestroyHandle, OPERATION_FILE_CLOSE, lower_instant},
    {ROW_IoDuplicateHandle, OPERATION_FILE_OTHER, lower_instant},
    {ROW_IoAcquireLock, OPERATION_FILE_OTHER, lower_instant},
    {ROW_IoReleaseLock, OPERATION_FILE_OTHER, lower_instant},
    {ROW_IoTryLock, OPERATION_FILE_OTHER, lower_instant},
    {ROW_IoSeek, OPERATION_FILE_SEEK, lower_instant},
    {ROW_IoDeleteFile, .lower = lower_delete},
    {ROW_IoOperationBegin, .lower = lower_begin},
    {ROW_IoOperationComplete, .lower = lower_end},
    {ROW_IoOperationCancelled, .lower = lower_end},
    {0},
};
