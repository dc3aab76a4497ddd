/* --phase and --iterations.  They set the interval, and any interval takes its phases from the
   whole run, so this feature comes before all others.  */
#include "otfprofile/features.h"
#include "phases/choice.h"
#include "util/error.h"
#include "util/i18n.h"
#include "view/lookup.h"

struct state {
    struct job *job;
    struct phase_choice choice;
    struct phases *whole_run;
};

static bool set_phase(void *data, const struct option_use *use, GError **error)
{
    return phase_choice_parse_phase(use->argument, &((struct state *)data)->choice, error);
}

static bool set_iterations(void *data, const struct option_use *use, GError **error)
{
    return phase_choice_parse_iterations(use->argument, &((struct state *)data)->choice, error);
}

static bool set_step(void *data, const struct option_use *use, GError **error)
{
    (void)error;
    ((struct state *)data)->job->step = use->argument;
    return true;
}

static const struct option_entry options[] = {
    {0, "phase", "PHASE", N_("only the setup, the loop or the end"), set_phase, 0},
    {0, "iterations", "A:B",
     N_("only these iterations of the longest loop, from 1 and both included"), set_iterations, 0},
    {0, "step", "NAME", N_("take each call of this function for an iteration"), set_step, 0},
    {0},
};

/* One spelling for each choice.  */
static const char *spell(const struct phase_choice *choice, const char *step)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (choice->by_phase)
        g_string_printf(text, "--phase %s", phase_kind_key(choice->kind));
    else
        g_string_printf(text, "--iterations %u:%.0u", MAX(choice->first, 1), choice->last);
    g_string_ascii_down(text);
    if (step)
        g_string_append_printf(text, " --step %s", step);
    return g_intern_string(text->str);
}

static bool check(void *data, GError **error)
{
    const struct state *state = data;
    struct job *job = state->job;
    if (!phase_choice_is_made(&state->choice)) {
        job->wants_phases = job->writes_phases = job->step != NULL;
        return true;
    }
    const char *option = state->choice.by_phase ? "--phase" : "--iterations";
    if (job->settings.statistics)
        return fail(error, _("%s needs the events, so it cannot be used with --stat"), option);
    return !job->settings.analysis.time_narrowed ||
           fail(error, _("%s and --time both choose the interval: use one of them"), option);
}

static bool prepare(void *data, struct collection *collection, GError **error)
{
    (void)collection;
    struct state *state = data;
    struct job *job = state->job;
    g_autoptr(GArray) step = NULL;
    bool is_chosen = phase_choice_is_made(&state->choice);
    if (!is_chosen &&
        !(job->settings.analysis.time_narrowed && job->wants_phases && !job->settings.statistics))
        return true;
    if (job->step && !(step = function_ids_named(job->trace->definitions, job->step, error)))
        return false;
    job->whole_run = state->whole_run =
        phases_of_whole_run(job->trace, &job->settings.scan, step, error);
    if (!job->whole_run || (is_chosen && !phase_choice_apply(&state->choice, job->whole_run,
                                                             job->trace->definitions->path,
                                                             &job->settings.scan, error)))
        return false;
    job->settings.analysis.time_narrowed = true;
    job->part = is_chosen ? spell(&state->choice, job->step) : NULL;
    job_end_phase(job, _("Finding the phases"));
    return true;
}

static void clear(void *data)
{
    phases_free(((struct state *)data)->whole_run);
}

const struct feature part_feature = {
    .title = N_("Part of the run:"),
    .options = options,
    .state_size = sizeof(struct state),
    .check = check,
    .prepare = prepare,
    .clear = clear,
};
