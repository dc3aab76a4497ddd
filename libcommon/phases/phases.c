/* Puts the measurements of all processes together.  */
#include "phases/phases.h"

#include <math.h>

#include "metric/keyed.h"
#include "phases/clip.h"
#include "phases/cores.h"
#include "phases/median.h"
#include "phases/patterns.h"

struct assembly {
    const struct phase_search *search;
    const struct definitions *definitions;
    const struct process_table *tables;
    struct phases *phases;
    uint64_t begin, end; /* of the run without start-up */
    uint32_t cores;
    /* By process: the part of its work that the profile finds useful.  The stack alone does
       not show all idling.  */
    double *useful_shares;
    struct core *of; /* by process */
};

static double ratio(double part, double whole)
{
    return whole > 0 ? fmin(part / whole, 1) : NAN;
}

static void find_span(struct assembly *assembly, const struct process_table *lifetimes)
{
    for (enum process_kind kind = PROCESS_RANK; kind <= PROCESS_THREAD && !assembly->end; kind++)
        for (uint32_t process = 0; process < lifetimes->process_count; process++) {
            const struct lifetime *life = lifetimes->of[process].data;
            if (!life || assembly->definitions->processes[process].kind != kind)
                continue;
            assembly->begin = MIN(assembly->begin, life->work_begin);
            assembly->end = MAX(assembly->end, life->work_end);
        }
}

/* An iteration begins when the first rank begins it, so that it holds that step of all ranks.  But
   a rank that is far ahead only waits for those that are still busy with something else.  */
static void place_loop(const struct assembly *assembly, const struct outline_loop *loop,
                       uint64_t *cuts)
{
    const struct outline_cut *sample = &assembly->search->cuts[loop->first_cut];
    const struct process_table *own = &assembly->tables[MEASURE_CUTS];
    uint32_t count = loop->iterations;
    g_autofree double *lengths = g_new(double, count);
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = (double)(sample[i + 1].time - sample[i].time);
    uint64_t reach = (uint64_t)median_of(lengths, count) / 2;
    for (uint32_t i = 0; i <= count; i++)
        cuts[i] = sample[i].time;
    for (uint32_t process = 0; process < own->process_count; process++) {
        if (!own->of[process].count)
            continue;
        const uint64_t *times = (const uint64_t *)own->of[process].data + loop->first_cut;
        for (uint32_t i = loop->starts_late; i < count; i++)
            if (times[i] < cuts[i] && sample[i].time - times[i] <= reach)
                cuts[i] = times[i];
        cuts[count] = MAX(cuts[count], times[count]);
    }
}

static void place_cuts(struct assembly *assembly)
{
    const struct phase_search *search = assembly->search;
    g_array_set_size(assembly->phases->cuts, search->cut_count);
    uint64_t *cuts = (uint64_t *)(void *)assembly->phases->cuts->data;
    for (uint32_t i = 0; i < search->loop_count; i++)
        place_loop(assembly, &search->loops[i], &cuts[search->loops[i].first_cut]);
    for (uint32_t i = search->cut_count; i-- > 1;)
        cuts[i - 1] = MIN(cuts[i - 1], cuts[i]);
    if (search->cut_count) {
        assembly->begin = MIN(assembly->begin, cuts[0]);
        assembly->end = MAX(assembly->end, cuts[search->cut_count - 1]);
    }
}

struct function_ticks {
    uint32_t function;
    double ticks;
};

static int compare_ticks(const void *left, const void *right)
{
    const struct function_ticks *a = left, *b = right;
    return COMPARE(b->ticks, a->ticks);
}

/* TICKS is the length of PART as it was measured.  */
static void measure_phase(const struct assembly *assembly, struct phase *phase, uint32_t part,
                          double ticks)
{
    struct keyed_rows functions = {0};
    double useful = 0, outside_mpi = 0, most_outside_mpi = 0, ranks = 0;
    bool uses_mpi = false;
    for (uint32_t process = 0; process < assembly->definitions->process_count; process++) {
        double own[ACTIVITIES] = {0};
        FOR_EACH_ROW (struct part_row, row, &assembly->tables[MEASURE_PARTS], process) {
            uses_mpi |= row->activity == ACTIVITY_MPI;
            if (row->part != part || !assembly->of[process].is_core)
                continue;
            struct function_ticks *sum = keyed_rows_get(&functions, row->function, sizeof *sum);
            *sum = (struct function_ticks){row->function, sum->ticks + (double)row->ticks};
            own[row->activity] += (double)row->ticks;
        }
        useful += (own[ACTIVITY_WORK] + own[ACTIVITY_DEVICE]) * assembly->useful_shares[process];
        if (assembly->definitions->processes[process].kind != PROCESS_RANK ||
            !assembly->tables[MEASURE_PARTS].of[process].count)
            continue;
        ranks++;
        double outside = own[ACTIVITY_WORK] + own[ACTIVITY_DEVICE] + own[ACTIVITY_OTHER];
        outside_mpi += outside;
        most_outside_mpi = fmax(most_outside_mpi, outside);
    }
    phase->parallel_efficiency = ratio(useful, ticks * assembly->cores);
    phase->load_balance = uses_mpi ? ratio(outside_mpi, most_outside_mpi * ranks) : NAN;
    phase->communication_efficiency = uses_mpi ? ratio(most_outside_mpi, ticks) : NAN;

    g_autoptr(GArray) sorted = keyed_rows_take_array(&functions, sizeof(struct function_ticks));
    g_array_sort(sorted, compare_ticks);
    for (; phase->top_count < MIN(sorted->len, PHASE_TOP_FUNCTIONS); phase->top_count++) {
        const struct function_ticks *top =
            &g_array_index(sorted, struct function_ticks, phase->top_count);
        phase->top[phase->top_count] =
            (struct phase_function){top->function, ratio(top->ticks, ticks * assembly->cores)};
    }
}

