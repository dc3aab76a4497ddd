#include "otfdisplay/compare/run.h"

#include <math.h>

#include "metric/efficiency.h"
#include "metric/thread-use.h"
#include "otfdisplay/compare/parts.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/workers.h"
#include "view/units.h"

/* The weights of the selected processes that have events.  */
struct population {
    double ranks, processes, devices;
};

static struct population count_processes(const struct member *member)
{
    struct population population = {0};
    for (uint32_t i = 0; i < member->profile->definitions->process_count; i++) {
        enum process_kind kind = member->profile->definitions->processes[i].kind;
        double weight = profile_lifetime(member->profile, i) ? member->weights[i] : 0;
        population.ranks += kind == PROCESS_RANK ? weight : 0;
        population.processes += kind <= PROCESS_THREAD ? weight : 0;
        population.devices += kind == PROCESS_DEVICE ? weight : 0;
    }
    return population;
}

/* Sums, until finish_functions divides them.  */
static void add_time(const struct runs *runs, struct run_stats *run, uint32_t process,
                     const struct subtotal *own)
{
    const struct member *member = run->member;
    const struct definitions *definitions = member->profile->definitions;
    enum role role = own->index == runs->outside
                         ? ROLE_WORK
                         : runs->listing->catalog->definitions->functions[own->index].role;
    double weight = member->weights[process];
    double time = definitions_seconds(definitions, own->exclusive), wait = 0;
    if (role == ROLE_POLLING || role == ROLE_IDLE)
        wait = time;
    else if (runs->has_waits)
        wait = fmin(definitions_seconds(definitions, own->exclusive_wait), time);

    struct function_time *function = &run->functions[own->index];
    bool on_device = !profile_counts_process(member->profile, process);
    function->on_device = on_device && (function->on_device || function->processes == 0);
    if (function->processes == 0 || time - wait > function->most_busy) {
        function->most_busy = time - wait;
        function->busiest = member->processes[process];
    }
    function->processes += weight;
    function->calls += weight * (double)own->calls;
    function->time += weight * time;
    function->wait += weight * wait;
}

/* Adds to EXCLUDED, by the catalog's functions, the ticks of PROCESS that have the role of work but
   are no work of the run: a worker's idle time, forks and joins, and what the caller of MPI_Init
   does before that call or after MPI_Finalize.  Returns the ticks of work outside any call.  */
static uint64_t find_false_work(const struct runs *runs, const struct member *member,
                                uint32_t process, uint64_t *excluded)
{
    const struct profile *profile = member->profile;
    const struct call_row *rows = profile->calls.of[process].data;
    g_autofree uint64_t *work = thread_work_by_row(profile, process);
    uint64_t traced = 0, within = profile_lifetime(profile, process)->role_ticks[ROLE_WORK];
    uint32_t caller = NO_INDEX;
    for (size_t i = 0; i < profile->calls.of[process].count; i++) {
        if (profile->paths[rows[i].path].role == ROLE_WORK) {
            traced = add_saturating(traced, rows[i].exclusive);
            if (runs->has_thread_times)
                excluded[member->functions[rows[i].function]] += rows[i].exclusive - work[i];
        }
        if (profile->definitions->functions[rows[i].function].milestone == MILESTONE_INIT)
            caller = rows[i].parent;
    }
    if (caller != NO_INDEX)
        excluded[member->functions[rows[caller].function]] += traced - MIN(traced, within);
    if (runs->has_thread_times)
        return thread_use_of(profile, process).untraced;
    bool is_rank = profile->definitions->processes[process].kind == PROCESS_RANK;
    return is_rank ? within - MIN(traced, within) : 0;
}

/* EXCLUDED is all zero before and after.  */
static void add_process(const struct runs *runs, struct run_stats *run,
                        struct subtotaller *subtotaller, uint32_t process, uint64_t *excluded)
{
    const struct member *member = run->member;
    const struct profile *profile = member->profile;
    bool on_cpu = profile_counts_process(profile, process) && profile_lifetime(profile, process);
    uint64_t untraced = on_cpu ? find_false_work(runs, member, process, excluded) : 0;
    size_t count = 0;
    const struct subtotal *subtotals = subtotaller_run_unsorted(subtotaller, process, &count);
    for (size_t i = 0; i < count; i++) {
        struct subtotal own = subtotals[i];
        own.exclusive -= MIN(own.exclusive, excluded[own.index]);
        excluded[own.index] = 0;
        if (own.calls || own.exclusive)
            add_time(runs, run, process, &own);
    }
    /* Where only MPI was traced, the program's work is the time between the calls.  */
    if (untraced)
        add_time(runs, run, process,
                 &(struct subtotal){.index = runs->outside, .exclusive = untraced});
    const struct call_row *rows = profile->calls.of[process].data;
    FOR_EACH_ROW (struct unsearched_row, row, &profile->unsearched, process)
        run->functions[member->functions[rows[row->row].function]].unsearched +=
            member->weights[process] * definitions_seconds(profile->definitions, row->ticks);
}

