/* Any record at all is an event, and shows that its process was alive.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

/* Defines a callback for the records that have these fields, and ignores them.  */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define COUNT(name, ...)                                                                           \
    static OTF2_CallbackCode name(__VA_ARGS__)                                                     \
    {                                                                                              \
        return cursor_add_other(cursor_arrive(data, time, position));                              \
    }

/* NOLINTBEGIN(misc-unused-parameters) */
COUNT(with_nothing, RECORD_PARAMETERS)
COUNT(with_i64, RECORD_PARAMETERS, int64_t a)
COUNT(with_u32, RECORD_PARAMETERS, uint32_t a)
COUNT(with_u64, RECORD_PARAMETERS, uint64_t a)
COUNT(with_u8, RECORD_PARAMETERS, uint8_t a)
COUNT(with_u32_i64, RECORD_PARAMETERS, uint32_t a, int64_t b)
COUNT(with_u32_u32, RECORD_PARAMETERS, uint32_t a, uint32_t b)
COUNT(with_u32_u64, RECORD_PARAMETERS, uint32_t a, uint64_t b)
COUNT(with_u32_u8, RECORD_PARAMETERS, uint32_t a, uint8_t b)
COUNT(with_u8_u32, RECORD_PARAMETERS, uint8_t a, uint32_t b)
COUNT(with_arguments, RECORD_PARAMETERS, uint32_t a, uint32_t b, const OTF2_StringRef *c)
COUNT(with_u32_u32_u32, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint32_t c)
COUNT(with_u32_u32_u64, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint64_t c)
COUNT(with_u32_u32_u8, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint8_t c)
COUNT(with_u32_u64_u64, RECORD_PARAMETERS, uint32_t a, uint64_t b, uint64_t c)
COUNT(with_u8_u32_u32, RECORD_PARAMETERS, uint8_t a, uint32_t b, uint32_t c)
COUNT(with_u32_i64_u8_u64, RECORD_PARAMETERS, uint32_t a, int64_t b, uint8_t c, uint64_t d)
COUNT(with_u32_u32_u32_u64, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint32_t c, uint64_t d)
COUNT(with_u32_u32_u64_u64, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint64_t c, uint64_t d)
COUNT(with_u32_u32_u64_u8, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint64_t c, uint8_t d)
COUNT(with_values, RECORD_PARAMETERS, uint32_t a, uint8_t b, const OTF2_Type *c,
      const OTF2_MetricValue *d)
COUNT(with_u32_u8_u32_u32, RECORD_PARAMETERS, uint32_t a, uint8_t b, uint32_t c, uint32_t d)
COUNT(with_u32_u32_u32_u64_u64, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint32_t c, uint64_t d,
      uint64_t e)
COUNT(with_u32_u8_u32_u64_u64, RECORD_PARAMETERS, uint32_t a, uint8_t b, uint32_t c, uint64_t d,
      uint64_t e)
COUNT(with_u8_u32_u32_u64_u64, RECORD_PARAMETERS, uint8_t a, uint32_t b, uint32_t c, uint64_t d,
      uint64_t e)
COUNT(with_u32_u32_u8_u64_u64_u64, RECORD_PARAMETERS, uint32_t a, uint32_t b, uint8_t c, uint64_t d,
      uint64_t e, uint64_t f)
COUNT(with_u8_u32_u32_u32_u64_u64, RECORD_PARAMETERS, uint8_t a, uint32_t b, uint32_t c, uint32_t d,
      uint64_t e, uint64_t f)
COUNT(with_u8_u32_u32_u64_u64_u64, RECORD_PARAMETERS, uint8_t a, uint32_t b, uint32_t c, uint64_t d,
      uint64_t e, uint64_t f)
/* NOLINTEND(misc-unused-parameters) */

static OTF2_CallbackCode on_unknown(RECORD_PARAMETERS)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    diagnostics_add(cursor->reading->diagnostics, SEVERITY_NOTE, cursor_trace_place(cursor),
                    _("a record is of a kind that libotf2 %s does not know; skipped it"),
                    OTF2_VERSION);
    return cursor_add_other(cursor);
}

#define SET(record, callback) OTF2_EvtReaderCallbacks_Set##record##Callback(callbacks, callback)

