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

/* A type is a way of writing and a meaning.  */
#define U32           FIELD_32, MEANS_ITSELF
#define U64           FIELD_64, MEANS_ITSELF
#define STRING        FIELD_STRING, MEANS_ITSELF
#define PATH          FIELD_STRING, MEANS_PATH
#define DIGITS        FIELD_DIGITS, MEANS_ITSELF
#define A(meaning)    FIELD_32, MEANS_##meaning
#define WIDE(meaning) FIELD_64, MEANS_##meaning
#define LIST(meaning) FIELD_LIST, MEANS_##meaning

#define FIRST(name, type)                     {name, type, NULL, NULL, NULL, false}
#define FIELD(name, type, brief, full)        {name, type, brief, full, NULL, false}
#define RENAMED(name, type, brief, full, old) {name, type, brief, full, old, false}
#define OPTIONAL(name, type, brief, full, old) {name, type, brief, full, old, true}

#define ID(of)       {"id", FIELD_32, MEANS_##of, NULL, NULL, NULL, false}
#define TEXT         FIRST("text", STRING)
#define NAME         RENAMED("name", STRING, "NM", "NAME", "N")
#define PATH_NAME    RENAMED("name", PATH, "NM", "NAME", "N")
#define GROUP(of)    FIELD("group", A(of##_GROUP), "G", "GROUP")
#define MEMBERS(of)  FIELD("members", LIST(of), "M", "MEMBERS")
#define COMMUNICATOR FIELD("communicator", A(COMMUNICATOR), "C", "COMM")
#define TAG          FIELD("tag", U32, "T", "TAG")
#define ROOT         FIELD("root", A(PROCESS), "RT", "ROOT")
#define SENT(bits)   FIELD("sent", U##bits, "S", "SENT")
#define RECEIVED(bits) FIELD("received", U##bits, "R", "RECVD")
#define SINCE        FIELD("since", WIDE(TIME), "O", "OTIME")
#define HANDLE       FIELD("handle", WIDE(HANDLE), "H", "HANDLEID")
#define MATCH        FIELD("match", WIDE(HANDLE), "H", "HANDLEID")
#define FILE_MATCH   FIELD("match", WIDE(HANDLE), "MI", "MATCHID")
#define ACTION       FIELD("operation", A(ACTION), "OP", "OPERATION"), \
                     FIELD("bytes", U64, "B", "BYTES")
#define DURATION     FIELD("duration", WIDE(VARYING), "D", "DUR")
#define SOURCE       OPTIONAL("source", A(SOURCE_LINE), "X", "SCL", "S")
#define MESSAGE      FIELD("bytes", U32, "L", "LEN"), TAG, COMMUNICATOR, SOURCE
#define TRANSFER     FIRST("origin", A(PROCESS)), FIELD("target", A(PROCESS), "P", "PROCESS"), \
                     COMMUNICATOR, TAG, FIELD("bytes", U64, "L", "LEN"), SOURCE
