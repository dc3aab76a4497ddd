/* The page's figures for an interval and some processes, read from the nearest checkpoints.  */
#include "otfprofile/html/data.h"
#include "otfprofile/serve/answers.h"
#include "util/error.h"
#include "util/i18n.h"

/* The waits take part in the scan, if the whole run has them.  */
struct narrowed {
    struct collection collections[2];
    struct match_options match_options;
    struct match *match;
    struct profile *profile;
    struct waiting *waiting;
};

static bool read_narrowed(const struct site *site, const struct scan_options *options,
                          struct narrowed *narrowed, GError **error)
{
    struct trace *trace = site->timeline->trace;
    if (site->job->settings.analysis.waiting) {
        narrowed->match_options.memory = site->job->match.memory;
        narrowed->match = match_new(options, &narrowed->match_options);
        if (!match_prepare(narrowed->match, trace, &narrowed->collections[1], error))
            return false;
    }
    narrowed->profile =
        profile_from_events(trace, options, narrowed->collections, narrowed->match ? 2 : 1, error);
    if (!narrowed->profile || !narrowed->match)
        return narrowed->profile;
    narrowed->waiting = waiting_analyse(narrowed->profile, narrowed->match, trace,
                                        &narrowed->collections[1], error);
    return narrowed->waiting;
}

static GString *describe(const struct site *site, const struct scan_options *options,
                         const struct narrowed *narrowed, GError **error)
{
    const struct analysis_options *whole = &site->job->settings.analysis;
    struct analysis_options analysis = {.groups = whole->groups,
                                        .log_axes = whole->log_axes,
                                        .time_narrowed =
                                            options->interval.has_from || options->interval.has_to,
                                        .waiting = narrowed->waiting};
    struct report *report = analysis_report(narrowed->profile, site->job->names, &analysis);
    GString *text = data_fit(&(struct page){.profile = narrowed->profile,
                                            .names = site->job->names,
                                            .report = report,
                                            .bins = &narrowed->collections[0],
                                            .timeline = site->timeline,
                                            .kind = PAGE_UPDATE},
                             error);
    report_free(report);
    return text;
}

/* The part of WANTED that lies in READ.  */
static struct interval within(struct interval wanted, struct interval read)
{
    if (read.has_from && (!wanted.has_from || wanted.from < read.from))
        wanted = (struct interval){true, wanted.has_to, read.from, wanted.to};
    if (read.has_to && (!wanted.has_to || wanted.to > read.to))
        wanted = (struct interval){wanted.has_from, true, wanted.from, read.to};
    return wanted;
}

GString *site_narrow(const struct site *site, const struct interval *interval, const GArray *rows,
                     const struct scan_watch *watch, GError **error)
{
    const struct timeline *timeline = site->timeline;
    const struct definitions *definitions = timeline->profile->definitions;
    struct interval chosen = within(*interval, timeline->scan->interval);
    struct tick_range range =
        interval_ticks(&chosen, timeline->profile->origin, definitions->ticks_per_second);
    if (range.from >= range.to || range.from > timeline->profile->end) {
        fail(error, _("no event was read in this interval"));
        return NULL;
    }
    struct idlist *processes = timeline_ids(timeline, rows);
    struct rescan rescan = {.watch = watch};
    struct scan_options options = timeline_rescan(timeline, processes, range, &rescan);
    options.interval = chosen;
    struct bin_settings bins = {.capacity = bins_least_capacity(definitions)};
    struct narrowed narrowed = {.collections = {{.collector = &bin_collector, .settings = &bins}}};

    GString *text = read_narrowed(site, &options, &narrowed, error)
                        ? describe(site, &options, &narrowed, error)
                        : NULL;
    waiting_free(narrowed.waiting);
    profile_free(narrowed.profile);
    for (size_t i = 0; i < G_N_ELEMENTS(narrowed.collections); i++)
        collection_clear(&narrowed.collections[i]);
    match_free(narrowed.match);
    idlist_free(processes);
    return text;
}