void records_set_counting(OTF2_EvtReaderCallbacks *callbacks)
{
    SET(Unknown, on_unknown);
    SET(BufferFlush, with_u64);
    SET(CallingContextEnter, with_u32_u32);
    SET(CallingContextLeave, with_u32);
    SET(CallingContextSample, with_u32_u32_u32);
    SET(CommCreate, with_u32);
    SET(CommDestroy, with_u32);
    SET(Enter, with_u32);
    SET(IoAcquireLock, with_u32_u8);
    SET(IoChangeStatusFlags, with_u32_u32);
    SET(IoCreateHandle, with_u32_u8_u32_u32);
    SET(IoDeleteFile, with_u8_u32);
    SET(IoDestroyHandle, with_u32);
    SET(IoDuplicateHandle, with_u32_u32_u32);
    SET(IoOperationBegin, with_u32_u8_u32_u64_u64);
    SET(IoOperationCancelled, with_u32_u64);
    SET(IoOperationComplete, with_u32_u64_u64);
    SET(IoOperationIssued, with_u32_u64);
    SET(IoOperationTest, with_u32_u64);
    SET(IoReleaseLock, with_u32_u8);
    SET(IoSeek, with_u32_i64_u8_u64);
    SET(IoTryLock, with_u32_u8);
    SET(Leave, with_u32);
    SET(MeasurementOnOff, with_u8);
    SET(Metric, with_values);
    SET(MpiCollectiveBegin, with_nothing);
    SET(MpiCollectiveEnd, with_u8_u32_u32_u64_u64);
    SET(MpiIrecv, with_u32_u32_u32_u64_u64);
    SET(MpiIrecvRequest, with_u64);
    SET(MpiIsend, with_u32_u32_u32_u64_u64);
    SET(MpiIsendComplete, with_u64);
    SET(MpiRecv, with_u32_u32_u32_u64);
    SET(MpiRequestCancelled, with_u64);
    SET(MpiRequestTest, with_u64);
    SET(MpiSend, with_u32_u32_u32_u64);
    SET(NonBlockingCollectiveComplete, with_u8_u32_u32_u64_u64_u64);
    SET(NonBlockingCollectiveRequest, with_u64);
    SET(OmpAcquireLock, with_u32_u32);
    SET(OmpFork, with_u32);
    SET(OmpJoin, with_nothing);
    SET(OmpReleaseLock, with_u32_u32);
    SET(OmpTaskComplete, with_u64);
    SET(OmpTaskCreate, with_u64);
    SET(OmpTaskSwitch, with_u64);
    SET(ParameterInt, with_u32_i64);
    SET(ParameterString, with_u32_u32);
    SET(ParameterUnsignedInt, with_u32_u64);
    SET(ProgramBegin, with_arguments);
    SET(ProgramEnd, with_i64);
    SET(RmaAcquireLock, with_u32_u32_u64_u8);
    SET(RmaAtomic, with_u32_u32_u8_u64_u64_u64);
    SET(RmaCollectiveBegin, with_nothing);
    SET(RmaCollectiveEnd, with_u8_u32_u32_u32_u64_u64);
    SET(RmaGet, with_u32_u32_u64_u64);
    SET(RmaGroupSync, with_u32_u32_u32);
    SET(RmaOpCompleteBlocking, with_u32_u64);
    SET(RmaOpCompleteNonBlocking, with_u32_u64);
    SET(RmaOpCompleteRemote, with_u32_u64);
    SET(RmaOpTest, with_u32_u64);
    SET(RmaPut, with_u32_u32_u64_u64);
    SET(RmaReleaseLock, with_u32_u32_u64);
    SET(RmaRequestLock, with_u32_u32_u64_u8);
    SET(RmaSync, with_u32_u32_u8);
    SET(RmaTryLock, with_u32_u32_u64_u8);
    SET(RmaWaitChange, with_u32);
    SET(RmaWinCreate, with_u32);
    SET(RmaWinDestroy, with_u32);
    SET(ThreadAcquireLock, with_u8_u32_u32);
    SET(ThreadBegin, with_u32_u64);
    SET(ThreadCreate, with_u32_u64);
    SET(ThreadEnd, with_u32_u64);
    SET(ThreadFork, with_u8_u32);
    SET(ThreadJoin, with_u8);
    SET(ThreadReleaseLock, with_u8_u32_u32);
    SET(ThreadTaskComplete, with_u32_u32_u32);
    SET(ThreadTaskCreate, with_u32_u32_u32);
    SET(ThreadTaskSwitch, with_u32_u32_u32);
    SET(ThreadTeamBegin, with_u32);
    SET(ThreadTeamEnd, with_u32);
    SET(ThreadWait, with_u32_u64);
}
