#include "otfshrink/plan.h"

#include "metric/selection.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/idmap.h"

/* The index of the first process whose id is at least ID.  */
static uint32_t first_from(const struct definitions *definitions, uint32_t id)
{
    uint32_t low = 0, high = definitions->process_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (definitions->processes[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_within(const struct definitions *definitions, uint32_t process,
                      const struct id_range *range)
{
    return process < definitions->process_count &&
           definitions->processes[process].id <= range->last;
}

static bool was_dropped(const struct definitions *definitions, uint32_t process)
{
    return definitions->shrunk_from && definitions->processes[process].stream == NO_INDEX;
}

static void warn_of_unknown(const struct definitions *definitions, const struct idlist *list,
                            struct diagnostics *diagnostics)
{
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (guint i = 0; i < list->items->len; i++) {
        const struct id_range *item = &g_array_index(list->items, struct id_range, i);
        if (is_within(definitions, first_from(definitions, item->first), item))
            continue;
        g_string_append_printf(unknown, unknown->len ? ",%u" : "%u", item->first);
        if (item->last > item->first)
            g_string_append_printf(unknown, "-%u", item->last);
    }
    if (unknown->len)
        diagnostics_add(diagnostics, SEVERITY_WARNING, (struct place){definitions->path, 0},
                        _("has no process with the id %s; went on with the others"), unknown->str);
}

/* The index of every process's rank, in linear time however deep threads nest.  */
static uint32_t *find_ranks(const struct definitions *definitions)
{
    const struct process *processes = definitions->processes;
    uint32_t *ranks = g_new(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++)
        ranks[i] = processes[i].parent == NO_INDEX ? i : NO_INDEX;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        uint32_t known = i;
        while (ranks[known] == NO_INDEX)
            known = processes[known].parent;
        for (uint32_t at = i; at != known; at = processes[at].parent)
            ranks[at] = ranks[known];
    }
    return ranks;
}

static bool follow_list(struct shrink_plan *plan, const struct definitions *definitions,
                        const struct settings *settings, struct diagnostics *diagnostics,
                        GError **error)
{
    struct idlist *of_ranks =
        settings->ranks
            ? selection_with_ranks(definitions, NULL, settings->ranks, diagnostics, error)
            : idlist_new();
    if (!of_ranks)
        return false;
    if (settings->like_a_range)
        selection_note_colon(definitions, settings->list, diagnostics);
    const struct process *processes = definitions->processes;
    g_autofree uint32_t *ranks = find_ranks(definitions);
    warn_of_unknown(definitions, settings->list, diagnostics);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        bool listed =
            idlist_contains(settings->list, processes[i].id) ||
            idlist_contains(of_ranks, processes[i].id) ||
            (settings->threads && idlist_contains(settings->list, processes[ranks[i]].id));
        if (listed == settings->invert)
            plan->actions[i] = PROCESS_REMOVED;
        else if (!settings->invert && was_dropped(definitions, i))
            diagnostics_add(diagnostics, SEVERITY_WARNING, (struct place){definitions->path, 0},
                            _("%s (id %u) was dropped before; only the original trace has it"),
                            processes[i].name, processes[i].id);
    }
    idlist_free(of_ranks);
    return true;
}

/* Sets HEADS[P] to the representative of each process P in CLUSTER.  */
static bool enrol(uint32_t *heads, const struct definitions *definitions,
                  const struct cluster *cluster, GError **error)
{
    const struct process *processes = definitions->processes;
    uint32_t id = cluster_representative(cluster);
    uint32_t head = definitions_find_process(definitions, id);
    if (head == NO_INDEX || processes[head].stream == NO_INDEX)
        return fail(error, _("%s: id %u cannot stand for others, as %s has no records of it"),
                    cluster->origin, id, definitions->path);
    for (guint i = 0; i < cluster->members->merged->len; i++) {
        const struct id_range *range = &g_array_index(cluster->members->merged, struct id_range, i);
        for (uint32_t member = first_from(definitions, range->first);
             is_within(definitions, member, range); member++) {
            if (heads[member] != NO_INDEX && heads[member] != head)
                return fail(error,
                            _("%s: %s (id %u) is in two lists, that of id %u and that of id %u"),
                            cluster->origin, processes[member].name, processes[member].id,
                            processes[heads[member]].id, id);
            heads[member] = head;
        }
    }
    return true;
}

/* A thread that no list names goes with its rank, and the thread in the same position under the
   rank's representative stands for it.  */
static void take_threads_along(struct shrink_plan *plan, const struct definitions *definitions,
                               const uint32_t *heads)
{
    uint32_t count = definitions->process_count;
    g_autofree uint32_t *ranks = find_ranks(definitions);
    g_autofree uint32_t *threads_met = g_new0(uint32_t, count);
    g_autofree uint32_t *positions = g_new0(uint32_t, count);
    struct idmap threads = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (ranks[i] == i)
            continue;
        positions[i] = threads_met[ranks[i]]++;
        idmap_set(&threads, idmap_pair(ranks[i], positions[i]), i);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t head = heads[ranks[i]];
        if (heads[i] != NO_INDEX || head == NO_INDEX || head == ranks[i] ||
            was_dropped(definitions, i))
            continue;
        uint32_t twin = idmap_get(&threads, idmap_pair(head, positions[i]));
        plan->actions[i] = PROCESS_DROPPED;
        if (twin != NO_INDEX && definitions->processes[twin].kind == definitions->processes[i].kind)
            plan->representatives[i] = heads[twin] == NO_INDEX ? twin : heads[twin];
    }
    idmap_clear(&threads);
}

