#include "trace/otf2/properties.h"

#include "trace/shrunk.h"
#include "util/i18n.h"

/* An absent list is empty.  Returns NULL if its file cannot be read.  */
static char *get_list(const struct otf2_anchor *anchor, const char *name)
{
    const char *value = otf2_anchor_property(anchor, name);
    if (!value || value[0] != '@')
        return g_strdup(value ? value : "");
    g_autofree char *file = g_path_get_basename(value + 1);
    g_autofree char *tail = g_strconcat("/", file, NULL);
    g_autofree char *path = otf2_global_path(anchor->path, tail);
    char *contents = NULL;
    g_file_get_contents(path, &contents, NULL, NULL);
    return contents;
}

static bool read_dropped(struct shrinking *shrinking, const struct otf2_anchor *anchor)
{
    g_autofree char *text = get_list(anchor, PROPERTY_DROPPED);
    return text && idlist_parse(shrinking->dropped, text, NULL);
}

static bool read_cluster(struct shrinking *shrinking, char *text)
{
    uint64_t representative = 0, id = 0;
    for (const char *word; (word = strsep(&text, " \r\n"));) {
        if (!*word)
            continue;
        if (!parse_integer(word, 1, NO_INDEX - 1, &id, NULL))
            return false;
        if (representative)
            idmap_set(&shrinking->representatives, id, (uint32_t)representative);
        else
            representative = id;
    }
    return true;
}

static bool read_clusters(struct shrinking *shrinking, const struct otf2_anchor *anchor)
{
    g_autofree char *text = get_list(anchor, PROPERTY_CLUSTERS);
    bool valid = text;
    for (char *rest = text, *cluster; valid && (cluster = strsep(&rest, ";"));)
        valid = read_cluster(shrinking, cluster);
    return valid;
}

void shrinking_read(struct shrinking *shrinking, const struct otf2_anchor *anchor,
                    struct diagnostics *diagnostics)
{
    *shrinking = (struct shrinking){.dropped = idlist_new()};
    const char *text = otf2_anchor_property(anchor, PROPERTY_SHRUNK_FROM);
    uint64_t ranks = 0;
    if (!text)
        return;
    g_autofree char *stem = otf2_global_path(anchor->path, "");
    g_autofree char *links = get_list(anchor, SHRUNK_LINKS);
    shrinking->cut = get_list(anchor, SHRUNK_CUT);
    if (links && *links)
        shrunk_check_links(stem, links, diagnostics);
    const char *bad = !parse_integer(text, 1, UINT32_MAX, &ranks, NULL) ? PROPERTY_SHRUNK_FROM
                      : !read_dropped(shrinking, anchor)                ? PROPERTY_DROPPED
                      : !read_clusters(shrinking, anchor)               ? PROPERTY_CLUSTERS
                      : !shrinking->cut                                 ? SHRUNK_CUT
                      : !links                                          ? SHRUNK_LINKS
                                                                        : NULL;
    if (bad)
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, (struct place){anchor->path, 0},
                        _("cannot tell how this trace was shrunk, as the property %s, or the file "
                          "that it names, cannot be read; figures for the whole run may be wrong"),
                        bad);
    shrinking->ranks = (uint32_t)ranks;
}

void shrinking_pack(struct serializer *serializer, struct shrinking *shrinking)
{
    if (serializer_unpacks(serializer))
        shrinking->dropped = idlist_new();
    pack_value(serializer, &shrinking->ranks);
    pack_array(serializer, shrinking->dropped->merged);
    pack_idmap(serializer, &shrinking->representatives);
    pack_string(serializer, &shrinking->cut);
}

void shrinking_clear(struct shrinking *shrinking)
{
    idlist_free(shrinking->dropped);
    g_free(shrinking->cut);
    idmap_clear(&shrinking->representatives);
}
