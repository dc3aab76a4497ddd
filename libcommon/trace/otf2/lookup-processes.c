/* Locations become processes: first the ranks, in order, then the threads, GPU streams and metric
   locations, each by rank and location id.  */

#include "trace/otf2/lookup.h"

/* Groups are created by groups, in chains that are never longer unless they are circles.  */
enum {
    MOST_CREATORS = 16
};

struct candidate {
    const struct entry *location;
    enum process_kind kind;
    uint32_t rank; /* its own, or that of its parent; NO_INDEX if it has none */
};

struct ranking {
    const struct catalog *catalog;
    struct candidate *candidates; /* by position of the location, until they are sorted */
    uint32_t count, rank_count;
    struct idmap rank_of_group;
};

const struct entry *lookup_main_world(const struct catalog *catalog)
{
    static const OTF2_Paradigm paradigms[] = {OTF2_PARADIGM_MPI, OTF2_PARADIGM_SHMEM,
                                              OTF2_PARADIGM_GASPI, OTF2_PARADIGM_UPC};
    const struct entry *world = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(paradigms) && !world; i++)
        world = catalog_find(catalog, OF_WORLD, paradigms[i]);
    return world;
}

static enum process_kind kind_of(const struct entry *location)
{
    if (location->location.type == OTF2_LOCATION_TYPE_METRIC)
        return PROCESS_METRIC;
    return location->location.type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM ? PROCESS_DEVICE
                                                                            : PROCESS_THREAD;
}

static void make_rank(struct ranking *ranking, struct candidate *candidate)
{
    uint32_t group = candidate->location->location.group;
    candidate->kind = PROCESS_RANK;
    candidate->rank = ranking->rank_count++;
    if (group != OTF2_UNDEFINED_LOCATION_GROUP)
        idmap_add(&ranking->rank_of_group, group, candidate->rank);
}

static void rank_the_world(struct ranking *ranking, const struct entry *world)
{
    for (uint32_t i = 0; world && i < world->member_count; i++) {
        uint32_t position = catalog_position(ranking->catalog, OF_LOCATION, world->members[i]);
        if (position != NO_INDEX && ranking->candidates[position].kind != PROCESS_RANK)
            make_rank(ranking, &ranking->candidates[position]);
    }
}

static int compare_groups(const void *left, const void *right)
{
    const struct entry *a = ((const struct candidate *)left)->location;
    const struct entry *b = ((const struct candidate *)right)->location;
    int order = COMPARE(a->location.group, b->location.group);
    return order ? order : COMPARE(a->id, b->id);
}

/* In a group without a rank, the first thread stands for the process.  */
static void rank_the_rest(struct ranking *ranking)
{
    qsort(ranking->candidates, ranking->count, sizeof *ranking->candidates, compare_groups);
    for (uint32_t i = 0; i < ranking->count; i++) {
        struct candidate *candidate = &ranking->candidates[i];
        if (candidate->kind == PROCESS_THREAD &&
            idmap_get(&ranking->rank_of_group, candidate->location->location.group) == NO_INDEX)
            make_rank(ranking, candidate);
    }
}

/* A GPU context is a group of its own, which belongs to the process that created it.  */
static uint32_t rank_of_group(const struct ranking *ranking, uint32_t id)
{
    for (int step = 0; step < MOST_CREATORS; step++) {
        uint32_t rank = idmap_get(&ranking->rank_of_group, id);
        const struct entry *group = catalog_find(ranking->catalog, OF_LOCATION_GROUP, id);
        if (rank != NO_INDEX || !group)
            return rank;
        id = group->location_group.creator;
    }
    return NO_INDEX;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = COMPARE(a->kind, b->kind);
    if (!order)
        order = COMPARE(a->rank, b->rank);
    return order ? order : COMPARE(a->location->id, b->location->id);
}

/* Tracers call every rank "Master thread", so names are made as they are in OTF.  With NAME_GROUPS
   the ranks are our own numbering, and the user needs to know which process got which.  */
static char *describe(const struct catalog *catalog, const struct candidate *candidate,
                      bool name_groups)
{
    static const char *const nouns[] = {
        [PROCESS_THREAD] = "thread", [PROCESS_DEVICE] = "GPU stream", [PROCESS_METRIC] = "metrics"};
    const struct entry *location = candidate->location;
    if (candidate->kind == PROCESS_RANK) {
        const char *group = catalog_name(catalog, OF_LOCATION_GROUP, location->location.group);
        return name_groups && *group ? g_strdup_printf("Process %u: %s", candidate->rank, group)
                                     : g_strdup_printf("Process %u", candidate->rank);
    }
    const char *name = catalog_text(catalog, location->name);
    if (!*name)
        name = nouns[candidate->kind];
    return candidate->rank == NO_INDEX ? g_strdup(name)
                                       : g_strdup_printf("Process %u: %s", candidate->rank, name);
}

/* USES counts how often each name has been asked for.  */
static const char *keep_unique(struct definitions *definitions, GHashTable *uses, const char *name)
{
    g_autofree char *unique = g_strdup(name);
    for (uint32_t *count = g_hash_table_lookup(uses, name); g_hash_table_contains(uses, unique);) {
        g_free(unique);
        unique = g_strdup_printf("%s #%u", name, 2 + (*count)++);
    }
    const char *kept = definitions_keep(definitions, unique);
    g_hash_table_insert(uses, (char *)kept, g_new0(uint32_t, 1));
    return kept;
}

static void publish(struct lookup *lookup, const struct ranking *ranking, bool name_groups)
{
    struct definitions *definitions = lookup->definitions;
    definitions->process_count = ranking->count;
    definitions->processes =
        definitions_allocate(definitions, ranking->count, sizeof *definitions->processes);
    lookup->process_of_location =
        definitions_allocate(definitions, ranking->count, sizeof(uint32_t));
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (uint32_t i = 0; i < ranking->count; i++) {
        const struct candidate *candidate = &ranking->candidates[i];
        uint64_t id = candidate->location->id;
        g_autofree char *name = describe(lookup->catalog, candidate, name_groups);
        definitions->processes[i] =
            (struct process){.id = i + 1,
                             .native_id = id,
                             .name = keep_unique(definitions, uses, name),
                             .kind = candidate->kind,
                             .parent = candidate->kind == PROCESS_RANK ? NO_INDEX : candidate->rank,
                             .stream = NO_INDEX,
                             .representative = NO_INDEX};
        lookup->process_of_location[catalog_position(lookup->catalog, OF_LOCATION, id)] = i;
    }
}

void lookup_processes(struct lookup *lookup)
{
    const struct catalog *catalog = lookup->catalog;
    uint32_t count = catalog_count(catalog, OF_LOCATION);
    g_autofree struct candidate *candidates = g_new0(struct candidate, (size_t)count + 1);
    struct ranking ranking = {.catalog = catalog, .candidates = candidates, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        const struct entry *location = catalog_at(catalog, OF_LOCATION, i);
        candidates[i] = (struct candidate){location, kind_of(location), NO_INDEX};
    }
    const struct entry *world = lookup_main_world(catalog);
    rank_the_world(&ranking, world);
    rank_the_rest(&ranking);
    for (uint32_t i = 0; i < count; i++)
        if (candidates[i].kind != PROCESS_RANK)
            candidates[i].rank = rank_of_group(&ranking, candidates[i].location->location.group);
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    publish(lookup, &ranking, !world && ranking.rank_count > 1);
    lookup->has_threads = definitions_have(lookup->definitions, PROCESS_THREAD);
    idmap_clear(&ranking.rank_of_group);
}
