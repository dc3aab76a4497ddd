/* OTF2's records, for record-table.c to make both a table and callbacks from.  A row has libotf2's
   name, the trait, the counterpart in libotf, and the arguments of the callback.  The compiler
   checks their types against libotf2's.  */
#pragma once

/* clang-format off */
#define COMM           REF(COMMUNICATOR, "communicator", RECORD_DETAIL)
#define WINDOW         REF(WINDOW, "window", 0)
#define HANDLE         REF(HANDLE, "handle", 0)
#define TEAM           REF(COMMUNICATOR, "team", 0)
#define CONTEXT        REF(CONTEXT, "context", 0)
#define PARAMETER      REF(PARAMETER, "parameter", 0)
#define REQUEST        U64("request", TOKEN)
#define MATCH          U64("match", TOKEN)
#define BYTES          U64("bytes", 0)
#define VOLUMES        U64("sent", 0), U64("received", 0)
#define MESSAGE        COMM, U32("tag", 0), BYTES
#define REMOTE         WINDOW, RANK("remote")
#define RMA_LOCK       REMOTE, U64("lock", TOKEN)
#define LOCK           U32("lock", TOKEN), U32("order", TOKEN)
#define TASK           TEAM, U32("creator", TOKEN), U32("generation", TOKEN)
#define THREAD         REF(COMMUNICATOR, "contingent", 0), U64("sequence", TOKEN)
#define COLLECTIVE     OPERATION, COMM, RANK("root"), VOLUMES
#define NAME           REF(STRING, "name", 0)
#define PATH(name)     REF(STRING, name, RECORD_PATH)
#define DESCRIPTION    REF(STRING, "description", RECORD_DETAIL)
#define HOST(name)     REF(NODE, name, RECORD_VARIES)
#define ID(family)     LINK(OF_##family, "id", RECORD_SUBJECT | RECORD_OWN_ID)
#define ABOUT(family, name) LINK(OF_##family, name, RECORD_SUBJECT)
#define PROPERTY       NAME, TYPE, TYPED("value")

#define TYPE ONE_OF("type", "none u8 u16 u32 u64 i8 i16 i32 i64 float double string attribute " \
    "location region group metric communicator parameter window source-location calling-context " \
    "interrupt-generator file handle location-group")
#define PARADIGM ONE_OF("paradigm", "unknown user compiler openmp mpi cuda measurement-system " \
    "pthread hmpp ompss hardware gaspi upc shmem winthread qtthread acethread tbbthread openacc " \
    "opencl mtapi sampling none hip kokkos")
#define OPERATION ONE_OF("operation", "barrier bcast gather gatherv scatter scatterv allgather " \
    "allgatherv alltoall alltoallv alltoallw allreduce reduce reduce-scatter scan exscan " \
    "reduce-scatter-block create-handle destroy-handle allocate deallocate " \
    "create-handle-and-allocate destroy-handle-and-deallocate")
#define REGION_ROLE ONE_OF("role", "unknown function wrapper loop code parallel sections section " \
    "workshare single single-sblock master critical critical-sblock atomic barrier " \
    "implicit-barrier flush ordered ordered-sblock task task-create task-wait coll-one2all " \
    "coll-all2one coll-all2all coll-other file-io point2point rma data-transfer artificial " \
    "thread-create thread-wait task-untied allocate deallocate reallocate file-io-metadata")
#define METRIC_MODE WORDS(uint8_t, "mode", {0x0f, "accumulated absolute relative", false}, \
    {0xf0, "start point last next", false})
#define STATUS FLAGS("status", "close-on-exec append non-blocking async sync data-sync " \
    "avoid-caching no-access-time delete-on-close")
#define ACCESS     ONE_OF("mode", "read-only write-only read-write execute-only search-only")
#define LOCK_TYPE  ONE_OF("type", "exclusive shared")
#define SYNC_LEVEL FLAGS("level", "process memory")
#define BASE       ONE_OF("base", "binary decimal"), I64("exponent")
#define LIFE_FLAGS FLAGS("flags", "create-destroy-events")

#define BARE_EVENTS(X) \
    X(MpiCollectiveBegin, NONE, BEGINCOLLOP) \
    X(OmpJoin, NONE, NO) \
    X(RmaCollectiveBegin, NONE, NO)

