#include "replay/shares.h"

struct survey {
    struct sharing *sharings;
    const struct graph *graph;
    struct replay *replay;
    uint64_t balanced; /* a bit for each target */
    uint64_t *called;  /* the same, by process */
    double worst[REPLAY_MOST_TARGETS];
    uint64_t *phase_ends; /* by the corrected clocks, as the graph's times are */
};

static void add_process(struct survey *survey, uint32_t process)
{
    const struct vector *all = &survey->graph->work[process];
    const struct node *nodes = survey->graph->nodes[process].data;
    double ticks[REPLAY_MOST_TARGETS];
    if (!all->count)
        return;
    const struct work *work = all->data;
    struct segment_scan scan = {nodes, 0, work, work + all->count};
    for (size_t segment = 0; scan.work != scan.end; segment++) {
        uint64_t found = segment_work(&scan, ticks);
        survey->called[process] |= found;
        for (found &= survey->balanced; found; found &= found - 1) {
            int target = __builtin_ctzll(found);
            struct share *share =
                &VECTOR_AT(&survey->sharings[target].shares, struct share, segment);
            share->ticks += ticks[target];
            share->present++;
            if ((float)ticks[target] > share->most) {
                share->most = (float)ticks[target];
                share->busiest = process;
            }
        }
    }
}

/* Those that call TARGET, unless that is one rank, or one thread of each.  */
static void choose_takers(const struct survey *survey, unsigned target)
{
    const struct definitions *definitions = survey->replay->profile->definitions;
    const struct cores *cores = &survey->replay->cores;
    struct sharing *sharing = &survey->sharings[target];
    g_autofree uint32_t *callers_in = g_new0(uint32_t, definitions->process_count);
    uint32_t callers = 0, calling_ranks = 0;
    bool on_device = false;
    for (uint32_t process = 0; process < definitions->process_count; process++)
        if (survey->called[process] >> target & 1) {
            callers++;
            calling_ranks += !callers_in[definitions_rank_of(definitions, process)]++;
            on_device |= definitions->processes[process].kind == PROCESS_DEVICE;
        }
    bool all_ranks = !on_device && ((calling_ranks == 1 && cores->ranks > 1) ||
                                    survey->replay->targets.shared_by_all >> target & 1);
    bool all_threads = !on_device && callers == calling_ranks;
    sharing->takes = g_new0(bool, definitions->process_count);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        uint32_t rank = definitions_rank_of(definitions, process);
        const struct core *first = &cores->of[rank];
        bool is_given = all_ranks || (all_threads && callers_in[rank]);
        bool stays = rank == process || on_device || first->rank_threads <= first->rank_cores;
        sharing->takes[process] = stays && (survey->called[process] >> target & 1 ||
                                            (is_given && cores->of[process].is_core));
        if (rank == process)
            sharing->takers += is_given    ? first->rank_cores
                               : on_device ? callers_in[rank]
                                           : MIN(callers_in[rank], first->rank_cores);
    }
    sharing->takers = MAX(sharing->takers, 1);
    sharing->is_serial = sharing->takers > callers;
}

static void add_piece(struct sharing *sharing, struct share *share, uint64_t time, double ticks)
{
    double done = 0;
    if (share->piece_count++)
        done = VECTOR_AT(&sharing->pieces, struct piece, sharing->pieces.count - 1).done;
    else
        share->first_piece = (uint32_t)sharing->pieces.count;
    *VECTOR_ADD(&sharing->pieces, struct piece) = (struct piece){time, done + ticks / share->most};
}

/* The part of WORK that counts for the place of its target.  If that is balanced, WORK must be of
 * the busiest process.  */
static double weigh(struct survey *survey, size_t segment, const struct work *work, uint64_t time)
{
    struct sharing *sharing = &survey->sharings[work->target];
    if (!sharing->shares.count)
        return work->ticks;
    struct share *share = &VECTOR_AT(&sharing->shares, struct share, segment);
    if (share->present < sharing->takers)
        add_piece(sharing, share, time, work->ticks);
    return work->ticks * (1 - share->ticks / sharing->takers / share->most);
}

