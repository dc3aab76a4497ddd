#include "otfprofile/cluster/budget.h"

#include "otfprofile/cluster/sample.h"
#include "otfprofile/cluster/shrink.h"
#include "trace/shrink.h"
#include "util/i18n.h"
#include "view/units.h"

/* Of the budget.  The rest is left to the definitions and the set-up.  */
#define LOOPS_SHARE 0.8
/* In the overall error, for which iterations are given up.  */
#define LEAST_GAIN 0.01
/* Of the iterations, if they do not fit with all their calls.  */
#define FIRST_STEP 0.75

struct search {
    struct job *job;
    const struct budget_request *request;
    struct budget_result *result; /* of the last try */
    struct time_sample best;
    double least_error;
    bool has_best; /* the last try was of that sample */
};

/* Empty for an end of the run.  */
static struct decimal time_argument(const struct profile *profile, uint64_t time)
{
    if (time <= profile->origin || time == UINT64_MAX)
        return (struct decimal){0};
    return number_real(definitions_seconds(profile->definitions, time - profile->origin));
}

static GPtrArray *make_options(const struct job *job, uint64_t bytes, const GArray *windows)
{
    GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(options, g_strdup("--quiet"));
    g_ptr_array_add(options, g_strdup_printf("--jobs=%u", job->settings.scan.jobs));
    g_ptr_array_add(options, g_strconcat("--max-size=", number_decimal(bytes).text, NULL));
    if (job->settings.progress)
        g_ptr_array_add(options, g_strdup("--progress"));
    for (guint i = 0; i < windows->len; i++) {
        const struct cut_window *window = &g_array_index(windows, struct cut_window, i);
        if (window->to <= job->profile->origin)
            continue;
        g_ptr_array_add(options,
                        g_strconcat("--time=", time_argument(job->profile, window->from).text, ":",
                                    time_argument(job->profile, window->to).text, NULL));
        g_ptr_array_add(options, g_strconcat("--weight=", number_real(window->weight).text, NULL));
    }
    g_ptr_array_add(options, NULL);
    return options;
}

/* The TOTALS of the functions of DEFINITIONS, under the first function of the ORIGINAL with the
   same name.  */
static struct weighted_total *add_up_by_name(const struct definitions *original,
                                             const struct definitions *definitions,
                                             const struct weighted_total *totals)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    struct weighted_total *sums = g_new0(struct weighted_total, original->function_count);
    for (uint32_t i = original->function_count; i-- > 0;)
        g_hash_table_insert(places, (char *)original->functions[i].name, &sums[i]);
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        struct weighted_total *sum = g_hash_table_lookup(places, definitions->functions[i].name);
        if (sum)
            sum->exclusive += totals[i].exclusive;
    }
    return sums;
}

static void state_error(const struct job *job, const struct loss *of_ranks,
                        const struct profile *shrunk, struct budget_result *result)
{
    const struct definitions *original = job->profile->definitions;
    g_autofree uint32_t *weights = shrunk_weights(shrunk->definitions);
    g_autofree struct weighted_total *totals = shrunk_totals(shrunk, weights);
    struct loss loss = {.actual = add_up_by_name(original, original, of_ranks->actual),
                        .estimated = add_up_by_name(original, shrunk->definitions, totals),
                        .worst = NO_INDEX};
    loss_compare(&loss, original->function_count);
    result->overall_error = loss.overall_error;
    struct quantity overall = units_percent(loss.overall_error);
    g_ptr_array_add(result->sentences,
                    loss.worst == NO_INDEX
                        ? g_strdup_printf(_("The overall error of its estimate for the whole run "
                                            "is %s."),
                                          overall.text)
                        : g_strdup_printf(_("The overall error of its estimate for the whole run "
                                            "is %s. The worst function is %s, with %s."),
                                          overall.text, names_short(job->names, loss.worst),
                                          units_percent(loss.worst_error).text));
    loss_clear(&loss);
}

