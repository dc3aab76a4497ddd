#include "trace/otf2/record-table.h"

#include <OTF_Definitions.h>

#include "trace/otf2/editing.h"
#include "trace/otf2/record-rows.h"
#include "util/i18n.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* An argument is (its C type, how it is stored, its struct parameter...).  */
#define AS_NUMBER(argument)  {.number = (uint64_t)(argument)}
#define AS_REAL(argument)    {.real = (argument)}
#define AS_POINTER(argument) {.pointer = (argument)}
#define AS_VALUE(argument)   {.number = (argument).uint64}

#define TOKEN (RECORD_VARIES | RECORD_DETAIL)
#define SCALAR(type, label, shape, with) (type, AS_NUMBER, label, FORM_##shape, .flags = (with))
#define U32(label, with)  SCALAR(uint32_t, label, UNSIGNED, with)
#define U64(label, with)  SCALAR(uint64_t, label, UNSIGNED, with)
#define I64(label)        SCALAR(int64_t, label, SIGNED, 0)
#define TIME(label, with) SCALAR(uint64_t, label, TIME, RECORD_VARIES | (with))
#define RANK(label)       SCALAR(uint32_t, label, RANK, 0)
#define LENGTH(type)      SCALAR(type, "", HIDDEN, 0)
#define REAL(label)       (double, AS_REAL, label, FORM_REAL, .flags = 0)
#define TEXT(label)       (const char *, AS_POINTER, label, FORM_TEXT, .flags = 0)
#define TYPED(label)      (OTF2_AttributeValue, AS_VALUE, label, FORM_TYPED, .flags = 0)
#define HIDDEN(type)      (const type *, AS_POINTER, "", FORM_HIDDEN, .flags = 0)
#define ARRAY(type, label, shape, of, with) \
    (const type *, AS_POINTER, label, FORM_##shape, with, .family = OF_##of)
#define POINTS(type, of, label, with) (type, AS_NUMBER, label, FORM_REFERENCE, with, .family = (of))
#define LINK(of, label, with)    POINTS(uint32_t, of, label, with)
#define REF(of, label, with)     LINK(OF_##of, label, with)
#define LOCATION(label, with)    POINTS(uint64_t, OF_LOCATION, label, with)
#define IO_PARADIGM(label, with) POINTS(uint8_t, OF_IO_PARADIGM, label, with)
#define SCOPED(label, ...) \
    (uint64_t, AS_NUMBER, label, FORM_SCOPED, .scopes = (const enum family[]){__VA_ARGS__})
#define WORDS(type, label, ...) \
    (type, AS_NUMBER, label, FORM_WORDS, \
     .vocabulary = (const struct vocabulary[]){__VA_ARGS__, {0, NULL, false}})
#define ONE_OF(label, words) WORDS(uint8_t, label, {UINT8_MAX, words, false})
#define FLAGS(label, words)  WORDS(uint32_t, label, {UINT32_MAX, words, true})

/* EACH(F, a, b) is F(n2, a), F(n1, b).  */
#define EACH1(F, a)       F(n1, a)
#define EACH2(F, a, ...)  F(n2, a), EACH1(F, __VA_ARGS__)
#define EACH3(F, a, ...)  F(n3, a), EACH2(F, __VA_ARGS__)
#define EACH4(F, a, ...)  F(n4, a), EACH3(F, __VA_ARGS__)
#define EACH5(F, a, ...)  F(n5, a), EACH4(F, __VA_ARGS__)
#define EACH6(F, a, ...)  F(n6, a), EACH5(F, __VA_ARGS__)
#define EACH7(F, a, ...)  F(n7, a), EACH6(F, __VA_ARGS__)
#define EACH8(F, a, ...)  F(n8, a), EACH7(F, __VA_ARGS__)
#define EACH9(F, a, ...)  F(n9, a), EACH8(F, __VA_ARGS__)
#define EACH10(F, a, ...) F(n10, a), EACH9(F, __VA_ARGS__)
#define ELEVENTH(a, b, c, d, e, f, g, h, i, j, k, ...) k
#define EACH(F, ...) ELEVENTH(__VA_ARGS__, EACH10, EACH9, EACH8, EACH7, EACH6, EACH5, EACH4, \
                              EACH3, EACH2, EACH1, 0)(F, __VA_ARGS__)

#define C_TYPE(type, ...)           type
#define STORER(type, store, ...)    store
#define INITIALISER(type, store, ...) {__VA_ARGS__}
#define DECLARE(name, argument)     C_TYPE argument name
#define STORE(name, argument)       STORER argument(name)
#define DESCRIBE(name, argument)    INITIALISER argument

#define WITH_ARGUMENTS(X) \
    EVENTS(X) GLOBAL_DEFINITIONS(X) DEFINITIONS(X) LOCAL_DEFINITIONS(X) MARKERS(X)

#define ENUMERATE(name, ...) ROW_##name,
enum {
    LAST_OWN_ROW = ROW_UNKNOWN,
    BARE_EVENTS(ENUMERATE)
    WITH_ARGUMENTS(ENUMERATE)
};

