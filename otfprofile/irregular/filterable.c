/* Tracers know functions only by name, so the choice is among "targets": all the call paths that
   one rule would match.  */
#include "otfprofile/irregular/filterable.h"

#include <math.h>

#include "util/idmap.h"

enum {
    FEWEST_CALLS = 11
};

/* Spreads are equally regular up to this, and then from each double of it to the next.  */
#define FINEST_SPREAD 0.03
/* With this much of a process's time in long calls, a function is what a profile is read for.  */
#define LONG_SHARE 0.05

struct target {
    uint32_t parent; /* if rules name paths */
    uint32_t function;
    uint32_t paths; /* its own */
    size_t length;  /* of the names in its rule */
    uint128 calls;  /* its own */

    /* These include all that it calls.  */
    bool needed;
    unsigned unevenness;
    uint32_t visible; /* the paths that its rule would hide, and no other does yet */

    bool chosen;
};

struct choice {
    const struct profile *profile;
    const struct report *report;
    const struct filter *earlier;
    const struct filter_syntax *syntax;
    GArray *targets;     /* each after its parent */
    uint32_t *target_of; /* by path */
};

/* What a path and all below it are like.  */
struct branch {
    bool needed;
    unsigned unevenness;
    uint128 calls; /* of the path alone */
};

static struct target *target_at(const struct choice *choice, uint32_t index)
{
    return index == NO_INDEX ? NULL : &g_array_index(choice->targets, struct target, index);
}

static unsigned unevenness_of(double spread)
{
    return spread > 0 ? 1 + (unsigned)fmax(0, ceil(log2(spread / FINEST_SPREAD))) : 0;
}

static struct branch *judge_branches(const struct choice *choice, const struct survey *survey)
{
    const struct profile *profile = choice->profile;
    const struct definitions *definitions = profile->definitions;
    g_autofree bool *wanted = g_new0(bool, definitions->function_count);
    for (uint32_t i = 0; i < definitions->function_count; i++)
        wanted[i] = filter_keeps_function(choice->earlier, definitions, i) ||
                    survey->long_shares[i] >= LONG_SHARE ||
                    report_names_function(choice->report, i);

    struct branch *branches = g_new0(struct branch, profile->path_count);
    for (guint i = 0; i < survey->subjects->len; i++) {
        const struct subject *subject = survey->subjects->pdata[i];
        branches[subject->path] =
            (struct branch){subject->flags || subject->irregularity || wanted[subject->function],
                            unevenness_of(subject->spread), subject->durations.count};
    }
    for (uint32_t i = profile->path_count; i-- > 0;) {
        uint32_t parent = profile->paths[i].parent;
        /* Start-up and the tracer's work were not timed.  */
        branches[i].needed |= !branches[i].calls || parent == NO_INDEX;
        if (parent == NO_INDEX)
            continue;
        branches[parent].needed |= branches[i].needed;
        branches[parent].unevenness = MAX(branches[parent].unevenness, branches[i].unevenness);
    }
    return branches;
}

/* For each function, the first with its name.  */
static uint32_t *find_namesakes(const struct definitions *definitions)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    uint32_t *namesakes = g_new(uint32_t, definitions->function_count);
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        const uint32_t *first = g_hash_table_lookup(firsts, definitions->functions[i].name);
        namesakes[i] = first ? *first : i;
        if (!first)
            g_hash_table_insert(firsts, (char *)definitions->functions[i].name, &namesakes[i]);
    }
    return namesakes;
}

static void add_target(struct choice *choice, uint32_t parent, const struct call_path *path)
{
    const struct definitions *definitions = choice->profile->definitions;
    struct target target = {.parent = parent, .function = path->function, .length = SIZE_MAX};
    if (path->depth <= choice->syntax->deepest &&
        filter_can_name(choice->syntax, definitions, path->function))
        target.length = add_saturating(parent == NO_INDEX ? 0 : target_at(choice, parent)->length,
                                       strlen(definitions->functions[path->function].name));
    g_array_append_val(choice->targets, target);
}

