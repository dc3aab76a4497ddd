/* --explain and --what-if.  They replay the results of the features for waits and phases.  */
#include "explain/explanation.h"
#include "otfprofile/features.h"
#include "util/error.h"
#include "util/i18n.h"
#include "view/csv.h"

struct state {
    struct job *job;
    bool explains;
    GArray *changes; /* NULL unless there is a replay */
    struct explanation *explanation;
};

static bool add_change(void *data, const struct option_use *use, GError **error)
{
    struct state *state = data;
    if (!state->changes)
        state->changes = changes_new();
    return changes_parse(state->changes, use->argument, error);
}

static const struct option_entry options[] = {
    {0, "explain", NULL,
     N_("say what to change, and what that would gain; implies --waits, --phases and --summary"),
     option_set, offsetof(struct state, explains)},
    {0, "what-if", "CHANGE",
     N_("predict the run time after balance=FUNCTION, 2x=FUNCTION (with any factor) or "
        "ideal-network; may be repeated"),
     add_change, 0},
    {0},
};

static const char *option_name(const struct state *state)
{
    return state->explains ? "--explain" : "--what-if";
}

static bool check(void *data, GError **error)
{
    struct state *state = data;
    struct job *job = state->job;
    if (state->explains && !state->changes)
        state->changes = changes_new();
    if (!state->changes)
        return true;
    job->wants_phases = job->wants_waits = job->wants_dependencies = true;
    job->writes_phases |= state->explains;
    job->settings.summary |= state->explains;
    return !job->settings.statistics ||
           fail(error, _("%s needs the events, so it cannot be used with --stat"),
                option_name(state));
}

static bool prepare(void *data, struct collection *collection, GError **error)
{
    (void)collection;
    const struct state *state = data;
    return !state->changes ||
           changes_look_up(state->changes, state->job->trace->definitions, error);
}

static bool after_scan(void *data, struct collection *collection, GError **error)
{
    (void)collection;
    struct state *state = data;
    struct job *job = state->job;
    struct analysis_options *analysis = &job->settings.analysis;
    if (!state->changes)
        return true;
    struct replay replay = {.profile = job->profile,
                            .waiting = analysis->waiting,
                            .phases = analysis->phases,
                            .narrowed = analysis->time_narrowed};
    state->explanation = explanation_make(replay, job->profile, state->changes, state->explains,
                                          job->trace, &job->settings.scan, error);
    analysis->explanation = state->explanation;
    if (state->explanation)
        job_end_phase(job, _("Replaying"));
    return state->explanation;
}

static void write_csv(void *data, FILE *csv)
{
    const struct state *state = data;
    const struct definitions *definitions = state->job->profile->definitions;
    if (!state->explanation)
        return;
    double run = (double)state->explanation->run_ticks;
    (void)fputs("\nWHATIF;Change;Function;Run time (s);Predicted (s)\n", csv);
    for (guint i = 0; i < state->changes->len; i++) {
        const struct change *change = &g_array_index(state->changes, struct change, i);
        (void)fputs("WHATIF", csv);
        csv_name(csv, change->label);
        csv_name(csv, change->name ? definitions->functions[change->function].name : "");
        csv_real(csv, run / (double)definitions->ticks_per_second);
        csv_real(csv, (run - change->saving) / (double)definitions->ticks_per_second);
        (void)fputc('\n', csv);
    }
}

static void clear(void *data)
{
    struct state *state = data;
    explanation_free(state->explanation);
    g_clear_pointer(&state->changes, g_array_unref);
}

const struct feature replay_feature = {
    .title = N_("What to change:"),
    .options = options,
    .state_size = sizeof(struct state),
    .check = check,
    .prepare = prepare,
    .after_scan = after_scan,
    .write_csv = write_csv,
    .clear = clear,
};
