#include "otfdump/table/table.h"

#include "util/i18n.h"
#include "util/text.h"
#include "view/csv.h"

const struct table_kind *const table_kinds[] = {&call_table, &message_table, &counter_table,
                                                &event_table, NULL};

void table_put_name(const struct csv_table *table, struct buffer *out, const char *name, char after)
{
    g_autofree char *valid =
        table->dump->sink->is_terminal ? text_printable(name) : g_utf8_make_valid(name, -1);
    g_autofree char *field = csv_quote_for(valid, ',');
    buffer_put_string(out, field);
    buffer_put_char(out, after);
}

void table_flush(struct csv_table *table)
{
    if (!table->error)
        sink_write(table->dump->sink, table->text.text, table->text.length, &table->error);
    table->text.length = 0;
}

/* Within a rank, the rank itself is 0.  Its threads follow, and then its devices.  */
static void number_threads(struct csv_table *table)
{
    const struct definitions *definitions = table->survey.trace->definitions;
    g_autofree uint32_t *counts = g_new0(uint32_t, definitions->process_count);
    struct buffer place = {0};
    table->places = g_new(struct padded_text, definitions->process_count);
    for (enum process_kind kind = PROCESS_RANK; kind <= PROCESS_METRIC; kind++) {
        for (uint32_t i = 0; i < definitions->process_count; i++) {
            if (definitions->processes[i].kind != kind)
                continue;
            uint32_t rank = definitions_rank_of(definitions, i);
            table_put_integer(&place, definitions->processes[rank].id, ',');
            table_put_integer(&place, rank == i ? 0 : ++counts[rank], ',');
            table->places[i] = padded_text_take(&place);
        }
    }
    buffer_clear(&place);
}

void table_begin(struct csv_table *table)
{
    uint64_t resolution = table->survey.trace->definitions->ticks_per_second;
    /* Rounding the fraction up makes half a nanosecond round up too.  */
    uint128 rest = (uint128)(NANOSECONDS_A_SECOND % resolution) << 64;
    table->tick = (struct tick_length){NANOSECONDS_A_SECOND / resolution,
                                       (uint64_t)((rest + resolution - 1) / resolution)};
    number_threads(table);
    buffer_put_string(&table->text, table->dump->settings->table->header);
    buffer_put_char(&table->text, '\n');
    table->row_start = table->text.length;
}

static bool finish_table(struct csv_table *table, GError **error)
{
    const struct settings *settings = table->dump->settings;
    table_flush(table);
    if (table->error) {
        g_propagate_error(error, g_steal_pointer(&table->error));
        return false;
    }
    if (!table->row_count || (settings->has_numbers && table->row_count < settings->numbers.first))
        diagnostics_add(table->dump->diagnostics, SEVERITY_NOTE,
                        (struct place){table->survey.trace->definitions->path, 0},
                        _("the table '%s' has no rows for this trace and selection"),
                        settings->table->name);
    return true;
}

bool dump_table(struct dump *dump, GError **error)
{
    struct csv_table table = {.dump = dump};
    bool done = survey_init(&table.survey, dump, error) &&
                dump->settings->table->write(&table, error) && finish_table(&table, error);
    if (table.places)
        padded_texts_free(table.places, table.survey.trace->definitions->process_count);
    g_clear_error(&table.error);
    buffer_clear(&table.text);
    survey_clear(&table.survey);
    return done;
}