static uint64_t *correct_phase_ends(const struct replay *replay)
{
    const struct phases *phases = replay->phases;
    uint32_t process = definitions_find_process(replay->profile->definitions, phases->process_id);
    uint64_t *ends = g_new(uint64_t, phases->count);
    for (unsigned i = 0; i < phases->count; i++)
        ends[i] = process == NO_INDEX
                      ? phases->list[i].end
                      : clocks_correct(&replay->waiting->clocks, process, phases->list[i].end);
    return ends;
}

static enum phase_kind phase_kind_at(const struct survey *survey, uint64_t time)
{
    const struct phases *phases = survey->replay->phases;
    for (unsigned i = 0; i < phases->count; i++)
        if (time < survey->phase_ends[i] || i + 1 == phases->count)
            return phases->list[i].kind;
    return PHASE_SETUP;
}

static void place_process(struct survey *survey, uint32_t process)
{
    struct replay *replay = survey->replay;
    const struct node *nodes = survey->graph->nodes[process].data, *node = nodes;
    const struct lifetime *life = profile_lifetime(replay->profile, process);
    if (!life)
        return;
    uint64_t first = clocks_correct(&replay->waiting->clocks, process, life->first);
    uint64_t last = clocks_correct(&replay->waiting->clocks, process, life->last);
    double *sums = &replay->ticks[(size_t)process * replay->targets.count];
    size_t segment = 0;
    VECTOR_FOR_EACH (const struct work, work, &survey->graph->work[process]) {
        for (; node < nodes + work->node; node++)
            segment += node->kind == NODE_CUT;
        sums[work->target] += work->ticks;
        const struct sharing *sharing = &survey->sharings[work->target];
        if (sharing->shares.count &&
            VECTOR_AT(&sharing->shares, struct share, segment).busiest != process)
            continue;
        /* A thread's first and last node lie beyond its life.  */
        uint64_t begin = MAX(graph_work_begin(node), first);
        double ticks = weigh(survey, segment, work, begin);
        if (ticks <= 0)
            continue;
        uint64_t end = MAX(begin, MIN(node->time, last));
        struct target_place *place = &replay->places[work->target];
        place->ticks += ticks;
        place->by_phase[phase_kind_at(survey, begin + (end - begin) / 2)] += ticks;
        if (ticks > survey->worst[work->target]) {
            survey->worst[work->target] = ticks;
            place->worst_process = process;
            place->worst_begin = begin;
            place->worst_end = end;
        }
    }
}

void sharings_find(struct sharing *sharings, const struct graph *graph, struct replay *replay)
{
    g_autofree uint64_t *called = g_new0(uint64_t, graph->process_count);
    g_autofree uint64_t *phase_ends = correct_phase_ends(replay);
    struct survey survey = {.sharings = sharings,
                            .graph = graph,
                            .replay = replay,
                            .called = called,
                            .phase_ends = phase_ends};
    for (unsigned i = 0; i < replay->scenario_count; i++)
        if (replay->scenarios[i].kind == SCENARIO_BALANCE ||
            replay->scenarios[i].kind == SCENARIO_CUT)
            survey.balanced |= UINT64_C(1) << replay->scenarios[i].target;
    for (unsigned target = 0; target < replay->targets.count; target++) {
        struct store *store = replay->waiting->store;
        sharings[target] = (struct sharing){.shares.store = store, .pieces.store = store};
        replay->places[target] = (struct target_place){.worst_process = NO_INDEX};
        if (survey.balanced >> target & 1)
            memset(
                vector_extend(&sharings[target].shares, graph->segment_count, sizeof(struct share)),
                0, graph->segment_count * sizeof(struct share));
    }
    for (uint32_t process = 0; process < graph->process_count; process++)
        add_process(&survey, process);
    for (uint64_t left = survey.balanced; left; left &= left - 1)
        choose_takers(&survey, (unsigned)__builtin_ctzll(left));
    for (uint32_t process = 0; process < graph->process_count; process++)
        place_process(&survey, process);
}

void sharings_clear(struct sharing *sharings, unsigned count)
{
    for (unsigned target = 0; target < count; target++) {
        g_free(sharings[target].takes);
        vector_clear(&sharings[target].shares);
        vector_clear(&sharings[target].pieces);
    }
}
