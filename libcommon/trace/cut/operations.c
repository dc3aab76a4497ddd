#include "trace/cut/operations.h"

struct operations operations_for_survey(struct channels *channels, struct spool *spool)
{
    return (struct operations){.channels = channels,
                               .spool = spool,
                               .begin = spool->size,
                               .ends = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
}

struct operations operations_from_survey(struct channels *channels, struct spool_extent surveyed)
{
    return (struct operations){.channels = channels, .surveyed = survey_read(surveyed)};
}

int operations_clear(struct operations *operations)
{
    idmap_clear(&operations->pending);
    key_numbering_clear(&operations->numbering);
    g_clear_pointer(&operations->ends, g_array_unref);
    return survey_stop_reading(&operations->surveyed);
}

static uint32_t begin_operation(struct operations *operations)
{
    struct surveyed_operation operation = {.channel = NO_INDEX};
    if (operations->spool) {
        spool_append(operations->spool, &operation, sizeof operation);
        return operations->count++;
    }
    return survey_next(&operations->surveyed)
               ? channels_level(operations->channels, &operations->surveyed)
               : LEVEL_NEVER;
}

uint32_t operations_ticket(struct operations *operations, const struct stored_item *item)
{
    if (!operations->channels)
        return LEVEL_ALWAYS;
    bool continues = item->part == PART_MIDDLE || item->part == PART_LAST;
    uint32_t ticket = continues ? idmap_get(&operations->pending, item->match) : NO_INDEX;
    if (ticket == NO_INDEX)
        ticket = begin_operation(operations);
    if (item->part == PART_LAST)
        idmap_remove(&operations->pending, item->match);
    else if (item->part != PART_WHOLE)
        idmap_set(&operations->pending, item->match, ticket);
    return ticket;
}

static uint32_t end_of(struct operations *operations, const struct stored_item *item)
{
    const struct channel_key *key = &item->channel;
    const uint32_t words[] = {2 * key->kind + key->receives, item->record.process,
                              key->communicator, key->receives ? key->sender : key->receiver,
                              key->tag};
    uint32_t number = key_number(&operations->numbering, words, G_N_ELEMENTS(words));
    if (number == operations->ends->len) {
        uint32_t channel = channels_join(operations->channels, key, item->record.process);
        g_array_append_val(operations->ends, channel);
    }
    return number;
}

void operations_tell(struct operations *operations, uint32_t ticket, struct operation_news news)
{
    if (!operations->spool)
        return;
    struct surveyed_operation operation = {0};
    uint64_t offset = operations->begin + (uint64_t)ticket * sizeof operation;
    spool_get(operations->spool, offset, &operation, sizeof operation);
    if (news.item && news.item->channel.kind != CHANNEL_NONE) {
        operation.end = end_of(operations, news.item);
        operation.channel = g_array_index(operations->ends, uint32_t, operation.end);
    } else if (news.item && news.item->cancels) {
        operation.channel = NO_INDEX;
    }
    operation.level = (uint16_t)MAX(operation.level, news.level);
    operation.outside = (uint16_t)MIN(operation.outside + news.outside, UINT16_MAX);
    spool_set(operations->spool, offset, &operation, sizeof operation);
}
