/* File I/O.  Only reads, writes and flushes have a beginning and an end, and so a duration.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

/* FILES is the lookup's table for KIND.  */
static uint32_t find_file(struct otf2_cursor *cursor, enum entry_kind kind, const uint32_t *files,
                          uint32_t id)
{
    uint32_t position = catalog_position(cursor->lookup->catalog, kind, id);
    return position == NO_INDEX ? cursor_missing(cursor, kind, id) : files[position];
}

static struct operation on_handle(struct otf2_cursor *cursor, enum operation_kind kind,
                                  OTF2_IoHandleRef handle)
{
    struct operation operation = operation_at(kind, cursor->at.time);
    operation.subject = find_file(cursor, ENTRY_IO_HANDLE, cursor->lookup->file_of_handle, handle);
    return operation;
}

static OTF2_CallbackCode add_instant(struct otf2_cursor *cursor, enum operation_kind kind,
                                     OTF2_IoHandleRef handle)
{
    struct operation operation = on_handle(cursor, kind, handle);
    return cursor_add_operation(cursor, &operation);
}

static OTF2_CallbackCode on_open(RECORD_PARAMETERS, OTF2_IoHandleRef handle,
                                 OTF2_IoAccessMode mode G_GNUC_UNUSED,
                                 OTF2_IoCreationFlag creation G_GNUC_UNUSED,
                                 OTF2_IoStatusFlag status G_GNUC_UNUSED)
{
    return add_instant(cursor_arrive(data, time, position), OPERATION_FILE_OPEN, handle);
}

static OTF2_CallbackCode on_close(RECORD_PARAMETERS, OTF2_IoHandleRef handle)
{
    return add_instant(cursor_arrive(data, time, position), OPERATION_FILE_CLOSE, handle);
}

static OTF2_CallbackCode on_seek(RECORD_PARAMETERS, OTF2_IoHandleRef handle,
                                 int64_t request G_GNUC_UNUSED,
                                 OTF2_IoSeekOption whence G_GNUC_UNUSED, uint64_t result)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    struct operation seek = on_handle(cursor, OPERATION_FILE_SEEK, handle);
    if (result == OTF2_UNDEFINED_UINT64)
        seek.flags = OPERATION_FAILED;
    return cursor_add_operation(cursor, &seek);
}

static OTF2_CallbackCode on_duplicate(RECORD_PARAMETERS, OTF2_IoHandleRef handle,
                                      OTF2_IoHandleRef copy G_GNUC_UNUSED,
                                      OTF2_IoStatusFlag status G_GNUC_UNUSED)
{
    return add_instant(cursor_arrive(data, time, position), OPERATION_FILE_OTHER, handle);
}

static OTF2_CallbackCode on_lock(RECORD_PARAMETERS, OTF2_IoHandleRef handle,
                                 OTF2_LockType type G_GNUC_UNUSED)
{
    return add_instant(cursor_arrive(data, time, position), OPERATION_FILE_OTHER, handle);
}

static OTF2_CallbackCode on_delete(RECORD_PARAMETERS, OTF2_IoParadigmRef paradigm G_GNUC_UNUSED,
                                   OTF2_IoFileRef file)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    struct operation operation = operation_at(OPERATION_FILE_OTHER, cursor->at.time);
    operation.subject = find_file(cursor, ENTRY_IO_FILE, cursor->lookup->file_of_file, file);
    return cursor_add_operation(cursor, &operation);
}

/* Matching ids count for each handle, which takes the place of the cursor's only process.  */
static struct pending_key key_of(OTF2_IoHandleRef handle, uint64_t match)
{
    return (struct pending_key){match, handle, PENDING_IO};
}

static OTF2_CallbackCode on_begin(RECORD_PARAMETERS, OTF2_IoHandleRef handle,
                                  OTF2_IoOperationMode mode, OTF2_IoOperationFlag flags,
                                  uint64_t request G_GNUC_UNUSED, uint64_t match)
{
    static const uint8_t kinds[] = {[OTF2_IO_OPERATION_MODE_READ] = OPERATION_FILE_READ,
                                    [OTF2_IO_OPERATION_MODE_WRITE] = OPERATION_FILE_WRITE};
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    struct operation operation =
        on_handle(cursor, mode < G_N_ELEMENTS(kinds) ? kinds[mode] : OPERATION_FILE_OTHER, handle);
    if (flags & OTF2_IO_OPERATION_FLAG_NON_BLOCKING)
        operation.flags = OPERATION_NONBLOCKING;
    if (!pending_begin(&cursor->pending, key_of(handle, match), &operation))
        cursor_warn(cursor,
                    _("an earlier operation with this matching id never ended; dropped that one"));
    return cursor_add_other(cursor);
}

static OTF2_CallbackCode end_operation(struct otf2_cursor *cursor, OTF2_IoHandleRef handle,
                                       uint64_t bytes, uint64_t match)
{
    struct operation operation = on_handle(cursor, OPERATION_FILE_OTHER, handle);
    if (!pending_end(&cursor->pending, key_of(handle, match), &operation))
        cursor_warn(cursor, _("this file operation ends but never began; counted it without time"));
    operation.end = cursor->at.time;
    /* That is the -1 of a system call, too.  */
    if (bytes == OTF2_UNDEFINED_UINT64)
        operation.flags |= OPERATION_FAILED;
    else if (operation.kind == OPERATION_FILE_READ)
        operation.received = bytes;
    else if (operation.kind == OPERATION_FILE_WRITE)
        operation.sent = bytes;
    return cursor_add_operation(cursor, &operation);
}

static OTF2_CallbackCode on_complete(RECORD_PARAMETERS, OTF2_IoHandleRef handle, uint64_t bytes,
                                     uint64_t match)
{
    return end_operation(cursor_arrive(data, time, position), handle, bytes, match);
}

static OTF2_CallbackCode on_cancel(RECORD_PARAMETERS, OTF2_IoHandleRef handle, uint64_t match)
{
    return end_operation(cursor_arrive(data, time, position), handle, OTF2_UNDEFINED_UINT64, match);
}

void records_set_io(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetIoCreateHandleCallback(callbacks, on_open);
    OTF2_EvtReaderCallbacks_SetIoDestroyHandleCallback(callbacks, on_close);
    OTF2_EvtReaderCallbacks_SetIoSeekCallback(callbacks, on_seek);
    OTF2_EvtReaderCallbacks_SetIoDuplicateHandleCallback(callbacks, on_duplicate);
    OTF2_EvtReaderCallbacks_SetIoAcquireLockCallback(callbacks, on_lock);
    OTF2_EvtReaderCallbacks_SetIoReleaseLockCallback(callbacks, on_lock);
    OTF2_EvtReaderCallbacks_SetIoTryLockCallback(callbacks, on_lock);
    OTF2_EvtReaderCallbacks_SetIoDeleteFileCallback(callbacks, on_delete);
    OTF2_EvtReaderCallbacks_SetIoOperationBeginCallback(callbacks, on_begin);
    OTF2_EvtReaderCallbacks_SetIoOperationCompleteCallback(callbacks, on_complete);
    OTF2_EvtReaderCallbacks_SetIoOperationCancelledCallback(callbacks, on_cancel);
}
