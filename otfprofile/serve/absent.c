/* Stands in for this folder in a build without libmicrohttpd.  */
#include "otfprofile/serve/serve.h"
#include "util/error.h"
#include "util/i18n.h"

bool serve_check(G_GNUC_UNUSED struct job *job, GError **error)
{
    return fail(error, _("this otfprofile was built without libmicrohttpd, which --serve needs; "
                         "--html works without it"));
}

struct service *service_new(struct job *job, G_GNUC_UNUSED const struct serve_options *options,
                            GError **error)
{
    serve_check(job, error);
    return NULL;
}

bool service_start(G_GNUC_UNUSED struct service *service, G_GNUC_UNUSED struct page *page,
                   GError **error)
{
    return serve_check(NULL, error);
}

void service_run(G_GNUC_UNUSED struct service *service)
{
}

void service_free(G_GNUC_UNUSED struct service *service)
{
}
