#include "explain/usage.h"

#include "metric/thread-use.h"

void usage_visit(const struct profile *profile, const struct cores *cores, uint32_t process,
                 void (*visit)(void *data, uint32_t place, uint64_t ticks), void *data)
{
    if (!cores->of[process].is_core)
        return;
    const struct call_row *rows = profile->calls.of[process].data;
    g_autofree uint64_t *work = thread_work_by_row(profile, process);
    uint64_t outside = cores->of[process].untraced;
    for (size_t row = 0; row < profile->calls.of[process].count; row++) {
        if (place_function(profile, rows[row].path) == NO_INDEX)
            outside -= MIN(outside, work[row]);
        if (work[row])
            visit(data, rows[row].path, work[row]);
    }
    if (outside)
        visit(data, profile->path_count, outside);
}

/* Who calls a key.  */
struct callers {
    uint64_t own; /* the ticks of the process that is being added */
    uint32_t first_rank, threads;
    uint32_t cores; /* of their ranks */
    bool in_several_ranks;
};

struct adder {
    const uint32_t *keys;
    struct callers *callers;
    GArray *touched;
};

static void add_place(void *data, uint32_t place, uint64_t ticks)
{
    struct adder *adder = data;
    uint32_t key = adder->keys[place];
    if (key == NO_INDEX)
        return;
    if (!adder->callers[key].own)
        g_array_append_val(adder->touched, key);
    adder->callers[key].own = add_saturating(adder->callers[key].own, ticks);
}

static void add_caller(struct usage *usage, struct callers *callers, uint32_t process,
                       uint32_t rank, uint32_t cores)
{
    if (!usage->callers++)
        callers->first_rank = rank;
    callers->in_several_ranks |= rank != callers->first_rank;
    callers->threads += rank != process;
    callers->cores += cores;
    usage->ticks += (double)callers->own;
    if (callers->own > usage->most) {
        usage->most = callers->own;
        usage->busiest = process;
    }
    callers->own = 0;
}

static void set_reach(struct usage *usage, const struct callers *callers, uint32_t ranks,
                      uint32_t cores)
{
    usage->takers = MIN(usage->callers, cores);
    if (!usage->callers)
        return;
    if (!callers->in_several_ranks && ranks > 1) {
        usage->reach = REACH_ONE_RANK;
        usage->takers = cores;
    } else if (!callers->threads && 2 * usage->callers <= ranks) {
        usage->reach = REACH_FEW_RANKS;
        usage->takers = cores;
    } else if ((!callers->threads || usage->callers == 1) && callers->cores > usage->callers) {
        usage->reach = REACH_ONE_THREAD;
        usage->takers = callers->cores;
    }
}

struct usage *usage_by_key(const struct profile *profile, const struct cores *cores,
                           const uint32_t *keys, size_t count)
{
    const struct definitions *definitions = profile->definitions;
    struct usage *usages = g_new0(struct usage, count);
    g_autofree struct callers *callers = g_new0(struct callers, count);
    g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        uint32_t rank = definitions_rank_of(definitions, process);
        usage_visit(profile, cores, process, add_place, &(struct adder){keys, callers, touched});
        for (guint i = 0; i < touched->len; i++) {
            uint32_t key = g_array_index(touched, uint32_t, i);
            add_caller(&usages[key], &callers[key], process, rank, cores->of[rank].rank_cores);
        }
        g_array_set_size(touched, 0);
    }
    for (size_t key = 0; key < count; key++)
        set_reach(&usages[key], &callers[key], cores->ranks, cores->count);
    return usages;
}