static void add_functions(const struct runs *runs, struct run_stats *run)
{
    const struct member *member = run->member;
    const struct profile *profile = member->profile;
    g_autofree uint32_t *keys = g_new(uint32_t, profile->path_count);
    for (uint32_t i = 0; i < profile->path_count; i++)
        keys[i] = member->functions[profile->paths[i].function];
    g_autofree uint64_t *excluded = g_new0(uint64_t, runs->outside + 1);
    struct subtotaller *subtotaller = subtotaller_new(
        profile,
        &(struct totals_query){.keys = keys, .key_count = runs->outside, .without_startup = true});
    for (uint32_t process = 0; process < profile->calls.process_count; process++)
        if (member->selected[process])
            add_process(runs, run, subtotaller, process, excluded);
    subtotaller_free(subtotaller);
}

static void finish_functions(const struct runs *runs, struct run_stats *run, double cores,
                             double devices)
{
    double waiting = 0;
    for (uint32_t i = 0; i <= runs->outside; i++) {
        struct function_time *function = &run->functions[i];
        if (function->processes == 0)
            continue;
        double divisor = fmax(function->on_device ? devices : cores, 1);
        function->mean_calls = function->calls / function->processes;
        function->mean_time = function->time / function->processes;
        function->mean_busy = (function->time - function->wait) / function->processes;
        function->calls /= divisor;
        function->time /= divisor;
        function->wait /= divisor;
        function->unsearched /= divisor;
        waiting += function->on_device ? 0 : function->wait;
    }
    run->figures[FIGURE_WAITING] = runs->has_waits ? waiting : NAN;
}

static void add_communication(struct run_stats *run)
{
    const struct member *member = run->member;
    double *figures = run->figures;
    figures[FIGURE_MESSAGES] = figures[FIGURE_MESSAGE_BYTES] = figures[FIGURE_COLLECTIVES] = 0;
    for (uint32_t process = 0; process < member->profile->calls.process_count; process++) {
        double weight = member->weights[process];
        struct peer_row messages = totals_messages(member->profile, process);
        figures[FIGURE_MESSAGES] += weight * (double)messages.sends;
        figures[FIGURE_MESSAGE_BYTES] += weight * (double)messages.sent;
        FOR_EACH_ROW (struct collective_row, row, &member->profile->collectives, process)
            figures[FIGURE_COLLECTIVES] += weight * (double)row->count;
    }
}

/* Those of the longest loop, as the report has them.  */
static void add_iterations(struct run_stats *run)
{
    const struct report *report = input_report(run->member->input, false);
    const struct section *section = report ? report_find_section(report, "phases") : NULL;
    const struct table *phases = section ? section_find_table(section, "phases") : NULL;
    double longest = 0;
    for (size_t row = 0; phases && row < table_row_count(phases); row++) {
        double count = table_find_cell(phases, row, "iterations")->number;
        double length = table_find_cell(phases, row, "end")->number -
                        table_find_cell(phases, row, "begin")->number;
        if (count > 0 && length > longest) {
            longest = length;
            run->figures[FIGURE_ITERATIONS] = count;
            run->figures[FIGURE_ITERATION_TIME] = length / count;
        }
    }
}

static bool lacks_thread_times(const struct profile *profile)
{
    return !profile->has_thread_times && definitions_have(profile->definitions, PROCESS_THREAD);
}

