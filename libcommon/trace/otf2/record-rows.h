/* OTF2's records.  A row has libotf2's name, the type in a file, the trait, the counterpart in
   libotf, and the arguments of libotf2's writer and callbacks, in the terms of record-arguments.h.
   Private to trace/.  */
#pragma once

/* clang-format off */
#define OTF2_BARE_EVENTS(X) \
    X(MpiCollectiveBegin, 22, NONE, BEGINCOLLOP) \
    X(OmpJoin, 25, NONE, NO) \
    X(RmaCollectiveBegin, 37, NONE, NO)

#define OTF2_EVENTS(X) \
    X(BufferFlush, 10, VARIES, NO, STAMP("until")) \
    X(MeasurementOnOff, 11, NONE, NO, ONE_OF("mode", "- on off")) \
    X(Enter, 12, ENTER, ENTER, REF(REGION, "region", 0)) \
    X(Leave, 13, LEAVE, LEAVE, REF(REGION, "region", 0)) \
    X(MpiSend, 14, NONE, SEND, RANK("receiver"), MESSAGE) \
    X(MpiIsend, 15, NONE, SEND, RANK("receiver"), MESSAGE, REQUEST) \
    X(MpiIsendComplete, 16, NONE, NO, REQUEST) \
    X(MpiIrecvRequest, 17, NONE, NO, REQUEST) \
    X(MpiRecv, 18, NONE, RECEIVE, RANK("sender"), MESSAGE) \
    X(MpiIrecv, 19, NONE, RECEIVE, RANK("sender"), MESSAGE, REQUEST) \
    X(MpiRequestTest, 20, EMPTY_POLL, NO, REQUEST) \
    X(MpiRequestCancelled, 21, NONE, NO, REQUEST) \
    X(MpiCollectiveEnd, 23, NONE, ENDCOLLOP, COLLECTIVE) \
    X(NonBlockingCollectiveRequest, 85, NONE, BEGINCOLLOP, REQUEST) \
    X(NonBlockingCollectiveComplete, 86, NONE, ENDCOLLOP, COLLECTIVE, REQUEST) \
    X(CommCreate, 87, NONE, NO, REF(COMMUNICATOR, "communicator", 0)) \
    X(CommDestroy, 88, NONE, NO, REF(COMMUNICATOR, "communicator", 0)) \
    X(OmpFork, 24, NONE, NO, U32("threads", 0)) \
    X(OmpAcquireLock, 26, NONE, NO, LOCK) \
    X(OmpReleaseLock, 27, NONE, NO, LOCK) \
    X(OmpTaskCreate, 28, NONE, NO, U64("task", TOKEN)) \
    X(OmpTaskSwitch, 29, NONE, NO, U64("task", TOKEN)) \
    X(OmpTaskComplete, 30, NONE, NO, U64("task", TOKEN)) \
    X(Metric, 31, COUNTER, COUNTER, METRIC_VALUES) \
    X(ParameterString, 32, NONE, NO, PARAMETER, REF(STRING, "value", 0)) \
    X(ParameterInt, 33, NONE, NO, PARAMETER, I64("value")) \
    X(ParameterUnsignedInt, 34, NONE, NO, PARAMETER, U64("value", 0)) \
    X(RmaWinCreate, 35, NONE, NO, WINDOW) \
    X(RmaWinDestroy, 36, NONE, NO, WINDOW) \
    X(RmaCollectiveEnd, 38, NONE, NO, OPERATION, SYNC_LEVEL, WINDOW, RANK("root"), VOLUMES) \
    X(RmaGroupSync, 39, NONE, NO, SYNC_LEVEL, WINDOW, REF(GROUP, "group", 0)) \
    X(RmaRequestLock, 40, NONE, NO, RMA_LOCK, LOCK_TYPE) \
    X(RmaAcquireLock, 41, NONE, NO, RMA_LOCK, LOCK_TYPE) \
    X(RmaTryLock, 42, EMPTY_POLL, NO, RMA_LOCK, LOCK_TYPE) \
    X(RmaReleaseLock, 43, NONE, NO, RMA_LOCK) \
    X(RmaSync, 44, NONE, NO, REMOTE, ONE_OF("type", "memory notify-in notify-out")) \
    X(RmaWaitChange, 45, NONE, NO, WINDOW) \
    X(RmaPut, 46, NONE, RMAPUT, REMOTE, BYTES, MATCH) \
    X(RmaGet, 47, NONE, RMAGET, REMOTE, BYTES, MATCH) \
    X(RmaAtomic, 48, NONE, NO, REMOTE, ONE_OF("type", "accumulate increment test-and-set " \
      "compare-and-swap swap fetch-and-add fetch-and-increment fetch-and-accumulate"), VOLUMES, \
      MATCH) \
    X(RmaOpCompleteBlocking, 49, NONE, RMAEND, WINDOW, MATCH) \
    X(RmaOpCompleteNonBlocking, 50, NONE, RMAEND, WINDOW, MATCH) \
    X(RmaOpTest, 51, EMPTY_POLL, NO, WINDOW, MATCH) \
    X(RmaOpCompleteRemote, 52, NONE, RMAEND, WINDOW, MATCH) \
    X(ThreadFork, 53, NONE, NO, PARADIGM, U32("threads", 0)) \
    X(ThreadJoin, 54, NONE, NO, PARADIGM) \
    X(ThreadTeamBegin, 55, NONE, NO, TEAM) \
    X(ThreadTeamEnd, 56, NONE, NO, TEAM) \
    X(ThreadAcquireLock, 57, NONE, NO, PARADIGM, LOCK) \
    X(ThreadReleaseLock, 58, NONE, NO, PARADIGM, LOCK) \
    X(ThreadTaskCreate, 59, NONE, NO, TASK) \
    X(ThreadTaskSwitch, 60, NONE, NO, TASK) \
    X(ThreadTaskComplete, 61, NONE, NO, TASK) \
    X(ThreadCreate, 62, NONE, NO, THREAD) \
    X(ThreadBegin, 63, NONE, NO, THREAD) \
    X(ThreadWait, 64, NONE, NO, THREAD) \
    X(ThreadEnd, 65, NONE, NO, THREAD) \
    X(CallingContextEnter, 66, ENTER, ENTER, CONTEXT, U32("unwind-distance", TOKEN)) \
    X(CallingContextLeave, 67, LEAVE, LEAVE, CONTEXT) \
    X(CallingContextSample, 68, VARIES, NO, CONTEXT, U32("unwind-distance", TOKEN), \
      REF(GENERATOR, "generator", RECORD_DETAIL)) \
    X(IoCreateHandle, 69, FILE, FILEOPERATION, HANDLE, ACCESS, FLAGS("creation", \
      "create truncate " \
      "directory exclusive no-controlling-terminal no-follow path temporary-file largefile " \
      "no-seek unique"), STATUS) \
    X(IoDestroyHandle, 70, FILE, FILEOPERATION, HANDLE) \
    X(IoDuplicateHandle, 71, FILE, FILEOPERATION, HANDLE, REF(HANDLE, "new-handle", 0), STATUS) \
    X(IoSeek, 72, FILE, FILEOPERATION, HANDLE, I64("offset"), \
      ONE_OF("whence", "from-start from-current from-end data hole"), U64("result", 0)) \
    X(IoChangeStatusFlags, 73, FILE, FILEOPERATION, HANDLE, STATUS) \
    X(IoDeleteFile, 74, FILE, FILEOPERATION, IO_PARADIGM("paradigm", 0), REF(FILE, "file", 0)) \
    X(IoOperationBegin, 75, FILE, BEGINFILEOP, HANDLE, ONE_OF("mode", "read write flush"), \
      FLAGS("flags", "non-blocking collective"), BYTES, MATCH) \
    X(IoOperationTest, 76, EMPTY_POLL, NO, HANDLE, MATCH) \
    X(IoOperationIssued, 77, FILE, NO, HANDLE, MATCH) \
    X(IoOperationComplete, 78, FILE, ENDFILEOP, HANDLE, BYTES, MATCH) \
    X(IoOperationCancelled, 79, FILE, NO, HANDLE, MATCH) \
    X(IoAcquireLock, 80, FILE, FILEOPERATION, HANDLE, LOCK_TYPE) \
    X(IoReleaseLock, 81, FILE, FILEOPERATION, HANDLE, LOCK_TYPE) \
    X(IoTryLock, 82, EMPTY_POLL, FILEOPERATION, HANDLE, LOCK_TYPE) \
    X(ProgramBegin, 83, NONE, BEGINPROCESS, PATH("program"), LENGTH(uint32_t), \
      ARRAY(uint32_t, "arguments", REFERENCES, STRING, RECORD_PATH)) \
    X(ProgramEnd, 84, NONE, ENDPROCESS, I64("status"))

