#include "trace/otf1/record-table.h"

#include <OTF_Definitions.h>

#define DEFINITIONS (1U << FILE_DEFINITIONS)
#define EVENTS (1U << FILE_EVENTS)
#define SNAPSHOTS (1U << FILE_SNAPSHOTS | EVENTS)
#define SUMMARIES (1U << FILE_SUMMARIES)
#define MARKERS (1U << FILE_MARKERS)
#define ANYWHERE ((1U << FILE_KIND_COUNT) - 1)

/* clang-format off */
#define AS(libotf, trait) OTF_##libotf##_RECORD, TRAIT_##trait

/* A type is a way of writing and a meaning.  A TIE only ties records together.  */
#define U32            FIELD_32, {.type = VALUE_UNSIGNED}
#define U64            FIELD_64, {.type = VALUE_UNSIGNED}
#define STRING         FIELD_STRING, {.type = VALUE_TEXT}
#define PATH           FIELD_STRING, {VALUE_TEXT, .flags = RECORD_PATH}
#define DIGITS         FIELD_DIGITS, {.type = VALUE_UNSIGNED}
#define TIME(with)     FIELD_64, {VALUE_TIME, .flags = RECORD_VARIES | (with)}
#define VARYING        FIELD_64, {VALUE_UNSIGNED, .flags = RECORD_VARIES}
#define TIE            FIELD_64, {VALUE_UNSIGNED, .flags = RECORD_VARIES | RECORD_DETAIL}
#define SAMPLE         FIELD_64, {VALUE_UNSIGNED, .is_sample = true}
#define REF(of, with)  FIELD_32, {VALUE_NAME, with, .kind = (of)}
#define A(of)          REF(TOKEN_##of, 0)
#define ABOUT(of)      REF(TOKEN_##of, RECORD_SUBJECT)
#define COMM           REF(TOKEN_COMMUNICATOR, RECORD_DETAIL)
#define WORDS(...)     {VALUE_WORD, .vocabulary = (const struct vocabulary[]){__VA_ARGS__, {0}}}
#define ONE_OF(words)  FIELD_32, WORDS({UINT64_MAX, words, false})

#define ATTRIBUTES WORDS({UINT64_MAX, "unknown mpi-rank pthread openmp-thread cell-spu-thread " \
    "has-group-counters has-calls communicator cuda-thread master-thread", false})
#define CLASS      ONE_OF("unknown barrier one-to-all all-to-one all-to-all")
#define PROPERTIES FIELD_32, WORDS({0x3, "accumulating absolute", false}, \
    {0xc, "since-start point since-last until-next", false}, \
    {0x1e0, "u64 i64 u32 i32 u16 i16 - - float double", false})
#define OPERATION  FIELD_32, WORDS({0x1f, "open close read write seek unlink rename dup sync " \
    "lock unlock - - - - - - - - - - - - - - - - - - - - other", false}, \
    {0x7e0, "failed asynchronous collective direct synchronous read-lock", true})
#define SEVERITY   ONE_OF("unknown error warning hint")
#define POINT_KIND ONE_OF("snapshot summary inline-snapshot")
#define KEY_TYPE   ONE_OF("char i8 u8 i16 u16 i32 u32 i64 u64 float double bytes")

#define FIRST(name, type)                     {name, type, NULL, NULL, NULL, false}
#define FIELD(name, type, brief, full)        {name, type, brief, full, NULL, false}
#define RENAMED(name, type, brief, full, old) {name, type, brief, full, old, false}
#define OPTIONAL(name, type, brief, full, old) {name, type, brief, full, old, true}

