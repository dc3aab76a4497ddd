/* --waits: who waits for whom.  */
#include <malloc.h>

#include "otfprofile/features.h"
#include "otfprofile/waits/csv.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/quantity.h"

struct state {
    struct job *job;
    bool wanted; /* by its own option, which adds to the CSV, as a replay does */
    struct match *match;
    struct waiting *waiting;
};

static bool set_memory(void *data, const struct option_use *use, GError **error)
{
    return parse_size(use->argument, &((struct state *)data)->job->match.memory, error);
}

static const struct option_entry options[] = {
    {0, "waits", NULL,
     N_("match messages and collectives, and report who waits for whom, why, and the critical "
        "path"),
     option_set, offsetof(struct state, wanted)},
    {0, "memory", N_("SIZE"),
     N_("hold at most SIZE, such as 2G, for the waits, and the rest in $TMPDIR (default: a quarter "
        "of the memory)"),
     set_memory, 0},
    {0},
};

static bool check(void *data, GError **error)
{
    const struct state *state = data;
    return !state->wanted || !state->job->settings.statistics ||
           fail(error, _("--waits needs the events, so it cannot be used with --stat"));
}

static bool prepare(void *data, struct collection *collection, GError **error)
{
    struct state *state = data;
    if (!state->wanted && !state->job->wants_waits)
        return true;
    if (!state->job->trace->has_events)
        return fail(error, _("%s: has statistics but no events, which --waits needs"),
                    state->job->trace->definitions->path);
    /* Left to itself, malloc moves ever larger arrays to the heap, where the records would leave
       holes that add a third to the peak.  A stream's buffer still belongs there.  */
    (void)mallopt(M_MMAP_THRESHOLD, TRACE_DEFAULT_BUFFER + TRACE_DEFAULT_BUFFER / 8);
    (void)mallopt(M_TRIM_THRESHOLD, 4 * TRACE_DEFAULT_BUFFER);
    state->job->match.keeps_dependencies = state->job->wants_dependencies;
    state->match = match_new(&state->job->settings.scan, &state->job->match);
    return match_prepare(state->match, state->job->trace, collection, error);
}

static bool after_scan(void *data, struct collection *collection, GError **error)
{
    struct state *state = data;
    struct job *job = state->job;
    if (!state->match)
        return true;
    state->waiting = waiting_analyse(job->profile, state->match, job->trace, collection, error);
    job->settings.analysis.waiting = state->waiting;
    if (state->waiting)
        job_end_phase(job, _("Finding the waits and their causes"));
    return state->waiting;
}

static void write_csv(void *data, FILE *csv)
{
    const struct state *state = data;
    if (state->wanted || state->job->wants_dependencies)
        csv_write_waits(csv, state->job->profile, state->waiting);
}

static void clear(void *data)
{
    struct state *state = data;
    waiting_free(state->waiting);
    match_free(state->match);
}

const struct feature waits_feature = {
    .title = N_("Wait states:"),
    .options = options,
    .state_size = sizeof(struct state),
    .check = check,
    .prepare = prepare,
    .after_scan = after_scan,
    .write_csv = write_csv,
    .clear = clear,
};
