#include "metric/operations.h"

#include "metric/keyed.h"
#include "trace/tracers.h"
#include "util/i18n.h"

struct totals {
    struct keyed_rows tables[OPERATION_TABLE_COUNT];
    bool posts_receives, completes_receives;
};

static void add(uint64_t *sum, uint64_t amount)
{
    *sum = add_saturating(*sum, amount);
}

void size_row_add_duration(struct size_row *row, uint64_t ticks)
{
    row->shortest = row->timed++ ? MIN(row->shortest, ticks) : ticks;
    row->longest = MAX(row->longest, ticks);
    add(&row->ticks, ticks);
}

static void add_message(struct totals *totals, const struct operation *message)
{
    struct peer_row *peer =
        keyed_rows_get(&totals->tables[TABLE_PEERS], message->peer, sizeof *peer);
    peer->peer = message->peer;
    if (message->kind == OPERATION_RECEIVE) {
        peer->receives++;
        totals->completes_receives |= (message->flags & OPERATION_NONBLOCKING) != 0;
        add(&peer->received, message->received);
        return;
    }
    struct size_row *size =
        keyed_rows_get(&totals->tables[TABLE_SIZES], message->sent, sizeof *size);
    size->bytes = message->sent;
    size->count++;
    peer->sends++;
    add(&peer->sent, message->sent);
    if (message->end > message->begin) {
        peer->timed++;
        add(&peer->ticks, message->end - message->begin);
        size_row_add_duration(size, message->end - message->begin);
    }
}

static void add_collective(struct totals *totals, const struct operation *operation,
                           enum collective_class class)
{
    struct collective_row *row =
        keyed_rows_get(&totals->tables[TABLE_COLLECTIVES], operation->subject, sizeof *row);
    row->collective = operation->subject;
    add(&row->ticks, operation->end - operation->begin);
    if (operation->flags & OPERATION_CONTINUED)
        return;
    row->count++;
    uint64_t sent = class == COLLECTIVE_BARRIER ? 0 : operation->sent;
    uint64_t received = class == COLLECTIVE_BARRIER ? 0 : operation->received;
    row->sends += sent || !received;
    row->receives += received || !sent;
    add(&row->sent, sent);
    add(&row->received, received);
}

static void add_transfer(struct totals *totals, const struct operation *operation)
{
    struct transfer_row *row =
        keyed_rows_get(&totals->tables[TABLE_TRANSFERS], operation->peer, sizeof *row);
    row->target = operation->peer;
    row->puts += operation->kind == OPERATION_PUT;
    row->gets += operation->kind == OPERATION_GET;
    row->atomics += operation->kind == OPERATION_ATOMIC;
    add(&row->sent, operation->sent);
    add(&row->received, operation->received);
}

static void add_file_operation(struct totals *totals, const struct track *track,
                               const struct operation *operation)
{
    bool in_startup =
        operation->row != NO_INDEX && track->rows[operation->row].role == ROLE_STARTUP;
    struct file_row *row = keyed_rows_get(&totals->tables[TABLE_FILES],
                                          idmap_pair(operation->subject, in_startup), sizeof *row);
    size_t action = (size_t)(operation->kind - OPERATION_FILE_OPEN);
    row->file = operation->subject;
    row->in_startup = in_startup;
    add(&row->ticks[action], operation->end - operation->begin);
    if (operation->flags & OPERATION_CONTINUED)
        return;
    row->count[action]++;
    row->failures += (operation->flags & OPERATION_FAILED) != 0;
    add(&row->read, operation->received);
    add(&row->written, operation->sent);
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    for (size_t i = 0; i < slice->operation_count; i++) {
        const struct operation *operation = &slice->operations[slice->first_operation + i];
        if (operation_is_of_threads(operation) ||
            (operation->flags & OPERATION_CONTINUED && operation->end == operation->begin))
            continue;
        if (operation->kind <= OPERATION_RECEIVE)
            add_message(state, operation);
        else if (operation->kind == OPERATION_RECEIVE_POST)
            ((struct totals *)state)->posts_receives = true;
        else if (operation->kind == OPERATION_COLLECTIVE)
            add_collective(state, operation,
                           track->definitions->collectives[operation->subject].class);
        else if (operation->kind >= OPERATION_FILE_OPEN)
            add_file_operation(state, track, operation);
        else if (operation->kind >= OPERATION_PUT)
            add_transfer(state, operation);
    }
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    struct totals *totals = state;
    if (totals->posts_receives && !totals->completes_receives &&
        tracer_has(track->definitions, HABIT_LOST_RECEIVES))
        diagnostics_add(track->diagnostics, SEVERITY_WARNING, ((struct place){track->file, 0}),
                        _("the tracer did not record the end of non-blocking receives; those "
                          "messages, and any waiting for them, are missing"));
    for (size_t i = 0; i < OPERATION_TABLE_COUNT; i++)
        results[i] = keyed_rows_take(&totals->tables[i]);
}

const struct collector operation_collector = {
    .state_size = sizeof(struct totals),
    .row_sizes = {[TABLE_PEERS] = sizeof(struct peer_row),
                  [TABLE_SIZES] = sizeof(struct size_row),
                  [TABLE_COLLECTIVES] = sizeof(struct collective_row),
                  [TABLE_TRANSFERS] = sizeof(struct transfer_row),
                  [TABLE_FILES] = sizeof(struct file_row)},
    .consume = consume,
    .finish = finish,
};
