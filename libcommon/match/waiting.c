#include "match/waiting.h"

#include "match/spans.h"

void profile_add_waits(struct profile *profile, const struct scan_options *options,
                       struct collection *records)
{
    struct states states = states_find(options, profile, records);
    states_clear(&states);
}

struct waiting *waiting_analyse(struct trace *trace, const struct scan_options *options,
                                struct profile *profile, struct collection *records, GError **error)
{
    uint32_t processes = profile->definitions->process_count;
    struct states states = states_find(options, profile, records);
    struct waiting *waiting = g_new0(struct waiting, 1);
    waiting->counts = states.counts;
    waiting->delays = delays_total(&states, &waiting->awaited);

    struct spans spans;
    for (size_t kind = 0; kind < SPAN_KINDS; kind++)
        spans.of[kind] = g_new0(struct marks, processes);
    path_mark(&states, waiting->delays, &spans);
    delays_mark(&states, waiting->delays, &spans);
    if (!spans_measure(trace, &states, &spans, waiting, error))
        g_clear_pointer(&waiting, waiting_free);
    for (size_t kind = 0; kind < SPAN_KINDS; kind++)
        marks_free(spans.of[kind], processes);
    states_clear(&states);
    return waiting;
}

void waiting_free(struct waiting *waiting)
{
    if (!waiting)
        return;
    process_table_clear(&waiting->awaited);
    process_table_clear(&waiting->critical);
    g_array_unref(waiting->delays);
    g_array_unref(waiting->causes);
    g_free(waiting);
}
