/* Messages.  Each end is an instant, and a flow joins the two.  Perfetto ties a flow to the latest
   slice of its thread, so the instants also keep an arrow in place when its call is left out.  */
#include "match/match.h"
#include "otfdump/timeline/timeline.h"

/* A send or a receive.  Times are in ticks.  */
struct end {
    uint64_t line, time, bytes;
    uint64_t call_begin, call_end; /* the enters or leaves before and after it */
    uint32_t peer, tag;
    uint32_t partner; /* the index of the other end among the peer's, or NO_INDEX */
    uint32_t is_send;
};

struct gatherer {
    GArray *ends;
    guint closed;   /* how many of them know their call's end */
    uint64_t since; /* the latest enter or leave */
    bool has_calls;
};

static void begin(void *state, const struct track *track, const void *settings)
{
    (void)track;
    (void)settings;
    ((struct gatherer *)state)->ends = g_array_new(FALSE, FALSE, sizeof(struct end));
}

static void add_end(struct gatherer *gatherer, const struct operation *operation, uint64_t line)
{
    bool is_send = operation->kind == OPERATION_SEND;
    if (!is_send && operation->kind != OPERATION_RECEIVE)
        return;
    struct end end = {.line = line,
                      .time = operation->begin,
                      .bytes = is_send ? operation->sent : operation->received,
                      .call_begin = gatherer->has_calls ? gatherer->since : operation->begin,
                      .call_end = operation->begin,
                      .peer = operation->peer,
                      .tag = operation->tag,
                      .partner = NO_INDEX,
                      .is_send = is_send};
    g_array_append_val(gatherer->ends, end);
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    (void)track;
    struct gatherer *gatherer = state;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        if (event->kind <= EVENT_RESUME) {
            for (; gatherer->closed < gatherer->ends->len; gatherer->closed++)
                g_array_index(gatherer->ends, struct end, gatherer->closed).call_end = event->time;
            gatherer->since = event->time;
            gatherer->has_calls = true;
        } else if (event->kind == EVENT_OPERATION) {
            add_end(gatherer, &slice->operations[event->ref], slice->first_line + event->line);
        }
    }
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    (void)track;
    *results = rows_take(((struct gatherer *)state)->ends);
}

static int compare_line(const void *line, const void *end)
{
    return COMPARE(*(const uint64_t *)line, ((const struct end *)end)->line);
}

static void join(void *data, const struct message_pair *pair)
{
    const struct process_table *table = data;
    const struct rows *from = &table->of[pair->sender], *to = &table->of[pair->receiver];
    struct end *sends = from->data, *receives = to->data;
    struct end *send = bsearch(&pair->send_line, sends, from->count, sizeof *send, compare_line);
    struct end *receive =
        bsearch(&pair->receive_line, receives, to->count, sizeof *receive, compare_line);
    if (!send || !receive)
        return;
    send->peer = pair->receiver;
    send->partner = (uint32_t)(receive - receives);
    receive->peer = pair->sender;
    receive->partner = (uint32_t)(send - sends);
}

bool messages_read(struct trace *trace, const struct scan_options *options,
                   struct scan_result *result, struct collection *ends, GError **error)
{
    static const struct collector collector = {.state_size = sizeof(struct gatherer),
                                               .row_sizes = {sizeof(struct end)},
                                               .begin = begin,
                                               .consume = consume,
                                               .finish = finish};
    struct collection both[] = {{.collector = &collector}, {0}};
    const struct match_options match_options = {
        .for_records = true, .observer = {.message = join, .data = both[0].tables}};
    struct match *match = match_new(options, &match_options);
    struct clocks clocks = {0};
    *result = (struct scan_result){0};
    bool done = match_prepare(match, trace, &both[1], error) &&
                scan_events(trace, options, both, G_N_ELEMENTS(both), result, error) &&
                match_list_pairs(match, trace, result, &both[1], &clocks, error);
    clocks_clear(&clocks);
    match_free(match);
    collection_clear(&both[1]);
    *ends = both[0];
    return done;
}

/* FLOW is 0 for an end without a partner.  */
static void write_end(struct timeline *timeline, uint32_t process, const struct end *end,
                      uint64_t flow)
{
    static const struct {
        const char *instant, *peer, *flow;
    } forms[] = {
        {"\"ph\":\"i\",\"name\":\"receive\"", ",\"from\":", "\"ph\":\"f\",\"bp\":\"e\""},
        {"\"ph\":\"i\",\"name\":\"send\"", ",\"to\":", "\"ph\":\"s\""},
    };
    uint64_t time = timeline_time(timeline, end->time);
    timeline_begin(timeline, forms[end->is_send].instant, process, time);
    timeline_put_number(timeline, ",\"cat\":\"message\",\"args\":{\"bytes\":", end->bytes);
    timeline_put_number(timeline, ",\"tag\":", end->tag);
    if (end->peer != NO_INDEX)
        timeline_put_number(timeline, forms[end->is_send].peer,
                            timeline->definitions->processes[end->peer].id);
    buffer_put_string(&timeline->text, "}}");
    if (flow) {
        timeline_begin(timeline, forms[end->is_send].flow, process, time);
        timeline_put_number(timeline, ",\"cat\":\"message\",\"name\":\"message\",\"id\":", flow);
        buffer_put_char(&timeline->text, '}');
    }
}

static uint64_t weight_of(const struct timeline *timeline, const struct end *end)
{
    return timeline_time(timeline, end->call_end) - timeline_time(timeline, end->call_begin);
}

void messages_write(struct timeline *timeline, const struct collection *ends)
{
    const struct process_table *table = ends->tables;
    uint64_t flow = 0;
    for (uint32_t process = 0; process < table->process_count; process++) {
        FOR_EACH_ROW (struct end, end, table, process) {
            bool is_paired = end->partner != NO_INDEX;
            if (is_paired && !end->is_send)
                continue;
            const struct end *other =
                is_paired ? (const struct end *)table->of[end->peer].data + end->partner : end;
            uint64_t weight = MAX(weight_of(timeline, end), weight_of(timeline, other));
            flow += is_paired;
            if (!timeline_admits(timeline, ITEM_MESSAGE, weight))
                continue;
            write_end(timeline, process, end, is_paired ? flow : 0);
            if (is_paired)
                write_end(timeline, end->peer, other, flow);
            timeline_commit(timeline, weight);
        }
    }
}
