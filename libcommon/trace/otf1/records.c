#include "trace/otf1/records.h"

#include <stddef.h>

#define DEFINITIONS (1U << FILE_DEFINITIONS)
#define EVENTS (1U << FILE_EVENTS)
#define SNAPSHOTS (1U << FILE_SNAPSHOTS | EVENTS)
#define SUMMARIES (1U << FILE_SUMMARIES)
#define MARKERS (1U << FILE_MARKERS)
#define ANYWHERE ((1U << FILE_KIND_COUNT) - 1)

/* clang-format off */
#define FIRST(name, type)                     {name, FIELD_##type, NULL, NULL, NULL, false}
#define FIELD(name, type, brief, full)        {name, FIELD_##type, brief, full, NULL, false}
#define RENAMED(name, type, brief, full, old) {name, FIELD_##type, brief, full, old, false}
#define OPTIONAL(name, type, brief, full, old) {name, FIELD_##type, brief, full, old, true}

#define ID           FIRST("id", 32)
#define TEXT         FIRST("text", STRING)
#define NAME         RENAMED("name", STRING, "NM", "NAME", "N")
#define GROUP        FIELD("group", 32, "G", "GROUP")
#define MEMBERS      FIELD("members", LIST, "M", "MEMBERS")
#define COMMUNICATOR FIELD("communicator", 32, "C", "COMM")
#define TAG          FIELD("tag", 32, "T", "TAG")
#define ROOT         FIELD("root", 32, "RT", "ROOT")
#define SENT(bits)   FIELD("sent", bits, "S", "SENT")
#define RECEIVED(bits) FIELD("received", bits, "R", "RECVD")
#define SINCE        FIELD("since", 64, "O", "OTIME")
#define HANDLE       FIELD("handle", 64, "H", "HANDLEID")
#define MATCH        FIELD("match", 64, "H", "HANDLEID")
#define FILE_MATCH   FIELD("match", 64, "MI", "MATCHID")
#define ACTION       FIELD("operation", 32, "OP", "OPERATION"), FIELD("bytes", 64, "B", "BYTES")
#define DURATION     FIELD("duration", 64, "D", "DUR")
#define SOURCE       OPTIONAL("source", 32, "X", "SCL", "S")
#define MESSAGE      FIELD("bytes", 32, "L", "LEN"), TAG, COMMUNICATOR, SOURCE
#define TRANSFER     FIRST("origin", 32), FIELD("target", 32, "P", "PROCESS"), COMMUNICATOR, TAG, \
                     FIELD("bytes", 64, "L", "LEN"), SOURCE
#define CALL_TOTALS  RENAMED("calls", 64, "N", "COUNT", "C"), FIELD("exclusive", 64, "E", "EXCL"), \
                     FIELD("inclusive", 64, "I", "INCL")
#define TRAFFIC      FIELD("sends", 64, "NS", "NUMSENT"), FIELD("receives", 64, "NR", "NUMRECVD"), \
                     SENT(64), RECEIVED(64)
#define FILE_TOTALS  FIELD("opens", 64, "NO", "NUMOPEN"), FIELD("closes", 64, "NC", "NUMCLOSE"), \
                     FIELD("reads", 64, "NRD", "NUMREAD"), FIELD("writes", 64, "NW", "NUMWRITTEN"), \
                     FIELD("seeks", 64, "NSK", "NUMSEEK"), FIELD("read", 64, "BR", "BYTESREAD"), \
                     FIELD("written", 64, "BW", "BYTESWRITE")

