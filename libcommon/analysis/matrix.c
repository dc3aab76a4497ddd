/* Who sends to whom.  */
#include "analysis/charts.h"
#include "analysis/messages.h"

enum {
    MOST_PARTS = 64
};

struct matrices {
    const struct partition *partition;
    double *counts, *bytes;
    double *timed_bytes, *seconds; /* of the messages whose duration is known */
    bool any, any_timed;
};

static size_t cell_of(const struct partition *partition, uint32_t sender, uint32_t receiver)
{
    return (size_t)partition->part_of[sender] * partition->count + partition->part_of[receiver];
}

static void add_peer(const struct analysis *analysis, struct matrices *matrices, uint32_t process,
                     const struct peer_row *row)
{
    const struct partition *partition = matrices->partition;
    if (row->peer == NO_INDEX || partition->part_of[process] == NO_INDEX ||
        partition->part_of[row->peer] == NO_INDEX)
        return;
    size_t cell = cell_of(partition, process, row->peer);
    matrices->counts[cell] += (double)row->sends;
    matrices->bytes[cell] += (double)row->sent;
    matrices->any |= row->sends > 0;
    if (row->timed > 0 && row->ticks > 0 && row->sends > 0) {
        matrices->timed_bytes[cell] += (double)row->sent * (double)row->timed / (double)row->sends;
        matrices->seconds[cell] += analysis_seconds(analysis, row->ticks);
        matrices->any_timed = true;
    }
    /* Of a sender that was not read, only the receives tell.  */
    if (!analysis->profile->selected[row->peer]) {
        cell = cell_of(partition, row->peer, process);
        matrices->counts[cell] += (double)row->receives;
        matrices->bytes[cell] += (double)row->received;
        matrices->any |= row->receives > 0;
    }
}

static struct matrices matrices_gather(const struct analysis *analysis,
                                       const struct partition *partition)
{
    size_t cells = (size_t)partition->count * partition->count;
    struct matrices matrices = {
        .partition = partition,
        .counts = g_new0(double, cells),
        .bytes = g_new0(double, cells),
        .timed_bytes = g_new0(double, cells),
        .seconds = g_new0(double, cells),
    };
    for (uint32_t process = 0; process < analysis->definitions->process_count; process++)
        FOR_EACH_ROW (struct peer_row, row, &analysis->profile->peers, process)
            add_peer(analysis, &matrices, process, row);
    return matrices;
}

static void matrices_clear(struct matrices *matrices)
{
    g_free(matrices->counts);
    g_free(matrices->bytes);
    g_free(matrices->timed_bytes);
    g_free(matrices->seconds);
}

static void add_traffic(const struct analysis *analysis, struct section *section)
{
    g_autoptr(GArray) columns = totals_matrix_columns(analysis->profile);
    struct partition *parts =
        partition_runs(analysis->definitions, analysis->names, columns, MOST_PARTS);
    struct matrices matrices = matrices_gather(analysis, parts);
    if (matrices.any) {
        struct table *counts =
            section_table(section, "count_matrix", _("Who sends to whom: messages"));
        struct table *bytes = section_table(section, "byte_matrix", _("Who sends to whom: volume"));
        chart_matrix(analysis, counts, parts, KIND_COUNT, matrices.counts);
        chart_matrix(analysis, bytes, parts, KIND_BYTES, matrices.bytes);
        counts->value_label = _("Messages");
        bytes->value_label = _("Volume");
        counts->caption = bytes->caption =
            parts->merges ? _("A square sums over two runs of processes. The columns are in the "
                              "order of the rows, and carry their first ids.")
                          : _("The columns are in the order of the rows, and carry their ids.");
    } else {
        section_paragraph(section, "%s", _("The trace does not say who sent to whom."));
    }
    matrices_clear(&matrices);
    partition_free(parts);
}

static void add_rates(const struct analysis *analysis, struct section *section)
{
    const struct partition *groups = analysis->groups;
    struct matrices matrices = matrices_gather(analysis, groups);
    if (matrices.any_timed) {
        double *rates = matrices.timed_bytes;
        for (size_t i = 0; i < (size_t)groups->count * groups->count; i++)
            rates[i] = matrices.seconds[i] > 0 ? rates[i] / matrices.seconds[i] : 0;
        struct table *table =
            section_table(section, "rate_matrix", _("Who sends to whom: data rate"));
        chart_matrix(analysis, table, groups, KIND_BYTE_RATE, rates);
        table->value_label = _("Data rate");
        table->caption = _("The volume divided by the time from send to receive.");
    }
    matrices_clear(&matrices);
}

void messages_add_matrices(const struct analysis *analysis, struct section *section)
{
    add_traffic(analysis, section);
    add_rates(analysis, section);
}
