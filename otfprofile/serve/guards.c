#include "otfprofile/serve/guards.h"

#include <errno.h>
#include <unistd.h>

#include "util/error.h"
#include "util/i18n.h"

char *token_new(GError **error)
{
    guint8 bytes[16];
    if (getentropy(bytes, sizeof bytes) != 0) {
        fail(error, _("cannot get random bytes for the token: %s"), i18n_strerror(errno));
        return NULL;
    }
    GString *token = g_string_new(NULL);
    for (size_t i = 0; i < sizeof bytes; i++)
        g_string_append_printf(token, "%02x", bytes[i]);
    return g_string_free(token, FALSE);
}

bool token_matches(const char *token, const char *given)
{
    if (!given || strlen(given) != strlen(token))
        return false;
    volatile int difference = 0;
    for (size_t i = 0; token[i]; i++)
        difference |= token[i] ^ given[i];
    return !difference;
}

bool host_is_loopback(const char *host)
{
    return host && g_regex_match_simple("^(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]{1,5})?\\z",
                                        host, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool origin_is_own(const char *origin, const char *host)
{
    g_autofree char *own = g_strconcat("http://", host, NULL);
    return !origin || g_ascii_strcasecmp(origin, own) == 0;
}
