/* --html: one web page that needs no other file.  --serve: the same page, with every detail.  */
#include "metric/selection.h"
#include "otfprofile/features.h"
#include "otfprofile/html/document.h"
#include "otfprofile/serve/serve.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/quantity.h"

/* What the scan keeps for the timeline.  A server keeps more, so that it reads less for a view.  */
static const struct limits {
    struct recorder_settings recorder;
    size_t links, checkpoint_bytes;
} file_limits = {{.edges = 5 << 20, .later_edges = 1 << 20, .bins = 1 << 19, .steps = 1 << 16},
                 1 << 18,
                 4 << 20},
  server_limits = {{.edges = 3 << 20, .later_edges = 3 << 20, .bins = 1 << 20, .steps = 1 << 19},
                   1 << 21,
                   48 << 20};

struct html {
    struct job *job;
    bool wanted;
    struct serve_options serve;

    struct recorder_settings recorder;
    struct checkpoints *checkpoints;
    struct links *links;
    GArray *markers;
    struct timeline timeline; /* has no recording if no events were read */
    struct service *service;
};

static bool set_port(void *data, const struct option_use *use, GError **error)
{
    struct serve_options *serve = &((struct html *)data)->serve;
    uint64_t port = 0;
    serve->wanted = !use->argument || parse_integer(use->argument, 0, UINT16_MAX, &port, error);
    serve->port = (uint16_t)port;
    return serve->wanted;
}

static bool set_timeout(void *data, const struct option_use *use, GError **error)
{
    double *seconds = &((struct html *)data)->serve.seconds;
    return parse_seconds(use->argument, seconds, error) &&
           (*seconds > 0 || fail(error, _("the time must be more than 0")));
}

static const struct option_entry options[] = {
    {0, "html", NULL, N_("write PREFIX.html, a page to explore the run in a browser"), option_set,
     offsetof(struct html, wanted)},
    {0, "nohtml", NULL, N_("do not write PREFIX.html (default)"), option_unset,
     offsetof(struct html, wanted)},
    {0, "serve", "[PORT]",
     N_("serve that page with every call, on this machine only, until Ctrl-C; write only the files "
        "that options ask for (default: any free port)"),
     set_port, 0},
    {0, "serve-timeout", "TIME",
     N_("give up a request after TIME (default: 30 s, or more for a trace that is slow to read)"),
     set_timeout, 0},
    {0},
};

static const struct limits *limits_of(const struct html *html)
{
    return html->serve.wanted ? &server_limits : &file_limits;
}

static bool check(void *state, GError **error)
{
    struct html *html = state;
    if (html->wanted || html->serve.wanted) {
        html->links = links_new(limits_of(html)->links);
        html->job->match.observer = links_observer(html->links);
    }
    if (!html->serve.wanted)
        return html->serve.seconds == 0 || fail(error, _("--serve-timeout needs --serve"));
    return serve_check(html->job, error);
}

static bool prepare(void *state, struct collection *collection, GError **error)
{
    struct html *html = state;
    struct job *job = html->job;
    if (!html->links)
        return true;
    /* A port that is taken should not cost a reading of the trace.  */
    if (html->serve.wanted && !(html->service = service_new(job, &html->serve, error)))
        return false;
    job->wants_report = true;
    html->recorder = limits_of(html)->recorder;
    html->recorder.trace = job->trace;
    g_autofree bool *selected =
        selection_of_processes(job->trace->definitions, job->settings.scan.processes);
    for (uint32_t i = 0; i < job->trace->stream_count; i++)
        if (selection_needs_stream(selected, &job->trace->streams[i]))
            html->recorder.bytes += job->trace->streams[i].size;
    *collection =
        (struct collection){.collector = &timeline_collector, .settings = &html->recorder};
    html->checkpoints = checkpoints_new(limits_of(html)->checkpoint_bytes);
    job->settings.scan.checkpoints = html->checkpoints;
    return true;
}

static bool gather_links(void *state, G_GNUC_UNUSED struct collection *collection,
                         G_GNUC_UNUSED GError **error)
{
    struct html *html = state;
    if (html->links)
        links_gather(html->links, html->job->settings.scan.ranks);
    return true;
}

/* Markers are an extra, so the page tells of their damage and the run's status does not.  */
static void read_markers(struct html *html)
{
    struct diagnostics *diagnostics = diagnostics_new();
    struct record_trace *trace = record_trace_open(html->job->trace->definitions->path, NULL);
    html->markers = trace ? marker_list_read(trace, diagnostics, NULL) : NULL;
    html->timeline.markers_damaged =
        !html->markers || diagnostics_worst(diagnostics) == SEVERITY_DAMAGE;
    if (!html->markers)
        html->markers = g_array_new(FALSE, FALSE, sizeof(struct listed_marker));
    html->timeline.markers = html->markers;
    g_clear_pointer(&trace, record_trace_close);
    diagnostics_free(diagnostics);
}

static bool keep_recording(void *state, const struct collection *collection,
                           G_GNUC_UNUSED GError **error)
{
    ((struct html *)state)->timeline.recording = collection;
    if (collection)
        read_markers(state);
    return true;
}

static struct page page_of(struct html *html, enum page_kind kind)
{
    static const struct clocks as_recorded;
    const struct job *job = html->job;
    const struct waiting *waiting = job->settings.analysis.waiting;
    struct timeline *timeline = &html->timeline;
    timeline->trace = job->trace;
    timeline->scan = &job->settings.scan;
    timeline->profile = job->profile;
    timeline->names = job->names;
    timeline->checkpoints = html->checkpoints;
    timeline->clocks = waiting ? &waiting->clocks : &as_recorded;
    timeline->links = waiting ? html->links : NULL;
    timeline->phases = job->settings.analysis.phases;
    return (struct page){.profile = job->profile,
                         .names = job->names,
                         .report = job->report,
                         .bins = timeline->recording,
                         .timeline = timeline->recording ? timeline : NULL,
                         .kind = kind};
}

static bool write_page(void *state, GError **error)
{
    struct html *html = state;
    if (!html->wanted)
        return true;
    struct page page = page_of(html, PAGE_FILE);
    g_autoptr(GString) text = document_make(&page, error);
    FILE *out = text ? job_create(html->job, "html", error) : NULL;
    if (!out)
        return false;
    (void)fwrite(text->str, 1, text->len, out);
    return outputs_close(html->job->outputs, out, error);
}

static bool start_serving(void *state, GError **error)
{
    struct html *html = state;
    struct page page = page_of(html, PAGE_SERVED);
    return !html->service || service_start(html->service, &page, error);
}

static void go_on_serving(void *state)
{
    struct html *html = state;
    if (html->service)
        service_run(html->service);
}

static void clear(void *state)
{
    struct html *html = state;
    service_free(html->service);
    g_clear_pointer(&html->markers, g_array_unref);
    g_clear_pointer(&html->checkpoints, checkpoints_free);
    links_free(html->links);
}

const struct feature html_feature = {
    .title = N_("Web page:"),
    .options = options,
    .state_size = sizeof(struct html),
    .check = check,
    .prepare = prepare,
    .after_scan = gather_links,
    .analyse = keep_recording,
    .write = write_page,
    .finish = start_serving,
    .linger = go_on_serving,
    .clear = clear,
};