const struct record_type record_types[RECORD_KIND_COUNT] = {
    [DEFINE_VERSION] = {"version", DEFINITIONS, "DV", "DEFVERSION",
        {FIRST("major", 32), FIELD("minor", 32, ".", "."), FIELD("sub", 32, ".", "."),
         FIRST("name", STRING)}},
    [DEFINE_UNIQUE_ID] = {"unique-id", DEFINITIONS, "DUI", "DEFUNIQUEID", {FIRST("id", 64)}},
    [DEFINE_CREATOR] = {"creator", DEFINITIONS, "DCR", "DEFCREATOR", {TEXT}},
    [DEFINE_COMMENT] = {"definition-comment", DEFINITIONS, "DCMT", "DEFCOMMENT", {TEXT}},
    [DEFINE_RESOLUTION] = {"timer-resolution", DEFINITIONS, "DTR", "DEFTIMERRESOLUTION",
        {FIRST("ticks-per-second", 64)}},
    [DEFINE_TIME_RANGE] = {"time-range", DEFINITIONS, "DTRG", "DEFTIMERANGE",
        {FIRST("first", 64), FIELD("last", 64, "T", "TIME")}},
    [DEFINE_PROCESS] = {"process", DEFINITIONS, "DP", "DEFPROCESS",
        {ID, OPTIONAL("name", STRING, "NM", "NAME", "N"),
         OPTIONAL("parent", 32, "PT", "PARENT", "P")}},
    [DEFINE_PROCESS_GROUP] = {"process-group", DEFINITIONS, "DPG", "DEFPROCESSGROUP",
        {ID, MEMBERS, NAME}},
    [DEFINE_ATTRIBUTE_LIST] = {"attribute-list", DEFINITIONS, "DA", "DEFATTRIBUTELIST",
        {ID, MEMBERS}},
    [DEFINE_ATTRIBUTES_OF] = {"attributes-of", DEFINITIONS, "DPGA", "DEFPROCESSORGROUPATTR",
        {FIRST("owner", 32), FIELD("list", 32, "V", "VALUE")}},
    [DEFINE_SUBSTITUTES] = {"substitutes", DEFINITIONS, "DPS", "DEFPROCESSSUBSTITUTES",
        {FIRST("representative", 32), MEMBERS}},
    [DEFINE_FUNCTION] = {"function", DEFINITIONS, "DF", "DEFFUNCTION", {ID, GROUP, NAME, SOURCE}},
    [DEFINE_FUNCTION_GROUP] = {"function-group", DEFINITIONS, "DFG", "DEFFUNCTIONGROUP", {ID, NAME}},
    [DEFINE_COLLECTIVE] = {"collective-definition", DEFINITIONS, "DCO", "DEFCOLLOP",
        {ID, NAME, RENAMED("class", 32, "Y", "TYPE", "T")}},
    [DEFINE_COUNTER] = {"counter-definition", DEFINITIONS, "DCNT", "DEFCOUNTER",
        {ID, GROUP, NAME, FIELD("properties", 32, "P", "PROPERTIES"),
         OPTIONAL("overriding-group", 32, "G", "GROUP", NULL), FIELD("unit", STRING, "U", "UNIT")}},
    [DEFINE_COUNTER_GROUP] = {"counter-group", DEFINITIONS, "DCG", "DEFCOUNTERGROUP", {ID, NAME}},
    [DEFINE_COUNTER_ASSIGNMENT] = {"counter-assignment", DEFINITIONS, "DCA",
        "DEFCOUNTERASSIGNMENTS", {FIRST("counter", 32), MEMBERS}},
    [DEFINE_SOURCE_LINE] = {"source-location", DEFINITIONS, "DS", "DEFSCL",
        {ID, FIELD("file", 32, "F", "FILE"), RENAMED("line", 32, "LN", "LINE", "L")}},
    [DEFINE_SOURCE_FILE] = {"source-file", DEFINITIONS, "DSF", "DEFSCLFILE", {ID, NAME}},
    [DEFINE_FILE] = {"file", DEFINITIONS, "DFL", "DEFFILE", {ID, NAME, GROUP}},
    [DEFINE_FILE_GROUP] = {"file-group", DEFINITIONS, "DFLG", "DEFFILEGROUP", {ID, NAME}},
    [DEFINE_KEY] = {"key", DEFINITIONS, "DK", "DEFKEYVALUE",
        {ID, FIELD("type", 32, "Y", "TYPE"), NAME, FIELD("description", STRING, "T", "TAG")}},
    [DEFINE_SAMPLE_POINT] = {"sample-point", DEFINITIONS, "DAUX", "DEFAUXSAMPLEPOINT",
        {FIRST("time", 64), FIELD("kind", 32, "Y", "TYPE")}},

    [RECORD_ENTER] = {"enter", EVENTS, "E", "ENTER", {FIRST("function", 32), SOURCE}},
    [RECORD_LEAVE] = {"leave", EVENTS, "L", "LEAVE",
        {OPTIONAL("function", 32, NULL, NULL, NULL), SOURCE}},
    [RECORD_SEND] = {"send", EVENTS, "S", "SEND", {FIRST("receiver", 32), MESSAGE}},
    [RECORD_RECEIVE] = {"receive", EVENTS, "R", "RECEIVE", {FIRST("sender", 32), MESSAGE}},
    [RECORD_COUNTER] = {"counter", EVENTS, "CNT", "COUNTER",
        {FIRST("counter", 32), FIELD("value", 64, "V", "VALUE")}},
    [RECORD_COLLECTIVE] = {"collective", EVENTS, "COP", "COLLOP",
        {FIRST("collective", 32), COMMUNICATOR, ROOT, SENT(32), RECEIVED(32), DURATION, SOURCE}},
    [RECORD_COLLECTIVE_BEGIN] = {"collective-begin", EVENTS, "COPB", "COLLOPBEGIN",
        {FIRST("collective", 32), MATCH, COMMUNICATOR, ROOT, SENT(64), RECEIVED(64), SOURCE}},
    [RECORD_COLLECTIVE_END] = {"collective-end", EVENTS, "COPE", "COLLOPEND", {FIRST("match", 64)}},
    [RECORD_FILE_OPERATION] = {"file-operation", EVENTS, "F", "FILEOP",
        {FIRST("file", 32), HANDLE, ACTION, DURATION, SOURCE}},
    [RECORD_FILE_BEGIN] = {"file-begin", EVENTS, "FA", "FILEOPBEGINNEW",
        {FIRST("match", 64), SOURCE}},
    [RECORD_FILE_END] = {"file-end", EVENTS, "FF", "FILEOPENDNEW",
        {FIRST("file", 32), FILE_MATCH, HANDLE, ACTION, SOURCE}},
    [RECORD_OLD_FILE_BEGIN] = {"file-begin", EVENTS, "FB", "FILEOPBEGIN",
        {FIRST("match", 64), SOURCE}},
    [RECORD_OLD_FILE_END] = {"file-end", EVENTS, "FE", "FILEOPEND",
        {FIRST("file", 32), MATCH, ACTION, SOURCE}},
    [RECORD_PUT] = {"put", EVENTS, "T", "TRMAPUT", {TRANSFER}},
    [RECORD_PUT_REMOTE_END] = {"put-remote-end", EVENTS, "U", "URMAPUTRE", {TRANSFER}},
    [RECORD_GET] = {"get", EVENTS, "G", "GRMAGET", {TRANSFER}},
    [RECORD_TRANSFER_END] = {"transfer-end", EVENTS, "M", "MRMAEND",
        {FIRST("remote", 32), COMMUNICATOR, TAG, SOURCE}},
    [RECORD_PROCESS_BEGIN] = {"process-begin", EVENTS, "PB", "PROCESSBEGIN", {{0}}},
    [RECORD_PROCESS_END] = {"process-end", EVENTS, "PE", "PROCESSEND", {{0}}},
    [RECORD_COMMENT] = {"comment", EVENTS, "#", "#EVTCOMMENT", {TEXT}},
    [RECORD_NO_OP] = {"no-op", EVENTS, "N", "NOOP", {{0}}},

    [SNAPSHOT_COMMENT] = {"snapshot-comment", SNAPSHOTS, "TC", "TCOMMENT", {TEXT}},
    [SNAPSHOT_CALL] = {"open-call", SNAPSHOTS, "TE", "TENTER",
        {FIRST("function", 32), SINCE, SOURCE}},
    [SNAPSHOT_SEND] = {"pending-send", SNAPSHOTS, "TS", "TSEND",
        {FIRST("receiver", 32), SINCE, FIELD("communicator", 32, "G", "GROUP"), TAG,
         OPTIONAL("bytes", 32, "L", "LEN", NULL), SOURCE}},
    [SNAPSHOT_FILE] = {"open-file", SNAPSHOTS, "TOF", "TOPENFILE",
        {FIRST("file", 32), SINCE, HANDLE, SOURCE}},
    [SNAPSHOT_COLLECTIVE] = {"open-collective", SNAPSHOTS, "TBC", "TBEGINCOLLOP",
        {FIRST("since", 64), FIELD("collective", 32, "CL", "COLL"), MATCH,
         FIELD("communicator", 32, "G", "GROUP"), ROOT, SENT(64), RECEIVED(64), SOURCE}},
    [SNAPSHOT_FILE_OPERATION] = {"open-file-operation", SNAPSHOTS, "TBF", "TBEGINFILEOP",
        {FIRST("since", 64), FILE_MATCH, SOURCE}},
    [SNAPSHOT_COLLECTIVE_COUNT] = {"collective-count", SNAPSHOTS, "TCOC", "TCOLLOPCOUNT",
        {FIRST("communicator", 32), FIELD("count", 64, "N", "COUNT")}},
    [SNAPSHOT_COUNTER] = {"last-counter", SNAPSHOTS, "TCNT", "TCOUNTER",
        {FIRST("since", 64), FIELD("counter", 32, "CNT", "COUNTER"),
         FIELD("value", 64, "V", "VALUE")}},

    [TOTAL_COMMENT] = {"summary-comment", SUMMARIES, "SC", "SUMCOMMENT", {TEXT}},
    [TOTAL_FUNCTION] = {"function-summary", SUMMARIES, "SF", "SUMFUNCTION",
        {FIRST("function", 32), CALL_TOTALS}},
    [TOTAL_FUNCTION_GROUP] = {"function-group-summary", SUMMARIES, "SG", "SUMFUNCTIONGROUP",
        {FIRST("group", 32), CALL_TOTALS}},
    [TOTAL_MESSAGES] = {"message-summary", SUMMARIES, "SM", "SUMMESSAGE",
        {FIRST("peer", 32), COMMUNICATOR, RENAMED("tag", 32, "T", "TAG", "A"), TRAFFIC}},
    [TOTAL_COLLECTIVES] = {"collective-summary", SUMMARIES, "SCO", "SUMCOLLMESSAGE",
        {FIRST("communicator", 32), FIELD("collective", 32, "CL", "COLL"), TRAFFIC}},
    [TOTAL_FILE] = {"file-summary", SUMMARIES, "SFL", "SUMFILEOPERATION",
        {FIRST("file", 32), FILE_TOTALS}},
    [TOTAL_FILE_GROUP] = {"file-group-summary", SUMMARIES, "SFLG", "SUMFILEGROUPOPERATION",
        {FIRST("group", 32), FILE_TOTALS}},

    [MARKER_DEFINITION] = {"marker-definition", MARKERS, "MD", "MARKERDEF",
        {ID, NAME, FIELD("severity", 32, "Y", "TYPE")}},
    [MARKER_SPOT] = {"marker", MARKERS, "MS", "MARKERSPOT",
        {FIRST("marker", 32), FIELD("time", 64, "T", "TIME"), FIELD("process", 32, "P", "PROCESS"),
         FIELD("text", STRING, "V", "VALUE")}},

    [KEY_VALUE] = {"key-value", ANYWHERE, "K", "KEY",
        {FIRST("key", 32), FIELD("type", 32, "Y", "TYPE"), FIELD("value", DIGITS, "V", "VALUE"),
         OPTIONAL("remaining", 32, "L", "LEN", NULL)}},
};
/* clang-format on */
