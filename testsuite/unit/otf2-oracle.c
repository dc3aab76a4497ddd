/* A callback of libotf2 for every record.  The compiler checks their types against the table's.  */

#include <check.h>

#include "testsuite/unit/otf2-random.h"

#include "trace/otf2/record-arguments.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

enum {
    MOST_ATTRIBUTES = 8
};

static void put(GArray *numbers, uint64_t number)
{
    g_array_append_val(numbers, number);
}

/* The bytes beyond the type's width mean nothing.  */
static void put_typed(GArray *numbers, uint64_t type, OTF2_AttributeValue value)
{
    put(numbers, type);
    if (type == OTF2_TYPE_UINT8 || type == OTF2_TYPE_INT8)
        put(numbers, value.uint8);
    else if (type == OTF2_TYPE_UINT16 || type == OTF2_TYPE_INT16)
        put(numbers, value.uint16);
    else if (type == OTF2_TYPE_UINT64 || type == OTF2_TYPE_INT64 || type == OTF2_TYPE_DOUBLE ||
             type == OTF2_TYPE_LOCATION)
        put(numbers, value.uint64);
    else
        put(numbers, value.uint32);
}

static void flatten_argument(GArray *numbers, const struct parameter *parameter,
                             const union argument *argument)
{
    enum argument_form form = parameter->form;
    if (parameter->encoding != ENCODING_COMPOUND)
        put(numbers, argument->number);
    else if (form == FORM_TEXT)
        put(numbers, g_str_hash(argument->pointer));
    else if (form == FORM_TYPED)
        put_typed(numbers, argument[-1].number, argument->value);
    for (size_t i = 0; form == FORM_REFERENCES && i < argument[-1].number; i++)
        put(numbers, ((const uint32_t *)argument->pointer)[i]);
    for (size_t i = 0; form == FORM_MEMBERS && i < argument[-1].number; i++)
        put(numbers, ((const uint64_t *)argument->pointer)[i]);
    if (form != FORM_SAMPLES && form != FORM_PROPERTIES)
        return;
    for (size_t i = 0; i < argument[form == FORM_SAMPLES ? -2 : -3].number; i++) {
        if (form == FORM_PROPERTIES)
            put(numbers, ((const uint8_t *)argument[-2].pointer)[i]);
        put_typed(numbers, ((const uint8_t *)argument[-1].pointer)[i],
                  ((const OTF2_AttributeValue *)argument->pointer)[i]);
    }
}

void flatten_record(GArray *numbers, const struct otf2_record *record)
{
    put(numbers, record->row);
    put(numbers, record->time);
    const struct parameter *parameters = otf2_kinds[record->row].parameters;
    for (size_t i = 0; parameters[i].name; i++)
        flatten_argument(numbers, &parameters[i], &record->arguments[i]);
    put(numbers, record->attribute_count);
    for (uint32_t i = 0; i < record->attribute_count; i++) {
        put(numbers, record->attributes[i].id);
        put_typed(numbers, record->attributes[i].type, record->attributes[i].value);
    }
}

static OTF2_CallbackCode take(void *numbers, struct otf2_record record,
                              const OTF2_AttributeList *list)
{
    struct otf2_attribute attributes[MOST_ATTRIBUTES];
    record.attribute_count = list ? OTF2_AttributeList_GetNumberOfElements(list) : 0;
    record.attributes = attributes;
    for (uint32_t i = 0; i < record.attribute_count; i++)
        OTF2_AttributeList_GetAttributeByIndex(list, i, &attributes[i].id, &attributes[i].type,
                                               &attributes[i].value);
    flatten_record(numbers, &record);
    return OTF2_CALLBACK_SUCCESS;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* NAMED(F, a, b) is F(n2, a), F(n1, b).  */
#define NAMED1(F, a)       F(n1, a)
#define NAMED2(F, a, ...)  F(n2, a), NAMED1(F, __VA_ARGS__)
#define NAMED3(F, a, ...)  F(n3, a), NAMED2(F, __VA_ARGS__)
#define NAMED4(F, a, ...)  F(n4, a), NAMED3(F, __VA_ARGS__)
#define NAMED5(F, a, ...)  F(n5, a), NAMED4(F, __VA_ARGS__)
#define NAMED6(F, a, ...)  F(n6, a), NAMED5(F, __VA_ARGS__)
#define NAMED7(F, a, ...)  F(n7, a), NAMED6(F, __VA_ARGS__)
#define NAMED8(F, a, ...)  F(n8, a), NAMED7(F, __VA_ARGS__)
#define NAMED9(F, a, ...)  F(n9, a), NAMED8(F, __VA_ARGS__)
#define NAMED10(F, a, ...) F(n10, a), NAMED9(F, __VA_ARGS__)
#define NAMED(F, ...) ELEVENTH(__VA_ARGS__, NAMED10, NAMED9, NAMED8, NAMED7, NAMED6, NAMED5, \
                               NAMED4, NAMED3, NAMED2, NAMED1, 0)(F, __VA_ARGS__)

