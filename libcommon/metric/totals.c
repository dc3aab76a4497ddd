#include "metric/totals.h"

#include "metric/keyed.h"
#include "metric/thread-use.h"

struct subtotaller {
    const struct profile *profile;
    struct totals_query query;
    uint32_t *keys;  /* by path */
    uint32_t *outer; /* by path: the nearest above it with the same key, or NO_INDEX */
    uint32_t *slots; /* by key: its place among the subtotals, plus one */

    /* Of the last run.  */
    uint32_t process;
    GArray *rows; /* struct subtotal, by the process's rows */
    GArray *subtotals;
    struct subtotal all;
};

static uint32_t count_keys(const struct profile *profile, const struct totals_query *query)
{
    const uint32_t counts[] = {[BY_FUNCTION] = profile->definitions->function_count,
                               [BY_PATH] = profile->path_count,
                               [BY_GROUP] = profile->definitions->group_count};
    return query->keys ? query->key_count : counts[query->key];
}

struct subtotaller *subtotaller_new(const struct profile *profile, const struct totals_query *query)
{
    uint32_t key_count = count_keys(profile, query);
    struct subtotaller *subtotaller = g_new(struct subtotaller, 1);
    *subtotaller = (struct subtotaller){
        .profile = profile,
        .query = *query,
        .keys = g_new(uint32_t, profile->path_count),
        .outer = g_new(uint32_t, profile->path_count),
        .slots = g_new0(uint32_t, key_count),
        .rows = g_array_new(FALSE, TRUE, sizeof(struct subtotal)),
        .subtotals = g_array_new(FALSE, FALSE, sizeof(struct subtotal)),
    };
    subtotaller->query.is_tree |= !query->keys && query->key == BY_PATH;
    g_autofree uint32_t *latest = g_new0(uint32_t, key_count); /* by key: its last path, plus one */
    for (uint32_t i = 0; i < profile->path_count; i++) {
        const struct call_path *path = &profile->paths[i];
        const uint32_t keys[] = {[BY_FUNCTION] = path->function,
                                 [BY_PATH] = i,
                                 [BY_GROUP] =
                                     profile->definitions->functions[path->function].group};
        uint32_t key = subtotaller->keys[i] = query->keys ? query->keys[i] : keys[query->key];
        subtotaller->outer[i] = NO_INDEX;
        if (key == NO_INDEX)
            continue;
        uint32_t above = latest[key] - 1;
        while (above != NO_INDEX && profile->paths[above].end <= i)
            above = subtotaller->outer[above];
        subtotaller->outer[i] = above;
        latest[key] = i + 1;
    }
    return subtotaller;
}

void subtotaller_free(struct subtotaller *subtotaller)
{
    if (!subtotaller)
        return;
    g_free(subtotaller->keys);
    g_free(subtotaller->outer);
    g_free(subtotaller->slots);
    g_array_unref(subtotaller->rows);
    g_array_unref(subtotaller->subtotals);
    g_free(subtotaller);
}

static uint64_t subtract(uint64_t whole, uint64_t part)
{
    return whole - MIN(whole, part);
}

static void accumulate(struct subtotal *sum, const struct subtotal *part)
{
    sum->calls = add_saturating(sum->calls, part->calls);
    sum->inclusive = add_saturating(sum->inclusive, part->inclusive);
    sum->exclusive = add_saturating(sum->exclusive, part->exclusive);
    sum->inclusive_wait = add_saturating(sum->inclusive_wait, part->inclusive_wait);
    sum->exclusive_wait = add_saturating(sum->exclusive_wait, part->exclusive_wait);
}

static void add_to_key(struct subtotaller *subtotaller, struct subtotal part, bool nested)
{
    if (part.index == NO_INDEX ||
        !(part.calls | part.inclusive | part.exclusive | part.inclusive_wait))
        return;
    if (nested)
        part.inclusive = part.inclusive_wait = 0;
    uint32_t *slot = &subtotaller->slots[part.index];
    if (*slot)
        accumulate(&g_array_index(subtotaller->subtotals, struct subtotal, *slot - 1), &part);
    else
        *slot = g_array_append_vals(subtotaller->subtotals, &part, 1)->len;
}

