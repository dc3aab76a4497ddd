#include "otfprofile/irregular/forecast.h"

#include "trace/filter.h"

enum {
    /* VampirTrace 5.14 buffers an enter or leave in 24 bytes, and most other records in up to 40.
     */
    VAMPIRTRACE_CALL_BYTES = 24,
    VAMPIRTRACE_OTHER_BYTES = 40,
    /* What scorep-score adds for each location, and takes for the least buffer.  */
    SCOREP_RESERVE = 2 << 20
};

struct events {
    double all, hidden;
    double of_calls; /* among those that stay */
};

/* A counter that is sampled at a hidden call's enter and leave loses those samples.  */
static struct events count_events(const struct profile *profile, uint32_t process,
                                  const bool *hidden)
{
    const struct lifetime *life = profile_lifetime(profile, process);
    const struct call_row *rows = profile->calls.of[process].data;
    struct events events = {.all = life ? (double)life->events : 0};
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
        *(hidden[row->path] ? &events.hidden : &events.of_calls) += 2 * (double)row->calls;
    FOR_EACH_ROW (struct counted_row, counted, &profile->counted, process) {
        const struct call_row *row = &rows[counted->row];
        if (hidden[row->path] && row->inclusive)
            events.hidden +=
                2 * (double)row->calls * (double)counted->inclusive_ticks / (double)row->inclusive;
    }
    events.hidden = MIN(events.hidden, events.all);
    return events;
}

struct forecast forecast_next_trace(const struct trace *trace, const struct profile *profile,
                                    const bool *hidden)
{
    const struct definitions *definitions = profile->definitions;
    bool is_scorep = filter_syntax_of(trace) == &scorep_filter_syntax;
    /* Score-P's buffer holds what the files do, and is shared by the threads of a rank.  */
    g_autofree double *buffers = g_new0(double, definitions->process_count);
    g_autofree double *reserves = g_new0(double, definitions->process_count);
    double bytes = 0, earlier_bytes = 0, memory = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        if (!profile->selected[i])
            continue;
        const struct stream *stream = &trace->streams[definitions->processes[i].stream];
        struct events events = count_events(profile, i, hidden);
        double earlier = (double)stream->size / MAX(stream->process_count, 1);
        double next = earlier * (1 - events.hidden / MAX(events.all, 1));
        double others = MAX(events.all - events.hidden - events.of_calls, 0);
        uint32_t rank = definitions_rank_of(definitions, i);
        earlier_bytes += earlier;
        bytes += next;
        buffers[rank] += next;
        reserves[rank] += SCOREP_RESERVE;
        double own =
            is_scorep ? MAX(buffers[rank], SCOREP_RESERVE) + reserves[rank]
                      : VAMPIRTRACE_CALL_BYTES * events.of_calls + VAMPIRTRACE_OTHER_BYTES * others;
        memory = MAX(memory, own);
    }
    return (struct forecast){(uint64_t)bytes, (uint64_t)earlier_bytes, (uint64_t)memory,
                             is_scorep ? "SCOREP_TOTAL_MEMORY" : "VT_BUFFER_SIZE"};
}
