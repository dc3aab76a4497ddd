/* The point-to-point messages between each two processes.  */
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/i18n.h"

struct pair {
    uint32_t sender, receiver;
};

/* Gives each pair its key, or once there are sides, adds its messages to them.  */
static void visit_sends(struct listing *listing, struct idmap *keys, GArray *pairs)
{
    for (unsigned m = 0; m < listing->catalog->member_count; m++) {
        const struct member *member = &listing->catalog->members[m];
        for (uint32_t process = 0; process < member->profile->peers.process_count; process++) {
            FOR_EACH_ROW (struct peer_row, row, &member->profile->peers, process) {
                if (!member->selected[process] || !row->sends)
                    continue;
                struct pair pair = {member->processes[process], row->peer == NO_INDEX
                                                                    ? NO_INDEX
                                                                    : member->processes[row->peer]};
                uint32_t key = idmap_get(keys, idmap_pair(pair.sender, pair.receiver));
                if (key == NO_INDEX) {
                    idmap_set(keys, idmap_pair(pair.sender, pair.receiver), pairs->len);
                    g_array_append_val(pairs, pair);
                } else if (listing->sides) {
                    struct tally *tally = &listing->sides[m % listing->side_count].of[key];
                    tally->used = true;
                    tally->calls += row->sends;
                    tally->bytes += row->sent;
                }
            }
        }
    }
}

/* "sort" knows only the metrics of calls: each maps to the like metric of messages.  */
static struct metric message_order(const struct metric *chosen)
{
    switch (chosen->measure) {
    case MEASURE_NAME:
        return *chosen;
    case MEASURE_CALLS:
        return (struct metric){.measure = MEASURE_MESSAGES};
    default:
        return (struct metric){.measure = MEASURE_BYTES};
    }
}

bool view_messages(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(struct metric));
    for (enum measure_id id = MEASURE_MESSAGES; id <= MEASURE_MEAN_BYTES; id++)
        g_array_append_vals(metrics, &(struct metric){.measure = id}, 1);
    LISTING(listing);
    if (!output_check(session, error) || !listing_start(&listing, session, metrics, error))
        return false;
    listing.order.metric = message_order(&listing.order.metric);

    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
    struct idmap keys = {0};
    visit_sends(&listing, &keys, pairs);
    listing_make_sides(&listing, pairs->len);
    visit_sends(&listing, &keys, pairs);
    idmap_clear(&keys);
    for (guint i = 0; i < pairs->len; i++)
        listing_add(&listing, i,
                    naming_process(session, g_array_index(pairs, struct pair, i).sender));
    listing_sort(&listing);

    struct table *table =
        columns_begin(&listing, "messages", _("Messages"), columns_limit(&listing));
    table_column(table, "sender", _("Sender"), KIND_NAME);
    table_column(table, "receiver", _("Receiver"), KIND_NAME);
    for (guint i = 0; i < listing.shown; i++) {
        const struct entry *entry = columns_fill(&listing, i);
        uint32_t receiver = g_array_index(pairs, struct pair, entry->key).receiver;
        table_text(table, entry->name);
        table_text(table, receiver == NO_INDEX ? NULL : naming_process(session, receiver));
    }
    columns_describe(&listing);
    output_table(session, table);
    return true;
}
