#include "trace/otf2/shrink-describe.h"

#include <inttypes.h>

#include "trace/otf2/properties.h"
#include "trace/shrunk.h"
#include "util/idlist.h"

struct anchor {
    OTF2_Archive *output;
    size_t size; /* of its strings so far */
};

static void set_property(struct anchor *anchor, const char *name, const char *value)
{
    /* An empty value would ask libotf2 to remove the property.  */
    if (!value || !*value)
        return;
    anchor->size += strlen(name) + strlen(value) + 2;
    OTF2_Archive_SetProperty(anchor->output, name, value, true);
}

static void set_number(struct anchor *anchor, const char *name, uint64_t number)
{
    set_property(anchor, name, number_decimal(number).text);
}

static bool set_list(struct anchor *anchor, const char *name, const char *list,
                     struct staging *staging, GError **error)
{
    size_t length = strlen(list);
    if (!length || (length <= PROPERTY_LONGEST && anchor->size + length <= PROPERTY_ROOM)) {
        set_property(anchor, name, list);
        return true;
    }
    g_autofree char *reference = g_strconcat("@", name + strlen(PROPERTY_PREFIX), ".txt", NULL);
    g_autofree char *tail = g_strconcat("/", reference + 1, NULL);
    g_autoptr(GBytes) contents = g_bytes_new_static(list, length);
    set_property(anchor, name, reference);
    return staging_write_stream(staging, contents, tail, error);
}

static void copy_texts(struct anchor *anchor, const struct otf2_anchor *input)
{
    anchor->size +=
        strlen(input->creator) + strlen(input->description) + strlen(input->machine) + 3;
    OTF2_Archive_SetCreator(anchor->output, input->creator);
    OTF2_Archive_SetDescription(anchor->output, input->description);
    OTF2_Archive_SetMachineName(anchor->output, input->machine);
}

static void copy_properties(struct anchor *anchor, const struct otf2_anchor *input)
{
    for (guint i = 0; i + 1 < input->properties->len; i += 2)
        if (!g_str_has_prefix(input->properties->pdata[i], PROPERTY_PREFIX))
            set_property(anchor, input->properties->pdata[i], input->properties->pdata[i + 1]);
}

static char *format_clusters(const struct definitions *definitions, const struct shrink_plan *plan)
{
    GString *text = g_string_new(NULL);
    g_autofree uint32_t *next = shrink_chain_clusters(definitions, plan);
    for (uint32_t kept = 0; kept < definitions->process_count; kept++) {
        if (plan->actions[kept] != PROCESS_KEPT || next[kept] == NO_INDEX)
            continue;
        g_string_append_printf(text, text->len ? ";%u" : "%u", definitions->processes[kept].id);
        for (uint32_t member = next[kept]; member != NO_INDEX; member = next[member])
            g_string_append_printf(text, " %u", definitions->processes[member].id);
    }
    return g_string_free(text, FALSE);
}

static char *format_dropped(const struct definitions *definitions, const struct shrink_plan *plan)
{
    g_autofree uint32_t *ids = g_new(uint32_t, definitions->process_count);
    size_t count = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (plan->actions[i] != PROCESS_KEPT)
            ids[count++] = definitions->processes[i].id;
    return idlist_format(ids, count);
}

static char *format_links(const GPtrArray *links)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < links->len; i++)
        g_string_append_printf(text, i ? " %s" : "%s", (const char *)links->pdata[i]);
    return g_string_free(text, FALSE);
}

bool describe_archive(OTF2_Archive *output, const struct otf2_anchor *input,
                      const struct shrink_job *job, GError **error)
{
    const struct definitions *definitions = job->trace->definitions;
    const struct shrink_plan *plan = job->plan;
    struct staging *staging = job->staging;
    struct anchor anchor = {output, 0};
    copy_texts(&anchor, input);
    copy_properties(&anchor, input);
    g_autofree char *clusters = format_clusters(definitions, plan);
    g_autofree char *dropped = format_dropped(definitions, plan);
    g_autofree char *cut = shrink_cut_note(job);
    g_autofree char *links = format_links(staging_links(staging));
    set_number(&anchor, PROPERTY_SHRUNK_FROM, shrink_count_ranks(definitions));
    if (!set_list(&anchor, PROPERTY_CLUSTERS, clusters, staging, error) ||
        !set_list(&anchor, PROPERTY_DROPPED, dropped, staging, error) ||
        !set_list(&anchor, SHRUNK_CUT, cut ? cut : "", staging, error) ||
        !set_list(&anchor, SHRUNK_LINKS, links, staging, error))
        return false;
    set_number(&anchor, PROPERTY_STREAM_BYTES, staging_stream_bytes(staging));
    return true;
}
