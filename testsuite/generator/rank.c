#include "rank.h"

#include <inttypes.h>

void rank_begin(struct rank *rank)
{
    struct seat seat = seat_of(rank->settings, rank->definitions, rank->process);
    rank->id = seat.rank;
    rank->thread = seat.thread;
    rank->class = (rank->id - 1) % rank->settings->classes;
    rank->now = START_TIME;
    rank->random = rank->settings->seed * UINT64_C(0x9e3779b97f4a7c15) + rank->id;
    rank->totals = g_new0(struct rank_totals, rank->definitions->function_count);
    rank->writer->begin_process(rank->writer_state, rank->process, rank->now);
}

void rank_end(struct rank *rank, FILE *truth)
{
    g_assert(rank->depth == 0);
    rank->writer->end_process(rank->writer_state, rank->now);
    for (uint32_t function = 1; function < rank->definitions->function_count; function++) {
        const struct rank_totals *totals = &rank->totals[function];
        if (totals->calls)
            fprintf(truth, "%" PRIu32 "\t%" PRIu32 "\t%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n",
                    rank->process, rank->class, rank->definitions->functions[function],
                    totals->calls, totals->inclusive, totals->exclusive);
    }
    g_free(rank->totals);
}

uint32_t rank_random(struct rank *rank)
{
    /* Knuth's linear congruential generator: a seed means the same trace everywhere.  */
    rank->random = rank->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(rank->random >> 33);
}

void rank_work(struct rank *rank, uint64_t ticks)
{
    rank->now += ticks - ticks / 20 + rank_random(rank) % (ticks / 10 + 1);
}

void rank_record(struct rank *rank, enum event_kind kind, struct event event)
{
    event.kind = kind;
    rank->writer->write(rank->writer_state, rank->now, &event);
}

void rank_enter(struct rank *rank, uint32_t function)
{
    g_assert(rank->depth < RANK_MAX_DEPTH);
    rank_record(rank, EVENT_ENTER, (struct event){.id = function});
    rank->stack[rank->depth++] = (struct rank_frame){.function = function, .entered = rank->now};
    rank->totals[function].calls++;
    rank->totals[function].open_calls++;
}

void rank_leave(struct rank *rank)
{
    g_assert(rank->depth > 0);
    const struct rank_frame *frame = &rank->stack[--rank->depth];
    struct rank_totals *totals = &rank->totals[frame->function];
    uint64_t spent = rank->now - frame->entered;

    rank_record(rank, EVENT_LEAVE, (struct event){.id = frame->function});
    totals->exclusive += spent - frame->in_callees;
    if (--totals->open_calls == 0)
        totals->inclusive += spent;
    if (rank->depth)
        rank->stack[rank->depth - 1].in_callees += spent;
}