#define ID(of)       FIRST("id", REF(TOKEN_##of, RECORD_SUBJECT | RECORD_OWN_ID))
#define TEXT         FIRST("text", STRING)
#define NAME         RENAMED("name", STRING, "NM", "NAME", "N")
#define PATH_NAME    RENAMED("name", PATH, "NM", "NAME", "N")
#define GROUP(of)    FIELD("group", A(of##_GROUP), "G", "GROUP")
#define MEMBERS(...) {"members", FIELD_LIST, __VA_ARGS__, "M", "MEMBERS", NULL, false}
#define PROCESSES    MEMBERS({VALUE_NAME, .kind = TOKEN_PROCESS})
#define COMMUNICATOR FIELD("communicator", COMM, "C", "COMM")
#define TAG          FIELD("tag", U32, "T", "TAG")
#define ROOT         FIELD("root", A(PROCESS), "RT", "ROOT")
#define SENT(bits)   FIELD("sent", U##bits, "S", "SENT")
#define RECEIVED(bits) FIELD("received", U##bits, "R", "RECVD")
#define SINCE        FIELD("since", TIME(0), "O", "OTIME")
#define HANDLE       FIELD("handle", TIE, "H", "HANDLEID")
#define MATCH        FIELD("match", TIE, "H", "HANDLEID")
#define FILE_MATCH   FIELD("match", TIE, "MI", "MATCHID")
#define ACTION       FIELD("operation", OPERATION, "OP", "OPERATION"), \
                     FIELD("bytes", U64, "B", "BYTES")
#define DURATION     FIELD("duration", VARYING, "D", "DUR")
#define SOURCE       OPTIONAL("source", REF(TOKEN_SOURCE_LINE, RECORD_DETAIL), "X", "SCL", "S")
#define MESSAGE      FIELD("bytes", U32, "L", "LEN"), TAG, COMMUNICATOR, SOURCE
#define TRANSFER     FIRST("origin", A(PROCESS)), FIELD("target", A(PROCESS), "P", "PROCESS"), \
                     COMMUNICATOR, TAG, FIELD("bytes", U64, "L", "LEN"), SOURCE
#define CALL_TOTALS  RENAMED("calls", U64, "N", "COUNT", "C"), \
                     FIELD("exclusive", VARYING, "E", "EXCL"), \
                     FIELD("inclusive", VARYING, "I", "INCL")
#define TRAFFIC      FIELD("sends", U64, "NS", "NUMSENT"), \
                     FIELD("receives", U64, "NR", "NUMRECVD"), SENT(64), RECEIVED(64)
#define FILE_TOTALS  FIELD("opens", U64, "NO", "NUMOPEN"), FIELD("closes", U64, "NC", "NUMCLOSE"), \
                     FIELD("reads", U64, "NRD", "NUMREAD"), \
                     FIELD("writes", U64, "NW", "NUMWRITTEN"), \
                     FIELD("seeks", U64, "NSK", "NUMSEEK"), FIELD("read", U64, "BR", "BYTESREAD"), \
                     FIELD("written", U64, "BW", "BYTESWRITE")

