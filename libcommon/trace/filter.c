#include "trace/filter.h"

#include <fnmatch.h>

#include "trace/format.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/plain.h"

static const struct filter_syntax *const syntaxes[FORMAT_COUNT] = {
    [FORMAT_OTF1] = &vampirtrace_filter_syntax,
    [FORMAT_OTF2] = &scorep_filter_syntax,
};

const struct filter_syntax *filter_syntax_of(const struct trace *trace)
{
    return syntaxes[trace->format->id];
}

bool filter_can_name(const struct filter_syntax *syntax, const struct definitions *definitions,
                     uint32_t function)
{
    /* The tracer does not know a function by our placeholder.  */
    return function_has_name(&definitions->functions[function]) &&
           syntax->can_name(definitions, function);
}

static struct name_set name_set_new(void)
{
    return (struct name_set){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_ptr_array_new_with_free_func(g_free)};
}

static void name_set_clear(struct name_set *set)
{
    g_hash_table_unref(set->names);
    g_ptr_array_unref(set->patterns);
}

/* A lone star sets the default, and asks for nothing in particular.  */
void name_set_add(struct name_set *set, const char *pattern)
{
    if (!strpbrk(pattern, "*?[\\"))
        g_hash_table_add(set->names, g_strdup(pattern));
    else if (strcmp(pattern, "*") != 0)
        g_ptr_array_add(set->patterns, g_strdup(pattern));
}

static bool name_set_has(const struct name_set *set, const char *name)
{
    for (guint i = 0; i < set->patterns->len; i++)
        if (fnmatch(set->patterns->pdata[i], name, 0) == 0)
            return true;
    return g_hash_table_contains(set->names, name);
}

/* The tracers take neither a byte order mark nor CR, so those are dropped.  */
static char **split_lines(char *text)
{
    GPtrArray *lines = g_ptr_array_new();
    for (const char *line = NULL; (line = plain_take_line(&text));)
        g_ptr_array_add(lines, g_strdup(line));
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

struct filter *filter_parse(const struct filter_syntax *syntax, const char *path, const char *text,
                            size_t size, GError **error)
{
    g_autofree char *copy = plain_text(path, text, size, error);
    if (!copy)
        return NULL;
    struct filter *filter = g_new(struct filter, 1);
    *filter = (struct filter){
        .syntax = syntax,
        .path = g_strdup(path),
        .lines = split_lines(copy),
        .hidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .functions = name_set_new(),
        .groups = name_set_new(),
    };
    filter->insertion = g_strv_length(filter->lines);
    if (!syntax->parse(filter, error))
        g_clear_pointer(&filter, filter_free);
    return filter;
}

struct filter *filter_read(const struct filter_syntax *syntax, const char *path, GError **error)
{
    size_t size = 0;
    g_autofree char *text = plain_read(path, FILTER_LARGEST_FILE, &size, error);
    if (text && size > FILTER_LARGEST_FILE) {
        fail(error, _("%s: is larger than the limit of %d MiB for a filter"), path,
             FILTER_LARGEST_FILE >> 20);
        return NULL;
    }
    return text ? filter_parse(syntax, path, text, size, error) : NULL;
}

void filter_free(struct filter *filter)
{
    if (!filter)
        return;
    g_free(filter->path);
    g_strfreev(filter->lines);
    g_hash_table_unref(filter->hidden);
    g_hash_table_unref(filter->kept);
    name_set_clear(&filter->functions);
    name_set_clear(&filter->groups);
    g_free(filter);
}

bool filter_keeps_function(const struct filter *filter, const struct definitions *definitions,
                           uint32_t function)
{
    const struct function *subject = &definitions->functions[function];
    return name_set_has(&filter->functions, subject->name) ||
           (subject->mangled && name_set_has(&filter->functions, subject->mangled)) ||
           name_set_has(&filter->groups, definitions->groups[subject->group].name);
}

bool filter_keeps_subject(const struct filter *filter, const char *subject)
{
    return g_hash_table_contains(filter->kept, subject);
}

static void write_rules(const struct filter *filter, const GPtrArray *subjects, const char *comment,
                        FILE *out)
{
    const struct filter_syntax *syntax = filter->syntax;
    g_autoptr(GString) rules = g_string_new(NULL);
    for (guint i = 0; i < subjects->len; i++)
        if (!g_hash_table_contains(filter->hidden, subjects->pdata[i]))
            g_string_append_printf(rules, "%s%s%s", syntax->before_rule,
                                   (const char *)subjects->pdata[i], syntax->after_rule);
    if (rules->len || !filter->lines[0])
        (void)fprintf(out, "# %s\n", comment);
    if (rules->len)
        (void)fprintf(out, "%s%s%s", syntax->opening, rules->str, syntax->closing);
}

void filter_write(const struct filter *filter, const GPtrArray *subjects, const char *comment,
                  FILE *out)
{
    for (size_t i = 0;; i++) {
        if (i == filter->insertion)
            write_rules(filter, subjects, comment, out);
        if (!filter->lines[i])
            return;
        (void)fprintf(out, "%s\n", filter->lines[i]);
    }
}
