/* --html: one web page that needs no other file.  */
#include "otfprofile/features.h"
#include "otfprofile/html/assets.h"
#include "otfprofile/html/bins.h"
#include "otfprofile/html/data.h"
#include "util/i18n.h"
#include "util/text.h"

/* With the script and the style, the file stays below 10 MB.  */
enum {
    DATA_BUDGET = 9500000
};

struct html {
    struct job *job;
    bool wanted;
    const struct collection *bins;
};

static const struct option_entry options[] = {
    {0, "html", NULL, N_("write PREFIX.html, a page to explore the run in a browser"), option_set,
     offsetof(struct html, wanted)},
    {0, "nohtml", NULL, N_("do not write PREFIX.html (default)"), option_unset,
     offsetof(struct html, wanted)},
    {0},
};

static bool prepare(void *state, struct collection *collection, G_GNUC_UNUSED GError **error)
{
    struct html *html = state;
    if (html->wanted) {
        html->job->wants_report = true;
        collection->collector = &bin_collector;
    }
    return true;
}

static bool keep_bins(void *state, const struct collection *collection,
                      G_GNUC_UNUSED GError **error)
{
    ((struct html *)state)->bins = collection;
    return true;
}

/* The page's policy lets this one script run, and nothing be fetched.  */
static char *script_digest(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, page_script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static const char *language(void)
{
    /* TRANSLATORS: Give the code of your language alone: "de" for German.  */
    const char *message = N_("language code");
    return strcmp(_(message), message) == 0 ? "en" : _(message);
}

static void write_head(FILE *out, const struct report *report)
{
    g_autofree char *digest = script_digest();
    g_autofree char *subject = text_printable(report->subject);
    g_autofree char *head = g_markup_printf_escaped(
        "<!DOCTYPE html>\n"
        "<html lang=\"%s\">\n"
        "<head>\n"
        "<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta name=\"generator\" content=\"%s\">\n"
        "<title>%s \u2013 %s</title>\n",
        language(), digest, PACKAGE_STRING, subject, report->title);
    (void)fprintf(out, "%s<style>\n%s</style>\n</head>\n", head, (const char *)page_style);
}

static void write_body(FILE *out, const GString *data)
{
    g_autofree char *plea = g_markup_escape_text(
        _("This page needs JavaScript. Save it, and open the file in a browser."), -1);
    (void)fprintf(out,
                  "<body>\n"
                  "<noscript>%s</noscript>\n"
                  "<script id=\"data\" type=\"application/json\">%s</script>\n"
                  "<script>%s</script>\n"
                  "</body>\n"
                  "</html>\n",
                  plea, data->str, (const char *)page_script);
}

static bool write_page(void *state, GError **error)
{
    const struct html *html = state;
    struct job *job = html->job;
    if (!html->wanted)
        return true;
    FILE *out = job_create(job, "html", error);
    if (!out)
        return false;
    g_autoptr(GString) data =
        data_fit(job->profile, job->names, job->report, html->bins, DATA_BUDGET);
    write_head(out, job->report);
    write_body(out, data);
    return outputs_close(job->outputs, out, error);
}

const struct feature html_feature = {
    .title = N_("Web page:"),
    .options = options,
    .state_size = sizeof(struct html),
    .prepare = prepare,
    .analyse = keep_bins,
    .write = write_page,
};
