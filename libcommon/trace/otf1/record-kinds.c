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
/* clang-format on */

static void describe_record(enum otf1_kind row, struct record_kind *kind)
{
    const struct otf1_record_type *type = &otf1_record_types[row];
    *kind = (struct record_kind){.name = type->name, .trait = type->trait, .number = type->number};
    for (const struct field *field = type->fields; field->name; field++) {
        unsigned flags = otf1_meanings[field->meaning].flags;
        if (row == MARKER_OCCURRENCE &&
            (field->meaning == MEANS_TIME || field->meaning == MEANS_PROCESS))
            flags |= RECORD_CONTEXT;
        kind->fields[kind->field_count++] = (struct record_field){field->name, flags};
    }
    bool defines = type->files == 1U << FILE_DEFINITIONS || row == MARKER_DEFINITION;
    if (defines && otf1_meanings[type->fields[0].meaning].type == VALUE_NAME)
        kind->fields[0].flags =
            RECORD_SUBJECT | (g_strcmp0(type->fields[0].name, "id") == 0 ? RECORD_OWN_ID : 0U);
}

void otf1_describe_kinds(struct record_kind kinds[KIND_COUNT])
{
    for (enum otf1_kind row = 0; row < OTF1_KIND_COUNT; row++)
        describe_record(row, &kinds[row]);
    kinds[KIND_BAD] = (struct record_kind){"bad", TRAIT_BAD, OTF_UNKNOWN_RECORD, 1, {{"text", 0}}};
    kinds[KIND_STREAM] = (struct record_kind){
        "stream", TRAIT_VARIES, RECORD_UNNUMBERED, 2, {{"id", 0}, {"processes", 0}}};
}
