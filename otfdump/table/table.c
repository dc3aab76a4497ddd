#include "otfdump/table/table.h"

#include "util/i18n.h"
#include "util/text.h"
#include "view/csv.h"

static void put_name(const struct csv_table *table, struct buffer *out, const char *name,
                     char after)
{
    g_autofree char *valid =
        table->dump->sink->is_terminal ? text_printable(name) : g_utf8_make_valid(name, -1);
    g_autofree char *field = csv_quote_for(valid, ',');
    buffer_put_string(out, field);
    buffer_put_char(out, after);
}

struct padded_text table_spell(const struct csv_table *table, const char *name, const char *group,
                               char after)
{
    struct buffer text = {0};
    if (group)
        put_name(table, &text, name, ',');
    put_name(table, &text, group ? group : name, after);
    return padded_text_take(&text, table->dump->style->texts);
}

/* Within a rank, the rank itself is 0.  Its threads follow, and then its devices.  */
static void number_threads(struct csv_table *table)
{
    const struct definitions *definitions = table->definitions;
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
            table->places[i] = padded_text_take(&place, table->dump->style->texts);
        }
    }
}

void table_begin(struct csv_table *table)
{
    table->definitions = table->dump->trace->trace->definitions;
    uint64_t resolution = table->definitions->ticks_per_second;
    /* Rounding the fraction up makes half a nanosecond round up too.  */
    uint128 rest = (uint128)(NANOSECONDS_A_SECOND % resolution) << 64;
    table->tick = (struct tick_length){NANOSECONDS_A_SECOND / resolution,
                                       (uint64_t)((rest + resolution - 1) / resolution)};
    number_threads(table);
    buffer_put_string(&table->text, table->dump->settings->table->header);
    buffer_put_char(&table->text, '\n');
    table->row_start = table->text.length;
}

void dump_table(struct dump *dump)
{
    const struct settings *settings = dump->settings;
    struct csv_table table = {.dump = dump};
    if (dump_prepare_scan(dump))
        (settings->table->consume ? table_write_events : table_write_messages)(&table);
    dump_flush(dump, &table.text);
    if (!dump->error &&
        (!table.row_count || (settings->has_numbers && table.row_count < settings->numbers.first)))
        diagnostics_add(dump->diagnostics, SEVERITY_NOTE,
                        (struct place){dump->trace->trace->definitions->path, 0},
                        _("the table '%s' has no rows for this trace and selection"),
                        settings->table->name);
    g_free(table.places);
    g_free(table.names);
    g_free(table.ignored);
    buffer_clear(&table.text);
}