static void describe(const struct trace *shrunk, const struct loss *loss,
                     const struct time_sample *sample, struct budget_result *result)
{
    GPtrArray *sentences = result->sentences;
    const struct definitions *definitions = shrunk->definitions;
    g_ptr_array_add(sentences,
                    g_strdup_printf(P_("%s keeps %s of %s process.", "%s keeps %s of %s processes.",
                                       definitions->shrunk_from),
                                    definitions->path, units_count(loss->clusters).text,
                                    units_count(definitions->shrunk_from).text));
    if (sample->windows->len)
        g_ptr_array_add(sentences,
                        g_strdup_printf(P_("It keeps %s of %s iteration: %s typical, %s unusual.",
                                           "It keeps %s of %s iterations: %s typical, %s unusual.",
                                           sample->iterations),
                                        units_count(sample->kept).text,
                                        units_count(sample->iterations).text,
                                        units_count(sample->kept - sample->unusual).text,
                                        units_count(sample->unusual).text));
    struct cut *cut = definitions->cut ? cut_parse(definitions->cut) : NULL;
    result->lacks_calls = cut && cut->min_duration;
    if (result->lacks_calls)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                cut->thins_operations
                    ? _("It lacks the calls shorter than %s, and their messages.")
                    : _("It lacks the calls shorter than %s that do not communicate."),
                units_seconds(definitions_seconds(definitions, cut->min_duration)).text));
    cut_free(cut);
}

/* Makes the trace with SAMPLE, and measures the error on it, as its readers will weigh it.  */
static bool try_sample(const struct search *search, const struct time_sample *sample, bool quiet,
                       GError **error)
{
    struct job *job = search->job;
    const struct budget_request *request = search->request;
    struct budget_result *result = search->result;
    g_autoptr(GPtrArray) options = make_options(job, request->bytes, sample->windows);
    if (!shrink_run(job, request->name, (const char *const *)options->pdata, quiet, error))
        return false;
    g_autofree char *path = trace_shrunk_path(job->trace, request->name);
    struct scan_options scan = scan_default_options();
    scan.jobs = job->settings.scan.jobs;
    scan.processes = job->settings.scan.processes;
    struct trace *shrunk = trace_open(path, error);
    struct profile *profile = shrunk ? profile_from_events(shrunk, &scan, NULL, 0, error) : NULL;
    bool done = profile;
    if (done) {
        g_ptr_array_set_size(result->sentences, 0);
        describe(shrunk, request->loss, sample, result);
        state_error(job, request->loss, profile, result);
    }
    profile_free(profile);
    trace_close(shrunk);
    return done;
}

/* Takes SAMPLE, and tries it in place of the best so far.  Returns whether it keeps all calls.  */
static bool try_instead(struct search *search, struct time_sample sample)
{
    const struct budget_result *result = search->result;
    /* The note on many windows may not fit where the first sample did.  */
    bool made = try_sample(search, &sample, true, NULL);
    bool is_whole = made && !result->lacks_calls;
    search->has_best =
        made && result->overall_error < search->least_error + (is_whole ? 1 : -1) * LEAST_GAIN;
    if (search->has_best)
        search->least_error = result->overall_error;
    g_array_unref(search->has_best ? search->best.windows : sample.windows);
    if (search->has_best)
        search->best = sample;
    return is_whole;
}

/* The size of an iteration is only estimated.  Each try reads the trace, so the steps grow.  */
static void try_fewer(struct search *search, const struct phases *phases, double share)
{
    uint32_t last = search->best.kept;
    double step = FIRST_STEP;
    while (share > 0) {
        share = share * UINT32_MAX < 1 ? 0 : share * step;
        step *= step;
        /* Where the short calls hold much of the time, one whole iteration is worth more than
           several without them.  */
        if (share == 0 && search->least_error <= LOSS_LARGE_ERROR)
            return;
        struct time_sample sample = sample_choose(phases, share);
        if (sample.kept >= last) {
            g_array_unref(sample.windows);
            continue;
        }
        last = sample.kept;
        if (try_instead(search, sample))
            return;
    }
}

bool budget_shrink(struct job *job, const struct budget_request *request,
                   struct budget_result *result, GError **error)
{
    const struct phases *phases = job->settings.analysis.phases;
    uint64_t kept = request->loss->bytes - request->loss->saved_bytes;
    double share = kept > request->bytes ? LOOPS_SHARE * (double)request->bytes / (double)kept : 1;
    struct search search = {job, request, result, sample_choose(phases, share), .has_best = true};
    bool done = try_sample(&search, &search.best, false, error);
    search.least_error = result->overall_error;
    if (done && result->lacks_calls)
        try_fewer(&search, phases, share);
    done = done && (search.has_best || try_sample(&search, &search.best, true, error));
    g_array_unref(search.best.windows);
    return done;
}
