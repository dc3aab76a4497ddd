#include "trace/otf2/decoder.h"

#include <errno.h>

#include "trace/otf2/versions.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/paths.h"

#include "trace/otf2/record-arguments.h"

OTF2_INLINE uint32_t take_id(const struct otf2_decoder *decoder, struct otf2_input *input,
                             enum family family)
{
    uint64_t id = otf2_take_compressed(input, sizeof(uint32_t));
    return (uint32_t)(family < MAPPED_FAMILIES ? otf2_map(&decoder->location, family, id) : id);
}

static OTF2_AttributeValue take_typed(const struct otf2_decoder *decoder, struct otf2_input *input,
                                      uint64_t type)
{
    OTF2_AttributeValue value = {.uint64 = 0};
    if (type == OTF2_TYPE_UINT8 || type == OTF2_TYPE_INT8)
        value.uint8 = (uint8_t)otf2_take_fixed(input, 1);
    else if (type == OTF2_TYPE_UINT16 || type == OTF2_TYPE_INT16)
        value.uint16 = (uint16_t)otf2_take_fixed(input, 2);
    else if (type == OTF2_TYPE_UINT32 || type == OTF2_TYPE_INT32)
        value.uint32 = (uint32_t)otf2_take_compressed(input, 4);
    else if (type == OTF2_TYPE_FLOAT)
        value.uint32 = (uint32_t)otf2_take_fixed(input, 4);
    else if (type == OTF2_TYPE_DOUBLE)
        value.uint64 = otf2_take_fixed(input, 8);
    else if (type == OTF2_TYPE_LOCATION)
        value.uint64 = otf2_map(&decoder->location, OF_LOCATION, otf2_take_compressed(input, 8));
    else if (type >= OTF2_TYPE_STRING && type < OTF2_TYPE_STRING + MAPPED_FAMILIES)
        value.uint32 = take_id(decoder, input, (enum family)(type - OTF2_TYPE_STRING));
    else
        value.uint64 = otf2_take_compressed(input, 8);
    return value;
}

/* Each element takes a byte at least.  Returns COUNT, or 0 if there cannot be so many.  */
static size_t check_count(struct otf2_input *input, uint64_t count)
{
    input->garbled |= input->next > input->end || count > (uint64_t)(input->end - input->next);
    return input->garbled ? 0 : count;
}

/* Memory for WORDS numbers of 64 bits, which lasts until the next record.  */
static void *room_for(struct otf2_decoder *decoder, size_t words)
{
    if (decoder->array->len <= words)
        g_array_set_size(decoder->array, (guint)words + 1);
    return decoder->array->data;
}

static void take_numbers(struct otf2_decoder *decoder, struct otf2_input *input,
                         const struct parameter *parameter, union argument *argument)
{
    size_t count = check_count(input, argument[-1].number);
    void *numbers = room_for(decoder, count);
    for (size_t i = 0; i < count && otf2_input_is_sound(input); i++) {
        if (parameter->form == FORM_MEMBERS)
            ((uint64_t *)numbers)[i] = otf2_take_compressed(input, 8);
        else
            ((uint32_t *)numbers)[i] = take_id(decoder, input, parameter->family);
    }
    argument->pointer = numbers;
}

/* These are stored element by element, and fill the one or two hidden arrays before them too.  */
static void take_values(struct otf2_decoder *decoder, struct otf2_input *input, bool with_names,
                        union argument *argument)
{
    size_t count = check_count(input, argument[with_names ? -3 : -2].number);
    OTF2_AttributeValue *values = room_for(decoder, 2 * count);
    uint8_t *types = (uint8_t *)(values + count), *names = types + count;
    for (size_t i = 0; i < count && otf2_input_is_sound(input); i++) {
        names[i] = with_names ? *input->next++ : 0;
        types[i] = *input->next++;
        values[i] = take_typed(decoder, input, with_names ? types[i] : OTF2_TYPE_UINT64);
    }
    argument->pointer = values;
    argument[-1].pointer = types;
    if (with_names)
        argument[-2].pointer = names;
}