/* Returns the cores of a mean rank, or NAN.  */
static double add_efficiencies(const struct runs *runs, struct run_stats *run)
{
    struct profile *subset = profile_subset(run->member->profile, run->member->selected);
    struct efficiency efficiency = efficiency_of_run(subset);
    profile_free_subset(subset);
    double *figures = run->figures;
    figures[FIGURE_PARALLEL] = efficiency.parallel;
    figures[FIGURE_MPI_PARALLEL] = runs->has_threads ? efficiency.mpi_parallel : NAN;
    figures[FIGURE_LOAD_BALANCE] = efficiency.load_balance;
    figures[FIGURE_COMMUNICATION] = efficiency.communication;
    figures[FIGURE_SERIALISATION] = runs->has_waits ? efficiency.serialisation : NAN;
    figures[FIGURE_TRANSFER] = runs->has_waits ? efficiency.transfer : NAN;
    figures[FIGURE_THREAD] = efficiency.thread;
    figures[FIGURE_THREAD_SERIAL] = efficiency.serial;
    figures[FIGURE_THREAD_BALANCE] = efficiency.thread_balance;
    figures[FIGURE_THREAD_OVERHEAD] = efficiency.overhead;
    if (efficiency.uses_threads && !efficiency.uses_mpi)
        for (enum figure figure = FIGURE_MPI_PARALLEL; figure <= FIGURE_TRANSFER; figure++)
            figures[figure] = NAN;
    /* Beside runs with threads, one without loses nothing to them.  */
    if (runs->has_threads && !efficiency.uses_threads && !isnan(efficiency.parallel))
        for (enum figure figure = FIGURE_THREAD; figure <= FIGURE_THREAD_OVERHEAD; figure++)
            figures[figure] = 1;
    if (lacks_thread_times(run->member->profile))
        for (enum figure figure = FIGURE_PARALLEL; figure <= FIGURE_THREAD_OVERHEAD; figure++)
            figures[figure] = NAN;
    return efficiency.ranks && runs->has_thread_times ? (double)efficiency.cores / efficiency.ranks
                                                      : NAN;
}

static bool measure(void *data, size_t job, unsigned worker, GError **error)
{
    (void)worker;
    (void)error;
    const struct runs *runs = data;
    const struct catalog *catalog = runs->listing->catalog;
    struct run_stats *run = &runs->of[job];
    const struct member *member = run->member = &catalog->members[job];
    run->label = member->input->label;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        run->figures[figure] = NAN;
    struct population population = count_processes(member);
    double rank_cores = add_efficiencies(runs, run);
    if (!(rank_cores > 0))
        rank_cores = population.ranks > 0 ? population.processes / population.ranks : 1;
    run->selected_ranks = fmax(population.ranks, 1);
    run->figures[FIGURE_RANKS] = input_run_ranks(member->profile);
    run->figures[FIGURE_CORES] = round(run->figures[FIGURE_RANKS] * rank_cores);
    run->figures[FIGURE_RUNTIME] =
        definitions_seconds(catalog->definitions, tally_runtime(catalog, member));
    run->functions = g_new0(struct function_time, runs->outside + 1);
    add_functions(runs, run);
    finish_functions(runs, run,
                     population.ranks > 0 ? population.ranks * rank_cores : population.processes,
                     population.devices);
    add_communication(run);
    add_iterations(run);
    return true;
}

bool runs_read(struct runs *runs, struct listing *listing, struct session *session, enum need need,
               GError **error)
{
    if (!output_check(session, error) || !listing_start_bare(listing, session, need, error))
        return false;
    const struct catalog *catalog = listing->catalog;
    *runs = (struct runs){.listing = listing,
                          .of = g_new0(struct run_stats, catalog->member_count),
                          .count = catalog->member_count,
                          .outside = catalog->definitions->function_count,
                          .has_waits = need != NEED_CALLS,
                          .has_thread_times = true};
    for (unsigned i = 0; i < runs->count; i++) {
        const struct profile *profile = catalog->members[i].profile;
        runs->has_waits &= profile->has_waits && !lacks_thread_times(profile);
        const struct input *input = catalog->members[i].input;
        for (unsigned other = 0; other < runs->count; other++)
            runs->has_waits &= !input_lacks_waits_of(input, catalog->members[other].input);
        runs->has_thread_times &= !lacks_thread_times(profile) && !input_is_of_first_release(input);
        runs->has_threads |= definitions_have(profile->definitions, PROCESS_THREAD);
    }
    return workers_run(session->settings.jobs, runs->count, measure, runs, error);
}

void runs_clear(struct runs *runs)
{
    for (unsigned i = 0; i < runs->count; i++)
        g_free(runs->of[i].functions);
    g_free(runs->of);
}