static uint32_t function_with_id(const struct definitions *definitions, uint32_t id)
{
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (definitions->functions[i].id == id)
            return i;
    return NO_INDEX;
}

static void add_iterations(const struct assembly *assembly, struct phase *phase, uint32_t number)
{
    const struct outline_loop *loop = &assembly->search->loops[number - 1];
    const struct outline_cut *measured = &assembly->search->cuts[loop->first_cut];
    const uint64_t *cuts = &g_array_index(assembly->phases->cuts, uint64_t, loop->first_cut);
    g_autofree double *useful = g_new0(double, loop->iterations);
    for (uint32_t process = 0; process < assembly->definitions->process_count; process++) {
        const struct segment_row *rows = assembly->tables[MEASURE_SEGMENTS].of[process].data;
        for (uint32_t i = 0; rows && i < loop->iterations; i++)
            useful[i] +=
                (double)rows[loop->first_cut + 1 + i].useful * assembly->useful_shares[process];
    }
    phase->number = number;
    if (loop->has_function)
        phase->function = function_with_id(assembly->definitions, loop->function_id);
    phase->iteration_count = phase->whole_count = loop->iterations;
    phase->iterations = g_new0(struct iteration, loop->iterations);
    for (uint32_t i = 0; i < loop->iterations; i++) {
        double ticks = (double)(measured[i + 1].time - measured[i].time);
        phase->iterations[i] =
            (struct iteration){.begin = cuts[i],
                               .end = cuts[i + 1],
                               .parallel_efficiency = ratio(useful[i], ticks * assembly->cores),
                               .cause = NO_INDEX,
                               .cause_process = NO_INDEX};
    }
    if (assembly->search->whole)
        clip_iterations(phase, &assembly->search->sources[number - 1]);
    else
        patterns_find_unusual(phase, loop->first_cut + 1, &assembly->tables[MEASURE_SEGMENTS]);
    patterns_find(phase, number - 1, assembly->tables);
}

/* The cut that ends PART, which is not the last.  */
static uint32_t last_cut_of(const struct phase_search *search, uint32_t part)
{
    const struct outline_loop *loop = &search->loops[part / 2];
    return loop->first_cut + (part % 2 ? loop->iterations : 0);
}

static void add_phases(const struct assembly *assembly)
{
    const struct phase_search *search = assembly->search;
    struct phases *phases = assembly->phases;
    uint32_t parts = search_part_count(search);
    phases->list = g_new0(struct phase, parts);
    uint64_t begin = assembly->begin, measured_begin = begin;
    for (uint32_t part = 0; part < parts; part++) {
        uint64_t end = assembly->end, measured_end = end;
        if (part + 1 < parts) {
            end = g_array_index(phases->cuts, uint64_t, last_cut_of(search, part));
            measured_end = search->cuts[last_cut_of(search, part)].time;
        }
        struct phase *phase = &phases->list[phases->count];
        *phase = (struct phase){.kind = part % 2                    ? PHASE_LOOP
                                        : part && part + 1 == parts ? PHASE_END
                                                                    : PHASE_SETUP,
                                .begin = begin,
                                .end = end,
                                .follows_loop = part > 1,
                                .function = NO_INDEX};
        bool is_listed = part == 0 || phase->kind != PHASE_SETUP || end > begin;
        if (search->whole && phase->kind != PHASE_LOOP) {
            const struct phase *source = phases_at(search->whole, begin);
            is_listed = parts == 1 || (end > begin && source->kind != PHASE_LOOP);
            phase->kind = source->kind == PHASE_END ? PHASE_END : PHASE_SETUP;
            phase->follows_loop = source->follows_loop;
        }
        measure_phase(assembly, phase, part, (double)(measured_end - measured_begin));
        if (phase->kind == PHASE_LOOP)
            add_iterations(assembly, phase, part / 2 + 1);
        const struct phase *longest = phases->main_loop;
        if (phase->kind == PHASE_LOOP && (!longest || end - begin > longest->end - longest->begin))
            phases->main_loop = phase;
        phases->count += is_listed;
        begin = end;
        measured_begin = measured_end;
    }
}

