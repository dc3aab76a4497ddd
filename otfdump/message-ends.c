#include "otfdump/message-ends.h"

#include "match/match.h"

struct end_recorder {
    GArray *ends;
    guint closed;      /* how many of them know what comes after */
    GArray *begins;    /* by row: the time of its latest enter */
    struct event last; /* enter or leave */
    bool has_calls;
};

static void begin(void *state, const struct track *track, const void *settings)
{
    (void)track, (void)settings;
    *(struct end_recorder *)state =
        (struct end_recorder){.ends = g_array_new(FALSE, FALSE, sizeof(struct message_end)),
                              .begins = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
}

/* Whether RECEIVE was written just after the leave of its own MPI call.  */
static bool follows_its_call(const struct end_recorder *recorder, const struct track *track,
                             const struct operation *receive)
{
    if (!recorder->has_calls || recorder->last.kind != EVENT_LEAVE ||
        recorder->last.time != receive->begin)
        return false;
    enum role role = track->rows[recorder->last.ref].role;
    return (role == ROLE_MPI || role == ROLE_POLLING) &&
           (receive->row == NO_INDEX || track->rows[receive->row].role != role);
}

static void add_end(struct end_recorder *recorder, const struct track *track,
                    const struct operation *operation, uint64_t line)
{
    bool is_send = operation->kind == OPERATION_SEND;
    if (!is_send && operation->kind != OPERATION_RECEIVE)
        return;
    bool is_late = !is_send && follows_its_call(recorder, track, operation);
    uint32_t row = is_late ? recorder->last.ref : operation->row;
    uint64_t time = operation->begin;
    uint64_t call_begin = row == NO_INDEX ? time : g_array_index(recorder->begins, uint64_t, row);
    uint64_t before = recorder->has_calls ? recorder->last.time : time;
    struct message_end end = {.line = line,
                              .time = time,
                              .bytes = is_send ? operation->sent : operation->received,
                              .before = is_late ? call_begin : before,
                              .after = time,
                              .call_begin = call_begin,
                              .peer = operation->peer,
                              .tag = operation->tag,
                              .communicator = operation->communicator,
                              .partner = NO_INDEX,
                              .is_send = is_send,
                              .ends_call = is_late};
    g_array_append_val(recorder->ends, end);
}

static void pass_call(struct end_recorder *recorder, const struct event *event)
{
    for (; recorder->closed < recorder->ends->len; recorder->closed++) {
        struct message_end *end =
            &g_array_index(recorder->ends, struct message_end, recorder->closed);
        if (!end->ends_call) {
            end->after = event->time;
            end->ends_call = event->kind == EVENT_LEAVE;
        }
    }
    if (event->kind != EVENT_LEAVE)
        g_array_index(recorder->begins, uint64_t, event->ref) = event->time;
    recorder->last = *event;
    recorder->has_calls = true;
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct end_recorder *recorder = state;
    g_array_set_size(recorder->begins, track->row_count);
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        if (event->kind <= EVENT_RESUME)
            pass_call(recorder, event);
        else if (event->kind == EVENT_OPERATION)
            add_end(recorder, track, &slice->operations[event->ref],
                    slice->first_line + event->line);
    }
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    (void)track;
    struct end_recorder *recorder = state;
    *results = rows_take(recorder->ends);
    g_array_unref(recorder->begins);
}

static int compare_line(const void *line, const void *end)
{
    return COMPARE(*(const uint64_t *)line, ((const struct message_end *)end)->line);
}

static struct message_end *find_end(const struct rows *ends, uint64_t line)
{
    return ends->count
               ? bsearch(&line, ends->data, ends->count, sizeof(struct message_end), compare_line)
               : NULL;
}

static void join(void *data, const struct message_pair *pair)
{
    const struct process_table *table = data;
    const struct rows *from = &table->of[pair->sender], *to = &table->of[pair->receiver];
    struct message_end *send = find_end(from, pair->send_line);
    struct message_end *receive = find_end(to, pair->receive_line);
    if (!send || !receive)
        return;
    send->peer = pair->receiver;
    send->partner = (uint32_t)(receive - (struct message_end *)to->data);
    receive->peer = pair->sender;
    receive->partner = (uint32_t)(send - (struct message_end *)from->data);
}

bool message_ends_read(struct message_ends *ends, struct dump *dump)
{
    static const struct collector collector = {.state_size = sizeof(struct end_recorder),
                                               .row_sizes = {sizeof(struct message_end)},
                                               .begin = begin,
                                               .consume = consume,
                                               .finish = finish};
    struct collection both[2] = {{.collector = &collector}};
    struct match_options options = {.for_records = true,
                                    .observer = {.message = join, .data = both[0].tables}};
    struct match *match = match_new(&dump->options, &options);
    bool done = match_prepare(match, dump->trace->trace, &both[1], &dump->error) &&
                dump_scan(dump, both, G_N_ELEMENTS(both)) &&
                match_list_pairs(match, dump->trace->trace, &dump->scan, &both[1], &ends->clocks,
                                 &dump->error);
    collection_clear(&both[1]);
    match_free(match);
    ends->table = both[0].tables[0];
    return done;
}

void message_ends_clear(struct message_ends *ends)
{
    process_table_clear(&ends->table);
    clocks_clear(&ends->clocks);
}
