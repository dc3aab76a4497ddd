/* The table of counter samples.  */
#include "otfdump/table/table.h"

struct counter_fields {
    struct csv_table *table;
    struct padded_text *names; /* by counter, each with a comma */
};

static void begin(void *state, const struct track *track, const void *settings)
{
    (void)track;
    *(struct counter_fields *)state = *(const struct counter_fields *)settings;
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    const struct counter_fields *fields = state;
    struct csv_table *table = fields->table;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        if (event->kind != EVENT_SAMPLE)
            continue;
        const struct sample *sample = &slice->samples[event->ref];
        buffer_put_padded(&table->text, &table->places[track->process]);
        buffer_put_padded(&table->text, &fields->names[sample->counter]);
        table_put_seconds(&table->text, table_nanoseconds(table, event->time), ',');
        buffer_put_sample(&table->text, sample, track->definitions->counters[sample->counter].type);
        buffer_put_char(&table->text, '\n');
        table_end_row(table);
    }
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    (void)state, (void)track, (void)results;
}

static bool write_rows(struct csv_table *table, GError **error)
{
    static const struct collector collector = {.state_size = sizeof(struct counter_fields),
                                               .begin = begin,
                                               .consume = consume,
                                               .finish = finish};
    if (!survey_run(&table->survey, table->dump, NULL, 0, error))
        return false;
    table_begin(table);
    const struct definitions *definitions = table->survey.trace->definitions;
    struct counter_fields fields = {table, g_new(struct padded_text, definitions->counter_count)};
    struct buffer name = {0};
    for (uint32_t i = 0; i < definitions->counter_count; i++) {
        table_put_name(table, &name, definitions->counters[i].name, ',');
        fields.names[i] = padded_text_take(&name);
    }
    buffer_clear(&name);
    bool done = survey_rescan(&table->survey, &collector, &fields, error);
    padded_texts_free(fields.names, definitions->counter_count);
    return done;
}

const struct table_kind counter_table = {"counters", "process,thread,counter,time,value", false,
                                         write_rows};
