/* From the arguments of a decoded record to typed values.  */

#include "trace/otf2/record-trace.h"

static const struct value none = {.type = VALUE_NONE};

static struct value text(struct otf2_record_cursor *cursor, const char *string)
{
    return string ? value_from_text(cursor->block, VALUE_TEXT, string, strlen(string)) : none;
}

static struct value process_name(const struct otf2_record_cursor *cursor, uint32_t process)
{
    return value_from_name(cursor->trace->common.defined[process].id, process);
}

static bool is_undefined(enum family family, uint64_t id)
{
    if (family == OF_LOCATION)
        return id == OTF2_UNDEFINED_LOCATION;
    return id >= (family == OF_IO_PARADIGM ? OTF2_UNDEFINED_IO_PARADIGM : OTF2_UNDEFINED_UINT32);
}

static struct value reference(struct otf2_record_cursor *cursor, const char *field,
                              enum family family, uint64_t id)
{
    const struct otf2_record_trace *trace = cursor->trace;
    const struct catalog *catalog = &trace->archive->catalog;
    if (family == OF_NOTHING)
        return value_from_number(VALUE_UNSIGNED, id);
    if (is_undefined(family, id))
        return none;
    /* The ids in a location's own definitions are not the global ones.  */
    if (cursor->process && cursor->common.file->section == SECTION_DEFINITIONS)
        return value_from_name(id, NO_INDEX);
    if (family == OF_STRING && catalog_find(catalog, OF_STRING, id))
        return text(cursor, catalog_text(catalog, (OTF2_StringRef)id));
    uint32_t definition = idmap_get(&trace->definition_of[family], id);
    if (definition == NO_INDEX)
        record_report_undefined(&cursor->common, cursor->line, field, family, id,
                                family == OF_MARKER);
    return family == OF_LOCATION && definition != NO_INDEX ? process_name(cursor, definition)
                                                           : value_from_name(id, definition);
}

static struct value typed(struct otf2_record_cursor *cursor, const char *field, OTF2_Type type,
                          OTF2_AttributeValue value)
{
    const uint64_t unsigneds[] = {value.uint8, value.uint16, value.uint32, value.uint64};
    if (type >= OTF2_TYPE_UINT8 && type <= OTF2_TYPE_UINT64)
        return value_from_number(VALUE_UNSIGNED, unsigneds[type - OTF2_TYPE_UINT8]);
    if (type >= OTF2_TYPE_INT8 && type <= OTF2_TYPE_INT64)
        return value_from_signed(unsigneds[type - OTF2_TYPE_INT8], 8U << (type - OTF2_TYPE_INT8));
    if (type == OTF2_TYPE_FLOAT || type == OTF2_TYPE_DOUBLE)
        return type == OTF2_TYPE_FLOAT ? value_from_real(value.uint32, 32)
                                       : value_from_real(value.uint64, 64);
    if (type < OTF2_TYPE_STRING || type > OTF2_TYPE_LOCATION_GROUP)
        return none;
    return reference(cursor, field, (enum family)(type - OTF2_TYPE_STRING),
                     type == OTF2_TYPE_LOCATION ? value.uint64 : value.uint32);
}

static const struct sides *communicator_of(const struct otf2_record_cursor *cursor,
                                           const struct otf2_record *decoded)
{
    const struct otf2_trace *archive = cursor->trace->archive;
    const struct parameter *parameters = otf2_kinds[decoded->row].parameters;
    size_t i = 0;
    while (parameters[i].family != OF_COMMUNICATOR && parameters[i].family != OF_WINDOW)
        i++;
    if (otf2_id_is_lost(&cursor->decoder.location, parameters[i].family))
        return NULL;
    uint64_t id = decoded->arguments[i].number;
    if (parameters[i].family == OF_WINDOW) {
        const struct entry *window = catalog_find(&archive->catalog, OF_WINDOW, id);
        id = window ? window->window.communicator : OTF2_UNDEFINED_COMM;
    }
    uint32_t position = catalog_position(&archive->catalog, OF_COMMUNICATOR, id);
    return position == NO_INDEX ? NULL : &archive->lookup.communicators[position];
}