/* Gives each of the process's rows its key and its figures.  */
static void measure_rows(struct subtotaller *subtotaller, struct subtotal *parts, guint count)
{
    const struct profile *profile = subtotaller->profile;
    const struct call_row *rows = profile->calls.of[subtotaller->process].data;
    FOR_EACH_ROW (struct wait_row, wait, &profile->waits, subtotaller->process)
        parts[wait->row].exclusive_wait += wait->ticks;
    bool idles =
        subtotaller->query.without_idling && profile->thread_times.of[subtotaller->process].count;
    g_autofree uint64_t *work = idles ? thread_work_by_row(profile, subtotaller->process) : NULL;
    for (guint i = count; i-- > 0;) {
        struct subtotal *part = &parts[i];
        /* Until now, "inclusive" held what is left out within the row.  */
        uint64_t left_out = part->inclusive;
        if (subtotaller->query.without_startup &&
            profile->paths[rows[i].path].role == ROLE_STARTUP) {
            left_out = rows[i].inclusive;
            *part = (struct subtotal){0};
        } else {
            part->calls = rows[i].calls;
            part->exclusive = work && profile->paths[rows[i].path].role == ROLE_WORK
                                  ? work[i]
                                  : rows[i].exclusive;
            left_out += rows[i].exclusive - part->exclusive;
            part->inclusive = subtract(rows[i].inclusive, left_out);
            part->inclusive_wait += part->exclusive_wait;
        }
        part->index = subtotaller->keys[rows[i].path];
        accumulate(&subtotaller->all, part);
        if (rows[i].parent != NO_INDEX) {
            parts[rows[i].parent].inclusive += left_out;
            parts[rows[i].parent].inclusive_wait += part->inclusive_wait;
        }
    }
}

/* Moves the calls that have a site out of the PARTS of their rows.  */
static void add_sites(struct subtotaller *subtotaller, struct subtotal *parts)
{
    const struct profile *profile = subtotaller->profile;
    const struct call_row *rows = profile->calls.of[subtotaller->process].data;
    FOR_EACH_ROW (struct site_row, site, &profile->sites, subtotaller->process) {
        const struct call_row *row = &rows[site->row];
        uint32_t key = subtotaller->query.site_key(subtotaller->query.site_data, row->function,
                                                   site->source_line);
        add_to_key(subtotaller,
                   (struct subtotal){key, site->calls, site->outermost, site->exclusive, 0, 0},
                   false);
        struct subtotal *rest = &parts[site->row];
        rest->calls = subtract(rest->calls, site->calls);
        rest->exclusive = subtract(rest->exclusive, site->exclusive);
        rest->inclusive = subtract(rest->inclusive, site->inclusive);
        if (site->calls == row->calls && site->inclusive == row->inclusive)
            rest->index = key;
    }
}

static void add_to_forking_paths(struct subtotaller *subtotaller, uint32_t path,
                                 const struct subtotal *part)
{
    while ((path = subtotaller->profile->paths[path].parent) != NO_INDEX)
        add_to_key(subtotaller,
                   (struct subtotal){.index = subtotaller->keys[path],
                                     .inclusive = part->inclusive,
                                     .inclusive_wait = part->inclusive_wait},
                   false);
}

/* A worker's paths begin with those of the thread that forked it, whose calls are not its own.  */
static void add_rows(struct subtotaller *subtotaller, const struct subtotal *parts, guint count)
{
    const struct call_row *rows = subtotaller->profile->calls.of[subtotaller->process].data;
    g_autofree uint32_t *tops = g_new(uint32_t, count); /* by row: the path of its outermost call */
    for (guint i = 0; i < count; i++) {
        tops[i] = rows[i].parent == NO_INDEX ? rows[i].path : tops[rows[i].parent];
        uint32_t outer = subtotaller->outer[rows[i].path];
        add_to_key(subtotaller, parts[i], outer != NO_INDEX && outer >= tops[i]);
        if (rows[i].parent == NO_INDEX && subtotaller->query.is_tree)
            add_to_forking_paths(subtotaller, rows[i].path, &parts[i]);
    }
}

static int compare_subtotals(const void *a, const void *b)
{
    return COMPARE(((const struct subtotal *)a)->index, ((const struct subtotal *)b)->index);
}

const struct subtotal *subtotaller_run_unsorted(struct subtotaller *subtotaller, uint32_t process,
                                                size_t *count)
{
    guint row_count = (guint)subtotaller->profile->calls.of[process].count;
    subtotaller->process = process;
    subtotaller->all = (struct subtotal){0};
    g_array_set_size(subtotaller->subtotals, 0);
    g_array_set_size(subtotaller->rows, 0);
    if (row_count && (!subtotaller->query.processes || subtotaller->query.processes[process])) {
        struct subtotal *parts =
            (struct subtotal *)g_array_set_size(subtotaller->rows, row_count)->data;
        measure_rows(subtotaller, parts, row_count);
        if (subtotaller->query.site_key)
            add_sites(subtotaller, parts);
        add_rows(subtotaller, parts, row_count);
    }
    const struct subtotal *subtotals = (const struct subtotal *)subtotaller->subtotals->data;
    *count = subtotaller->subtotals->len;
    for (size_t i = 0; i < *count; i++)
        subtotaller->slots[subtotals[i].index] = 0;
    return subtotals;
}

const struct subtotal *subtotaller_run(struct subtotaller *subtotaller, uint32_t process,
                                       size_t *count)
{
    const struct subtotal *subtotals = subtotaller_run_unsorted(subtotaller, process, count);
    g_array_sort(subtotaller->subtotals, compare_subtotals);
    return subtotals;
}

