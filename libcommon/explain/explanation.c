#include "explain/explanation.h"

#include <math.h>

#include "explain/gaps.h"
#include "explain/usage.h"
#include "util/error.h"
#include "util/i18n.h"

/* Below this part of what the replay measures, the rest is no rounding error.  */
#define FORKING_SHARE 0.99

/* The scenarios of a replay, as they are put together.  */
struct plan {
    struct replay *replay;
    GArray *scenarios;
    GArray *firsts;   /* unsigned, by cause: its first scenario */
    unsigned network; /* a scenario, or NO_INDEX */
};

static void add_scenario(const struct plan *plan, struct scenario scenario)
{
    g_array_append_val(plan->scenarios, scenario);
}

/* The places of the cause INDEX, or the exclusive time of its function.  */
static unsigned add_target(const struct plan *plan, const struct root_causes *causes, guint index)
{
    const struct profile *profile = plan->replay->profile;
    const struct root_cause *cause = root_cause_at(causes, index);
    struct targets *targets = &plan->replay->targets;
    uint64_t bit = UINT64_C(1) << targets->count;
    if (cause->whole != NO_INDEX)
        gaps_mark(causes, cause, profile, targets, targets->count);
    for (uint32_t place = 0; place < place_count(profile); place++) {
        if (cause->kind == ROOT_WORK ? causes->owners[place] == index
                                     : place_function(profile, place) == cause->function)
            targets->masks[place] |= bit;
    }
    if (cause->kind == ROOT_WORK && cause->usage.reach == REACH_FEW_RANKS)
        targets->shared_by_all |= bit;
    return targets->count++;
}

static void plan_cause(const struct plan *plan, const struct root_causes *causes, guint index)
{
    const struct root_cause *cause = root_cause_at(causes, index);
    bool is_estimated = cause->kind == ROOT_RUNTIME || cause->kind == ROOT_COPY;
    unsigned first = cause->kind == ROOT_TRANSFER ? plan->network
                     : is_estimated               ? NO_INDEX
                                                  : plan->scenarios->len;
    g_array_append_val(plan->firsts, first);
    if (cause->kind == ROOT_TRANSFER || is_estimated)
        return;
    if (cause->kind == ROOT_WAITING) {
        add_scenario(plan, (struct scenario){.kind = SCENARIO_FREE,
                                             .patterns = (2U << WAIT_THREAD_BARRIER) - 1});
        return;
    }
    unsigned target = add_target(plan, causes, index);
    if (cause->kind == ROOT_WORK) {
        add_scenario(plan, (struct scenario){.kind = SCENARIO_CUT, .target = target});
        add_scenario(plan, (struct scenario){.kind = SCENARIO_BALANCE, .target = target});
    } else if (cause->kind == ROOT_LOCK) {
        add_scenario(plan, (struct scenario){.kind = SCENARIO_FREE,
                                             .target = target,
                                             .patterns = 1U << cause->pattern});
    } else {
        add_scenario(plan,
                     (struct scenario){.kind = SCENARIO_SCALE, .target = target, .factor = 0.5});
    }
}

static bool plan_changes(struct plan *plan, GArray *changes, GError **error)
{
    struct replay *replay = plan->replay;
    for (guint i = 0; i < changes->len; i++) {
        struct change *change = &g_array_index(changes, struct change, i);
        if (change->kind == CHANGE_NETWORK)
            plan->network = i;
        add_scenario(plan, change_scenario(change, replay->profile, replay->targets.masks,
                                           replay->targets.count++));
        if (change->name && change->function == NO_INDEX)
            return fail(error,
                        _("%s: '%s' is not called in what was read, start-up apart, so changing it "
                          "changes nothing"),
                        replay->profile->definitions->path, change->name);
    }
    return true;
}

static void add_network(GArray *changes)
{
    for (guint i = 0; i < changes->len; i++)
        if (g_array_index(changes, struct change, i).kind == CHANGE_NETWORK)
            return;
    struct change network = {
        .kind = CHANGE_NETWORK, .label = g_strdup("ideal-network"), .function = NO_INDEX};
    g_array_append_val(changes, network);
}

