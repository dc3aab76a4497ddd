#include "trace/otf1/record-kinds.h"

#include <OTF_Definitions.h>

/* clang-format off */
#define NAME(of, with) {.type = VALUE_NAME, .flags = (with), .family = (of)}
#define WORDS(...)     {.type = VALUE_WORD, \
                        .vocabulary = (const struct vocabulary[]){__VA_ARGS__, {0}}}
#define ONE_OF(words)  WORDS({UINT64_MAX, words, false})

const struct meaning otf1_meanings[MEANING_COUNT] = {
    [MEANS_ITSELF] = {.type = VALUE_UNSIGNED},
    [MEANS_PATH] = {.type = VALUE_TEXT, .flags = RECORD_PATH},
    [MEANS_TIME] = {.type = VALUE_TIME, .flags = RECORD_VARIES},
    [MEANS_VARYING] = {.type = VALUE_UNSIGNED, .flags = RECORD_VARIES},
    [MEANS_HANDLE] = {.type = VALUE_UNSIGNED, .flags = RECORD_VARIES | RECORD_DETAIL},
    [MEANS_SAMPLE] = {.type = VALUE_UNSIGNED},

    [MEANS_PROCESS] = NAME(TOKEN_PROCESS, 0),
    [MEANS_COMMUNICATOR] = NAME(TOKEN_COMMUNICATOR, RECORD_DETAIL),
    [MEANS_PROCESS_OR_GROUP] = NAME(FAMILY_PROCESS_OR_GROUP, 0),
    [MEANS_RECORDER] = NAME(FAMILY_PROCESS_OR_GROUP, RECORD_VARIES),
    [MEANS_ATTRIBUTE_LIST] = NAME(TOKEN_ATTRIBUTE_LIST, 0),
    [MEANS_FUNCTION] = NAME(TOKEN_FUNCTION, 0),
    [MEANS_FUNCTION_GROUP] = NAME(TOKEN_FUNCTION_GROUP, 0),
    [MEANS_COLLECTIVE] = NAME(TOKEN_COLLECTIVE, 0),
    [MEANS_COUNTER] = NAME(TOKEN_COUNTER, 0),
    [MEANS_COUNTER_GROUP] = NAME(TOKEN_COUNTER_GROUP, 0),
    [MEANS_SOURCE_LINE] = NAME(TOKEN_SOURCE_LINE, RECORD_DETAIL),
    [MEANS_SOURCE_FILE] = NAME(TOKEN_SOURCE_FILE, 0),
    [MEANS_FILE] = NAME(TOKEN_FILE, 0),
    [MEANS_FILE_GROUP] = NAME(TOKEN_FILE_GROUP, 0),
    [MEANS_KEY] = NAME(TOKEN_KEY, 0),
    [MEANS_MARKER] = NAME(FAMILY_MARKER, 0),

    [MEANS_ATTRIBUTE] = ONE_OF("unknown mpi-rank pthread openmp-thread cell-spu-thread "
        "has-group-counters has-calls communicator cuda-thread master-thread"),
    [MEANS_CLASS] = ONE_OF("unknown barrier one-to-all all-to-one all-to-all"),
    [MEANS_PROPERTIES] = WORDS(
        {0x3, "accumulating absolute", false},
        {0xc, "since-start point since-last until-next", false},
        {0x1e0, "u64 i64 u32 i32 u16 i16 - - float double", false}),
    [MEANS_ACTION] = WORDS(
        {0x1f, "open close read write seek unlink rename dup sync lock unlock "
               "- - - - - - - - - - - - - - - - - - - - other", false},
        {0x7e0, "failed asynchronous collective direct synchronous read-lock", true}),
    [MEANS_SEVERITY] = ONE_OF("unknown error warning hint"),
    [MEANS_POINT_KIND] = ONE_OF("snapshot summary inline-snapshot"),
    [MEANS_KEY_TYPE] = ONE_OF("char i8 u8 i16 u16 i32 u32 i64 u64 float double bytes"),
};

