#include "util/idlist.h"

#include "util/error.h"
#include "util/i18n.h"
#include "util/number.h"

struct idlist *idlist_new(void)
{
    struct idlist *list = g_new0(struct idlist, 1);
    list->items = g_array_new(FALSE, FALSE, sizeof(struct id_range));
    list->merged = g_array_new(FALSE, FALSE, sizeof(struct id_range));
    return list;
}

void idlist_free(struct idlist *list)
{
    if (!list)
        return;
    g_array_unref(list->items);
    g_array_unref(list->merged);
    g_free(list);
}

/* ITEM counts from LOWEST, and RANGE from 1.  */
static bool parse_item(const char *item, unsigned lowest, struct id_range *range)
{
    const char *dash = strchr(item, '-');
    g_autofree char *start = dash ? g_strndup(item, (size_t)(dash - item)) : g_strdup(item);
    uint64_t first = lowest, last = 0, highest = (uint64_t)UINT32_MAX - 1 + lowest;
    if ((*start && !parse_integer(start, lowest, highest, &first, NULL)) ||
        !parse_integer(dash ? dash + 1 : item, first, highest, &last, NULL))
        return false;
    *range = (struct id_range){(uint32_t)(first + 1 - lowest), (uint32_t)(last + 1 - lowest)};
    return true;
}

static bool refuse_item(const char *item, unsigned lowest, GError **error)
{
    struct id_range range;
    if (!lowest)
        return fail(error, _("'%s' is neither a rank from 0 nor an ascending range such as 0-3"),
                    item);
    if (parse_item(item, 0, &range) && range.first == 1)
        return fail(error, _("there is no id 0: rank 0 has the id 1 (--ranks counts from 0)"));
    return fail(error, _("'%s' is neither a decimal id from 1 nor an ascending range such as 2-5"),
                item);
}

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const struct id_range *)left)->first, ((const struct id_range *)right)->first);
}

static void merge_ranges(GArray *ranges)
{
    g_array_sort(ranges, compare_ranges);
    struct id_range *range = (struct id_range *)ranges->data;
    guint kept = 0;
    for (guint i = 0; i < ranges->len; i++) {
        if (kept && range[i].first - 1 <= range[kept - 1].last)
            range[kept - 1].last = MAX(range[kept - 1].last, range[i].last);
        else
            range[kept++] = range[i];
    }
    g_array_set_size(ranges, kept);
}

void idlist_add(struct idlist *list, const struct id_range *ranges, size_t count)
{
    g_array_append_vals(list->items, ranges, (guint)count);
    g_array_append_vals(list->merged, ranges, (guint)count);
    merge_ranges(list->merged);
}

static bool parse_list(struct idlist *list, const char *text, unsigned lowest, GError **error)
{
    g_auto(GStrv) items = g_strsplit_set(text, " \t\r\n,:;{}", -1);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct id_range));
    for (char **item = items; *item; item++) {
        struct id_range range;
        if (!**item)
            continue;
        if (!parse_item(*item, lowest, &range))
            return refuse_item(*item, lowest, error);
        g_array_append_val(ranges, range);
    }
    idlist_add(list, (const struct id_range *)ranges->data, ranges->len);
    list->has_colon |= ranges->len > 1 && strchr(text, ':');
    return true;
}

bool idlist_parse(struct idlist *list, const char *text, GError **error)
{
    return parse_list(list, text, 1, error);
}

static bool parse_option(struct idlist **list, const char *text, unsigned lowest, GError **error)
{
    if (!*list)
        *list = idlist_new();
    return parse_list(*list, text, lowest, error) &&
           ((*list)->items->len || fail(error, _("the list is empty")));
}

bool idlist_parse_option(struct idlist **list, const char *text, GError **error)
{
    return parse_option(list, text, 1, error);
}

bool idlist_parse_ranks(struct idlist **list, const char *text, GError **error)
{
    return parse_option(list, text, 0, error);
}

static int locate(const void *key, const void *element)
{
    uint32_t id = *(const uint32_t *)key;
    const struct id_range *range = element;
    return id < range->first ? -1 : id > range->last;
}

bool idlist_contains(const struct idlist *list, uint32_t id)
{
    return list->merged->len &&
           bsearch(&id, list->merged->data, list->merged->len, sizeof(struct id_range), locate);
}

char *idlist_format(const uint32_t *ids, size_t count)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        size_t first = i;
        while (i + 1 < count && ids[i + 1] == ids[i] + 1)
            i++;
        g_string_append_printf(text, first ? ",%u" : "%u", ids[first]);
        if (i > first)
            g_string_append_printf(text, "-%u", ids[i]);
    }
    return g_string_free(text, FALSE);
}