static void find_targets(struct choice *choice, const struct branch *branches)
{
    const struct profile *profile = choice->profile;
    g_autofree uint32_t *namesakes = find_namesakes(profile->definitions);
    uint32_t *target_of = choice->target_of;
    struct idmap known = {0};
    for (uint32_t i = 0; i < profile->path_count; i++) {
        const struct call_path *path = &profile->paths[i];
        uint32_t parent = choice->syntax->by_path && path->parent != NO_INDEX
                              ? target_of[path->parent]
                              : NO_INDEX;
        uint64_t key = idmap_pair(parent, namesakes[path->function]);
        target_of[i] = idmap_get(&known, key);
        if (target_of[i] == NO_INDEX) {
            target_of[i] = choice->targets->len;
            idmap_set(&known, key, target_of[i]);
            add_target(choice, parent, path);
        }
        struct target *target = target_at(choice, target_of[i]);
        target->paths++;
        target->calls += branches[i].calls;
        target->needed |= branches[i].needed;
        target->unevenness = MAX(target->unevenness, branches[i].unevenness);
    }
    idmap_clear(&known);
}

static bool has_rule(const struct choice *choice, const struct target *target)
{
    return target->length != SIZE_MAX && target->length <= choice->syntax->longest;
}

static char *spell(const struct choice *choice, const struct target *target)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, NULL);
    for (; target; target = target_at(choice, target->parent))
        g_ptr_array_insert(names, 0,
                           (char *)choice->profile->definitions->functions[target->function].name);
    return choice->syntax->spell((const char *const *)names->pdata);
}

static void add_up_targets(struct choice *choice)
{
    for (uint32_t i = choice->targets->len; i-- > 0;) {
        struct target *target = target_at(choice, i), *parent = target_at(choice, target->parent);
        if (!target->needed && has_rule(choice, target)) {
            g_autofree char *subject = spell(choice, target);
            target->needed = filter_keeps_subject(choice->earlier, subject);
        }
        target->visible += target->paths;
        if (parent) {
            parent->visible += target->visible;
            parent->needed |= target->needed;
        }
    }
}

static int compare_targets(const void *left, const void *right)
{
    const struct target *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->unevenness != b->unevenness)
        return COMPARE(a->unevenness, b->unevenness);
    return a->calls != b->calls ? COMPARE(b->calls, a->calls) : COMPARE(a, b);
}

static bool is_hidden(const struct choice *choice, const struct target *target)
{
    while (target && !target->chosen)
        target = target_at(choice, target->parent);
    return target;
}

static void choose_targets(struct choice *choice, uint32_t budget)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (uint32_t i = 0; i < choice->targets->len; i++) {
        struct target *target = target_at(choice, i);
        if (!target->needed && target->calls >= FEWEST_CALLS && has_rule(choice, target))
            g_ptr_array_add(candidates, target);
    }
    g_ptr_array_sort(candidates, compare_targets);
    for (guint i = 0; i < candidates->len; i++) {
        struct target *target = candidates->pdata[i];
        uint32_t cost = target->visible;
        if (cost > budget || is_hidden(choice, target))
            continue;
        budget -= cost;
        target->chosen = true;
        for (; target; target = target_at(choice, target->parent))
            target->visible -= cost;
    }
}

struct filterable_calls filterable_calls_choose(const struct survey *survey,
                                                const struct report *report,
                                                const struct filter *earlier, unsigned percent)
{
    const struct profile *profile = survey->profile;
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(struct target));
    g_autofree uint32_t *target_of = g_new0(uint32_t, profile->path_count);
    struct choice choice = {profile, report, earlier, earlier->syntax, targets, target_of};
    g_autofree struct branch *branches = judge_branches(&choice, survey);
    find_targets(&choice, branches);
    add_up_targets(&choice);
    choose_targets(&choice, MAX((uint32_t)((uint64_t)profile->path_count * percent / 100), 1));

    struct filterable_calls filterable = {.subjects = g_ptr_array_new_with_free_func(g_free),
                                          .all_paths = profile->path_count};
    for (uint32_t i = 0; i < targets->len; i++) {
        struct target *target = target_at(&choice, i), *parent = target_at(&choice, target->parent);
        if (parent && parent->chosen)
            target->chosen = true;
        else if (target->chosen)
            g_ptr_array_add(filterable.subjects, spell(&choice, target));
        if (target->chosen) {
            filterable.paths += target->paths;
            filterable.events += 2 * target->calls;
        }
    }
    filterable.hidden = g_new(bool, profile->path_count + 1);
    for (uint32_t i = 0; i < profile->path_count; i++)
        filterable.hidden[i] = target_at(&choice, target_of[i])->chosen;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        FOR_EACH_ROW (struct lifetime, life, &profile->lifetimes, process)
            filterable.all_events += life->events;
    return filterable;
}
