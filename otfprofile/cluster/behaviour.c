#include "otfprofile/cluster/behaviour.h"

#include "util/idmap.h"
#include "util/order.h"

/* Numbers of peers are alike up to this factor.  In a grid, the closest are 5 and 6.  */
#define SIMILAR_PEERS 1.15

/* The families that run a call path or a function.  */
struct callers {
    uint32_t count, last;
    uint64_t digest; /* equal for equal sets */
    double shares;   /* the sum over them of the part of their time that it holds */
};

static uint64_t mix(uint64_t digest, uint64_t value)
{
    return idmap_hash(idmap_hash(digest + 1) ^ value);
}

static void add_caller(struct callers *callers, uint32_t family, double share)
{
    callers->shares += share;
    if (callers->count && callers->last == family)
        return;
    callers->count++;
    callers->last = family;
    callers->digest = mix(callers->digest, family);
}

/* Where start-up and the tracer make their calls is chance.  */
static bool is_own_call(const struct profile *profile, const struct call_row *row)
{
    enum role role = profile->paths[row->path].role;
    return role != ROLE_STARTUP && role != ROLE_TRACER;
}

static void find_callers(const struct profile *profile, const struct grouping *families,
                         struct callers *of_paths, struct callers *of_functions)
{
    for (uint32_t i = 0; i < families->count; i++) {
        double ticks = 0;
        for (uint32_t j = 0; j < families->groups[i].count; j++)
            FOR_EACH_ROW (struct call_row, row, &profile->calls, families->groups[i].members[j])
                ticks += is_own_call(profile, row) ? (double)row->exclusive : 0;
        for (uint32_t j = 0; j < families->groups[i].count; j++)
            FOR_EACH_ROW (struct call_row, row, &profile->calls, families->groups[i].members[j])
                if (is_own_call(profile, row)) {
                    double share = (double)row->exclusive / MAX(ticks, 1);
                    add_caller(&of_paths[row->path], i, share);
                    add_caller(&of_functions[row->function], i, share);
                }
    }
}

/* By path: whether it tells ranks apart.  All paths that the same ranks run are weighed together,
   since a job such as writing the output is spread over many.  To lack a wait that most ranks have,
   as one at the end of a chain does, is no job.  */
static bool *find_telling_paths(const struct profile *profile, const struct callers *of_paths,
                                uint32_t family_count)
{
    uint32_t path_count = profile->path_count;
    struct idmap firsts = {0};
    g_autofree double *shares = g_new0(double, path_count);
    for (uint32_t i = 0; i < path_count; i++) {
        if (idmap_get(&firsts, of_paths[i].digest) == NO_INDEX)
            idmap_set(&firsts, of_paths[i].digest, i);
        if (profile->paths[i].role == ROLE_WORK || of_paths[i].count <= family_count / 2)
            shares[idmap_get(&firsts, of_paths[i].digest)] += of_paths[i].shares;
    }
    bool *telling = g_new(bool, path_count);
    for (uint32_t i = 0; i < path_count; i++)
        telling[i] = shares[idmap_get(&firsts, of_paths[i].digest)] >=
                     BEHAVIOUR_LEAST_SHARE * of_paths[i].count;
    idmap_clear(&firsts);
    return telling;
}

/* By family: a number that is equal for those with the same telling paths.  */
static uint64_t *digest_paths(const struct profile *profile, const struct grouping *families,
                              const struct callers *of_paths)
{
    g_autofree bool *telling = find_telling_paths(profile, of_paths, families->count);
    g_autofree uint32_t *met_after = g_new0(uint32_t, profile->path_count);
    uint64_t *digests = g_new0(uint64_t, families->count);
    for (uint32_t i = 0; i < families->count; i++)
        for (uint32_t j = 0; j < families->groups[i].count; j++)
            FOR_EACH_ROW (struct call_row, row, &profile->calls, families->groups[i].members[j])
                if (is_own_call(profile, row) && telling[row->path] && met_after[row->path] <= i) {
                    met_after[row->path] = i + 1;
                    digests[i] += mix(0, row->path);
                }
    return digests;
}