static const struct id_mapping *take_mapping(struct otf2_decoder *decoder, struct otf2_input *input)
{
    uint64_t count = otf2_take_compressed(input, 8), mode = otf2_take_fixed(input, 1);
    input->garbled |= mode > OTF2_ID_MAP_SPARSE;
    size_t numbers = check_count(input, count) * (mode == OTF2_ID_MAP_SPARSE ? 2 : 1);
    struct id_mapping *mapping = room_for(decoder, numbers + sizeof *mapping / sizeof(uint64_t));
    *mapping = (struct id_mapping){count, (uint64_t *)(mapping + 1), mode == OTF2_ID_MAP_SPARSE};
    for (size_t i = 0; i < numbers && otf2_input_is_sound(input); i++)
        mapping->ids[i] = otf2_take_compressed(input, 8);
    return mapping;
}

/* Returns what is left of REST, which goes by value so that the caller's can stay in registers.  */
static struct otf2_input take_compound(struct otf2_decoder *decoder, struct otf2_input rest,
                                       const struct parameter *parameter, union argument *argument)
{
    struct otf2_input *input = &rest;
    if (parameter->form == FORM_TEXT)
        argument->pointer = otf2_take_text(input);
    else if (parameter->form == FORM_TYPED)
        argument->value = take_typed(decoder, input, argument[-1].number);
    else if (parameter->form == FORM_MAPPING)
        argument->pointer = take_mapping(decoder, input);
    else if (parameter->form == FORM_SAMPLES || parameter->form == FORM_PROPERTIES)
        take_values(decoder, input, parameter->form == FORM_PROPERTIES, argument);
    else if (parameter->form != FORM_HIDDEN)
        take_numbers(decoder, input, parameter, argument);
    return rest;
}

OTF2_INLINE void take_argument(struct otf2_decoder *decoder, struct otf2_input *input,
                               const struct parameter *parameter, union argument *argument)
{
    if (parameter->encoding == ENCODING_ID)
        argument->number = take_id(decoder, input, parameter->family);
    else if (parameter->encoding == ENCODING_COMPRESSED)
        argument->number = otf2_take_compressed(input, parameter->width);
    else if (parameter->encoding == ENCODING_FIXED)
        argument->number = otf2_take_fixed(input, parameter->width);
    else
        *input = take_compound(decoder, *input, parameter, argument);
}

static void take_by_layout(struct otf2_decoder *decoder, struct otf2_input *input,
                           struct otf2_record *record, const char *layout)
{
    uint64_t obsolete = 0;
    for (; *layout && !(*layout == '|' && input->next == input->end); layout++) {
        if (g_ascii_isdigit(*layout))
            take_argument(decoder, input, &otf2_kinds[record->row].parameters[*layout - '0'],
                          &record->arguments[*layout - '0']);
        else if (*layout != '|')
            obsolete = *layout == 'b' ? otf2_take_fixed(input, 1) : otf2_take_compressed(input, 4);
    }
    if (*layout)
        otf2_upgrade(record, obsolete);
}

/* The table, unrolled: the compiler knows each argument's encoding.  */
#define TAKE(i, argument)                                                                          \
    take_argument(decoder, &input, &(const struct parameter)INITIALISER argument,                  \
                  &record->arguments[i])
#define TAKE_EVENT(name, type, trait, libotf, ...)                                                 \
    case type:                                                                                     \
        EACH(TAKE, __VA_ARGS__);                                                                   \
        break;

bool otf2_decode_event(struct otf2_decoder *decoder, struct otf2_record *record)
{
    struct otf2_input input = {record->frame.body, record->frame.end, false, false};
    record->row = otf2_row_of(CONTENT_EVENTS, *record->frame.record);
    if (decoder->chunks.at.big_endian || record->row == ROW_Unknown)
        return false;
    switch (*record->frame.record) {
        /* NOLINTNEXTLINE(bugprone-branch-clone): several events have the same arguments */
        OTF2_EVENTS(TAKE_EVENT)
    default:
        break;
    }
    return !input.garbled && input.next == input.end;
}