static bool follow_map(struct shrink_plan *plan, const struct definitions *definitions,
                       const GPtrArray *map, struct diagnostics *diagnostics, GError **error)
{
    g_autofree uint32_t *heads = g_new0(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++)
        heads[i] = NO_INDEX;
    for (guint i = 0; i < map->len; i++) {
        const struct cluster *cluster = map->pdata[i];
        if (!enrol(heads, definitions, cluster, error))
            return false;
        warn_of_unknown(definitions, cluster->members, diagnostics);
    }
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        if (heads[i] != NO_INDEX && heads[i] != i) {
            plan->actions[i] = PROCESS_DROPPED;
            plan->representatives[i] = heads[i];
        }
    }
    take_threads_along(plan, definitions, heads);
    return true;
}

/* What an earlier shrinking dropped shares the lot of the process that stood for it.  */
static void pack_substitutes(struct shrink_plan *plan, const struct definitions *definitions)
{
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        uint32_t former = definitions->processes[i].representative;
        if (!was_dropped(definitions, i) || plan->representatives[i] != NO_INDEX)
            continue;
        if (former == NO_INDEX || was_dropped(definitions, former)) {
            plan->actions[i] = MAX(plan->actions[i], PROCESS_DROPPED);
            continue;
        }
        bool still_kept = plan->actions[former] == PROCESS_KEPT;
        plan->actions[i] = still_kept ? PROCESS_DROPPED : plan->actions[former];
        plan->representatives[i] = still_kept ? former : plan->representatives[former];
    }
}

bool plan_make(struct shrink_plan *plan, const struct definitions *definitions,
               const struct settings *settings, struct diagnostics *diagnostics, GError **error)
{
    plan->actions = g_new(enum process_action, definitions->process_count);
    plan->representatives = g_new(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        plan->actions[i] = PROCESS_KEPT;
        plan->representatives[i] = NO_INDEX;
    }
    if (settings->has_map ? !follow_map(plan, definitions, settings->map, diagnostics, error)
                          : !follow_list(plan, definitions, settings, diagnostics, error))
        return false;
    pack_substitutes(plan, definitions);
    /* Only a process whose records stay can stand for another.  */
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        uint32_t head = plan->representatives[i];
        if (head != NO_INDEX && (plan->actions[head] != PROCESS_KEPT ||
                                 definitions->processes[head].stream == NO_INDEX))
            plan->representatives[i] = NO_INDEX;
    }
    return true;
}

void plan_clear(struct shrink_plan *plan)
{
    g_free(plan->actions);
    g_free(plan->representatives);
}

GArray *plan_list(const struct shrink_plan *plan, const struct definitions *definitions, bool kept)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (definitions->processes[i].stream != NO_INDEX &&
            (plan->actions[i] == PROCESS_KEPT) == kept)
            g_array_append_val(ids, definitions->processes[i].id);
    return ids;
}
