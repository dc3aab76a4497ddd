#include "otfprofile/html/document.h"

#include "otfprofile/html/assets.h"
#include "util/i18n.h"
#include "util/text.h"

/* The empty icon keeps browsers from asking for one.  */
#define HEAD(more_policy)                                                                          \
    "<!DOCTYPE html>\n"                                                                            \
    "<html lang=\"%s\">\n"                                                                         \
    "<head>\n"                                                                                     \
    "<meta charset=\"utf-8\">\n"                                                                   \
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "                  \
    "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'" more_policy "\">\n"         \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                   \
    "<meta name=\"generator\" content=\"%s\">\n"                                                   \
    "<link rel=\"icon\" href=\"data:,\">\n"                                                        \
    "<title>%s \u2013 %s</title>\n"

/* The page's policy lets this one script run, and nothing be fetched but from its own server.  */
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

static GString *make_head(const struct page *page)
{
    g_autofree char *digest = script_digest();
    g_autofree char *subject = text_printable(page->report->subject);
    g_autofree char *head =
        g_markup_printf_escaped(page->kind == PAGE_FILE ? HEAD("") : HEAD("; connect-src 'self'"),
                                language(), digest, PACKAGE_STRING, subject, page->report->title);
    GString *text = g_string_new(head);
    g_string_append_printf(text, "<style>\n%s</style>\n</head>\n", (const char *)page_style);
    return text;
}

GString *document_make(struct page *page, GError **error)
{
    GString *text = data_fit(page, error);
    if (!text)
        return NULL;
    g_autoptr(GString) start = make_head(page);
    g_autofree char *plea = g_markup_escape_text(
        _("This page needs JavaScript. Save it, and open the file in a browser."), -1);
    g_string_append_printf(
        start, "<body>\n<noscript>%s</noscript>\n<script id=\"data\" type=\"application/json\">",
        plea);
    g_string_prepend(text, start->str);
    g_string_append_printf(text, "</script>\n<script>%s</script>\n</body>\n</html>\n",
                           (const char *)page_script);
    return text;
}
