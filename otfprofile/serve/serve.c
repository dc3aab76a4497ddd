#include "otfprofile/serve/serve.h"

#include <errno.h>

#include "otfprofile/html/document.h"
#include "otfprofile/serve/answers.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/program.h"

/* By default a request may take this long, or this many times as long as the first reading.  */
enum {
    USUAL_SECONDS = 30,
    READINGS = 10
};

struct service {
    struct job *job;
    double seconds;
    int64_t since;
    struct server *server;
    struct site site;
    sigset_t signals;
};

bool serve_check(struct job *job, GError **error)
{
    struct settings *settings = &job->settings;
    if (settings->scan.ranks)
        return fail(error, _("--serve runs in one process: use otfprofile, not otfprofile-mpi"));
    if (settings->statistics)
        return fail(error, _("--serve needs the events, so it cannot be used with --stat"));
    settings->tex &= settings->tex_asked;
    job->serves = true;
    return true;
}

struct service *service_new(struct job *job, const struct serve_options *options, GError **error)
{
    if (!job->trace->has_events) {
        fail(error, _("%s: has statistics but no events, which --serve needs; use --html"),
             job->trace->definitions->path);
        return NULL;
    }
    struct server *server = server_new(options->port, error);
    if (!server)
        return NULL;
    struct service service = {
        .job = job, .seconds = options->seconds, .since = g_get_monotonic_time(), .server = server};
    return g_memdup2(&service, sizeof service);
}

/* No file is under way any more, so a signal need not end the program at once.  */
static void take_signals(struct service *service)
{
    static const int endings[] = {OUTPUTS_FATAL_SIGNALS};
    g_clear_pointer(&service->job->outputs, outputs_free);
    sigemptyset(&service->signals);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaddset(&service->signals, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, &service->signals, NULL);
}

static bool print_address(const struct server *server, GError **error)
{
    unsigned port = server_port(server);
    printf("http://127.0.0.1:%u/?token=%s\n", port, server_token(server));
    (void)puts(_("Open this address in a browser. Ctrl-C ends the server."));
    (void)puts(_("If the browser runs on another computer, first run this there:"));
    printf("ssh -N -L %u:127.0.0.1:%u %s@%s\n", port, port, g_get_user_name(), g_get_host_name());
    return fflush(stdout) == 0 ||
           fail(error, _("cannot print the server's address: %s"), i18n_strerror(errno));
}

bool service_start(struct service *service, struct page *page, GError **error)
{
    service->site = (struct site){
        .job = service->job, .timeline = page->timeline, .document = document_make(page, error)};
    if (!service->site.document)
        return false;
    double reading = (double)(g_get_monotonic_time() - service->since) / G_USEC_PER_SEC;
    double seconds = service->seconds ? service->seconds : MAX(USUAL_SECONDS, READINGS * reading);
    take_signals(service);
    if (server_start(service->server, site_routes, &service->site, seconds, error) &&
        print_address(service->server, error))
        return true;
    g_clear_pointer(&service->server, server_free);
    return false;
}

void service_run(struct service *service)
{
    const struct timespec pause = {.tv_nsec = 250000000};
    (void)fflush(stdout);
    while (sigtimedwait(&service->signals, NULL, &pause) < 0)
        server_close_late(service->server);
    g_clear_pointer(&service->server, server_free);
}

void service_free(struct service *service)
{
    if (!service)
        return;
    g_clear_pointer(&service->server, server_free);
    if (service->site.document)
        g_string_free(service->site.document, TRUE);
    g_free(service);
}
