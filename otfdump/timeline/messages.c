/* Messages.  Each end is an instant, and a flow joins the two.  Perfetto ties a flow to the latest
   slice of its thread, so the instants also keep an arrow in place when its call is left out.  */
#include "otfdump/timeline/timeline.h"

/* An end where it is drawn, in nanoseconds.  */
struct drawn_end {
    const struct message_end *end;
    uint32_t process;
    uint64_t recorded, time, call_begin, weight;
};

static struct drawn_end place_end(const struct timeline *timeline, uint32_t process,
                                  const struct message_end *end)
{
    uint64_t time = timeline_time(timeline, process, end->time);
    uint64_t after = timeline_time(timeline, process, end->after);
    uint64_t call_begin = timeline_time(timeline, process, end->call_begin);
    /* For a viewer, a call's end is no longer inside it.  */
    bool moves = end->ends_call && time == after && time > call_begin;
    return (struct drawn_end){end,        process,
                              time,       time - moves,
                              call_begin, after - timeline_time(timeline, process, end->before)};
}

/* Returns false if the arrow would still run backwards.  */
static bool order_ends(struct drawn_end *send, struct drawn_end *receive)
{
    if (send->time <= receive->time)
        return true;
    if (send->recorded > receive->recorded)
        return false;
    if (send->call_begin < send->time)
        send->time = receive->time;
    else
        receive->time = send->time;
    return true;
}

/* FLOW is 0 for an end without an arrow.  */
static void write_end(struct timeline *timeline, const struct drawn_end *drawn, uint64_t flow)
{
    static const struct {
        const char *instant, *peer, *flow;
    } forms[] = {
        {"\"ph\":\"i\",\"name\":\"receive\"", ",\"from\":", "\"ph\":\"f\",\"bp\":\"e\""},
        {"\"ph\":\"i\",\"name\":\"send\"", ",\"to\":", "\"ph\":\"s\""},
    };
    const struct message_end *end = drawn->end;
    timeline_begin(timeline, forms[end->is_send].instant, drawn->process, drawn->time);
    buffer_put_number(&timeline->text, ",\"cat\":\"message\",\"args\":{\"bytes\":", end->bytes);
    buffer_put_number(&timeline->text, ",\"tag\":", end->tag);
    if (end->peer != NO_INDEX)
        buffer_put_number(&timeline->text, forms[end->is_send].peer,
                          timeline->definitions->processes[end->peer].id);
    buffer_put_string(&timeline->text, "}}");
    if (flow) {
        timeline_begin(timeline, forms[end->is_send].flow, drawn->process, drawn->time);
        buffer_put_number(&timeline->text,
                          ",\"cat\":\"message\",\"name\":\"message\",\"id\":", flow);
        buffer_put_char(&timeline->text, '}');
    }
}

static void write_alone(struct timeline *timeline, struct drawn_end end)
{
    if (!timeline_admits(timeline, ITEM_MESSAGE, end.weight))
        return;
    write_end(timeline, &end, 0);
    timeline_commit(timeline, end.weight);
}

static void write_pair(struct timeline *timeline, struct drawn_end send, struct drawn_end receive,
                       uint64_t flow)
{
    uint64_t weight = MAX(send.weight, receive.weight);
    if (!timeline_admits(timeline, ITEM_MESSAGE, weight))
        return;
    bool is_forward = order_ends(&send, &receive);
    timeline->backward_messages += !is_forward;
    write_end(timeline, &send, is_forward ? flow : 0);
    write_end(timeline, &receive, is_forward ? flow : 0);
    timeline_commit(timeline, weight);
}

void messages_write(struct timeline *timeline)
{
    const struct message_ends *ends = &timeline->messages;
    uint64_t flow = 0;
    for (uint32_t process = 0; process < ends->table.process_count; process++) {
        FOR_EACH_ROW (struct message_end, end, &ends->table, process) {
            const struct message_end *partner = message_ends_partner(ends, end);
            if (!partner)
                write_alone(timeline, place_end(timeline, process, end));
            else if (end->is_send)
                write_pair(timeline, place_end(timeline, process, end),
                           place_end(timeline, end->peer, partner), ++flow);
        }
    }
}