/* A rank whose process is not known stays a number.  */
static struct value rank_value(const struct otf2_record_cursor *cursor,
                               const struct otf2_record *decoded, uint64_t rank)
{
    const struct sides *sides = communicator_of(cursor, decoded);
    if (rank == OTF2_COLLECTIVE_ROOT_NONE)
        return none;
    uint32_t own = cursor->rank;
    uint32_t peer = rank == OTF2_COLLECTIVE_ROOT_SELF ? own : NO_INDEX;
    const struct rank_table *ranks = sides ? &lookup_remote_side(sides, own)->ranks : NULL;
    if (ranks && rank < ranks->count)
        peer = ranks->processes[rank];
    else if (ranks && ranks->self && !rank && !sides->second)
        peer = own;
    return peer == NO_INDEX ? value_from_number(VALUE_UNSIGNED, rank) : process_name(cursor, peer);
}

static struct value references(struct otf2_record_cursor *cursor, const struct parameter *parameter,
                               enum family family, const union argument *argument)
{
    struct value list = value_with_items(cursor->block, VALUE_LIST, argument[-1].number);
    for (uint32_t i = 0; i < list.length; i++)
        list.items[i] =
            reference(cursor, parameter->name, family,
                      parameter->form == FORM_MEMBERS ? ((const uint64_t *)argument->pointer)[i]
                                                      : ((const uint32_t *)argument->pointer)[i]);
    return list;
}

/* What the members of a group of TYPE are.  */
static enum family member_family(uint64_t type)
{
    static const enum family families[] = {OF_NOTHING, OF_LOCATION, OF_REGION, OF_METRIC,
                                           OF_LOCATION};
    return type < G_N_ELEMENTS(families) ? families[type] : OF_NOTHING;
}

static struct value samples(struct otf2_record_cursor *cursor, const union argument *argument)
{
    const struct entry *class =
        catalog_metric_class(&cursor->trace->archive->catalog, argument[-3].number);
    const OTF2_Type *types = argument[-1].pointer;
    const OTF2_MetricValue *values = argument->pointer;
    struct value pairs = value_with_items(cursor->block, VALUE_PAIRS, 2 * argument[-2].number);
    for (uint32_t i = 0; i < pairs.length / 2; i++) {
        struct value name = class && i < class->member_count
                                ? reference(cursor, "values", OF_MEMBER, class->members[i])
                                : none;
        pairs.items[2 * i] = name.type == VALUE_NAME ? name : value_from_name(i, NO_INDEX);
        pairs.items[2 * i + 1] = typed(cursor, "values", types[i],
                                       (OTF2_AttributeValue){.uint64 = values[i].unsigned_int});
    }
    return pairs;
}

static struct value properties(struct otf2_record_cursor *cursor, const union argument *argument)
{
    const OTF2_Type *types = argument[-1].pointer;
    const OTF2_AttributeValue *values = argument->pointer;
    struct value list = value_with_items(cursor->block, VALUE_LIST, argument[-3].number);
    for (uint32_t i = 0; i < list.length; i++)
        list.items[i] = typed(cursor, "properties", types[i], values[i]);
    return list;
}

static struct value mapping(struct otf2_record_cursor *cursor, const struct id_mapping *table)
{
    struct value pairs = value_with_items(cursor->block, VALUE_PAIRS, 2 * table->count);
    for (size_t i = 0; i < table->count; i++) {
        pairs.items[2 * i] = value_from_name(table->sparse ? table->ids[2 * i] : i, NO_INDEX);
        pairs.items[2 * i + 1] =
            value_from_number(VALUE_UNSIGNED, table->ids[table->sparse ? 2 * i + 1 : i]);
    }
    return pairs;
}

