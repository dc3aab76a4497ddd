#include "trace/otf1/bead-kinds.h"

#include <OTF_Definitions.h>

/* clang-format off */
#define NAME(of, with) {.type = DATUM_NAME, .flags = (with), .family = (of)}
#define WORDS(...)     {.type = DATUM_WORD, \
                        .vocabulary = (const struct vocabulary[]){__VA_ARGS__, {0}}}
#define ONE_OF(words)  WORDS({UINT64_MAX, words, false})

const struct meaning otf1_meanings[MEANING_COUNT] = {
    [MEANS_ITSELF] = {.type = DATUM_UNSIGNED},
    [MEANS_PATH] = {.type = DATUM_TEXT, .flags = BEAD_PATH},
    [MEANS_TIME] = {.type = DATUM_TIME, .flags = BEAD_VARIES},
    [MEANS_VARYING] = {.type = DATUM_UNSIGNED, .flags = BEAD_VARIES},
    [MEANS_HANDLE] = {.type = DATUM_UNSIGNED, .flags = BEAD_VARIES | BEAD_DETAIL},
    [MEANS_SAMPLE] = {.type = DATUM_UNSIGNED},

    [MEANS_PROCESS] = NAME(TOKEN_PROCESS, 0),
    [MEANS_COMMUNICATOR] = NAME(TOKEN_COMMUNICATOR, BEAD_DETAIL),
    [MEANS_PROCESS_OR_GROUP] = NAME(FAMILY_PROCESS_OR_GROUP, 0),
    [MEANS_RECORDER] = NAME(FAMILY_PROCESS_OR_GROUP, BEAD_VARIES),
    [MEANS_ATTRIBUTE_LIST] = NAME(TOKEN_ATTRIBUTE_LIST, 0),
    [MEANS_FUNCTION] = NAME(TOKEN_FUNCTION, 0),
    [MEANS_FUNCTION_GROUP] = NAME(TOKEN_FUNCTION_GROUP, 0),
    [MEANS_COLLECTIVE] = NAME(TOKEN_COLLECTIVE, 0),
    [MEANS_COUNTER] = NAME(TOKEN_COUNTER, 0),
    [MEANS_COUNTER_GROUP] = NAME(TOKEN_COUNTER_GROUP, 0),
    [MEANS_SOURCE_LINE] = NAME(TOKEN_SOURCE_LINE, BEAD_DETAIL),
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
    enum bead_trait trait;
} natures[RECORD_KIND_COUNT] = {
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

    [RECORD_ENTER] = AS(ENTER, ENTER),
    [RECORD_LEAVE] = AS(LEAVE, LEAVE),
    [RECORD_SEND] = AS(SEND, NONE),
    [RECORD_RECEIVE] = AS(RECEIVE, NONE),
    [RECORD_COUNTER] = AS(COUNTER, COUNTER),
    [RECORD_COLLECTIVE] = AS(COLLOP, NONE),
    [RECORD_COLLECTIVE_BEGIN] = AS(BEGINCOLLOP, NONE),
    [RECORD_COLLECTIVE_END] = AS(ENDCOLLOP, NONE),
    [RECORD_FILE_OPERATION] = AS(FILEOPERATION, FILE),
    [RECORD_FILE_BEGIN] = AS(BEGINFILEOP, FILE),
    [RECORD_FILE_END] = AS(ENDFILEOP, FILE),
    [RECORD_OLD_FILE_BEGIN] = AS(BEGINFILEOP, FILE),
    [RECORD_OLD_FILE_END] = AS(ENDFILEOP, FILE),
    [RECORD_PUT] = AS(RMAPUT, NONE),
    [RECORD_PUT_REMOTE_END] = AS(RMAPUTRE, NONE),
    [RECORD_GET] = AS(RMAGET, NONE),
    [RECORD_TRANSFER_END] = AS(RMAEND, NONE),
    [RECORD_PROCESS_BEGIN] = AS(BEGINPROCESS, NONE),
    [RECORD_PROCESS_END] = AS(ENDPROCESS, NONE),
    [RECORD_COMMENT] = AS(EVENTCOMMENT, NONE),
    [RECORD_NO_OP] = AS(NOOP, NONE),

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
    [MARKER_SPOT] = AS(MARKER, NONE),
};
/* clang-format on */

static void describe_record(enum record_kind record, struct bead_kind *kind)
{
    const struct record_type *type = &record_types[record];
    *kind = (struct bead_kind){
        .name = type->name, .trait = natures[record].trait, .number = natures[record].number};
    for (const struct field *field = type->fields; field->name; field++) {
        unsigned flags = otf1_meanings[field->meaning].flags;
        if (record == MARKER_SPOT &&
            (field->meaning == MEANS_TIME || field->meaning == MEANS_PROCESS))
            flags |= BEAD_CONTEXT;
        kind->fields[kind->field_count++] = (struct bead_field){field->name, flags};
    }
    bool defines = type->files == 1U << FILE_DEFINITIONS || record == MARKER_DEFINITION;
    if (defines && otf1_meanings[type->fields[0].meaning].type == DATUM_NAME)
        kind->fields[0].flags =
            BEAD_SUBJECT | (g_strcmp0(type->fields[0].name, "id") == 0 ? BEAD_OWN_ID : 0U);
}

void otf1_describe_kinds(struct bead_kind kinds[KIND_COUNT])
{
    for (enum record_kind record = 0; record < RECORD_KIND_COUNT; record++)
        describe_record(record, &kinds[record]);
    kinds[KIND_BAD] = (struct bead_kind){"bad", TRAIT_BAD, OTF_UNKNOWN_RECORD, 1, {{"text", 0}}};
    kinds[KIND_STREAM] = (struct bead_kind){
        "stream", TRAIT_VARIES, BEAD_UNNUMBERED, 2, {{"id", 0}, {"processes", 0}}};
}