static bool take_attributes(struct otf2_decoder *decoder, struct otf2_record *record)
{
    struct otf2_input input = {record->frame.attributes, record->frame.attributes_end,
                               decoder->chunks.at.big_endian, false};
    uint64_t count = otf2_take_compressed(&input, 4);
    record->attribute_count = (uint32_t)check_count(&input, count);
    struct otf2_attribute *list =
        (void *)g_array_set_size(decoder->attributes, record->attribute_count)->data;
    for (uint32_t i = 0; i < record->attribute_count && otf2_input_is_sound(&input); i++) {
        list[i].id = take_id(decoder, &input, OF_ATTRIBUTE);
        list[i].type = *input.next++;
        list[i].value = take_typed(decoder, &input, list[i].type);
    }
    record->attributes = list;
    return otf2_input_is_sound(&input);
}

enum verdict {
    VERDICT_SOUND,
    VERDICT_ODD, /* a newer version may have written it, or it may be garbage */
    VERDICT_GARBLED
};

static enum verdict decode(struct otf2_decoder *decoder, struct otf2_record *record)
{
    const struct otf2_frame *frame = &record->frame;
    const struct otf2_chunks *chunks = &decoder->chunks;
    struct otf2_input input = {frame->body, frame->end, chunks->at.big_endian, false};
    record->row = otf2_row_of(chunks->file.content, *frame->record);
    record->attribute_count = 0;
    const struct parameter *parameters = otf2_kinds[record->row].parameters;
    if (chunks->file.content == CONTENT_EVENTS && otf2_decode_event(decoder, record))
        input.next = input.end;
    else if (otf2_layouts[record->row].order)
        take_by_layout(decoder, &input, record, otf2_layouts[record->row].order);
    else
        for (size_t i = 0; parameters[i].name; i++)
            take_argument(decoder, &input, &parameters[i], &record->arguments[i]);
    if (!otf2_input_is_sound(&input) ||
        (frame->attributes && decoder->wants_attributes && !take_attributes(decoder, record)))
        return VERDICT_GARBLED;
    bool jumps = frame->time - chunks->at.time >= OTF2_USUAL_STEP && chunks->at.number;
    return jumps || input.next < input.end || record->row == ROW_Unknown ? VERDICT_ODD
                                                                         : VERDICT_SOUND;
}

static inline uint64_t correct_time(struct otf2_decoder *decoder, uint64_t time)
{
    return otf2_correct_time(otf2_find_segment(&decoder->location, &decoder->segment, time), time);
}

G_GNUC_NO_INLINE static bool next_of_any_kind(struct otf2_decoder *decoder,
                                              struct otf2_record *record)
{
    struct otf2_chunks *chunks = &decoder->chunks;
    for (;;) {
        if (!otf2_chunks_peek(chunks, &record->frame))
            return false;
        enum verdict verdict = decode(decoder, record);
        if (verdict == VERDICT_SOUND || (verdict == VERDICT_ODD && chunks->at.checked))
            break;
        (verdict == VERDICT_ODD ? otf2_chunks_check : otf2_chunks_reject)(chunks);
    }
    otf2_chunks_take(chunks, &record->frame);
    record->number = chunks->at.number;
    record->time = correct_time(decoder, record->frame.time);
    if (record->row == ROW_BufferFlush)
        record->arguments[0].number = correct_time(decoder, record->arguments[0].number);
    return true;
}

/* Most records are an enter or a leave without attributes, and need no table.  */
bool otf2_decoder_next(struct otf2_decoder *decoder, struct otf2_record *record)
{
    struct otf2_chunks *chunks = &decoder->chunks;
    const uint8_t *start = chunks->next;
    bool stamped = *start == TYPE_TIME;
    uint64_t stored = stamped ? otf2_load(start + 1, sizeof stored, false) : chunks->at.time;
    const uint8_t *type = start + (stamped ? OTF2_TIME_SIZE : 0), *end = type + 2 + MIN(type[1], 8);
    if ((*type != TYPE_ENTER && *type != TYPE_LEAVE) || type[1] > sizeof(uint32_t) ||
        end > chunks->end || stored - chunks->at.time >= OTF2_USUAL_STEP ||
        chunks->file.content != CONTENT_EVENTS || chunks->at.big_endian || chunks->at.ended)
        return next_of_any_kind(decoder, record);
    record->row = *type == TYPE_ENTER ? ROW_Enter : ROW_Leave;
    record->attribute_count = 0;
    record->arguments[0].number =
        (uint32_t)otf2_map(&decoder->location, OF_REGION, otf2_load(type + 2, type[1], false));
    record->frame = (struct otf2_frame){start, NULL, NULL, type, type + 1, end, stored};
    otf2_chunks_take(chunks, &record->frame);
    record->number = chunks->at.number;
    record->time = correct_time(decoder, stored);
    return true;
}

