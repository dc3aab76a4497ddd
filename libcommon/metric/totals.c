#include "metric/totals.h"

#include "metric/keyed.h"

struct subtotaller {
    const struct profile *profile;
    struct totals_query query;
    uint32_t *keys;  /* by path */
    bool *nested;    /* by path: its key is also above it */
    uint32_t *slots; /* by key: its place among the subtotals, plus one */
    GArray *subtotals;
    GArray *startup; /* by row: the start-up within it */
};

/* The number of functions, paths or groups.  */
static uint32_t count_keys(const struct profile *profile, enum totals_key key)
{
    const uint32_t counts[] = {[BY_FUNCTION] = profile->definitions->function_count,
                               [BY_PATH] = profile->path_count,
                               [BY_GROUP] = profile->definitions->group_count};
    return counts[key];
}

struct subtotaller *subtotaller_new(const struct profile *profile, const struct totals_query *query)
{
    uint32_t key_count = count_keys(profile, query->key);
    struct subtotaller *subtotaller = g_new(struct subtotaller, 1);
    *subtotaller = (struct subtotaller){
        .profile = profile,
        .query = *query,
        .keys = g_new(uint32_t, profile->path_count),
        .nested = g_new(bool, profile->path_count),
        .slots = g_new0(uint32_t, key_count),
        .subtotals = g_array_new(FALSE, FALSE, sizeof(struct subtotal)),
        .startup = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
    };
    g_autofree uint32_t *open_until = g_new0(uint32_t, key_count);
    for (uint32_t i = 0; i < profile->path_count; i++) {
        const struct call_path *path = &profile->paths[i];
        const uint32_t keys[] = {[BY_FUNCTION] = path->function,
                                 [BY_PATH] = i,
                                 [BY_GROUP] =
                                     profile->definitions->functions[path->function].group};
        uint32_t key = subtotaller->keys[i] = keys[query->key];
        subtotaller->nested[i] = i < open_until[key];
        open_until[key] = MAX(open_until[key], path->end);
    }
    return subtotaller;
}

void subtotaller_free(struct subtotaller *subtotaller)
{
    if (!subtotaller)
        return;
    g_free(subtotaller->keys);
    g_free(subtotaller->nested);
    g_free(subtotaller->slots);
    g_array_unref(subtotaller->subtotals);
    g_array_unref(subtotaller->startup);
    g_free(subtotaller);
}

static void add_row(struct subtotaller *subtotaller, const struct call_row *row, uint64_t inclusive)
{
    uint32_t key = subtotaller->keys[row->path];
    if (!row->calls && !inclusive)
        return;
    if (!subtotaller->slots[key]) {
        g_array_append_val(subtotaller->subtotals, (struct subtotal){.index = key});
        subtotaller->slots[key] = subtotaller->subtotals->len;
    }
    struct subtotal *subtotal =
        &g_array_index(subtotaller->subtotals, struct subtotal, subtotaller->slots[key] - 1);
    subtotal->calls += row->calls;
    subtotal->exclusive += row->exclusive;
    if (!subtotaller->nested[row->path])
        subtotal->inclusive += inclusive;
}

static int compare_subtotals(const void *a, const void *b)
{
    return COMPARE(((const struct subtotal *)a)->index, ((const struct subtotal *)b)->index);
}

const struct subtotal *subtotaller_run(struct subtotaller *subtotaller, uint32_t process,
                                       size_t *count)
{
    const struct profile *profile = subtotaller->profile;
    const struct call_row *rows = profile->calls.of[process].data;
    bool wanted = !subtotaller->query.processes || subtotaller->query.processes[process];
    guint row_count = wanted ? (guint)profile->calls.of[process].count : 0;
    g_array_set_size(subtotaller->subtotals, 0);
    g_array_set_size(subtotaller->startup, 0);
    uint64_t *startup = (uint64_t *)g_array_set_size(subtotaller->startup, row_count)->data;

    for (guint i = row_count; i-- > 0;) {
        if (subtotaller->query.without_startup && profile->paths[rows[i].path].role == ROLE_STARTUP)
            startup[i] = rows[i].inclusive;
        else
            add_row(subtotaller, &rows[i], rows[i].inclusive - startup[i]);
        if (rows[i].parent != NO_INDEX)
            startup[rows[i].parent] += startup[i];
    }
    g_array_sort(subtotaller->subtotals, compare_subtotals);
    const struct subtotal *subtotals = (const struct subtotal *)subtotaller->subtotals->data;
    *count = subtotaller->subtotals->len;
    for (size_t i = 0; i < *count; i++)
        subtotaller->slots[subtotals[i].index] = 0;
    return subtotals;
}

