#include "otfdisplay/data/tally.h"

#include <math.h>

/* One input, as it is added.  */
struct adder {
    struct tallies *tallies;
    const struct catalog *catalog;
    const struct grouping *grouping;
    const struct member *member;
};

static size_t growth_index(const struct tallies *tallies, uint32_t key, guint counter)
{
    return ((size_t)key * tallies->counters->len + counter) * FLAVOURS;
}

void tallies_init(struct tallies *tallies, const struct catalog *catalog, uint32_t key_count,
                  const GPtrArray *counters)
{
    *tallies = (struct tallies){.total = key_count,
                                .of = g_new0(struct tally, key_count + 1),
                                .counters = counters,
                                .ticks_per_second = catalog->definitions->ticks_per_second};
    size_t count = growth_index(tallies, key_count + 1, 0);
    tallies->growth = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        tallies->growth[i] = NAN;
}

void tallies_clear(struct tallies *tallies)
{
    g_clear_pointer(&tallies->of, g_free);
    g_clear_pointer(&tallies->growth, g_free);
}

double tallies_growth(const struct tallies *tallies, uint32_t key, const char *counter,
                      enum flavour flavour)
{
    guint index = 0;
    return g_ptr_array_find((GPtrArray *)tallies->counters, counter, &index)
               ? tallies->growth[growth_index(tallies, key, index) + flavour]
               : NAN;
}

static uint32_t site_key(const void *data, uint32_t function, uint32_t source_line)
{
    const struct adder *adder = data;
    return idmap_get(
        adder->grouping->site_keys,
        idmap_pair(adder->member->functions[function], adder->member->source_lines[source_line]));
}

static uint32_t key_of(const struct adder *adder, uint32_t process, uint32_t key)
{
    return key != NO_INDEX && adder->grouping->by_process ? adder->member->processes[process] : key;
}

static uint32_t weight_of(const struct adder *adder, uint32_t process)
{
    return adder->grouping->weighted ? adder->member->weights[process] : 1;
}

static void add_subtotal(const struct adder *adder, uint32_t process, uint32_t key,
                         const struct subtotal *own)
{
    const struct member *member = adder->member;
    const uint64_t times[] = {own->exclusive, own->inclusive};
    const uint64_t waits[] = {own->exclusive_wait, own->inclusive_wait};
    if (!(own->calls | own->exclusive | own->inclusive | own->exclusive_wait | own->inclusive_wait))
        return;
    struct tally *tally = &adder->tallies->of[key];
    bool counts = profile_counts_process(member->profile, process);
    tally->used = true;
    uint32_t weight = weight_of(adder, process);
    tally->calls += (uint128)own->calls * weight;
    for (enum flavour flavour = 0; flavour < FLAVOURS; flavour++) {
        uint128 time = catalog_ticks(adder->catalog, member, times[flavour]);
        struct spread *spread = &tally->time[flavour];
        time = MIN(time, UINT64_MAX);
        spread_add(spread, member->processes[process], (uint64_t)time, counts);
        if (weight > 1) {
            spread->total += time * (weight - 1);
            spread->sum += counts ? time * (weight - 1) : 0;
            spread->processes += counts ? weight - 1 : 0;
        }
        tally->wait[flavour] += catalog_ticks(adder->catalog, member, waits[flavour]) * weight;
    }
}

static void add_growth(struct tallies *tallies, uint32_t key, guint counter, double exclusive,
                       double inclusive)
{
    if (key == NO_INDEX)
        return;
    double *growth = &tallies->growth[growth_index(tallies, key, counter)];
    if (isnan(growth[EXCLUSIVE]))
        growth[EXCLUSIVE] = growth[INCLUSIVE] = 0;
    growth[EXCLUSIVE] += exclusive;
    growth[INCLUSIVE] += inclusive;
}

static void add_counters(const struct adder *adder, const struct subtotaller *subtotaller,
                         uint32_t process)
{
    struct tallies *tallies = adder->tallies;
    g_autoptr(GArray) counted = subtotaller_counted(subtotaller);
    for (guint i = 0, counter; i < counted->len; i++) {
        const struct counted_function *own = &g_array_index(counted, struct counted_function, i);
        const char *name = adder->member->profile->definitions->counters[own->counter].name;
        if (!g_ptr_array_find_with_equal_func((GPtrArray *)tallies->counters, name, g_str_equal,
                                              &counter))
            continue;
        double exclusive = own->exclusive * weight_of(adder, process);
        add_growth(tallies, key_of(adder, process, own->function), counter, exclusive,
                   own->inclusive * weight_of(adder, process));
        if (!adder->grouping->recounts)
            add_growth(tallies, tallies->total, counter, exclusive, exclusive);
    }
}