static uint32_t *count_peers(const struct profile *profile, const struct grouping *families)
{
    const struct definitions *definitions = profile->definitions;
    g_autofree uint32_t *met_after = g_new0(uint32_t, definitions->process_count);
    uint32_t *peers = g_new0(uint32_t, families->count);
    for (uint32_t i = 0; i < families->count; i++) {
        met_after[definitions_rank_of(definitions, families->groups[i].members[0])] = i + 1;
        for (uint32_t j = 0; j < families->groups[i].count; j++)
            FOR_EACH_ROW (struct peer_row, row, &profile->peers, families->groups[i].members[j]) {
                uint32_t rank =
                    row->peer == NO_INDEX ? NO_INDEX : definitions_rank_of(definitions, row->peer);
                if (rank != NO_INDEX && met_after[rank] <= i) {
                    met_after[rank] = i + 1;
                    peers[i]++;
                }
            }
    }
    return peers;
}

/* By family: the least number of peers that is like its own.  */
static uint64_t *round_peers(const uint32_t *peers, uint32_t count)
{
    g_autofree uint32_t *sorted = g_memdup2(peers, count * sizeof *peers);
    qsort(sorted, count, sizeof *sorted, order_uint32);
    struct idmap least = {0};
    for (uint32_t i = 0, first = 0; i < count; i++) {
        if (sorted[i] > SIMILAR_PEERS * sorted[first])
            first = i;
        idmap_set(&least, sorted[i], sorted[first]);
    }
    uint64_t *rounded = g_new(uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        rounded[i] = idmap_get(&least, peers[i]);
    idmap_clear(&least);
    return rounded;
}

static struct grouping group_equal_keys(const uint64_t *keys, uint32_t count)
{
    struct idmap firsts = {0};
    g_autofree uint32_t *labels = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        labels[i] = MIN(idmap_get(&firsts, keys[i]), i);
        idmap_set(&firsts, keys[i], labels[i]);
    }
    idmap_clear(&firsts);
    return grouping_of_labels(labels, count);
}

static void divide(struct behaviour *behaviour, const uint64_t *paths, uint32_t count)
{
    g_autofree uint64_t *peers = round_peers(behaviour->peers, count);
    g_autofree uint64_t *keys = g_new(uint64_t, count);
    for (enum division division = 0; division < DIVISION_COUNT; division++) {
        for (uint32_t i = 0; i < count; i++) {
            uint64_t unique = behaviour->unique_share[i] >= BEHAVIOUR_LEAST_SHARE ? i + 1 : 0;
            const uint64_t by_division[DIVISION_COUNT] = {
                [DIVISION_PATHS_AND_PEERS] = mix(paths[i], peers[i]),
                [DIVISION_PEERS] = peers[i],
                [DIVISION_UNIQUE_RANKS] = unique,
            };
            keys[i] = by_division[division];
        }
        behaviour->divisions[division] = group_equal_keys(keys, count);
    }
}

struct behaviour behaviour_find(const struct profile *profile, const struct grouping *families)
{
    if (!families->count)
        return (struct behaviour){0};
    uint32_t function_count = profile->definitions->function_count;
    g_autofree struct callers *of_paths = g_new0(struct callers, profile->path_count);
    g_autofree struct callers *of_functions = g_new0(struct callers, function_count);
    find_callers(profile, families, of_paths, of_functions);
    struct behaviour behaviour = {.peers = count_peers(profile, families),
                                  .unique_share = g_new0(double, families->count)};
    for (uint32_t i = 0; i < function_count; i++)
        if (of_functions[i].count == 1)
            behaviour.unique_share[of_functions[i].last] += of_functions[i].shares;
    g_autofree uint64_t *paths = digest_paths(profile, families, of_paths);
    divide(&behaviour, paths, families->count);
    return behaviour;
}

void behaviour_clear(struct behaviour *behaviour)
{
    g_free(behaviour->peers);
    g_free(behaviour->unique_share);
    for (enum division division = 0; division < DIVISION_COUNT; division++)
        grouping_clear(&behaviour->divisions[division]);
}