struct subtotal subtotaller_all(const struct subtotaller *subtotaller)
{
    struct subtotal all = subtotaller->all;
    all.inclusive = all.exclusive;
    all.inclusive_wait = all.exclusive_wait;
    return all;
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
    struct total *totals = g_new0(struct total, count_keys(profile, query));
    struct subtotaller *subtotaller = subtotaller_new(profile, query);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        bool counts = profile_counts_process(profile, process);
        size_t count = 0;
        const struct subtotal *subtotals = subtotaller_run_unsorted(subtotaller, process, &count);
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

static int compare_counted_paths(const void *a, const void *b, void *data)
{
    const struct call_row *calls = data;
    return COMPARE(calls[((const struct counted_row *)a)->row].path,
                   calls[((const struct counted_row *)b)->row].path);
}

/* The counters of one process, as they are added up in the order of their paths.  */
struct counting {
    const struct profile *profile;
    const struct call_row *calls;
    const struct subtotaller *subtotaller; /* NULL: the keys are the functions */
    struct keyed_rows totals;
    struct idmap outermost; /* by key and counter: the latest row that was within no other */
};

static struct counted_function *total_of(struct counting *counting, uint32_t row, uint32_t counter)
{
    uint32_t key = counting->subtotaller
                       ? g_array_index(counting->subtotaller->rows, struct subtotal, row).index
                       : counting->calls[row].function;
    struct counted_function *total =
        keyed_rows_get(&counting->totals, idmap_pair(key, counter), sizeof *total);
    total->function = key;
    total->counter = counter;
    return total;
}

/* The outermost measured call of ROW's key, which ROW is or lies in.  Ask in the order of paths. */
static uint32_t outermost_row(struct counting *counting, uint32_t row, uint32_t counter)
{
    const struct call_row *call = &counting->calls[row];
    uint64_t key = idmap_pair(
        counting->subtotaller ? counting->subtotaller->keys[call->path] : call->function, counter);
    uint32_t outer = idmap_get(&counting->outermost, key);
    if (outer != NO_INDEX && call->path < counting->profile->paths[counting->calls[outer].path].end)
        return outer;
    idmap_set(&counting->outermost, key, row);
    return row;
}

/* Takes the growth in a call of start-up out of the calls around it.  */
static void subtract_startup(struct counting *counting, const struct counted_row *startup,
                             const struct idmap *measured)
{
    for (uint32_t row = counting->calls[startup->row].parent; row != NO_INDEX;
         row = counting->calls[row].parent)
        if (idmap_get(measured, idmap_pair(row, startup->counter)) == row)
            total_of(counting, row, startup->counter)->inclusive -= startup->inclusive;
}

static GArray *count_process(const struct profile *profile, uint32_t process,
                             const struct subtotaller *subtotaller)
{
    struct counting counting = {profile, profile->calls.of[process].data,
                                .subtotaller = subtotaller};
    struct rows rows = profile->counted.of[process];
    g_autoptr(GArray) ordered = g_array_new(FALSE, FALSE, sizeof(struct counted_row));
    g_array_append_vals(ordered, rows.data, (guint)rows.count);
    g_array_sort_with_data(ordered, compare_counted_paths, (void *)counting.calls);
    g_autofree uint32_t *startup_until = g_new0(uint32_t, profile->definitions->counter_count);
    struct idmap outer_rows = {0}; /* by row and counter: those that were within no other */
    bool without_startup = subtotaller && subtotaller->query.without_startup;
    for (guint i = 0; i < ordered->len; i++) {
        const struct counted_row *row = &g_array_index(ordered, struct counted_row, i);
        uint32_t path = counting.calls[row->row].path;
        if (without_startup && profile->paths[path].role == ROLE_STARTUP) {
            if (path >= startup_until[row->counter])
                subtract_startup(&counting, row, &outer_rows);
            startup_until[row->counter] =
                MAX(startup_until[row->counter], profile->paths[path].end);
            continue;
        }
        struct counted_function *total = total_of(&counting, row->row, row->counter);
        total->exclusive_ticks += row->exclusive_ticks;
        total->exclusive += row->exclusive;
        if (outermost_row(&counting, row->row, row->counter) != row->row)
            continue;
        idmap_set(&outer_rows, idmap_pair(row->row, row->counter), row->row);
        total->inclusive_ticks += row->inclusive_ticks;
        total->inclusive += row->inclusive;
    }
    idmap_clear(&outer_rows);
    idmap_clear(&counting.outermost);
    return keyed_rows_take_array(&counting.totals, sizeof(struct counted_function));
}

GArray *totals_counted_functions(const struct profile *profile, uint32_t process)
{
    return count_process(profile, process, NULL);
}

GArray *subtotaller_counted(const struct subtotaller *subtotaller)
{
    return count_process(subtotaller->profile, subtotaller->process, subtotaller);
}
