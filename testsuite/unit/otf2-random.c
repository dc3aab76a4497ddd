#include "testsuite/unit/otf2-random.h"

#include <check.h>

#include "trace/otf2/writer.h"

#include "trace/otf2/record-arguments.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

enum {
    LAST_TYPE = OTF2_TYPE_LOCATION_GROUP,
    MOST_ITEMS = 60 /* enough for a length of the long form */
};

static const OTF2_Type metric_types[] = {OTF2_TYPE_UINT64, OTF2_TYPE_INT64, OTF2_TYPE_DOUBLE};

struct source {
    GRand *random;
    uint64_t time;
    /* For the arrays of one record.  */
    uint8_t names[MOST_ITEMS], types[MOST_ITEMS];
    uint32_t ids[MOST_ITEMS];
    uint64_t numbers[MOST_ITEMS];
};

static uint32_t below(struct source *source, uint32_t limit)
{
    return (uint32_t)g_rand_int_range(source->random, 0, (gint32)limit);
}

/* Of any length up to WIDTH bytes, and often an extreme.  */
static uint64_t draw_number(struct source *source, unsigned width)
{
    uint64_t all = UINT64_MAX >> (64 - 8 * width);
    const uint64_t extremes[] = {0, all, all - 1, all / 2, all / 2 + 1};
    if (!below(source, 4))
        return extremes[below(source, G_N_ELEMENTS(extremes))];
    uint64_t bits = idmap_pair(g_rand_int(source->random), g_rand_int(source->random));
    return (bits & all) >> below(source, 8 * width);
}

static uint32_t draw_id(struct source *source)
{
    return below(source, 16) ? below(source, COMMON_IDS) : (uint32_t)draw_number(source, 4);
}

static uint8_t draw_type(struct source *source)
{
    return (uint8_t)(1 + below(source, LAST_TYPE));
}

static uint64_t draw_typed(struct source *source, uint64_t type)
{
    return type >= OTF2_TYPE_STRING && below(source, 2) ? draw_id(source) : draw_number(source, 8);
}

static void draw_arrays(struct source *source, const struct parameter *parameter,
                        union argument *argument)
{
    bool samples = parameter->form == FORM_SAMPLES, properties = parameter->form == FORM_PROPERTIES;
    size_t count = argument[samples ? -2 : properties ? -3 : -1].number;
    for (size_t i = 0; i < count; i++) {
        source->names[i] = (uint8_t)below(source, 3);
        source->types[i] = samples ? metric_types[(i + !below(source, 16)) % 3] : draw_type(source);
        source->ids[i] = draw_id(source);
        source->numbers[i] = draw_typed(source, source->types[i]);
    }
    argument->pointer = parameter->form == FORM_REFERENCES ? (void *)source->ids : source->numbers;
    if (samples || properties)
        argument[-1].pointer = source->types;
    if (properties)
        argument[-2].pointer = source->names;
}

static void draw_argument(struct source *source, const struct parameter *parameter,
                          union argument *argument)
{
    static const char *const texts[] = {"", "a", "Grüße, \"all\"\n"};
    if (parameter->form == FORM_TEXT) {
        argument->pointer = texts[below(source, G_N_ELEMENTS(texts))];
    } else if (parameter->form == FORM_TYPED) {
        argument[-1].number = draw_type(source);
        argument->number = draw_typed(source, argument[-1].number);
    } else if (parameter->form == FORM_HIDDEN) {
        argument->number = below(source, 8) ? below(source, 4) : below(source, MOST_ITEMS);
    } else if (parameter->form == FORM_RANK && below(source, 2)) {
        argument->number = below(source, 4);
    } else if (parameter->encoding == ENCODING_COMPOUND) {
        draw_arrays(source, parameter, argument);
    } else {
        argument->number = parameter->encoding == ENCODING_ID
                               ? draw_id(source)
                               : draw_number(source, parameter->width);
    }
}

static struct otf2_record draw_record(struct source *source, enum otf2_row row)
{
    struct otf2_record record = {.row = row};
    for (size_t i = 0; otf2_kinds[row].parameters[i].name; i++)
        draw_argument(source, &otf2_kinds[row].parameters[i], &record.arguments[i]);
    if (row == ROW_BufferFlush)
        record.arguments[0].number = source->time + below(source, 300);
    return record;
}

#define WRITE_BARE(name, ...)                                                                      \
    case ROW_##name:                                                                               \
        return OTF2_EvtWriter_##name(writer, attributes, record->time);
#define WRITE_EVENT(name, type, trait, libotf, ...)                                                \
    case ROW_##name:                                                                               \
        return OTF2_EvtWriter_##name(writer, attributes, record->time, EACH(PASS, __VA_ARGS__));

static OTF2_ErrorCode write_event(OTF2_EvtWriter *writer, OTF2_AttributeList *attributes,
                                  const struct otf2_record *record)
{
    switch (record->row) {
        OTF2_BARE_EVENTS(WRITE_BARE)
        OTF2_EVENTS(WRITE_EVENT)
    default:
        return OTF2_ERROR_INVALID_RECORD;
    }
}

static const enum otf2_row event_rows[] = {OTF2_BARE_EVENTS(ENUMERATE_ROW)
                                               OTF2_EVENTS(ENUMERATE_ROW)};
static const enum otf2_row definition_rows[] = {OTF2_GLOBAL_DEFINITIONS(ENUMERATE_ROW)
                                                    OTF2_DEFINITIONS(ENUMERATE_ROW)};
G_STATIC_ASSERT(G_N_ELEMENTS(event_rows) == 79);