static void open_file(struct otf2_decoder *decoder, const struct otf2_anchor *anchor,
                      struct otf2_file file)
{
    *decoder = (struct otf2_decoder){.path = g_strdup(file.path),
                                     .array = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                                     .attributes =
                                         g_array_new(FALSE, FALSE, sizeof(struct otf2_attribute))};
    file.path = decoder->path;
    file.chunk_size = file.content <= CONTENT_SNAPSHOTS ? anchor->event_chunk_size
                                                        : anchor->definition_chunk_size;
    otf2_chunks_open(&decoder->chunks, &file);
}

static void read_location(struct otf2_decoder *events, const struct otf2_anchor *anchor)
{
    struct diagnostics *diagnostics = events->chunks.file.diagnostics;
    g_autofree char *path =
        g_strdup_printf("%.*s.def", (int)(strlen(events->path) - strlen(".evt")), events->path);
    struct otf2_decoder decoder;
    open_file(&decoder, anchor,
              (struct otf2_file){path, CONTENT_LOCAL_DEFINITIONS, .diagnostics = diagnostics});
    for (struct otf2_record record; otf2_decoder_next(&decoder, &record);) {
        if (otf2_location_add(&events->location, &record))
            continue;
        events->chunks.damaged = true;
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, ((struct place){path, record.number}),
                        _("this id mapping or clock offset contradicts an earlier one; "
                          "ignored it"));
    }
    bool is_lost = decoder.chunks.error == ENOENT && anchor->needs_local_definitions;
    events->location.incomplete = !otf2_decoder_close_helper(events, &decoder) || is_lost;
    events->chunks.damaged |= events->location.incomplete;
}

void otf2_decoder_open(struct otf2_decoder *decoder, const struct otf2_anchor *anchor,
                       struct otf2_file file)
{
    open_file(decoder, anchor, file);
    if (file.content != CONTENT_EVENTS)
        return;
    /* One descriptor at a time is enough.  */
    otf2_chunks_rest(&decoder->chunks);
    read_location(decoder, anchor);
}

void otf2_decoder_open_global(struct otf2_decoder *decoder, const struct otf2_anchor *anchor,
                              enum otf2_content content, struct diagnostics *diagnostics)
{
    g_autofree char *path =
        otf2_global_path(anchor->path, content == CONTENT_MARKERS ? ".marker" : ".def");
    open_file(decoder, anchor, (struct otf2_file){path, content, .diagnostics = diagnostics});
}

bool otf2_decoder_check(const struct otf2_decoder *decoder, GError **error)
{
    return !errno_is_shortage(decoder->chunks.error) ||
           fail_errno(error, decoder->failed_path ? decoder->failed_path : decoder->path,
                      decoder->chunks.error);
}

bool otf2_decoder_close(struct otf2_decoder *decoder)
{
    otf2_chunks_close(&decoder->chunks);
    otf2_location_clear(&decoder->location);
    g_array_unref(decoder->array);
    g_array_unref(decoder->attributes);
    g_free(decoder->path);
    g_free(decoder->failed_path);
    return !decoder->chunks.damaged && !errno_is_shortage(decoder->chunks.error);
}

bool otf2_decoder_close_helper(struct otf2_decoder *decoder, struct otf2_decoder *helper)
{
    if (errno_is_shortage(helper->chunks.error) && !errno_is_shortage(decoder->chunks.error)) {
        decoder->chunks.error = helper->chunks.error;
        decoder->chunks.at.ended = true;
        decoder->failed_path = g_strdup(helper->failed_path ? helper->failed_path : helper->path);
    }
    return otf2_decoder_close(helper);
}

int64_t otf2_count_records(const struct otf2_anchor *anchor, enum otf2_content content)
{
    struct otf2_decoder decoder;
    otf2_decoder_open_global(&decoder, anchor, content, NULL);
    int64_t count = 0;
    for (struct otf2_record record; otf2_decoder_next(&decoder, &record);)
        count++;
    return otf2_decoder_close(&decoder) ? count : -1;
}
