#include "otfdisplay/views/naming.h"

#include "otfdisplay/data/choice.h"
#include "otfdisplay/views/output.h"
#include "util/error.h"
#include "util/i18n.h"
#include "view/signature.h"

enum {
    MOST_LISTED = 50
};

const char *naming_mangled(const struct catalog *catalog, uint32_t function)
{
    const struct function *own = &catalog->definitions->functions[function];
    if (own->mangled)
        return own->mangled;
    if (catalog->symbols[function])
        return catalog->symbols[function]->name;
    return strcmp(own->name, names_long(catalog->names, function)) != 0 ? own->name : NULL;
}

/* What the short name has to set it apart: " (mesh.c:12)" or " #2".  */
static const char *distinction(const struct catalog *catalog, uint32_t function)
{
    const char *name = names_short(catalog->names, function);
    const char *suffix = g_strrstr(name, g_str_has_suffix(name, ")") ? " (" : " #");
    return suffix ? suffix : "";
}

const char *naming_function(const struct session *session, uint32_t function, GStringChunk *strings)
{
    const struct catalog *catalog = session->catalog;
    enum name_style style = session->settings.name_style;
    bool text = output_is_text(session);
    bool is_short = style == NAME_SHORT || (style == NAME_DEFAULT && text);
    const char *name = (is_short ? names_short : names_long)(catalog->names, function);
    if (style == NAME_MANGLED && naming_mangled(catalog, function))
        name = naming_mangled(catalog, function);
    bool distinguishes = text && !is_short && catalog->has_namesake[function];
    bool placed = session->settings.soname && catalog->symbols[function];
    if (!distinguishes && !placed)
        return name;
    g_autofree char *longer =
        g_strconcat(name, distinguishes ? distinction(catalog, function) : "", placed ? " <" : NULL,
                    placed ? session->executable->name : NULL, ">", NULL);
    return g_string_chunk_insert(strings, longer);
}

const char *naming_process(const struct session *session, uint32_t process)
{
    return output_is_text(session) ? names_process(session->catalog->names, process)
                                   : session->catalog->definitions->processes[process].name;
}

static bool has_name(const struct catalog *catalog, uint32_t function, const char *text,
                     gboolean (*matches)(const char *text, const char *name))
{
    const char *mangled = naming_mangled(catalog, function);
    return matches(text, names_short(catalog->names, function)) ||
           matches(text, names_long(catalog->names, function)) ||
           (mangled && matches(text, mangled));
}

static gboolean is_equal(const char *text, const char *name)
{
    return strcmp(text, name) == 0;
}

/* Whether the C++ NAME is TEXT, once its parameters and perhaps its scopes are left out.  */
static gboolean is_bare(const char *text, const char *name)
{
    struct signature signature;
    if (!*text || !strstr(name, strrchr(text, ':') ? strrchr(text, ':') : text) ||
        !signature_parse(name, &signature))
        return false;
    g_autoptr(GString) bare = g_string_new("::");
    signature_append(bare, &signature, 0);
    return bare->len >= strlen(text) + 2 && g_str_has_suffix(bare->str, text) &&
           bare->str[bare->len - strlen(text) - 1] == ':';
}

bool naming_fits(const struct catalog *catalog, const char *pattern, uint32_t function)
{
    return has_name(catalog, function, pattern, g_pattern_match_simple) ||
           is_bare(pattern, names_long(catalog->names, function));
}

bool naming_matches(const struct catalog *catalog, const GPtrArray *patterns, uint32_t function)
{
    for (guint i = 0; i < patterns->len; i++)
        if (naming_fits(catalog, patterns->pdata[i], function))
            return true;
    return false;
}

bool naming_is_wanted(const struct session *session, uint32_t function)
{
    const struct settings *settings = &session->settings;
    return (!settings->focus->len || naming_matches(session->catalog, settings->focus, function)) &&
           !naming_matches(session->catalog, settings->ignore, function);
}

/* Those that were called come before those that were only defined, which count only alone.  */
static GArray *find_all(const struct catalog *catalog, const char *text,
                        gboolean (*matches)(const char *text, const char *name))
{
    g_autofree bool *called = g_new0(bool, catalog->definitions->function_count);
    for (uint32_t i = 0; i < catalog->path_count; i++)
        called[catalog->paths[i].function] = true;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (int pass = 0; pass < 2 && !found->len; pass++)
        for (uint32_t i = 0; i < catalog->definitions->function_count; i++)
            if (called[i] == !pass && has_name(catalog, i, text, matches))
                g_array_append_val(found, i);
    return found;
}

void naming_suggest(const struct catalog *catalog, const char *name, GError **error)
{
    g_autofree const char **words = g_new0(const char *, catalog->definitions->function_count + 1);
    for (uint32_t i = 0; i < catalog->definitions->function_count; i++)
        words[i] = names_short(catalog->names, i);
    struct refusal refusal = {_("there is no function '%s'; did you mean '%s'?"),
                              _("there is no function '%s'; 'functions' lists them")};
    choice_refuse(name, words, refusal, error);
}

static void list_namesakes(const struct catalog *catalog, const GArray *found)
{
    for (guint i = 0; i < MIN(found->len, MOST_LISTED); i++) {
        uint32_t function = g_array_index(found, uint32_t, i);
        program_complain("%3u  %s", i + 1, names_short(catalog->names, function));
    }
}

uint32_t naming_find(const struct catalog *catalog, char **arguments, GError **error)
{
    /* The number may belong to the name, as in "function 17".  */
    g_autofree char *joined = g_strjoinv(" ", arguments);
    g_autoptr(GArray) whole = find_all(catalog, joined, is_equal);
    if (whole->len == 1)
        return g_array_index(whole, uint32_t, 0);

    const char *name = arguments[0];
    g_autoptr(GArray) exact = find_all(catalog, name, is_equal);
    g_autoptr(GArray) found = exact->len ? g_array_ref(exact) : find_all(catalog, name, is_bare);
    uint64_t number = 1;
    if (!found->len) {
        naming_suggest(catalog, name, error);
        return NO_INDEX;
    }
    if (arguments[1] ? parse_integer(arguments[1], 1, found->len, &number, NULL) : found->len == 1)
        return g_array_index(found, uint32_t, number - 1);
    list_namesakes(catalog, found);
    fail(error,
         P_("%u function is called '%s'; give no number after the name, or 1",
            "%u functions are called '%s'; give the number of one after the name", found->len),
         found->len, name);
    return NO_INDEX;
}
