/* --json: the saved profile.  */
#include "otfprofile/features.h"
#include "saved/saved.h"
#include "util/i18n.h"

struct state {
    struct job *job;
    bool wanted;
};

static const struct option_entry options[] = {
    {0, "json", NULL, N_("save the whole profile as PREFIX.json, which otfdisplay reads"),
     option_set, offsetof(struct state, wanted)},
    {0},
};

static bool prepare(void *data, struct collection *collection, GError **error)
{
    (void)error;
    struct state *state = data;
    if (state->wanted) {
        state->job->wants_data_report = true;
        collection->collector = &site_collector;
    }
    return true;
}

static bool after_scan(void *data, struct collection *collection, GError **error)
{
    (void)error;
    struct state *state = data;
    if (collection)
        profile_take_sites(state->job->profile, collection);
    return true;
}

static const char *spell_interval(const struct interval *interval)
{
    double from = interval->has_from ? interval->from : 0;
    g_autofree char *text = g_strdup_printf("--time %s:%s", number_real(from).text,
                                            interval->has_to ? number_real(interval->to).text : "");
    return from > 0 || interval->has_to ? g_intern_string(text) : NULL;
}

static bool write_profile(void *data, GError **error)
{
    struct state *state = data;
    struct job *job = state->job;
    if (!state->wanted)
        return true;
    FILE *out = job_create(job, "json", error);
    if (!out)
        return false;
    job->profile->part = job->part ? job->part : spell_interval(&job->settings.scan.interval);
    saved_write(out, job->profile, job->names, job->data_report);
    return outputs_close(job->outputs, out, error);
}

const struct feature json_feature = {
    .title = N_("Saved profile:"),
    .options = options,
    .state_size = sizeof(struct state),
    .prepare = prepare,
    .after_scan = after_scan,
    .write = write_profile,
};
