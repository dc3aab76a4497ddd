/* The time of each of a process's call paths, weighted by the spans of each delay.  Private to
   match/.

   Spans may overlap without limit, so an event only adds to the running total of its slot.  Where a
   span begins or ends, its delay's account is settled, for just the slots that ran since.  */
#pragma once

#include "match/recency.h"
#include "match/waits.h"
#include "util/idmap.h"

/* The members of struct excess, in that order.  */
enum {
    SUM_TICKS,
    SUM_DIRECT,
    SUM_INDIRECT,
    SUM_IDLE,
    SUMS
};

/* One account's view of one slot.  */
struct share {
    double sums[SUMS];
    uint64_t settled; /* the slot's ticks at that time */
};

/* A call path, at work or waiting.  */
struct slot {
    uint64_t ticks, critical_ticks;
    uint64_t path;
    uint32_t function, row;
    uint32_t total; /* the index of its function's, if there are narrow accounts */
    bool is_waiting;
    /* By account, but only of those opened before it last ran: most functions run only early.  */
    struct vector shares;
};

/* The functions of a process that has few call paths beside others.  One that waits for it need
   count only those, which keeps a master from holding all its paths for each of its workers.  */
struct function_list {
    const uint32_t *functions;
    size_t count;
};

struct meter {
    uint64_t round; /* counts the settlements */
    struct store *store;
    struct vector slots;
    struct recency recent;   /* of slots, stamped with the round in which they last ran */
    struct vector accounts;  /* struct account; the narrow ones are apart */
    struct vector narrow;    /* struct account */
    struct idmap account_of; /* by delay: twice the index, plus 1 if it is narrow */
    bool has_totals;
    struct vector totals;  /* uint64_t: the ticks of a function, at work and then waiting */
    struct idmap total_of; /* by function */
};

/* HAS_TOTALS: narrow accounts may be opened.  */
void meter_init(struct meter *meter, struct store *store, bool has_totals);
void meter_clear(struct meter *meter);

/* Takes the path, function, row and "is_waiting" of SLOT, and returns its index.  The first is 1.
 */
uint32_t meter_add_slot(struct meter *meter, struct slot slot);

void meter_open_shares(const struct meter *meter, struct slot *slot);

static inline struct slot *meter_run(struct meter *meter, uint32_t index, uint64_t ticks)
{
    struct slot *slot = &VECTOR_AT(&meter->slots, struct slot, index);
    if (recency_link(&meter->recent, index)->stamp != meter->round) {
        recency_touch(&meter->recent, index, meter->round);
        if (G_UNLIKELY(slot->shares.count < meter->accounts.count))
            meter_open_shares(meter, slot);
    }
    slot->ticks += ticks;
    if (G_UNLIKELY(meter->has_totals))
        VECTOR_AT(&meter->totals, uint64_t, slot->total) += ticks;
    return slot;
}

/* From now on, the time counts COUNT times more for DELAY; the WEIGHTS have the sign of COUNT.  If
   NARROW is given with a delay's first use, only those functions count.  */
void meter_weigh(struct meter *meter, uint32_t delay, int64_t count, const struct weights *weights,
                 const struct function_list *narrow);

/* Gives TAKE what each account has of each slot.  Slots before FIRST are left out.  */
void meter_report(const struct meter *meter, uint32_t first,
                  void (*take)(void *data, const struct excess *excess), void *data);
