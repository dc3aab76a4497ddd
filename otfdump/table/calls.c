/* The tables of calls, and of their enters and leaves.  */
#include "otfdump/quiet/stable.h"
#include "otfdump/table/table.h"
#include "view/names.h"

/* What the processes share.  The arrays are by function.  */
struct call_fields {
    struct csv_table *table;
    struct padded_text *names; /* with any group, and the commas after them */
    bool *ignored;
};

/* In nanoseconds.  */
struct open_frame {
    uint64_t begin, in_callees;
};

struct call_writer {
    struct call_fields fields;
    struct open_frame *frames; /* the first stands for "outside any call" */
    size_t depth, capacity;
};

static void begin(void *state, const struct track *track, const void *settings)
{
    (void)track;
    *(struct call_writer *)state = (struct call_writer){*(const struct call_fields *)settings,
                                                        g_new0(struct open_frame, 1), 0, 1};
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    (void)track, (void)results;
    g_free(((struct call_writer *)state)->frames);
}

static void enter(struct call_writer *writer, uint64_t time)
{
    if (++writer->depth == writer->capacity) {
        writer->capacity *= 2;
        writer->frames = g_renew(struct open_frame, writer->frames, writer->capacity);
    }
    writer->frames[writer->depth] = (struct open_frame){time, 0};
}

static void leave(struct call_writer *writer, uint32_t process, uint32_t function, uint64_t time)
{
    struct csv_table *table = writer->fields.table;
    struct open_frame call = writer->frames[writer->depth--];
    writer->frames[writer->depth].in_callees += time - call.begin;
    if (time - call.begin < table->dump->settings->min_duration)
        return;
    buffer_put_padded(&table->text, &table->places[process]);
    buffer_put_padded(&table->text, &writer->fields.names[function]);
    table_put_integer(&table->text, writer->depth, ',');
    table_put_seconds(&table->text, call.begin, ',');
    table_put_seconds(&table->text, time, ',');
    table_put_seconds(&table->text, time - call.begin - call.in_callees, '\n');
    table_end_row(table);
}

/* NO_INDEX if EVENT is no enter or leave, or is ignored.  */
static uint32_t function_of(const struct call_fields *fields, const struct track *track,
                            const struct event *event)
{
    if (event->kind > EVENT_RESUME)
        return NO_INDEX;
    uint32_t function = track->rows[event->ref].function;
    return fields->ignored[function] ? NO_INDEX : function;
}

static void consume_calls(void *state, const struct track *track, const struct slice *slice)
{
    struct call_writer *writer = state;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        uint32_t function = function_of(&writer->fields, track, event);
        if (function == NO_INDEX)
            continue;
        uint64_t time = table_nanoseconds(writer->fields.table, event->time);
        if (event->kind == EVENT_LEAVE)
            leave(writer, track->process, function, time);
        else
            enter(writer, time);
    }
}

static void consume_events(void *state, const struct track *track, const struct slice *slice)
{
    const struct call_fields *fields = &((struct call_writer *)state)->fields;
    struct csv_table *table = fields->table;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        uint32_t function = function_of(fields, track, event);
        if (function == NO_INDEX)
            continue;
        table_put_integer(&table->text, table_nanoseconds(table, event->time), ',');
        buffer_put(&table->text, event->kind == EVENT_LEAVE ? "Leave," : "Enter,",
                   strlen("Enter,"));
        buffer_put_padded(&table->text, &fields->names[function]);
        buffer_put_padded(&table->text, &table->places[track->process]);
        table->text.text[table->text.length - 1] = '\n';
        table_end_row(table);
    }
}

static struct call_fields spell_functions(struct csv_table *table, bool with_groups)
{
    const struct definitions *definitions = table->survey.trace->definitions;
    const GPtrArray *patterns = table->dump->settings->ignored;
    uint32_t count = definitions->function_count;
    struct call_fields fields = {table, g_new(struct padded_text, count), g_new(bool, count)};
    struct names *names = names_new(definitions);
    struct buffer text = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct function *function = &definitions->functions[i];
        table_put_name(table, &text, names_long(names, i), ',');
        if (with_groups)
            table_put_name(table, &text, definitions->groups[function->group].name, ',');
        fields.names[i] = padded_text_take(&text);
        fields.ignored[i] = stable_is_named(patterns, function->name) ||
                            stable_is_named(patterns, names_long(names, i));
    }
    buffer_clear(&text);
    for (guint k = 0; k < patterns->len; k++) {
        const GPtrArray one = {&patterns->pdata[k], 1};
        bool found = false;
        for (uint32_t i = 0; i < count && !found; i++)
            found = stable_is_named(&one, definitions->functions[i].name) ||
                    stable_is_named(&one, names_long(names, i));
        if (!found)
            dump_note_unused_pattern(table->dump, patterns->pdata[k]);
    }
    names_free(names);
    return fields;
}

static bool write_rows(struct csv_table *table, GError **error)
{
    bool of_calls = table->dump->settings->table == &call_table;
    const struct collector collector = {.state_size = sizeof(struct call_writer),
                                        .begin = begin,
                                        .consume = of_calls ? consume_calls : consume_events,
                                        .finish = finish};
    if (!survey_run(&table->survey, table->dump, NULL, 0, error))
        return false;
    table_begin(table);
    struct call_fields fields = spell_functions(table, of_calls);
    bool done = survey_rescan(&table->survey, &collector, &fields, error);
    padded_texts_free(fields.names, table->survey.trace->definitions->function_count);
    g_free(fields.ignored);
    return done;
}

const struct table_kind call_table = {
    "calls", "process,thread,function,group,depth,begin,end,exclusive", true, write_rows};

/* The names of the columns are Pipit's.  */
const struct table_kind event_table = {"events", "Timestamp (ns),Event Type,Name,Process,Thread",
                                       true, write_rows};
