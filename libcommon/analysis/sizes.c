/* The lengths of messages.  */
#include <math.h>

#include "analysis/messages.h"
#include "analysis/ranking.h"

enum {
    BINS = 64,
    MOST_LENGTHS = 10
};

/* Bin 0 is for less than 1, and each other starts at a power of 2.  */
static unsigned bin_of(double value)
{
    return value < 1 ? 0 : (unsigned)MIN(ilogb(value) + 1, BINS - 1);
}

static double bin_start(unsigned bin)
{
    return bin == 0 ? 0 : ldexp(1, (int)bin - 1);
}

/* The bins from FIRST to before END hold all values.  All zero is none.  */
struct extent {
    unsigned first, end;
};

static unsigned extend(struct extent *extent, double value)
{
    unsigned bin = bin_of(value);
    extent->first = extent->end ? MIN(extent->first, bin) : bin;
    extent->end = MAX(extent->end, bin + 1);
    return bin;
}

static void add_histogram(const struct analysis *analysis, struct section *section,
                          const GArray *sizes)
{
    uint128 counts[BINS] = {0};
    struct extent lengths = {0};
    for (guint i = 0; i < sizes->len; i++) {
        const struct size_total *size = &g_array_index(sizes, struct size_total, i);
        counts[extend(&lengths, (double)size->bytes)] += size->count;
    }
    if (lengths.end - lengths.first < 2)
        return;
    struct table *table = section_table(section, "size_histogram", _("Messages by length"));
    table->caption = _("A bar counts the messages from its length up to the next bar's.");
    table->chart = CHART_HISTOGRAM;
    table->chart_only = true;
    table->log_axis = analysis->options->log_axes;
    table_column(table, "length", _("Length"), KIND_TEXT);
    table_column(table, "messages", _("Messages"), KIND_COUNT)->plot = PLOT_VALUE;
    for (unsigned bin = lengths.first; bin < lengths.end; bin++) {
        table_row(table);
        table_text(table, units_bytes(bin_start(bin)).text);
        table_integer(table, counts[bin]);
    }
}

static void add_commonest(const struct analysis *analysis, struct section *section,
                          const GArray *sizes)
{
    struct ranking top = {.limit = MOST_LENGTHS};
    double messages = 0;
    bool timed = false;
    for (guint i = 0; i < sizes->len; i++) {
        const struct size_total *size = &g_array_index(sizes, struct size_total, i);
        ranking_offer(&top, i, (double)size->count);
        messages += (double)size->count;
        timed |= size->timed > 0;
    }
    struct table *table = section_table(section, "sizes", _("The commonest lengths"));
    table->omitted_rows = top.omitted;
    table_column(table, "length", _("Length"), KIND_NUMBER)->unit = "B";
    table_column(table, "messages", _("Messages"), KIND_COUNT);
    table_column(table, "share", _("Share"), KIND_PERCENT)->bar = true;
    table_column(table, "volume", _("Volume"), KIND_BYTES);
    if (timed)
        table_column(table, "duration", _("Mean duration"), KIND_SECONDS);
    for (size_t i = 0; i < top.count; i++) {
        const struct size_total *size = &g_array_index(sizes, struct size_total, top.indexes[i]);
        table_row(table);
        table_integer(table, size->bytes);
        table_integer(table, size->count);
        table_number(table, (double)size->count / messages);
        table_integer(table, (uint128)size->bytes * size->count);
        if (size->timed > 0)
            table_number(table, analysis_seconds(analysis, size->ticks) / (double)size->timed);
    }
}

static void add_length_by_rate(const struct analysis *analysis, struct section *section)
{
    g_autofree double *counts = g_new0(double, (size_t)BINS *BINS);
    struct extent lengths = {0};
    struct extent rates = {0};
    for (uint32_t process = 0; process < analysis->definitions->process_count; process++)
        FOR_EACH_ROW (struct size_row, row, &analysis->profile->sizes, process) {
            if (row->timed == 0 || row->ticks == 0 || row->bytes == 0)
                continue;
            double bytes = (double)row->bytes;
            double rate = bytes * (double)row->timed / analysis_seconds(analysis, row->ticks);
            counts[extend(&lengths, bytes) * BINS + extend(&rates, rate)] += (double)row->timed;
        }
    if (lengths.end == 0)
        return;

    struct table *table = section_table(section, "length_by_rate", _("Length and data rate"));
    table->caption = _("A process's messages of one length are counted at their mean rate.");
    table->chart = CHART_HEAT_MAP;
    table->chart_only = true;
    table->log_axis = analysis->options->log_axes;
    table->value_label = _("Messages");
    table->across_label = _("Data rate");
    table_column(table, "length", _("Length"), KIND_TEXT);
    for (unsigned rate = rates.first; rate < rates.end; rate++)
        table_column(table, table_format(table, "rate_%u", rate),
                     units_byte_rate(bin_start(rate)).text, KIND_COUNT)
            ->plot = PLOT_VALUE;
    for (unsigned length = lengths.first; length < lengths.end; length++) {
        table_row(table);
        table_text(table, units_bytes(bin_start(length)).text);
        for (unsigned rate = rates.first; rate < rates.end; rate++) {
            double count = counts[length * BINS + rate];
            table_number(table, count > 0 ? count : NAN);
        }
    }
}

void messages_add_sizes(const struct analysis *analysis, struct section *section)
{
    g_autoptr(GArray) sizes = totals_message_sizes(analysis->profile);
    if (sizes->len == 0)
        return;
    add_histogram(analysis, section, sizes);
    add_commonest(analysis, section, sizes);
    add_length_by_rate(analysis, section);
}
