/* VampirTrace's filters.  A line is "NAME;NAME... -- LIMIT [FLAG]...", or "@ RANKS", after which
   rules hold for those ranks alone, or "@ RANKS -- OFF".  The names are patterns, except with the
   flag C: then they are a call path, and are compared as they stand.  Nothing can be escaped.  */
#include "trace/filter.h"

#include "util/error.h"
#include "util/i18n.h"

enum {
    DEEPEST_PATH = 127,
    /* VampirTrace's lines hold 128 KiB, with the separators and the limit.  */
    LONGEST_NAMES = 127 << 10
};

static bool can_name(const struct definitions *definitions, uint32_t function)
{
    const char *name = definitions->functions[function].name;
    return !strpbrk(name, ";#\r\n") && !strstr(name, "--") && name[0] != '@' &&
           !g_ascii_isspace(name[0]) && !g_ascii_isspace(name[strlen(name) - 1]);
}

static char *spell(const char *const *names)
{
    return g_strjoinv(";", (char **)names);
}

struct effect {
    int64_t limit;
    bool is_path, is_group, has_levels;
};

static bool parse_effect(const char *text, struct effect *effect)
{
    char *end = NULL;
    effect->limit = g_ascii_strtoll(text, &end, 10);
    if (end == text || effect->limit < -1)
        return false;
    g_autofree char *lower = g_ascii_strdown(end, -1);
    char *rest = NULL;
    for (char *flag = strtok_r(lower, " \t", &rest); flag; flag = strtok_r(NULL, " \t", &rest)) {
        if (g_str_has_prefix(flag, "s:"))
            effect->has_levels = true;
        else if (flag[1] || !strchr("cgr", flag[0]))
            return false;
        effect->is_path |= flag[0] == 'c';
        effect->is_group |= flag[0] == 'g';
    }
    return !effect->is_path || !(effect->is_group || effect->has_levels);
}

/* NAMES and EFFECT are the two sides of the dashes.  */
static bool parse_rule(struct filter *filter, char *names, const char *effect_text, bool everywhere)
{
    struct effect effect = {0};
    if (!parse_effect(effect_text, &effect))
        return false;
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    char *rest = NULL;
    for (char *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
        if (*g_strstrip(name))
            g_ptr_array_add(list, name);
    if (!list->len)
        return false;
    for (guint i = 0; !effect.is_path && effect.limit == -1 && i < list->len; i++)
        name_set_add(effect.is_group ? &filter->groups : &filter->functions, list->pdata[i]);
    g_ptr_array_add(list, NULL);
    if (effect.is_path && (effect.limit || everywhere))
        g_hash_table_add(effect.limit ? filter->kept : filter->hidden,
                         spell((const char *const *)list->pdata));
    return true;
}

static bool is_comment(const char *line)
{
    return line[strspn(line, " \t")] == '#';
}

static bool parse_line(struct filter *filter, size_t number, bool *everywhere)
{
    const char *whole = filter->lines[number];
    g_autofree char *line = g_strstrip(g_strndup(whole, strcspn(whole, "#")));
    char *dashes = strstr(line, "--");
    if (dashes)
        *dashes = '\0';
    if (line[0] != '@')
        return dashes ? parse_rule(filter, line, dashes + 2, *everywhere) : !line[0];
    if (line[1 + strspn(line + 1, "0123456789-,; \t")] || !strpbrk(line, "0123456789"))
        return false;
    if (dashes)
        return g_ascii_strcasecmp(g_strchug(dashes + 2), "off") == 0;
    if (*everywhere) {
        /* New rules are for all ranks.  The comments just above the clause are its own.  */
        for (filter->insertion = number;
             filter->insertion && is_comment(filter->lines[filter->insertion - 1]);)
            filter->insertion--;
    }
    *everywhere = false;
    return true;
}

static bool parse(struct filter *filter, GError **error)
{
    bool everywhere = true;
    for (size_t i = 0; filter->lines[i]; i++)
        if (!parse_line(filter, i, &everywhere))
            return fail(error,
                        _("%s:%zu: an OTF trace needs a VampirTrace filter, but this line is not "
                          "'NAMES -- LIMIT [FLAGS]', '@ RANKS' or a comment after '#'"),
                        filter->path, i + 1);
    return true;
}

const struct filter_syntax vampirtrace_filter_syntax = {
    .by_path = true,
    .deepest = DEEPEST_PATH,
    .longest = LONGEST_NAMES,
    .can_name = can_name,
    .spell = spell,
    .parse = parse,
    .opening = "",
    .before_rule = "",
    .after_rule = " -- 0 C\n",
    .closing = "",
};
