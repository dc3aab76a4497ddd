/* --phases: the set-up, the loops and the end.  */
#include <math.h>

#include "otfprofile/features.h"
#include "util/error.h"
#include "util/i18n.h"
#include "view/csv.h"
#include "view/lookup.h"

struct state {
    struct job *job;
    bool wanted;
    struct phase_search *search;
    struct phases *phases;
};

static const struct option_entry options[] = {
    {0, "phases", NULL, N_("find the set-up, the main loop with its iterations, and the end"),
     option_set, offsetof(struct state, wanted)},
    {0},
};

static bool check(void *data, GError **error)
{
    const struct state *state = data;
    struct job *job = state->job;
    job->wants_phases |= state->wanted;
    job->writes_phases |= state->wanted;
    return !job->writes_phases || !job->settings.statistics ||
           fail(error, _("%s needs the events, so it cannot be used with --stat"),
                state->wanted ? "--phases" : "--step");
}

static bool prepare(void *data, struct collection *collection, GError **error)
{
    struct state *state = data;
    struct job *job = state->job;
    g_autoptr(GArray) step = NULL;
    if (job->writes_phases && !job->trace->has_events)
        return fail(error, _("%s: has statistics but no events, so it has no phases"),
                    job->trace->definitions->path);
    /* The first page of the PDF shows the run over time.  */
    job->wants_phases |= job->settings.tex && job->settings.pdf != PDF_NO && job->trace->has_events;
    if (!job->wants_phases || job->settings.statistics)
        return true;
    if (job->step && !(step = function_ids_named(job->trace->definitions, job->step, error)))
        return false;
    state->search = phase_search_new(job->trace, &job->settings.scan, step, job->whole_run, error);
    if (state->search)
        *collection = phase_search_collection(state->search);
    return state->search;
}

static bool after_scan(void *data, struct collection *collection, GError **error)
{
    (void)error;
    struct state *state = data;
    const struct profile *profile = state->job->profile;
    if (!state->search)
        return true;
    state->phases = phase_search_finish(state->search, profile, collection);
    state->job->settings.analysis.phases = state->phases;
    return true;
}

static void write_times(FILE *csv, const struct phases *phases, uint64_t begin, uint64_t end)
{
    csv_real(csv, phases_seconds(phases, begin));
    csv_real(csv, phases_seconds(phases, end));
}

static void write_iterations(FILE *csv, const struct phases *phases, const struct phase *loop)
{
    for (uint32_t i = 0; i < loop->iteration_count; i++) {
        const struct iteration *iteration = &loop->iterations[i];
        (void)fputs("ITERATION", csv);
        csv_integer(csv, loop->number);
        csv_integer(csv, loop->skipped + i + 1);
        write_times(csv, phases, iteration->begin, iteration->end);
        if (isnan(iteration->parallel_efficiency))
            (void)fputc(';', csv);
        else
            csv_real(csv, iteration->parallel_efficiency);
        (void)fputc('\n', csv);
    }
}

static void write_csv(void *data, FILE *csv)
{
    const struct state *state = data;
    const struct phases *phases = state->phases;
    const struct function *functions = state->job->profile->definitions->functions;
    if (!state->job->writes_phases)
        return;
    (void)fputs("\nPHASE;Kind;Begin (s);End (s);Iterations;Function\n", csv);
    for (unsigned i = 0; i < phases->count; i++) {
        const struct phase *phase = &phases->list[i];
        (void)fprintf(csv, "PHASE;%s", phase_kind_key(phase->kind));
        write_times(csv, phases, phase->begin, phase->end);
        csv_integer(csv, phase->iteration_count);
        csv_name(csv, phase->function == NO_INDEX ? "" : functions[phase->function].name);
        (void)fputc('\n', csv);
    }
    (void)fputs("\nITERATION;Loop;Index;Begin (s);End (s);Parallel efficiency\n", csv);
    for (unsigned i = 0; i < phases->count; i++)
        write_iterations(csv, phases, &phases->list[i]);
}

static void clear(void *data)
{
    struct state *state = data;
    phase_search_free(state->search);
    phases_free(state->phases);
}

const struct feature phases_feature = {
    .title = N_("Phases:"),
    .options = options,
    .state_size = sizeof(struct state),
    .check = check,
    .prepare = prepare,
    .after_scan = after_scan,
    .write_csv = write_csv,
    .clear = clear,
};
