#include "trace/otf2/record-table.h"

#include <OTF_Definitions.h>

#include "trace/otf2/record-arguments.h"

/* clang-format off */
#define OTF_NO_RECORD RECORD_UNNUMBERED
#define BARE_ROW(name, type, trait, libotf) {#name, TRAIT_##trait, OTF_##libotf##_RECORD, {{0}}},
#define ROW(name, type, trait, libotf, ...) \
    {#name, TRAIT_##trait, OTF_##libotf##_RECORD, .parameters = {EACH(DESCRIBE, __VA_ARGS__)}},
#define VARYING_TEXT(label) COMPOUND(const char *, pointer, label, TEXT, .flags = RECORD_VARIES)

const struct otf2_kind otf2_kinds[ROW_COUNT] = {
    ROW(Anchor, 0, NONE, DEFVERSION, TEXT("version"), TEXT("creator"), TEXT("description"),
        VARYING_TEXT("machine"), U64("trace-id", TOKEN), U64("locations", 0),
        U64("definitions", TOKEN), U64("event-chunk-size", TOKEN),
        U64("definition-chunk-size", TOKEN), U64("snapshots", TOKEN))
    ROW(AnchorProperty, 0, COMMENT, DEFINITIONCOMMENT, TEXT("name"), TEXT("value"))
    BARE_ROW(Unknown, 0, NONE, UNKNOWN)
    OTF2_BARE_EVENTS(BARE_ROW)
    OTF2_STORED_ROWS(ROW)
};

#define BY_TYPE(name, type, ...) [type] = ROW_##name,

const uint8_t otf2_rows_by_type[CONTENT_COUNT][UINT8_MAX + 1] = {
    [CONTENT_EVENTS] = {OTF2_BARE_EVENTS(BY_TYPE) OTF2_EVENTS(BY_TYPE)},
    [CONTENT_SNAPSHOTS] = {OTF2_SNAPSHOTS(BY_TYPE)},
    [CONTENT_DEFINITIONS] = {OTF2_GLOBAL_DEFINITIONS(BY_TYPE) OTF2_DEFINITIONS(BY_TYPE)},
    [CONTENT_LOCAL_DEFINITIONS] = {OTF2_LOCAL_DEFINITIONS(BY_TYPE) OTF2_DEFINITIONS(BY_TYPE)},
    [CONTENT_MARKERS] = {OTF2_MARKERS(BY_TYPE)},
};
/* clang-format on */

char *otf2_row_words(enum otf2_row row)
{
    GString *words = g_string_new(NULL);
    for (const char *at = otf2_kinds[row].name; *at; at++)
        g_string_append_printf(words, words->len && g_ascii_isupper(*at) ? "-%c" : "%c",
                               g_ascii_tolower(*at));
    return g_string_free(words, FALSE);
}