#define STORE_number(name)  {.number = (uint64_t)name}
#define STORE_pointer(name) {.pointer = name}
#define STORE_value(name)   {.value = name}
#define DECLARE(name, argument) C_TYPE argument name
#define STORE(name, argument)   G_PASTE(STORE_, MEMBER_OF argument)(name)

#define EVENT_START OTF2_LocationRef location G_GNUC_UNUSED, OTF2_TimeStamp time, \
                    uint64_t position G_GNUC_UNUSED, void *data, OTF2_AttributeList *list
#define ON_BARE_EVENT(name, ...) \
    static OTF2_CallbackCode on_##name(EVENT_START) \
    { \
        return take(data, (struct otf2_record){ROW_##name, .time = time}, list); \
    }
#define ON_EVENT(name, type, trait, libotf, ...) \
    static OTF2_CallbackCode on_##name(EVENT_START, NAMED(DECLARE, __VA_ARGS__)) \
    { \
        return take(data, (struct otf2_record){ROW_##name, .time = time, \
                                               .arguments = {NAMED(STORE, __VA_ARGS__)}}, list); \
    }
#define ON_DEFINITION(name, type, trait, libotf, ...) \
    static OTF2_CallbackCode on_##name(void *data, NAMED(DECLARE, __VA_ARGS__)) \
    { \
        return take(data, (struct otf2_record){ROW_##name, \
                                               .arguments = {NAMED(STORE, __VA_ARGS__)}}, NULL); \
    }

OTF2_BARE_EVENTS(ON_BARE_EVENT)
OTF2_EVENTS(ON_EVENT)
OTF2_GLOBAL_DEFINITIONS(ON_DEFINITION)
OTF2_DEFINITIONS(ON_DEFINITION)

#define SET_EVENT(name, ...) OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, on_##name);
#define SET_DEFINITION(name, ...) \
    OTF2_GlobalDefReaderCallbacks_Set##name##Callback(callbacks, on_##name);

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

static OTF2_ErrorCode read_events(OTF2_Reader *archive, GArray *numbers)
{
    uint64_t count = 0;
    OTF2_Reader_SelectLocation(archive, 0);
    OTF2_Reader_OpenDefFiles(archive);
    OTF2_Reader_OpenEvtFiles(archive);
    OTF2_EvtReader *reader = OTF2_Reader_GetEvtReader(archive, 0);
    OTF2_Reader_ReadAllLocalDefinitions(archive, OTF2_Reader_GetDefReader(archive, 0), &count);
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    OTF2_BARE_EVENTS(SET_EVENT);
    OTF2_EVENTS(SET_EVENT);
    OTF2_Reader_RegisterEvtCallbacks(archive, reader, callbacks, numbers);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    return OTF2_Reader_ReadAllLocalEvents(archive, reader, &count);
}

static OTF2_ErrorCode read_definitions(OTF2_Reader *archive, GArray *numbers)
{
    uint64_t count = 0;
    OTF2_GlobalDefReader *reader = OTF2_Reader_GetGlobalDefReader(archive);
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GLOBAL_DEFINITIONS(SET_DEFINITION);
    OTF2_DEFINITIONS(SET_DEFINITION);
    OTF2_Reader_RegisterGlobalDefCallbacks(archive, reader, callbacks, numbers);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    return OTF2_Reader_ReadAllGlobalDefinitions(archive, reader, &count);
}

GArray *oracle_read(const char *anchor, bool events)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    OTF2_Reader *archive = OTF2_Reader_Open(anchor);
    ck_assert_ptr_nonnull(archive);
    OTF2_Reader_SetSerialCollectiveCallbacks(archive);
    ck_assert_int_eq((events ? read_events : read_definitions)(archive, numbers), OTF2_SUCCESS);
    OTF2_Reader_Close(archive);
    return numbers;
}
