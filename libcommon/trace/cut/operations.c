#include "trace/cut/operations.h"

struct operations operations_for_survey(struct channels *channels, struct handovers *handovers,
                                        struct spool *spool, uint32_t stream)
{
    return (struct operations){.channels = channels,
                               .spool = spool,
                               .begin = spool->size,
                               .ends = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                               .handovers = handovers,
                               .stream = stream,
                               .requester = NO_INDEX};
}

struct operations operations_from_survey(struct channels *channels, struct spool_range surveyed)
{
    return (struct operations){.channels = channels, .surveyed = survey_read(surveyed)};
}

static uint64_t offset_of(const struct operations *operations, uint32_t ticket)
{
    return operations->begin + (uint64_t)ticket * sizeof(struct surveyed_operation);
}

static void add_half(const struct operations *operations, struct idmap_slot request, bool completes)
{
    handovers_add(operations->handovers,
                  (struct request_half){request.key, operations->requester, operations->stream,
                                        request.value, operations->spool,
                                        offset_of(operations, request.value), completes});
}

static void add_open_requests(const struct operations *operations)
{
    const struct idmap *pending = &operations->pending;
    for (size_t i = 0; pending->slots && i <= pending->mask; i++)
        if (pending->slots[i].value != NO_INDEX)
            add_half(operations, pending->slots[i], false);
}

int operations_clear(struct operations *operations)
{
    if (operations->spool && operations->requester != NO_INDEX)
        add_open_requests(operations);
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

static void begin_request(struct operations *operations, const struct stored_item *item,
                          uint32_t ticket)
{
    operations->requester = item->record.process;
    if (item->part != PART_FIRST)
        add_half(operations, (struct idmap_slot){item->match, ticket}, true);
}

uint32_t operations_ticket(struct operations *operations, const struct stored_item *item)
{
    if (!operations->channels)
        return LEVEL_ALWAYS;
    bool continues = item->part == PART_MIDDLE || item->part == PART_LAST;
    uint32_t ticket = continues ? idmap_get(&operations->pending, item->match) : NO_INDEX;
    if (ticket == NO_INDEX) {
        ticket = begin_operation(operations);
        if (item->is_request && operations->spool)
            begin_request(operations, item, ticket);
    }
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
    uint64_t offset = offset_of(operations, ticket);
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