bool runs_check_times(const struct runs *runs, GError **error)
{
    for (const struct run_stats *run = runs->of; run < runs->of + runs->count; run++)
        if (run->figures[FIGURE_RUNTIME] == 0 || run->figures[FIGURE_CORES] == 0)
            return fail(error,
                        _("%s: has no run time after start-up, so there is nothing to judge"),
                        run->member->input->name);
    return true;
}

/* Moves *MEAN, which is of NUMBER - 1 values, to the mean of those and VALUE.  */
static void update_mean(double *mean, double value, unsigned number)
{
    *mean += (value - *mean) / number;
}

void runs_average(struct runs *runs, unsigned count)
{
    for (unsigned number = 2; number <= count; number++) {
        const struct run_stats *run = &runs->of[number - 1];
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
            update_mean(&runs->of->figures[figure], run->figures[figure], number);
        for (uint32_t i = 0; i <= runs->outside; i++) {
            struct function_time *mean = &runs->of->functions[i];
            const struct function_time *own = &run->functions[i];
            update_mean(&mean->calls, own->calls, number);
            update_mean(&mean->time, own->time, number);
            update_mean(&mean->wait, own->wait, number);
            update_mean(&mean->unsearched, own->unsearched, number);
            update_mean(&mean->processes, own->processes, number);
            update_mean(&mean->mean_calls, own->mean_calls, number);
            update_mean(&mean->mean_time, own->mean_time, number);
            update_mean(&mean->mean_busy, own->mean_busy, number);
            update_mean(&mean->most_busy, own->most_busy, number);
        }
    }
}

static int compare_runs(const void *left, const void *right, void *data)
{
    const struct run_stats *a = left, *b = right;
    enum figure figure = *(const enum figure *)data;
    int order = COMPARE(a->figures[figure], b->figures[figure]);
    return order ? order : COMPARE(a->member, b->member);
}

void runs_sort(struct runs *runs, enum figure figure)
{
    qsort_r(runs->of, runs->count, sizeof *runs->of, compare_runs, &figure);
}

const char *runs_function_name(const struct runs *runs, uint32_t function)
{
    return function == runs->outside
               ? _("(outside any call)")
               : naming_function(runs->listing->session, function, runs->listing->strings);
}

bool runs_function_is_work(const struct runs *runs, uint32_t function)
{
    return function == runs->outside ||
           runs->listing->catalog->definitions->functions[function].role == ROLE_WORK;
}

bool runs_function_is_wanted(const struct runs *runs, uint32_t function)
{
    const struct session *session = runs->listing->session;
    return function == runs->outside ? !session->settings.focus->len
                                     : naming_is_wanted(session, function);
}

/* The share of the time of RUN that is in functions that OTHER has too.  */
static double shared_time(const struct runs *runs, const struct run_stats *run,
                          const struct run_stats *other, bool only_work)
{
    double shared = 0, all = 0;
    for (uint32_t i = 0; i < runs->outside + only_work; i++) {
        double time = !only_work || runs_function_is_work(runs, i) ? run->functions[i].time : 0;
        all += time;
        shared += other->functions[i].processes > 0 ? time : 0;
    }
    return all > 0 ? shared / all : 1;
}

void runs_note_overlap(const struct runs *runs, const struct run_stats *one,
                       const struct run_stats *other, bool only_work, struct section *section)
{
    double share =
        fmin(shared_time(runs, one, other, only_work), shared_time(runs, other, one, only_work));
    if (2 * share < 1)
        section_paragraph(
            section,
            _("In one of the runs, only %s of the time is in functions that both have. "
              "They may be different programs, or traced differently."),
            units_percent(share).text);
}

void runs_note_gaps(const struct runs *runs, struct section *section)
{
    for (const struct run_stats *run = runs->of; run < runs->of + runs->count; run++) {
        const struct profile *profile = run->member->profile;
        uint32_t held = input_held_ranks(profile), all = input_run_ranks(profile);
        if (held < all)
            section_paragraph(section,
                              _("%s holds only %u of its %u ranks, so its figures are estimates."),
                              run->label, held, all);
        if (lacks_thread_times(profile))
            section_paragraph(section,
                              _("How the threads of %s were used is not recorded, so it has no "
                                "efficiencies."),
                              run->label);
        if (diagnostics_worst(profile->diagnostics) == SEVERITY_DAMAGE)
            section_paragraph(section, _("%s is damaged, so its figures may be too low."),
                              run->label);
    }
    parts_note(runs->listing->catalog, section);
}