const struct otf1_record_type otf1_record_types[OTF1_KIND_COUNT] = {
    [DEFINE_VERSION] = {"version", DEFINITIONS, "DV", "DEFVERSION", AS(DEFVERSION, NONE),
        {FIRST("major", U32), FIELD("minor", U32, ".", "."), FIELD("sub", U32, ".", "."),
         FIRST("name", STRING)}},
    [DEFINE_UNIQUE_ID] = {"unique-id", DEFINITIONS, "DUI", "DEFUNIQUEID", AS(DEFUNIQUEID, VARIES),
        {FIRST("id", VARYING)}},
    [DEFINE_CREATOR] = {"creator", DEFINITIONS, "DCR", "DEFCREATOR", AS(DEFCREATOR, NONE), {TEXT}},
    [DEFINE_COMMENT] = {"definition-comment", DEFINITIONS, "DCMT", "DEFCOMMENT",
        AS(DEFINITIONCOMMENT, COMMENT), {TEXT}},
    [DEFINE_RESOLUTION] = {"timer-resolution", DEFINITIONS, "DTR", "DEFTIMERRESOLUTION",
        AS(DEFTIMERRESOLUTION, VARIES), {FIRST("ticks-per-second", U64)}},
    [DEFINE_TIME_RANGE] = {"time-range", DEFINITIONS, "DTRG", "DEFTIMERANGE",
        AS(DEFTIMERANGE, VARIES),
        {FIRST("first", TIME(0)), FIELD("last", TIME(0), "T", "TIME")}},
    [DEFINE_PROCESS] = {"process", DEFINITIONS, "DP", "DEFPROCESS", AS(DEFPROCESS, NONE),
        {ID(PROCESS), OPTIONAL("name", STRING, "NM", "NAME", "N"),
         OPTIONAL("parent", A(PROCESS), "PT", "PARENT", "P")}},
    [DEFINE_PROCESS_GROUP] = {"process-group", DEFINITIONS, "DPG", "DEFPROCESSGROUP",
        AS(DEFPROCESSGROUP, NONE), {ID(COMMUNICATOR), PROCESSES, NAME}},
    [DEFINE_ATTRIBUTE_LIST] = {"attribute-list", DEFINITIONS, "DA", "DEFATTRIBUTELIST",
        AS(DEFATTRLIST, NONE), {ID(ATTRIBUTE_LIST), MEMBERS(ATTRIBUTES)}},
    [DEFINE_ATTRIBUTES_OF] = {"attributes-of", DEFINITIONS, "DPGA", "DEFPROCESSORGROUPATTR",
        AS(DEFPROCESSORGROUPATTR, NONE),
        {FIRST("owner", ABOUT(PROCESS_OR_GROUP)), FIELD("list", A(ATTRIBUTE_LIST), "V", "VALUE")}},
    [DEFINE_SUBSTITUTES] = {"substitutes", DEFINITIONS, "DPS", "DEFPROCESSSUBSTITUTES",
        AS(DEFPROCESSSUBSTITUTES, NONE), {FIRST("representative", ABOUT(PROCESS)), PROCESSES}},
    [DEFINE_FUNCTION] = {"function", DEFINITIONS, "DF", "DEFFUNCTION", AS(DEFFUNCTION, NONE),
        {ID(FUNCTION), GROUP(FUNCTION), NAME, SOURCE}},
    [DEFINE_FUNCTION_GROUP] = {"function-group", DEFINITIONS, "DFG", "DEFFUNCTIONGROUP",
        AS(DEFFUNCTIONGROUP, NONE), {ID(FUNCTION_GROUP), NAME}},
    [DEFINE_COLLECTIVE] = {"collective-definition", DEFINITIONS, "DCO", "DEFCOLLOP",
        AS(DEFCOLLOP, NONE), {ID(COLLECTIVE), NAME, RENAMED("class", CLASS, "Y", "TYPE", "T")}},
    [DEFINE_COUNTER] = {"counter-definition", DEFINITIONS, "DCNT", "DEFCOUNTER",
        AS(DEFCOUNTER, NONE),
        {ID(COUNTER), GROUP(COUNTER), NAME, FIELD("properties", PROPERTIES, "P", "PROPERTIES"),
         OPTIONAL("overriding-group", A(COUNTER_GROUP), "G", "GROUP", NULL),
         FIELD("unit", STRING, "U", "UNIT")}},
    [DEFINE_COUNTER_GROUP] = {"counter-group", DEFINITIONS, "DCG", "DEFCOUNTERGROUP",
        AS(DEFCOUNTERGROUP, NONE), {ID(COUNTER_GROUP), NAME}},
    [DEFINE_COUNTER_ASSIGNMENT] = {"counter-assignment", DEFINITIONS, "DCA", "DEFCOUNTERASSIGNMENTS",
        AS(DEFCOUNTERASSIGNMENTS, NONE), {FIRST("counter", ABOUT(COUNTER)),
         MEMBERS({VALUE_NAME, RECORD_VARIES, .kind = TOKEN_PROCESS_OR_GROUP})}},
    [DEFINE_SOURCE_LINE] = {"source-location", DEFINITIONS, "DS", "DEFSCL", AS(DEFSCL, NONE),
        {ID(SOURCE_LINE), FIELD("file", A(SOURCE_FILE), "F", "FILE"),
         RENAMED("line", U32, "LN", "LINE", "L")}},
    [DEFINE_SOURCE_FILE] = {"source-file", DEFINITIONS, "DSF", "DEFSCLFILE", AS(DEFSCLFILE, NONE),
        {ID(SOURCE_FILE), PATH_NAME}},
    [DEFINE_FILE] = {"file", DEFINITIONS, "DFL", "DEFFILE", AS(DEFFILE, NONE),
        {ID(FILE), PATH_NAME, GROUP(FILE)}},
    [DEFINE_FILE_GROUP] = {"file-group", DEFINITIONS, "DFLG", "DEFFILEGROUP",
        AS(DEFFILEGROUP, NONE), {ID(FILE_GROUP), NAME}},
    [DEFINE_KEY] = {"key", DEFINITIONS, "DK", "DEFKEYVALUE", AS(DEFKEYVALUE, NONE),
        {ID(KEY), FIELD("type", KEY_TYPE, "Y", "TYPE"), NAME,
         FIELD("description", STRING, "T", "TAG")}},
    [DEFINE_SAMPLE_POINT] = {"sample-point", DEFINITIONS, "DAUX", "DEFAUXSAMPLEPOINT",
        AS(DEFAUXSAMPLEPOINT, VARIES),
        {FIRST("time", TIME(0)), FIELD("kind", POINT_KIND, "Y", "TYPE")}},

    [OTF1_ENTER] = {"enter", EVENTS, "E", "ENTER", AS(ENTER, ENTER),
        {FIRST("function", A(FUNCTION)), SOURCE}},
    [OTF1_LEAVE] = {"leave", EVENTS, "L", "LEAVE", AS(LEAVE, LEAVE),
        {OPTIONAL("function", A(FUNCTION), NULL, NULL, NULL), SOURCE}},
    [OTF1_SEND] = {"send", EVENTS, "S", "SEND", AS(SEND, NONE),
        {FIRST("receiver", A(PROCESS)), MESSAGE}},
    [OTF1_RECEIVE] = {"receive", EVENTS, "R", "RECEIVE", AS(RECEIVE, NONE),
        {FIRST("sender", A(PROCESS)), MESSAGE}},
    [OTF1_COUNTER] = {"counter", EVENTS, "CNT", "COUNTER", AS(COUNTER, COUNTER),
        {FIRST("counter", A(COUNTER)), FIELD("value", SAMPLE, "V", "VALUE")}},
    [OTF1_COLLECTIVE] = {"collective", EVENTS, "COP", "COLLOP", AS(COLLOP, NONE),
        {FIRST("collective", A(COLLECTIVE)), COMMUNICATOR, ROOT, SENT(32), RECEIVED(32),
         DURATION, SOURCE}},
    [OTF1_COLLECTIVE_BEGIN] = {"collective-begin", EVENTS, "COPB", "COLLOPBEGIN",
        AS(BEGINCOLLOP, NONE),
        {FIRST("collective", A(COLLECTIVE)), MATCH, COMMUNICATOR, ROOT, SENT(64),
         RECEIVED(64), SOURCE}},
    [OTF1_COLLECTIVE_END] = {"collective-end", EVENTS, "COPE", "COLLOPEND", AS(ENDCOLLOP, NONE),
        {FIRST("match", TIE)}},
    [OTF1_FILE_OPERATION] = {"file-operation", EVENTS, "F", "FILEOP", AS(FILEOPERATION, FILE),
        {FIRST("file", A(FILE)), HANDLE, ACTION, DURATION, SOURCE}},
    [OTF1_FILE_BEGIN] = {"file-begin", EVENTS, "FA", "FILEOPBEGINNEW", AS(BEGINFILEOP, FILE),
        {FIRST("match", TIE), SOURCE}},
    [OTF1_FILE_END] = {"file-end", EVENTS, "FF", "FILEOPENDNEW", AS(ENDFILEOP, FILE),
        {FIRST("file", A(FILE)), FILE_MATCH, HANDLE, ACTION, SOURCE}},
    [OTF1_OLD_FILE_BEGIN] = {"file-begin", EVENTS, "FB", "FILEOPBEGIN", AS(BEGINFILEOP, FILE),
        {FIRST("match", TIE), SOURCE}},
    [OTF1_OLD_FILE_END] = {"file-end", EVENTS, "FE", "FILEOPEND", AS(ENDFILEOP, FILE),
        {FIRST("file", A(FILE)), MATCH, ACTION, SOURCE}},
    [OTF1_PUT] = {"put", EVENTS, "T", "TRMAPUT", AS(RMAPUT, NONE), {TRANSFER}},
    [OTF1_PUT_REMOTE_END] = {"put-remote-end", EVENTS, "U", "URMAPUTRE", AS(RMAPUTRE, NONE),
        {TRANSFER}},
    [OTF1_GET] = {"get", EVENTS, "G", "GRMAGET", AS(RMAGET, NONE), {TRANSFER}},
    [OTF1_TRANSFER_END] = {"transfer-end", EVENTS, "M", "MRMAEND", AS(RMAEND, NONE),
        {FIRST("remote", A(PROCESS)), COMMUNICATOR, TAG, SOURCE}},
    [OTF1_PROCESS_BEGIN] = {"process-begin", EVENTS, "PB", "PROCESSBEGIN", AS(BEGINPROCESS, NONE),
        {{0}}},
    [OTF1_PROCESS_END] = {"process-end", EVENTS, "PE", "PROCESSEND", AS(ENDPROCESS, NONE), {{0}}},
    [OTF1_COMMENT] = {"comment", EVENTS, "#", "#EVTCOMMENT", AS(EVENTCOMMENT, NONE), {TEXT}},
    [OTF1_NO_OP] = {"no-op", EVENTS, "N", "NOOP", AS(NOOP, NONE), {{0}}},

    [SNAPSHOT_COMMENT] = {"snapshot-comment", SNAPSHOTS, "TC", "TCOMMENT",
        AS(SNAPSHOTCOMMENT, SNAPSHOT), {TEXT}},
    [SNAPSHOT_CALL] = {"open-call", SNAPSHOTS, "TE", "TENTER", AS(ENTERSNAPSHOT, SNAPSHOT),
        {FIRST("function", A(FUNCTION)), SINCE, SOURCE}},
    [SNAPSHOT_SEND] = {"pending-send", SNAPSHOTS, "TS", "TSEND", AS(SENDSNAPSHOT, SNAPSHOT),
        {FIRST("receiver", A(PROCESS)), SINCE,
         FIELD("communicator", COMM, "G", "GROUP"), TAG,
         OPTIONAL("bytes", U32, "L", "LEN", NULL), SOURCE}},
    [SNAPSHOT_FILE] = {"open-file", SNAPSHOTS, "TOF", "TOPENFILE", AS(OPENFILESNAPSHOT, SNAPSHOT),
        {FIRST("file", A(FILE)), SINCE, HANDLE, SOURCE}},
    [SNAPSHOT_COLLECTIVE] = {"open-collective", SNAPSHOTS, "TBC", "TBEGINCOLLOP",
        AS(BEGINCOLLOPSNAPSHOT, SNAPSHOT),
        {FIRST("since", TIME(0)), FIELD("collective", A(COLLECTIVE), "CL", "COLL"), MATCH,
         FIELD("communicator", COMM, "G", "GROUP"), ROOT, SENT(64), RECEIVED(64),
         SOURCE}},
    [SNAPSHOT_FILE_OPERATION] = {"open-file-operation", SNAPSHOTS, "TBF", "TBEGINFILEOP",
        AS(BEGINFILEOPSNAPSHOT, SNAPSHOT), {FIRST("since", TIME(0)), FILE_MATCH, SOURCE}},
    [SNAPSHOT_COLLECTIVE_COUNT] = {"collective-count", SNAPSHOTS, "TCOC", "TCOLLOPCOUNT",
        AS(COLLOPCOUNTSNAPSHOT, SNAPSHOT),
        {FIRST("communicator", COMM), FIELD("count", U64, "N", "COUNT")}},
    [SNAPSHOT_COUNTER] = {"last-counter", SNAPSHOTS, "TCNT", "TCOUNTER",
        AS(COUNTERSNAPSHOT, SNAPSHOT),
        {FIRST("since", TIME(0)), FIELD("counter", A(COUNTER), "CNT", "COUNTER"),
         FIELD("value", SAMPLE, "V", "VALUE")}},

    [TOTAL_COMMENT] = {"summary-comment", SUMMARIES, "SC", "SUMCOMMENT", AS(SUMMARYCOMMENT, NONE),
        {TEXT}},
    [TOTAL_FUNCTION] = {"function-summary", SUMMARIES, "SF", "SUMFUNCTION",
        AS(FUNCTIONSUMMARY, NONE), {FIRST("function", A(FUNCTION)), CALL_TOTALS}},
    [TOTAL_FUNCTION_GROUP] = {"function-group-summary", SUMMARIES, "SG", "SUMFUNCTIONGROUP",
        AS(FUNCTIONGROUPSUMMARY, NONE), {FIRST("group", A(FUNCTION_GROUP)), CALL_TOTALS}},
    [TOTAL_MESSAGES] = {"message-summary", SUMMARIES, "SM", "SUMMESSAGE", AS(MESSAGESUMMARY, NONE),
        {FIRST("peer", A(PROCESS)), COMMUNICATOR, RENAMED("tag", U32, "T", "TAG", "A"), TRAFFIC}},
    [TOTAL_COLLECTIVES] = {"collective-summary", SUMMARIES, "SCO", "SUMCOLLMESSAGE",
        AS(COLLOPSUMMARY, NONE),
        {FIRST("communicator", COMM),
         FIELD("collective", A(COLLECTIVE), "CL", "COLL"), TRAFFIC}},
    [TOTAL_FILE] = {"file-summary", SUMMARIES, "SFL", "SUMFILEOPERATION",
        AS(FILEOPERATIONSUMMARY, FILE), {FIRST("file", A(FILE)), FILE_TOTALS}},
    [TOTAL_FILE_GROUP] = {"file-group-summary", SUMMARIES, "SFLG", "SUMFILEGROUPOPERATION",
        AS(FILEGROUPOPERATIONSUMMARY, FILE), {FIRST("group", A(FILE_GROUP)), FILE_TOTALS}},

    [MARKER_DEFINITION] = {"marker-definition", MARKERS, "MD", "MARKERDEF", AS(DEFMARKER, NONE),
        {ID(MARKER), NAME, FIELD("severity", SEVERITY, "Y", "TYPE")}},
    [MARKER_OCCURRENCE] = {"marker", MARKERS, "MS", "MARKERSPOT", AS(MARKER, NONE),
        {FIRST("marker", A(MARKER)), FIELD("time", TIME(RECORD_CONTEXT), "T", "TIME"),
         FIELD("process", REF(TOKEN_PROCESS, RECORD_CONTEXT), "P", "PROCESS"),
         FIELD("text", STRING, "V", "VALUE")}},

    [KEY_VALUE] = {"key-value", ANYWHERE, "K", "KEY", RECORD_UNNUMBERED, TRAIT_NONE,
        {FIRST("key", A(KEY)), FIELD("type", KEY_TYPE, "Y", "TYPE"),
         FIELD("value", DIGITS, "V", "VALUE"),
         OPTIONAL("remaining", U32, "L", "LEN", NULL)}},
};
/* clang-format on */