static void take_cause(struct root_causes *causes, struct root_cause *cause,
                       const struct replay *replay, const struct scenario *scenario)
{
    if (cause->kind == ROOT_WAITING) {
        causes->waiting_ticks = fmin(causes->waiting_ticks, scenario->saving);
        return;
    }
    cause->is_replayed = true;
    cause->saving = scenario->saving;
    cause->place = replay->places[scenario->target];
    if (cause->kind != ROOT_WORK)
        return;
    if (cause->whole != NO_INDEX)
        gaps_measure(cause, replay, scenario->target);
    /* The stack shows forking and joining as the time of the forking function.  */
    double measured = 0;
    for (uint32_t process = 0; process < replay->profile->definitions->process_count; process++)
        measured += replay_ticks(replay, process, scenario->target);
    double useful =
        cause->usage.ticks < FORKING_SHARE * measured ? cause->usage.ticks / measured : 1;
    cause->saving *= useful;
    cause->balanced_saving = scenario[1].saving * useful;
    cause->moves =
        cause->usage.reach == REACH_ALL && 2 * usage_excess(&cause->usage) < cause->place.ticks;
    root_cause_admit_hidden(cause, causes->run_ticks);
}

static void take_results(struct explanation *explanation, const struct plan *plan)
{
    const struct replay *replay = plan->replay;
    explanation->run_ticks = replay->run_ticks;
    explanation->assumptions = assumptions_check(replay);
    for (guint i = 0; i < explanation->changes->len; i++)
        g_array_index(explanation->changes, struct change, i).saving = replay->scenarios[i].saving;
    if (!explanation->causes.list)
        return;
    for (guint i = 0; i < plan->firsts->len; i++) {
        unsigned first = g_array_index(plan->firsts, unsigned, i);
        if (first != NO_INDEX)
            take_cause(&explanation->causes, root_cause_at(&explanation->causes, i), replay,
                       &replay->scenarios[first]);
    }

    gaps_choose(&explanation->causes);
    root_causes_settle(&explanation->causes);
}

static bool make_plan(struct plan *plan, struct explanation *explanation, bool find_causes,
                      GError **error)
{
    struct replay *replay = plan->replay;
    if (find_causes)
        add_network(explanation->changes);
    if (!plan_changes(plan, explanation->changes, error))
        return false;
    if (find_causes) {
        explanation->causes = root_causes_find(replay->profile, replay->waiting, true);
        gaps_add_causes(&explanation->causes, replay->profile);
    }
    for (guint i = 0; find_causes && i < explanation->causes.list->len; i++)
        plan_cause(plan, &explanation->causes, i);
    replay->scenarios = (struct scenario *)(void *)plan->scenarios->data;
    replay->scenario_count = plan->scenarios->len;
    return true;
}

struct explanation *explanation_make(struct replay replay, struct profile *profile, GArray *changes,
                                     bool find_causes, struct trace *trace,
                                     const struct scan_options *options, GError **error)
{
    struct explanation *explanation = g_new0(struct explanation, 1);
    g_autofree uint64_t *masks = g_new0(uint64_t, 2 * place_count(profile));
    g_autofree double *ticks =
        g_new0(double, (size_t)profile->definitions->process_count *REPLAY_MOST_TARGETS);
    g_autoptr(GArray) scenarios = g_array_new(FALSE, FALSE, sizeof(struct scenario));
    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(unsigned));
    struct plan plan = {&replay, scenarios, firsts, NO_INDEX};
    bool is_root = ranks_is_root(options->ranks);
    explanation->changes = g_array_ref(changes);
    explanation->asked = changes->len;
    replay.cores = cores_of_profile(profile);
    G_GNUC_UNUSED g_autofree struct core *cores = replay.cores.of;
    replay.targets = (struct targets){.masks = masks, .before = masks + place_count(profile)};
    replay.ticks = ticks;
    if (!ranks_agree(options->ranks, !is_root || make_plan(&plan, explanation, find_causes, error),
                     error) ||
        !replay_run(&replay, trace, options, error)) {
        explanation_free(explanation);
        return NULL;
    }
    if (is_root)
        take_results(explanation, &plan);
    if (plan.network != NO_INDEX) {
        double ideal = (double)replay.run_ticks - replay.scenarios[plan.network].saving;
        profile->ideal_ticks =
            ideal < (double)replay.run_ticks ? (uint64_t)fmax(round(ideal), 1) : replay.run_ticks;
    }
    return explanation;
}

void explanation_free(struct explanation *explanation)
{
    if (!explanation)
        return;
    g_array_unref(explanation->changes);
    root_causes_clear(&explanation->causes);
    g_free(explanation);
}
