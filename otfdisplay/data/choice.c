#include "otfdisplay/data/choice.h"

#include <string.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/spelling.h"

bool choice_refuse(const char *typed, const char *const *words, struct refusal refusal,
                   GError **error)
{
    const char *nearest = spelling_nearest(typed, words);
    if (nearest)
        return fail(error, refusal.near, typed, nearest);
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    return fail(error, refusal.far, typed, all);
}

int choice_find(const char *typed, const char *const *words, struct refusal refusal, GError **error)
{
    g_autoptr(GString) begun = g_string_new(NULL);
    int found = -1, count = 0;
    for (int i = 0; *typed && words[i]; i++) {
        if (g_ascii_strcasecmp(typed, words[i]) == 0)
            return i;
        if (g_ascii_strncasecmp(typed, words[i], strlen(typed)) == 0) {
            g_string_append_printf(begun, "%s%s", count++ ? ", " : "", words[i]);
            found = i;
        }
    }
    if (count == 1)
        return found;
    if (count)
        /* TRANSLATORS: The second %s lists the words that begin with the first.  */
        fail(error, _("'%s' is ambiguous: it begins %s"), typed, begun->str);
    else
        choice_refuse(typed, words, refusal, error);
    return -1;
}
