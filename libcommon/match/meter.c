#include "match/meter.h"

#include <math.h>

struct narrow_share {
    struct share share;
    uint32_t total, function;
};

struct account {
    double weights[SUMS];
    int64_t open;   /* the sum of the counts of its spans */
    uint64_t round; /* of its last settlement */
    uint32_t delay;
    bool is_late;         /* the process is the delay's cause */
    struct vector shares; /* struct narrow_share */
};

void meter_init(struct meter *meter, struct store *store, bool has_totals)
{
    *meter = (struct meter){.round = 1, .store = store, .has_totals = has_totals};
    /* It never runs, so its stamp ends every search of the list.  */
    *VECTOR_ADD(&meter->slots, struct slot) = (struct slot){0};
    recency_add(&meter->recent, 0);
}

void meter_clear(struct meter *meter)
{
    VECTOR_FOR_EACH (struct slot, slot, &meter->slots)
        vector_clear(&slot->shares);
    VECTOR_FOR_EACH (struct account, account, &meter->narrow)
        vector_clear(&account->shares);
    vector_clear(&meter->slots);
    vector_clear(&meter->recent.links);
    vector_clear(&meter->accounts);
    vector_clear(&meter->narrow);
    vector_clear(&meter->totals);
    idmap_clear(&meter->account_of);
    idmap_clear(&meter->total_of);
}

/* The total at work; that of waiting follows it.  */
static uint32_t find_total(struct meter *meter, uint32_t function)
{
    uint32_t index = idmap_get(&meter->total_of, function);
    if (index == NO_INDEX) {
        index = (uint32_t)meter->totals.count;
        idmap_set(&meter->total_of, function, index);
        vector_append(&meter->totals, (const uint64_t[]){0, 0}, 2, sizeof(uint64_t));
    }
    return index;
}

uint32_t meter_add_slot(struct meter *meter, struct slot slot)
{
    slot.shares = (struct vector){.store = meter->store};
    if (meter->has_totals)
        slot.total = find_total(meter, slot.function) + slot.is_waiting;
    *VECTOR_ADD(&meter->slots, struct slot) = slot;
    /* A stamp may not decrease, and one of this round would pass for touched.  */
    return recency_add(&meter->recent, meter->round++);
}

void meter_open_shares(const struct meter *meter, struct slot *slot)
{
    while (slot->shares.count < meter->accounts.count)
        *VECTOR_ADD(&slot->shares, struct share) = (struct share){.settled = slot->ticks};
}

static uint32_t open_account(struct meter *meter, uint32_t delay, bool is_late,
                             const struct function_list *narrow)
{
    struct vector *accounts = narrow ? &meter->narrow : &meter->accounts;
    struct account *account = VECTOR_ADD(accounts, struct account);
    *account = (struct account){
        .round = meter->round, .delay = delay, .is_late = is_late, .shares.store = meter->store};
    if (narrow)
        vector_reserve(&account->shares, 2 * narrow->count, sizeof(struct narrow_share));
    for (size_t i = 0; narrow && i < 2 * narrow->count; i++) {
        uint32_t function = narrow->functions[i / 2];
        *VECTOR_ADD(&account->shares, struct narrow_share) =
            (struct narrow_share){.total = find_total(meter, function) + i % 2, function};
    }
    uint32_t code = 2 * ((uint32_t)accounts->count - 1) + (narrow != NULL);
    idmap_set(&meter->account_of, delay, code);
    return code;
}

static inline void settle(struct share *restrict share, const double *restrict weights,
                          uint64_t ticks)
{
    double passed = (double)(ticks - share->settled);
    for (size_t i = 0; i < SUMS; i++)
        share->sums[i] += weights[i] * passed;
    share->settled = ticks;
}