#define EVENTS(X) \
    X(BufferFlush, VARIES, NO, TIME("until", 0)) \
    X(MeasurementOnOff, NONE, NO, ONE_OF("mode", "- on off")) \
    X(Enter, ENTER, ENTER, REF(REGION, "region", 0)) \
    X(Leave, LEAVE, LEAVE, REF(REGION, "region", 0)) \
    X(MpiSend, NONE, SEND, RANK("receiver"), MESSAGE) \
    X(MpiIsend, NONE, SEND, RANK("receiver"), MESSAGE, REQUEST) \
    X(MpiIsendComplete, NONE, NO, REQUEST) \
    X(MpiIrecvRequest, NONE, NO, REQUEST) \
    X(MpiRecv, NONE, RECEIVE, RANK("sender"), MESSAGE) \
    X(MpiIrecv, NONE, RECEIVE, RANK("sender"), MESSAGE, REQUEST) \
    X(MpiRequestTest, EMPTY_POLL, NO, REQUEST) \
    X(MpiRequestCancelled, NONE, NO, REQUEST) \
    X(MpiCollectiveEnd, NONE, ENDCOLLOP, COLLECTIVE) \
    X(NonBlockingCollectiveRequest, NONE, BEGINCOLLOP, REQUEST) \
    X(NonBlockingCollectiveComplete, NONE, ENDCOLLOP, COLLECTIVE, REQUEST) \
    X(CommCreate, NONE, NO, REF(COMMUNICATOR, "communicator", 0)) \
    X(CommDestroy, NONE, NO, REF(COMMUNICATOR, "communicator", 0)) \
    X(OmpFork, NONE, NO, U32("threads", 0)) \
    X(OmpAcquireLock, NONE, NO, LOCK) \
    X(OmpReleaseLock, NONE, NO, LOCK) \
    X(OmpTaskCreate, NONE, NO, U64("task", TOKEN)) \
    X(OmpTaskSwitch, NONE, NO, U64("task", TOKEN)) \
    X(OmpTaskComplete, NONE, NO, U64("task", TOKEN)) \
    X(Metric, COUNTER, COUNTER, REF(METRIC, "metric", RECORD_DETAIL), LENGTH(uint8_t), \
      HIDDEN(OTF2_Type), ARRAY(OTF2_MetricValue, "values", SAMPLES, NOTHING, 0)) \
    X(ParameterString, NONE, NO, PARAMETER, REF(STRING, "value", 0)) \
    X(ParameterInt, NONE, NO, PARAMETER, I64("value")) \
    X(ParameterUnsignedInt, NONE, NO, PARAMETER, U64("value", 0)) \
    X(RmaWinCreate, NONE, NO, WINDOW) \
    X(RmaWinDestroy, NONE, NO, WINDOW) \
    X(RmaCollectiveEnd, NONE, NO, OPERATION, SYNC_LEVEL, WINDOW, RANK("root"), VOLUMES) \
    X(RmaGroupSync, NONE, NO, SYNC_LEVEL, WINDOW, REF(GROUP, "group", 0)) \
    X(RmaRequestLock, NONE, NO, RMA_LOCK, LOCK_TYPE) \
    X(RmaAcquireLock, NONE, NO, RMA_LOCK, LOCK_TYPE) \
    X(RmaTryLock, EMPTY_POLL, NO, RMA_LOCK, LOCK_TYPE) \
    X(RmaReleaseLock, NONE, NO, RMA_LOCK) \
    X(RmaSync, NONE, NO, REMOTE, ONE_OF("type", "memory notify-in notify-out")) \
    X(RmaWaitChange, NONE, NO, WINDOW) \
    X(RmaPut, NONE, RMAPUT, REMOTE, BYTES, MATCH) \
    X(RmaGet, NONE, RMAGET, REMOTE, BYTES, MATCH) \
    X(RmaAtomic, NONE, NO, REMOTE, ONE_OF("type", "accumulate increment test-and-set " \
      "compare-and-swap swap fetch-and-add fetch-and-increment fetch-and-accumulate"), VOLUMES, \
      MATCH) \
    X(RmaOpCompleteBlocking, NONE, RMAEND, WINDOW, MATCH) \
    X(RmaOpCompleteNonBlocking, NONE, RMAEND, WINDOW, MATCH) \
    X(RmaOpTest, EMPTY_POLL, NO, WINDOW, MATCH) \
    X(RmaOpCompleteRemote, NONE, RMAEND, WINDOW, MATCH) \
    X(ThreadFork, NONE, NO, PARADIGM, U32("threads", 0)) \
    X(ThreadJoin, NONE, NO, PARADIGM) \
    X(ThreadTeamBegin, NONE, NO, TEAM) \
    X(ThreadTeamEnd, NONE, NO, TEAM) \
    X(ThreadAcquireLock, NONE, NO, PARADIGM, LOCK) \
    X(ThreadReleaseLock, NONE, NO, PARADIGM, LOCK) \
    X(ThreadTaskCreate, NONE, NO, TASK) \
    X(ThreadTaskSwitch, NONE, NO, TASK) \
    X(ThreadTaskComplete, NONE, NO, TASK) \
    X(ThreadCreate, NONE, NO, THREAD) \
    X(ThreadBegin, NONE, NO, THREAD) \
    X(ThreadWait, NONE, NO, THREAD) \
    X(ThreadEnd, NONE, NO, THREAD) \
    X(CallingContextEnter, ENTER, ENTER, CONTEXT, U32("unwind-distance", TOKEN)) \
    X(CallingContextLeave, LEAVE, LEAVE, CONTEXT) \
    X(CallingContextSample, VARIES, NO, CONTEXT, U32("unwind-distance", TOKEN), \
      REF(GENERATOR, "generator", RECORD_DETAIL)) \
    X(IoCreateHandle, FILE, FILEOPERATION, HANDLE, ACCESS, FLAGS("creation", "create truncate " \
      "directory exclusive no-controlling-terminal no-follow path temporary-file largefile " \
      "no-seek unique"), STATUS) \
    X(IoDestroyHandle, FILE, FILEOPERATION, HANDLE) \
    X(IoDuplicateHandle, FILE, FILEOPERATION, HANDLE, REF(HANDLE, "new-handle", 0), STATUS) \
    X(IoSeek, FILE, FILEOPERATION, HANDLE, I64("offset"), \
      ONE_OF("whence", "from-start from-current from-end data hole"), U64("result", 0)) \
    X(IoChangeStatusFlags, FILE, FILEOPERATION, HANDLE, STATUS) \
    X(IoDeleteFile, FILE, FILEOPERATION, IO_PARADIGM("paradigm", 0), REF(FILE, "file", 0)) \
    X(IoOperationBegin, FILE, BEGINFILEOP, HANDLE, ONE_OF("mode", "read write flush"), \
      FLAGS("flags", "non-blocking collective"), BYTES, MATCH) \
    X(IoOperationTest, EMPTY_POLL, NO, HANDLE, MATCH) \
    X(IoOperationIssued, FILE, NO, HANDLE, MATCH) \
    X(IoOperationComplete, FILE, ENDFILEOP, HANDLE, BYTES, MATCH) \
    X(IoOperationCancelled, FILE, NO, HANDLE, MATCH) \
    X(IoAcquireLock, FILE, FILEOPERATION, HANDLE, LOCK_TYPE) \
    X(IoReleaseLock, FILE, FILEOPERATION, HANDLE, LOCK_TYPE) \
    X(IoTryLock, EMPTY_POLL, FILEOPERATION, HANDLE, LOCK_TYPE) \
    X(ProgramBegin, NONE, BEGINPROCESS, PATH("program"), LENGTH(uint32_t), \
      ARRAY(uint32_t, "arguments", REFERENCES, STRING, RECORD_PATH)) \
    X(ProgramEnd, NONE, ENDPROCESS, I64("status"))