#define OTF2_GLOBAL_DEFINITIONS(X) \
    X(ClockProperties, 5, VARIES, DEFTIMERRESOLUTION, U64("ticks-per-second", 0), TIME("first", \
      0), \
      U64("length", 0), U64("real-time", RECORD_DETAIL)) \
    X(Paradigm, 6, NONE, NO, PARADIGM, NAME, \
      ONE_OF("class", "process thread-fork-join thread-create-wait accelerator")) \
    X(ParadigmProperty, 7, NONE, NO, PARADIGM, \
      ONE_OF("property", "comm-name-template rma-win-name-template rma-only"), TYPE, \
      TYPED("value")) \
    X(IoParadigm, 8, NONE, DEFFILEGROUP, IO_PARADIGM("id", RECORD_SUBJECT | RECORD_OWN_ID), \
      REF(STRING, "identification", 0), NAME, ONE_OF("class", "serial parallel"), \
      FLAGS("flags", "os"), LENGTH(uint8_t), HIDDEN(OTF2_IoParadigmProperty), HIDDEN(OTF2_Type), \
      ARRAY(OTF2_AttributeValue, "properties", PROPERTIES, NOTHING, 0))

/* These may stand in a location's file too.  */
#define OTF2_DEFINITIONS(X) \
    X(String, 10, VARIES, NO, U32("id", 0), TEXT("text")) \
    X(Attribute, 11, NONE, DEFKEYVALUE, ID(ATTRIBUTE), NAME, DESCRIPTION, TYPE) \
    X(SystemTreeNode, 12, VARIES, NO, ID(NODE), NAME, REF(STRING, "class", 0), HOST("parent")) \
    X(SystemTreeNodeProperty, 26, VARIES, NO, ABOUT(NODE, "node"), PROPERTY) \
    X(SystemTreeNodeDomain, 27, VARIES, NO, ABOUT(NODE, "node"), ONE_OF("domain", "machine " \
      "shared-memory numa socket cache core pu accelerator-device networking-device")) \
    X(LocationGroup, 13, NONE, NO, ID(LOCATION_GROUP), NAME, \
      ONE_OF("type", "unknown process accelerator"), HOST("node"), \
      REF(LOCATION_GROUP, "creator", 0)) \
    X(LocationGroupProperty, 28, NONE, NO, ABOUT(LOCATION_GROUP, "group"), PROPERTY) \
    X(Location, 14, NONE, DEFPROCESS, LOCATION("id", RECORD_SUBJECT | RECORD_OWN_ID), NAME, \
      ONE_OF("type", "unknown cpu-thread accelerator-stream metric"), U64("events", \
      RECORD_VARIES), \
      REF(LOCATION_GROUP, "group", 0)) \
    X(LocationProperty, 29, NONE, NO, LOCATION("location", RECORD_SUBJECT), PROPERTY) \
    X(Region, 15, NONE, DEFFUNCTION, ID(REGION), NAME, \
      REF(STRING, "canonical-name", RECORD_DETAIL | RECORD_PATH), DESCRIPTION, REGION_ROLE, \
      PARADIGM, \
      FLAGS("flags", "dynamic phase"), REF(STRING, "file", RECORD_DETAIL | RECORD_PATH), \
      U32("first-line", RECORD_DETAIL), U32("last-line", RECORD_DETAIL)) \
    X(Callsite, 16, NONE, NO, ID(CALL_SITE), PATH("file"), U32("line", 0), REF(REGION, \
      "entered", 0), \
      REF(REGION, "left", 0)) \
    X(Callpath, 17, NONE, NO, ID(CALL_PATH), REF(CALL_PATH, "parent", 0), REF(REGION, "region", \
      0)) \
    X(CallpathParameter, 42, NONE, NO, ABOUT(CALL_PATH, "path"), PARAMETER, TYPE, TYPED("value")) \
    X(Group, 18, NONE, DEFPROCESSGROUP, ID(GROUP), NAME, \
      ONE_OF("type", "unknown locations regions metric comm-locations comm-group comm-self"), \
      PARADIGM, FLAGS("flags", "global-members"), LENGTH(uint32_t), \
      ARRAY(uint64_t, "members", MEMBERS, NOTHING, 0)) \
    X(MetricMember, 19, NONE, DEFCOUNTER, ID(MEMBER), NAME, DESCRIPTION, \
      ONE_OF("source", "other papi rusage user"), METRIC_MODE, TYPE, BASE, REF(STRING, "unit", 0)) \
    X(MetricClass, 20, NONE, DEFCOUNTERGROUP, ID(METRIC), LENGTH(uint8_t), \
      ARRAY(uint32_t, "members", REFERENCES, MEMBER, 0), \
      ONE_OF("occurrence", "synchronous-strict synchronous asynchronous"), \
      ONE_OF("recorder", "unknown abstract cpu gpu")) \
    X(MetricInstance, 21, NONE, DEFCOUNTERASSIGNMENTS, ID(METRIC), REF(METRIC, "class", 0), \
      LOCATION("recorder", 0), ONE_OF("scope", "location location-group system-tree-node group"), \
      SCOPED("of", OF_LOCATION, OF_LOCATION_GROUP, OF_NOTHING, OF_GROUP, OF_NOTHING, OF_NOTHING)) \
    X(MetricClassRecorder, 25, NONE, DEFCOUNTERASSIGNMENTS, ABOUT(METRIC, "metric"), \
      LOCATION("recorder", 0)) \
    X(Comm, 22, NONE, DEFPROCESSGROUP, ID(COMMUNICATOR), NAME, REF(GROUP, "group", 0), \
      REF(COMMUNICATOR, "parent", 0), LIFE_FLAGS) \
    X(InterComm, 43, NONE, DEFPROCESSGROUP, ID(COMMUNICATOR), NAME, REF(GROUP, "group", 0), \
      REF(GROUP, "other-group", 0), REF(COMMUNICATOR, "common", 0), LIFE_FLAGS) \
    X(Parameter, 23, NONE, NO, ID(PARAMETER), NAME, ONE_OF("type", "string i64 u64")) \
    X(RmaWin, 24, NONE, NO, ID(WINDOW), NAME, COMM, LIFE_FLAGS) \
    X(CartDimension, 30, NONE, NO, ID(DIMENSION), NAME, U32("size", 0), ONE_OF("periodic", \
      "no yes")) \
    X(CartTopology, 31, NONE, NO, ID(TOPOLOGY), NAME, COMM, LENGTH(uint8_t), \
      ARRAY(uint32_t, "dimensions", REFERENCES, DIMENSION, 0)) \
    X(CartCoordinate, 32, NONE, NO, ABOUT(TOPOLOGY, "topology"), U32("rank", 0), LENGTH(uint8_t), \
      ARRAY(uint32_t, "coordinates", REFERENCES, NOTHING, 0)) \
    X(SourceCodeLocation, 33, NONE, DEFSCL, ID(SOURCE), PATH("file"), U32("line", 0)) \
    X(CallingContext, 34, NONE, NO, ID(CONTEXT), REF(REGION, "region", 0), REF(SOURCE, "source", \
      0), \
      REF(CONTEXT, "parent", 0)) \
    X(CallingContextProperty, 35, NONE, NO, ABOUT(CONTEXT, "context"), PROPERTY) \
    X(InterruptGenerator, 36, NONE, NO, ID(GENERATOR), NAME, ONE_OF("mode", "time count"), BASE, \
      U64("period", 0)) \
    X(IoRegularFile, 38, NONE, DEFFILE, ID(FILE), PATH("name"), HOST("scope")) \
    X(IoDirectory, 39, NONE, DEFFILE, ID(FILE), PATH("name"), HOST("scope")) \
    X(IoFileProperty, 37, VARIES, NO, ABOUT(FILE, "file"), PROPERTY) \
    X(IoHandle, 40, NONE, NO, ID(HANDLE), PATH("name"), REF(FILE, "file", 0), \
      IO_PARADIGM("paradigm", 0), FLAGS("flags", "pre-created all-proxy"), COMM, \
      REF(HANDLE, "parent", 0)) \
    X(IoPreCreatedHandleState, 41, NONE, NO, ABOUT(HANDLE, "handle"), ACCESS, STATUS)

