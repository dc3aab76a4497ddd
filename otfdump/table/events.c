/* The tables that are written as the events are read: calls, enters and leaves, and counters.  */
#include "otfdump/quiet/stable.h"
#include "otfdump/table/table.h"
#include "view/names.h"

/* In nanoseconds.  */
struct open_frame {
    uint64_t begin, in_callees;
};

struct row_writer {
    struct csv_table *table;
    struct open_frame *frames; /* the first stands for "outside any call" */
    size_t depth, capacity;
};

static void begin(void *state, const struct track *track, const void *settings)
{
    (void)track;
    *(struct row_writer *)state =
        (struct row_writer){(struct csv_table *)settings, g_new0(struct open_frame, 1), 0, 1};
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    (void)track, (void)results;
    g_free(((struct row_writer *)state)->frames);
}

static void enter(struct row_writer *writer, uint64_t time)
{
    if (++writer->depth == writer->capacity) {
        writer->capacity *= 2;
        writer->frames = g_renew(struct open_frame, writer->frames, writer->capacity);
    }
    writer->frames[writer->depth] = (struct open_frame){time, 0};
}

static void leave(struct row_writer *writer, uint32_t process, uint32_t function, uint64_t time)
{
    struct csv_table *table = writer->table;
    struct open_frame call = writer->frames[writer->depth--];
    writer->frames[writer->depth].in_callees += time - call.begin;
    if (time - call.begin < table->dump->settings->min_duration)
        return;
    buffer_put_padded(&table->text, &table->places[process]);
    buffer_put_padded(&table->text, &table->names[function]);
    table_put_integer(&table->text, writer->depth, ',');
    table_put_seconds(&table->text, call.begin, ',');
    table_put_seconds(&table->text, time, ',');
    table_put_seconds(&table->text, time - call.begin - call.in_callees, '\n');
    table_end_row(table);
}

/* NO_INDEX if EVENT is no enter or leave, or is ignored.  */
static uint32_t function_of(const struct csv_table *table, const struct track *track,
                            const struct event *event)
{
    if (event->kind > EVENT_RESUME)
        return NO_INDEX;
    uint32_t function = track->rows[event->ref].function;
    return table->ignored[function] ? NO_INDEX : function;
}

static void consume_calls(void *state, const struct track *track, const struct slice *slice)
{
    struct row_writer *writer = state;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        uint32_t function = function_of(writer->table, track, event);
        if (function == NO_INDEX)
            continue;
        uint64_t time = table_nanoseconds(writer->table, event->time);
        if (event->kind == EVENT_LEAVE)
            leave(writer, track->process, function, time);
        else
            enter(writer, time);
    }
}

static void consume_events(void *state, const struct track *track, const struct slice *slice)
{
    struct csv_table *table = ((struct row_writer *)state)->table;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        uint32_t function = function_of(table, track, event);
        if (function == NO_INDEX)
            continue;
        table_put_integer(&table->text, table_nanoseconds(table, event->time), ',');
        buffer_put(&table->text, event->kind == EVENT_LEAVE ? "Leave," : "Enter,",
                   strlen("Enter,"));
        buffer_put_padded(&table->text, &table->names[function]);
        buffer_put_padded(&table->text, &table->places[track->process]);
        table->text.text[table->text.length - 1] = '\n';
        table_end_row(table);
    }
}

static void consume_samples(void *state, const struct track *track, const struct slice *slice)
{
    struct csv_table *table = ((struct row_writer *)state)->table;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        if (event->kind != EVENT_SAMPLE)
            continue;
        const struct sample *sample = &slice->samples[event->ref];
        buffer_put_padded(&table->text, &table->places[track->process]);
        buffer_put_padded(&table->text, &table->names[sample->counter]);
        table_put_seconds(&table->text, table_nanoseconds(table, event->time), ',');
        buffer_put_sample(&table->text, sample, track->definitions->counters[sample->counter].type);
        buffer_put_char(&table->text, '\n');
        table_end_row(table);
    }
}

static void spell_counters(struct csv_table *table)
{
    table->names = g_new(struct padded_text, table->definitions->counter_count);
    for (uint32_t i = 0; i < table->definitions->counter_count; i++)
        table->names[i] = table_spell(table, table->definitions->counters[i].name, NULL, ',');
}

static void spell_functions(struct csv_table *table, bool with_groups)
{
    const struct definitions *definitions = table->definitions;
    const GPtrArray *patterns = table->dump->settings->ignored;
    uint32_t count = definitions->function_count;
    table->names = g_new(struct padded_text, count);
    table->ignored = g_new0(bool, count);
    struct names *names = names_new(definitions);
    for (uint32_t i = 0; i < count; i++) {
        const char *group = definitions->groups[definitions->functions[i].group].name;
        table->names[i] = table_spell(table, names_long(names, i), with_groups ? group : NULL, ',');
    }
    for (guint k = 0; k < patterns->len; k++) {
        const GPtrArray one = {&patterns->pdata[k], 1};
        bool found = false;
        for (uint32_t i = 0; i < count; i++)
            if (stable_is_named(&one, definitions->functions[i].name) ||
                stable_is_named(&one, names_long(names, i)))
                found = table->ignored[i] = true;
        if (!found)
            dump_note_unused_pattern(table->dump, patterns->pdata[k]);
    }
    names_free(names);
}

void table_write_events(struct csv_table *table)
{
    const struct table_kind *kind = table->dump->settings->table;
    const struct collector collector = {.state_size = sizeof(struct row_writer),
                                        .begin = begin,
                                        .consume = kind->consume,
                                        .finish = finish};
    if (!dump_scan(table->dump, NULL, 0))
        return;
    table_begin(table);
    if (kind->of_calls)
        spell_functions(table, kind->consume == consume_calls);
    else
        spell_counters(table);
    dump_rescan(table->dump, &collector, table);
}

const struct table_kind table_kinds[] = {
    [TABLE_CALLS] = {"calls", "process,thread,function,group,depth,begin,end,exclusive", true,
                     consume_calls},
    {"messages", "sender,receiver,send_time,receive_time,bytes,tag,communicator", false, NULL},
    {"counters", "process,thread,counter,time,value", false, consume_samples},
    /* The names of the columns are Pipit's.  */
    {"events", "Timestamp (ns),Event Type,Name,Process,Thread", true, consume_events},
    {0},
};
