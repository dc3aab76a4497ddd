/* The table of matched messages.  */
#include "metric/selection.h"
#include "otfdump/message-ends.h"
#include "otfdump/table/table.h"
#include "util/i18n.h"
#include "view/units.h"

struct message_writer {
    struct csv_table *table;
    struct message_ends ends;
    struct tick_range range;
    bool *selected; /* by process */
    uint64_t unmatched;
};

static void write_row(const struct message_writer *writer, uint32_t sender,
                      const struct message_end *send, const struct message_end *receive)
{
    struct csv_table *table = writer->table;
    const struct definitions *definitions = table->definitions;
    const struct process *processes = definitions->processes;
    table_put_integer(&table->text, processes[definitions_rank_of(definitions, sender)].id, ',');
    table_put_integer(&table->text, processes[definitions_rank_of(definitions, send->peer)].id,
                      ',');
    table_put_seconds(&table->text, table_nanoseconds(table, send->time), ',');
    table_put_seconds(&table->text, table_nanoseconds(table, receive->time), ',');
    table_put_integer(&table->text, send->bytes, ',');
    table_put_integer(&table->text, send->tag, ',');
    if (send->communicator == NO_INDEX)
        buffer_put_char(&table->text, '\n');
    else
        buffer_put_padded(&table->text, &table->names[send->communicator]);
    table_end_row(table);
}

static void write_process(struct message_writer *writer, uint32_t process)
{
    FOR_EACH_ROW (struct message_end, end, &writer->ends.table, process) {
        if (end->time < writer->range.from || end->time >= writer->range.to)
            continue;
        const struct message_end *partner = message_ends_partner(&writer->ends, end);
        if (!partner)
            writer->unmatched += writer->selected[process];
        else if (end->is_send && (writer->selected[process] || writer->selected[end->peer]))
            write_row(writer, process, end, partner);
    }
}

static void write_processes(struct message_writer *writer)
{
    struct csv_table *table = writer->table;
    const struct definitions *definitions = table->definitions;
    table->names = g_new(struct padded_text, definitions->communicator_count);
    for (uint32_t i = 0; i < definitions->communicator_count; i++)
        table->names[i] = table_spell(table, definitions->communicators[i].name, NULL, '\n');
    for (uint32_t process = 0; process < definitions->process_count; process++)
        write_process(writer, process);

    struct place place = {definitions->path, 0};
    if (writer->unmatched)
        diagnostics_add(
            table->dump->diagnostics, SEVERITY_NOTE, place,
            P_("%s send or receive has no partner, and so no row; --check lists it",
               "%s sends and receives have no partner, and so no row; --check lists them",
               writer->unmatched),
            units_count(writer->unmatched).text);
    if (clocks_are_corrected(&writer->ends.clocks))
        diagnostics_add(table->dump->diagnostics, SEVERITY_NOTE, place,
                        _("the clocks of the processes disagree; the table has the times as "
                          "recorded, so a message may seem to arrive before it is sent"));
}

void table_write_messages(struct csv_table *table)
{
    struct dump *dump = table->dump;
    /* A partner outside the selection is still a partner, so all is read.  */
    struct scan_options chosen = dump->options;
    dump->options.interval = (struct interval){0};
    dump->options.processes = NULL;
    struct message_writer writer = {.table = table};
    if (message_ends_read(&writer.ends, dump)) {
        table_begin(table);
        writer.range = interval_ticks(&chosen.interval, dump->scan.origin,
                                      table->definitions->ticks_per_second);
        writer.selected = selection_of_processes(table->definitions, chosen.processes);
        write_processes(&writer);
    }
    g_free(writer.selected);
    message_ends_clear(&writer.ends);
}
