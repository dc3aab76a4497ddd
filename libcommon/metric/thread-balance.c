#include "metric/thread-balance.h"

#include <math.h>

#include "metric/keyed.h"
#include "metric/thread-use.h"

/* Time in one function, or with NO_INDEX in untraced code.  */
struct load {
    uint32_t function;
    double ticks;
};

static void add_load(struct keyed_rows *loads, uint32_t function, double ticks)
{
    struct load *load = keyed_rows_get(loads, function, sizeof *load);
    *load = (struct load){function, load->ticks + ticks};
}

static void add_work(struct keyed_rows *loads, const struct profile *profile,
                     const struct thread_use *thread, double factor)
{
    const struct call_row *rows = profile->calls.of[thread->process].data;
    g_autofree uint64_t *work = thread_work_by_row(profile, thread->process);
    add_load(loads, NO_INDEX, factor * (double)thread->untraced);
    for (size_t i = 0; i < profile->calls.of[thread->process].count; i++)
        if (profile->definitions->functions[rows[i].function].construct != CONSTRUCT_THREAD_ROOT)
            add_load(loads, rows[i].function, factor * (double)work[i]);
}

static uint32_t most_uneven_function(const struct profile *profile, const struct rank_use *rank,
                                     const struct thread_balance *balance)
{
    struct keyed_rows loads = {0};
    for (guint i = 0; i < rank->threads->len; i++) {
        const struct thread_use *thread = &g_array_index(rank->threads, struct thread_use, i);
        if (thread->is_core)
            add_work(&loads, profile, thread,
                     (thread->process == balance->busiest) - 1.0 / balance->threads);
    }
    g_autoptr(GArray) excesses = keyed_rows_take_array(&loads, sizeof(struct load));
    struct load largest = {NO_INDEX, 0};
    for (guint i = 0; i < excesses->len; i++)
        if (g_array_index(excesses, struct load, i).ticks > largest.ticks)
            largest = g_array_index(excesses, struct load, i);
    return largest.function;
}

static struct thread_balance balance_of(const struct profile *profile, const struct rank_use *rank)
{
    struct thread_balance balance = {.rank = rank->rank, .function = NO_INDEX};
    uint128 sum = 0;
    uint64_t most = 0;
    for (guint i = 0; i < rank->threads->len; i++) {
        const struct thread_use *thread = &g_array_index(rank->threads, struct thread_use, i);
        if (!thread->is_core)
            continue;
        sum += thread->useful;
        if (!balance.threads++ || thread->useful > most) {
            most = thread->useful;
            balance.busiest = thread->process;
        }
    }
    double mean = (double)sum / MAX(balance.threads, 1);
    balance.balance = most ? mean / (double)most : NAN;
    balance.lost_ticks = (double)most - mean;
    if (balance.lost_ticks > 0)
        balance.function = most_uneven_function(profile, rank, &balance);
    return balance;
}

GArray *thread_balances(const struct profile *profile)
{
    GArray *balances = g_array_new(FALSE, FALSE, sizeof(struct thread_balance));
    if (!definitions_have(profile->definitions, PROCESS_THREAD))
        return balances;
    g_autoptr(GArray) ranks = rank_uses(profile);
    for (guint i = 0; i < ranks->len; i++) {
        struct thread_balance balance =
            balance_of(profile, &g_array_index(ranks, struct rank_use, i));
        if (balance.threads > 1)
            g_array_append_val(balances, balance);
    }
    return balances;
}