static struct value value_of(struct otf2_record_cursor *cursor, const struct otf2_record *decoded,
                             const struct parameter *parameter, const union argument *argument)
{
    switch (parameter->form) {
    case FORM_SIGNED:
        return argument->number == (uint64_t)OTF2_UNDEFINED_INT64
                   ? none
                   : value_from_number(VALUE_SIGNED, argument->number);
    case FORM_REAL:
        return value_from_number(VALUE_DOUBLE, argument->number);
    case FORM_TIME:
        return value_from_number(VALUE_TIME, argument->number);
    case FORM_WORDS:
        return value_from_words(cursor->block, parameter->vocabulary, argument->number);
    case FORM_TEXT:
        return text(cursor, argument->pointer);
    case FORM_REFERENCE: {
        struct value name = reference(cursor, parameter->name, parameter->family, argument->number);
        /* Only its own definition shows a location's id rather than its process's.  */
        if (parameter->flags & RECORD_OWN_ID)
            name.number = argument->number;
        return name;
    }
    case FORM_RANK:
        return rank_value(cursor, decoded, argument->number);
    case FORM_TYPED:
        return typed(cursor, parameter->name, (OTF2_Type)argument[-1].number,
                     (OTF2_AttributeValue){.uint64 = argument->number});
    case FORM_SCOPED:
        return argument->number == OTF2_UNDEFINED_UINT64 || argument[-1].number >= SCOPE_KINDS
                   ? none
                   : reference(cursor, parameter->name, parameter->scopes[argument[-1].number],
                               argument->number);
    case FORM_REFERENCES:
        return references(cursor, parameter, parameter->family, argument);
    case FORM_MEMBERS:
        return references(cursor, parameter, member_family(decoded->arguments[2].number), argument);
    case FORM_SAMPLES:
        return samples(cursor, argument);
    case FORM_PROPERTIES:
        return properties(cursor, argument);
    case FORM_MAPPING:
        return mapping(cursor, argument->pointer);
    default:
        return argument->number == OTF2_UNDEFINED_UINT64
                   ? none
                   : value_from_number(VALUE_UNSIGNED, argument->number);
    }
}

static struct value keys(struct otf2_record_cursor *cursor, const struct otf2_record *decoded)
{
    if (!decoded->attribute_count)
        return none;
    struct value pairs =
        value_with_items(cursor->block, VALUE_PAIRS, 2 * (size_t)decoded->attribute_count);
    for (size_t i = 0; i < decoded->attribute_count; i++) {
        const struct otf2_attribute *attribute = &decoded->attributes[i];
        struct value name = reference(cursor, "key", OF_ATTRIBUTE, attribute->id);
        pairs.items[2 * i] =
            name.type == VALUE_NAME ? name : value_from_name(attribute->id, NO_INDEX);
        pairs.items[2 * i + 1] = typed(cursor, "value", attribute->type, attribute->value);
    }
    return pairs;
}

G_GNUC_NO_INLINE static void fill_by_table(struct otf2_record_cursor *cursor, struct record *record,
                                           const struct otf2_record *decoded)
{
    const struct parameter *parameters = otf2_kinds[decoded->row].parameters;
    struct value *value = record->values;
    for (size_t i = 0; parameters[i].name; i++)
        if (parameters[i].form != FORM_HIDDEN)
            *value++ = value_of(cursor, decoded, &parameters[i], &decoded->arguments[i]);
    record->keys = keys(cursor, decoded);
}

void otf2_record_fill(struct otf2_record_cursor *cursor, struct record *record,
                      const struct otf2_record *decoded)
{
    record->values =
        record_block_allocate(cursor->block, cursor->common.trace->kinds[decoded->row].field_count *
                                                 sizeof *record->values);
    bool is_call = (decoded->row == ROW_Enter || decoded->row == ROW_Leave) &&
                   !decoded->attribute_count &&
                   !is_undefined(OF_REGION, decoded->arguments[0].number);
    uint32_t region =
        is_call ? idmap_get(&cursor->trace->definition_of[OF_REGION], decoded->arguments[0].number)
                : NO_INDEX;
    if (G_LIKELY(region != NO_INDEX))
        *record->values = value_from_name(decoded->arguments[0].number, region);
    else
        fill_by_table(cursor, record, decoded);
}