static uint128 runtime_of(const struct catalog *catalog, const struct member *member,
                          uint32_t process)
{
    const struct lifetime *life = profile_lifetime(member->profile, process);
    if (!life || !member->selected[process])
        return 0;
    uint64_t span = life->work_end - life->work_begin;
    /* Without MPI_Finalize, the tracer's own finalisation is within the span.  */
    return catalog_ticks(catalog, member, span - MIN(span, life->role_ticks[ROLE_STARTUP]));
}

static bool is_rank(const struct member *member, uint32_t process)
{
    return member->profile->definitions->processes[process].kind == PROCESS_RANK;
}

uint128 tally_runtime(const struct catalog *catalog, const struct member *member)
{
    uint128 of_ranks = 0, of_any = 0;
    for (uint32_t process = 0; process < member->profile->calls.process_count; process++) {
        uint128 own = runtime_of(catalog, member, process);
        of_any = MAX(of_any, own);
        of_ranks = is_rank(member, process) ? MAX(of_ranks, own) : of_ranks;
    }
    return of_ranks ? of_ranks : of_any;
}

static void add_runtimes(const struct adder *adder)
{
    struct tallies *tallies = adder->tallies;
    const struct member *member = adder->member;
    tallies->of[tallies->total].runtime += tally_runtime(adder->catalog, member);
    for (uint32_t process = 0; process < member->profile->calls.process_count; process++) {
        uint128 own = runtime_of(adder->catalog, member, process);
        tallies->rank_time += is_rank(member, process) ? own * weight_of(adder, process) : 0;
        if (adder->grouping->by_process)
            tallies->of[member->processes[process]].runtime += own;
    }
}

static void add_member(const struct adder *adder)
{
    const struct profile *profile = adder->member->profile;
    const struct grouping *grouping = adder->grouping;
    g_autofree uint32_t *keys = g_new(uint32_t, profile->path_count);
    for (uint32_t i = 0; i < profile->path_count; i++)
        keys[i] = grouping->keys[adder->member->paths[i]];
    struct subtotaller *subtotaller = subtotaller_new(
        profile, &(struct totals_query){.keys = keys,
                                        .key_count = grouping->key_count,
                                        .is_tree = grouping->is_tree,
                                        .site_key = grouping->site_keys ? site_key : NULL,
                                        .site_data = adder,
                                        .without_startup = grouping->without_startup});
    for (uint32_t process = 0; process < profile->calls.process_count; process++) {
        if (!adder->member->selected[process])
            continue;
        size_t count = 0;
        const struct subtotal *own = subtotaller_run_unsorted(subtotaller, process, &count);
        for (size_t i = 0; i < count; i++)
            add_subtotal(adder, process, key_of(adder, process, own[i].index), &own[i]);
        struct subtotal all = subtotaller_all(subtotaller);
        if (!grouping->recounts)
            add_subtotal(adder, process, adder->tallies->total, &all);
        if (adder->tallies->counters->len)
            add_counters(adder, subtotaller, process);
    }
    subtotaller_free(subtotaller);
    if (!grouping->recounts)
        add_runtimes(adder);
}

void tallies_add(struct tallies *tallies, const struct catalog *catalog,
                 const struct member *members, unsigned count, const struct grouping *grouping)
{
    long double intervals = 0, processes = 0;
    tallies->capacity = 0;
    for (const struct member *member = members; member < members + count; member++) {
        const struct profile *profile = member->profile;
        long double interval =
            (long double)catalog_ticks(catalog, member, profile->end - profile->begin);
        intervals += interval;
        tallies->lacks_inclusive |= profile->from_summaries && grouping->joins_functions;
        add_member(&(struct adder){tallies, catalog, grouping, member});
        for (uint32_t process = 0; process < profile->calls.process_count; process++) {
            if (member->selected[process] && profile_counts_process(profile, process)) {
                uint32_t weight = grouping->weighted ? member->weights[process] : 1;
                tallies->capacity += interval * weight;
                processes += weight;
            }
        }
    }
    tallies->interval = processes > 0 ? tallies->capacity / processes : intervals / count;
    if (grouping->by_process)
        tallies->capacity = intervals;
}