#define OTF_NO_RECORD RECORD_UNNUMBERED
#define BARE_ROW(name, trait, libotf) {#name, TRAIT_##trait, OTF_##libotf##_RECORD, {{0}}},
#define ROW(name, trait, libotf, ...) \
    {#name, TRAIT_##trait, OTF_##libotf##_RECORD, .parameters = {EACH(DESCRIBE, __VA_ARGS__)}},
#define VARYING_TEXT(label) (const char *, AS_POINTER, label, FORM_TEXT, .flags = RECORD_VARIES)

const struct otf2_record otf2_records[] = {
    ROW(Anchor, NONE, DEFVERSION, TEXT("version"), TEXT("creator"), TEXT("description"),
        VARYING_TEXT("machine"), U64("trace-id", TOKEN), U64("locations", 0),
        U64("definitions", TOKEN), U64("event-chunk-size", TOKEN),
        U64("definition-chunk-size", TOKEN), U64("snapshots", TOKEN))
    ROW(AnchorProperty, NONE, DEFINITIONCOMMENT, TEXT("name"), TEXT("value"))
    BARE_ROW(Unknown, NONE, UNKNOWN)
    BARE_EVENTS(BARE_ROW)
    WITH_ARGUMENTS(ROW)
};
/* clang-format on */

const unsigned otf2_record_count = G_N_ELEMENTS(otf2_records);

static OTF2_CallbackCode deliver(void *data, unsigned row, const union argument *arguments,
                                 uint64_t time, const OTF2_AttributeList *attributes)
{
    struct recipient *recipient = data;
    recipient->take(recipient, &(struct arrival){row, arguments, time, attributes});
    return OTF2_CALLBACK_SUCCESS;
}

/* clang-format off */
#define ARGUMENTS(...) (const union argument[]){EACH(STORE, __VA_ARGS__)}
#define EVENT_START OTF2_LocationRef location G_GNUC_UNUSED, OTF2_TimeStamp time, \
                    uint64_t position G_GNUC_UNUSED, void *data, OTF2_AttributeList *attributes

#define ON_BARE_EVENT(name, ...) \
    static OTF2_CallbackCode on_##name(EVENT_START) \
    { \
        return deliver(data, ROW_##name, NULL, time, attributes); \
    }
#define ON_EVENT(name, trait, libotf, ...) \
    static OTF2_CallbackCode on_##name(EVENT_START, EACH(DECLARE, __VA_ARGS__)) \
    { \
        return deliver(data, ROW_##name, ARGUMENTS(__VA_ARGS__), time, attributes); \
    }
#define ON_DEFINITION(name, trait, libotf, ...) \
    static OTF2_CallbackCode on_##name(void *data, EACH(DECLARE, __VA_ARGS__)) \
    { \
        return deliver(data, ROW_##name, ARGUMENTS(__VA_ARGS__), 0, NULL); \
    }

ON_BARE_EVENT(UNKNOWN, NONE)
BARE_EVENTS(ON_BARE_EVENT)
EVENTS(ON_EVENT)
GLOBAL_DEFINITIONS(ON_DEFINITION)
DEFINITIONS(ON_DEFINITION)
LOCAL_DEFINITIONS(ON_DEFINITION)
MARKERS(ON_DEFINITION)

#define SET_EVENT(name, ...)  OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, on_##name);
#define SET_LOCAL(name, ...)  OTF2_DefReaderCallbacks_Set##name##Callback(callbacks, on_##name);
#define SET_GLOBAL(name, ...) \
    OTF2_GlobalDefReaderCallbacks_Set##name##Callback(callbacks, on_##name);
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

static OTF2_CallbackCode on_unknown_definition(void *data)
{
    return deliver(data, ROW_UNKNOWN, NULL, 0, NULL);
}

/* Records that new tracers no longer write are still to be shown.  */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

OTF2_EvtReaderCallbacks *otf2_delivering_callbacks(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    OTF2_EvtReaderCallbacks_SetUnknownCallback(callbacks, on_UNKNOWN);
    BARE_EVENTS(SET_EVENT);
    EVENTS(SET_EVENT);
    return callbacks;
}

bool otf2_deliver_definitions(struct otf2_archive *archive, struct recipient *recipient,
                              struct diagnostics *diagnostics)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetUnknownCallback(callbacks, on_unknown_definition);
    GLOBAL_DEFINITIONS(SET_GLOBAL);
    DEFINITIONS(SET_GLOBAL);
    bool whole = otf2_read_global_definitions(archive, callbacks, recipient, diagnostics);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    return whole;
}

bool otf2_deliver_local_definitions(struct otf2_archive *archive, OTF2_LocationRef location,
                                    struct recipient *recipient, struct diagnostics *diagnostics)
{
    OTF2_DefReaderCallbacks *callbacks = OTF2_DefReaderCallbacks_New();
    OTF2_DefReaderCallbacks_SetUnknownCallback(callbacks, on_unknown_definition);
    LOCAL_DEFINITIONS(SET_LOCAL);
    DEFINITIONS(SET_LOCAL);
    bool whole = otf2_read_local_definitions(archive, location, callbacks, recipient, diagnostics);
    OTF2_DefReaderCallbacks_Delete(callbacks);
    return whole;
}

bool otf2_deliver_markers(struct otf2_archive *archive, struct recipient *recipient,
                          struct diagnostics *diagnostics)
{
    if (editing_read_markers(archive, on_DefMarker, on_Marker, recipient))
        return true;
    g_autofree char *path = otf2_global_path(archive->anchor, ".marker");
    diagnostics_add(diagnostics, SEVERITY_DAMAGE, (struct place){path, 0},
                    _("is damaged; using the markers that can be read"));
    return false;
}