#define AS(libotf, with) {OTF_##libotf##_RECORD, TRAIT_##with}

static const struct {
    int number;
    enum record_trait trait;
} natures[OTF1_KIND_COUNT] = {
    [DEFINE_VERSION] = AS(DEFVERSION, NONE),
    [DEFINE_UNIQUE_ID] = AS(DEFUNIQUEID, VARIES),
    [DEFINE_CREATOR] = AS(DEFCREATOR, NONE),
    [DEFINE_COMMENT] = AS(DEFINITIONCOMMENT, COMMENT),
    [DEFINE_RESOLUTION] = AS(DEFTIMERRESOLUTION, VARIES),
    [DEFINE_TIME_RANGE] = AS(DEFTIMERANGE, VARIES),
    [DEFINE_PROCESS] = AS(DEFPROCESS, NONE),
    [DEFINE_PROCESS_GROUP] = AS(DEFPROCESSGROUP, NONE),
    [DEFINE_ATTRIBUTE_LIST] = AS(DEFATTRLIST, NONE),
    [DEFINE_ATTRIBUTES_OF] = AS(DEFPROCESSORGROUPATTR, NONE),
    [DEFINE_SUBSTITUTES] = AS(DEFPROCESSSUBSTITUTES, NONE),
    [DEFINE_FUNCTION] = AS(DEFFUNCTION, NONE),
    [DEFINE_FUNCTION_GROUP] = AS(DEFFUNCTIONGROUP, NONE),
    [DEFINE_COLLECTIVE] = AS(DEFCOLLOP, NONE),
    [DEFINE_COUNTER] = AS(DEFCOUNTER, NONE),
    [DEFINE_COUNTER_GROUP] = AS(DEFCOUNTERGROUP, NONE),
    [DEFINE_COUNTER_ASSIGNMENT] = AS(DEFCOUNTERASSIGNMENTS, NONE),
    [DEFINE_SOURCE_LINE] = AS(DEFSCL, NONE),
    [DEFINE_SOURCE_FILE] = AS(DEFSCLFILE, NONE),
    [DEFINE_FILE] = AS(DEFFILE, NONE),
    [DEFINE_FILE_GROUP] = AS(DEFFILEGROUP, NONE),
    [DEFINE_KEY] = AS(DEFKEYVALUE, NONE),
    [DEFINE_SAMPLE_POINT] = AS(DEFAUXSAMPLEPOINT, VARIES),

    [OTF1_ENTER] = AS(ENTER, ENTER),
    [OTF1_LEAVE] = AS(LEAVE, LEAVE),
    [OTF1_SEND] = AS(SEND, NONE),
    [OTF1_RECEIVE] = AS(RECEIVE, NONE),
    [OTF1_COUNTER] = AS(COUNTER, COUNTER),
    [OTF1_COLLECTIVE] = AS(COLLOP, NONE),
    [OTF1_COLLECTIVE_BEGIN] = AS(BEGINCOLLOP, NONE),
    [OTF1_COLLECTIVE_END] = AS(ENDCOLLOP, NONE),
    [OTF1_FILE_OPERATION] = AS(FILEOPERATION, FILE),
    [OTF1_FILE_BEGIN] = AS(BEGINFILEOP, FILE),
    [OTF1_FILE_END] = AS(ENDFILEOP, FILE),
    [OTF1_OLD_FILE_BEGIN] = AS(BEGINFILEOP, FILE),
    [OTF1_OLD_FILE_END] = AS(ENDFILEOP, FILE),
    [OTF1_PUT] = AS(RMAPUT, NONE),
    [OTF1_PUT_REMOTE_END] = AS(RMAPUTRE, NONE),
    [OTF1_GET] = AS(RMAGET, NONE),
    [OTF1_TRANSFER_END] = AS(RMAEND, NONE),
    [OTF1_PROCESS_BEGIN] = AS(BEGINPROCESS, NONE),
    [OTF1_PROCESS_END] = AS(ENDPROCESS, NONE),
    [OTF1_COMMENT] = AS(EVENTCOMMENT, NONE),
    [OTF1_NO_OP] = AS(NOOP, NONE),

    [SNAPSHOT_COMMENT] = AS(SNAPSHOTCOMMENT, SNAPSHOT),
    [SNAPSHOT_CALL] = AS(ENTERSNAPSHOT, SNAPSHOT),
    [SNAPSHOT_SEND] = AS(SENDSNAPSHOT, SNAPSHOT),
    [SNAPSHOT_FILE] = AS(OPENFILESNAPSHOT, SNAPSHOT),
    [SNAPSHOT_COLLECTIVE] = AS(BEGINCOLLOPSNAPSHOT, SNAPSHOT),
    [SNAPSHOT_FILE_OPERATION] = AS(BEGINFILEOPSNAPSHOT, SNAPSHOT),
    [SNAPSHOT_COLLECTIVE_COUNT] = AS(COLLOPCOUNTSNAPSHOT, SNAPSHOT),
    [SNAPSHOT_COUNTER] = AS(COUNTERSNAPSHOT, SNAPSHOT),

    [TOTAL_COMMENT] = AS(SUMMARYCOMMENT, NONE),
    [TOTAL_FUNCTION] = AS(FUNCTIONSUMMARY, NONE),
    [TOTAL_FUNCTION_GROUP] = AS(FUNCTIONGROUPSUMMARY, NONE),
    [TOTAL_MESSAGES] = AS(MESSAGESUMMARY, NONE),
    [TOTAL_COLLECTIVES] = AS(COLLOPSUMMARY, NONE),
    [TOTAL_FILE] = AS(FILEOPERATIONSUMMARY, FILE),
    [TOTAL_FILE_GROUP] = AS(FILEGROUPOPERATIONSUMMARY, FILE),

    [MARKER_DEFINITION] = AS(DEFMARKER, NONE),
    [MARKER_OCCURRENCE] = AS(MARKER, NONE),
};
/* clang-format on */