#define GLOBAL_DEFINITIONS(X) \
    X(ClockProperties, VARIES, DEFTIMERRESOLUTION, U64("ticks-per-second", 0), TIME("first", 0), \
      U64("length", 0), U64("real-time", RECORD_DETAIL)) \
    X(Paradigm, NONE, NO, PARADIGM, NAME, \
      ONE_OF("class", "process thread-fork-join thread-create-wait accelerator")) \
    X(ParadigmProperty, NONE, NO, PARADIGM, \
      ONE_OF("property", "comm-name-template rma-win-name-template rma-only"), TYPE, \
      TYPED("value")) \
    X(IoParadigm, NONE, DEFFILEGROUP, IO_PARADIGM("id", RECORD_SUBJECT | RECORD_OWN_ID), \
      REF(STRING, "identification", 0), NAME, ONE_OF("class", "serial parallel"), \
      FLAGS("flags", "os"), LENGTH(uint8_t), HIDDEN(OTF2_IoParadigmProperty), HIDDEN(OTF2_Type), \
      ARRAY(OTF2_AttributeValue, "properties", PROPERTIES, NOTHING, 0))

/* These may stand in a location's file too.  */
#define DEFINITIONS(X) \
    X(String, VARIES, NO, U32("id", 0), TEXT("text")) \
    X(Attribute, NONE, DEFKEYVALUE, ID(ATTRIBUTE), NAME, DESCRIPTION, TYPE) \
    X(SystemTreeNode, VARIES, NO, ID(NODE), NAME, REF(STRING, "class", 0), HOST("parent")) \
    X(SystemTreeNodeProperty, VARIES, NO, ABOUT(NODE, "node"), PROPERTY) \
    X(SystemTreeNodeDomain, VARIES, NO, ABOUT(NODE, "node"), ONE_OF("domain", "machine " \
      "shared-memory numa socket cache core pu accelerator-device networking-device")) \
    X(LocationGroup, NONE, NO, ID(LOCATION_GROUP), NAME, \
      ONE_OF("type", "unknown process accelerator"), HOST("node"), \
      REF(LOCATION_GROUP, "creator", 0)) \
    X(LocationGroupProperty, NONE, NO, ABOUT(LOCATION_GROUP, "group"), PROPERTY) \
    X(Location, NONE, DEFPROCESS, LOCATION("id", RECORD_SUBJECT | RECORD_OWN_ID), NAME, \
      ONE_OF("type", "unknown cpu-thread accelerator-stream metric"), U64("events", RECORD_VARIES), \
      REF(LOCATION_GROUP, "group", 0)) \
    X(LocationProperty, NONE, NO, LOCATION("location", RECORD_SUBJECT), PROPERTY) \
    X(Region, NONE, DEFFUNCTION, ID(REGION), NAME, \
      REF(STRING, "canonical-name", RECORD_DETAIL | RECORD_PATH), DESCRIPTION, REGION_ROLE, PARADIGM, \
      FLAGS("flags", "dynamic phase"), REF(STRING, "file", RECORD_DETAIL | RECORD_PATH), \
      U32("first-line", RECORD_DETAIL), U32("last-line", RECORD_DETAIL)) \
    X(Callsite, NONE, NO, ID(CALL_SITE), PATH("file"), U32("line", 0), REF(REGION, "entered", 0), \
      REF(REGION, "left", 0)) \
    X(Callpath, NONE, NO, ID(CALL_PATH), REF(CALL_PATH, "parent", 0), REF(REGION, "region", 0)) \
    X(CallpathParameter, NONE, NO, ABOUT(CALL_PATH, "path"), PARAMETER, TYPE, TYPED("value")) \
    X(Group, NONE, DEFPROCESSGROUP, ID(GROUP), NAME, \
      ONE_OF("type", "unknown locations regions metric comm-locations comm-group comm-self"), \
      PARADIGM, FLAGS("flags", "global-members"), LENGTH(uint32_t), \
      ARRAY(uint64_t, "members", MEMBERS, NOTHING, 0)) \
    X(MetricMember, NONE, DEFCOUNTER, ID(MEMBER), NAME, DESCRIPTION, \
      ONE_OF("source", "other papi rusage user"), METRIC_MODE, TYPE, BASE, REF(STRING, "unit", 0)) \
    X(MetricClass, NONE, DEFCOUNTERGROUP, ID(METRIC), LENGTH(uint8_t), \
      ARRAY(uint32_t, "members", REFERENCES, MEMBER, 0), \
      ONE_OF("occurrence", "synchronous-strict synchronous asynchronous"), \
      ONE_OF("recorder", "unknown abstract cpu gpu")) \
    X(MetricInstance, NONE, DEFCOUNTERASSIGNMENTS, ID(METRIC), REF(METRIC, "class", 0), \
      LOCATION("recorder", 0), ONE_OF("scope", "location location-group system-tree-node group"), \
      SCOPED("of", OF_LOCATION, OF_LOCATION_GROUP, OF_NOTHING, OF_GROUP, OF_NOTHING, OF_NOTHING)) \
    X(MetricClassRecorder, NONE, DEFCOUNTERASSIGNMENTS, ABOUT(METRIC, "metric"), \
      LOCATION("recorder", 0)) \
    X(Comm, NONE, DEFPROCESSGROUP, ID(COMMUNICATOR), NAME, REF(GROUP, "group", 0), \
      REF(COMMUNICATOR, "parent", 0), LIFE_FLAGS) \
    X(InterComm, NONE, DEFPROCESSGROUP, ID(COMMUNICATOR), NAME, REF(GROUP, "group", 0), \
      REF(GROUP, "other-group", 0), REF(COMMUNICATOR, "common", 0), LIFE_FLAGS) \
    X(Parameter, NONE, NO, ID(PARAMETER), NAME, ONE_OF("type", "string i64 u64")) \
    X(RmaWin, NONE, NO, ID(WINDOW), NAME, COMM, LIFE_FLAGS) \
    X(CartDimension, NONE, NO, ID(DIMENSION), NAME, U32("size", 0), ONE_OF("periodic", "no yes")) \
    X(CartTopology, NONE, NO, ID(TOPOLOGY), NAME, COMM, LENGTH(uint8_t), \
      ARRAY(uint32_t, "dimensions", REFERENCES, DIMENSION, 0)) \
    X(CartCoordinate, NONE, NO, ABOUT(TOPOLOGY, "topology"), U32("rank", 0), LENGTH(uint8_t), \
      ARRAY(uint32_t, "coordinates", REFERENCES, NOTHING, 0)) \
    X(SourceCodeLocation, NONE, DEFSCL, ID(SOURCE), PATH("file"), U32("line", 0)) \
    X(CallingContext, NONE, NO, ID(CONTEXT), REF(REGION, "region", 0), REF(SOURCE, "source", 0), \
      REF(CONTEXT, "parent", 0)) \
    X(CallingContextProperty, NONE, NO, ABOUT(CONTEXT, "context"), PROPERTY) \
    X(InterruptGenerator, NONE, NO, ID(GENERATOR), NAME, ONE_OF("mode", "time count"), BASE, \
      U64("period", 0)) \
    X(IoRegularFile, NONE, DEFFILE, ID(FILE), PATH("name"), HOST("scope")) \
    X(IoDirectory, NONE, DEFFILE, ID(FILE), PATH("name"), HOST("scope")) \
    X(IoFileProperty, VARIES, NO, ABOUT(FILE, "file"), PROPERTY) \
    X(IoHandle, NONE, NO, ID(HANDLE), PATH("name"), REF(FILE, "file", 0), \
      IO_PARADIGM("paradigm", 0), FLAGS("flags", "pre-created all-proxy"), COMM, \
      REF(HANDLE, "parent", 0)) \
    X(IoPreCreatedHandleState, NONE, NO, ABOUT(HANDLE, "handle"), ACCESS, STATUS)

#define LOCAL_DEFINITIONS(X) \
    X(MappingTable, VARIES, NO, ONE_OF("type", "string attribute location region group metric " \
      "communicator parameter window source-location calling-context interrupt-generator file " \
      "handle location-group"), ARRAY(OTF2_IdMap, "local-global", MAPPING, NOTHING, 0)) \
    X(ClockOffset, VARIES, NO, TIME("time", 0), I64("offset"), REAL("deviation"))

#define MARKERS(X) \
    X(DefMarker, NONE, DEFMARKER, ID(MARKER), TEXT("group"), TEXT("category"), \
      ONE_OF("severity", "none low medium high")) \
    X(Marker, NONE, MARKER, TIME("time", RECORD_CONTEXT), U64("duration", RECORD_VARIES), \
      REF(MARKER, "marker", 0), \
      ONE_OF("scope", "global location location-group system-tree-node group communicator"), \
      SCOPED("of", OF_NOTHING, OF_LOCATION, OF_LOCATION_GROUP, OF_NOTHING, OF_GROUP, \
             OF_COMMUNICATOR), \
      TEXT("text"))
/* clang-format on */
