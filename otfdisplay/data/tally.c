#include "otfdisplay/data/tally.h"

#include <math.h>

/* What one process has in a row or under a key, on its own clock.  */
struct part {
    uint64_t calls, time[FLAVOURS], wait[FLAVOURS];
};

struct adder {
    struct tallies *tallies;
    const struct catalog *catalog;
    const struct grouping *grouping;
    uint32_t *outer; /* by path: the nearest above it with the same key, or NO_INDEX */

    /* The process in hand.  */
    const struct member *member;
    uint32_t process;
    const struct call_row *rows;
    uint32_t row_count;
    struct part *parts; /* by row */
    uint32_t *row_keys; /* by row: where its waits and counters go */
    struct part *sums;  /* by key */
    uint32_t *touched;  /* the keys that have any */
    uint32_t touched_count;
    bool *covered; /* by path: a counter was measured in it, or above it under the same key */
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

static uint32_t *find_outer_paths(const struct catalog *catalog, const struct grouping *grouping)
{
    uint32_t *outer = g_new(uint32_t, catalog->path_count);
    g_autofree uint32_t *latest = g_new(uint32_t, grouping->key_count + 1);
    memset(latest, 0xff, (grouping->key_count + 1) * sizeof *latest);
    for (uint32_t path = 0; path < catalog->path_count; path++) {
        uint32_t key = MIN(grouping->keys[path], grouping->key_count);
        uint32_t above = latest[key];
        while (above != NO_INDEX && catalog->paths[above].end <= path)
            above = outer[above];
        outer[path] = above;
        latest[key] = path;
    }
    return outer;
}

static uint32_t path_of(const struct adder *adder, uint32_t row)
{
    return adder->member->paths[adder->rows[row].path];
}

static bool is_left_out(const struct adder *adder, uint32_t row)
{
    return adder->grouping->without_startup &&
           adder->catalog->paths[path_of(adder, row)].role == ROLE_STARTUP;
}

static uint64_t subtract(uint64_t whole, uint64_t part)
{
    return whole - MIN(whole, part);
}

static void fill_parts(struct adder *adder)
{
    struct part *parts = adder->parts;
    memset(parts, 0, adder->row_count * sizeof *parts);
    FOR_EACH_ROW (struct wait_row, wait, &adder->member->profile->waits, adder->process)
        parts[wait->row].wait[EXCLUSIVE] += wait->ticks;
    for (uint32_t i = adder->row_count; i-- > 0;) {
        const struct call_row *row = &adder->rows[i];
        /* Until now, the inclusive time held the start-up within the row.  */
        uint64_t startup = parts[i].time[INCLUSIVE];
        if (is_left_out(adder, i)) {
            startup = row->inclusive;
            parts[i] = (struct part){0};
        } else {
            parts[i].calls = row->calls;
            parts[i].time[EXCLUSIVE] = row->exclusive;
            parts[i].time[INCLUSIVE] = subtract(row->inclusive, startup);
            parts[i].wait[INCLUSIVE] += parts[i].wait[EXCLUSIVE];
        }
        if (row->parent != NO_INDEX) {
            parts[row->parent].time[INCLUSIVE] += startup;
            parts[row->parent].wait[INCLUSIVE] += parts[i].wait[INCLUSIVE];
        }
        uint32_t key = adder->grouping->keys[path_of(adder, i)];
        adder->row_keys[i] = key != NO_INDEX && adder->grouping->by_process
                                 ? adder->member->processes[adder->process]
                                 : key;
    }
}

static bool is_empty(const struct part *part)
{
    return !(part->calls | part->time[EXCLUSIVE] | part->time[INCLUSIVE] | part->wait[EXCLUSIVE] |
             part->wait[INCLUSIVE]);
}

static void add_part(struct adder *adder, uint32_t key, struct part part, bool nested)
{
    if (nested)
        part.time[INCLUSIVE] = part.wait[INCLUSIVE] = 0;
    if (key == NO_INDEX || is_empty(&part))
        return;
    struct part *sum = &adder->sums[key];
    if (is_empty(sum))
        adder->touched[adder->touched_count++] = key;
    sum->calls = add_saturating(sum->calls, part.calls);
    for (enum flavour flavour = 0; flavour < FLAVOURS; flavour++) {
        sum->time[flavour] = add_saturating(sum->time[flavour], part.time[flavour]);
        sum->wait[flavour] = add_saturating(sum->wait[flavour], part.wait[flavour]);
    }
}

static void add_total(struct adder *adder)
{
    struct part total = {0};
    for (uint32_t i = 0; i < adder->row_count; i++) {
        total.calls += adder->parts[i].calls;
        total.time[INCLUSIVE] = total.time[EXCLUSIVE] += adder->parts[i].time[EXCLUSIVE];
        total.wait[INCLUSIVE] = total.wait[EXCLUSIVE] += adder->parts[i].wait[EXCLUSIVE];
    }
    add_part(adder, adder->tallies->total, total, false);
}

/* Moves the calls that have a site out of their rows.  Waits and counters are not kept by site, so
   they follow only if all calls of the row come from one.  */
static void add_sites(struct adder *adder)
{
    FOR_EACH_ROW (struct site_row, site, &adder->member->profile->sites, adder->process) {
        const struct call_row *row = &adder->rows[site->row];
        uint32_t key = idmap_get(adder->grouping->site_keys,
                                 idmap_pair(adder->member->functions[row->function],
                                            adder->member->source_lines[site->source_line]));
        add_part(adder, key,
                 (struct part){.calls = site->calls, .time = {site->exclusive, site->outermost}},
                 false);
        struct part *rest = &adder->parts[site->row];
        rest->calls = subtract(rest->calls, site->calls);
        rest->time[EXCLUSIVE] = subtract(rest->time[EXCLUSIVE], site->exclusive);
        rest->time[INCLUSIVE] = subtract(rest->time[INCLUSIVE], site->inclusive);
        if (site->calls == row->calls && site->inclusive == row->inclusive)
            adder->row_keys[site->row] = key;
    }
}

static void add_growth(struct adder *adder, uint32_t key, guint counter, double exclusive,
                       double inclusive)
{
    if (key == NO_INDEX)
        return;
    double *growth = &adder->tallies->growth[growth_index(adder->tallies, key, counter)];
    if (isnan(growth[EXCLUSIVE]))
        growth[EXCLUSIVE] = growth[INCLUSIVE] = 0;
    growth[EXCLUSIVE] += exclusive;
    growth[INCLUSIVE] += inclusive;
}

static void add_counter(struct adder *adder, guint counter)
{
    const struct profile *profile = adder->member->profile;
    g_autofree const struct counted_row **measured =
        g_new0(const struct counted_row *, adder->row_count);
    FOR_EACH_ROW (struct counted_row, counted, &profile->counted, adder->process)
        if (strcmp(profile->definitions->counters[counted->counter].name,
                   adder->tallies->counters->pdata[counter]) == 0)
            measured[counted->row] = counted;
    g_autofree double *startup = g_new0(double, adder->row_count);
    for (uint32_t i = adder->row_count; i-- > 0;) {
        if (measured[i] && is_left_out(adder, i))
            startup[i] = ((const struct counted_row *)g_steal_pointer(&measured[i]))->inclusive;
        if (adder->rows[i].parent != NO_INDEX)
            startup[adder->rows[i].parent] += startup[i];
    }
    /* Recursion counts once, at the outermost level that was measured.  */
    for (uint32_t i = 0; i < adder->row_count; i++) {
        uint32_t path = path_of(adder, i), outer = adder->outer[path];
        bool nested = outer != NO_INDEX && adder->covered[outer];
        adder->covered[path] = nested || measured[i];
        if (!measured[i])
            continue;
        double exclusive = measured[i]->exclusive;
        add_growth(adder, adder->row_keys[i], counter, exclusive,
                   nested ? 0 : measured[i]->inclusive - startup[i]);
        if (!adder->grouping->recounts)
            add_growth(adder, adder->tallies->total, counter, exclusive, exclusive);
    }
}

static void flush_sums(struct adder *adder)
{
    const struct member *member = adder->member;
    bool counts = profile_counts_process(member->profile, adder->process);
    bool converts =
        member->profile->definitions->ticks_per_second != adder->tallies->ticks_per_second;
    for (uint32_t i = 0; i < adder->touched_count; i++) {
        struct part *sum = &adder->sums[adder->touched[i]];
        struct tally *tally = &adder->tallies->of[adder->touched[i]];
        tally->used = true;
        tally->calls += sum->calls;
        for (enum flavour flavour = 0; flavour < FLAVOURS; flavour++) {
            uint128 time = sum->time[flavour], wait = sum->wait[flavour];
            if (converts) {
                time = catalog_ticks(adder->catalog, member, sum->time[flavour]);
                wait = catalog_ticks(adder->catalog, member, sum->wait[flavour]);
            }
            spread_add(&tally->time[flavour], member->processes[adder->process],
                       (uint64_t)MIN(time, UINT64_MAX), counts);
            tally->wait[flavour] += wait;
        }
        *sum = (struct part){0};
    }
    adder->touched_count = 0;
}

static void add_process(struct adder *adder)
{
    const struct profile *profile = adder->member->profile;
    adder->rows = profile->calls.of[adder->process].data;
    adder->row_count = (uint32_t)profile->calls.of[adder->process].count;
    if (!adder->row_count)
        return;
    fill_parts(adder);
    if (!adder->grouping->recounts)
        add_total(adder);
    if (adder->grouping->site_keys)
        add_sites(adder);
    for (uint32_t i = 0; i < adder->row_count; i++)
        add_part(adder, adder->row_keys[i], adder->parts[i],
                 adder->outer[path_of(adder, i)] != NO_INDEX);
    flush_sums(adder);
    for (guint i = 0;
         profile->counted.of[adder->process].count && i < adder->tallies->counters->len; i++)
        add_counter(adder, i);
}

void tallies_add(struct tallies *tallies, const struct catalog *catalog,
                 const struct member *members, unsigned count, const struct grouping *grouping)
{
    g_autofree uint32_t *outer = find_outer_paths(catalog, grouping);
    uint32_t most_rows = 0;
    for (unsigned i = 0; i < count; i++)
        most_rows = MAX(most_rows, members[i].profile->path_count);
    g_autofree struct part *parts = g_new(struct part, most_rows);
    g_autofree uint32_t *row_keys = g_new(uint32_t, most_rows);
    g_autofree struct part *sums = g_new0(struct part, grouping->key_count + 1);
    g_autofree uint32_t *touched = g_new(uint32_t, grouping->key_count + 1);
    g_autofree bool *covered = g_new0(bool, catalog->path_count);
    struct adder adder = {.tallies = tallies,
                          .catalog = catalog,
                          .grouping = grouping,
                          .outer = outer,
                          .parts = parts,
                          .row_keys = row_keys,
                          .sums = sums,
                          .touched = touched,
                          .covered = covered};
    long double intervals = 0, processes = 0;
    tallies->capacity = 0;
    for (adder.member = members; adder.member < members + count; adder.member++) {
        const struct profile *profile = adder.member->profile;
        long double interval =
            (long double)catalog_ticks(catalog, adder.member, profile->end - profile->begin);
        intervals += interval;
        tallies->lacks_inclusive |= profile->from_summaries && grouping->joins_functions;
        for (adder.process = 0; adder.process < profile->calls.process_count; adder.process++) {
            if (!adder.member->selected[adder.process])
                continue;
            add_process(&adder);
            if (profile_counts_process(profile, adder.process)) {
                tallies->capacity += interval;
                processes++;
            }
        }
    }
    tallies->interval = processes > 0 ? tallies->capacity / processes : intervals / count;
    if (grouping->by_process)
        tallies->capacity = intervals;
}