#define OTF2_LOCAL_DEFINITIONS(X) \
    X(MappingTable, 5, VARIES, NO, ONE_OF("type", "string attribute location region group metric " \
      "communicator parameter window source-location calling-context interrupt-generator file " \
      "handle location-group"), ARRAY(struct id_mapping, "local-global", MAPPING, NOTHING, 0)) \
    X(ClockOffset, 6, VARIES, NO, STAMP("time"), I64("offset"), REAL("deviation"))

/* A snapshot repeats the events that still matter at its time, each with its original time.  */
#define OTF2_SNAPSHOTS(X) \
    X(SnapshotStart, 10, SNAPSHOT, NO, U64("records", 0)) \
    X(SnapshotEnd, 11, SNAPSHOT, NO, U64("next-event", 0)) \
    X(SnapshotMeasurementOnOff, 12, SNAPSHOT, NO, SINCE, ONE_OF("mode", "- on off")) \
    X(SnapshotEnter, 13, SNAPSHOT, ENTERSNAPSHOT, SINCE, REF(REGION, "region", 0)) \
    X(SnapshotMpiSend, 14, SNAPSHOT, SENDSNAPSHOT, SINCE, RANK("receiver"), MESSAGE) \
    X(SnapshotMpiIsend, 15, SNAPSHOT, SENDSNAPSHOT, SINCE, RANK("receiver"), MESSAGE, REQUEST) \
    X(SnapshotMpiIsendComplete, 16, SNAPSHOT, NO, SINCE, REQUEST) \
    X(SnapshotMpiRecv, 17, SNAPSHOT, NO, SINCE, RANK("sender"), MESSAGE) \
    X(SnapshotMpiIrecvRequest, 18, SNAPSHOT, NO, SINCE, REQUEST) \
    X(SnapshotMpiIrecv, 19, SNAPSHOT, NO, SINCE, RANK("sender"), MESSAGE, REQUEST) \
    X(SnapshotMpiCollectiveBegin, 20, SNAPSHOT, NO, SINCE) \
    X(SnapshotMpiCollectiveEnd, 21, SNAPSHOT, NO, SINCE, COLLECTIVE) \
    X(SnapshotOmpFork, 22, SNAPSHOT, NO, SINCE, U32("threads", 0)) \
    X(SnapshotOmpAcquireLock, 23, SNAPSHOT, NO, SINCE, LOCK) \
    X(SnapshotOmpTaskCreate, 24, SNAPSHOT, NO, SINCE, U64("task", TOKEN)) \
    X(SnapshotOmpTaskSwitch, 25, SNAPSHOT, NO, SINCE, U64("task", TOKEN)) \
    X(SnapshotMetric, 26, SNAPSHOT, NO, SINCE, METRIC_VALUES) \
    X(SnapshotParameterString, 27, SNAPSHOT, NO, SINCE, PARAMETER, REF(STRING, "value", 0)) \
    X(SnapshotParameterInt, 28, SNAPSHOT, NO, SINCE, PARAMETER, I64("value")) \
    X(SnapshotParameterUnsignedInt, 29, SNAPSHOT, NO, SINCE, PARAMETER, U64("value", 0))

#define OTF2_MARKERS(X) \
    X(DefMarker, 5, NONE, DEFMARKER, ID(MARKER), TEXT("group"), TEXT("category"), \
      ONE_OF("severity", "none low medium high")) \
    X(Marker, 6, NONE, MARKER, TIME("time", RECORD_CONTEXT), U64("duration", RECORD_VARIES), \
      REF(MARKER, "marker", 0), \
      ONE_OF("scope", "global location location-group system-tree-node group communicator"), \
      SCOPED("of", OF_NOTHING, OF_LOCATION, OF_LOCATION_GROUP, OF_NOTHING, OF_GROUP, \
             OF_COMMUNICATOR), \
      TEXT("text"))
/* clang-format on */