static void describe_record(enum otf1_kind parsed, struct record_kind *kind)
{
    const struct otf1_record_type *type = &otf1_record_types[parsed];
    *kind = (struct record_kind){
        .name = type->name, .trait = natures[parsed].trait, .number = natures[parsed].number};
    for (const struct field *field = type->fields; field->name; field++) {
        unsigned flags = otf1_meanings[field->meaning].flags;
        if (parsed == MARKER_OCCURRENCE &&
            (field->meaning == MEANS_TIME || field->meaning == MEANS_PROCESS))
            flags |= RECORD_CONTEXT;
        kind->fields[kind->field_count++] = (struct record_field){field->name, flags};
    }
    bool defines = type->files == 1U << FILE_DEFINITIONS || parsed == MARKER_DEFINITION;
    if (defines && otf1_meanings[type->fields[0].meaning].type == VALUE_NAME)
        kind->fields[0].flags =
            RECORD_SUBJECT | (g_strcmp0(type->fields[0].name, "id") == 0 ? RECORD_OWN_ID : 0U);
}

void otf1_describe_kinds(struct record_kind kinds[KIND_COUNT])
{
    for (enum otf1_kind parsed = 0; parsed < OTF1_KIND_COUNT; parsed++)
        describe_record(parsed, &kinds[parsed]);
    kinds[KIND_BAD] = (struct record_kind){"bad", TRAIT_BAD, OTF_UNKNOWN_RECORD, 1, {{"text", 0}}};
    kinds[KIND_STREAM] = (struct record_kind){
        "stream", TRAIT_VARIES, RECORD_UNNUMBERED, 2, {{"id", 0}, {"processes", 0}}};
}