static void add_bins(const struct assembly *assembly)
{
    struct phases *phases = assembly->phases;
    uint64_t width = assembly->search->bin_ticks;
    phases->bins_begin = assembly->search->bins_begin;
    phases->bins_end = add_saturating(phases->bins_begin, width * PHASE_TIME_BINS);
    for (size_t bin = 0; bin < PHASE_TIME_BINS && assembly->cores; bin++) {
        double ticks[ACTIVITIES] = {0}, all = 0;
        for (uint32_t process = 0; process < assembly->definitions->process_count; process++)
            FOR_EACH_ROW (struct bins_row, row, &assembly->tables[MEASURE_BINS], process)
                for (size_t activity = 0; activity < ACTIVITIES && assembly->of[process].is_core;
                     activity++) {
                    double own = (double)row->ticks[bin][activity];
                    double share = activity_is_useful((enum activity)activity)
                                       ? assembly->useful_shares[process]
                                       : 1;
                    ticks[activity] += own * share;
                    ticks[ACTIVITY_OTHER] += own * (1 - share);
                    all += own;
                }
        /* The first and the last bin also hold what lies beyond them.  */
        all = fmax(all, (double)MAX(width, 1) * assembly->cores);
        for (size_t activity = 0; activity < ACTIVITIES; activity++)
            phases->bins[bin][activity] = ticks[activity] / all;
    }
}

static void weigh_work(struct assembly *assembly, const struct profile *profile)
{
    struct cores cores = cores_of_profile(profile);
    assembly->cores = cores.count;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        double measured = 0;
        FOR_EACH_ROW (struct segment_row, row, &assembly->tables[MEASURE_SEGMENTS], process)
            measured += (double)row->useful;
        assembly->useful_shares[process] = fmin((double)cores.of[process].useful / measured, 1);
    }
    assembly->of = cores.of;
}

struct phases *phase_search_finish(const struct phase_search *search, const struct profile *profile,
                                   struct collection *collection)
{
    const struct definitions *definitions = profile->definitions;
    g_autofree double *shares = g_new0(double, definitions->process_count);
    struct phases *phases = g_new0(struct phases, 1);
    phases->scope = search->scope;
    phases->process_id = search->process_id;
    phases->origin = profile->origin;
    phases->ticks_per_second = definitions->ticks_per_second;
    phases->cuts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    struct assembly assembly = {search, definitions, collection->tables, phases, UINT64_MAX, 0, 0,
                                shares, NULL};
    weigh_work(&assembly, profile);
    find_span(&assembly, &profile->lifetimes);
    place_cuts(&assembly);
    if (assembly.begin <= assembly.end) {
        add_phases(&assembly);
        add_bins(&assembly);
    }
    g_free(assembly.of);
    phases->own_cuts = collection->tables[MEASURE_CUTS];
    collection->tables[MEASURE_CUTS] = (struct process_table){0};
    if (search->whole)
        clip_own_cuts(search, &phases->own_cuts);
    return phases;
}

void phases_free(struct phases *phases)
{
    if (!phases)
        return;
    for (unsigned i = 0; i < phases->count; i++) {
        g_free(phases->list[i].iterations);
        g_clear_pointer(&phases->list[i].recurrences, g_array_unref);
    }
    g_free(phases->list);
    g_array_unref(phases->cuts);
    process_table_clear(&phases->own_cuts);
    g_free(phases);
}

const struct phase *phases_at(const struct phases *phases, uint64_t time)
{
    for (unsigned i = 0; i < phases->count; i++)
        if (time < phases->list[i].end || i + 1 == phases->count)
            return &phases->list[i];
    return NULL;
}

uint64_t phases_loop_ticks(const struct phases *phases)
{
    uint64_t ticks = 0;
    for (unsigned i = 0; i < phases->count; i++)
        ticks +=
            phases->list[i].kind == PHASE_LOOP ? phases->list[i].end - phases->list[i].begin : 0;
    return ticks;
}

bool phases_is_periodic(const struct phases *phases, uint32_t function)
{
    for (const struct phase *phase = phases->list; phase < phases->list + phases->count; phase++)
        for (guint i = 0; phase->recurrences && i < phase->recurrences->len; i++)
            if (g_array_index(phase->recurrences, struct recurrence, i).function == function)
                return true;
    return false;
}

const char *phase_kind_key(enum phase_kind kind)
{
    static const char *const keys[PHASE_KINDS] = {"SETUP", "LOOP", "END"};
    return keys[kind];
}
