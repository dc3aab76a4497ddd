#include "otfprofile/cluster/ranks.h"

#include "analysis/shrunk.h"
#include "metric/totals.h"
#include "util/idlist.h"
#include "util/order.h"

/* Where ranks mostly wait, differences in their work are judged as if it took this part of the
   time.  A single interruption would otherwise set a rank apart.  */
#define LEAST_WORK 0.25

static struct grouping find_families(const struct profile *profile, uint32_t *heads)
{
    const struct definitions *definitions = profile->definitions;
    uint32_t count = definitions->process_count;
    g_autofree uint32_t *head_of = g_new(uint32_t, count); /* by rank */
    g_autofree uint32_t *labels = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        head_of[i] = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = labels[i] = definitions_rank_of(definitions, i);
        if (profile_counts_process(profile, i) && head_of[rank] == NO_INDEX)
            head_of[rank] = definitions->processes[rank].stream != NO_INDEX ? rank : i;
    }
    for (uint32_t i = 0; i < count; i++)
        labels[i] = definitions->processes[i].stream != NO_INDEX ? head_of[labels[i]] : NO_INDEX;
    struct grouping families = grouping_of_labels(labels, count);
    for (uint32_t i = 0; i < families.count; i++)
        heads[i] = labels[families.groups[i].members[0]];
    return families;
}

/* The exclusive ticks of a family, or its CALLS.  */
static struct point add_up(const struct rank_set *ranks, struct subtotaller *subtotaller,
                           struct subset family, bool calls)
{
    for (uint32_t i = 0; i < family.count; i++) {
        if (!profile_counts_process(ranks->profile, family.members[i]))
            continue;
        size_t count = 0;
        const struct subtotal *subtotals = subtotaller_run(subtotaller, family.members[i], &count);
        for (const struct subtotal *subtotal = subtotals; count > 0; subtotal++, count--)
            if (!calls || subtotal->calls > 0)
                space_add(ranks->space, subtotal->index,
                          (double)(calls ? subtotal->calls : subtotal->exclusive));
    }
    return space_take(ranks->space, 1);
}

static struct point add_up_work(const struct rank_set *ranks, struct subset family)
{
    const struct profile *profile = ranks->profile;
    for (const uint32_t *process = family.members; process < family.members + family.count;
         process++) {
        uint64_t in_calls = 0;
        FOR_EACH_ROW (struct call_row, row, &profile->calls, *process)
            if (profile->paths[row->path].role == ROLE_WORK) {
                space_add(ranks->work, row->function, (double)row->exclusive);
                in_calls += row->exclusive;
            }
        /* Between its calls, a thread may be idle.  */
        const struct lifetime *life = profile_lifetime(profile, *process);
        if (life && profile->definitions->processes[*process].kind == PROCESS_RANK &&
            life->role_ticks[ROLE_WORK] > in_calls)
            space_add(ranks->work, profile->definitions->function_count,
                      (double)(life->role_ticks[ROLE_WORK] - in_calls));
    }
    return space_take(ranks->work, 1);
}

static void find_hard_groups(struct rank_set *ranks, struct subtotaller *subtotaller)
{
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t i = 0; i < ranks->families.count; i++) {
        struct point calls = add_up(ranks, subtotaller, ranks->families.groups[i], true);
        GByteArray *bytes = g_byte_array_new();
        g_byte_array_append(bytes, (const guint8 *)&calls.functions, sizeof calls.functions);
        if (calls.count > 0)
            g_byte_array_append(bytes, (const guint8 *)calls.ticks,
                                calls.count * (guint)sizeof *calls.ticks);
        point_clear(&calls);
        g_autoptr(GBytes) key = g_byte_array_free_to_bytes(bytes);
        if (!g_hash_table_contains(numbers, key))
            g_hash_table_insert(numbers, g_bytes_ref(key),
                                GUINT_TO_POINTER(g_hash_table_size(numbers)));
        ranks->space->points[i].hard_group = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    }
}

struct rank_set *rank_set_new(const struct profile *profile, bool by_calls)
{
    const struct definitions *definitions = profile->definitions;
    struct rank_set *ranks = g_new0(struct rank_set, 1);
    ranks->profile = profile;
    ranks->heads = g_new(uint32_t, definitions->process_count);
    ranks->families = find_families(profile, ranks->heads);
    ranks->process_weights = shrunk_weights(definitions);
    ranks->weights = g_new(double, ranks->families.count);
    ranks->space = space_new(ranks->families.count, definitions->function_count);
    ranks->work = space_new(ranks->families.count, definitions->function_count + 1);
    ranks->behaviour = behaviour_find(profile, &ranks->families);

    struct totals_query query = {.key = BY_FUNCTION, .without_startup = true};
    struct subtotaller *subtotaller = subtotaller_new(profile, &query);
    for (uint32_t i = 0; i < ranks->families.count; i++) {
        ranks->space->points[i] = add_up(ranks, subtotaller, ranks->families.groups[i], false);
        ranks->work->points[i] = add_up_work(ranks, ranks->families.groups[i]);
        ranks->weights[i] = ranks->process_weights[ranks->heads[i]];
    }
    for (uint32_t i = 0; i < ranks->families.count; i++)
        ranks->work->least_scale +=
            LEAST_WORK * ranks->space->points[i].total / ranks->families.count;
    space_align(ranks->space);
    space_align(ranks->work);
    if (by_calls)
        find_hard_groups(ranks, subtotaller);
    subtotaller_free(subtotaller);
    return ranks;
}

void rank_set_free(struct rank_set *ranks)
{
    if (!ranks)
        return;
    grouping_clear(&ranks->families);
    g_free(ranks->heads);
    g_free(ranks->weights);
    g_free(ranks->process_weights);
    space_free(ranks->space);
    space_free(ranks->work);
    behaviour_clear(&ranks->behaviour);
    g_free(ranks);
}

char *rank_set_format(const struct rank_set *ranks, struct subset members, size_t longest)
{
    g_autofree uint32_t *ids = g_new(uint32_t, members.count);
    for (uint32_t i = 0; i < members.count; i++)
        ids[i] = ranks->profile->definitions->processes[ranks->heads[members.members[i]]].id;
    qsort(ids, members.count, sizeof *ids, order_uint32);
    g_autofree char *all = idlist_format(ids, members.count);
    char *cut = strlen(all) > longest ? g_strrstr_len(all, (gssize)longest, ",") : NULL;
    if (!cut)
        return g_steal_pointer(&all);
    *cut = '\0';
    return g_strconcat(all, ",...", NULL);
}