void spread_add(struct spread *spread, uint32_t process, uint64_t value, bool counts)
{
    spread->total += value;
    if (!counts)
        return;
    if (!spread->processes || value < spread->minimum) {
        spread->minimum = value;
        spread->least = process;
    }
    if (!spread->processes || value > spread->maximum) {
        spread->maximum = value;
        spread->most = process;
    }
    spread->sum += value;
    spread->processes++;
}

double spread_mean(const struct spread *spread)
{
    return spread->processes ? (double)spread->sum / spread->processes : 0;
}

double spread_imbalance(const struct spread *spread)
{
    return spread->sum ? (double)((uint128)spread->maximum * spread->processes - spread->sum) /
                             (double)spread->sum
                       : 0;
}

struct total *totals_over_processes(const struct profile *profile, const struct totals_query *query)
{
    struct total *totals = g_new0(struct total, count_keys(profile, query->key));
    struct subtotaller *subtotaller = subtotaller_new(profile, query);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        bool counts = profile_counts_process(profile, process);
        size_t count = 0;
        const struct subtotal *subtotals = subtotaller_run(subtotaller, process, &count);
        for (size_t i = 0; i < count; i++) {
            struct total *total = &totals[subtotals[i].index];
            total->used = true;
            spread_add(&total->calls, process, subtotals[i].calls, counts);
            spread_add(&total->inclusive, process, subtotals[i].inclusive, counts);
            spread_add(&total->exclusive, process, subtotals[i].exclusive, counts);
        }
    }
    subtotaller_free(subtotaller);
    return totals;
}

/* A row of counts, in the order of its path.  */
struct counted_path {
    uint32_t path;
    const struct counted_row *row;
};

static int compare_counted_paths(const void *a, const void *b)
{
    return COMPARE(((const struct counted_path *)a)->path, ((const struct counted_path *)b)->path);
}

GArray *totals_counted_functions(const struct profile *profile, uint32_t process)
{
    const struct call_row *calls = profile->calls.of[process].data;
    g_autoptr(GArray) ordered = g_array_new(FALSE, FALSE, sizeof(struct counted_path));
    FOR_EACH_ROW (struct counted_row, row, &profile->counted, process) {
        struct counted_path entry = {calls[row->row].path, row};
        g_array_append_val(ordered, entry);
    }
    g_array_sort(ordered, compare_counted_paths);

    struct keyed_rows functions = {0};
    struct idmap open_until = {0};
    for (guint i = 0; i < ordered->len; i++) {
        const struct counted_path *entry = &g_array_index(ordered, struct counted_path, i);
        const struct call_path *path = &profile->paths[entry->path];
        uint64_t key = idmap_pair(path->function, entry->row->counter);
        struct counted_function *total = keyed_rows_get(&functions, key, sizeof *total);
        total->function = path->function;
        total->counter = entry->row->counter;
        total->exclusive_ticks += entry->row->exclusive_ticks;
        total->exclusive += entry->row->exclusive;
        /* Recursion counts once, at the outermost level that was measured.  */
        uint32_t end = idmap_get(&open_until, key);
        if (end == NO_INDEX || entry->path >= end) {
            idmap_set(&open_until, key, path->end);
            total->inclusive_ticks += entry->row->inclusive_ticks;
            total->inclusive += entry->row->inclusive;
        }
    }
    idmap_clear(&open_until);
    return keyed_rows_take_array(&functions, sizeof(struct counted_function));
}