/* All kinds take turns, between records for the fast path.  */
static void write_events(struct source *source, OTF2_EvtWriter *writer, unsigned count)
{
    static const enum otf2_row common[] = {ROW_Enter,
                                           ROW_Leave,
                                           ROW_Metric,
                                           ROW_Enter,
                                           ROW_Leave,
                                           ROW_Metric,
                                           ROW_MpiSend,
                                           ROW_MpiIsend,
                                           ROW_MpiRecv,
                                           ROW_MpiIrecv,
                                           ROW_MpiCollectiveBegin,
                                           ROW_MpiCollectiveEnd};
    OTF2_AttributeList *attributes = OTF2_AttributeList_New();
    for (unsigned i = 0, turn = 0; i < count; i++) {
        source->time += i == count / 2 ? OTF2_USUAL_STEP : below(source, 3) * below(source, 100);
        struct otf2_record record =
            draw_record(source, below(source, 3) ? common[below(source, G_N_ELEMENTS(common))]
                                                 : event_rows[turn++ % 79]);
        record.time = source->time;
        for (uint32_t id = below(source, 8) ? 0 : below(source, 5); id; id--) {
            OTF2_Type type = draw_type(source);
            OTF2_AttributeList_AddAttribute(
                attributes, id, type, (OTF2_AttributeValue){.uint64 = draw_typed(source, type)});
        }
        if (write_event(writer, attributes, &record) != OTF2_SUCCESS)
            ck_abort_msg("libotf2 refuses a %s", otf2_kinds[record.row].name);
    }
    OTF2_AttributeList_Delete(attributes);
}

static void write_local_definitions(struct source *source, OTF2_DefWriter *writer, unsigned seed,
                                    unsigned count)
{
    for (unsigned family = 0; family < MAPPED_FAMILIES; family++) {
        unsigned mode = (seed + family) % 3;
        if (mode > OTF2_ID_MAP_SPARSE)
            continue;
        OTF2_IdMap *map = OTF2_IdMap_Create((OTF2_IdMapMode)mode, COMMON_IDS);
        for (uint64_t id = 0; id < COMMON_IDS - 1; id += 1 + mode * below(source, 3))
            OTF2_IdMap_AddIdPair(map, id, (id + 5) % COMMON_IDS);
        OTF2_DefWriter_WriteMappingTable(writer, (OTF2_MappingType)family, map);
        OTF2_IdMap_Free(map);
    }
    /* Slopes that are multiples of 1/1024 give ties in rounding.  Some are below -1.  */
    for (uint64_t i = 0; i < seed % 5; i++)
        OTF2_DefWriter_WriteClockOffset(
            writer, source->time + 3000 + 1024 * i * (seed % 2 ? 1 : count / 400),
            (int64_t)below(source, 4096) - 2048, 0.5);
}

static void write_definitions(struct source *source, OTF2_GlobalDefWriter *writer)
{
    static const OTF2_MetricMemberRef members[] = {0, 1, 2};
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000, 0, 0, 0);
    OTF2_GlobalDefWriter_WriteLocation(writer, 0, 0, OTF2_LOCATION_TYPE_CPU_THREAD, 0, 0);
    /* The last rank of each communicator is nobody.  */
    static const uint64_t ranks[] = {0, 0, 1};
    OTF2_GlobalDefWriter_WriteGroup(writer, 0, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    0, 1, ranks);
    OTF2_GlobalDefWriter_WriteGroup(writer, 1, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0,
                                    G_N_ELEMENTS(ranks), ranks);
    for (uint32_t id = 0; id < COMMON_IDS; id++) {
        if (id % 4)
            OTF2_GlobalDefWriter_WriteComm(writer, id, 0, 1, OTF2_UNDEFINED_COMM, 0);
        OTF2_GlobalDefWriter_WriteString(writer, id, number_decimal(id).text);
        OTF2_GlobalDefWriter_WriteRegion(writer, id, id, id, id, 0, 0, 0, id, 0, 0);
        OTF2_GlobalDefWriter_WriteMetricMember(writer, id, id, id, 0, 0, metric_types[id % 3], 0, 0,
                                               id);
        OTF2_GlobalDefWriter_WriteMetricClass(writer, id, (uint8_t)(1 + id % 3), members, 0, 0);
    }
    for (size_t i = 0; i < 20 * G_N_ELEMENTS(definition_rows); i++) {
        struct otf2_record record =
            draw_record(source, definition_rows[i % G_N_ELEMENTS(definition_rows)]);
        /* Location 0 stays the only one with events.  */
        if (record.row == ROW_Location)
            record.arguments[0].number = 0;
        ck_assert_int_eq(otf2_write_definition(writer, &record), OTF2_SUCCESS);
    }
}

void random_archive_write(const char *directory, unsigned seed, unsigned count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct source source = {random, .time = 1000000};
    OTF2_Archive *archive =
        otf2_create_archive(directory, "t",
                            &(struct otf2_anchor){.event_chunk_size = RANDOM_CHUNK_SIZE,
                                                  .definition_chunk_size = RANDOM_CHUNK_SIZE});
    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_Archive_OpenDefFiles(archive);
    write_local_definitions(&source, OTF2_Archive_GetDefWriter(archive, 0), seed, count);
    write_events(&source, OTF2_Archive_GetEvtWriter(archive, 0), count);
    write_definitions(&source, OTF2_Archive_GetGlobalDefWriter(archive));
    ck_assert_int_eq(OTF2_Archive_Close(archive), OTF2_SUCCESS);
}