#define CALL_TOTALS  RENAMED("calls", U64, "N", "COUNT", "C"), \
                     FIELD("exclusive", WIDE(VARYING), "E", "EXCL"), \
                     FIELD("inclusive", WIDE(VARYING), "I", "INCL")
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
        {FIRST("id", WIDE(VARYING))}},
    [DEFINE_CREATOR] = {"creator", DEFINITIONS, "DCR", "DEFCREATOR", AS(DEFCREATOR, NONE), {TEXT}},
    [DEFINE_COMMENT] = {"definition-comment", DEFINITIONS, "DCMT", "DEFCOMMENT",
        AS(DEFINITIONCOMMENT, COMMENT), {TEXT}},
    [DEFINE_RESOLUTION] = {"timer-resolution", DEFINITIONS, "DTR", "DEFTIMERRESOLUTION",
        AS(DEFTIMERRESOLUTION, VARIES), {FIRST("ticks-per-second", U64)}},
    [DEFINE_TIME_RANGE] = {"time-range", DEFINITIONS, "DTRG", "DEFTIMERANGE",
        AS(DEFTIMERANGE, VARIES),
        {FIRST("first", WIDE(TIME)), FIELD("last", WIDE(TIME), "T", "TIME")}},
    [DEFINE_PROCESS] = {"process", DEFINITIONS, "DP", "DEFPROCESS", AS(DEFPROCESS, NONE),
        {ID(PROCESS), OPTIONAL("name", STRING, "NM", "NAME", "N"),
         OPTIONAL("parent", A(PROCESS), "PT", "PARENT", "P")}},
    [DEFINE_PROCESS_GROUP] = {"process-group", DEFINITIONS, "DPG", "DEFPROCESSGROUP",
        AS(DEFPROCESSGROUP, NONE), {ID(COMMUNICATOR), MEMBERS(PROCESS), NAME}},
    [DEFINE_ATTRIBUTE_LIST] = {"attribute-list", DEFINITIONS, "DA", "DEFATTRIBUTELIST",
        AS(DEFATTRLIST, NONE), {ID(ATTRIBUTE_LIST), MEMBERS(ATTRIBUTE)}},
    [DEFINE_ATTRIBUTES_OF] = {"attributes-of", DEFINITIONS, "DPGA", "DEFPROCESSORGROUPATTR",
        AS(DEFPROCESSORGROUPATTR, NONE),
        {FIRST("owner", A(PROCESS_OR_GROUP)), FIELD("list", A(ATTRIBUTE_LIST), "V", "VALUE")}},
    [DEFINE_SUBSTITUTES] = {"substitutes", DEFINITIONS, "DPS", "DEFPROCESSSUBSTITUTES",
        AS(DEFPROCESSSUBSTITUTES, NONE), {FIRST("representative", A(PROCESS)), MEMBERS(PROCESS)}},
    [DEFINE_FUNCTION] = {"function", DEFINITIONS, "DF", "DEFFUNCTION", AS(DEFFUNCTION, NONE),
        {ID(FUNCTION), GROUP(FUNCTION), NAME, SOURCE}},
    [DEFINE_FUNCTION_GROUP] = {"function-group", DEFINITIONS, "DFG", "DEFFUNCTIONGROUP",
        AS(DEFFUNCTIONGROUP, NONE), {ID(FUNCTION_GROUP), NAME}},
    [DEFINE_COLLECTIVE] = {"collective-definition", DEFINITIONS, "DCO", "DEFCOLLOP",
        AS(DEFCOLLOP, NONE), {ID(COLLECTIVE), NAME, RENAMED("class", A(CLASS), "Y", "TYPE", "T")}},
    [DEFINE_COUNTER] = {"counter-definition", DEFINITIONS, "DCNT", "DEFCOUNTER",
        AS(DEFCOUNTER, NONE),
        {ID(COUNTER), GROUP(COUNTER), NAME, FIELD("properties", A(PROPERTIES), "P", "PROPERTIES"),
         OPTIONAL("overriding-group", A(COUNTER_GROUP), "G", "GROUP", NULL),
         FIELD("unit", STRING, "U", "UNIT")}},
    [DEFINE_COUNTER_GROUP] = {"counter-group", DEFINITIONS, "DCG", "DEFCOUNTERGROUP",
        AS(DEFCOUNTERGROUP, NONE), {ID(COUNTER_GROUP), NAME}},
    [DEFINE_COUNTER_ASSIGNMENT] = {"counter-assignment", DEFINITIONS, "DCA", "DEFCOUNTERASSIGNMENTS",
        AS(DEFCOUNTERASSIGNMENTS, NONE), {FIRST("counter", A(COUNTER)), MEMBERS(RECORDER)}},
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
        {ID(KEY), FIELD("type", A(KEY_TYPE), "Y", "TYPE"), NAME,
         FIELD("description", STRING, "T", "TAG")}},
    [DEFINE_SAMPLE_POINT] = {"sample-point", DEFINITIONS, "DAUX", "DEFAUXSAMPLEPOINT",
        AS(DEFAUXSAMPLEPOINT, VARIES),
        {FIRST("time", WIDE(TIME)), FIELD("kind", A(POINT_KIND), "Y", "TYPE")}},

    [OTF1_ENTER] = {"enter", EVENTS, "E", "ENTER", AS(ENTER, ENTER),
        {FIRST("function", A(FUNCTION)), SOURCE}},
    [OTF1_LEAVE] = {"leave", EVENTS, "L", "LEAVE", AS(LEAVE, LEAVE),
        {OPTIONAL("function", A(FUNCTION), NULL, NULL, NULL), SOURCE}},
    [OTF1_SEND] = {"send", EVENTS, "S", "SEND", AS(SEND, NONE),
        {FIRST("receiver", A(PROCESS)), MESSAGE}},
    [OTF1_RECEIVE] = {"receive", EVENTS, "R", "RECEIVE", AS(RECEIVE, NONE),
        {FIRST("sender", A(PROCESS)), MESSAGE}},
    [OTF1_COUNTER] = {"counter", EVENTS, "CNT", "COUNTER", AS(COUNTER, COUNTER),
        {FIRST("counter", A(COUNTER)), FIELD("value", WIDE(SAMPLE), "V", "VALUE")}},
    [OTF1_COLLECTIVE] = {"collective", EVENTS, "COP", "COLLOP", AS(COLLOP, NONE),
        {FIRST("collective", A(COLLECTIVE)), COMMUNICATOR, ROOT, SENT(32), RECEIVED(32),
         DURATION, SOURCE}},
    [OTF1_COLLECTIVE_BEGIN] = {"collective-begin", EVENTS, "COPB", "COLLOPBEGIN",
        AS(BEGINCOLLOP, NONE),
        {FIRST("collective", A(COLLECTIVE)), MATCH, COMMUNICATOR, ROOT, SENT(64),
         RECEIVED(64), SOURCE}},
    [OTF1_COLLECTIVE_END] = {"collective-end", EVENTS, "COPE", "COLLOPEND", AS(ENDCOLLOP, NONE),
        {FIRST("match", WIDE(HANDLE))}},
    [OTF1_FILE_OPERATION] = {"file-operation", EVENTS, "F", "FILEOP", AS(FILEOPERATION, FILE),
        {FIRST("file", A(FILE)), HANDLE, ACTION, DURATION, SOURCE}},
    [OTF1_FILE_BEGIN] = {"file-begin", EVENTS, "FA", "FILEOPBEGINNEW", AS(BEGINFILEOP, FILE),
        {FIRST("match", WIDE(HANDLE)), SOURCE}},
    [OTF1_FILE_END] = {"file-end", EVENTS, "FF", "FILEOPENDNEW", AS(ENDFILEOP, FILE),
        {FIRST("file", A(FILE)), FILE_MATCH, HANDLE, ACTION, SOURCE}},
    [OTF1_OLD_FILE_BEGIN] = {"file-begin", EVENTS, "FB", "FILEOPBEGIN", AS(BEGINFILEOP, FILE),
        {FIRST("match", WIDE(HANDLE)), SOURCE}},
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
         FIELD("communicator", A(COMMUNICATOR), "G", "GROUP"), TAG,
         OPTIONAL("bytes", U32, "L", "LEN", NULL), SOURCE}},
    [SNAPSHOT_FILE] = {"open-file", SNAPSHOTS, "TOF", "TOPENFILE", AS(OPENFILESNAPSHOT, SNAPSHOT),
        {FIRST("file", A(FILE)), SINCE, HANDLE, SOURCE}},
    [SNAPSHOT_COLLECTIVE] = {"open-collective", SNAPSHOTS, "TBC", "TBEGINCOLLOP",
        AS(BEGINCOLLOPSNAPSHOT, SNAPSHOT),
        {FIRST("since", WIDE(TIME)), FIELD("collective", A(COLLECTIVE), "CL", "COLL"), MATCH,
         FIELD("communicator", A(COMMUNICATOR), "G", "GROUP"), ROOT, SENT(64), RECEIVED(64),
         SOURCE}},
    [SNAPSHOT_FILE_OPERATION] = {"open-file-operation", SNAPSHOTS, "TBF", "TBEGINFILEOP",
        AS(BEGINFILEOPSNAPSHOT, SNAPSHOT), {FIRST("since", WIDE(TIME)), FILE_MATCH, SOURCE}},
    [SNAPSHOT_COLLECTIVE_COUNT] = {"collective-count", SNAPSHOTS, "TCOC", "TCOLLOPCOUNT",
        AS(COLLOPCOUNTSNAPSHOT, SNAPSHOT),
        {FIRST("communicator", A(COMMUNICATOR)), FIELD("count", U64, "N", "COUNT")}},
    [SNAPSHOT_COUNTER] = {"last-counter", SNAPSHOTS, "TCNT", "TCOUNTER",
        AS(COUNTERSNAPSHOT, SNAPSHOT),
        {FIRST("since", WIDE(TIME)), FIELD("counter", A(COUNTER), "CNT", "COUNTER"),
         FIELD("value", WIDE(SAMPLE), "V", "VALUE")}},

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
        {FIRST("communicator", A(COMMUNICATOR)),
         FIELD("collective", A(COLLECTIVE), "CL", "COLL"), TRAFFIC}},
    [TOTAL_FILE] = {"file-summary", SUMMARIES, "SFL", "SUMFILEOPERATION",
        AS(FILEOPERATIONSUMMARY, FILE), {FIRST("file", A(FILE)), FILE_TOTALS}},
    [TOTAL_FILE_GROUP] = {"file-group-summary", SUMMARIES, "SFLG", "SUMFILEGROUPOPERATION",
        AS(FILEGROUPOPERATIONSUMMARY, FILE), {FIRST("group", A(FILE_GROUP)), FILE_TOTALS}},

    [MARKER_DEFINITION] = {"marker-definition", MARKERS, "MD", "MARKERDEF", AS(DEFMARKER, NONE),
        {ID(MARKER), NAME, FIELD("severity", A(SEVERITY), "Y", "TYPE")}},
    [MARKER_OCCURRENCE] = {"marker", MARKERS, "MS", "MARKERSPOT", AS(MARKER, NONE),
        {FIRST("marker", A(MARKER)), FIELD("time", WIDE(TIME), "T", "TIME"),
         FIELD("process", A(PROCESS), "P", "PROCESS"),
         FIELD("text", STRING, "V", "VALUE")}},

    [KEY_VALUE] = {"key-value", ANYWHERE, "K", "KEY", RECORD_UNNUMBERED, TRAIT_NONE,
        {FIRST("key", A(KEY)), FIELD("type", A(KEY_TYPE), "Y", "TYPE"),
         FIELD("value", DIGITS, "V", "VALUE"),
         OPTIONAL("remaining", U32, "L", "LEN", NULL)}},
};
/* clang-format on */
