#include "view/lookup.h"

#include "util/error.h"
#include "util/i18n.h"
#include "util/spelling.h"
#include "view/names.h"
#include "view/signature.h"

static bool is_exactly(const struct function *function, const char *long_name,
                       const char *short_name, const char *name)
{
    return g_str_equal(function->name, name) || g_strcmp0(function->mangled, name) == 0 ||
           g_str_equal(long_name, name) || g_str_equal(short_name, name);
}

static bool is_roughly(const char *long_name, const char *name)
{
    struct signature signature;
    g_autoptr(GString) bare = g_string_new(NULL);
    if (signature_parse(long_name, &signature))
        signature_append(bare, &signature, 0);
    return g_ascii_strcasecmp(bare->len ? bare->str : long_name, name) == 0;
}

static void suggest(const struct definitions *definitions, const struct names *names,
                    const char *name, GError **error)
{
    g_autofree const char **words = g_new0(const char *, (size_t)definitions->function_count + 1);
    for (uint32_t i = 0; i < definitions->function_count; i++)
        words[i] = names_short(names, i);
    const char *nearest = spelling_nearest(name, words);
    if (nearest)
        fail(error, _("%s: has no function '%s'; did you mean '%s'?"), definitions->path, name,
             nearest);
    else
        fail(error, _("%s: has no function '%s'"), definitions->path, name);
}

GArray *function_ids_named(const struct definitions *definitions, const char *name, GError **error)
{
    struct names *names = names_new(definitions);
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (int exact = 1; exact >= 0 && !ids->len; exact--)
        for (uint32_t i = 0; i < definitions->function_count; i++)
            if (exact ? is_exactly(&definitions->functions[i], names_long(names, i),
                                   names_short(names, i), name)
                      : is_roughly(names_long(names, i), name))
                g_array_append_val(ids, definitions->functions[i].id);
    if (!ids->len) {
        suggest(definitions, names, name, error);
        g_clear_pointer(&ids, g_array_unref);
    }
    names_free(names);
    return ids;
}