/* Without WEIGHTS, the time only passes.  It is inlined, since that is so for half of all calls. */
G_ALWAYS_INLINE static inline void settle_slots(const struct meter *meter, uint32_t index,
                                                uint64_t round, const double *restrict weights)
{
    const struct recency_link *links = meter->recent.links.data;
    const struct slot *slots = meter->slots.data;
    for (uint32_t item = meter->recent.newest; links[item].stamp > round;
         item = links[item].older) {
        /* One that is new may not have run yet.  */
        if (G_UNLIKELY(index >= slots[item].shares.count))
            continue;
        struct share *share = &VECTOR_AT(&slots[item].shares, struct share, index);
        if (weights)
            settle(share, weights, slots[item].ticks);
        else
            share->settled = slots[item].ticks;
    }
}

void meter_weigh(struct meter *meter, uint32_t delay, int64_t count, const struct weights *weights,
                 const struct function_list *narrow)
{
    uint32_t code = idmap_get(&meter->account_of, delay);
    if (G_UNLIKELY(code == NO_INDEX))
        code = open_account(meter, delay, count > 0, narrow);
    struct account *account =
        &VECTOR_AT(code % 2 ? &meter->narrow : &meter->accounts, struct account, code / 2);
    if (G_UNLIKELY(code % 2)) {
        VECTOR_FOR_EACH (struct narrow_share, share, &account->shares)
            settle(&share->share, account->weights,
                   VECTOR_AT(&meter->totals, uint64_t, share->total));
    } else if (account->open) {
        settle_slots(meter, code / 2, account->round, account->weights);
    } else {
        settle_slots(meter, code / 2, account->round, NULL);
    }
    account->round = meter->round++;

    double *own = account->weights, sign = count > 0 ? 1 : -1;
    account->open += count;
    /* With no span open, no error of rounding may stay.  */
    if (!account->open) {
        memset(own, 0, sizeof account->weights);
        return;
    }
    own[SUM_TICKS] = (double)account->open;
    own[SUM_DIRECT] += sign * weights->direct;
    own[SUM_INDIRECT] += sign * weights->indirect;
    own[SUM_IDLE] += sign * weights->idle;
}

static int128 scaled(double sum)
{
    /* No real cost comes near this bound, and sums of bounded ones cannot overflow.  */
    return (int128)round(CLAMP(sum * EXCESS_SCALE, -0x1p100, 0x1p100));
}

static struct excess excess_of(const struct share *share, uint32_t delay, uint32_t function,
                               bool is_waiting)
{
    struct excess excess = {.ticks = (int128)share->sums[SUM_TICKS],
                            .delay = delay,
                            .function = function,
                            .row = NO_INDEX};
    if (!is_waiting) {
        excess.direct = scaled(share->sums[SUM_DIRECT]);
        excess.indirect = scaled(share->sums[SUM_INDIRECT]);
        excess.idle = scaled(share->sums[SUM_IDLE]);
    }
    return excess;
}

void meter_report(const struct meter *meter, uint32_t first,
                  void (*take)(void *data, const struct excess *excess), void *data)
{
    for (size_t at = first; at < meter->slots.count; at++) {
        const struct slot *slot = &VECTOR_AT(&meter->slots, struct slot, at);
        for (size_t i = 0; i < slot->shares.count; i++) {
            const struct account *account = &VECTOR_AT(&meter->accounts, struct account, i);
            struct excess excess = excess_of(&VECTOR_AT(&slot->shares, struct share, i),
                                             account->delay, slot->function, slot->is_waiting);
            excess.path = slot->path;
            excess.row = account->is_late ? slot->row : NO_INDEX;
            if (excess.ticks)
                take(data, &excess);
        }
    }
    VECTOR_FOR_EACH (struct account, account, &meter->narrow) {
        VECTOR_FOR_EACH (struct narrow_share, share, &account->shares) {
            struct excess excess =
                excess_of(&share->share, account->delay, share->function, share->total % 2);
            /* It is of no path in particular.  */
            excess.path = (uint64_t)share->function + 1;
            if (excess.ticks)
                take(data, &excess);
        }
    }
}
