/* One-sided communication.  */
#include "analysis/charts.h"

struct transfer_total {
    uint128 puts, gets, atomics, sent, received;
};

static void add_process(const struct profile *profile, uint32_t process,
                        struct transfer_total *total)
{
    FOR_EACH_ROW (struct transfer_row, row, &profile->transfers, process) {
        total->puts += row->puts;
        total->gets += row->gets;
        total->atomics += row->atomics;
        total->sent += row->sent;
        total->received += row->received;
    }
}

static void measure_bytes(const struct analysis *analysis, uint32_t process,
                          G_GNUC_UNUSED unsigned variant, double *values)
{
    struct transfer_total total = {0};
    add_process(analysis->profile, process, &total);
    values[0] = (double)total.sent;
    values[1] = (double)total.received;
}

static const struct group_chart bytes_chart = {
    "transfer_bytes",
    N_("One-sided volume per origin"),
    N_("Volume"),
    KIND_BYTES,
    {{"sent", N_("Sent")}, {"received", N_("Fetched")}},
    .measure = measure_bytes,
};

void topic_transfers(const struct analysis *analysis)
{
    struct transfer_total total = {0};
    for (uint32_t process = 0; process < analysis->definitions->process_count; process++)
        add_process(analysis->profile, process, &total);
    if (total.puts + total.gets + total.atomics == 0)
        return;

    struct section *section =
        report_section(analysis->report, "transfers", _("One-sided communication"));
    struct table *table = section_table(section, "transfers", _("Transfers of all processes"));
    table_column(table, "puts", _("Puts"), KIND_COUNT);
    table_column(table, "gets", _("Gets"), KIND_COUNT);
    table_column(table, "atomics", _("Atomic operations"), KIND_COUNT);
    table_column(table, "sent", _("Sent"), KIND_BYTES);
    table_column(table, "received", _("Fetched"), KIND_BYTES);
    table_row(table);
    table_integer(table, total.puts);
    table_integer(table, total.gets);
    table_integer(table, total.atomics);
    table_integer(table, total.sent);
    table_integer(table, total.received);
    chart_groups(analysis, section, &bytes_chart, 0);
}
